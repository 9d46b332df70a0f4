// The editor, and the verdicts beside it.

import { copy, find, make, type } from "./dom.js";
import { Engine } from "./engine.js";
import { drawSheet } from "./sheet.js";
import { addSymbols } from "./symbols.js";

/** @import { Catalogue, Range, Remark } from "./types.js" */

const WELCOME = `# The squared error of a line through the origin
let SSE(s) = Σ(yᵢ − s·xᵢ)²

SSE(s) = Σ(yᵢ² − 2s·xᵢ·yᵢ + s²·xᵢ²)
       = Σyᵢ² − 2s·Σxᵢyᵢ + s²·Σxᵢ²

# One of these steps is wrong. Can you mend it?
∂SSE/∂s = −2Σxᵢyᵢ + 2Σxᵢ²
∂²SSE/∂s² = 2Σxᵢ² ≥ 0
`;

const engine = new Engine();
const editor = find("editor", HTMLTextAreaElement);
const underlines = find("underlines", HTMLElement);
const verdicts = find("verdicts", HTMLElement);
const summary = find("summary", HTMLElement);
const examples = find("examples", HTMLSelectElement);

let addressTimer = 0;

/** @param {string} text */
export function linkTo(text) {
  return `#check=${encodeURIComponent(text.toWellFormed())}`;
}

/** @param {Catalogue} catalogue */
export function start(catalogue) {
  examples.append(...catalogue.examples.map(({ name, text }) => new Option(name, text)));
  examples.onchange = () => {
    location.hash = linkTo(examples.value);
    examples.selectedIndex = 0;
  };
  find("share", HTMLElement).onclick = () => copy(new URL(linkTo(editor.value), location.href).href, "Link");
  addSymbols(find("editor-symbols", HTMLElement), editor);
  editor.value = WELCOME;
  editor.oninput = () => {
    // The address follows the text, so that a reload loses nothing. Browsers limit how often it may change.
    window.clearTimeout(addressTimer);
    addressTimer = window.setTimeout(
      () => editor.offsetParent && history.replaceState(null, "", linkTo(editor.value)),
      500,
    );
    return check();
  };
}

/** @param {string} [text] What the link carries. */
export function show(text) {
  if (text !== undefined) editor.value = text;
  return check();
}

async function check() {
  const text = editor.value;
  underline(text, []);
  verdicts.ariaBusy = "true";
  const sheet = await engine.ask("check", { text });
  if (!sheet) return;
  const remarks = sheet.rows.flatMap((row) => row.remarks);
  underline(
    text,
    remarks.flatMap((remark) => remark.fault ?? []),
  );
  drawSheet(verdicts, sheet.rows, mend);
  if (summary.textContent !== sheet.summary) summary.textContent = sheet.summary;
  verdicts.ariaBusy = "false";
}

/**
 * @param {string} text
 * @param {Range[]} faults
 */
function underline(text, faults) {
  const parts = new DocumentFragment();
  let at = 0;
  for (const { start, end } of faults) {
    if (start < at) continue;
    parts.append(text.slice(at, start), make("mark", {}, text.slice(start, end)));
    at = end;
  }
  parts.append(`${text.slice(at)}\n`);
  underlines.replaceChildren(parts);
}

/** @param {Remark} remark */
function mend({ fault, replacement }) {
  // While a check is under way, the places in the last one may have moved.
  if (fault && replacement !== null && verdicts.ariaBusy === "false") type(editor, replacement, fault.start, fault.end);
}
