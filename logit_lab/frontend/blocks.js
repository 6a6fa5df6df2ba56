/** A response is a tree of blocks. Each gets a view once, which is then updated in place. */

import { ChoiceView, SliderView, TextInputView, ToggleView } from "./controls.js";
import { createElement, setText } from "./dom.js";
import { FileInputView } from "./file-input.js";
import { PlotView } from "./plot.js";
import { TextView } from "./text.js";
import { TransportView } from "./transport.js";

/** @import { BlockContext, BlockView } from "./context.js" */
/** @import { Block, Box, Collapsible, Dialog } from "./protocol.js" */

class ContainerView {
  /** @type {HTMLElement} */
  element = createElement("div");
  body = this.element;
  /** @type {Map<string, BlockView>} */
  children = new Map();

  /** @param {BlockContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {Block[]} specs */
  updateChildren(specs) {
    const specByKey = new Map(specs.map((spec, i) => [`${spec.type}:${spec.id || i}`, spec]));
    for (const [key, view] of this.children) {
      if (specByKey.has(key)) continue;
      view.dispose?.();
      view.element.remove();
      this.children.delete(key);
    }
    [...specByKey].forEach(([key, spec], i) => {
      const view = this.children.get(key) ?? new VIEW_CLASSES[spec.type](this.context);
      this.children.set(key, view);
      const occupant = this.body.children[i] ?? null;
      if (occupant !== view.element) this.body.insertBefore(view.element, occupant);
      view.update(spec);
    });
  }

  /**
   * Plots go first: setting a canvas's font makes the browser lay out whatever text has changed.
   * @param {number} frameIndex
   */
  paint(frameIndex) {
    const views = this.listViews();
    for (const view of views) if (view instanceof PlotView) view.paint(frameIndex);
    for (const view of views) if (!(view instanceof PlotView)) view.paint?.(frameIndex);
  }

  dispose() {
    for (const view of this.children.values()) view.dispose?.();
  }

  /** @returns {BlockView[]} every view inside that is not a container, at any depth */
  listViews() {
    return [...this.children.values()].flatMap((view) =>
      view instanceof ContainerView ? view.listViews() : [view],
    );
  }
}

export class BoxView extends ContainerView {
  /** @param {Box} spec */
  update(spec) {
    this.element.className = spec.cssClass;
    this.updateChildren(spec.children);
  }
}

class CollapsibleView extends ContainerView {
  summary = createElement("summary");
  body = createElement("div");
  element = createElement("details", {}, this.summary, this.body);

  /** @param {Collapsible} spec */
  update(spec) {
    setText(this.summary, spec.id);
    this.updateChildren(spec.children);
  }
}

class DialogView extends ContainerView {
  element = createElement("dialog");
  body = this.element;

  /** @param {Dialog} spec */
  update(spec) {
    const { element, context } = this;
    this.updateChildren(spec.children);
    element.ariaLabel = spec.id;
    // The close event comes a task after the dialog has closed, and a response may come between.
    const isClosing = element.onclose && !element.open;
    if (isClosing || element.open || context.hasPending(({ type }) => type === "ShowDialog"))
      return;
    element.onclose = () => {
      element.onclose = null;
      context.send({ type: "ShowDialog" });
    };
    element.showModal();
  }
}

/** @type {Record<Block["type"], new (context: BlockContext) => BlockView>} */
const VIEW_CLASSES = {
  Box: BoxView,
  Collapsible: CollapsibleView,
  Dialog: DialogView,
  Text: TextView,
  Plot: PlotView,
  Transport: TransportView,
  Slider: SliderView,
  TextInput: TextInputView,
  Toggle: ToggleView,
  Choice: ChoiceView,
  FileInput: FileInputView,
};
