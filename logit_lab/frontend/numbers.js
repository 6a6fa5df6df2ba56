/**
 * Round an exact tie to the even digit, as Python does. JavaScript rounds it away from zero.
 * @param {(decimals: number) => string} format
 * @param {number} decimals
 */
function roundHalfEven(format, decimals) {
  const tie = /[02468]\.?5(?=e|$)/;
  const longer = format(decimals + 1);
  const isExactTie = tie.test(longer) && format(100).replace(/0*(?=e|$)/, "") === longer;
  return isExactTie ? longer.replace(/\.?5(?=e|$)/, "") : format(decimals);
}

/**
 * Python's `choose_precisions` picks the notation and the digits.
 * @param {number} value
 * @param {number} precision decimals or, if negative, those of the mantissa in e notation
 */
export function applyPrecision(value, precision) {
  if (Number.isNaN(value)) return "–";
  const format = (/** @type {number} */ decimals) => {
    if (precision < 0) return value.toExponential(decimals);
    if (Math.abs(value) < 1e21 || !Number.isFinite(value)) return value.toFixed(decimals);
    return BigInt(value) + (0).toFixed(decimals).slice(1); // `toFixed` would use e notation
  };
  const text = roundHalfEven(format, Math.abs(precision));
  return text
    .replace(/^-(?=[0.]*$)|\+/, "")
    .replaceAll("-", "−")
    .replace("Infinity", "∞");
}

/**
 * @param {ArrayLike<number>} values
 * @param {number} target
 */
export function findNearestIndex(values, target) {
  let nearest = 0;
  for (let i = 1; i < values.length; i++) {
    if (Math.abs(values[i] - target) < Math.abs(values[nearest] - target)) nearest = i;
  }
  return nearest;
}

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
