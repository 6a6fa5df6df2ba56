/** Starts Python, and answers one request at a time. */

import { createBlobUrl, downloadAsset } from "./download.js";
import { installPack, startRuntime } from "./runtime.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { PyProxy } from "pyodide/ffi" */
/**
 * @typedef {{type: "loading", byteCount: number} | {type: "working", fraction: number} |
 *   {type: "response", content?: Uint8Array} | {type: "error", message: string}} WorkerMessage
 */

const ASSETS_URL = new URL("../../", import.meta.url);
const WARM_UP_DELAY_MS = 100;
const MAX_WARM_UP_MS = 1500;

/** @type {(message: WorkerMessage, transfer?: Transferable[]) => void} */
const sendMessage = (message, transfer = []) => postMessage(message, { transfer });

/**
 * Python cannot wait for a promise, so this request blocks.
 * @param {string} url relative to the assets
 * @returns {Uint8Array | undefined}
 */
function readFile(url) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  try {
    request.open("GET", new URL(url, ASSETS_URL), false);
    request.send();
  } catch {} // the status is then 0
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @returns {Promise<PyodideAPI>} */
async function startPython() {
  let byteCount = 0;
  const download = (/** @type {string} */ name) =>
    downloadAsset(`python/${name}`, (count) => {
      byteCount += count;
    });
  // A report for each chunk would keep the page repainting.
  const timer = setInterval(() => sendMessage({ type: "loading", byteCount }), 200);
  const importModule = async (/** @type {string} */ name) =>
    import(createBlobUrl(await download(name)));
  const [loader, runtime, wasmBytes, snapshot, pack, lockFile] = await Promise.all([
    importModule("pyodide.mjs"),
    importModule("pyodide.asm.mjs"),
    download("pyodide.asm.wasm"),
    download("snapshot"),
    download("startup.pack"),
    download("lock.json"),
  ]).finally(() => clearInterval(timer));
  sendMessage({ type: "loading", byteCount });
  // Pyodide has no option for its binary's address.
  const fetchResource = fetch;
  const wasm = new Response(wasmBytes, { headers: { "Content-Type": "application/wasm" } });
  self.fetch = async (url, options) =>
    String(url).endsWith(".wasm") ? wasm : fetchResource(url, options);
  const scripts = { loadPyodide: loader.loadPyodide, createModule: runtime.default };
  const options = {
    indexURL: ASSETS_URL.href,
    lockFileContents: new TextDecoder().decode(lockFile),
    stdLibURL: "data:,", // the packs hold the standard library
  };
  return (await startRuntime(scripts, options, [pack], snapshot)).pyodide;
}

/** @param {string} pageUrl */
async function createHandler(pageUrl) {
  const pyodide = await startPython();
  const bridge = pyodide.pyimport("logit_lab.hosts.pyodide.bridge");
  bridge.resume_process(readFile, (/** @type {PyProxy} */ pack) => {
    installPack(pyodide, pack.toJs());
  });
  const session = bridge.create_session(pageUrl, readFile);

  // A browser optimizes WebAssembly only once it has run for a while, and is at half speed until
  // then. Idle time is spent on that, so that the first drag need not be.
  let [warmUpTimer, warmUpMs] = [0, 0];
  const warmUp = () => {
    const start = performance.now();
    bridge.run_sample_request();
    warmUpMs += performance.now() - start;
    if (warmUpMs < MAX_WARM_UP_MS) warmUpTimer = setTimeout(warmUp);
  };

  /** @type {(request: Uint8Array, tokenUrl: string) => void} */
  return (request, tokenUrl) => {
    clearTimeout(warmUpTimer);
    // A busy worker gets no messages, and shared memory needs special headers. So the page
    // cancels a request by revoking a blob's URL.
    const reportProgress = (/** @type {number} */ fraction) => {
      sendMessage({ type: "working", fraction });
      return Boolean(readFile(tokenUrl));
    };
    const result = bridge.handle_request(session, request, reportProgress);
    const content = result?.toJs();
    result?.destroy();
    sendMessage({ type: "response", content }, content ? [content.buffer] : []);
    if (warmUpMs < MAX_WARM_UP_MS) warmUpTimer = setTimeout(warmUp, WARM_UP_DELAY_MS);
  };
}

/** @type {ReturnType<typeof createHandler> | undefined} */
let handler;
self.onmessage = async ({ data: { pageUrl, request, tokenUrl } }) => {
  try {
    handler ??= createHandler(pageUrl);
    (await handler)(request, tokenUrl);
  } catch (error) {
    const lines = String(error instanceof Error ? error.message : error)
      .trim()
      .split("\n");
    console.error(error);
    sendMessage({ type: "error", message: lines.at(-1) ?? "" });
  }
};
