/** The second window, with the presenter's notes and the next stage. */

import { BoxView } from "./blocks.js";
import { createElement, selectAll } from "./dom.js";
import { Playback } from "./playback.js";
import { PlotView } from "./plot.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Box } from "./protocol.js" */

export class PresenterWindow {
  /**
   * @param {Window} popup
   * @param {HTMLElement} playerRoot
   * @param {BlockContext} context
   * @param {(event: KeyboardEvent) => void} onKey
   */
  constructor(popup, playerRoot, context, onKey) {
    const { head, body } = popup.document;
    this.popup = popup;
    this.content = new BoxView({
      playback: new Playback(() => {}),
      send() {},
      sendFile() {},
      hasPending: () => false,
      loadPlotly: (is3d) => context.loadPlotly(is3d),
      trackTask() {},
    });
    const styles = selectAll(playerRoot.ownerDocument, "link[rel=stylesheet]").map((link) =>
      createElement("link", { rel: "stylesheet", href: Reflect.get(link, "href") }),
    );
    head.append(createElement("title", {}, "Presenter · Logit Lab"), ...styles);
    const theme = playerRoot.dataset.theme ?? "";
    body.style.margin = "0";
    body.append(createElement("main", { class: "lab", "data-theme": theme }, this.content.element));
    popup.onkeydown = onKey;
    for (const link of styles) link.onload = () => this.resizePlots();
    popup.onresize = () => this.resizePlots();
  }

  /** A plot's ResizeObserver belongs to the first window, and does not report on this one. */
  resizePlots() {
    for (const view of this.content.listViews())
      if (view instanceof PlotView) view.resize(view.element.getBoundingClientRect());
  }

  /** @param {Box} spec */
  update(spec) {
    this.content.update(spec);
    this.resizePlots();
  }
}
