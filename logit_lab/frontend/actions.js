/** Markup that acts: `data-operation` goes to Python, and `data-local-action` runs here. */

/** @import { BlockContext } from "./context.js" */

const FIELDS = "input, select";

/**
 * @param {HTMLElement} root
 * @param {BlockContext} context
 * @param {(action: string) => void} runLocalAction
 */
export function listenForActions(root, context, runLocalAction) {
  /** @type {string | undefined} */
  let lastClicked;

  root.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    const menu = root.querySelector(".menu[open]");
    if (!target.closest(".menu > summary")) menu?.removeAttribute("open");
    const source = target.closest("[data-operation], [data-local-action]");
    if (!(source instanceof HTMLElement) || source.matches(FIELDS)) return;
    if (source.matches("a") && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    // After a click with the pointer, Space must play, and not press this button again.
    if (event.detail > 0 && !source.closest("dialog")) source.blur();
    const { operation, localAction } = source.dataset;
    if (localAction) return runLocalAction(localAction);
    const parsed = JSON.parse(operation ?? "");
    // The second click of a double click may land on what has taken the first one's place.
    const isRemoval = ["RemoveScene", "DeleteRow"].includes(parsed.type);
    if (!(event.detail > 1 && isRemoval && lastClicked === parsed.type)) context.send(parsed);
    lastClicked = parsed.type;
  });

  root.addEventListener("change", ({ target }) => {
    const field = /** @type {HTMLInputElement} */ (target);
    if (!field.dataset.operation) return;
    const operation = JSON.parse(field.dataset.operation);
    context.send(field.type === "checkbox" ? operation : { ...operation, value: field.value });
  });
}
