/** A page of the static site: a precomputed picture at once, and then Python in a worker. */

import { createElement, loadScript, waitForPaint } from "../../frontend/dom.js";
import { Player } from "../../frontend/player.js";
import { createBlobUrl, downloadAsset } from "./download.js";
import { PreviewSession } from "./previews.js";
import { PythonWorker } from "./python.js";

/** @import { PlotlyLibrary } from "../../frontend/context.js" */
/** @import { Request } from "../../frontend/protocol.js" */
/** @import { PreviewIndex } from "./previews.js" */
/** @import { WorkerMessage } from "./worker.js" */
/**
 * @typedef {object} SiteConfig
 * @property {string} root relative to the page
 * @property {string} startAddress what the root opens on
 * @property {number} pythonBytes
 * @property {PreviewIndex} previews
 */

/**
 * @param {boolean} isFlat
 * @returns {Promise<PlotlyLibrary>}
 */
async function loadPlotly(isFlat) {
  const name = isFlat ? "plotly-basic.min.js" : "plotly.min.js";
  await loadScript(createBlobUrl(await downloadAsset(name)));
  return Reflect.get(window, "Plotly");
}

class SitePage {
  /** @type {Promise<PlotlyLibrary | undefined> | undefined} Loaded while there is no picture. */
  earlyPlotly;
  /** @type {PythonWorker | undefined} */
  python;
  isLive = false;

  /** @param {SiteConfig} config */
  constructor(config) {
    this.config = config;
    this.baseUrl = new URL(config.root, location.href).href;
    const url = new URL(location.href);
    url.hash = "";
    const address =
      url.href.slice(this.baseUrl.length).replace("index.html", "") || config.startAddress;
    const icon = document.querySelector("link"); // it is fetched again at every change of address
    icon?.setAttribute("href", icon.href);
    history.replaceState(null, "", this.baseUrl + address);
    this.previews = new PreviewSession(config.previews, address);
    this.player = new Player(document.querySelector("main") ?? document.body, {
      hasFlatPlotly: true,
      loadPlotly: async (isFlat) => (isFlat && (await this.earlyPlotly)) || loadPlotly(isFlat),
      session: { baseUrl: this.baseUrl, transmit: this.transmit.bind(this) },
    });
  }

  /**
   * @param {Uint8Array} bytes
   * @param {Request} request
   */
  async transmit(bytes, request) {
    if (this.isLive) this.python?.sendRequest(bytes);
    else await this.showPreview(request);
  }

  /** @param {Request} request */
  async showPreview(request) {
    const response = await this.previews.handleRequest(request);
    if (response && !this.isLive) this.player.showResponse(response);
  }

  startPython() {
    this.player.showProgress({ text: "Loading Python…", fraction: 0 });
    this.python = new PythonWorker((message) => this.handleMessage(message));
  }

  /** @param {WorkerMessage} message */
  handleMessage(message) {
    if (message.type === "loading") {
      const fraction = message.byteCount / this.config.pythonBytes;
      const text = fraction < 1 ? "Loading Python…" : "Starting Python…";
      this.player.showProgress({ text, fraction: 0.9 * fraction });
    } else if (message.type === "working") {
      this.player.showProgress({ text: "Working…", fraction: message.fraction });
    } else if (message.type === "error") {
      this.showFailure(message.message);
    } else if (message.content) {
      if (!this.isLive)
        navigator.serviceWorker?.register(`${this.baseUrl}service-worker.js`).catch(() => {});
      this.isLive = true;
      this.player.showProgress(null);
      this.player.show(message.content);
      this.player.setLive(true);
    }
  }

  /** @param {string} cause */
  showFailure(cause) {
    const retry = createElement("button", { class: "primary" }, "Retry");
    // After a crash, the pending change may be the cause, and must not be sent again.
    retry.onclick = this.isLive ? () => location.reload() : () => this.startPython();
    const text = `Python ${this.isLive ? "has stopped" : "did not start"}. ${cause}`;
    this.python?.worker.terminate();
    this.player.setLive(false);
    this.player.statusBar.hidden = false;
    this.player.statusBar.replaceChildren(createElement("p", { role: "alert" }, text), retry);
  }
}

const page = new SitePage(JSON.parse(document.querySelector("main")?.dataset.config ?? ""));
await page.showPreview({});
if (page.previews.name && !document.hidden) await waitForPaint();
page.startPython();
if (!page.previews.name) page.earlyPlotly = loadPlotly(true).catch(() => undefined);
