/** The examples, and the marks that a model puts on them. */

import { traceSegments } from "./contours.js";
import {
  drawPixels,
  fillPath,
  getBlankImage,
  parseRgb,
  strokePath,
  traceMarker,
} from "./drawing.js";
import { getFrameValues } from "./messages.js";
import { Model } from "./model.js";
import { clamp } from "./numbers.js";

/** @import { DrawingContext } from "./drawing.js" */
/** @import { ResidualsLayer, ErrorsLayer, HighlightLayer, PointSet, PointsLayer, ScoresLayer } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const MAX_ARROWS = 400;
const MAX_DRAFT_POINTS = 1000;
const MAX_MOVING_MARKERS = 700;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {PointSet} points
 * @param {number} index
 * @param {number} radius
 * @param {number[][]} corners
 */
function tracePoint(context, viewport, { x, y }, index, radius, corners = []) {
  const [pixelX, pixelY] = [viewport.toPixelX(x[index]), viewport.toPixelY(y[index])];
  traceMarker(context, corners, pixelX, pixelY, radius * viewport.scale);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {Pick<PointsLayer, "points">} layer
 */
export function paintPoints(context, viewport, { points }) {
  const { labels, isHollow, styles, radius } = points;
  const paper = viewport.resolveColor("paper");
  const borderWidth = Math.min(1.2, radius / 4) * viewport.scale;
  for (let i = 0; i < labels.length; i++) {
    const { color, corners } = styles[labels[i]];
    tracePoint(context, viewport, points, i, radius, corners);
    fillPath(context, isHollow[i] ? paper : color);
    if (isHollow[i]) strokePath(context, color, 1.5 * borderWidth);
    else if (radius > 2) strokePath(context, paper, borderWidth);
  }
}

/**
 * Mark each misclassified point: with a ring, or among many points with a dot.
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {ErrorsLayer} layer
 * @param {number} frameIndex
 */
export function paintErrors(context, viewport, layer, frameIndex) {
  const { x, y, labels, radius, isCrowded } = layer.points;
  const model = new Model(layer.model, frameIndex);
  const z = new Float64Array(model.K);
  if (model.isUndecided) return;
  const ink = viewport.resolveColor("ink");
  const indices = [];
  const stride = viewport.isDraft ? Math.ceil(x.length / MAX_DRAFT_POINTS) : 1;
  for (let i = 0; i < x.length; i += stride) {
    model.computePointScores(layer.points, i, z);
    if (model.isMisclassified(z, labels[i])) indices.push(i);
  }
  if (!isCrowded) {
    for (const i of indices) {
      tracePoint(context, viewport, layer.points, i, 1.45 * radius + 1);
      strokePath(context, ink, viewport.scale, 0.85);
    }
    return;
  }
  const dots = new DotImage(viewport, viewport.isDraft ? 2.5 : 1.5);
  const rgba = [...parseRgb(ink), 230];
  for (const i of indices) dots.add(x[i], y[i], rgba);
  dots.paint(context);
}

/** Square dots, written as pixels: thousands of paths would be too slow. */
class DotImage {
  /**
   * @param {Viewport} viewport
   * @param {number} dotSize
   */
  constructor(viewport, dotSize) {
    const { width, height } = viewport.area;
    const size = dotSize * viewport.scale;
    this.viewport = viewport;
    // Each read of an ImageData property is a call into the browser.
    this.columnCount = Math.ceil(width / size);
    this.rowCount = Math.ceil(height / size);
    this.image = getBlankImage(this.columnCount, this.rowCount);
    this.pixels = this.image.data;
  }

  /** @type {(x: number, y: number, rgba: number[]) => void} */
  add(x, y, rgba) {
    const { viewport } = this;
    const { left, top, width, height } = viewport.area;
    const column = Math.floor(((viewport.toPixelX(x) - left) / width) * this.columnCount);
    const row = Math.floor(((viewport.toPixelY(y) - top) / height) * this.rowCount);
    if (!(column >= 0 && column < this.columnCount && row >= 0 && row < this.rowCount)) return;
    const offset = 4 * (row * this.columnCount + column);
    for (let channel = 0; channel < 4; channel++) this.pixels[offset + channel] = rgba[channel];
  }

  /** @param {DrawingContext} context */
  paint(context) {
    drawPixels(context, this.image, this.viewport.area, false);
  }
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {ScoresLayer} layer
 * @param {number} frameIndex
 */
export function paintScores(context, viewport, { points, focus, limit, model: spec }, frameIndex) {
  const model = new Model(spec, frameIndex);
  const z = new Float64Array(model.K);
  const [x, y] = [0, 1].map(() => new Float64Array(points.labels.length));
  for (let i = 0; i < x.length; i++) {
    model.computePointScores(points, i, z);
    const score = clamp(model.getLogOdds(z, focus), -limit, limit);
    const jitter = 0.025 + 0.125 * ((i * GOLDEN_RATIO) % 1);
    x[i] = score;
    y[i] = 1 / (1 + Math.exp(-score)) + (points.labels[i] === focus ? jitter : -jitter);
  }
  if (x.length <= MAX_MOVING_MARKERS)
    return paintPoints(context, viewport, { points: { ...points, x, y } });
  const dots = new DotImage(viewport, 3);
  const colors = points.styles.map(({ color }) => [...parseRgb(color), 220]);
  for (let i = 0; i < x.length; i++) dots.add(x[i], y[i], colors[points.labels[i]]);
  dots.paint(context);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {ResidualsLayer} layer
 * @param {number} frameIndex
 */
export function paintResiduals(context, viewport, layer, frameIndex) {
  const { x, y, labels, styles, isHollow } = layer.points;
  const model = new Model(layer.model, frameIndex);
  const z = new Float64Array(model.K);
  // With one feature the vertical axis is p itself, so an arrow ends on the curve.
  const hasCurve = layer.model.powers.every(([, power]) => power === 0);
  const unit = hasCurve ? -viewport.pixelsPerY : viewport.area.height / 7;
  const stride = Math.ceil(x.length / MAX_ARROWS);
  for (let i = 0; i < x.length; i += stride) {
    model.computePointScores(layer.points, i, z);
    const k = model.K === 2 ? 1 : labels[i];
    const length = unit * (model.getProbability(z, k) - Number(labels[i] === k));
    if (isHollow[i] || Math.abs(length) < 4) continue;
    const [left, start] = viewport.toPixel([x[i], y[i]]);
    const [end, head] = [start - length, 6 * viewport.scale * Math.sign(length)];
    traceSegments(context, [
      left,
      start,
      left,
      end,
      left - head / 2,
      end + head,
      left,
      end,
      left + head / 2,
      end + head,
      left,
      end,
    ]);
    strokePath(context, styles[labels[i]].color, 2 * viewport.scale, 0.85);
  }
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {HighlightLayer} layer
 * @param {number} frameIndex
 */
export function paintHighlight(context, viewport, { points, indices, color }, frameIndex) {
  for (const i of getFrameValues(indices, frameIndex)) {
    if (i < 0) continue;
    tracePoint(context, viewport, points, i, 1.6 * points.radius + 4);
    strokePath(context, viewport.resolveColor(color), 3 * viewport.scale);
  }
}
