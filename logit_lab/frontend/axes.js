/** The still part of a plot: Python's Plotly figure, in the page's theme. */

import { Viewport } from "./viewport.js";

/** @import { PlotlyLibrary } from "./context.js" */
/** @import { Camera } from "./projection.js" */
/** @import { Theme } from "./theme.js" */
/** @typedef {{width: number, height: number}} Size */
/**
 * @typedef {object} Figure
 * @property {object[]} data
 * @property {{margin: Record<string, number>, xaxis?: {range: number[]}, yaxis?: {range: number[]},
 *   dragmode?: unknown, shapes?: object[], scene?: {camera: Camera}}} layout
 */
/**
 * @typedef {HTMLElement & Partial<Figure> & {
 *   on(event: string, listener: (change: object) => void): void,
 * }} PlotlyElement
 */

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};
/** An invisible shape, whose bounding box tells where Plotly has put the axes. */
const AREA_SHAPE = {
  type: "rect",
  xref: "x domain",
  yref: "y domain",
  x0: 0,
  x1: 1,
  y0: 0,
  y1: 1,
  line: { width: 0 },
};

/**
 * Python names colors by their role ("@ink"), and gives sizes for a scale of 1.
 * @param {Figure} figure
 * @param {Theme} theme
 * @returns {Figure}
 */
function applyTheme(figure, theme) {
  return JSON.parse(JSON.stringify(figure), (key, value) => {
    if (key === "family") return theme.font;
    if (typeof value === "number" && /^(size|[lrtb])$/.test(key)) return value * theme.scale;
    if (/color$/.test(key) && value[0] === "@") return theme.colors[value.slice(1)];
    return value;
  });
}

/**
 * @param {Figure} figure
 * @param {number[] | null} zoom left, right, bottom and top; empty for none
 * @returns {Figure}
 */
export function applyZoom({ data, layout }, zoom) {
  if (!zoom?.length) return { data, layout };
  const xaxis = { ...layout.xaxis, range: zoom.slice(0, 2) };
  return { data, layout: { ...layout, xaxis, yaxis: { ...layout.yaxis, range: zoom.slice(2) } } };
}

/**
 * @param {PlotlyLibrary} plotly
 * @param {Element} target
 * @param {Figure} figure
 * @param {Theme} theme
 * @param {Size} size
 */
export function drawAxes(plotly, target, figure, theme, size) {
  const { data, layout } = applyTheme(figure, theme);
  if (layout.xaxis) layout.shapes = [AREA_SHAPE];
  // A finger that lands on a flat plot must still be able to scroll the page.
  if (layout.xaxis && matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
  return plotly.react(target, data, { ...layout, ...size }, CONFIG);
}

/**
 * Return where Plotly has put the axes or, until it has loaded, where it will. Null in 3D.
 * @param {PlotlyElement} target
 * @param {Figure} figure
 * @param {Theme} theme
 * @param {Size} size
 */
export function measureViewport(target, figure, theme, size) {
  const shape = target.querySelector(".shapelayer path");
  const { xaxis, yaxis, margin } = (shape && target.layout) ?? figure.layout;
  if (!xaxis || !yaxis || !figure.layout.xaxis) return null;
  if (shape instanceof SVGGraphicsElement) {
    const { x, y, width, height } = shape.getBBox();
    if (width < 2 || height < 2) return null;
    return new Viewport({ left: x, top: y, width, height }, xaxis.range, yaxis.range, theme);
  }
  const [left, right, top, bottom] = [..."lrtb"].map((side) => margin[side] * theme.scale);
  const [width, height] = [size.width - left - right, size.height - top - bottom];
  if (width < 2 || height < 2) return null;
  return new Viewport({ left, top, width, height }, xaxis.range, yaxis.range, theme);
}
