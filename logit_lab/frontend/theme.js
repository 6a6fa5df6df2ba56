/** Light or dark: the system's choice, unless the visitor has made one. */

/** @typedef {{colors: Record<string, string>, scale: number, font: string}} Theme */

const COLOR_ROLES = ["ink", "muted", "paper", "accent", "line"];
const STORAGE_KEY = "logit-lab:theme";

/**
 * @param {Element} element
 * @returns {Theme}
 */
export function readTheme(element) {
  const style = getComputedStyle(element);
  const readVariable = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const colors = Object.fromEntries(COLOR_ROLES.map((role) => [role, readVariable(role)]));
  return { colors, scale: Number(readVariable("scale")) || 1, font: style.fontFamily };
}

export class ThemeSwitch {
  systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  choice = "system";
  /** @type {boolean | undefined} */
  hostIsDark;

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(root, onChange, signal) {
    this.root = root;
    this.onChange = onChange;
    try {
      this.choice = localStorage.getItem(STORAGE_KEY) ?? "system";
    } catch {} // storage is blocked, so the choice lasts for this visit
    this.systemIsDark.addEventListener("change", () => this.applyChoice(), { signal });
    this.applyChoice();
  }

  /** @param {string} choice "system", "light" or "dark" */
  select(choice) {
    this.choice = choice;
    this.applyChoice();
    try {
      localStorage.setItem(STORAGE_KEY, choice);
    } catch {} // as above
  }

  /** @param {boolean} isDark A notebook's theme stands in for the system's. */
  followHost(isDark) {
    if (isDark === this.hostIsDark) return;
    this.hostIsDark = isDark;
    this.applyChoice();
  }

  applyChoice() {
    const system = (this.hostIsDark ?? this.systemIsDark.matches) ? "dark" : "light";
    this.root.dataset.theme = this.choice === "system" ? system : this.choice;
    this.onChange();
  }
}
