/** The player's side of a session: its start, its operations, files, stored work and the address. */

import { AddressBar } from "./address.js";
import { Channel } from "./channel.js";
import { createRandomKey, saveFile } from "./dom.js";
import { encodeRequest } from "./messages.js";
import { splitIntoChunks, WorkKeeper } from "./work.js";

/** @import { OpenSceneFile, OpenTable, Operation, Request, Response } from "./protocol.js" */
/**
 * @typedef {object} SessionHost
 * @property {(bytes: Uint8Array<ArrayBuffer>, request: Request) => void} transmit
 * @property {string} [baseUrl] the app's root, with a trailing slash; without one, the player uses
 *   neither the address nor the browser's storage
 */
/**
 * @typedef {object} Listener
 * @property {() => Operation | undefined} takeSeek where the player is, if Python does not know
 * @property {(task: Promise<unknown>) => void} trackTask
 * @property {(topic: string, message: string) => void} showWarning
 */

export class Connection {
  sessionId = "";
  page = "";
  acknowledged = 0;
  isDragging = false;
  /** The number up to which downloads have been saved, and updates stored. */
  handledNumber = 0;

  /**
   * @param {SessionHost} host
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor({ transmit, baseUrl }, listener, signal) {
    this.listener = listener;
    this.channel = new Channel(
      (operations) => {
        const request = { sessionId: this.sessionId, acknowledged: this.acknowledged, operations };
        transmit(encodeRequest(request), request);
      },
      () => {
        const operation = this.isRestoring() ? undefined : listener.takeSeek();
        if (operation) this.channel.queued.unshift({ page: this.page, operation });
      },
    );
    if (!baseUrl) return;
    this.workKeeper = new WorkKeeper(`logit-lab:${new URL(baseUrl).pathname}`, (message) =>
      listener.showWarning("storage", message),
    );
    this.addressBar = new AddressBar(
      baseUrl,
      (page) => this.send({ type: "FollowHistory", page }),
      signal,
    );
  }

  isRestoring() {
    return this.channel.isPaused || this.channel.hasPending(({ type }) => type === "RestoreWork");
  }

  /** @param {Operation} operation */
  send(operation) {
    this.isDragging = "isLive" in operation && Boolean(operation.isLive);
    if (operation.type === "DeleteWork" && this.workKeeper)
      this.listener.trackTask(this.workKeeper.clear());
    this.channel.enqueue(this.page, operation);
  }

  /**
   * @param {OpenTable | OpenSceneFile} operation
   * @param {Uint8Array} content
   */
  sendFile(operation, content) {
    const key = createRandomKey();
    this.workKeeper?.addFile(key, content);
    for (const each of [...splitIntoChunks(key, content), { ...operation, key }]) this.send(each);
  }

  /**
   * Return whether to show the response. While a lost session is restored, the picture stays.
   * @param {Response} response
   */
  receive(response) {
    const isFirst = !this.sessionId;
    // Another view of the same session may have used these numbers.
    this.channel.lastNumber = Math.max(this.channel.lastNumber, response.acknowledged);
    if (isFirst) this.handledNumber = response.acknowledged;
    if (response.sessionId !== this.sessionId) this.restoreSession(response.sessionId, isFirst);
    this.acknowledged = response.acknowledged;
    this.channel.acknowledge(response.acknowledged);
    if (this.isRestoring() && !isFirst) return false;
    this.page = response.page;
    if (this.isRestoring()) return true;
    const { downloads, work } = response;
    for (const { number, name, content } of downloads) {
      if (number > this.handledNumber) saveFile(name, new Blob([content.slice()]));
    }
    if (work && work.number > this.handledNumber && this.workKeeper)
      this.listener.trackTask(this.workKeeper.save(work));
    this.handledNumber = response.acknowledged;
    const isTraversing = this.channel.hasPending(({ type }) => type === "FollowHistory");
    if (!this.isDragging && !isTraversing) this.addressBar?.update(response);
    return true;
  }

  /**
   * @param {string} sessionId
   * @param {boolean} isFirst
   */
  restoreSession(sessionId, isFirst) {
    this.sessionId = sessionId;
    this.channel.pause();
    const { queued } = this.channel; // it may hold the rest of an interrupted restore
    queued.splice(0, queued.findLastIndex(({ operation }) => operation.type === "RestoreWork") + 1);
    const restore = async () => {
      const operations = await this.workKeeper?.createRestoreOperations(
        isFirst ? null : location.href,
      );
      if (sessionId === this.sessionId) this.channel.resume(this.page, operations ?? []);
    };
    this.listener.trackTask(restore());
  }

  /** Send what was queued meanwhile, unless a request is still unanswered. */
  sendQueued() {
    if (!this.channel.sent.length || this.channel.canPipeline()) this.channel.flush();
  }
}
