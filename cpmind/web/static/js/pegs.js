// Pegs, scores and rows. A peg always shows its symbol, and the two marks differ in shape.

import { button, counted, h, range } from "./dom.js";

export const ROWS_SHOWN = 7; // before any is played
const MOST_MARKS = 8;

const MARKS = { "-": "absent", Y: "elsewhere", G: "in-place" };
const FLAGS = { Suspect: "flagged", Trusted: "trusted" }; // any other word says that it is false
// prettier-ignore
const INITIALS = new Map(Object.entries({
  red: "R", blue: "B", yellow: "Y", green: "G", purple: "P", orange: "O",
  cyan: "C", pink: "Pk", brown: "Br", grey: "Gy", white: "W", black: "K",
}));

export const COLOURS = [...INITIALS.keys()];

/** What a peg shows: its symbol, but of a colour's name just the initial. */
export const label = (symbol) => INITIALS.get(symbol.toLowerCase()) ?? symbol;
export const nextMark = (mark) => ({ "-": "Y", Y: "G", G: "-" })[mark];
export const isWin = (game, given) => `${given}` === `${game.win}`;
export const caption = (game) => h("p.caption", game.legend.join(" "));
export const percent = ({ words, of }) =>
  `${Math.min(Math.max(Math.round((100 * words) / of), 1), 99)}%`;
const tiled = (game) => game.feedback === "marks";

/** In a game of marks a peg is a tile, whose colour and shape are those of its `mark`. */
export function peg(game, symbol, mark) {
  if (tiled(game)) return h(`span.peg.tile.${MARKS[mark] ?? ""}`, label(symbol));
  const colour = game.colours[game.symbols.indexOf(symbol)] ?? "hole";
  return h(`span.peg.${colour}`, { title: label(symbol) !== symbol && symbol }, label(symbol));
}

export const hole = (game, text = "") => h(`span.peg.hole.${tiled(game) ? "tile" : ""}`, text);

export function code(game, symbols, size = "") {
  const pegs = symbols.map((symbol) => peg(game, symbol));
  return h(`span.code.${size}`, { role: "img", "aria-label": symbols.join(" ") }, pegs);
}

/** The tiles of a row, with a tag on each that the `odds` doubt. A tap calls `turn(place)`. */
function tiles(game, { guess, score: [marks] }, { turn, odds = [] }) {
  const tile = (symbol, place) => {
    const doubt = odds.find((it) => it.place === place + 1);
    const sure = doubt?.words === doubt?.of;
    const tag = doubt && h(`span.truth.${MARKS[doubt.mark]}`, sure ? "false" : percent(doubt));
    const whom = sure ? "False" : `False for ${doubt.words} of ${doubt.of} words`;
    const state = {
      "aria-label": `${symbol}, ${MARKS[marks[place]]}`,
      title: doubt && `${whom}: truly ${MARKS[doubt.mark]}`,
    };
    return button([peg(game, symbol, marks[place]), tag], () => turn(place), "slot.again", state);
  };
  return h("span.code", guess.map(tile));
}

/** Of a list that is longer than the screen, keep in sight the row that matters most. */
export function pin(list) {
  const kinds = [".played:is(.current, .chosen)", ".false", ".flagged"];
  const rows = kinds.map((it) => list.querySelector(it));
  rows.find(Boolean)?.classList.add("pinned");
}

export function codeList(game, codes) {
  const items = codes.map((symbols) => h("li", code(game, symbols, "small")));
  return h("ul.codes", items);
}

export function holes(game, text) {
  const pegs = range(game.pegs).map(() => hole(game, text));
  return h("span.code", { "aria-hidden": "true" }, pegs);
}

/** A score is [total], [marks] or [exact, misplaced], with null for a count that is not known. */
export function scoreText(game, given) {
  const [first, second] = given.map((part) => part ?? "?");
  if (game.announces_win && isWin(game, given)) return "win";
  return game.feedback === "black-white" ? `${first}A${second}B` : `${first}`;
}

export function scoreWords(game, [exact, misplaced]) {
  const rest = game.feedback === "black" ? "" : `, ${misplaced ?? "unknown"} misplaced`;
  return `${exact ?? "unknown"} exact${rest}`;
}

export function score(game, given) {
  if (!game.feedback.startsWith("black"))
    return h("span.score", h("span.tally", scoreText(game, given)));
  const [exact, misplaced] = given ?? [0, 0];
  const kind = (index) => (index < exact ? "exact" : index < exact + misplaced ? "misplaced" : "");
  const marks = h(
    "span.marks",
    { "--columns": Math.ceil(game.pegs / 2) },
    range(Math.min(game.pegs, MOST_MARKS)).map((index) => h(`i.mark.${kind(index)}`)),
  );
  const named = given ? { role: "img", "aria-label": scoreWords(game, given) } : {};
  const text = h("span.tally", given && scoreText(game, given));
  return h("span.score", named, game.pegs <= MOST_MARKS && marks, text);
}

export function trueScore(game, secret, guess) {
  const times = (symbols, symbol) => symbols.filter((other) => other === symbol).length;
  const exact = secret.filter((symbol, place) => symbol === guess[place]).length;
  const shared = game.symbols.map((symbol) =>
    Math.min(times(secret, symbol), times(guess, symbol)),
  );
  return [exact, game.feedback === "black" ? null : shared.reduce((a, b) => a + b) - exact];
}

export function row(kind, place, ...cells) {
  return h(`li.row.${kind}`, h("span.place", place), cells);
}

/** A row that was played. A `flag` is its verdict in a word, with the true score if known. */
export function playedRow(game, played, place, flag, action, tiling) {
  const truth = flag?.score && !tiled(game) && h("span", `truly ${scoreText(game, flag.score)}`);
  const left = "left" in played && h("span.left", counted(played.left, "code"));
  const note = flag
    ? h("span.flag", flag.word && [h("b", flag.word), " "], truth, flag.odds)
    : left;
  const pegs = tiled(game) ? tiles(game, played, tiling) : code(game, played.guess);
  const given = !tiled(game) && score(game, played.score);
  const kind = flag?.word ? (FLAGS[flag.word] ?? "flagged.false") : "";
  return row(`played.${kind}`, place, pegs, given, note, action);
}

/** The button at the end of a row. `does` is its label for a screen reader, up to the row. */
export const endButton = (text, place, action, does = text) =>
  button(text, () => action(place), "mend", { "aria-label": `${does} row ${place}` });

/** Empty rows from `first` to `last`, which show the room that is left. */
export function emptyRows(game, first, last) {
  return range(Math.max(0, last - first + 1)).map((index) => {
    const empty = row("empty", first + index, holes(game), score(game, null));
    empty.setAttribute("aria-hidden", "true");
    return empty;
  });
}
