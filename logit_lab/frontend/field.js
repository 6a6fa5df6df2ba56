/** Layers that show a model: its probability field, contours and boundary, or its curves. */

import { Grid, traceSegments } from "./contours.js";
import { drawPixels, getBlankImage, parseRgb, strokePath } from "./drawing.js";
import { Model } from "./model.js";

/** @import { DrawingContext } from "./drawing.js" */
/** @import { CurvesLayer, FieldLayer } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const NODE_COUNT = 14_000;
const MAX_DRAFT_LINE_WIDTH = 2; // one pixel of a draft; a wider line takes four times as long
const MAX_OPACITY = 0.36; // of the field, where the model is certain
const NEGLIGIBLE_GAP = -16; // between two scores: its exponential cannot change a pixel

let scoreBuffer = new Float64Array(); // reused by every frame

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {FieldLayer} layer
 * @param {number} frameIndex
 */
export function paintField(context, viewport, layer, frameIndex) {
  const { area } = viewport;
  const model = new Model(layer.model, frameIndex);
  const { K, threshold } = model;
  const { focus } = layer.model;
  if (model.isUndecided) return paintStripes(context, viewport, layer.classColors ?? []);
  const nodeCount = viewport.isDraft ? NODE_COUNT / 5 : NODE_COUNT;
  const spacing = Math.max(4, Math.sqrt((area.width * area.height) / nodeCount));
  const countNodes = (/** @type {number} */ length) => 2 + Math.floor(length / spacing);
  const grid = new Grid(area, countNodes(area.width), countNodes(area.height));
  const scoreCount = grid.columnCount * grid.rowCount * K;
  if (scoreBuffer.length < scoreCount) scoreBuffer = new Float64Array(scoreCount);
  const z = scoreBuffer;
  const predictions = new Uint8Array(grid.columnCount * grid.rowCount);
  for (let row = 0, i = 0; row < grid.rowCount; row++) {
    model.setY(viewport.toDataY(area.top + row * grid.dy));
    for (let column = 0; column < grid.columnCount; column++, i++) {
      model.computeScores(viewport.toDataX(area.left + column * grid.dx), z, i * K);
      predictions[i] =
        focus === null
          ? model.getArgmax(z, i * K)
          : Number(model.getLogOdds(z, focus, i * K) >= threshold);
    }
  }
  if (layer.classColors) paintProbabilities(context, viewport, grid, model, z, layer);

  /** @type {number[]} */
  const endpoints = [];
  for (const cell of grid.findMixedCells(predictions)) {
    if (focus !== null) {
      const logOdds = cell.map((i) => model.getLogOdds(z, focus, i * K));
      grid.addCrossings(endpoints, cell, logOdds, threshold);
      continue;
    }
    const classes = [...new Set(cell.map((i) => predictions[i]))];
    for (const k of classes.slice(classes.length === 2 ? 1 : 0)) {
      const others = classes.filter((j) => j !== k);
      const margins = cell.map((i) => z[i * K + k] - Math.max(...others.map((j) => z[i * K + j])));
      grid.addCrossings(endpoints, cell, margins, 0);
    }
  }
  traceSegments(context, endpoints);
  context.lineCap = viewport.isDraft ? "butt" : "round";
  const maxWidth = viewport.isDraft ? MAX_DRAFT_LINE_WIDTH : Number.POSITIVE_INFINITY;
  const width = Math.min(layer.width * viewport.scale, maxWidth);
  strokePath(context, viewport.resolveColor(layer.color), width);
}

/**
 * With all weights at zero, every class is equally likely everywhere.
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {string[]} colors
 */
function paintStripes(context, { area, scale }, colors) {
  const { left, top, width, height } = area;
  const pitch = 44 * scale;
  for (let i = 0; colors.length && i * pitch < width + height + pitch; i++) {
    traceSegments(context, [
      left + (i + 1) * pitch,
      top - pitch,
      left + (i - 1) * pitch - height,
      top + height + pitch,
    ]);
    strokePath(context, colors[i % colors.length], pitch / Math.SQRT2, 0.11);
  }
}

/**
 * The likeliest class's color, which fades where it ties with the next; and the contours.
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {Grid} grid
 * @param {Model} model
 * @param {Float64Array} z
 * @param {FieldLayer} layer
 */
function paintProbabilities(context, viewport, grid, model, z, layer) {
  const { classColors, shadedClass, levels } = layer;
  const { K } = model;
  const colors = (classColors ?? []).map(parseRgb);
  const oddsLimits = levels.map((level) => Math.exp(-level));
  const image = getBlankImage(grid.columnCount, grid.rowCount);
  const pixels = image.data;
  const zones = new Uint8Array(grid.columnCount * grid.rowCount);
  const oddsByNode = new Float64Array(zones.length);
  for (let i = 0; i < zones.length; i++) {
    const k = shadedClass ?? model.getArgmax(z, i * K);
    let oddsAgainst = 0;
    let secondOdds = 0;
    for (let j = 0; j < K; j++) {
      const gap = z[i * K + j] - z[i * K + k];
      if (j === k || gap < NEGLIGIBLE_GAP) continue;
      const odds = Math.exp(gap);
      oddsAgainst += odds;
      if (odds > secondOdds && shadedClass === null) secondOdds = odds;
    }
    oddsByNode[i] = oddsAgainst;
    const color = colors[k];
    pixels[4 * i] = color[0];
    pixels[4 * i + 1] = color[1];
    pixels[4 * i + 2] = color[2];
    pixels[4 * i + 3] = (255 * MAX_OPACITY * (1 - secondOdds)) / (1 + oddsAgainst);
    let band = 0;
    while (band < oddsLimits.length && oddsAgainst <= oddsLimits[band]) band++;
    zones[i] = 8 * k + band;
  }
  drawPixels(context, image, grid.imageArea);

  /** @type {number[]} */
  const endpoints = [];
  const logOdds = [0, 0, 0, 0];
  for (const cell of grid.findMixedCells(zones)) {
    for (let corner = 0, tracedClasses = 0; corner < 4; corner++) {
      const k = zones[cell[corner]] >> 3;
      if (tracedClasses & (1 << k)) continue;
      tracedClasses |= 1 << k;
      for (let j = 0; j < 4; j++) {
        const i = cell[j];
        const isKnown = K > 2 && zones[i] >> 3 === k && oddsByNode[i] > 0 && oddsByNode[i] < 1e300;
        logOdds[j] = isKnown ? -Math.log(oddsByNode[i]) : model.getLogOdds(z, k, i * K);
      }
      const lowest = Math.min(logOdds[0], logOdds[1], logOdds[2], logOdds[3]);
      const highest = Math.max(logOdds[0], logOdds[1], logOdds[2], logOdds[3]);
      for (const level of levels) {
        if (lowest < level && level <= highest) grid.addCrossings(endpoints, cell, logOdds, level);
      }
    }
  }
  traceSegments(context, endpoints);
  strokePath(context, viewport.resolveColor("ink"), viewport.scale, 0.2);
}

/**
 * @param {DrawingContext} context
 * @param {Viewport} viewport
 * @param {CurvesLayer} layer
 * @param {number} frameIndex
 */
export function paintCurves(context, viewport, layer, frameIndex) {
  const model = new Model(layer.model, frameIndex).setY(0);
  const z = new Float64Array(model.K);
  const { left, width } = viewport.area;
  layer.colors.forEach((color, k) => {
    if (!color) return;
    context.beginPath();
    for (let x = left; x < left + width + 2; x += 2) {
      model.computeScores(viewport.toDataX(x), z);
      context.lineTo(x, viewport.toPixelY(model.getProbability(z, k)));
    }
    strokePath(context, viewport.resolveColor(color), layer.width * viewport.scale);
  });
}
