/** On a slow machine a moving picture is painted as a draft, and in full once it is at rest. */

const FRAME_MS = 1000 / 60;
const MIN_DROPPED_FRAMES = 4;
const MAX_DROPPED_PER_PAINT = 2; // so a single long task does not cause a draft
const FAST_FRAME_CREDIT = 0.06; // so a draft follows below about 57 frames a second
const REST_MS = 160;

export class QualityGovernor {
  /** Rises with each dropped frame of the current motion, and falls with each timely one. */
  droppedFrameCount = 0;
  /** Whether the last paint soon followed another. */
  isMoving = false;
  restTimer = 0;

  /** @param {(wasDraft: boolean) => void} onRest is called at the end of a motion */
  constructor(onRest) {
    this.onRest = onRest;
  }

  /** Call it before each paint. Return whether that paint is to be a draft. */
  recordPaint() {
    const isDraft = this.droppedFrameCount >= MIN_DROPPED_FRAMES;
    this.isMoving = this.restTimer !== 0;
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => {
      this.droppedFrameCount = this.restTimer = 0;
      if (this.isMoving) this.onRest(isDraft);
    }, REST_MS);
    if (!isDraft) this.countDroppedFrames();
    return isDraft;
  }

  /** Frame times are aligned with the display, so they reveal a paint that is only a little late. */
  countDroppedFrames() {
    const start = Math.max(Number(document.timeline.currentTime), performance.now() - FRAME_MS);
    requestAnimationFrame((time) => {
      const count = Math.min(Math.round((time - start) / FRAME_MS) - 1, MAX_DROPPED_PER_PAINT);
      const change = count > 0 ? count : -FAST_FRAME_CREDIT;
      this.droppedFrameCount = Math.max(0, this.droppedFrameCount + change);
    });
  }
}
