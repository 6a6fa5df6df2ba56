/** Paints laid-out HTML into a drawing context: its backgrounds, rules, bars, swatches and text. */

import { fillPath, strokePath, traceMarker, traceRectangle } from "./drawing.js";

/** @import { DrawingContext } from "./drawing.js" */
/** @import { Area } from "./viewport.js" */

const BASELINE_FRACTION = 0.81; // of a line of Helvetica, from its top

export class DomPainter {
  /** @type {Map<string, Promise<HTMLImageElement>>} */
  images = new Map();
  colorContext = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );

  /**
   * @param {HTMLElement} root
   * @param {(context: DrawingContext, plot: Element) => Promise<void>} paintPlot at the origin
   */
  constructor(root, paintPlot) {
    this.root = root;
    this.paintPlot = paintPlot;
  }

  /** @param {Element | Range} target Return its box, relative to the root. */
  measureArea(target) {
    const origin = this.root.getBoundingClientRect();
    const { left, top, width, height } = target.getBoundingClientRect();
    return { left: left - origin.left, top: top - origin.top, width, height };
  }

  /**
   * A computed color may be in a notation that slide programs do not read in SVG.
   * @param {DrawingContext} context
   * @param {Area} area
   * @param {string} color
   */
  fillArea(context, area, color) {
    const { colorContext } = this;
    colorContext.clearRect(0, 0, 1, 1);
    colorContext.fillStyle = color;
    colorContext.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = colorContext.getImageData(0, 0, 1, 1).data;
    if (!alpha) return;
    traceRectangle(context, area);
    fillPath(context, `rgb(${red},${green},${blue})`, alpha / 255);
  }

  /**
   * @param {DrawingContext} context
   * @param {Element} element
   */
  async paintElement(context, element = this.root) {
    const style = getComputedStyle(element);
    if (!element.checkVisibility({ visibilityProperty: true })) return;
    const area = this.measureArea(element);
    context.save();
    if (element instanceof SVGElement) {
      context.drawImage(await this.loadSvg(element), area.left, area.top, area.width, area.height);
    } else {
      this.paintBox(context, element, area, style);
      if (element.matches(".plot")) {
        context.save();
        context.translate(area.left, area.top);
        await this.paintPlot(context, element);
        context.restore();
      }
      if (style.overflowY !== "visible") {
        traceRectangle(context, area);
        context.clip();
      }
      for (const child of element.childNodes) {
        if (child instanceof Text) this.paintText(context, child, style);
        else if (child instanceof Element && !child.matches("canvas, .axes")) {
          await this.paintElement(context, child);
        }
      }
    }
    context.restore();
  }

  /**
   * @param {DrawingContext} context
   * @param {Element} element
   * @param {Area} area
   * @param {CSSStyleDeclaration} style
   */
  paintBox(context, element, area, style) {
    if (element.matches(".marker")) {
      traceMarker(
        context,
        [],
        area.left + area.width / 2,
        area.top + area.height / 2,
        area.width / 2,
      );
      return fillPath(context, style.backgroundColor);
    }
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)")
      this.fillArea(context, area, style.backgroundColor);
    const borderWidth = Number.parseFloat(style.borderLeftWidth);
    if (borderWidth && style.borderRightWidth === style.borderLeftWidth) {
      traceRectangle(context, area);
      strokePath(context, style.borderLeftColor, borderWidth);
    } else if (borderWidth) {
      this.fillArea(context, { ...area, width: borderWidth }, style.borderLeftColor);
    }
    if (element.matches(".bar")) {
      const origin = element.matches(".signed") ? area.width / 2 : 0;
      const [start, end] = ["--start-fraction", "--fraction"].map(
        (name) => origin + (area.width - origin) * Number(style.getPropertyValue(name)),
      );
      this.fillArea(context, { ...area, left: area.left + start, width: end - start }, style.color);
    } else if (element.matches("mfrac")) {
      const [numerator, denominator] = [...element.children].map((each) => this.measureArea(each));
      const top = (numerator.top + numerator.height + denominator.top) / 2;
      this.fillArea(context, { ...area, top, height: 1 }, style.color);
    } else if (element.matches("li") && style.listStyleType === "decimal") {
      const number = 1 + [...(element.parentElement?.children ?? [])].indexOf(element);
      Object.assign(context, { textAlign: "right", fillStyle: style.color });
      context.font = `${style.fontSize} ${style.fontFamily}`;
      context.fillText(`${number}.`, area.left - 4, area.top + area.height / 2 + 5);
    }
  }

  /**
   * Paint each line that the browser has broken the text into.
   * @param {DrawingContext} context
   * @param {Text} node
   * @param {CSSStyleDeclaration} style
   */
  paintText(context, node, style) {
    const range = new Range();
    /** @type {{start: number, end: number, area: Area}[]} */
    const lines = [];
    for (const { index, 0: word } of node.data.matchAll(/[^\s-]+-?|-/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const area = this.measureArea(range);
      const line = lines.at(-1);
      if (line && Math.abs(line.area.top - area.top) < 2) line.end = index + word.length;
      else lines.push({ start: index, end: index + word.length, area });
    }
    context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    context.textAlign = "left";
    context.fillStyle = style.color;
    for (const { start, end, area } of lines) {
      context.fillText(
        node.data.slice(start, end),
        area.left,
        area.top + BASELINE_FRACTION * area.height,
      );
    }
  }

  /** @param {SVGElement} element */
  loadSvg(element) {
    const url = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(element))}`;
    if (!this.images.has(url)) this.images.set(url, loadImage(url));
    return /** @type {Promise<HTMLImageElement>} */ (this.images.get(url));
  }
}

/** @param {string} url */
export async function loadImage(url) {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  return image;
}
