/** The player: shows a response from Python, and paints whichever of its frames is current. */

import { listenForActions } from "./actions.js";
import { BoxView } from "./blocks.js";
import { Connection } from "./connection.js";
import { createElement, selectAll, waitForPaint } from "./dom.js";
import { handleKey } from "./keyboard.js";
import { decodeResponse, getFrameValues } from "./messages.js";
import { Playback } from "./playback.js";
import { PresenterWindow } from "./presenter.js";
import { ThemeSwitch } from "./theme.js";

/** @import { SessionHost } from "./connection.js" */
/** @import { PlotlyLibrary } from "./context.js" */
/** @import { OpenSceneFile, OpenTable, Operation, Progress, Response } from "./protocol.js" */
/**
 * @typedef {object} Host
 * @property {(isFlat: boolean) => Promise<PlotlyLibrary>} loadPlotly
 * @property {boolean} [hasFlatPlotly] whether it has a smaller script for plots that are not 3D
 * @property {SessionHost} [session] an exported page has none
 * @property {(operation: Operation) => void} [onOperation]
 * @property {EventTarget} [keyboardTarget] by default, the whole document
 */

export class Player {
  root = createElement("div", { class: "lab", "data-testid": "player" });
  warnings = createElement("div", { class: "warnings", role: "status" });
  statusBar = createElement("div", { class: "host-status", hidden: "" });
  listeners = new AbortController();
  /** @type {Response | undefined} */
  response;
  /** @type {Map<boolean, Promise<PlotlyLibrary>>} */
  plotlyByFlatness = new Map();
  /** @type {Map<string, string>} */
  warningByTopic = new Map();
  taskCount = 0;
  autoplayNumber = 0;
  stageNumber = 0;
  scrolledPage = "";
  /** @type {PresenterWindow | undefined} */
  presenterWindow;

  /**
   * @param {Element} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    const { signal } = this.listeners;
    const reportRest = () => {
      this.connection?.sendQueued();
      this.updateBusyState();
    };
    this.host = host;
    this.playback = new Playback(() => this.paint(), host.session ? reportRest : null);
    this.connection = host.session && new Connection(host.session, this, signal);
    this.content = new BoxView(this);
    this.themeSwitch = new ThemeSwitch(this.root, () => this.refreshPlots(), signal);
    this.root.append(this.content.element, this.warnings, this.statusBar);
    parent.append(this.root);
    listenForActions(this.root, this, (action) => this.trackTask(this.runLocalAction(action)));
    (host.keyboardTarget ?? document).addEventListener(
      "keydown",
      (event) => handleKey(/** @type {KeyboardEvent} */ (event), this.root, this.playback),
      { signal },
    );
  }

  /** @param {Uint8Array} bytes */
  show(bytes) {
    this.showResponse(decodeResponse(bytes));
  }

  /** @param {Response} response */
  showResponse(response) {
    const { connection, playback } = this;
    const isShown = connection?.receive(response) ?? true;
    if (isShown) {
      const isCurrent = !connection?.channel.sent.length;
      const isNewStage = (response.stageChange?.number ?? 0) > this.stageNumber;
      playback.setTimeline(
        response.timeline,
        isNewStage || response.page !== this.response?.page,
        isCurrent,
      );
    }
    // Before the painting, so that Python works on the next change meanwhile.
    const isAtRest = !playback.isPlaying && !playback.restTimer;
    if (isAtRest || connection?.channel.queued.length) connection?.sendQueued();
    if (isShown) this.renderResponse(response);
    this.updateBusyState();
  }

  /** @param {Response} response */
  renderResponse(response) {
    const { stageChange, presenter } = response;
    const change = stageChange && stageChange.number > this.stageNumber ? stageChange : null;
    const isMoving = change && !matchMedia("(prefers-reduced-motion)").matches;
    this.stageNumber = change?.number ?? this.stageNumber;
    this.root.classList.toggle("changing", Boolean(isMoving));
    if (isMoving && change.isAnimated) {
      for (const view of this.content.listViews()) view.beginTransition?.();
    }
    this.response = response;
    this.content.update(response.root);
    if (isMoving && change.playFrom !== null)
      this.trackTask(this.playback.playFrom(change.playFrom));
    if (presenter) this.presenterWindow?.update(presenter);
    for (const link of selectAll(this.root, "a[data-path]:not([href])")) {
      link.setAttribute("href", `${this.host.session?.baseUrl ?? "#"}${link.dataset.path}`);
    }
    this.paint();
    const current = this.root.querySelector("nav [aria-current]");
    if (response.page !== this.scrolledPage && current instanceof HTMLElement) {
      current.parentElement?.scrollTo({ left: current.offsetLeft - 120 }); // on a phone
    }
    this.scrolledPage = response.page;
    if (response.autoplayNumber > this.autoplayNumber) {
      this.autoplayNumber = response.autoplayNumber;
      if (response.timeline && !this.playback.isPlaying) this.playback.togglePlaying();
    }
  }

  paint() {
    const { frameIndex, timeline } = this.playback;
    const { dataset } = this.root;
    const cost = this.response?.cost;
    this.content.paint(frameIndex);
    dataset.step = String(timeline?.name === "step" ? timeline.values[frameIndex] : frameIndex);
    if (cost) dataset.cost = String(getFrameValues(cost, frameIndex)[0]);
    else delete dataset.cost;
    this.updateBusyState();
  }

  /** @param {Operation} operation */
  send(operation) {
    this.connection?.send(operation);
    this.host.onOperation?.(operation);
    this.updateBusyState();
  }

  /**
   * @param {OpenTable | OpenSceneFile} operation
   * @param {Uint8Array} content
   */
  sendFile(operation, content) {
    this.connection?.sendFile(operation, content);
  }

  /** @param {(operation: Operation) => boolean} [predicate] */
  hasPending(predicate) {
    return this.connection?.channel.hasPending(predicate) ?? false;
  }

  takeSeek() {
    return this.playback.takeSeek();
  }

  /** The canvas is painted first, as Plotly's script is large. After a failure, it tries again. */
  loadPlotly(is3d = false) {
    const isFlat = !is3d && Boolean(this.host.hasFlatPlotly);
    const loading =
      this.plotlyByFlatness.get(isFlat) ??
      waitForPaint()
        .then(() => this.host.loadPlotly(isFlat))
        .then(
          (plotly) => {
            if (this.warningByTopic.get("plotly")) this.refreshPlots();
            this.showWarning("plotly", "");
            return plotly;
          },
          (error) => {
            this.plotlyByFlatness.delete(isFlat);
            this.showWarning(
              "plotly",
              "The plots’ axes could not be loaded. Check the connection.",
            );
            throw error;
          },
        );
    this.plotlyByFlatness.set(isFlat, loading);
    return loading;
  }

  /** @param {Promise<unknown>} task */
  trackTask(task) {
    this.taskCount++;
    this.updateBusyState();
    task.finally(() => {
      this.taskCount--;
      this.updateBusyState();
    });
  }

  updateBusyState() {
    const isBusy = this.taskCount > 0 || this.playback.restTimer > 0 || this.hasPending();
    this.root.toggleAttribute("data-busy", isBusy);
  }

  /**
   * @param {string} topic
   * @param {string} message replaces the topic's last one; "" removes it
   */
  showWarning(topic, message) {
    if ((this.warningByTopic.get(topic) ?? "") === message) return;
    const messages = [...this.warningByTopic.set(topic, message).values()].filter(Boolean);
    this.warnings.replaceChildren(...messages.map((text) => createElement("p", {}, text)));
  }

  /**
   * @param {boolean} isLive whether Python is connected
   * @param {string} message
   */
  setLive(isLive, message = "") {
    this.root.toggleAttribute("data-live", isLive);
    this.showWarning("connection", message);
  }

  /** @param {Progress | null} progress */
  showProgress(progress) {
    if (this.statusBar.hidden !== !progress) this.statusBar.hidden = !progress;
    if (!progress) return;
    const bar = createElement("progress", { value: String(progress.fraction) });
    this.statusBar.replaceChildren(createElement("label", {}, progress.text, bar));
  }

  refreshPlots() {
    for (const view of this.content.listViews()) view.refresh?.();
  }

  openPresenter() {
    if (this.presenterWindow?.popup.closed === false) return this.presenterWindow.popup.focus();
    const popup = open("", "_blank", "popup, width=720, height=720");
    this.showWarning("presenter", popup ? "" : "The browser blocked the window for the notes.");
    if (!popup) return;
    this.presenterWindow = new PresenterWindow(popup, this.root, this, (event) =>
      handleKey(event, this.root, this.playback),
    );
    addEventListener("pagehide", () => popup.close(), { signal: this.listeners.signal });
    this.send({ type: "ChangeSetting", name: "show_presenter", value: "1" });
  }

  /** @param {string} action */
  async runLocalAction(action) {
    if (action.startsWith("theme-")) return this.themeSwitch.select(action.slice("theme-".length));
    if (action === "presenter") return this.openPresenter();
    if (action === "copy") {
      const link = this.root.querySelector("textarea");
      link?.select(); // which also serves where a page on plain HTTP is denied the clipboard
      return navigator.clipboard?.writeText(link?.value ?? "").catch(() => {});
    }
    const alert = this.root.querySelector("dialog [role=alert]");
    alert?.replaceChildren();
    try {
      const { exportMedia } = await import("./media.js");
      if (this.response) await exportMedia(action, this.response, this.root, this);
    } catch (error) {
      alert?.replaceChildren(`The export failed. ${/** @type {Error} */ (error).message}`);
    }
  }

  dispose() {
    this.playback.isPlaying = false;
    this.connection?.channel.pause();
    this.listeners.abort();
    this.content.dispose();
    this.root.remove();
  }
}
