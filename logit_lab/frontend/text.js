/** Markup from Python, with slots whose content follows the frame. */

import { createElement, HtmlContent, selectAll, setText } from "./dom.js";
import { getFrameValues } from "./messages.js";
import { applyPrecision } from "./numbers.js";
import { QualityGovernor } from "./quality.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Text } from "./protocol.js" */

const MAX_SMALL_SLOTS = 12;
const DRAFT_INTERVAL_MS = 300;

export class TextView {
  element = createElement("div");
  content = new HtmlContent(this.element);
  /** @type {Text | undefined} */
  spec;
  /** @type {HTMLElement[]} */
  slotElements = [];
  /**
   * A large table is slow to lay out. While it moves, only the rows in view are updated, and a slow
   * machine skips most of its frames.
   */
  quality = new QualityGovernor(() => this.paintSlots(this.context.playback.frameIndex));
  slotPaintTime = 0;
  visibleSlots = { indices: [0], time: 0 };

  /** @param {BlockContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {Text} spec */
  update(spec) {
    // A response to an earlier edit must not undo a later one.
    if (this.content.isEdited && this.context.hasPending()) return;
    this.spec = spec;
    this.element.className = spec.cssClass;
    this.content.update(spec.html);
    this.slotElements = selectAll(this.element, "[data-slot]");
    this.slotPaintTime = this.visibleSlots.time = 0;
    if (spec.html.includes("data-tex")) this.context.trackTask(this.typesetFormulas());
  }

  async typesetFormulas() {
    const { default: temml } = await import("./vendor/temml.js");
    for (const element of selectAll(this.element, "[data-tex]:empty")) {
      element.innerHTML = temml.renderToString(element.dataset.tex ?? "");
    }
  }

  /** @param {number} frameIndex */
  paint(frameIndex) {
    if (!this.spec) return;
    const { html, htmlByFrame, validFrameIndex } = this.spec;
    const [firstFrame, endFrame] = this.spec.frameRange ?? [0, Number.POSITIVE_INFINITY];
    const isHidden = frameIndex < firstFrame || frameIndex >= endFrame;
    if (this.element.hidden !== isHidden) this.element.hidden = isHidden;
    if (htmlByFrame.length) this.content.update(htmlByFrame[frameIndex] ?? html);
    const isValid = (validFrameIndex ?? frameIndex) === frameIndex || frameIndex in htmlByFrame;
    this.element.classList.toggle("outdated", !isValid);
    const isLarge = this.slotElements.length > MAX_SMALL_SLOTS && !this.context.isExport;
    const isDraft = isLarge && this.quality.recordPaint();
    if (isDraft && performance.now() - this.slotPaintTime < DRAFT_INTERVAL_MS) return;
    const isPartial = isLarge && this.quality.isMoving && this.slotPaintTime > 0;
    this.paintSlots(frameIndex, isPartial ? this.listVisibleSlots() : undefined);
  }

  /** Return the indices of the slots that were lately not scrolled out of view. */
  listVisibleSlots() {
    const time = performance.now();
    if (time - this.visibleSlots.time < DRAFT_INTERVAL_MS) return this.visibleSlots.indices;
    const indices = [...this.slotElements.keys()].filter((i) => {
      const scroller = this.slotElements[i].closest(".scrolls") ?? this.element;
      const { top, bottom } = scroller.getBoundingClientRect();
      const box = this.slotElements[i].getBoundingClientRect();
      return box.bottom > top && box.top < bottom;
    });
    this.visibleSlots = { indices, time };
    return indices;
  }

  /**
   * @param {number} frameIndex
   * @param {Iterable<number>} indices
   */
  paintSlots(frameIndex, indices = this.slotElements.keys()) {
    const slots = this.spec?.slots ?? [];
    this.slotPaintTime = performance.now();
    for (const i of indices) {
      const element = this.slotElements[i];
      const { values, precisions, texts } = slots[i];
      const [value] = getFrameValues(values, frameIndex);
      if (texts) setText(element, texts[value]);
      else if (precisions) {
        setText(element, applyPrecision(value, getFrameValues(precisions, frameIndex)[0]));
      } else element.style.setProperty("--fraction", String(value));
    }
  }

  dispose() {
    this.slotElements = [];
  }
}
