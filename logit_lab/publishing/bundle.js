/**
 * Run by Node: bundles a module, so that a page needs two requests for its code and not forty.
 * Arguments: the directory in which npm has installed esbuild, the module, and the output directory.
 */

import { createRequire } from "node:module";

const [runtimeDirectory, entry, outdir] = process.argv.slice(2);
/** @type {typeof import("esbuild")} */
const { build } = createRequire(`${runtimeDirectory}/`)("esbuild");
await build({
  entryPoints: [entry],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  charset: "utf8",
});
