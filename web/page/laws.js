// The list of laws, and the lesson on one.

import { find, make, markCurrent } from "./dom.js";
import { Engine } from "./engine.js";
import { drawSheet } from "./sheet.js";

/** @import { Catalogue } from "./types.js" */

const engine = new Engine();
const list = find("law-list", HTMLElement);
const article = find("lesson", HTMLElement);

/** @param {Catalogue} catalogue */
export function start(catalogue) {
  list.append(...catalogue.laws.map(({ name, title }) => make("a", { href: `#laws=${name}` }, title)));
}

export async function show(name = "") {
  const lesson = await engine.ask("lesson", { name });
  if (!lesson) return;
  markCurrent(list.querySelectorAll("a"), `#laws=${lesson.name}`);
  article.replaceChildren(make("h2", {}, lesson.title), make("p", {}, make("code", {}, `by ${lesson.name}`)));
  for (const { heading, words, rows } of lesson.sections) {
    if (heading) article.append(make("h3", {}, heading));
    if (words) article.append(make("p", {}, words));
    article.append(drawSheet(make("div", { className: "sheet" }), rows));
  }
  article.append(
    make("p", { className: "onward" }, make("a", { href: `#practice=${lesson.name}` }, "Practise this law")),
  );
  if (!name) return;
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  window.scrollTo(0, 0);
  article.focus({ preventScroll: true });
}
