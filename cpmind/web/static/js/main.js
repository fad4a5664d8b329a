// Which section shows, who gets the keys, and the theme.

import { address } from "./address.js";
import { remembered } from "./api.js";
import { Bounds } from "./bounds.js";
import { Breaker } from "./breaker.js";
import { Explorer } from "./explorer.js";
import { Keeper } from "./keeper.js";
import { Solver } from "./solver.js";
import { guardTaps } from "./taps.js";

const SECTIONS = new Map([
  ["break", Breaker],
  ["keep", Keeper],
  ["solve", Solver],
  ["explore", Explorer],
  ["bounds", Bounds],
]);
const opened = new Map();

function currentName() {
  const { name } = address();
  return SECTIONS.has(name) ? name : "break";
}

/** A section is built when it is first needed, and then keeps its state. */
function section(name) {
  if (!opened.has(name)) opened.set(name, new (SECTIONS.get(name))(document.getElementById(name)));
  return opened.get(name);
}

function route() {
  const name = currentName();
  for (const link of document.querySelectorAll("nav a")) {
    const here = link.hash === `#${name}`;
    document.querySelector(link.hash).hidden = !here;
    link.setAttribute("aria-current", here && "page");
    if (here) document.title = `${link.textContent} · cpmind`;
  }
  section(name).enter(address().params);
  scrollTo(0, 0);
}

/** Keys go to the section, unless the focused control has its own use for them. */
function passKey(event) {
  const { target, key } = event;
  if (event.altKey || target.closest("textarea, input:not([type=radio]), dialog")) return;
  if ((event.ctrlKey || event.metaKey) && currentName() !== "solve") return;
  if (event.repeat && !/^(Backspace|Arrow)/.test(key)) return;
  if (key === "Enter" && target.matches("a, button, summary, .side input")) return;
  if (key === " " && target.matches("button, summary, input")) return;
  if (key.startsWith("Arrow") && target.matches("input")) return;
  const sought = ({ text }) => text.startsWith(key);
  if (target.options && (!/^(\d|Enter)$/.test(key) || [...target.options].some(sought))) return;
  const current = section(currentName());
  if (current.view && current.key(event)) event.preventDefault();
}

function setUpTheme() {
  const memory = remembered("dark");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const toggle = document.querySelector("#theme");
  let chosen = memory.get();
  const apply = () => {
    const dark = chosen ?? system.matches;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    toggle.setAttribute("aria-pressed", dark);
  };
  toggle.addEventListener("click", () => {
    chosen = !(chosen ?? system.matches);
    memory.set(chosen);
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

addEventListener("hashchange", () => {
  route();
  document.getElementById(`${currentName()}-title`).focus({ preventScroll: true });
});
document.addEventListener("keydown", passKey);
// Who has picked from a list by pointer means the next keys for the game.
let pointed = null;
addEventListener("pointerdown", ({ target }) => (pointed = target.closest("select")));
addEventListener("keydown", () => (pointed = null));
addEventListener("change", ({ target }) => target === pointed && target.blur());
guardTaps();
setUpTheme();
route();
