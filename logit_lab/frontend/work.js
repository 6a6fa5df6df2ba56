/** The visitor's work in this tab's memory, from which any new session is restored. */

import { CHUNK_BYTES } from "./channel.js";
import { WorkStorage } from "./storage.js";

/** @import { Operation, WorkUpdate } from "./protocol.js" */
/** @import { Work } from "./storage.js" */

/** Undo can bring back a file, which Python does not send. Its history holds as many bytes. */
const MAX_RECENT_FILE_BYTES = 150 * 2 ** 20;

/**
 * @param {string} key
 * @param {Uint8Array} blob
 * @returns {Operation[]}
 */
export function splitIntoChunks(key, blob) {
  return Array.from({ length: Math.ceil(blob.length / CHUNK_BYTES) || 1 }, (_, i) => {
    const offset = i * CHUNK_BYTES;
    return { type: "SendChunk", key, offset, content: blob.subarray(offset, offset + CHUNK_BYTES) };
  });
}

export class WorkKeeper {
  /** @type {Work} */
  work = { workspace: null, workspaceKeys: [], sceneKeys: [] };
  /** @type {Map<string, Uint8Array>} */
  blobs = new Map();
  /** @type {[string, Uint8Array][]} newest first */
  recentFiles = [];

  /**
   * @param {string} databaseName
   * @param {(message: string) => void} showWarning is given "" once storing works
   */
  constructor(databaseName, showWarning) {
    this.storage = new WorkStorage(databaseName);
    this.showWarning = showWarning;
    /** @type {Promise<unknown>} Storage calls run one after another. */
    this.lastCall = this.storage.load().then(
      ([work, blobs]) => Object.assign(this, { work, blobs }),
      () => {}, // the first save reports it
    );
  }

  /**
   * @param {string | null} url the address to restore, if an earlier session was lost
   * @returns {Promise<Operation[]>}
   */
  async createRestoreOperations(url) {
    await this.lastCall;
    const { workspace, sceneKeys } = this.work;
    const chunks = [...this.blobs].flatMap(([key, blob]) => splitIntoChunks(key, blob));
    return [...chunks, { type: "RestoreWork", url, workspace, sceneKeys }];
  }

  /**
   * @param {string} key
   * @param {Uint8Array} content
   */
  addFile(key, content) {
    let byteCount = 0;
    this.recentFiles.unshift([key, content]);
    this.recentFiles = this.recentFiles.filter(([, { length }]) => {
      byteCount += length;
      return byteCount <= MAX_RECENT_FILE_BYTES;
    });
  }

  /** @param {WorkUpdate} update */
  save({ workspace, workspaceKeys, sceneKeys, blobs: added }) {
    const work = { workspace, workspaceKeys, sceneKeys };
    const keys = new Set([...workspaceKeys, ...sceneKeys]);
    const addedBlobs = /** @type {[string, Uint8Array][]} */ (Object.entries(added));
    const known = [...this.blobs, ...this.recentFiles, ...addedBlobs];
    const blobs = new Map(known.filter(([key]) => keys.has(key)));
    Object.assign(this, { work, blobs });
    return this.callStorage(() => this.storage.save(work, blobs), keys.size > 0);
  }

  clear() {
    this.recentFiles = [];
    return this.callStorage(() => this.storage.clear(), true);
  }

  /**
   * @param {() => Promise<unknown>} call
   * @param {boolean} reportsFailure
   */
  callStorage(call, reportsFailure) {
    this.lastCall = this.lastCall.then(call).then(
      () => this.showWarning(""),
      (error) => {
        const cause = error?.name === "QuotaExceededError" ? "is full" : "is blocked or unreadable";
        const advice = "a reload will lose your data and scenes. Save a scene file to keep them.";
        this.showWarning(reportsFailure ? `This browser’s storage ${cause}, so ${advice}` : "");
      },
    );
    return this.lastCall;
  }
}
