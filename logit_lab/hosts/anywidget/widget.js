/** Mounts the player as an anywidget. Python puts module-loader.js and `SOURCES` before this. */

/**
 * @typedef {object} WidgetModel
 * @property {(name: string) => string} get
 * @property {(content: object, callbacks?: object, buffers?: ArrayBuffer[]) => void} send
 * @property {(event: string, listener: Listener) => void} on
 * @property {(event: string, listener: Listener) => void} off
 * @typedef {(content: {type: string}, buffers: DataView<ArrayBuffer>[]) => void} Listener
 */

/** @param {Element} element Whether the nearest background behind it is dark. */
function isOnDarkBackground(element) {
  const canvas = new OffscreenCanvas(1, 1); // converts any CSS color to RGBA
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.globalCompositeOperation = "copy";
  /** @type {Node | null} */
  let node = element;
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (!(node instanceof Element)) continue;
    context.fillStyle = getComputedStyle(node).backgroundColor;
    context.fillRect(0, 0, 1, 1);
    const [red, green, , alpha] = context.getImageData(0, 0, 1, 1).data;
    if (alpha > 127) return red + green < 256;
  }
  return false;
}

/** @param {() => Promise<typeof import("../../frontend/player.js")>} loadPlayer */
export function createWidget(loadPlayer) {
  /** @param {{model: WidgetModel, el: HTMLElement}} context */
  async function render({ model, el }) {
    const { Player } = await loadPlayer();
    const plotlySource = Promise.withResolvers();
    const loadPlotly = async () => {
      if (!Reflect.get(window, "Plotly")) {
        model.send({ type: "plotly" });
        // Without `define`, the bundle ignores a notebook's module loader.
        const parts = ["var define;", /** @type {BlobPart} */ (await plotlySource.promise)];
        await import(URL.createObjectURL(new Blob(parts, { type: "text/javascript" })));
      }
      return Reflect.get(window, "Plotly");
    };
    const hidePicture = document.createElement("style");
    el.append(hidePicture);
    el.classList.add("logit-lab-cell");
    el.tabIndex = 0;
    el.dataset.lmSuppressShortcuts = "true"; // JupyterLab would take the keys
    const transmit = (/** @type {Uint8Array<ArrayBuffer>} */ request) =>
      model.send({ type: "request" }, undefined, [request.buffer]);
    const player = new Player(el, { loadPlotly, keyboardTarget: el, session: { transmit } });
    const followTheme = () => player.themeSwitch.followHost(isOnDarkBackground(el));
    const observer = new MutationObserver(followTheme);
    for (const each of [document.documentElement, document.body])
      observer.observe(each, { attributes: true });

    /** @type {Listener} */
    const receiveMessage = ({ type }, [view]) => {
      const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
      if (type === "plotly") return plotlySource.resolve(bytes);
      if (!player.response) {
        followTheme();
        hidePicture.textContent = `.${model.get("picture_class")} { display: none !important }`;
      }
      player.setLive(true);
      player.show(bytes);
    };
    model.on("msg:custom", receiveMessage);
    model.send({ type: "request" });
    return () => {
      model.off("msg:custom", receiveMessage);
      observer.disconnect();
      player.dispose();
    };
  }
  return { render };
}
