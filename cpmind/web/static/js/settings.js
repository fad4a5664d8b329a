// The form that sets up a game, in either role.

import { counted, h, range, segments, select } from "./dom.js";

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

/** Name a row of the table of bounds. */
export function kindTitle({ game, lies, ending }) {
  const honest = ending === "hit" ? ", ending hit" : "";
  return `${GAMES[game].title}, ${lies ? counted(lies, "lie") : "no lies"}${honest}`;
}

const numbers = (low, high) => range(high - low + 1).map((index) => [low + index, low + index]);

export class Settings {
  /** `opponent` is the field that names the codemaker or the rule. */
  constructor(opponent, { onchange, onsubmit }) {
    const games = Object.entries(GAMES).map(([name, { title }]) => [name, title]);
    this.custom = h(
      ".fields",
      select("Pegs", "pegs", numbers(1, 6)),
      select("Colours", "colors", numbers(2, 10)),
      select("Repeats", "repeats", [
        ["yes", "Allowed"],
        ["no", "None"],
      ]),
      select("Scores", "feedback", [
        ["black-white", "Both counts"],
        ["black", "Exact only"],
      ]),
    );
    this.form = h(
      "form.stack",
      segments("Game", "game", [...games, ["custom", "Other"]]),
      this.custom,
      h(".fields", segments("Lies, at most", "lies", numbers(0, 3)), opponent),
      select("The game ends when", "ending", ENDINGS),
      (this.note = h("p.muted", { role: "status" })),
      h("button", "Start a new game"),
    );
    this.form.addEventListener("change", () => {
      this.set({});
      this.note.textContent = "";
      onchange();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      onsubmit();
    });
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
