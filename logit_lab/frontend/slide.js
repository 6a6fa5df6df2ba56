/** The page laid out again, off screen, as a 16:9 slide without its controls. */

import { BoxView } from "./blocks.js";
import { createElement, selectAll, waitForPaint } from "./dom.js";
import { DomPainter, loadImage } from "./dom-painter.js";
import { traceRectangle } from "./drawing.js";
import { paintLayer } from "./layers.js";
import { Playback } from "./playback.js";
import { PlotView } from "./plot.js";
import { SvgContext } from "./svg-context.js";

/** @import { PlotlyElement } from "./axes.js" */
/** @import { BlockContext } from "./context.js" */
/** @import { DrawingContext } from "./drawing.js" */
/** @import { Response } from "./protocol.js" */

/** The narrowest in which all the text fits is used. */
const LAYOUT_WIDTHS = [1024, 1152, 1280, 1440, 1600, 1920];

export class Slide {
  root = createElement("div", { class: "lab slide", "aria-hidden": "true", inert: "" });
  playback = new Playback(() => {});
  painter = new DomPainter(this.root, (context, element) => this.paintPlot(context, element));
  /** @type {Promise<unknown>[]} */
  tasks = [];
  /** @type {Map<PlotView, HTMLImageElement>} */
  axesImages = new Map();
  width = 0;

  /** @param {BlockContext} playerContext */
  constructor(playerContext) {
    this.content = new BoxView({
      playback: this.playback,
      send() {},
      sendFile() {},
      hasPending: () => false,
      isExport: true,
      loadPlotly: (is3d) => playerContext.loadPlotly(is3d),
      trackTask: (task) => this.tasks.push(task),
    });
    this.root.append(this.content.element);
  }

  get plots() {
    return this.content.listViews().filter((view) => view instanceof PlotView);
  }

  /**
   * @param {Response} response
   * @param {HTMLElement} playerRoot has the theme, and any rotation of a 3D plot
   * @param {number} frameIndex
   */
  async layOut(response, playerRoot, frameIndex) {
    this.root.dataset.theme = playerRoot.dataset.theme;
    playerRoot.after(this.root);
    this.playback.frameIndex = frameIndex;
    this.content.update({
      ...response.root,
      children: response.root.children.filter(({ id }) => id === "screen"),
    });
    for (const { spec } of this.plots) {
      const axes = playerRoot.querySelector(`[data-plot="${spec?.id}"] .axes`);
      const camera = /** @type {PlotlyElement | null} */ (axes)?.layout?.scene?.camera;
      if (camera) Reflect.get(spec?.figure.layout ?? {}, "scene").camera = camera;
    }
    this.content.paint(frameIndex);
    const overflows = (/** @type {HTMLElement} */ element) =>
      element.scrollHeight > element.clientHeight + 2 ||
      element.scrollWidth > element.clientWidth + 2;
    for (const width of LAYOUT_WIDTHS) {
      this.width = width;
      this.root.style.width = `${width}px`;
      if (!selectAll(this.root, ".main, .side, .grows, .scrolls").some(overflows)) break;
    }
    do {
      await Promise.all([...this.tasks.splice(0), waitForPaint()]);
    } while (this.tasks.length);
  }

  /**
   * @param {DrawingContext} context in the slide's own pixels
   * @param {number} frameIndex
   */
  async paint(context, frameIndex) {
    this.playback.frameIndex = frameIndex;
    this.content.paint(frameIndex);
    await this.painter.paintElement(context);
  }

  /**
   * @param {DrawingContext} context
   * @param {Element} element
   */
  async paintPlot(context, element) {
    const plot = this.plots.find((each) => each.element === element);
    if (!plot?.spec) return;
    const { spec, viewport, size, axes, plotly } = plot;
    const { frameIndex } = this.playback;
    if (viewport) {
      context.save();
      traceRectangle(context, viewport.area);
      context.clip();
      for (const layer of spec.layers) paintLayer(context, viewport, layer, frameIndex);
      context.restore();
    }
    if (plotly && !this.axesImages.has(plot)) {
      this.axesImages.set(
        plot,
        await loadImage(await plotly.toImage(axes, { format: "svg", ...size })),
      );
    }
    const image = this.axesImages.get(plot);
    if (image) context.drawImage(image, 0, 0, size.width, size.height);
  }

  /**
   * @param {HTMLCanvasElement} canvas of any size that is 16:9
   * @param {number} frameIndex
   */
  async paintCanvas(canvas, frameIndex) {
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    context.scale(canvas.width / this.width, canvas.width / this.width);
    await this.paint(context, frameIndex);
    return context;
  }

  /** @param {number} frameIndex */
  async renderSvg(frameIndex) {
    const context = new SvgContext();
    await this.paint(context, frameIndex);
    const namespaces =
      'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';
    const size = `width="1920" height="1080" viewBox="0 0 ${this.width} ${(this.width * 9) / 16}"`;
    return `<svg ${namespaces} ${size}>${context.markup}</svg>`;
  }

  dispose() {
    this.content.dispose();
    this.root.remove();
  }
}
