// Times a keystroke in a derivation of 30 steps: from the input event until the new verdicts are laid out.

import { launch } from "./browser.js";

const WARM_UP = 20;
const KEYSTROKES = 200;

/** Five steps about the least-squares slope. @param {number} k */
const steps = (k) => `
let S_${k}(s) = Σ(yᵢ − ${k}s·xᵢ)²
S_${k}(s) = Σ(yᵢ² − ${2 * k}s·xᵢ·yᵢ + ${k * k}s²·xᵢ²)
  = Σyᵢ² − ${2 * k}s·Σxᵢyᵢ + ${k * k}s²·Σxᵢ²
∂S_${k}/∂s = −${2 * k}Σxᵢyᵢ + ${2 * k * k}s·Σxᵢ²
  = ${2 * k}(${k}s·Σxᵢ² − Σxᵢyᵢ)
Σ(xᵢ − x̄)(yᵢ − ${k}ȳ) = Σxᵢyᵢ − n·x̄·ȳ
`;

/**
 * Runs in the page. Each keystroke changes the last step.
 * @param {{ text: string, count: number }} work
 */
async function type({ text, count }) {
  const editor = /** @type {HTMLTextAreaElement} */ (document.querySelector("#editor"));
  const verdicts = /** @type {HTMLElement} */ (document.querySelector("#verdicts"));
  const times = [];
  for (let keystroke = 0; keystroke < count; keystroke++) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const start = performance.now();
    editor.value = `${text.trimEnd()} + ${keystroke} − ${keystroke}`;
    await editor.oninput?.(new InputEvent("input"));
    verdicts.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}

const site = await launch();
const page = await site.open("");
const text = [2, 3, 4, 5, 6, 7].map(steps).join("");
const times = (await page.evaluate(type, { text, count: WARM_UP + KEYSTROKES })).slice(WARM_UP).sort((a, b) => a - b);
const quantile = (/** @type {number} */ share) => times[Math.floor(share * times.length)].toFixed(1);
console.log(await page.innerText("#summary"));
console.log(`a keystroke takes ${quantile(0.5)} ms (median), ${quantile(0.95)} ms (95th percentile)`);
await site.close();
