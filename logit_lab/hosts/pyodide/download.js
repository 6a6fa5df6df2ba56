/**
 * Fetch a gzipped asset. The site compresses its own files, as a plain file server may not.
 * @param {string} name its path in the assets, without the suffix
 * @param {(byteCount: number) => void} onBytes is told of each compressed chunk
 */
export async function downloadAsset(name, onBytes = () => {}) {
  const response = await fetch(new URL(`../../${name}.bin`, import.meta.url)).catch(() => null);
  if (!response?.ok || !response.body) {
    const cause = response ? `the server answered ${response.status}` : "there is no connection";
    throw new Error(`${name} could not be loaded: ${cause}.`);
  }
  const counter = new TransformStream({
    transform(chunk, controller) {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).bytes();
}

/** @type {(content: Uint8Array<ArrayBuffer>, type?: string) => string} */
export function createBlobUrl(content, type = "text/javascript") {
  return URL.createObjectURL(new Blob([content], { type }));
}
