/**
 * Seconds from each of many slider moves to the painting of its answer.
 * @param {string} name the slider's
 */
export async function timeRoundTrips(name) {
  const root = /** @type {HTMLElement} */ (document.querySelector(".lab"));
  const range = /** @type {HTMLInputElement} */ (
    root.querySelector(`[type=range][aria-label="${name}"]`)
  );
  const times = [];
  for (let i = 0; i < 40; i++) {
    await new Promise((done) => setTimeout(done, 60));
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    range.valueAsNumber = Math.round(Number(range.max) * 0.4) + (i % 12);
    range.dispatchEvent(new Event("input"));
    const isAnswered = () => {
      if (name === "bare") return root.textContent?.includes(range.value);
      return range.closest(".transport") || !root.hasAttribute("data-busy"); // frames paint at once
    };
    if (!isAnswered()) {
      await new Promise((done) => {
        const observer = new MutationObserver(() => isAnswered() && done(observer.disconnect()));
        observer.observe(root, { attributes: true, childList: true, subtree: true });
      });
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push((performance.now() - start) / 1000);
  }
  return times;
}
