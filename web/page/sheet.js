// Draws a typeset derivation, with a verdict beside each step.

import { make } from "./dom.js";

/** @import { Remark, Row } from "./types.js" */

/** A sign and a word for each verdict, so that none depends on its colour. */
const BADGES = {
  proved: "✓ proved",
  conditional: "✓ conditional",
  given: "given",
  refuted: "✗ refuted",
  "wrong-laws": "✗ other laws",
  undecided: "? undecided",
  unreadable: "… unreadable",
  input: "… unreadable",
};

/** What each row on the page was drawn from. @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Keeps the rows that haven't changed, since laying out mathematics is the slowest part of a keystroke.
 * @param {HTMLElement} sheet
 * @param {Row[]} rows
 * @param {(remark: Remark) => void} [mend] Applies a repair. Without it none is offered.
 */
export function drawSheet(sheet, rows, mend) {
  const keys = rows.map((row) => JSON.stringify(row));
  const wanted = new Set(keys);
  for (const old of [...sheet.children]) if (!wanted.has(drawnFrom.get(old) ?? "")) old.remove();
  let next = sheet.firstElementChild;
  rows.forEach((row, index) => {
    if (next && drawnFrom.get(next) === keys[index]) next = next.nextElementSibling;
    else drawnFrom.set(sheet.insertBefore(drawRow(row, mend), next), keys[index]);
  });
  while (sheet.children.length > rows.length) sheet.lastElementChild?.remove();
  return sheet;
}

/**
 * @param {Row} row
 * @param {(remark: Remark) => void} [mend]
 */
function drawRow(row, mend) {
  const drawn = make("div", { className: `row ${row.kind}${row.opens ? " opens" : ""}` });
  // The only markup on the page that is not its own.
  const mathematics = make("div", { className: "mathematics", innerHTML: row.html });
  if (row.indent) mathematics.prepend(make("span", { className: "indent", innerHTML: row.indent }));
  const badged = row.remarks.filter((remark) => row.kind !== "declaration" || remark.rule !== "given");
  const remarks = row.remarks.filter((remark) => remark.headline || remark.lines.length);
  drawn.append(mathematics, make("div", { className: "badges" }, ...badged.flatMap(drawBadge)));
  drawn.append(...remarks.map((remark) => drawRemark(remark, mend)));
  return drawn;
}

/** @param {Remark} remark */
function drawBadge({ rule, laws }) {
  return [
    make("span", { className: "laws" }, ...laws.map(lawLink)),
    make("span", { className: `badge ${rule}` }, BADGES[rule]),
  ];
}

/**
 * @param {Remark} remark
 * @param {(remark: Remark) => void} [mend]
 */
export function drawRemark(remark, mend) {
  const drawn = make("div", { className: `remark ${remark.rule}` });
  if (remark.headline) drawn.append(make("p", {}, make("strong", {}, ...withCode(remark.headline))));
  drawn.append(...remark.lines.map((line) => make("p", {}, ...withCode(line))));
  if (mend && remark.replacement !== null) {
    drawn.append(make("button", { type: "button", onclick: () => mend(remark) }, "Apply the repair"));
  }
  return drawn;
}

/**
 * A message whose `backticks` mark code. The command that teaches a law becomes a link to its lesson.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, index) => {
    const [, law] = /^sumwise laws ([a-z-]+)$/.exec(part) ?? [];
    return index % 2 === 0 ? part : law ? lawLink(law) : make("code", {}, part);
  });
}

/** @param {string} law */
function lawLink(law) {
  return make("a", { href: `#laws=${law}` }, law);
}
