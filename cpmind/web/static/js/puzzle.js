// What Solve is asked about: pasted `text`, the rules that are set, and `rows` once one is tapped.
//
// Taps never touch the text. It is `loose` when it no longer describes the game, and is not sent.

import { COLOURS } from "./pegs.js";
import { GAMES } from "./settings.js";

const NUMBERS = ["lies", "pegs", "false_marks", "max_slip"];
const OF_A_GAME = ["pegs", "repeats", "feedback", "false_marks", "hard", "codes", "refused"];
export const RULES = ["game", "lies", "symbols", "ending", "max_slip", "words", ...OF_A_GAME];
export const WORD_GAMES = {
  wordle: { title: "Wordle", pegs: 5 },
  fibble: { title: "Fibble", pegs: 5 },
};

const blanks = (names) => Object.fromEntries(names.map((name) => [name, ""]));
export const EMPTY = { ...blanks([...RULES, "text", "loose"]), rows: null };

export const hasRules = (puzzle) => RULES.some((name) => puzzle[name]);
export const withoutRules = (puzzle) => ({ ...puzzle, ...blanks(RULES) });

export const ownColours = ({ symbols }) => {
  const names = symbols.split(",");
  return names.every((name) => COLOURS.includes(name)) ? names : null;
};

export const sameButForRows = (one, other) =>
  Object.keys(EMPTY).every((name) => name === "rows" || one[name] === other[name]);

/** `lists` are the player's own, by their keys in a request. */
export function toRequest(puzzle, lists = {}) {
  const text = puzzle.loose ? "" : puzzle.text;
  const value = (name, it) => {
    if (name === "codes" || name === "refused") return it.trim().split(/\s*\n\s*/);
    if (name === "repeats" || name === "hard") return it === "yes";
    return NUMBERS.includes(name) ? +it : it;
  };
  const set = RULES.filter((name) => puzzle[name].trim());
  const rules = Object.fromEntries(set.map((name) => [name, value(name, puzzle[name])]));
  if (rules.words === "own") for (const key in lists) rules[key] = lists[key].codes;
  if (!rules.words || rules.words === "own" || rules.codes) rules.words = "auto";
  return { text, ...rules, likely: true, rows: puzzle.rows ?? (text.trim() ? null : []) };
}

/** In the address a row is "1122 1.0", with commas between longer symbols, and maybe "trusted" and "won". */
export function toParams({ rows, ...fields }) {
  const written = ({ guess, score, trusted, won }) => {
    const pegs = guess.every((it) => /^\w$/.test(it)) ? guess.join("") : `${guess},`;
    const facts = [trusted && "trusted", won && "won", won === false && "no-win"];
    return [pegs, score.join("."), ...facts.filter(Boolean)].join(" ");
  };
  const lines = rows ? (rows.length ? rows.map(written) : [""]) : [];
  return [...Object.entries(fields).filter(([, it]) => it), ...lines.map((it) => ["row", it])];
}

export function fromParams(params) {
  const read = (line) => {
    const [pegs, score = "", ...facts] = line.split(" ");
    return {
      guess: pegs.includes(",") ? pegs.split(",").filter(Boolean) : [...pegs],
      score: score.split(".").map((it) => (it === "" ? null : /^\d+$/.test(it) ? +it : it)),
      trusted: facts.includes("trusted"),
      won: facts.includes("won") || (facts.includes("no-win") ? false : null),
    };
  };
  const fields = Object.keys(EMPTY).map((name) => [name, params.get(name) ?? ""]);
  const rows = params.has("row") ? params.getAll("row").filter(Boolean).map(read) : null;
  return { ...Object.fromEntries(fields), rows };
}

/** Choose a named game. Rows of another length or kind of score cannot stay. */
export function withGame(puzzle, name, shown) {
  const [named, wordy] = [GAMES[name] ?? WORD_GAMES[name], name in WORD_GAMES];
  const colours = ownColours(puzzle);
  const chosen = { ...puzzle, ...blanks([...OF_A_GAME, "symbols"]), game: name };
  // The words that the player has chosen serve Wordle and Fibble alike.
  Object.assign(chosen, wordy ? { codes: puzzle.codes, ending: "" } : { words: "" });
  if (colours && !wordy)
    chosen.symbols = `${[...new Set([...colours, ...COLOURS])].slice(0, named?.colors ?? colours.length)}`;
  // Tapped rows speak for themselves, since their analysis may not have come yet.
  const row = puzzle.rows?.[0];
  const pegs = row?.guess.length ?? shown?.game.pegs;
  const marks = row ? /^[GY-]+$/.test(row.score[0]) : shown?.game.feedback === "marks";
  // With no name the text says what the game is, and with no text either it is Mastermind.
  const next = named ?? (toRequest(puzzle).text.trim() ? null : GAMES.mastermind);
  const unfit = next && pegs && (next.pegs !== pegs || wordy !== marks);
  return unfit ? { ...chosen, rows: null, text: "", loose: "" } : chosen;
}

/** Choose other symbols. If the rows use none of them, each peg takes the one in its position. */
export function withSymbols(puzzle, symbols, shown, rows) {
  const chosen = { ...puzzle, symbols: `${symbols}` };
  if (!rows.length || rows.some(({ guess }) => guess.some((it) => symbols.includes(it))))
    return chosen;
  const { game, ending, assumed } = shown;
  const renamed = (it) => symbols[game.symbols.indexOf(it)] ?? it;
  const rules = !puzzle.loose &&
    puzzle.text.trim() && {
      loose: "yes",
      pegs: `${game.pegs}`,
      repeats: game.repeats ? "" : "no",
      feedback: game.feedback,
      lies: assumed.includes("lies") ? "" : `${game.lies}`,
      ending: ending === "certain" ? "" : ending,
    };
  const redrawn = rows.map((row) => ({ ...row, guess: row.guess.map(renamed) }));
  return { ...chosen, ...rules, rows: redrawn };
}
