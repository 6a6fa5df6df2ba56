/** Keeps the browser's address and history in step with the page. */

/** @import { Response } from "./protocol.js" */

export class AddressBar {
  page = "";

  /**
   * @param {string} baseUrl
   * @param {(page: string) => void} onTraverse called for Back and Forward
   * @param {AbortSignal} signal
   */
  constructor(baseUrl, onTraverse, signal) {
    this.baseUrl = baseUrl;
    const followHistory = (/** @type {PopStateEvent} */ event) => {
      event.stopImmediatePropagation(); // a host's own router must not act on it too
      this.page = event.state?.page ?? this.page;
      onTraverse(this.page);
    };
    addEventListener("popstate", followHistory, { capture: true, signal });
  }

  /** @param {Response} response Only a change of page adds an entry to the history. */
  update({ page, address, title }) {
    const url = new URL(address, this.baseUrl).href;
    if (this.page && page !== this.page)
      History.prototype.pushState.call(history, { page }, "", url);
    else if (url !== location.href || !this.page) history.replaceState({ page }, "", url);
    this.page = page;
    document.title = `${title} · Logit Lab`;
  }
}
