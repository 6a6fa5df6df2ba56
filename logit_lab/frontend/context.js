/** The types by which blocks and their player know each other. */

/** @import { Playback } from "./playback.js" */
/** @import { Block, OpenSceneFile, OpenTable, Operation } from "./protocol.js" */

/**
 * @typedef {object} PlotlyLibrary
 * @property {(target: Element, data: object[], layout: object, config: object) => Promise<void>} react
 * @property {(target: Element) => void} purge
 * @property {(target: Element, options: object) => Promise<string>} toImage
 */
/**
 * @typedef {object} BlockContext
 * @property {Playback} playback
 * @property {(operation: Operation) => void} send
 * @property {(operation: OpenTable | OpenSceneFile, content: Uint8Array) => void} sendFile
 * @property {(predicate?: (operation: Operation) => boolean) => boolean} hasPending
 * @property {(is3d?: boolean) => Promise<PlotlyLibrary>} loadPlotly
 * @property {(task: Promise<unknown>) => void} trackTask the player is busy until it settles
 * @property {boolean} [isExport] every frame is then painted in full, however long it takes
 */
/**
 * @typedef {{
 *   element: HTMLElement,
 *   update(spec: Block): void,
 *   paint?(frameIndex: number): void,
 *   refresh?(): void,
 *   beginTransition?(): void,
 *   dispose?(): void,
 * }} BlockView
 */

/**
 * Whether Python has yet to apply a change of this setting.
 * @param {BlockContext} context
 * @param {string} name
 */
export function isSettingPending(context, name) {
  return context.hasPending((each) => each.type === "ChangeSetting" && each.name === name);
}
