/** What layers paint with. */

import { createElement } from "./dom.js";

/** @import { Area } from "./viewport.js" */
/**
 * The part of a canvas context that may be used, so that a picture can also be written as SVG.
 * @typedef {Pick<CanvasRenderingContext2D,
 *   "beginPath" | "moveTo" | "lineTo" | "arc" | "closePath" | "fill" | "stroke" | "clip" |
 *   "save" | "restore" | "translate" | "fillText" | "strokeText" | "setLineDash" | "fillStyle" |
 *   "strokeStyle" | "lineWidth" | "lineCap" | "lineJoin" | "globalAlpha" | "font" | "textAlign" |
 *   "imageSmoothingEnabled">
 *   & {drawImage(image: HTMLCanvasElement | HTMLImageElement,
 *       x: number, y: number, width: number, height: number): void}} DrawingContext
 */

const MAX_SCRATCH_COUNT = 16;
/**
 * By size. Allocating either takes longer than filling it.
 * @type {Map<string, {canvas: HTMLCanvasElement, image: ImageData}>}
 */
const scratchBySize = new Map();

/** @param {{width: number, height: number}} size */
function getScratch({ width, height }) {
  const key = `${width} ${height}`;
  const scratch = scratchBySize.get(key) ?? {
    canvas: Object.assign(createElement("canvas"), { width, height }),
    image: new ImageData(width, height),
  };
  if (scratchBySize.size > MAX_SCRATCH_COUNT) scratchBySize.clear();
  scratchBySize.set(key, scratch);
  return scratch;
}

/**
 * Return a transparent image, which is valid until the next call.
 * @param {number} width
 * @param {number} height
 */
export function getBlankImage(width, height) {
  const { image } = getScratch({ width, height });
  image.data.fill(0);
  return image;
}

/**
 * @param {DrawingContext} context
 * @param {ImageData} image is stretched over `area`
 * @param {Area} area
 */
export function drawPixels(context, image, { left, top, width, height }, isSmooth = true) {
  const { canvas } = getScratch(image);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = isSmooth;
  context.drawImage(canvas, left, top, width, height);
}

/** @param {string} hex such as #0072b2 */
export function parseRgb(hex) {
  return [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));
}

/**
 * @param {DrawingContext} context
 * @param {string} color
 * @param {number} width
 */
export function strokePath(context, color, width, opacity = 1) {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.globalAlpha = opacity;
  context.stroke();
  context.globalAlpha = 1;
}

/**
 * @param {DrawingContext} context
 * @param {string} color
 */
export function fillPath(context, color, opacity = 1) {
  context.fillStyle = color;
  context.globalAlpha = opacity;
  context.fill();
  context.globalAlpha = 1;
}

/**
 * Begin a path that is one marker.
 * @param {DrawingContext} context
 * @param {number[][]} corners of a marker of radius 1; none for a circle
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceMarker(context, corners, x, y, radius) {
  const [dx, dy] = corners[0] ?? [1, 0];
  context.beginPath();
  context.moveTo(x + dx * radius, y + dy * radius);
  if (!corners.length) return context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [cx, cy] of corners) context.lineTo(x + cx * radius, y + cy * radius);
  context.closePath();
}

/**
 * Begin a path that is one rectangle.
 * @param {DrawingContext} context
 * @param {Area} area
 */
export function traceRectangle(context, { left, top, width, height }) {
  context.beginPath();
  context.moveTo(left, top);
  context.lineTo(left + width, top);
  context.lineTo(left + width, top + height);
  context.lineTo(left, top + height);
  context.closePath();
}
