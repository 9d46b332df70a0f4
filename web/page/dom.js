// Small helpers over the DOM. Text goes in as text nodes, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Replaces part of a field as typing would, so that it can be undone.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} text
 */
export function type(field, text, start = field.selectionStart, end = field.selectionEnd) {
  field.focus({ preventScroll: true });
  field.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

/**
 * Marks the one link of a list that leads to what is shown.
 * @param {Iterable<HTMLAnchorElement>} links
 * @param {string} hash
 */
export function markCurrent(links, hash) {
  for (const link of links) link.ariaCurrent = link.hash === hash ? "page" : null;
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  const box = find("toast", HTMLElement);
  box.textContent = message;
  window.clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => box.replaceChildren(), 3000);
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`${what} copied`);
  } catch {
    toast("This browser doesn't allow copying here");
  }
}
