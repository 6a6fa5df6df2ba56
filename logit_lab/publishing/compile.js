/**
 * Run by Node: compiles Python for the browser, with the browser's own Python.
 * Arguments: the directory of npm's pyodide, a working directory, and a job of compile_archives.py.
 */

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

const [runtimeDirectory, workingDirectory, job] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtimeDirectory}/pyodide.mjs`).href);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", workingDirectory);
pyodide.runPython(await readFile(new URL("compile_archives.py", import.meta.url), "utf8"));
pyodide.globals.get(job)();
