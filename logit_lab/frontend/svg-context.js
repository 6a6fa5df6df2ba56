/** A drawing context that writes SVG, so that whatever paints a canvas also makes a vector picture. */

/** @param {string} text */
function escapeXml(text) {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @param {number[]} numbers */
function formatCoordinates(...numbers) {
  return numbers.map((value) => Number(value.toFixed(2))).join(" ");
}

export class SvgContext {
  markup = "";
  path = "";
  clipCount = 0;
  /** How many groups have been opened since each `save`. */
  groupCounts = [0];
  /** @type {number[]} */
  dashPattern = [];
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  /** @type {CanvasLineCap} */
  lineCap = "butt";
  /** @type {CanvasLineJoin} */
  lineJoin = "round";
  globalAlpha = 1;
  font = "";
  /** @type {CanvasTextAlign} */
  textAlign = "left";
  imageSmoothingEnabled = true;

  save() {
    this.groupCounts.unshift(0);
  }

  restore() {
    this.markup += "</g>".repeat(this.groupCounts.shift() ?? 0);
  }

  /** @param {string} attributes */
  openGroup(attributes) {
    this.markup += `<g ${attributes}>`;
    this.groupCounts[0]++;
  }

  /** @type {(x: number, y: number) => void} */
  translate(x, y) {
    this.openGroup(`transform="translate(${formatCoordinates(x, y)})"`);
  }

  clip() {
    const id = `area${this.clipCount++}`;
    this.markup += `<clipPath id="${id}"><path d="${this.path}"/></clipPath>`;
    this.openGroup(`clip-path="url(#${id})"`);
  }

  beginPath() {
    this.path = "";
  }

  /** @type {(x: number, y: number) => void} */
  moveTo(x, y) {
    this.path += `M${formatCoordinates(x, y)}`;
  }

  /** @type {(x: number, y: number) => void} */
  lineTo(x, y) {
    this.path += `${this.path ? "L" : "M"}${formatCoordinates(x, y)}`;
  }

  /** @type {(x: number, y: number, radius: number) => void} Layers draw only whole circles. */
  arc(x, y, radius) {
    for (const side of [-1, 1]) {
      this.path += `A${formatCoordinates(radius, radius, 0, 0, 1, x + side * radius, y)}`;
    }
  }

  closePath() {
    this.path += "Z";
  }

  /** @param {Iterable<number>} dashPattern */
  setLineDash(dashPattern) {
    this.dashPattern = [...dashPattern];
  }

  get fillAttributes() {
    return `fill="${this.fillStyle}" opacity="${this.globalAlpha}"`;
  }

  get strokeAttributes() {
    const ends = `stroke-linecap="${this.lineCap}" stroke-linejoin="${this.lineJoin}"`;
    const dash = this.dashPattern.length ? `stroke-dasharray="${this.dashPattern}"` : "";
    const line = `stroke="${this.strokeStyle}" stroke-width="${formatCoordinates(this.lineWidth)}"`;
    return `fill="none" ${line} opacity="${this.globalAlpha}" ${ends} ${dash}`;
  }

  fill() {
    this.markup += `<path d="${this.path}" ${this.fillAttributes}/>`;
  }

  stroke() {
    this.markup += `<path d="${this.path}" ${this.strokeAttributes}/>`;
  }

  /** @type {(text: string, x: number, y: number) => void} */
  fillText(text, x, y) {
    this.appendText(text, x, y, this.fillAttributes);
  }

  /** @type {(text: string, x: number, y: number) => void} */
  strokeText(text, x, y) {
    this.appendText(text, x, y, this.strokeAttributes);
  }

  /** @type {(text: string, x: number, y: number, attributes: string) => void} */
  appendText(text, x, y, attributes) {
    const anchor = Reflect.get({ center: "middle", right: "end" }, this.textAlign) ?? "start";
    const style = `style="font: ${escapeXml(this.font)}" text-anchor="${anchor}"`;
    this.markup += `<text x="${x}" y="${y}" ${style} ${attributes}>${escapeXml(text)}</text>`;
  }

  /**
   * @param {HTMLCanvasElement | HTMLImageElement} image an image must have an SVG data URL
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  drawImage(image, x, y, width, height) {
    const box = `x="${x}" y="${y}" width="${width}" height="${height}" preserveAspectRatio="none"`;
    if (image instanceof HTMLImageElement) {
      const svg = decodeURIComponent(image.src.slice(image.src.indexOf(",") + 1));
      this.markup += `<svg ${box}>${svg}</svg>`;
      return;
    }
    const style = this.imageSmoothingEnabled ? "" : 'style="image-rendering: pixelated"';
    this.markup += `<image ${box} ${style} xlink:href="${image.toDataURL()}"/>`;
  }
}
