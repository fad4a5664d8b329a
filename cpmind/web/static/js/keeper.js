// You keep the code, and cpmind breaks it.

import { button, card, counted, figure, fill, form, h, keysLine, select } from "./dom.js";
import { CountPad } from "./pads.js";
import { ROWS_SHOWN, code, emptyRows, isWin } from "./pegs.js";
import { playedRow, row, endButton, scoreText, trueScore } from "./pegs.js";
import { StrategyChips, valuesOf } from "./settings.js";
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

const NO_FALSE_WIN = "in this game a win is never hidden or faked";
const ENTRY = { tabindex: 0, "aria-label": "Type a score, then Enter" };

const digits = (text) => [...text.normalize("NFKC").replace(/[\s,]/g, "")];

/** Why what is typed as the player's code is no code, if it is not. */
function faultOf({ pegs, symbols, repeats }, typed) {
  const stranger = typed.find((symbol) => !symbols.includes(symbol));
  if (stranger) return `“${stranger}” is not one of the digits ${symbols[0]} to ${symbols.at(-1)}`;
  if (!repeats && new Set(typed).size < typed.length) return "in this game no digit may repeat";
  return typed.length === pegs
    ? null
    : `a code has ${counted(pegs, "digit")}, and this has ${typed.length}`;
}

export class Keeper extends Table {
  giveUpLabel = "End the game";
  /** The code that is typed while no game is open to it. */
  next = "";
  mending = null; // the number of the row
  strategies = new StrategyChips("Challenges", (kind) => this.challenge(kind), {
    wanted: ({ lies, ending }) => lies && ending === "certain",
    extra: ({ upper }) => h("b", `in ${upper}`),
  });
  entry = form("entry", () => this.submit(), ENTRY);
  own = h("input", { inputmode: "numeric", autocomplete: "off", maxlength: 20 });
  ownLabel = h("span", "Your code");
  ownNote = h("div");

  constructor(root) {
    super(root, "keep", select("cpmind’s rule", "rule", RULES));
    this.own.addEventListener("input", () => {
      if (this.closed) this.next = this.own.value;
      else this.kept.own = this.own.value;
      if (!this.view) return;
      this.remember();
      this.draw();
    });
    this.own.addEventListener("blur", () => this.view && this.drawOwnNote());
    this.own.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.focus();
    });
    root.append(this.strategies.element);
    this.strategies.mark(null);
    this.layOut(card("Help with scoring", h("label.field", this.ownLabel, this.own), this.ownNote));
  }

  challenge(kind) {
    this.settings.set({ ...kind, rule: "certified" });
    this.playAnew();
  }

  settingsChanged() {
    const { game, lies, rule } = this.settings.values;
    const { kinds } = this.strategies;
    const shipped = kinds.some((kind) => kind.game === game && kind.lies === +lies);
    if (rule === "certified" && kinds.length && !shipped) {
      this.settings.set({ rule: "auto" });
      this.settings.note.textContent =
        "No certificate for this game comes with cpmind, so it plays the best rule at hand.";
    }
    super.settingsChanged();
  }

  /** Whether a code that is typed now can only be for the next game. */
  get closed() {
    return !this.view || (this.view.over && !this.view.disputed);
  }

  handedOn() {
    return { own: this.closed ? this.next : this.view.rows.length ? "" : this.kept.own };
  }

  reset() {
    this.next = "";
  }

  show(view) {
    this.mending = null;
    this.pad = new CountPad(view.game);
    super.show(view);
    this.strategies.mark(view.opponent === "certified" ? valuesOf(view) : null);
  }

  /** The player's code, if they have typed one. It is never sent to the server. */
  get secret() {
    const typed = digits(this.kept.own ?? "");
    return faultOf(this.view.game, typed) ? null : typed;
  }

  get wrongRows() {
    return this.view.rows.map((_, index) => index + 1).filter((place) => this.flagAt(place));
  }

  /** One slip too many can leave a board that fits some other code. */
  get mistaken() {
    return this.secret && this.view.secret && `${this.view.secret}` !== `${this.secret}`;
  }

  /** The record must not count a wrong code as a win. It is told just that, and not the code. */
  dispute(disputed) {
    if (disputed && this.next) [this.kept.own, this.next] = [this.next, ""];
    if (!disputed) this.kept.own = this.view.secret.join("");
    this.move("dispute", { disputed });
  }

  get revealed() {
    return this.view.disputed || this.mistaken ? null : super.revealed;
  }

  says() {
    if (!this.mistaken) return super.says();
    const { game, secret } = this.view;
    const wrong = counted(this.wrongRows.length, "wrong score");
    const why =
      this.wrongRows.length > game.lies
        ? `for your code you gave ${wrong}, and the game allows ${game.lies || "none"}`
        : NO_FALSE_WIN;
    return [
      `I did not find your code, ${this.secret.join("")}.`,
      `Your scores led to ${secret.join("")}: ${why}. Mend a row to go on.`,
    ];
  }

  /** Whether a score hides or fakes a win in a game where no lie may. */
  barred(guess, score) {
    const { game, ending } = this.view;
    return (
      ending === "hit" && this.secret && isWin(game, score) !== (`${guess}` === `${this.secret}`)
    );
  }

  flagAt(place) {
    const { game, rows, suspects } = this.view;
    if (!this.secret) return suspects?.includes(place) ? { word: "Suspect" } : this.lieAt(place);
    const { guess, score } = rows[place - 1];
    const truth = trueScore(game, this.secret, guess);
    const word = this.barred(guess, score) ? "Not allowed" : "Lie";
    return `${truth}` === `${score}` ? null : { word, score: truth };
  }

  drawRows() {
    const { game, rows, guess, bound } = this.view;
    const played = rows.map((one, index) => {
      const place = index + 1;
      const mend = endButton("Mend", place, () => this.mend(place));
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
    const { id, game, rows, over, state, secret, disputed } = this.view;
    const guess = this.mending ? rows[this.mending - 1].guess : this.view.guess;
    this.drawOwnNote();
    if (!guess) {
      const help = "Type it under “Help with scoring” to see the wrong scores.";
      const sure = !this.secret && `Sure of your code? ${help}`;
      const stuck = h("p.muted", "Mend a row, or undo. ", sure);
      const claim = disputed ? "It is my code after all" : "That is not my code";
      const doubt = [
        secret &&
          (disputed || this.mistaken || !this.secret) &&
          button(claim, () => this.dispute(!disputed)),
        disputed && !this.secret && h("p.muted", `Which is it? ${help}`),
      ];
      const late = state === "playing" && button("Try again", () => this.open(id), "primary");
      return fill(this.entry, over ? [this.playAgain(), doubt] : late || stuck);
    }
    const truth = this.secret && trueScore(game, this.secret, guess);
    fill(
      this.entry,
      this.pad.element,
      h(
        ".actions",
        this.mending && button("Cancel", () => this.mend(null)),
        truth && button(`Truth: ${scoreText(game, truth)}`, () => this.submit(truth)),
        h("button.primary", this.mending ? `Mend row ${this.mending}` : "Answer"),
      ),
      keysLine("Type each count, then [Enter]. [U] undoes."),
    );
  }

  /** A code that is merely too short is no fault while it is being typed. */
  drawOwnNote() {
    const [{ game }, text] = [this.view, this.closed ? this.next : (this.kept.own ?? "")];
    if (this.own.value !== text) this.own.value = text;
    fill(this.ownLabel, this.closed ? "Your code for the next game" : "Your code");
    const typedCode = digits(text);
    const fault = faultOf(game, typedCode);
    const { pegs, symbols, repeats, lies } = game;
    const typing =
      document.activeElement === this.own &&
      typedCode.length < pegs &&
      typedCode.every((it) => symbols.includes(it));
    const faulty = Boolean(fault && typedCode.length && !typing);
    const wrong = this.wrongRows.length;
    const note =
      fault || this.closed
        ? `${pegs} digits from ${symbols[0]} to ${symbols.at(-1)}${repeats ? "" : ", all different"}. ` +
          "Optional: it shows you each true score, and never leaves this browser."
        : `You have given ${counted(wrong, "wrong score")}${wrong > lies ? ", which is too many: mend a row" : ""}.`;
    this.own.setAttribute("aria-invalid", faulty);
    fill(
      this.ownNote,
      faulty
        ? h("p.problem", { role: "alert" }, `${fault[0].toUpperCase()}${fault.slice(1)}.`)
        : h("p.muted", note),
    );
  }

  figures() {
    const { candidates, bound, rows } = this.view;
    return [
      figure(candidates, "codes fit", "code fits"),
      figure(rows.length, "guesses scored", "guess scored"),
      figure(bound ?? "–", bound ? "always suffice" : "no proved bound"),
    ];
  }

  news() {
    const { guess, rows } = this.view;
    return guess && `Guess ${rows.length + 1}: ${guess.join(" ")}.`;
  }

  /** Return whether the key was used. */
  key({ key }) {
    if (key.toLowerCase() === "u") this.move("back");
    else if (key === "Escape" && this.mending) this.mend(null);
    else if (!this.pad.element.isConnected) return false;
    else if (key === "Enter") this.submit();
    else if (key === "Backspace") this.pad.set([]);
    else if (/^\d$/.test(key)) this.pad.type(key);
    else return false;
    this.focus();
    return true;
  }

  mend(place) {
    this.mending = place;
    this.pad.set(place ? this.view.rows[place - 1].score : []);
    this.draw();
    this.focus();
  }

  submit(score = this.pad.score) {
    if (this.root.hasAttribute("aria-busy")) return; // the next guess has not been seen yet
    const { rows, guess } = this.view;
    const row = this.mending ?? rows.length + 1;
    if (!score) this.complain(new Error("choose each count first"));
    else if (this.barred(rows[row - 1]?.guess ?? guess, score))
      this.complain(new Error(NO_FALSE_WIN));
    else this.move("score", { score, row });
  }
}
