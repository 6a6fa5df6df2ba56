import morphdom from "./vendor/morphdom.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function selectAll(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** Markup from Python in an element. An update keeps the focus, the scrolling and what is typed. */
export class HtmlContent {
  html = "";
  /** Whether the visitor has changed a field, so that the element no longer matches `html`. */
  isEdited = false;
  /** @type {EventTarget | null} */
  typingField = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    element.addEventListener("input", ({ target }) => {
      this.typingField = target;
    });
    element.addEventListener("change", () => {
      this.typingField = null;
      this.isEdited = true;
    });
  }

  /** @param {string} html */
  update(html) {
    if (html === this.html && !this.isEdited) return;
    this.html = html;
    this.isEdited = false;
    const replacement = Object.assign(createElement("div"), { innerHTML: html });
    morphdom(this.element, replacement, {
      childrenOnly: true,
      onBeforeElUpdated: (current, next) => {
        if (current instanceof HTMLDetailsElement) next.toggleAttribute("open", current.open);
        const isSameFormula = current.dataset.tex && current.dataset.tex === next.dataset.tex;
        return !isSameFormula && current !== this.typingField;
      },
    });
  }
}

/**
 * Set an element's text in the node that it has. A new node would have its ancestors restyled.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  const node = element.firstChild ?? element.appendChild(new Text());
  if (node.nodeValue !== text) node.nodeValue = text;
}

/**
 * Set only the properties that differ, as setting one may have the page laid out again.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Partial<T>} properties
 */
export function setProperties(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  }
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const link = createElement("a", { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Resolve after the browser has laid out and painted the page. */
export function waitForPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/**
 * Reject if the script cannot be loaded. A later call tries again.
 * @param {string} url
 * @returns {Promise<unknown>}
 */
export function loadScript(url) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const script = createElement("script", { src: url });
  script.onload = resolve;
  script.onerror = () => reject(new Error(`${url.split("/").at(-1)} could not be loaded.`));
  document.head.append(script);
  return promise.finally(() => script.remove());
}

export function createRandomKey() {
  return crypto.getRandomValues(new Uint8Array(12)).toHex();
}
