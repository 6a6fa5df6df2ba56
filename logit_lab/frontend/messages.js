/** The wire format of `logit_lab.protocol.messages`. */

/** @import { NumberArray, Request, Response, Series } from "./protocol.js" */

const ARRAY_TYPES = {
  float64: Float64Array,
  uint8: Uint8Array,
  int8: Int8Array,
  int32: Int32Array,
};

/** @param {Request} request */
export function encodeRequest(request) {
  /** @type {[Uint8Array, number][]} */
  const arrays = [];
  let size = 0;
  const text = JSON.stringify(request, (_, value) => {
    if (!(value instanceof Uint8Array)) return value;
    arrays.push([value, size]);
    size += value.length;
    return { $array: "uint8", offset: size - value.length, length: value.length };
  });
  const json = new TextEncoder().encode(text);
  const bytes = new Uint8Array(8 + json.length + size);
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, 8);
  for (const [array, offset] of arrays) bytes.set(array, 8 + json.length + offset);
  return bytes;
}

/**
 * @param {Uint8Array} bytes
 * @returns {Response}
 */
export function decodeResponse(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, so that the arrays are aligned
  const jsonLength = new DataView(buffer).getUint32(0, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, 8, jsonLength));
  /** @type {(value: any) => any} It takes a fifth of the time of a reviver. */
  const resolveArrays = (value) => {
    if (value.$array) {
      const ArrayType = ARRAY_TYPES[/** @type {keyof typeof ARRAY_TYPES} */ (value.$array)];
      return new ArrayType(buffer, 8 + jsonLength + value.offset, value.length);
    }
    for (const key of Object.keys(value)) {
      if (value[key] && typeof value[key] === "object") value[key] = resolveArrays(value[key]);
    }
    return value;
  };
  return resolveArrays(JSON.parse(json));
}

/**
 * @param {Series} series
 * @param {number} frameIndex
 * @returns {NumberArray}
 */
export function getFrameValues(series, frameIndex) {
  if (!("frames" in series)) return series;
  return series.frames.subarray(frameIndex * series.width, (frameIndex + 1) * series.width);
}
