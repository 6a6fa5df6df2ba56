/**
 * Run by Node: imports the app in Pyodide, and saves its memory and the files that it still needs.
 * Arguments: the directory of npm's pyodide, and a working directory with the two packs.
 */

import { readFileSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { pathToFileURL } from "node:url";
import { startRuntime } from "../hosts/pyodide/runtime.js";

const [runtimeDirectory, workingDirectory] = process.argv.slice(2);
const importModule = (/** @type {string} */ name) =>
  import(pathToFileURL(`${runtimeDirectory}/${name}`).href);
const readScript = (/** @type {string} */ name) =>
  readFileSync(new URL(name, import.meta.url), "utf8");
const { pyodide, takeSnapshot } = await startRuntime(
  {
    loadPyodide: (await importModule("pyodide.mjs")).loadPyodide,
    createModule: (await importModule("pyodide.asm.mjs")).default,
  },
  { stdLibURL: devNull },
  ["libraries", "app"].map(
    (name) => new Uint8Array(readFileSync(`${workingDirectory}/${name}.pack`)),
  ),
);
pyodide.runPython(readScript("preload.py"));
writeFileSync(`${workingDirectory}/snapshot`, takeSnapshot());
pyodide.mountNodeFS("/work", workingDirectory);
pyodide.runPython(`${readScript("compile_archives.py")}\nsplit_packs(preloaded_files)`);
