/** The pointer on a plot, and its equivalent on the keyboard. Python decides what a gesture does. */

import { createElement } from "./dom.js";
import { clamp, findNearestIndex } from "./numbers.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Probe } from "./probe.js" */
/** @import { GestureSpec } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const HANDLE_RADIUS = 20;
const DRAG_THRESHOLD = 4; // pixels
/** @type {Record<string, number[] | undefined>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** @type {(a: number[], b: number[]) => number} */
const measureDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class GestureTracker {
  /** @type {GestureSpec[]} */
  specs = [];
  /** @type {GestureSpec | undefined} */
  active;
  hasSent = false;
  pressPixel = [0, 0];
  cursor = createElement("div", { class: "cursor", hidden: "" });
  cursorPixel = [0, 0];

  /**
   * @param {HTMLElement} element
   * @param {BlockContext} context
   * @param {Probe} probe
   * @param {() => Viewport | null} getViewport
   */
  constructor(element, context, probe, getViewport) {
    this.element = element;
    this.context = context;
    this.probe = probe;
    this.getViewport = getViewport;
    element.append(this.cursor);
    element.onpointerdown = (event) => this.handlePress(event);
    element.onpointermove = (event) => this.handleMove(event);
    element.onpointerleave = () => probe.hover(null);
    element.onkeydown = (event) => this.handleKey(event);
    element.onblur = () => this.hideCursor();
    // Plotly cancels touches, even those that it has no use for, and the page could not scroll.
    element.addEventListener("touchstart", (event) => getViewport() && event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  }

  /** @param {MouseEvent} event */
  getPixel(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {number[]} pixel Return it in the plot's units; outside the axes, null or the edge. */
  getPoint([x, y], isClamped = false) {
    const viewport = this.getViewport();
    if (!viewport) return null;
    const { left, top, width, height } = viewport.area;
    const [insideX, insideY] = [clamp(x, left, left + width), clamp(y, top, top + height)];
    if (!isClamped && (insideX !== x || insideY !== y)) return null;
    return [viewport.toDataX(insideX), viewport.toDataY(insideY)];
  }

  /** @param {number[]} pixel */
  findGesture(pixel) {
    const viewport = this.getViewport();
    if (!viewport || !this.getPoint(pixel)) return undefined;
    return this.specs.find(
      ({ handle }) =>
        !handle ||
        measureDistance(viewport.toPixel(handle), pixel) < HANDLE_RADIUS * viewport.scale,
    );
  }

  /** @param {number[]} pixel Return whether a gesture has begun. */
  beginGesture(pixel) {
    this.pressPixel = pixel;
    this.hasSent = false;
    this.active = this.findGesture(pixel);
    this.continueGesture(pixel);
    return Boolean(this.active);
  }

  /** @param {number[]} pixel */
  continueGesture(pixel, isLive = true) {
    const { active, context, hasSent } = this;
    const point = this.getPoint(pixel, true);
    if (!isLive) this.active = undefined;
    if (!active || !point) return;
    if (active.framePositions) {
      return context.playback.pause(findNearestIndex(active.framePositions, point[0]));
    }
    // A handle may be drawn at the edge for a value beyond it, so a click must not set its value.
    const isClick = !hasSent && measureDistance(pixel, this.pressPixel) < DRAG_THRESHOLD;
    if (active.handle && isClick) return;
    this.hasSent = true;
    context.send({ type: "Gesture", name: active.name, path: [point], isFirst: !hasSent, isLive });
  }

  /** @param {PointerEvent} event */
  handlePress(event) {
    if (event.button > 0) return;
    if (this.beginGesture(this.getPixel(event))) {
      event.preventDefault(); // which also keeps Plotly from zooming
      this.element.setPointerCapture(event.pointerId);
    }
    // Plotly covers the page during a press, so the release reaches only the window.
    const listeners = new AbortController();
    const handleRelease = (/** @type {PointerEvent} */ release) => {
      listeners.abort();
      const pixel = this.getPixel(release);
      const isClick = measureDistance(pixel, this.pressPixel) <= DRAG_THRESHOLD;
      if (this.active) this.continueGesture(pixel, false);
      else if (isClick && release.type === "pointerup") this.probe.togglePin(this.getPoint(pixel));
    };
    addEventListener("pointerup", handleRelease, { signal: listeners.signal });
    addEventListener("pointercancel", handleRelease, { signal: listeners.signal });
  }

  /** @param {PointerEvent} event */
  handleMove(event) {
    const pixel = this.getPixel(event);
    const gesture = this.active ?? this.findGesture(pixel);
    this.element.dataset.cursor = gesture ? (gesture.handle ? "grab" : "point") : "";
    this.continueGesture(pixel);
    this.probe.hover(gesture || event.pointerType === "touch" ? null : this.getPoint(pixel));
  }

  hideCursor() {
    if (!this.cursor.hidden) this.continueGesture(this.cursorPixel, false);
    this.cursor.hidden = true;
  }

  /**
   * Enter shows a cursor, the arrows move it, Enter presses and releases it, and Escape hides it.
   * @param {KeyboardEvent} event
   */
  handleKey(event) {
    const { cursor, cursorPixel } = this;
    const viewport = this.getViewport();
    const direction = ARROW_DIRECTIONS[event.key];
    if (!viewport || (cursor.hidden && event.key !== "Enter")) return;
    if (cursor.hidden) {
      const { left, top, width, height } = viewport.area;
      const handle = this.specs[0]?.handle;
      this.cursorPixel = handle ? viewport.toPixel(handle) : [left + width / 2, top + height / 2];
      cursor.hidden = false;
    } else if (event.key === "Enter") {
      if (this.active) this.continueGesture(cursorPixel, false);
      else if (!this.beginGesture(cursorPixel)) this.probe.togglePin(this.getPoint(cursorPixel));
    } else if (event.key === "Escape") {
      this.hideCursor();
    } else if (direction) {
      this.cursorPixel = cursorPixel.map(
        (value, i) => value + direction[i] * (event.shiftKey ? 2 : 12),
      );
      this.continueGesture(this.cursorPixel);
    } else {
      return;
    }
    event.preventDefault();
    cursor.style.translate = this.cursorPixel.map((value) => `${value}px`).join(" ");
    this.probe.hover(cursor.hidden ? null : this.getPoint(this.cursorPixel));
  }
}
