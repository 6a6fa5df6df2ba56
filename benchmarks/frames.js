/**
 * Distinct frames painted in a second, while the player plays or a slider is swept.
 * @param {string | null} slider the name of the one to sweep
 * @param {number} seconds
 */
export async function measureFrameRate(slider, seconds) {
  const player = /** @type {HTMLElement} */ (document.querySelector('[data-testid="player"]'));
  const range = /** @type {HTMLInputElement | null} */ (
    player.querySelector(`[type=range][aria-label="${slider}"]`)
  );
  const start = performance.now();
  let [painted, last] = [0, player.dataset.step];
  while (performance.now() - start < 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    if (range) {
      range.valueAsNumber = (range.valueAsNumber + 1) % Number(range.max);
      range.dispatchEvent(new Event("input"));
    }
    painted += Number(player.dataset.step !== last);
    last = player.dataset.step;
  }
  return (1000 * painted) / (performance.now() - start);
}
