// Buttons for the signs that keyboards lack.

import { make, type } from "./dom.js";

/** What each button types, its name, and its face if that differs. */
const SYMBOLS = [
  ["Σ", "sum"],
  ["²", "squared", "x²"],
  ["ᵢ", "subscript i", "xᵢ"],
  ["ⱼ", "subscript j", "xⱼ"],
  ["\u0304", "bar", "x̄"],
  ["·", "times"],
  ["√", "square root"],
  ["∂", "partial derivative"],
  ["ᵀ", "transpose", "Aᵀ"],
  ["⁻¹", "inverse", "A⁻¹"],
  ["≥", "at least"],
  ["≠", "not equal"],
  ["⟺", "equivalent to"],
];

/**
 * Fills a toolbar, which is one stop for Tab; the arrow keys move within it.
 * @param {HTMLElement} toolbar
 * @param {(HTMLInputElement | HTMLTextAreaElement)[]} fields The buttons type in whichever last had the focus.
 */
export function addSymbols(toolbar, ...fields) {
  let field = fields[0];
  for (const each of fields) {
    each.addEventListener("focus", () => (field = each));
    Object.assign(each, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  }
  const buttons = SYMBOLS.map(([sign, name, face], index) => {
    const button = make("button", { type: "button", title: name, ariaLabel: name }, face ?? sign);
    button.tabIndex = index ? -1 : 0;
    // Keeping the focus in the field keeps a phone's keyboard open.
    button.onmousedown = (event) => event.preventDefault();
    button.onclick = () => type(field, sign);
    button.onkeydown = ({ key }) => {
      const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      if (step) buttons.at((index + step) % buttons.length)?.focus();
    };
    button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
    return button;
  });
  Object.assign(toolbar, { role: "toolbar", ariaLabel: "Symbols" }).append(...buttons);
}
