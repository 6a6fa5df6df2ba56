/** Marching squares: where values on a grid cross a level. */

/** @import { DrawingContext } from "./drawing.js" */
/** @import { Area } from "./viewport.js" */

/** A grid of nodes over an area, numbered row by row from the top left. */
export class Grid {
  /**
   * @param {Area} area
   * @param {number} columnCount
   * @param {number} rowCount
   */
  constructor(area, columnCount, rowCount) {
    this.area = area;
    this.columnCount = columnCount;
    this.rowCount = rowCount;
    this.dx = area.width / (columnCount - 1);
    this.dy = area.height / (rowCount - 1);
  }

  /** The area of an image whose pixels are centered on the nodes. */
  get imageArea() {
    const { area, dx, dy } = this;
    const [left, top] = [area.left - dx / 2, area.top - dy / 2];
    return { left, top, width: area.width + dx, height: area.height + dy };
  }

  /**
   * The corners, clockwise, of each cell whose nodes are not all in one zone.
   * @param {ArrayLike<number>} zones
   */
  findMixedCells(zones) {
    const { columnCount, rowCount } = this;
    const cells = [];
    for (let row = 0; row < rowCount - 1; row++) {
      for (let i = row * columnCount, end = i + columnCount - 1; i < end; i++) {
        const zone = zones[i];
        const below = i + columnCount;
        if (zones[i + 1] !== zone || zones[below] !== zone || zones[below + 1] !== zone) {
          cells.push([i, i + 1, below + 1, below]);
        }
      }
    }
    return cells;
  }

  /**
   * Add to `endpoints` the pieces of contour inside one cell, as x, y, x, y, …
   * @param {number[]} endpoints
   * @param {number[]} cell
   * @param {number[]} values at its corners
   * @param {number} level
   */
  addCrossings(endpoints, cell, values, level) {
    const left = this.area.left + (cell[0] % this.columnCount) * this.dx;
    const top = this.area.top + Math.floor(cell[0] / this.columnCount) * this.dy;
    for (let edge = 0; edge < 4; edge++) {
      const from = values[edge];
      const to = values[(edge + 1) % 4];
      if (from >= level === to >= level) continue;
      const t = (level - from) / (to - from);
      const across = edge === 0 ? t : edge === 1 ? 1 : edge === 2 ? 1 - t : 0;
      const down = edge === 0 ? 0 : edge === 1 ? t : edge === 2 ? 1 : 1 - t;
      endpoints.push(left + across * this.dx, top + down * this.dy);
    }
  }
}

/**
 * Begin a path of separate segments.
 * @param {DrawingContext} context
 * @param {number[]} endpoints
 */
export function traceSegments(context, endpoints) {
  context.beginPath();
  for (let i = 0; i < endpoints.length; i += 4) {
    context.moveTo(endpoints[i], endpoints[i + 1]);
    context.lineTo(endpoints[i + 2], endpoints[i + 3]);
  }
}
