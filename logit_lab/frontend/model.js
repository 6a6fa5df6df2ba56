/** Evaluates a model that Python has trained: terms · weights, then softmax. */

import { getFrameValues } from "./messages.js";
import { clamp } from "./numbers.js";

/** @import { DerivedTermSpec, ModelSpec, PointSet } from "./protocol.js" */

/** @type {(term: DerivedTermSpec, x: number, y: number) => number} */
function evaluateTerm({ function: name, operands, power }, x, y) {
  const first = operands[0];
  const second = operands[operands.length - 1];
  const a = first[0] * x + first[1] * y + first[2];
  const b = second[0] * x + second[1] * y + second[2];
  const value = name === "multiply" ? a * b : name === "hypot" ? Math.hypot(a, b) : Math[name](a);
  return power === 1 ? value : value ** power;
}

/** In each method, a point's K scores are those in `z` from `offset` on. */
export class Model {
  /**
   * @param {ModelSpec} spec
   * @param {number} frameIndex
   */
  constructor(spec, frameIndex) {
    const weights = getFrameValues(spec.weights, frameIndex);
    const termCount = spec.powers.length + spec.derived.length;
    this.weights = weights;
    this.rowWeights = spec.rows && getFrameValues(spec.rows.weights, frameIndex);
    this.y = 0;
    this.spec = spec;
    this.K = spec.classCount;
    this.isUndecided = (this.rowWeights ?? weights).every((weight) => weight === 0);
    this.threshold = getFrameValues(spec.threshold, frameIndex)[0];
    this.powerCount = 1 + Math.max(...spec.powers.flat());
    // By class, power of x and power of y. A single row of weights is class 1's, and class 0's is 0.
    this.coefficients = new Float64Array(this.K * this.powerCount ** 2);
    const firstClass = this.K - weights.length / termCount;
    this.firstClass = firstClass;
    for (let i = 0; i < weights.length; i++) {
      if (i % termCount >= spec.powers.length) continue;
      const [a, b] = spec.powers[i % termCount];
      const k = firstClass + Math.floor(i / termCount);
      this.coefficients[(k * this.powerCount + a) * this.powerCount + b] = weights[i];
    }
    this.xCoefficients = new Float64Array(this.K * this.powerCount);
  }

  /** @param {number} y Fixing it leaves each score a polynomial in x. */
  setY(y) {
    const { powerCount, coefficients, xCoefficients, spec } = this;
    this.y = y;
    const v = (y - spec.mean[1]) / spec.scale[1];
    for (let k = this.firstClass; k < this.K; k++) {
      for (let a = 0, row = k * powerCount; a < powerCount; a++, row++) {
        const first = row * powerCount;
        let i = first + powerCount - 1 - a;
        let sum = coefficients[i];
        while (i > first) sum = sum * v + coefficients[--i];
        xCoefficients[row] = sum;
      }
    }
    return this;
  }

  /**
   * @param {number} x
   * @param {Float64Array} z receives the scores
   */
  computeScores(x, z, offset = 0) {
    const { powerCount, xCoefficients, spec, K } = this;
    const u = (x - spec.mean[0]) / spec.scale[0];
    for (let k = 0; k < K; k++) {
      let sum = 0;
      for (let a = powerCount - 1; a >= 0; a--) sum = sum * u + xCoefficients[k * powerCount + a];
      z[offset + k] = sum;
    }
    const { derived, powers } = spec;
    for (let j = 0; j < derived.length; j++) {
      const value = evaluateTerm(derived[j], x, this.y);
      for (let k = this.firstClass, i = powers.length + j; k < K; k++) {
        z[offset + k] += this.weights[i] * value;
        i += powers.length + derived.length;
      }
    }
  }

  /**
   * An example's own scores, which beyond two features differ from the slice's at its position.
   * @param {PointSet} points
   * @param {number} index
   * @param {Float64Array} z receives the scores
   */
  computePointScores(points, index, z) {
    const { rowWeights, firstClass, K, spec } = this;
    if (!rowWeights || !spec.rows)
      return this.setY(points.y[index]).computeScores(points.x[index], z);
    const { terms } = spec.rows;
    const termCount = rowWeights.length / (K - firstClass);
    const start = termCount * (points.rowIndices ? points.rowIndices[index] : index);
    z[0] = 0;
    for (let k = firstClass, i = 0; k < K; k++) {
      let sum = 0;
      for (let j = 0; j < termCount; j++) sum += rowWeights[i++] * terms[start + j];
      z[k] = sum;
    }
  }

  /** @param {Float64Array} z With two classes, a tie goes to class 1. */
  getArgmax(z, offset = 0) {
    if (this.K === 2) return z[offset + 1] >= z[offset] ? 1 : 0;
    let best = 0;
    for (let k = 1; k < this.K; k++) if (z[offset + k] > z[offset + best]) best = k;
    return best;
  }

  /**
   * (1 − p) / p for class k.
   * @param {Float64Array} z
   * @param {number} k
   */
  getOddsAgainst(z, k, offset = 0) {
    let sum = 0;
    for (let j = 0; j < this.K; j++) if (j !== k) sum += Math.exp(z[offset + j] - z[offset + k]);
    return sum;
  }

  /**
   * @param {Float64Array} z
   * @param {number} k
   */
  getProbability(z, k, offset = 0) {
    return 1 / (1 + this.getOddsAgainst(z, k, offset));
  }

  /**
   * @param {Float64Array} z
   * @param {number} k
   */
  getLogOdds(z, k, offset = 0) {
    if (this.K === 2) return z[offset + k] - z[offset + 1 - k];
    return clamp(-Math.log(this.getOddsAgainst(z, k, offset)), -700, 700);
  }

  /**
   * @param {Float64Array} z
   * @param {number} label
   */
  isMisclassified(z, label) {
    const { focus } = this.spec;
    if (focus === null) return this.getArgmax(z) !== label;
    return this.getLogOdds(z, focus) >= this.threshold !== (label === focus);
  }
}
