/** From one stage's layers to the next's: those that correspond move, and the others fade. */

import { createElement } from "./dom.js";
import { paintLayer } from "./layers.js";
import { getFrameValues } from "./messages.js";

/** @import { Layer, ModelSpec, Series } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */
/** @typedef {{layers: Layer[], frameIndex: number}} Picture */

export const TRANSITION_MS = 900;

/**
 * Key each layer by what it shows. Layers with one key have arrays of the same lengths.
 * @param {Picture} picture
 */
function indexLayers({ layers, frameIndex }) {
  /** @type {Map<string, Layer>} */
  const layerByKey = new Map();
  for (const layer of layers) {
    const { powers, derived, mean, classCount } =
      "model" in layer ? layer.model : /** @type {ModelSpec} */ ({});
    const length = "x" in layer && getFrameValues(layer.x, frameIndex).length;
    const look = "cacheKey" in layer ? layer.cacheKey : "style" in layer && layer.style.color;
    let key = JSON.stringify([
      layer.type,
      layer.part,
      powers,
      derived,
      mean,
      classCount,
      length,
      look,
      "color" in layer && layer.color,
    ]);
    while (layerByKey.has(key)) key += "+";
    layerByKey.set(key, layer);
  }
  return layerByKey;
}

export class Transition {
  startTime = performance.now();
  scratch = createElement("canvas");

  /** @param {Picture} previous */
  constructor(previous) {
    this.previousFrameIndex = previous.frameIndex;
    this.previousLayers = indexLayers(previous);
  }

  get isFinished() {
    return performance.now() - this.startTime >= TRANSITION_MS;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Viewport} viewport
   * @param {Picture} picture
   * @param {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} clearCanvas
   */
  paint(context, viewport, picture, clearCanvas) {
    const progress = Math.min(1, (performance.now() - this.startTime) / TRANSITION_MS);
    const fraction = progress * progress * (3 - 2 * progress);
    /** @type {(layer: Layer, frameIndex: number, opacity: number) => void} */
    const paintFaded = (layer, frameIndex, opacity) => {
      const { scratch } = this;
      paintLayer(clearCanvas(scratch), viewport, layer, frameIndex);
      context.globalAlpha = opacity;
      context.drawImage(
        scratch,
        0,
        0,
        scratch.width / devicePixelRatio,
        scratch.height / devicePixelRatio,
      );
      context.globalAlpha = 1;
    };
    const layers = indexLayers(picture);
    for (const [key, layer] of this.previousLayers) {
      if (!layers.has(key)) paintFaded(layer, this.previousFrameIndex, 1 - fraction);
    }
    for (const [key, layer] of layers) {
      const previous = this.previousLayers.get(key);
      if (!previous) paintFaded(layer, picture.frameIndex, fraction);
      else
        paintLayer(
          context,
          viewport,
          this.interpolate(previous, layer, picture.frameIndex, fraction),
          picture.frameIndex,
        );
    }
  }

  /** @type {(previous: Layer, layer: Layer, frameIndex: number, fraction: number) => Layer} */
  interpolate(previous, layer, frameIndex, fraction) {
    /** @type {(from: Series, to: Series) => Series} */
    const mixSeries = (from, to) => {
      const start = getFrameValues(from, this.previousFrameIndex);
      return Float64Array.from(getFrameValues(to, frameIndex), (end, i) =>
        Number.isFinite(start[i]) ? start[i] + (end - start[i]) * fraction : end,
      );
    };
    if ("model" in layer && "model" in previous) {
      const weights = mixSeries(previous.model.weights, layer.model.weights);
      return { ...layer, model: { ...layer.model, weights } };
    }
    if (!("x" in layer && "x" in previous)) return layer;
    return { ...layer, x: mixSeries(previous.x, layer.x), y: mixSeries(previous.y, layer.y) };
  }
}
