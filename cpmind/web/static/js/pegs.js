// Pegs, scores and rows. A peg always shows its symbol, and the two marks differ in shape.

import { counted, h, range } from "./dom.js";

export const ROWS_SHOWN = 7; // before any is played
const MOST_MARKS = 8;

export function peg(game, symbol) {
  const colour = game.colours[game.symbols.indexOf(symbol)] ?? "hole";
  return h(`span.peg.${colour}`, symbol);
}

export const hole = (text = "") => h("span.peg.hole", text);

export function code(game, symbols, size = "") {
  const pegs = symbols.map((symbol) => peg(game, symbol));
  return h(`span.code.${size}`, { role: "img", "aria-label": symbols.join(" ") }, pegs);
}

export function codeList(game, codes) {
  return h(
    "ul.codes",
    codes.map((symbols) => h("li", code(game, symbols, "small"))),
  );
}

export function holes(game, text) {
  return h(
    "span.code",
    { "aria-hidden": "true" },
    range(game.pegs).map(() => hole(text)),
  );
}

/** A score is [exact, misplaced], with null for a half that is not known. */
export function scoreText(game, [exact, misplaced]) {
  return game.feedback === "black" ? `${exact ?? "?"}` : `${exact ?? "?"}A${misplaced ?? "?"}B`;
}

export function scoreWords(game, [exact, misplaced]) {
  const rest = game.feedback === "black" ? "" : `, ${misplaced ?? "unknown"} misplaced`;
  return `${exact ?? "unknown"} exact${rest}`;
}

export function score(game, given) {
  const [exact, misplaced] = given ?? [0, 0];
  const kind = (index) => (index < exact ? "exact" : index < exact + misplaced ? "misplaced" : "");
  const marks = h(
    "span.marks",
    { "--columns": Math.ceil(game.pegs / 2) },
    range(Math.min(game.pegs, MOST_MARKS)).map((index) => h(`i.mark.${kind(index)}`)),
  );
  const label = given ? { role: "img", "aria-label": scoreWords(game, given) } : {};
  const text = h("span.tally", given && scoreText(game, given));
  return h("span.score", label, game.pegs <= MOST_MARKS && marks, text);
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
export function playedRow(game, played, place, flag, ...more) {
  const truth = flag?.score && h("span", `truly ${scoreText(game, flag.score)}`);
  const left = "left" in played && h("span.left", counted(played.left, "code"));
  const note = flag ? h("span.flag", h("b", flag.word), " ", truth) : left;
  const cells = [code(game, played.guess), score(game, played.score), note, more];
  const kind = !flag
    ? "played"
    : flag.word === "Suspect"
      ? "played.flagged"
      : "played.flagged.false";
  return row(kind, place, cells);
}

/** Empty rows from `first` to `last`, which show the room that is left. */
export function emptyRows(game, first, last) {
  return range(Math.max(0, last - first + 1)).map((index) => {
    const empty = row("empty", first + index, holes(game), score(game, null));
    empty.setAttribute("aria-hidden", "true");
    return empty;
  });
}
