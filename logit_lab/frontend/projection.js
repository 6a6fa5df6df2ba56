/** Where a point of a 3D plot is on the screen. Plotly redraws too slowly to move a marker itself. */

/** @typedef {{x?: number, y?: number, z?: number}} Triple */
/** @typedef {{eye: Triple, center?: Triple, up?: Triple}} Camera */

const HALF_FIELD_OF_VIEW = Math.PI / 8;

/** @type {(triple?: Triple) => number[]} */
const toVector = ({ x = 0, y = 0, z = 0 } = {}) => [x, y, z];
/** @type {(a: number[], b: number[]) => number} */
const dotVectors = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: number[], b: number[]) => number[]} */
const crossVectors = (a, b) =>
  a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
/** @type {(a: number[]) => number[]} */
const normalizeVector = (a) => a.map((value) => value / Math.hypot(...a));

/**
 * @param {number[]} point in the scene's cube, which is from −0.5 to 0.5
 * @param {Camera} camera
 * @param {{width: number, height: number}} size
 */
export function projectPoint(point, camera, { width, height }) {
  const eye = toVector(camera.eye);
  const forward = normalizeVector(toVector(camera.center).map((value, i) => value - eye[i]));
  const right = normalizeVector(crossVectors(forward, toVector(camera.up ?? { z: 1 })));
  const offset = point.map((value, i) => value - eye[i]);
  const scale = height / 2 / Math.tan(HALF_FIELD_OF_VIEW) / dotVectors(offset, forward);
  return [
    width / 2 + scale * dotVectors(offset, right),
    height / 2 - scale * dotVectors(offset, crossVectors(right, forward)),
  ];
}
