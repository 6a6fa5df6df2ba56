/** Bundles the parts of npm's libraries that the frontend uses into logit_lab/frontend/vendor. */

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const outputDirectory = process.argv[2] ?? "logit_lab/frontend/vendor";
const EXPORTS = {
  gifenc: "GIFEncoder, applyPalette, quantize",
  "idb-keyval": "createStore, promisifyRequest",
  mediabunny: "BufferTarget, CanvasSource, Mp4OutputFormat, Output, getFirstEncodableVideoCodec",
  morphdom: "default",
  temml: "default",
};
const LICENSE_FILES = {
  gifenc: "LICENSE.md",
  "idb-keyval": "LICENCE",
  "source-sans": "LICENSE.md",
};

await mkdir(outputDirectory, { recursive: true });
for (const [name, exports] of Object.entries(EXPORTS)) {
  const contents = `export { ${exports} } from "${name}";\n`;
  await build({
    stdin: { contents, resolveDir: "." },
    outfile: `${outputDirectory}/${name}.js`,
    bundle: true,
    minify: true,
    format: "esm",
    mainFields: ["module", "main"],
    legalComments: "none",
  });
  await writeFile(`${outputDirectory}/${name}.d.ts`, contents);
}
await copyFile(
  "node_modules/source-sans/WOFF2/VF/SourceSans3VF-Upright.ttf.woff2",
  `${outputDirectory}/source-sans.woff2`,
);

const notices = [];
for (const name of [...Object.keys(EXPORTS), "source-sans"]) {
  /** @param {string} file */
  const readPackageFile = (file) => readFile(`node_modules/${name}/${file}`, "utf8");
  const { version } = JSON.parse(await readPackageFile("package.json"));
  const license = await readPackageFile(Reflect.get(LICENSE_FILES, name) ?? "LICENSE");
  notices.push(`== ${name} ${version}, whose source is the npm package ==\n\n${license}`);
}
await writeFile(`${outputDirectory}/LICENSES.txt`, notices.join("\n\n").replaceAll("\r", ""));
