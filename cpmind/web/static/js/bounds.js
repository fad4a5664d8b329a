// The table of bounds: what the certificates prove, beside what the thesis gave.

import { bounds } from "./api.js";
import { fill, h, paragraphs, problem } from "./dom.js";
import { GAMES } from "./settings.js";

const COLUMNS = [
  ["true", "certain", "the last code is played"],
  ["", "identify", "one code is left"],
  ["honest", "hit", "the code is guessed"],
  ["thesis", "Thesis", "its ending is not known"],
];
const NOTES = [
  "The columns are cpmind’s three endings. Under certain and identify even a winning score may " +
    "be a lie, and identify always takes one guess less. Under hit a win is never hidden or faked.",
  "† Its evidence was checked too, but is too large or too slow to come with cpmind. " +
    "The files beside it prove less.",
  "The thesis is Li-Te Huang, “On the study of deductive games with lies”, 2005. Its abstract " +
    "does not say when a game ends, so its figures may belong to any column, or to none.",
];

export class Bounds {
  content = h("div");

  constructor(root) {
    root.append(this.content);
  }

  async enter() {
    const check = ["Download a strategy or a refutation, and ", h("code", "cpmind verify FILE")];
    const notes = h(".notes.muted", paragraphs([[check, " checks it."], ...NOTES]));
    try {
      fill(this.content, h(".card.wide", table(await bounds())), notes);
    } catch (error) {
      const trouble = problem(error, () => this.enter());
      fill(this.content, h(".card", trouble));
    }
  }
}

function table(rows) {
  const ends = rows
    .flatMap(({ lower, upper, thesis }) => [lower, upper, ...(thesis ?? [])])
    .filter(Boolean);
  const axis = [Math.min(...ends), Math.max(...ends) + 1];
  const heading = ([kind, title, note]) =>
    h("th", { scope: "col" }, kind && h(`i.swatch.chart.${kind}`), title, h("small", note));
  const head = h("tr", h("th", { scope: "col" }, "Lies"), COLUMNS.map(heading), h("td.chart"));
  const games = [...Map.groupBy(rows, ({ game }) => game)].map(([game, own]) => {
    const { title, pegs, colors, repeats } = GAMES[game];
    const rules = `${pegs} pegs from ${colors} symbols, ${repeats ? "which may repeat" : "all different"}`;
    const lines = [...Map.groupBy(own, ({ lies }) => lies)].map((it) => line(...it, axis));
    const name = h("th", { scope: "rowgroup", colspan: 6 }, title, h("small", rules));
    return h("tbody", h("tr", name), lines);
  });
  return h("table.bounds", h("thead", head), games);
}

function line(lies, rows, axis) {
  const [certain, hit] = ["certain", "hit"].map((ending) =>
    rows.find((row) => row.ending === ending),
  );
  const proved = [certain, null, hit ?? (lies ? null : certain)]; // with no lies those two are one
  const ranges = proved.map(
    (row) => row && [row.unshipped_lower ?? row.lower, row.unshipped_upper ?? row.upper],
  );
  ranges[1] = ranges[0]?.map((end) => end && end - 1);
  ranges.push(certain?.thesis);
  const cell = (ends, index) => {
    let text = ends ? between(...ends) : "–";
    if (proved[index]?.unshipped_lower) text = text.replace(/\d+/, "$&†");
    if (proved[index]?.unshipped_upper) text = text.replace(/\d+$/, "$&†");
    const value = h(index < proved.length && ends ? "span.value" : "span.muted", text);
    return h("td", value, h("span.files", proved[index]?.certificates.map(link)));
  };
  const spans = ranges.map(
    (ends, at) => ends && COLUMNS[at][0] && span(COLUMNS[at][0], ends, axis),
  );
  const chart = h(".axis", { "aria-hidden": "true", "--steps": axis[1] - axis[0] + 1 }, spans);
  return h("tr", h("th", { scope: "row" }, lies), ranges.map(cell), h("td.chart", chart));
}

function between(lower, upper) {
  if (lower === upper) return `${lower}`;
  return upper === null ? `≥ ${lower}` : lower === null ? `≤ ${upper}` : `${lower}–${upper}`;
}

function span(kind, [lower, upper], [first, last]) {
  const columns = { "--from": (lower ?? first) - first + 1, "--to": (upper ?? last) - first + 2 };
  const bar = `span.span.${kind}.${upper === null ? "open" : ""}`;
  return h(bar, columns, h("span", between(lower, upper)));
}

function link({ name, bytes }) {
  const title = `${name}, ${Math.ceil(bytes / 1000)} kB`;
  const kind = name.includes("at-most") ? "strategy" : "refutation";
  return h("a", { href: `api/certificates/${name}`, download: name, title }, kind);
}
