/** The mapping between a plot's units and its pixels, with the theme that it is painted in. */

import { clamp } from "./numbers.js";

/** @import { Theme } from "./theme.js" */
/** @typedef {{left: number, top: number, width: number, height: number}} Area */

const MAX_PIXELS = 1e5; // a canvas drops a whole path that has a point too far away

export class Viewport {
  /** Whether the layers may leave out detail, to keep up with a motion. */
  isDraft = false;

  /**
   * @param {Area} area
   * @param {number[]} xRange
   * @param {number[]} yRange
   * @param {Theme} theme
   */
  constructor(area, xRange, yRange, theme) {
    this.area = area;
    this.theme = theme;
    this.scale = theme.scale;
    this.leftX = xRange[0];
    this.topY = yRange[1];
    this.pixelsPerX = area.width / (xRange[1] - xRange[0]);
    this.pixelsPerY = area.height / (yRange[0] - yRange[1]);
    this.cacheKey = JSON.stringify([area, xRange, yRange, theme]);
  }

  /** @param {number} x */
  toPixelX(x) {
    return clamp(this.area.left + (x - this.leftX) * this.pixelsPerX, -MAX_PIXELS, MAX_PIXELS);
  }

  /** @param {number} y */
  toPixelY(y) {
    return clamp(this.area.top + (y - this.topY) * this.pixelsPerY, -MAX_PIXELS, MAX_PIXELS);
  }

  /** @param {number} pixelX */
  toDataX(pixelX) {
    return this.leftX + (pixelX - this.area.left) / this.pixelsPerX;
  }

  /** @param {number} pixelY */
  toDataY(pixelY) {
    return this.topY + (pixelY - this.area.top) / this.pixelsPerY;
  }

  /** @param {number[]} point */
  toPixel([x, y]) {
    return [this.toPixelX(x), this.toPixelY(y)];
  }

  /** @param {string} color a role in the theme, or a hex code */
  resolveColor(color) {
    return this.theme.colors[color] ?? color;
  }
}
