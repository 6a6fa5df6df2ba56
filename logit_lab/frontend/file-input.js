/** A file picker, or a box to paste into. Either sends its bytes to Python. */

import { createElement } from "./dom.js";

/** @import { BlockContext } from "./context.js" */
/** @import { FileInput } from "./protocol.js" */

export class FileInputView {
  element = createElement("div", { class: "stack file-input" });
  alert = createElement("p", { role: "alert", class: "status diverged" });

  /** @param {BlockContext} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {FileInput} spec */
  update(spec) {
    if (this.element.firstChild) return;
    /** @param {File | undefined} file */
    const submitFile = (file) => file && this.context.trackTask(this.sendFile(spec, file));
    if (spec.isText) {
      const textarea = createElement("textarea", { rows: "10", autofocus: "" });
      const button = createElement("button", { class: "primary" }, "Use these cells");
      button.onclick = () => submitFile(new File([textarea.value], "Pasted cells"));
      this.element.append(createElement("label", { class: "stack" }, spec.id, textarea), button);
      return;
    }
    const input = createElement("input", { type: "file" });
    input.onchange = () => {
      submitFile(input.files?.[0]);
      input.value = "";
    };
    this.element.ondragover = (event) => event.preventDefault();
    this.element.ondrop = (event) => {
      event.preventDefault();
      submitFile(event.dataTransfer?.files[0]);
    };
    this.element.append(createElement("label", { class: "stack drop-zone" }, spec.id, input));
  }

  /**
   * @param {FileInput} spec
   * @param {File} file
   */
  async sendFile({ operation, maxBytes }, file) {
    this.alert.remove();
    try {
      if (file.size > maxBytes) throw new Error(`The limit is ${maxBytes / 2 ** 20} MB.`);
      const content = new Uint8Array(await file.arrayBuffer());
      this.context.sendFile({ ...operation, fileName: file.name }, content);
    } catch (error) {
      this.alert.textContent = `${file.name} was not read. ${/** @type {Error} */ (error).message}`;
      this.element.append(this.alert);
    }
  }
}
