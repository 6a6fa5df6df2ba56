/** Play, step, rewind, scrub and speed. */

import { createElement, setProperties, setText } from "./dom.js";
import { SPEEDS } from "./playback.js";

/** @import { BlockContext } from "./context.js" */
/** @import { Transport } from "./protocol.js" */

const REDUCED_MOTION_SPEED = 4;
const ICON_PATHS = {
  Rewind: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  "Step back": "M15.5 4.5l1.8 1.8L11.6 12l5.7 5.7-1.8 1.8L8 12z",
  Play: "M8 4.5v15l12-7.5z",
  Pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  "Step forward": "M8.5 4.5L6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICON_PATHS} name
 */
function setButtonIcon(button, name) {
  if (button.ariaLabel === name) return;
  button.ariaLabel = button.title = name;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICON_PATHS[name]}"/></svg>`;
}

/**
 * @param {keyof typeof ICON_PATHS} name
 * @param {() => void} onclick
 */
function createIconButton(name, onclick) {
  const button = Object.assign(createElement("button"), { onclick });
  setButtonIcon(button, name);
  return button;
}

export class TransportView {
  element = createElement("div", { class: "transport" });
  caption = createElement("span", { class: "caption" });
  counter = createElement("b");
  range = createElement("input", { type: "range", min: "0" });
  speedSelect = createElement("select", {
    "aria-label": "Speed",
    title: "Frames a second (+ and −)",
  });
  suggestedSpeed = 0;
  /** @type {string[]} */
  labels = [];

  /** @param {BlockContext} context */
  constructor({ playback }) {
    this.playback = playback;
    this.playButton = createIconButton("Play", () => playback.togglePlaying());
    this.playButton.className = "play";
    this.range.oninput = () => playback.pause(this.range.valueAsNumber);
    this.speedSelect.append(...SPEEDS.map((speed) => new Option(`${speed} / s`, String(speed))));
    this.speedSelect.onchange = () => {
      playback.speed = Number(this.speedSelect.value);
    };
    this.element.append(
      createIconButton("Rewind", () => playback.pause(0)),
      createIconButton("Step back", () => playback.stepBy(-1)),
      this.playButton,
      createIconButton("Step forward", () => playback.stepBy(1)),
      createElement("div", { class: "counter" }, this.caption, this.counter),
      this.range,
      this.speedSelect,
    );
  }

  /** @param {Transport} spec */
  update({ id, speed, labels }) {
    // The visitor's own speed stands for as long as Python suggests the same one.
    if (speed !== this.suggestedSpeed) {
      const isReduced = matchMedia("(prefers-reduced-motion)").matches;
      this.playback.speed = isReduced ? Math.min(speed, REDUCED_MOTION_SPEED) : speed;
    }
    this.suggestedSpeed = speed;
    this.labels = labels;
    setText(this.caption, id);
    setProperties(this.range, { ariaLabel: id, max: String(labels.length - 1) });
  }

  /** @param {number} frameIndex */
  paint(frameIndex) {
    setText(this.counter, this.labels[frameIndex]);
    setProperties(this.range, {
      ariaValueText: this.labels[frameIndex],
      value: String(frameIndex),
    });
    setProperties(this.speedSelect, { value: String(this.playback.speed) });
    setButtonIcon(this.playButton, this.playback.isPlaying ? "Pause" : "Play");
  }
}
