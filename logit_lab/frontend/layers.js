/** Paints a plot's layers. Those in this file show numbers that Python has computed. */

import { Grid, traceSegments } from "./contours.js";
import {
  drawPixels,
  fillPath,
  getBlankImage,
  parseRgb,
  strokePath,
  traceMarker,
} from "./drawing.js";
import { paintCurves, paintField } from "./field.js";
import { getFrameValues } from "./messages.js";
import { applyPrecision } from "./numbers.js";
import { paintErrors, paintHighlight, paintPoints, paintResiduals, paintScores } from "./points.js";

/** @import { DrawingContext } from "./drawing.js" */
/** @import { ImageLayer, LabelLayer, Layer, LineLayer, LinksLayer, MarkerLayer } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const MAX_LINK_WIDTH = 13;
const DASH_PATTERN = [6, 5];

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {LineLayer} layer
 * @param {number} frameIndex
 */
function paintLine(context, viewport, layer, frameIndex) {
  const [xs, ys] = [getFrameValues(layer.x, frameIndex), getFrameValues(layer.y, frameIndex)];
  const pointCount = layer.isTrail ? frameIndex + 1 : xs.length;
  let [x, y] = [Number.NaN, Number.NaN];
  context.beginPath();
  for (let i = 0; i < pointCount; i++) {
    const nextX = viewport.toPixelX(xs[i]);
    const nextY = viewport.toPixelY(ys[i]);
    if (Math.abs(nextX - x) + Math.abs(nextY - y) < 1.5 && i < pointCount - 1) continue;
    if (!Number.isNaN(nextX + nextY))
      context[Number.isNaN(x + y) ? "moveTo" : "lineTo"](nextX, nextY);
    x = nextX;
    y = nextY;
  }
  const color = viewport.resolveColor(layer.color);
  if (layer.fillOpacity) fillPath(context, color, layer.fillOpacity);
  context.setLineDash(layer.isDashed ? DASH_PATTERN.map((length) => length * viewport.scale) : []);
  context.lineCap = layer.isDashed ? "butt" : "round";
  if (layer.width) strokePath(context, color, layer.width * viewport.scale, layer.opacity);
  context.setLineDash([]);
  const [dx, dy] = [x - viewport.toPixelX(xs[0]), y - viewport.toPixelY(ys[0])];
  const length = Math.hypot(dx, dy);
  if (!layer.hasArrowhead || !(length > 3)) return;
  const [cos, sin] = [dx / length, dy / length];
  const corners = [
    [0.5 * cos, 0.5 * sin],
    [-cos - 0.7 * sin, -sin + 0.7 * cos],
    [-cos + 0.7 * sin, -sin - 0.7 * cos],
  ];
  traceMarker(context, corners, x, y, 3.2 * layer.width * viewport.scale);
  fillPath(context, color);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {MarkerLayer} layer
 * @param {number} frameIndex
 */
function paintMarkers(context, viewport, layer, frameIndex) {
  const ys = getFrameValues(layer.y, frameIndex);
  const [color, paper] = [layer.style.color, "paper"].map((each) => viewport.resolveColor(each));
  getFrameValues(layer.x, frameIndex).forEach((value, i) => {
    const [x, y] = viewport.toPixel([value, ys[i]]);
    if (Number.isNaN(x + y)) return;
    if (layer.hasStem) {
      traceSegments(context, [x, viewport.toPixelY(0), x, y]);
      strokePath(context, color, 2 * viewport.scale, 0.6);
    }
    traceMarker(context, layer.style.corners, x, y, layer.radius * viewport.scale);
    fillPath(context, layer.isHollow ? paper : color);
    strokePath(
      context,
      layer.isHollow ? color : paper,
      (layer.isHollow ? 2.5 : 1.2) * viewport.scale,
    );
  });
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {LabelLayer} layer
 * @param {number} frameIndex
 */
function paintLabel(context, viewport, layer, frameIndex) {
  const { scale } = viewport;
  const x = viewport.toPixelX(getFrameValues(layer.x, frameIndex)[0]) + layer.offset[0] * scale;
  const y = viewport.toPixelY(getFrameValues(layer.y, frameIndex)[0]) + layer.offset[1] * scale;
  if (Number.isNaN(x + y)) return;
  const maxWidth = layer.maxWidth ? layer.maxWidth * viewport.pixelsPerX : undefined;
  context.font = `600 ${14 * scale}px ${viewport.theme.font}`;
  context.textAlign = layer.align;
  context.strokeStyle = viewport.resolveColor("paper");
  context.lineWidth = 3 * scale;
  let text = layer.textByFrame[frameIndex] ?? layer.text;
  if (layer.number && layer.precisions) {
    const [[value], [precision]] = [layer.number, layer.precisions].map((each) =>
      getFrameValues(each, frameIndex),
    );
    text += applyPrecision(value, precision);
  }
  context.strokeText(text, x, y, maxWidth);
  context.fillStyle = viewport.resolveColor(layer.color);
  context.fillText(text, x, y, maxWidth);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {ImageLayer} layer
 * @param {number} frameIndex
 */
function paintImage(context, viewport, layer, frameIndex) {
  const { limits, columnCount, opacity, contourWidth } = layer;
  const levels = layer.levels && [...getFrameValues(layer.levels, frameIndex)];
  const values = getFrameValues(layer.values, frameIndex);
  const [left, top] = viewport.toPixel([limits[0], limits[3]]);
  const [right, bottom] = viewport.toPixel([limits[1], limits[2]]);
  const area = { left, top, width: right - left, height: bottom - top };
  const grid = new Grid(area, columnCount, values.length / columnCount);
  const colors = layer.colors.map((color) => parseRgb(viewport.resolveColor(color)));
  const image = getBlankImage(columnCount, grid.rowCount);
  const [pixels, alphaPerUnit] = [image.data, (255 * opacity) / layer.fullScale];
  for (let i = 0; i < values.length; i++) {
    const color = colors[values[i] >= 0 ? 1 : 0];
    pixels[4 * i] = color[0];
    pixels[4 * i + 1] = color[1];
    pixels[4 * i + 2] = color[2];
    pixels[4 * i + 3] = alphaPerUnit * Math.abs(values[i]);
  }
  if (opacity) drawPixels(context, image, levels ? grid.imageArea : area, Boolean(levels));
  if (!levels) return;
  /** @type {number[]} */
  const endpoints = [];
  const zones = new Uint8Array(values.length);
  for (let i = 0; i < values.length; i++) {
    while (zones[i] < levels.length && !(values[i] < levels[zones[i]])) zones[i]++;
  }
  for (const cell of grid.findMixedCells(zones)) {
    const corners = cell.map((i) => values[i]);
    for (const level of levels) grid.addCrossings(endpoints, cell, corners, level);
  }
  traceSegments(context, endpoints);
  const color = viewport.resolveColor(layer.contourColor);
  strokePath(context, color, contourWidth * viewport.scale, contourWidth > 1 ? 1 : 0.3);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {LinksLayer} layer
 * @param {number} frameIndex
 */
function paintLinks(context, viewport, { endpoints, values, colors }, frameIndex) {
  getFrameValues(values, frameIndex).forEach((value, i) => {
    const [left, start] = viewport.toPixel([endpoints[4 * i], endpoints[4 * i + 1]]);
    const [right, end] = viewport.toPixel([endpoints[4 * i + 2], endpoints[4 * i + 3]]);
    context.beginPath();
    for (let t = 0; t <= 1; t += 1 / 32)
      context.lineTo(left + t * (right - left), start + t * t * (3 - 2 * t) * (end - start));
    const color = viewport.resolveColor(value ? colors[Number(value > 0)] : "line");
    strokePath(context, color, (0.8 + MAX_LINK_WIDTH * Math.abs(value)) * viewport.scale, 0.8);
  });
}

const PAINTERS = {
  LinksLayer: paintLinks,
  LineLayer: paintLine,
  MarkerLayer: paintMarkers,
  LabelLayer: paintLabel,
  ImageLayer: paintImage,
  FieldLayer: paintField,
  CurvesLayer: paintCurves,
  PointsLayer: paintPoints,
  ErrorsLayer: paintErrors,
  ResidualsLayer: paintResiduals,
  ScoresLayer: paintScores,
  HighlightLayer: paintHighlight,
};

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {Layer} layer
 * @param {number} frameIndex
 */
export function paintLayer(context, viewport, layer, frameIndex) {
  context.lineJoin = "round";
  context.lineCap = "butt";
  PAINTERS[layer.type](context, viewport, /** @type {never} */ (layer), frameIndex);
}
