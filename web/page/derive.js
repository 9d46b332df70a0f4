// Steps towards a goal.

import { linkTo } from "./check.js";
import { copy, find } from "./dom.js";
import { Engine } from "./engine.js";
import { drawSheet, withCode } from "./sheet.js";
import { addSymbols } from "./symbols.js";

const engine = new Engine();
const form = find("derive-form", HTMLFormElement);
const expression = find("expression", HTMLInputElement);
const goal = find("goal", HTMLSelectElement);
const unknowns = find("unknowns", HTMLInputElement);
const given = find("given", HTMLTextAreaElement);
const means = find("means", HTMLInputElement);
const hint = find("derive-hint", HTMLElement);
const steps = find("derived", HTMLElement);
const copyLatex = find("copy-latex", HTMLButtonElement);
const edit = find("edit-derived", HTMLButtonElement);

export function start() {
  addSymbols(find("derive-symbols", HTMLElement), expression, unknowns, given);
  form.oninput = show;
  form.onsubmit = (event) => event.preventDefault();
}

export async function show() {
  unknowns.disabled = goal.value === "expand";
  steps.ariaBusy = "true";
  const derived = await engine.ask("derive", {
    expression: expression.value,
    goal: goal.value,
    unknowns: unknowns.value,
    given: given.value,
    means: means.checked,
  });
  if (!derived) return;
  copyLatex.disabled = edit.disabled = "error" in derived;
  // Half-typed input leaves the last steps in place, dimmed.
  if ("error" in derived) return hint.replaceChildren(...withCode(derived.error));
  hint.replaceChildren(...withCode(derived.shortfall ?? ""));
  drawSheet(steps, derived.rows).ariaBusy = "false";
  copyLatex.onclick = () => copy(derived.latex, "LaTeX");
  edit.onclick = () => (location.hash = linkTo(derived.drv));
}
