// The table of bounds: what the certificates prove, beside what the thesis gave.

import { bounds } from "./api.js";
import { h, problem } from "./dom.js";
import { gameTitle } from "./settings.js";

const HEADINGS = ["Game", "Lies", "cpmind", "Thesis"];
const NOTES = [
  "A game ends when one code is left and it was the last guess; even a winning score may be a " +
    "lie. With honest wins it ends when the code is guessed, which never takes longer.",
  "Mastermind has 4 pegs of 6 colours. The AB game (Bulls and Cows) has 4 different digits of 10.",
  "The thesis is Li-Te Huang, “On the study of deductive games with lies”, 2005. Its " +
    "abstract does not say whether a win may be lied about.",
];

export class Bounds {
  constructor(root) {
    const check = h(
      "p",
      "Download a certificate, and ",
      h("code", "cpmind verify FILE"),
      " checks it.",
    );
    const notes = h(
      ".notes.muted",
      check,
      NOTES.map((note) => h("p", note)),
    );
    bounds().then(
      (rows) => root.append(h(".card.wide", table(rows)), notes),
      (error) => root.append(problem(error)),
    );
  }
}

function table(rows) {
  const ends = rows
    .flatMap(({ lower, upper, thesis }) => [lower, upper, ...(thesis ?? [])])
    .filter(Boolean);
  const axis = [Math.min(...ends), Math.max(...ends) + 1];
  const heading = (text, kind = "") => h(`th.${kind}`, { scope: "col" }, text);
  const key = [h("i.swatch.true"), "cpmind", h("i.swatch"), "thesis"];
  return h(
    "table.bounds",
    h(
      "thead",
      h(
        "tr",
        HEADINGS.map((text) => heading(text)),
        heading(key, "chart"),
        heading("Evidence"),
      ),
    ),
    h(
      "tbody",
      rows.map((row) => line(row, axis)),
    ),
  );
}

function line({ game, lies, ending, lower, upper, thesis, certificates }, axis) {
  const spans = [span("true", [lower, upper], axis), thesis && span("", thesis, axis)];
  return h(
    "tr",
    h("th", { scope: "row" }, gameTitle(game), ending === "hit" && h("small", "honest wins")),
    h("td", lies),
    h("td.value", between(lower, upper)),
    h("td", thesis ? between(...thesis) : "–"),
    h("td.chart", h(".axis", { "aria-hidden": "true", "--steps": axis[1] - axis[0] + 1 }, spans)),
    h("td.files", certificates.map(link)),
  );
}

function between(lower, upper) {
  if (lower === upper) return `${lower}`;
  return upper === null ? `≥ ${lower}` : lower === null ? `≤ ${upper}` : `${lower}–${upper}`;
}

function span(kind, [lower, upper], [first, last]) {
  const columns = { "--from": (lower ?? first) - first + 1, "--to": (upper ?? last) - first + 2 };
  return h(
    `span.span.${kind}.${upper === null ? "open" : ""}`,
    columns,
    h("span", between(lower, upper)),
  );
}

function link({ name, bytes }) {
  const title = `${name}, ${Math.ceil(bytes / 1000)} kB`;
  const kind = name.includes("at-most") ? "strategy" : "refutation";
  return h("a", { href: `api/certificates/${name}`, download: name, title }, kind);
}
