// Shows the view that the address names: `#check=TEXT`, `#derive`, `#laws=NAME` or `#practice=LAW`.

import * as check from "./check.js";
import * as derive from "./derive.js";
import { find, markCurrent, toast } from "./dom.js";
import { Engine } from "./engine.js";
import * as laws from "./laws.js";
import * as practice from "./practice.js";

const views = new Map(Object.entries({ check, derive, laws, practice }));

function route() {
  const [[asked, argument] = []] = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const name = asked && views.has(asked) ? asked : "check";
  for (const other of views.keys()) find(`${other}-view`, HTMLElement).hidden = other !== name;
  markCurrent(document.querySelectorAll("header a"), `#${name}`);
  return views.get(name)?.show(name === asked && location.hash.includes("=") ? argument : undefined);
}

window.onunhandledrejection = (event) => toast(`Something went wrong: ${event.reason.message}`);

const catalogue = await new Engine().ask("catalogue", null);
if (catalogue) for (const view of views.values()) view.start(catalogue);
window.onhashchange = route;
await route();
