// Exercises, one step at a time.

import { find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { drawRemark, drawSheet } from "./sheet.js";
import { addSymbols } from "./symbols.js";

/** @import { Catalogue, Move, Questions } from "./types.js" */

const engine = new Engine();
const laws = find("practice-law", HTMLSelectElement);
const answer = find("answer", HTMLInputElement);
const submit = find("submit-step", HTMLButtonElement);
const hint = find("hint", HTMLButtonElement);
const undo = find("undo", HTMLButtonElement);
const next = find("next-exercise", HTMLButtonElement);

/** All that the student has done in this exercise. The library keeps nothing between questions. */
let state = newSet("");

/**
 * @param {string} law
 * @returns {Questions["practice"][0]}
 */
function newSet(law) {
  return { seed: Math.floor(Math.random() * 2 ** 32), law, passed: 0, moves: [] };
}

/** @param {Catalogue} catalogue */
export function start(catalogue) {
  laws.append(...catalogue.laws.map(({ name, title }) => new Option(title, name)));
  laws.onchange = () => (location.hash = `#practice=${laws.value}`);
  addSymbols(find("practice-symbols", HTMLElement), answer);
  find("new-set", HTMLElement).onclick = () => play(newSet(state.law));
  hint.onclick = () => move("hint");
  undo.onclick = () => move("undo");
  find("practice-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    if (answer.value.trim()) move({ step: answer.value });
  };
}

export function show(law = state.law) {
  laws.value = law;
  if (laws.selectedIndex < 0) laws.selectedIndex = 0;
  return play(laws.value === state.law ? state : newSet(laws.value), false);
}

/** @param {Move} next */
function move(next) {
  return play({ ...state, moves: [...state.moves, next] });
}

/** @param {typeof state} proposed */
async function play(proposed, takeFocus = true) {
  const exercise = await engine.ask("practice", proposed);
  if (!exercise) return;
  if (proposed !== state && (exercise.reply?.rule === "proved" || !proposed.moves.length)) answer.value = "";
  state = proposed;
  find("exercise-title", HTMLElement).textContent = exercise.title;
  find("task", HTMLElement).textContent = exercise.instruction;
  find("sign", HTMLElement).textContent = exercise.sign;
  drawSheet(find("working", HTMLElement), exercise.rows);
  const reply = exercise.reply && drawRemark(exercise.reply);
  reply?.append(...exercise.formulas.map((formula) => make("p", {}, make("code", {}, formula))));
  find("reply", HTMLElement).replaceChildren(reply ?? "");
  answer.disabled = submit.disabled = hint.disabled = exercise.solved;
  undo.disabled = !exercise.undoable;
  next.textContent = exercise.last ? "Start again" : exercise.solved ? "Next" : "Skip";
  next.classList.toggle("primary", exercise.solved);
  next.onclick = () => play(exercise.last ? newSet(state.law) : { ...state, passed: state.passed + 1, moves: [] });
  if (takeFocus) (exercise.solved ? next : answer).focus();
}
