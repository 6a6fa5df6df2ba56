/** Native controls that each send one operation. Python checks every value. */

import { createElement, HtmlContent, setProperties } from "./dom.js";
import { findNearestIndex } from "./numbers.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Choice, Slider, TextInput, Toggle } from "./protocol.js" */
/** @typedef {Choice | Slider | TextInput | Toggle} Control */

class ControlView {
  caption = new HtmlContent(createElement("span", { class: "caption" }));
  /** @type {HTMLElement} */
  element = createElement("div", { class: "control" }, this.caption.element);
  /** @type {Control["operation"] | undefined} */
  operation;

  /** @param {BlockContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {Control} spec */
  update(spec) {
    const isFirst = !this.operation;
    this.operation = spec.operation;
    setProperties(this.element, { title: spec.hint });
    this.caption.update(spec.captionHtml);
    // A response to an earlier change must not undo a later one.
    const { type, name } = spec.operation;
    const isPending = this.context.hasPending(
      (each) => each.type === type && "name" in each && each.name === name,
    );
    if (isFirst || !isPending) this.showValue(spec);
  }

  /** @param {Control} _spec */
  showValue(_spec) {}

  /** @param {string} value */
  sendValue(value, isLive = false) {
    if (this.operation) this.context.send({ ...this.operation, value, ...(isLive && { isLive }) });
  }
}

export class TextInputView extends ControlView {
  input = createElement("input", { type: "text", autocomplete: "off", spellcheck: "false" });
  isEditing = false;
  reportsKeystrokes = false;

  /** @param {BlockContext} context */
  constructor(context) {
    super(context);
    this.element.append(this.input);
    this.input.oninput = () => {
      this.isEditing = true;
      if (this.reportsKeystrokes) this.sendValue(this.input.value, true);
    };
    this.input.onblur = () => {
      this.isEditing = false;
    };
    this.input.onchange = () => {
      this.isEditing = false;
      this.sendValue(this.input.value);
    };
  }

  /** @param {Control} spec */
  showValue(spec) {
    const { name, value } = spec;
    this.reportsKeystrokes = spec.type === "TextInput" && spec.isLive;
    setProperties(this.input, { ariaLabel: name, ...(!this.isEditing && { value }) });
  }
}

export class SliderView extends TextInputView {
  range = createElement("input", { type: "range", min: "0" });
  /** @type {ArrayLike<number>} */
  stops = [];
  isLive = true;
  /** Whether a value has been sent as live, and Python still waits for the drag to end. */
  isDragging = false;

  /** @param {BlockContext} context */
  constructor(context) {
    super(context);
    const { range, input } = this;
    const finishDrag = () => {
      if (this.isDragging) this.sendValue(input.value);
      this.isDragging = false;
    };
    this.element.append(range);
    range.oninput = () => {
      input.value = range.ariaValueText = String(this.stops[range.valueAsNumber]);
      this.isDragging = true;
      if (this.isLive) this.sendValue(input.value, true);
    };
    // A drag that ends where it began has no change event.
    range.onchange = range.onblur = range.onpointerup = finishDrag;
  }

  /** @param {Slider} spec */
  showValue(spec) {
    if (this.isDragging) return;
    super.showValue({ ...spec, name: `Type ${spec.name}` });
    this.stops = spec.stops;
    this.isLive = spec.isLive;
    setProperties(this.range, {
      ariaLabel: spec.name,
      ariaValueText: spec.value,
      max: String(spec.stops.length - 1),
      value: String(findNearestIndex(spec.stops, Number(spec.value))),
    });
  }
}

export class ToggleView extends ControlView {
  input = createElement("input", { type: "checkbox" });
  element = createElement("label", { class: "control toggle" }, this.caption.element, this.input);

  /** @param {Toggle} spec */
  showValue(spec) {
    this.input.checked = spec.value === "1";
    this.input.onchange = () => this.sendValue(this.input.checked ? "1" : "0");
  }
}

export class ChoiceView extends ControlView {
  options = new HtmlContent(createElement("div"));

  /** @param {BlockContext} context */
  constructor(context) {
    super(context);
    this.element.append(this.options.element);
    this.options.element.onchange = ({ target }) => {
      const { value } = /** @type {HTMLInputElement} */ (target);
      this.markSelected(value);
      this.sendValue(value);
    };
    this.options.element.onkeydown = (event) => this.moveSelection(event);
  }

  /** @param {Choice} spec */
  showValue(spec) {
    setProperties(this.element, { className: `control ${spec.cssClass}` });
    // Options are updated by index, so the focused element may now hold another option.
    const hadFocus = this.element.matches(":focus-within");
    this.options.update(spec.html);
    const tabStop = this.markSelected(spec.value);
    if (hadFocus && !tabStop?.matches(":focus")) tabStop?.focus({ preventScroll: true });
  }

  /**
   * @param {string} value
   * @returns {HTMLInputElement | undefined} the radio button in the tab order, if there is one
   */
  markSelected(value) {
    const { element } = this.options;
    for (const select of element.querySelectorAll("select")) setProperties(select, { value });
    const radios = [...element.querySelectorAll("input")];
    const tabStop = radios.find((radio) => radio.value === value) ?? radios[0];
    for (const radio of radios) {
      setProperties(radio, {
        checked: radio.value === value,
        tabIndex: radio === tabStop ? 0 : -1,
      });
    }
    return tabStop;
  }

  /**
   * Radio buttons have no `name`, which two players in one document would share.
   * @param {KeyboardEvent} event
   */
  moveSelection(event) {
    const offset = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const radios = [...this.options.element.querySelectorAll("input")];
    if (!offset || !radios.length) return;
    event.preventDefault();
    const index = radios.indexOf(/** @type {HTMLInputElement} */ (event.target));
    const next = radios.at((index + offset) % radios.length);
    next?.focus();
    next?.click();
  }
}
