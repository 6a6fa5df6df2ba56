/** Runs the Python on standard input in a built site's snapshot, without its deferred modules. */

import { readFileSync } from "node:fs";
import { devNull } from "node:os";
import { gunzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { startRuntime } from "../../logit_lab/hosts/pyodide/runtime.js";

if (process.argv.includes("--without-trampoline")) {
  // As in Safari, which cannot compile that module.
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      if (!Buffer.from(bytes).subarray(0, 999).includes("trampoline_call"))
        return new Module(bytes);
      console.log("The trampoline was refused.");
      throw new WebAssembly.CompileError();
    },
  });
}
const readAsset = (name) =>
  new Uint8Array(gunzipSync(readFileSync(`${process.argv[2]}/${name}.bin`)));
const { pyodide } = await startRuntime(
  { loadPyodide, createModule },
  { stdLibURL: devNull },
  [readAsset("startup.pack")],
  readAsset("snapshot"),
);
pyodide.mountNodeFS("/tests", "tests");
pyodide.runPython(
  `import sys; sys.dont_write_bytecode = True; sys.path.append("/tests")\n${readFileSync(0, "utf8")}`,
);
