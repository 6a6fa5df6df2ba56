/** The page's end of the worker. It keeps at most one request queued there, and holds the newest. */

/** @import { WorkerMessage } from "./worker.js" */

const MAX_POSTED_REQUESTS = 2;

export class PythonWorker {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Uint8Array | null} */
  waitingRequest = null;
  /** @type {string[]} Oldest first. A posted request goes on for as long as its URL is valid. */
  tokenUrls = [];
  /** @type {string[]} Valid ones to use again, as making one blocks the page. */
  spareUrls = [];

  /** @param {(message: WorkerMessage) => void} onMessage */
  constructor(onMessage) {
    this.worker.onerror = () => onMessage({ type: "error", message: "Its script did not load." });
    this.worker.onmessage = (/** @type {MessageEvent<WorkerMessage>} */ { data }) => {
      if (data.type === "working" && this.tokenUrls.length > 1) {
        URL.revokeObjectURL(this.tokenUrls[0]);
        this.tokenUrls[0] = "";
      } else if (data.type === "response") {
        this.spareUrls.push(this.tokenUrls.shift() ?? "");
        if (this.waitingRequest) this.sendRequest(this.waitingRequest);
      }
      onMessage(data);
    };
    this.sendRequest(new Uint8Array());
  }

  /** @param {Uint8Array} request */
  sendRequest(request) {
    this.waitingRequest = this.tokenUrls.length < MAX_POSTED_REQUESTS ? null : request;
    if (this.waitingRequest) return;
    const tokenUrl = this.spareUrls.pop() || URL.createObjectURL(new Blob(["valid"]));
    this.tokenUrls.push(tokenUrl);
    this.worker.postMessage({ pageUrl: location.href, request, tokenUrl });
  }
}
