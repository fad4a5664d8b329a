// You keep the code, and cpmind breaks it.

import { remembered, strategies } from "./api.js";
import { button, card, counted, figure, fill, h, number, range, segments, select } from "./dom.js";
import { ROWS_SHOWN, code, emptyRows, playedRow, row, scoreText, trueScore } from "./pegs.js";
import { kindTitle } from "./settings.js";
import { Table } from "./table.js";

const RULES = [
  ["certified", "Certified"],
  ["auto", "Best at hand"],
  ["minimax", "Minimax (Knuth)"],
  ["squares", "Squares (Irving)"],
  ["entropy", "Entropy"],
  ["parts", "Most parts (Kooi)"],
  ["first", "First that fits"],
  ["random", "Random that fits"],
];

export class Keeper extends Table {
  mending = null; // the number of the row
  certified = [];
  challenges = new Map(); // a row of the table of bounds, to its button
  entry = h("form.entry", { tabindex: 0, "aria-label": "Type a score, then Enter" });
  own = h("input", { inputmode: "numeric", autocomplete: "off", maxlength: 20 });
  ownNote = h("p.muted");
  ownMemory = remembered("own");

  constructor(root) {
    super(root, "keep", select("cpmind’s rule", "rule", RULES));
    this.entry.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.own.value = this.ownMemory.get() ?? "";
    this.own.addEventListener("input", () => {
      this.ownMemory.set(this.own.value);
      if (this.view) this.draw();
    });
    this.own.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.focus();
    });
    const challenges = h(".chips", { role: "group", "aria-label": "Challenges" });
    root.append(challenges);
    this.open(
      card("Help with scoring", h("label.field", h("span", "Your code"), this.own), this.ownNote),
    );
    strategies().then(
      (rows) => {
        this.certified = rows;
        const lying = this.certified.filter(({ lies, ending }) => lies && ending === "certain");
        this.challenges = new Map(lying.map((kind) => [kind, this.challenge(kind)]));
        fill(challenges, [...this.challenges.values()]);
        this.markChallenge();
      },
      () => challenges.remove(),
    );
  }

  challenge(kind) {
    const { game, lies, ending, upper } = kind;
    return button([kindTitle(kind), h("b", `in ${upper}`)], () => {
      this.settings.set({ game, lies, ending, rule: "certified" });
      this.start().then(() => this.focus());
    });
  }

  settingsChanged() {
    const { game, lies, rule } = this.settings.values;
    const shipped = this.certified.some((kind) => kind.game === game && kind.lies === +lies);
    if (rule === "certified" && !shipped) this.settings.set({ rule: "auto" });
    super.settingsChanged();
  }

  markChallenge() {
    const { game, lies, ending, rule } = this.begunWith ?? {};
    for (const [kind, chip] of this.challenges) {
      const same = kind.game === game && kind.lies === +lies && kind.ending === ending;
      chip.setAttribute("aria-pressed", same && rule === "certified");
    }
  }

  reset() {
    this.begunWith = this.settings.values;
    this.markChallenge();
  }

  show(view) {
    this.mending = null;
    super.show(view);
  }

  /** The player's code, if they have typed one. It is never sent to the server. */
  get secret() {
    const { pegs, symbols, repeats } = this.view.game;
    const typed = [...this.own.value.normalize("NFKC").replace(/[\s,]/g, "")];
    const fits = typed.length === pegs && typed.every((symbol) => symbols.includes(symbol));
    return fits && (repeats || new Set(typed).size === pegs) ? typed : null;
  }

  flagAt(place) {
    const { game, rows, suspects } = this.view;
    if (!this.secret) return suspects?.includes(place) ? { word: "Suspect" } : this.lieAt(place);
    const { guess, score } = rows[place - 1];
    const truth = trueScore(game, this.secret, guess);
    return `${truth}` === `${score}` ? null : { word: "Lie", score: truth };
  }

  drawRows() {
    const { game, rows, guess, bound } = this.view;
    const played = rows.map((one, index) => {
      const place = index + 1;
      const mend = button("Mend", () => this.mend(place), "mend", {
        "aria-label": `Mend row ${place}`,
      });
      const drawn = playedRow(game, one, place, this.flagAt(place), mend);
      drawn.classList.toggle("current", place === this.mending);
      return drawn;
    });
    const asked =
      guess && row(this.mending ? "asked" : "asked.current", rows.length + 1, code(game, guess));
    const next = rows.length + (guess ? 2 : 1);
    return [played, asked, emptyRows(game, next, Math.min(bound ?? ROWS_SHOWN, ROWS_SHOWN))];
  }

  drawEntry() {
    const { game, rows, over } = this.view;
    const guess = this.mending ? rows[this.mending - 1].guess : this.view.guess;
    this.drawOwnNote();
    if (!guess) {
      const help = "Type it under “Help with scoring” to see the wrong scores.";
      const stuck = h(
        "p.muted",
        "Mend a row, or undo. ",
        !this.secret && `Sure of your code? ${help}`,
      );
      const doubt = !this.secret && h("p.muted", `Not your code? ${help}`);
      return fill(this.entry, over ? [this.playAgain(), doubt] : stuck);
    }
    const counts = range(game.pegs + 1).map((count) => [count, count]);
    const half = (name, label) => segments([h(`i.mark.${name}`), label], name, counts);
    const truth = this.secret && trueScore(game, this.secret, guess);
    fill(
      this.entry,
      h(
        ".fields",
        half("exact", "Exact"),
        game.feedback !== "black" && half("misplaced", "Misplaced"),
      ),
      h(
        ".actions",
        this.mending && button("Cancel", () => this.mend(null)),
        truth && button(`Truth: ${scoreText(game, truth)}`, () => this.submit(truth)),
        h("button.primary", this.mending ? `Mend row ${this.mending}` : "Answer"),
      ),
      h("p.keys", "Type each count, then ", h("kbd", "Enter"), ". ", h("kbd", "U"), " undoes."),
    );
    this.typed = 0;
  }

  drawOwnNote() {
    const { game, rows } = this.view;
    const wrong = rows.filter((_, index) => this.flagAt(index + 1)).length;
    const excess = wrong > game.lies ? ", which is too many: mend a row" : "";
    const { pegs, symbols, repeats } = game;
    this.ownNote.textContent = this.secret
      ? `You have given ${counted(wrong, "wrong score")}${excess}.`
      : `${pegs} digits from ${symbols[0]} to ${symbols.at(-1)}${repeats ? "" : ", all different"}. ` +
        "Optional: it shows you each true score, and never leaves this browser.";
  }

  figures() {
    const { candidates, bound, rows } = this.view;
    return [
      figure(number(candidates), candidates === 1 ? "code fits" : "codes fit"),
      figure(rows.length, rows.length === 1 ? "guess scored" : "guesses scored"),
      figure(bound ?? "–", bound ? "always suffice" : "no proved bound"),
    ];
  }

  news() {
    const { guess, rows } = this.view;
    return guess && `Guess ${rows.length + 1}: ${guess.join(" ")}.`;
  }

  /** The radio groups of the score, which are one with black feedback, and none after the end. */
  get halves() {
    return [this.entry.elements.exact, this.entry.elements.misplaced].filter(Boolean);
  }

  /** Return whether the key was used. */
  key({ key }) {
    const { halves } = this;
    if (key.toLowerCase() === "u") this.move("undo");
    else if (key === "Escape" && this.mending) this.mend(null);
    else if (!halves.length) return false;
    else if (key === "Enter") this.submit();
    else if (key === "Backspace") this.drawEntry();
    else if (/^\d$/.test(key)) this.type(key);
    else return false;
    this.focus();
    return true;
  }

  /** A digit that is too large still takes its place, or the next would land in the wrong half. */
  type(digit) {
    const half = this.halves[this.typed++ % this.halves.length];
    for (const radio of half) radio.checked = radio.value === digit;
  }

  mend(place) {
    this.mending = place;
    this.draw();
    if (place)
      this.halves.forEach((half, index) => (half.value = this.view.rows[place - 1].score[index]));
    this.focus();
  }

  submit(score = this.chosen()) {
    if (this.root.hasAttribute("aria-busy")) return; // the next guess has not been seen yet
    if (score) this.move("score", { score, row: this.mending ?? this.view.rows.length + 1 });
    else this.complain(new Error("choose each count first"));
  }

  chosen() {
    const values = this.halves.map((half) => half.value);
    if (values[1] === "" && this.typed < 2 && values[0] >= this.view.game.pegs - 1) values[1] = "0";
    return values.includes("") ? null : [+values[0], values.length > 1 ? +values[1] : null];
  }
}
