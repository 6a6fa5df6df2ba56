/** The visitor's work in IndexedDB. docs/architecture.md gives the format. */

import { createRandomKey } from "./dom.js";
import { createStore, promisifyRequest } from "./vendor/idb-keyval.js";

/**
 * @typedef {object} Work
 * @property {string | null} workspace
 * @property {string[]} workspaceKeys
 * @property {string[]} sceneKeys
 */
/** @typedef {{tabId: string, workspace: string | null, workspaceKeys: string[]}} TabRecord */
/** @typedef {{version: number, tabs: TabRecord[], sceneKeys: string[]}} Index newest tab first */

const FORMAT_VERSION = 1;
const INDEX_KEY = "index";
const MAX_TABS = 200;
const MAX_WORKSPACES = 10; // different ones, among those tabs

/**
 * @param {IDBObjectStore} store
 * @returns {Promise<Index>}
 */
async function readIndex(store) {
  const index = await promisifyRequest(store.get(INDEX_KEY));
  if (index?.version > FORMAT_VERSION) throw new Error("A later release wrote the stored work.");
  return index ?? { version: FORMAT_VERSION, tabs: [], sceneKeys: [] };
}

export class WorkStorage {
  /** @type {string[]} The scenes that this tab last saved, to tell its changes from another's. */
  savedSceneKeys = [];
  tabId = createRandomKey();

  /** @param {string} name of the database; each site on an origin has its own */
  constructor(name) {
    this.name = name;
    this.runTransaction = createStore(name, "work");
  }

  /**
   * Return this tab's work after a reload, and otherwise a copy of the latest.
   * @returns {Promise<[Work, Map<string, Uint8Array>]>}
   */
  async load() {
    // A duplicated tab inherits sessionStorage, so only a reload may write under the same id.
    const previousId = sessionStorage.getItem(this.name);
    const [navigation] = performance.getEntriesByType("navigation");
    if (previousId && Reflect.get(navigation, "type") === "reload") this.tabId = previousId;
    return this.runTransaction("readonly", async (store) => {
      const { tabs, sceneKeys } = await readIndex(store);
      const tab = tabs.find(({ tabId }) => tabId === previousId) ?? tabs.at(0);
      const { workspace = null, workspaceKeys = [] } = tab ?? {};
      const blobs = new Map();
      for (const key of [...workspaceKeys, ...sceneKeys]) {
        const blob = await promisifyRequest(store.get(key));
        if (blob) blobs.set(key, blob);
      }
      return [{ workspace, workspaceKeys, sceneKeys }, blobs];
    });
  }

  /**
   * In one transaction, so that a failure leaves the earlier work whole.
   * @param {Work} work
   * @param {Map<string, Uint8Array>} blobs
   */
  async save({ workspace, workspaceKeys, sceneKeys }, blobs) {
    await this.runTransaction("readwrite", async (store) => {
      const index = await readIndex(store);
      const { tabId, savedSceneKeys } = this;
      const tabs = [
        { tabId, workspace, workspaceKeys },
        ...index.tabs.filter((tab) => tab.tabId !== tabId),
      ];
      const kept = [...new Set(tabs.map((tab) => tab.workspace))].slice(0, MAX_WORKSPACES);
      index.tabs = tabs.filter((tab) => kept.includes(tab.workspace)).slice(0, MAX_TABS);
      // A three-way merge: other tabs' additions and removals stand.
      index.sceneKeys = [
        ...sceneKeys.filter(
          (key) => index.sceneKeys.includes(key) || !savedSceneKeys.includes(key),
        ),
        ...index.sceneKeys.filter(
          (key) => !sceneKeys.includes(key) && !savedSceneKeys.includes(key),
        ),
      ];
      const needed = new Set([
        ...index.sceneKeys,
        ...index.tabs.flatMap((tab) => tab.workspaceKeys),
      ]);
      const present = new Set((await promisifyRequest(store.getAllKeys())).map(String));
      for (const key of present.difference(needed)) store.delete(key);
      // A view would be stored with the whole of its buffer.
      for (const [key, blob] of blobs)
        if (needed.has(key) && !present.has(key)) store.put(blob.slice(), key);
      store.put(index, INDEX_KEY);
      await promisifyRequest(store.transaction);
      this.savedSceneKeys = sceneKeys;
    });
    sessionStorage.setItem(this.name, this.tabId);
  }

  clear() {
    return this.runTransaction("readwrite", (store) => {
      store.clear();
      return promisifyRequest(store.transaction);
    });
  }
}
