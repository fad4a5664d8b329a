// Choosing a game: the form of either role, and the chips of the shipped strategies.

import { bounds } from "./api.js";
import { button, counted, fill, form, h, numbered, segments, select } from "./dom.js";

export const GAMES = {
  mastermind: { title: "Mastermind", pegs: 4, colors: 6, repeats: true },
  super: { title: "Super: 5 pegs of 8", pegs: 5, colors: 8, repeats: true },
  ab: { title: "Bulls and Cows", pegs: 4, colors: 10, repeats: false },
};
export const ENDINGS = [
  ["certain", "certain: the last code is played"],
  ["hit", "hit: the code is guessed"],
  ["identify", "identify: one code is left"],
];

export const REPEATS = Object.entries({ yes: "Allowed", no: "None" });
export const COUNTED = Object.entries({ "black-white": "Both counts", black: "Exact only" });
export const titles = (games) => Object.entries(games).map(([name, { title }]) => [name, title]);

/** A chip for each shipped strategy that is `wanted`. Its kind is a game, lies and an ending. */
export class StrategyChips {
  kinds = [];
  chips = new Map();

  constructor(name, choose, { wanted = () => true, extra = () => null } = {}) {
    Object.assign(this, { choose, wanted, extra });
    this.element = h(".chips", { role: "group", "aria-label": name });
  }

  /** Press the chip of a kind, if any. A list that could not be had is asked for again. */
  async mark(kind) {
    this.kind = kind;
    await (this.asked ??= this.offer().catch(() => (this.asked = null)));
    const same = (row) => ["game", "lies", "ending"].every((it) => row[it] === this.kind?.[it]);
    for (const [row, chip] of this.chips) chip.setAttribute("aria-pressed", same(row));
  }

  async offer() {
    this.kinds = (await bounds()).filter((row) => row.own_strategy);
    for (const row of this.kinds.filter(this.wanted)) {
      const { game, lies, ending } = row;
      const title = `${GAMES[game].title}, ${lies ? counted(lies, "lie") : "no lies"}`;
      const label = [title, ending === "hit" && ", ending hit", this.extra(row)];
      this.chips.set(
        row,
        button(label, () => this.choose({ game, lies, ending })),
      );
    }
    fill(this.element, [...this.chips.values()]);
  }
}

export class Settings {
  /** `opponent` is the field that names the codemaker or the rule. */
  constructor(opponent, { onchange, onsubmit }) {
    this.custom = h(
      ".fields",
      select("Pegs", "pegs", numbered(1, 6)),
      select("Colours", "colors", numbered(2, 10)),
      select("Repeats", "repeats", REPEATS),
      select("Scores", "feedback", COUNTED),
    );
    const changed = () => {
      this.set({});
      this.note.textContent = "";
      onchange();
    };
    this.form = form(
      "stack",
      onsubmit,
      { onchange: changed },
      segments("Game", "game", [...titles(GAMES), ["custom", "Other"]]),
      this.custom,
      h(".fields", segments("Lies, at most", "lies", numbered(0, 3)), opponent),
      select("The game ends when", "ending", ENDINGS),
      (this.note = h("p.muted", { role: "status" })),
      h("button", "Start a new game"),
    );
    this.set({ game: "mastermind", lies: 1, pegs: 4, colors: 6 });
  }

  get values() {
    return Object.fromEntries(new FormData(this.form));
  }

  set(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.form.elements[name];
      const offered = [...(field?.options ?? field ?? [])].some((it) => it.value === `${value}`);
      if (offered) field.value = value;
    }
    this.custom.hidden = this.values.game !== "custom";
  }
}

/** The values of the form that would start another game of this one's kind. */
export function valuesOf({ game: { pegs, symbols, repeats, feedback, lies }, ending, opponent }) {
  const shape = { pegs, colors: symbols.length, repeats };
  const fits = (name) => Object.entries(shape).every(([key, it]) => GAMES[name][key] === it);
  const game = (feedback === "black-white" && Object.keys(GAMES).find(fits)) || "custom";
  const rules = { repeats: repeats ? "yes" : "no", feedback, lies, ending };
  return { game, ...shape, ...rules, codemaker: opponent, rule: opponent };
}

/** The body of the request for a new game, from the values of the form. */
export function gameRequest({ game, lies, ending, ...own }) {
  const custom = { pegs: +own.pegs, colors: +own.colors, repeats: own.repeats === "yes" };
  const { pegs, colors, repeats } = GAMES[game] ?? custom;
  const feedback = GAMES[game] ? "black-white" : own.feedback;
  return { pegs, colors, repeats, feedback, lies: +lies, ending };
}
