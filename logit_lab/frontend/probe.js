/** The card that gives the scores and probabilities under the pointer, or at a pin. */

import { isSettingPending } from "./context.js";
import { createElement, setProperties } from "./dom.js";
import { Model } from "./model.js";
import { applyPrecision, clamp } from "./numbers.js";

/** @import { BlockContext } from "./context.js" */
/** @import { ProbeSpec } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const PIN_RADIUS = 14;
const MAX_ROWS_BELOW_POINTER = 6; // a taller card goes beside it

export class Probe {
  card = createElement("div", { class: "probe", "data-testid": "probe", hidden: "" });
  pin = createElement("div", { class: "pin", hidden: "" });
  /** @type {ProbeSpec | null} */
  spec = null;
  /** @type {number[] | null} */
  hovered = null;
  /** @type {number[] | null} */
  pinned = null;

  /**
   * @param {HTMLElement} parent
   * @param {BlockContext} context
   * @param {() => Viewport | null} getViewport
   */
  constructor(parent, context, getViewport) {
    this.context = context;
    this.getViewport = getViewport;
    parent.append(this.pin, this.card);
  }

  /** @param {ProbeSpec | null} spec */
  update(spec) {
    this.spec = spec;
    if (!isSettingPending(this.context, "probe"))
      this.pinned = spec?.pinned.length ? spec.pinned : null;
  }

  /** @param {number[] | null} point */
  hover(point) {
    if (!point && !this.hovered) return;
    this.hovered = point && this.roundToPixel(point);
    this.paint();
  }

  /** @param {number[] | null} point Pin it, or remove the pin that is there. */
  togglePin(point) {
    const viewport = this.getViewport();
    if (!this.spec || !point || !viewport) return;
    const [pinX, pinY] = viewport.toPixel(this.pinned ?? []);
    const [x, y] = viewport.toPixel(point);
    this.pinned = Math.hypot(pinX - x, pinY - y) < PIN_RADIUS ? null : this.roundToPixel(point);
    this.context.send({ type: "ChangeSetting", name: "probe", value: this.pinned?.join() ?? "" });
    this.paint();
  }

  /** @param {number[]} point Keep the digits that a pixel resolves, which are the ones shown. */
  roundToPixel(point) {
    const { pixelsPerX = 1, pixelsPerY = -1 } = this.getViewport() ?? {};
    const decimals = [pixelsPerX, -pixelsPerY].map((each) => clamp(Math.log10(each) + 0.7, 0, 20));
    return point.map((value, i) => Number(value.toFixed(decimals[i])));
  }

  paint() {
    const { spec, pinned, card, pin } = this;
    const viewport = this.getViewport();
    const point = this.hovered ?? pinned;
    setProperties(card, { hidden: !(spec && viewport && point) });
    setProperties(pin, { hidden: !(spec && viewport && pinned) });
    if (!spec || !viewport || !point) return;
    if (pinned) pin.style.translate = `${viewport.toPixel(pinned).join("px ")}px`;
    this.fillCard(spec, point);

    const { left, top, width, height } = viewport.area;
    const [x, y] = viewport.toPixel(point);
    const [across, down] = [(x - left) / width, (y - top) / height];
    card.hidden = !(across >= 0 && across <= 1 && down >= 0 && down <= 1);
    if (!this.hovered) pin.hidden = card.hidden;
    /** @type {(pixels: number, fraction: number, isOffset: boolean) => string} */
    const formatPosition = (pixels, fraction, isOffset) => {
      if (!isOffset) return `calc(${pixels}px - ${100 * fraction}%)`;
      return fraction < 0.5 ? `${pixels + 16}px` : `calc(${pixels - 16}px - 100%)`;
    };
    const isTall = spec.classes.length > MAX_ROWS_BELOW_POINTER;
    card.style.translate = `${formatPosition(x, across, isTall)} ${formatPosition(y, down, !isTall)}`;
  }

  /**
   * @param {ProbeSpec} spec
   * @param {number[]} point
   */
  fillCard(spec, point) {
    const model = new Model(spec.model, this.context.playback.frameIndex);
    const z = new Float64Array(model.K);
    model.setY(point[1]).computeScores(point[0], z);
    const coordinates = spec.features.map((name, i) => `${name} = ${point[i]}`).join(", ");
    this.card.replaceChildren(createElement("p", {}, coordinates));
    spec.classes.forEach((name, k) => {
      const p = model.getProbability(z, k);
      const score = `z = ${applyPrecision(z[k], Math.abs(z[k]) < 1e7 ? 3 : -3)}`;
      this.card.append(
        createElement("span", {}, name),
        createElement("small", {}, model.K === 2 && k === 0 ? "" : score),
        createElement("i", { class: "bar", style: `--fraction: ${p}; color: ${spec.colors[k]}` }),
        createElement("b", { "data-p": String(p), "data-z": String(z[k]) }, applyPrecision(p, 3)),
      );
    });
  }
}
