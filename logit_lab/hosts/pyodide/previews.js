/** Until Python is up, a session that knows only the views that the build has precomputed. */

import { decodeResponse } from "../../frontend/messages.js";
import { downloadAsset } from "./download.js";

/** @import { Operation, Request, Response } from "../../frontend/protocol.js" */
/**
 * @typedef {object} PreviewIndex
 * @property {Record<string, string>} byAddress a preview's name
 * @property {Record<string, Record<string, string>>} transitions by preview and then by operation
 */

/** @param {Operation} operation Return its key in `transitions`. */
function getTransitionKey(operation) {
  if (operation.type === "Navigate" && !operation.autoplay) return `page ${operation.page}`;
  if (operation.type !== "OpenScene" || operation.stage) return "";
  return `scene ${operation.name}${operation.present ? " present" : ""}`;
}

export class PreviewSession {
  acknowledged = 0;
  /** @type {Map<string, Promise<Response>>} */
  responses = new Map();

  /**
   * @param {PreviewIndex} index
   * @param {string} address relative to the site's root
   */
  constructor({ byAddress, transitions }, address) {
    this.transitions = transitions;
    /** @type {string | undefined} */
    this.name = byAddress[address];
  }

  /**
   * Acknowledge as far as the previews reach. The rest waits in the player's queue for Python.
   * @param {Request} request
   * @returns {Promise<Response | undefined>}
   */
  async handleRequest({ operations = [] }) {
    let { name } = this;
    if (!name) return undefined;
    const previous = this.acknowledged;
    for (const { number, operation } of operations.filter((each) => each.number > previous)) {
      if (operation.type === "Seek") continue; // it counts only if another view follows
      const isRestore = operation.type === "SendChunk" || operation.type === "RestoreWork";
      /** @type {string | undefined} */
      const next = isRestore ? name : this.transitions[name][getTransitionKey(operation)];
      if (!next) break;
      this.name = name = next;
      this.acknowledged = number;
    }
    const { acknowledged } = this;
    if (operations.length && acknowledged === previous) return undefined;
    const loading =
      this.responses.get(name) ?? downloadAsset(`previews/${name}`).then(decodeResponse);
    this.responses.set(name, loading);
    const response = await loading.catch(() => undefined); // Python will show the view instead
    return response && acknowledged === this.acknowledged
      ? { ...response, acknowledged }
      : undefined;
  }
}
