/** The queue of operations for Python: each arrives once and in order, and a drag's last wins. */

/** @import { NumberedOperation, Operation } from "./protocol.js" */

/** After this long without a response, newer operations are sent anyway, and cancel the work. */
const ACK_TIMEOUT_MS = 400;
/** While answers come this fast, a drag sends a second request, so that Python is never idle. */
const MAX_PIPELINED_DELAY_MS = 120;
export const CHUNK_BYTES = 4 * 2 ** 20;

/**
 * Return one operation with the effect of both, if there is one.
 * @param {Operation} earlier
 * @param {Operation} later
 * @returns {Operation | undefined}
 */
function mergeOperations(earlier, later) {
  if (earlier.type === "ChangeSetting" && later.type === "ChangeSetting") {
    const isSameControl = earlier.name === later.name && earlier.index === later.index;
    return earlier.isLive && isSameControl ? later : undefined;
  }
  if (earlier.type === "Gesture" && later.type === "Gesture" && !later.isFirst && later.isLive) {
    return { ...earlier, path: [...earlier.path, ...later.path] };
  }
  return undefined;
}

export class Channel {
  /** @type {NumberedOperation[]} Not yet acknowledged. Every request repeats them. */
  sent = [];
  /** @type {{page: string, operation: Operation}[]} */
  queued = [];
  /** @type {{lastNumber: number, time: number}[]} The requests that are not yet answered. */
  requests = [];
  lastDelay = Number.POSITIVE_INFINITY;
  lastNumber = 0;
  ackTimer = 0;
  isPaused = true;

  /**
   * @param {(operations: NumberedOperation[]) => void} transmit
   * @param {() => void} onFlush may still put an operation at the front of `queued`
   */
  constructor(transmit, onFlush) {
    this.transmit = transmit;
    this.onFlush = onFlush;
  }

  /**
   * @param {string} page
   * @param {Operation} operation
   */
  enqueue(page, operation) {
    const last = this.queued.at(-1);
    const merged = last && mergeOperations(last.operation, operation);
    if (merged) last.operation = merged;
    else this.queued.push({ page, operation });
    if (!this.ackTimer || this.canPipeline()) this.flush();
  }

  canPipeline() {
    const operation = this.queued.at(-1)?.operation;
    const isDrag = operation?.type === "ChangeSetting" && Boolean(operation.isLive);
    return isDrag && this.requests.length === 1 && this.lastDelay < MAX_PIPELINED_DELAY_MS;
  }

  /** @param {(operation: Operation) => boolean} predicate */
  hasPending(predicate = () => true) {
    return [...this.sent, ...this.queued].some(({ operation }) => predicate(operation));
  }

  /** @param {number} number of the last operation that Python has applied */
  acknowledge(number) {
    this.sent = this.sent.filter((each) => each.number > number);
    const answered = this.requests.findLast((each) => each.lastNumber <= number);
    if (answered) this.lastDelay = performance.now() - answered.time;
    this.requests = this.requests.filter((each) => each.lastNumber > number);
    if (!this.sent.length) this.clearTimer();
  }

  /** Stop sending. What a lost session had not acknowledged will go to the next one. */
  pause() {
    this.isPaused = true;
    this.requests = [];
    this.queued.unshift(...this.sent.splice(0));
  }

  /**
   * @param {string} page
   * @param {Operation[]} operations go before all that is queued
   */
  resume(page, operations) {
    this.queued.unshift(...operations.map((operation) => ({ page, operation })));
    this.isPaused = false;
    this.flush();
  }

  clearTimer() {
    clearTimeout(this.ackTimer);
    this.ackTimer = 0;
  }

  flush() {
    this.clearTimer();
    if (this.isPaused) return;
    this.onFlush();
    const previousNumber = this.lastNumber;
    while (this.queued.length && this.countSentBytes() < CHUNK_BYTES) {
      const [{ page, operation }] = this.queued.splice(0, 1);
      this.sent.push({ number: ++this.lastNumber, page, operation });
    }
    if (this.lastNumber === previousNumber) return;
    this.ackTimer = setTimeout(() => this.flush(), ACK_TIMEOUT_MS);
    this.requests.push({ lastNumber: this.lastNumber, time: performance.now() });
    this.transmit(this.sent);
  }

  countSentBytes() {
    return this.sent.reduce(
      (sum, { operation }) => sum + (operation.type === "SendChunk" ? operation.content.length : 0),
      0,
    );
  }
}
