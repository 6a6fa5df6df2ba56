/** Mounts the player as a Streamlit component, and connects it to session_socket.py. */

/** @typedef {{data: string, setTriggerValue(name: string, value: unknown): void}} ComponentArguments */

const NO_SERVER = "No server. Playing still works, and changes wait until it is back.";
const RECONNECT_DELAY_MS = 1000;
const MAX_INLINE_BYTES = 2 ** 18; // a larger request goes as a blob, off the page's thread
const INTERNAL_ERROR = 1011; // a close code

class SessionSocket {
  /** @type {WebSocket | undefined} */
  socket;
  token = "";
  /** Reruns the page, since a restarted server has another token. */
  requestToken = () => {};
  /** It repeats every unacknowledged operation, so a new connection needs no other. */
  lastRequest = new Uint8Array();

  /**
   * @param {string} url
   * @param {Promise<import("../../frontend/player.js").Player>} player
   */
  constructor(url, player) {
    this.url = url;
    this.player = player;
  }

  /** @param {ComponentArguments} component */
  updateToken({ data, setTriggerValue }) {
    this.token = data;
    this.requestToken = () => setTriggerValue("renewal", true);
    if (!this.socket) this.connect();
  }

  /** @param {Uint8Array<ArrayBuffer>} request */
  transmit(request) {
    this.lastRequest = request;
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.socket.send(request.length > MAX_INLINE_BYTES ? new Blob([request]) : request);
  }

  connect() {
    const socket = new WebSocket(this.url, this.token);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      socket.send(location.href);
      this.transmit(this.lastRequest);
    };
    socket.onmessage = async ({ data }) => {
      const player = await this.player;
      if (typeof data === "string") return player.showProgress(JSON.parse(data));
      player.setLive(true);
      player.showProgress(null);
      player.show(new Uint8Array(data));
    };
    socket.onclose = async ({ code }) => {
      const player = await this.player;
      player.showProgress(null);
      if (code === INTERNAL_ERROR) {
        return player.setLive(false, "The server failed to answer. Reload the page.");
      }
      player.setLive(false, NO_SERVER);
      this.requestToken();
      setTimeout(() => this.connect(), RECONNECT_DELAY_MS);
    };
  }
}

/** Streamlit's dialog about a lost connection would block the player. */
function dismissStreamlitDialogs() {
  new MutationObserver(() => {
    const close = document.querySelector("[role=dialog] [aria-label=Close]");
    if (close instanceof HTMLElement) close.click();
  }).observe(document.body, { childList: true });
}

/** Streamlit puts back its own title at each rerun, as after Back and Forward. */
function keepPlayerTitle() {
  const hostTitle = "Logit Lab";
  let playerTitle = hostTitle;
  new MutationObserver(() => {
    if (document.title !== hostTitle) playerTitle = document.title;
    else if (playerTitle !== hostTitle) document.title = playerTitle;
  }).observe(document.head, { childList: true, subtree: true });
}

/**
 * @param {{frontend: string, plotly: string, sources: Record<string, string>}} config URLs are
 *   relative to the app's root
 * @param {typeof import("../../frontend/module-loader.js").loadModules} loadModules
 */
export function createComponent({ frontend, plotly, sources }, loadModules) {
  // A server that restarts with changed files loads this module again, beside the old player.
  if (document.querySelector(".full-window")) {
    location.reload();
    return () => {};
  }
  const baseUrl = new URL(".", location.href).href;
  /** @type {(rel: string, name: string) => Promise<unknown>} */
  const addLink = (rel, name) =>
    new Promise((onload) => {
      const href = baseUrl + frontend + name;
      document.head.append(Object.assign(document.createElement("link"), { rel, href, onload }));
    });

  async function loadPlayer() {
    /** @type {[typeof import("../../frontend/player.js"), unknown, unknown]} */
    const [{ Player }] = await Promise.all([
      loadModules(sources, "player.js", baseUrl + frontend),
      addLink("stylesheet", "player.css"),
      addLink("stylesheet", "font.css"),
    ]);
    const container = document.body.appendChild(document.createElement("main"));
    container.className = "full-window";
    return new Player(container, {
      loadPlotly: async () => {
        /** @type {typeof import("../../frontend/dom.js")} */
        const { loadScript } = await loadModules(sources, "dom.js");
        await loadScript(`${baseUrl}${plotly}plotly.min.js`);
        return Reflect.get(window, "Plotly");
      },
      session: { baseUrl, transmit: (request) => socket.transmit(request) },
    });
  }

  // The player owns the address. Streamlit would put back the page that the visit began on.
  history.pushState = () => {};
  dismissStreamlitDialogs();
  keepPlayerTitle();
  /** @type {SessionSocket} */
  const socket = new SessionSocket(`${baseUrl}session`, loadPlayer());
  return socket.updateToken.bind(socket);
}
