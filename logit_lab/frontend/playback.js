/** The position on the timeline, and the clock that moves it. */

import { clamp, findNearestIndex } from "./numbers.js";

/** @import { Seek, Timeline } from "./protocol.js" */

export const SPEEDS = [1, 4, 15, 60, 240];
const REST_DELAY_MS = 250;
const STAGE_PLAY_MS = 3500;

export class Playback {
  /** @type {Timeline | null} */
  timeline = null;
  frameIndex = 0;
  isPlaying = false;
  speed = 60;
  /** Kept apart from `frameIndex`, so that a shorter or thinned run does not lose the position. */
  targetValue = Number.NaN;
  reportedValue = Number.NaN;
  restTimer = 0;
  animationRequest = 0;

  /**
   * @param {() => void} onChange
   * @param {(() => void) | null} onRest null where no Python can supply the steps between frames
   */
  constructor(onChange, onRest = null) {
    this.onChange = onChange;
    this.onRest = onRest;
  }

  get lastIndex() {
    return (this.timeline?.values.length ?? 1) - 1;
  }

  /**
   * @param {Timeline | null} timeline
   * @param {boolean} isReplaced whether it belongs to another page than the last one
   * @param {boolean} isCurrent whether Python has seen every position that was reported
   */
  setTimeline(timeline, isReplaced, isCurrent) {
    const isNew = isReplaced || timeline?.name !== this.timeline?.name;
    this.timeline = timeline;
    if (isNew || (isCurrent && timeline?.value !== this.reportedValue)) {
      this.targetValue = this.reportedValue = timeline?.value ?? Number.NaN;
      this.isPlaying = false;
    }
    this.frameIndex = timeline ? findNearestIndex(timeline.values, this.targetValue) : 0;
  }

  /** @returns {Seek | undefined} the position, if it has changed since the last call */
  takeSeek() {
    if (!this.timeline || this.targetValue === this.reportedValue) return undefined;
    this.reportedValue = this.targetValue;
    return { type: "Seek", name: this.timeline.name, value: this.targetValue };
  }

  /**
   * @param {number} frameIndex
   * @param {number} [value] if it lies between frames
   */
  seek(frameIndex, value) {
    this.frameIndex = clamp(frameIndex, 0, this.lastIndex);
    const frameValue = this.timeline?.values[this.frameIndex] ?? Number.NaN;
    this.targetValue = value ?? frameValue;
    clearTimeout(this.restTimer);
    this.restTimer = 0;
    if (!this.isPlaying && this.onRest) {
      const reportRest = () => {
        this.restTimer = 0;
        this.onRest?.();
      };
      this.restTimer = setTimeout(reportRest, this.targetValue === frameValue ? REST_DELAY_MS : 0);
    }
    this.onChange();
  }

  pause(frameIndex = this.frameIndex) {
    this.isPlaying = false;
    this.seek(frameIndex);
  }

  /** @param {number} offset in steps of the descent, or else in frames */
  stepBy(offset) {
    if (this.timeline?.name !== "step" || !this.onRest) return this.pause(this.frameIndex + offset);
    const { values } = this.timeline;
    const lastStep = values[this.lastIndex];
    const step = clamp(Math.min(this.targetValue, lastStep) + offset, 0, lastStep);
    this.isPlaying = false;
    this.seek(findNearestIndex(values, step), step);
  }

  /** @param {number} offset into `SPEEDS` */
  changeSpeed(offset) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + offset] ?? this.speed;
    this.onChange();
  }

  /**
   * Run from `value` to the current position, which stays the one that Python knows.
   * @param {number} value
   */
  async playFrom(value) {
    const { timeline, targetValue } = this;
    if (!timeline) return;
    const [first, last] = [findNearestIndex(timeline.values, value), this.frameIndex];
    const count = Math.abs(last - first);
    const duration = Math.min(STAGE_PLAY_MS, 400 * count);
    const exponent = timeline.name === "step" && count > 60 ? 2.5 : 1; // most happens early
    const start = performance.now();
    for (let fraction = 0; ; await new Promise(requestAnimationFrame)) {
      if (
        this.timeline?.name !== timeline.name ||
        this.targetValue !== targetValue ||
        this.isPlaying
      )
        return;
      fraction =
        this.timeline === timeline ? Math.min(1, (performance.now() - start) / (duration || 1)) : 1;
      const index = first + Math.round((last - first) * fraction ** exponent);
      this.frameIndex = fraction < 1 ? index : findNearestIndex(this.timeline.values, targetValue);
      this.onChange();
      if (fraction === 1) return;
    }
  }

  togglePlaying() {
    if (this.isPlaying) return this.pause();
    this.isPlaying = true;
    this.seek(this.frameIndex === this.lastIndex ? 0 : this.frameIndex);
    let previousTime = 0;
    let frameAccumulator = 0;
    const advanceFrames = (/** @type {number} */ time) => {
      if (!this.isPlaying) return;
      frameAccumulator += (Math.min(time - (previousTime || time), 100) * this.speed) / 1000;
      previousTime = time;
      const frameCount = Math.floor(frameAccumulator + 0.3); // a slightly early tick still moves
      frameAccumulator -= frameCount;
      if (this.frameIndex + frameCount >= this.lastIndex) return this.pause(this.lastIndex);
      if (frameCount > 0) this.seek(this.frameIndex + frameCount);
      this.animationRequest = requestAnimationFrame(advanceFrames);
    };
    cancelAnimationFrame(this.animationRequest);
    this.animationRequest = requestAnimationFrame(advanceFrames);
  }
}
