/**
 * Starts Pyodide, either afresh for the build or from the memory snapshot that the build took.
 *
 * A snapshot holds pointers into the extension modules' data and the function table, but not the
 * table itself. So both starts link the same modules in the same order, before Python runs.
 */

/** @import { PyodideAPI, PyodideConfig } from "pyodide" */
/**
 * @typedef {(instance: WebAssembly.Instance, compiled: WebAssembly.Module) => void} InstanceListener
 * @typedef {object} EmscriptenModule the settings, until the runtime has extended them
 * @property {PyodideAPI["FS"]} FS
 * @property {Uint8Array} HEAPU8
 * @property {WebAssembly.Table} wasmTable
 * @property {(() => void)[]} preRun
 * @property {() => void} onRuntimeInitialized
 * @property {(imports: object, receiveInstance: InstanceListener) => object} instantiateWasm
 * @property {(path: string, flags: object, scope: object) => void} loadDynamicLibrary
 * @property {(byteCount: number) => void} growMemory
 * @typedef {object} PyodideScripts
 * @property {(options: PyodideConfig) => Promise<PyodideAPI>} loadPyodide
 * @property {(settings: EmscriptenModule) => Promise<never>} createModule
 */

const LIBRARY_DIRECTORY = "/lib/python3.14";
const PRELINKED_MODULES = /\/(numpy|msgspec)\/.*\.so$/;
const STATIC_DATA_BYTES = 4 * 2 ** 20;
const TABLE_ALIGNMENT = 1024;
const WASM_PAGE_BYTES = 2 ** 16;

/**
 * Write a pack's files into Python's library directory, without copying them. Return their paths.
 * @param {Pick<PyodideAPI, "FS">} pyodide
 * @param {Uint8Array} pack a line of JSON with each path's size, and then their contents
 */
export function installPack({ FS }, pack) {
  let offset = pack.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {Record<string, number>} */
  const sizes = JSON.parse(new TextDecoder().decode(pack.subarray(0, offset)));
  return Object.entries(sizes).map(([name, size]) => {
    const path = `${LIBRARY_DIRECTORY}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, pack.subarray(offset, offset + size), { canOwn: true });
    offset += size;
    return path;
  });
}

/**
 * XOR in place, which is its own inverse. The data that Python has not changed since the binary
 * was loaded becomes zeros, and is not downloaded twice.
 * @param {Uint8Array} snapshot a header, and then whole pages of memory
 * @param {Uint8Array} staticData
 */
function xorStaticData(snapshot, staticData) {
  const [target, source] = [snapshot.subarray(snapshot.length % WASM_PAGE_BYTES), staticData].map(
    (bytes) => new Int32Array(bytes.buffer, bytes.byteOffset, STATIC_DATA_BYTES / 4),
  );
  for (let i = 0; i < source.length; i++) target[i] ^= source[i];
  return snapshot;
}

/**
 * Emscripten adds each export to the table unless it finds it there. WebKit has two objects for
 * such a function, and so would lay out another table. A function's name is its index.
 * @param {WebAssembly.Instance} instance
 */
function unifyTableEntries({ exports }) {
  const table = /** @type {WebAssembly.Table} */ (exports.__indirect_function_table);
  const functions = Object.values(exports).filter((each) => typeof each === "function");
  const exportByName = new Map(functions.map((each) => [each.name, each]));
  for (let i = 0; i < table.length; i++) {
    const entry = table.get(i);
    const exported = exportByName.get(entry?.name);
    if (exported && exported !== entry) table.set(i, exported);
  }
}

/**
 * @param {PyodideScripts} scripts
 * @param {PyodideConfig} options
 * @param {Uint8Array[]} packs
 * @param {Uint8Array} [snapshot] from the `takeSnapshot` of a start without one
 */
export async function startRuntime({ loadPyodide, createModule }, options, packs, snapshot) {
  let staticData = new Uint8Array();
  const prepareModule = (/** @type {EmscriptenModule} */ module) => {
    const { instantiateWasm } = module;
    module.instantiateWasm = (imports, receiveInstance) =>
      instantiateWasm(imports, (instance, compiled) => {
        unifyTableEntries(instance);
        receiveInstance(instance, compiled);
      });
    // By now Pyodide has stored its trampoline's address, which is 0 in Safari and survives the
    // XOR, and no constructor has yet read the environment.
    module.preRun.push(() => {
      staticData = module.HEAPU8.slice(0, STATIC_DATA_BYTES);
    });
    module.onRuntimeInitialized = () => {
      // The trampoline's slot in the table must not move the modules' functions.
      module.wasmTable.grow(TABLE_ALIGNMENT - (module.wasmTable.length % TABLE_ALIGNMENT));
      const paths = packs.flatMap((pack) => installPack(module, pack));
      for (const path of paths.filter((each) => PRELINKED_MODULES.test(each)).sort()) {
        module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
        module.FS.writeFile(path, ""); // or else dlopen would keep a copy in Python's memory
      }
      if (snapshot) module.growMemory(xorStaticData(snapshot, staticData).length);
    };
    return createModule(module);
  };
  const pyodide = await loadPyodide({
    ...options,
    env: { PYTHONPATH: LIBRARY_DIRECTORY },
    createPyodideModule: /** @type {never} */ (prepareModule),
    _sysExecutable: "python", // the default is a path on the machine that builds the site
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot,
  });
  return { pyodide, takeSnapshot: () => xorStaticData(pyodide.makeMemorySnapshot(), staticData) };
}
