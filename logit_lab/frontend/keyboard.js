/** The keyboard, wherever the focus is, except in controls that need the same keys. */

/** @import { Playback } from "./playback.js" */

/** @param {KeyboardEvent} event Return its name in `aria-keyshortcuts`. */
function getShortcutName({ key, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return key;
  return `Control+${shiftKey && key.toLowerCase() === "z" ? "y" : key}`;
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} root
 * @param {Playback} playback
 */
export function handleKey(event, root, playback) {
  const target = /** @type {Element} */ (event.target);
  const key = getShortcutName(event);
  if (event.defaultPrevented || event.altKey || root.querySelector("dialog[open]")) return;
  const field = target.closest("select, textarea, [type=text]");
  if (field instanceof HTMLElement) {
    // A presentation remote must work wherever the focus was left, and Escape leaves the field.
    if (/^(Escape|Page)/.test(key)) field.blur();
    const isUndoOfChoice = key.startsWith("Control") && field.matches("select");
    if (!key.startsWith("Page") && !isUndoOfChoice) return;
  }
  const button = root.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (button instanceof HTMLElement) {
    event.preventDefault();
    return button.click();
  }
  const needsSpace = target.closest("button:not(.transport *), summary, a, [type=checkbox]");
  const needsArrows = target.closest("[type=range]:not(.transport *), [type=radio], .scrolls");
  if (!playback.timeline || (key === " " ? needsSpace : needsArrows && key.length > 1)) return;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, (() => void) | undefined>} */
  const handlers = {
    " ": () => playback.togglePlaying(),
    ArrowRight: () => playback.stepBy(stride),
    ArrowLeft: () => playback.stepBy(-stride),
    Home: () => playback.pause(0),
    End: () => playback.pause(playback.lastIndex),
    "+": () => playback.changeSpeed(1),
    "-": () => playback.changeSpeed(-1),
  };
  if (handlers[key]) event.preventDefault();
  handlers[key]?.();
}
