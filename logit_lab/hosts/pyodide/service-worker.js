/** Keeps the site for use offline. The build appends the call of `serveSite`. */

/**
 * The DOM's types lack these, and cannot be loaded beside a worker's.
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {(task: Promise<void>) => void} waitUntil
 * @property {(response: Promise<Response>) => void} respondWith
 * @typedef {object} WorkerScope
 * @property {{scope: string}} registration
 * @property {{claim(): Promise<void>}} clients
 * @property {() => Promise<void>} skipWaiting
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 */

/**
 * @param {WorkerScope} worker
 * @param {string} version
 * @param {string[]} paths of every file, relative to the site's root
 */
// biome-ignore lint/correctness/noUnusedVariables: see above
function serveSite(worker, version, paths) {
  const { scope } = worker.registration;
  const prefix = `logit-lab ${scope} `; // other sites may share the origin
  const cacheName = prefix + version;
  const urls = new Set(paths.map((path) => scope + path));

  async function storeFiles() {
    // An asset's path changes with its content, so only the pages need revalidating.
    const requests = [...urls].map(
      (url) => new Request(url, { cache: url.endsWith("/") ? "no-cache" : "force-cache" }),
    );
    await (await caches.open(cacheName)).addAll(requests);
    await worker.skipWaiting();
  }

  async function deleteOldCaches() {
    for (const name of await caches.keys()) {
      if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
    }
    await worker.clients.claim();
  }

  /** @param {string} url A page comes from the network first, so that a new version shows at once. */
  async function loadFile(url) {
    const cached = await caches.match(url, { cacheName, ignoreVary: true });
    if (!url.endsWith("/")) return cached ?? fetch(url);
    const fresh = await fetch(url, { cache: "no-cache" }).catch(() => undefined);
    return (fresh?.ok ? fresh : (cached ?? fresh)) ?? Response.error();
  }

  worker.addEventListener("install", (event) => event.waitUntil(storeFiles()));
  worker.addEventListener("activate", (event) => event.waitUntil(deleteOldCaches()));
  worker.addEventListener("fetch", (event) => {
    const url = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
    if (urls.has(url)) event.respondWith(loadFile(url));
  });
}
