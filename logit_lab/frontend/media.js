/** Pictures and videos of the page, made in the browser. */

import { createElement, saveFile } from "./dom.js";
import { Slide } from "./slide.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Response } from "./protocol.js" */
/**
 * @typedef {object} ExportJob
 * @property {Slide} slide
 * @property {number} frameIndex the current one
 * @property {(count: number) => AsyncGenerator<number>} sampleFrames yields frame indices
 */

const GIF_FRAME_COUNT = 50;
const GIF_DELAY_MS = 100;
const VIDEO_FRAME_RATE = 30;
const VIDEO_SECONDS = 6;
const LAST_FRAME_SECONDS = 1;

/** @param {number} width */
function createCanvas(width) {
  return createElement("canvas", { width: String(width), height: String((width * 9) / 16) });
}

/** @type {Record<string, (job: ExportJob) => Promise<BlobPart | null>>} */
const EXPORTERS = {
  svg: ({ slide, frameIndex }) => slide.renderSvg(frameIndex),

  async png({ slide, frameIndex }) {
    const canvas = createCanvas(1920);
    await slide.paintCanvas(canvas, frameIndex);
    return new Promise((resolve) => canvas.toBlob(resolve));
  },

  async gif({ slide, sampleFrames }) {
    const { GIFEncoder, applyPalette, quantize } = await import("./vendor/gifenc.js");
    const canvas = createCanvas(960);
    const { width, height } = canvas;
    const encoder = GIFEncoder();
    let writtenCount = 0;
    for await (const frameIndex of sampleFrames(GIF_FRAME_COUNT)) {
      const { data } = (await slide.paintCanvas(canvas, frameIndex)).getImageData(
        0,
        0,
        width,
        height,
      );
      const palette = quantize(data, 256);
      const delay = ++writtenCount === GIF_FRAME_COUNT ? 1000 * LAST_FRAME_SECONDS : GIF_DELAY_MS;
      encoder.writeFrame(applyPalette(data, palette), width, height, { palette, delay });
    }
    encoder.finish();
    return encoder.bytes();
  },

  async mp4({ slide, sampleFrames }) {
    const library = await import("./vendor/mediabunny.js");
    const canvas = createCanvas(1280);
    const codec = await library.getFirstEncodableVideoCodec(["avc", "vp9"], canvas);
    if (!codec) throw new Error("This browser cannot write MP4 here. Take the GIF.");
    const target = new library.BufferTarget();
    const output = new library.Output({ format: new library.Mp4OutputFormat(), target });
    const source = new library.CanvasSource(canvas, { codec, bitrate: 4e6 });
    output.addVideoTrack(source);
    await output.start();
    let seconds = 0;
    for await (const frameIndex of sampleFrames(VIDEO_SECONDS * VIDEO_FRAME_RATE)) {
      await slide.paintCanvas(canvas, frameIndex);
      await source.add(seconds, 1 / VIDEO_FRAME_RATE);
      seconds += 1 / VIDEO_FRAME_RATE;
    }
    await source.add(seconds, LAST_FRAME_SECONDS);
    await output.finalize();
    return target.buffer;
  },
};

/**
 * @param {string} suffix
 * @param {Response} response
 * @param {HTMLElement} playerRoot
 * @param {BlockContext} context
 */
export async function exportMedia(suffix, response, playerRoot, context) {
  const { frameIndex, lastIndex, timeline } = context.playback;
  const progress = playerRoot.querySelector("progress") ?? createElement("progress");

  /** @param {number} count A descent's early steps, where most happens, get more than their share. */
  async function* sampleFrames(count) {
    const exponent = timeline?.name === "step" && lastIndex > count ? 2.5 : 1;
    for (let i = 0; i < count; i++) {
      progress.value = i / count;
      await new Promise((resolve) => setTimeout(resolve));
      yield Math.round(lastIndex * (i / (count - 1)) ** exponent);
    }
  }

  await context.loadPlotly();
  const slide = new Slide(context);
  progress.hidden = false;
  try {
    await slide.layOut(response, playerRoot, frameIndex);
    const content = await EXPORTERS[suffix]({ slide, frameIndex, sampleFrames });
    if (!content) throw new Error("The browser made no picture.");
    saveFile(`logit-lab.${suffix}`, new Blob([content]));
  } finally {
    progress.hidden = true;
    slide.dispose();
  }
}
