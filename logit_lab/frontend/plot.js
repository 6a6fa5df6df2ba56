/** A plot: a still Plotly figure over a canvas, which holds all that moves. */

import { applyZoom, drawAxes, measureViewport } from "./axes.js";
import { isSettingPending } from "./context.js";
import { createElement } from "./dom.js";
import { traceRectangle } from "./drawing.js";
import { GestureTracker } from "./gestures.js";
import { paintLayer } from "./layers.js";
import { Probe } from "./probe.js";
import { projectPoint } from "./projection.js";
import { QualityGovernor } from "./quality.js";
import { readTheme } from "./theme.js";
import { Transition } from "./transition.js";

/** @import { Figure, PlotlyElement } from "./axes.js" */
/** @import { BlockContext, PlotlyLibrary } from "./context.js" */
/** @import { Camera } from "./projection.js" */
/** @import { Plot } from "./protocol.js" */
/** @import { Viewport } from "./viewport.js" */

const DRAFT_RESOLUTION = 0.5;
const MAX_SMALL_AREA = 120_000; // in square pixels; a draft of such a plot saves little time

export class PlotView {
  canvas = createElement("canvas");
  axes = /** @type {PlotlyElement} */ (
    /** @type {HTMLElement} */ (createElement("div", { class: "axes", "aria-hidden": "true" }))
  );
  element = createElement("div", { class: "plot", role: "group" }, this.canvas, this.axes);
  /** @type {Plot | undefined} */
  spec;
  /** @type {Viewport | null} */
  viewport = null;
  /** @type {PlotlyLibrary | undefined} */
  plotly;
  is3d = false;
  /** @type {number[] | null} */
  zoom = null;
  /** @type {Map<string, HTMLCanvasElement>} Layers that do not move are painted once. */
  cachedLayers = new Map();
  size = { width: 0, height: 0 };
  /** The figure, theme and size that Plotly last drew, and the theme in `viewport`. */
  drawnKey = "";
  /** −1 while the canvas is out of date. */
  paintedIndex = -1;
  shownIndex = 0;
  marker = createElement("div", { class: "marker", hidden: "" });
  /** @type {Camera | undefined} While the visitor turns a 3D plot. */
  movingCamera;
  /** @type {Transition | null} */
  transition = null;
  quality = new QualityGovernor((wasDraft) => {
    if (!wasDraft) return;
    this.paintedIndex = -1;
    this.paint(this.shownIndex);
  });
  observer = new ResizeObserver(([{ contentRect }]) => this.resize(contentRect));

  /** @param {BlockContext} context */
  constructor(context) {
    this.context = context;
    this.probe = new Probe(this.element, context, () => this.viewport);
    this.gestures = new GestureTracker(this.element, context, this.probe, () => this.viewport);
    this.element.append(this.marker);
    this.observer.observe(this.element);
  }

  /** @param {Plot} spec */
  update(spec) {
    const is3d = Boolean(/** @type {Figure} */ (spec.figure).layout.scene);
    if (is3d !== this.is3d) {
      this.plotly?.purge(this.axes);
      [this.is3d, this.plotly] = [is3d, undefined];
    }
    this.spec = spec;
    this.element.ariaLabel = `${spec.description} ${spec.resultText}`.trim();
    this.marker.hidden = !spec.markerTrack;
    this.element.dataset.plot = spec.id;
    this.element.classList.toggle("has-gestures", spec.gestures.length > 0);
    if (spec.probe || spec.gestures.length) this.element.tabIndex = 0;
    if (!isSettingPending(this.context, "zoom")) this.zoom = spec.zoom;
    this.gestures.specs = spec.gestures;
    this.probe.update(spec.probe);
    this.updateAxes();
  }

  /** @param {DOMRectReadOnly} box */
  resize({ width, height }) {
    this.size = { width: Math.floor(width), height: Math.floor(height) };
    this.refresh();
  }

  refresh() {
    this.updateAxes();
    this.paint(this.context.playback.frameIndex);
  }

  /** Redraw the axes only if their figure, size or theme has changed, as it is the slow part. */
  updateAxes() {
    const { spec, size, axes, plotly, context } = this;
    if (!spec) return;
    if (!plotly && !spec.isThumbnail) context.trackTask(this.loadPlotly());
    if (!size.width || !size.height || !this.element.isConnected) return;
    const theme = readTheme(this.element);
    const figure = applyZoom(/** @type {Figure} */ (spec.figure), this.zoom);
    const key = JSON.stringify([figure, theme, size, Boolean(plotly)]);
    this.paintedIndex = -1;
    if (key === this.drawnKey) return;
    this.drawnKey = key;
    const measure = () => {
      this.viewport = measureViewport(axes, figure, theme, size);
      this.paintedIndex = -1;
    };
    if (plotly) {
      const isFirstDrawing = !axes.layout;
      const repaint = () => {
        if (key !== this.drawnKey || !this.spec) return;
        const previous = this.viewport;
        this.viewport = measureViewport(axes, figure, theme, size); // margins may have grown
        if (previous?.cacheKey !== this.viewport?.cacheKey) this.refresh();
      };
      context.trackTask(drawAxes(plotly, axes, figure, theme, size).then(repaint));
      if (isFirstDrawing) this.listenForZoom();
    }
    measure();
  }

  async loadPlotly() {
    const { is3d } = this;
    const plotly = await this.context.loadPlotly(is3d).catch(() => {}); // the player reports it
    if (!plotly || this.plotly || is3d !== this.is3d) return;
    this.plotly = plotly;
    this.refresh();
  }

  listenForZoom() {
    /** @param {number[]} zoom */
    const setZoom = (zoom) => {
      if (!this.zoom) return;
      this.zoom = zoom;
      this.context.send({ type: "ChangeSetting", name: "zoom", value: zoom.join() });
      this.refresh();
    };
    this.axes.on("plotly_doubleclick", () => this.zoom?.length && setZoom([]));
    const followCamera = (/** @type {object} */ change) => {
      this.movingCamera = Reflect.get(change, "scene.camera");
      this.placeMarker(this.context.playback.frameIndex);
    };
    this.axes.on("plotly_relayouting", followCamera);
    this.axes.on("plotly_relayout", (change) => {
      followCamera(change);
      const { xaxis, yaxis } = this.axes.layout ?? {};
      const isZoom = Object.keys(change).some((key) => key.includes("axis.range"));
      if (isZoom && xaxis && yaxis) setZoom([...xaxis.range, ...yaxis.range]);
    });
  }

  /** @param {number} frameIndex */
  paint(frameIndex) {
    const { spec, viewport, paintedIndex } = this;
    this.shownIndex = frameIndex;
    this.placeMarker(frameIndex);
    const isCurrent = frameIndex === paintedIndex || (paintedIndex >= 0 && !spec?.isAnimated);
    if (!spec || !viewport || isCurrent) return;
    this.paintedIndex = frameIndex;
    const isLarge = this.size.width * this.size.height > MAX_SMALL_AREA;
    viewport.isDraft = isLarge && !this.transition && this.quality.recordPaint();
    const context = this.clearCanvas(
      this.canvas,
      viewport,
      viewport.isDraft ? DRAFT_RESOLUTION : 1,
    );
    if (this.transition) {
      const picture = { layers: spec.layers, frameIndex };
      return this.transition.paint(context, viewport, picture, (canvas) =>
        this.clearCanvas(canvas, viewport),
      );
    }
    const cachedLayers = new Map();
    for (const layer of spec.layers) {
      if (!("cacheKey" in layer && layer.cacheKey)) {
        paintLayer(context, viewport, layer, frameIndex);
        continue;
      }
      const key = layer.cacheKey + viewport.cacheKey + devicePixelRatio;
      const canvas = this.cachedLayers.get(key) ?? createElement("canvas");
      if (!this.cachedLayers.has(key)) {
        paintLayer(this.clearCanvas(canvas, viewport), viewport, layer, frameIndex);
      }
      cachedLayers.set(key, canvas);
      const draftKey = `draft ${key}`;
      const image = viewport.isDraft
        ? (this.cachedLayers.get(draftKey) ?? this.scaleDown(canvas))
        : canvas;
      if (viewport.isDraft) cachedLayers.set(draftKey, image);
      context.save();
      context.resetTransform(); // pixel for pixel, which needs no filtering
      context.drawImage(image, 0, 0);
      context.restore();
    }
    viewport.isDraft = false;
    this.cachedLayers = cachedLayers;
    this.probe.paint();
  }

  /** @param {HTMLCanvasElement} source Return a copy at the size of the plot's own canvas. */
  scaleDown(source) {
    const { width, height } = this.canvas;
    const copy = Object.assign(createElement("canvas"), { width, height });
    copy.getContext("2d")?.drawImage(source, 0, 0, width, height);
    return copy;
  }

  /** Call it before the update that brings the next stage. */
  beginTransition() {
    const transition = new Transition({
      layers: this.spec?.layers ?? [],
      frameIndex: this.shownIndex,
    });
    const animate = async () => {
      for (this.transition = transition; this.transition === transition;) {
        await new Promise(requestAnimationFrame);
        if (transition.isFinished && this.transition === transition) this.transition = null;
        this.paintedIndex = -1;
        this.paint(this.context.playback.frameIndex);
      }
    };
    this.context.trackTask(animate());
  }

  /** @param {number} frameIndex In 3D, a marker shows the current weights. */
  placeMarker(frameIndex) {
    const track = this.spec?.markerTrack;
    const camera = track && (this.movingCamera ?? this.axes.layout?.scene?.camera);
    if (!track || !camera) return;
    const [x, y] = projectPoint(
      track.map((values) => values[frameIndex]),
      camera,
      this.size,
    );
    this.marker.hidden = Number.isNaN(x);
    this.marker.style.translate = `${x}px ${y}px`;
  }

  /**
   * Return a context that is sized to the plot and clipped to its axes.
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport} viewport
   */
  clearCanvas(canvas, { area }, resolution = 1) {
    const ratio = resolution * devicePixelRatio;
    const [width, height] = [this.size.width, this.size.height].map((length) =>
      Math.round(length * ratio),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      canvas.style.cssText = `width: ${this.size.width}px; height: ${this.size.height}px`;
    }
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    context.scale(ratio, ratio);
    // A clip on whole pixels is much faster.
    const [left, top, ...size] = [area.left, area.top, area.width, area.height].map(
      (length) => Math.round(length * resolution) / resolution,
    );
    traceRectangle(context, { left, top, width: size[0], height: size[1] });
    context.clip();
    return context;
  }

  dispose() {
    this.observer.disconnect();
    this.spec = undefined;
    this.plotly?.purge(this.axes);
  }
}
