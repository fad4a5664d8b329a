// You break the code.

import { call } from "./api.js";
import { announce, button, figure, fill, h, number, paragraphs, select } from "./dom.js";
import { ROWS_SHOWN, code, emptyRows, hole, peg, playedRow, row, scoreWords } from "./pegs.js";
import { Table } from "./table.js";

const CODEMAKERS = [
  ["random", "Lies at random"],
  ["adaptive", "Adapts to you"],
  ["honest", "Never lies"],
];

export class Breaker extends Table {
  draft = [];
  cursor = 0;
  slots = h("span.code");
  entry = h(".entry", { tabindex: 0, role: "group", "aria-label": "Type a guess, then Enter" });

  constructor(root) {
    super(root, "break", select("Codemaker", "codemaker", CODEMAKERS));
    this.hintButton = button("Hint", () => this.hint(), "quiet");
    this.resign = button("Give up", () => this.move("resign"), "quiet");
    this.actions.prepend(this.hintButton);
    this.actions.append(this.resign);
    this.open();
  }

  reset({ game }) {
    this.draft = Array(game.pegs).fill(null);
    this.cursor = 0;
  }

  drawRows() {
    const { game, rows, over, limit } = this.view;
    const played = rows.map((one, index) => playedRow(game, one, index + 1, this.lieAt(index + 1)));
    const current = !over && row("current", rows.length + 1, this.slots);
    const next = rows.length + (over ? 1 : 2);
    this.drawSlots();
    return [played, current, emptyRows(game, next, Math.min(limit, ROWS_SHOWN))];
  }

  drawSlots() {
    const slot = (symbol, place) =>
      button(
        symbol === null ? hole() : peg(this.view.game, symbol),
        () => this.edit(place, null, place),
        place === this.cursor ? "slot.at" : "slot",
        { tabindex: -1, "aria-label": `Place ${place + 1}: ${symbol ?? "empty"}` },
      );
    fill(this.slots, this.draft.map(slot));
  }

  drawEntry() {
    const { game, over } = this.view;
    for (const action of [this.hintButton, this.resign]) action.disabled = over;
    this.undo.disabled ||= over;
    if (over) return fill(this.entry, this.playAgain());
    const key = (symbol) =>
      button(peg(game, symbol), () => this.type(symbol), "slot", {
        // A click leaves the focus where it is, so that Enter still plays the guess.
        onmousedown: (event) => event.preventDefault(),
      });
    const columns = game.symbols.length > 6 ? Math.ceil(game.symbols.length / 2) : 6;
    fill(
      this.entry,
      h(".palette", { "--columns": columns }, game.symbols.map(key)),
      h(
        ".actions",
        button("Erase", () => this.erase()),
        button("Guess", () => this.submit(), "primary"),
      ),
      h(
        "p.keys",
        "Type the digits, then ",
        h("kbd", "Enter"),
        ". ",
        h("kbd", "H"),
        " hints, ",
        h("kbd", "U"),
        " undoes.",
      ),
    );
  }

  figures() {
    const { candidates, limit, rows, game } = this.view;
    return [
      figure(number(candidates), candidates === 1 ? "code fits" : "codes fit"),
      figure(limit - rows.length, limit - rows.length === 1 ? "guess left" : "guesses left"),
      figure(game.lies, game.lies === 1 ? "lie allowed" : "lies allowed"),
    ];
  }

  news() {
    const { game, rows } = this.view;
    const last = rows.at(-1);
    return last && `Row ${rows.length}, ${last.guess.join(" ")}: ${scoreWords(game, last.score)}.`;
  }

  /** Return whether the key was used. */
  key({ key }) {
    if (this.view.over) return false;
    const step = (by) => () => this.edit(0, this.draft[0], this.cursor + by);
    const action = {
      Enter: () => this.submit(),
      Backspace: () => this.erase(),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      h: () => this.hint(),
      u: () => this.move("undo"),
    }[key.length === 1 ? key.toLowerCase() : key];
    if (action) action();
    else if (this.view.game.symbols.includes(key)) this.type(key);
    else return false;
    this.focus();
    return true;
  }

  edit(place, symbol, cursor) {
    this.draft[place] = symbol;
    this.cursor = Math.max(0, Math.min(cursor, this.draft.length));
    this.drawSlots();
    if (document.activeElement === document.body) this.entry.focus({ preventScroll: true });
  }

  type(symbol) {
    const place = this.cursor < this.draft.length ? this.cursor : this.draft.indexOf(null);
    if (place < 0) return;
    const gap = this.draft.indexOf(null, place + 1);
    this.edit(place, symbol, gap < 0 ? place + 1 : gap);
    announce(this.draft.map((held) => held ?? "empty"));
  }

  erase() {
    const place = (this.draft[this.cursor] ?? null) === null ? this.cursor - 1 : this.cursor;
    if (place >= 0) this.edit(place, null, place);
  }

  setDraft(symbols) {
    this.draft = [...symbols];
    this.edit(0, symbols[0], symbols.length);
  }

  async submit() {
    const guess = this.draft;
    if (guess.includes(null)) return this.complain(new Error("fill every hole first"));
    this.reset(this.view);
    if (!(await this.move("guess", { code: guess.join(" ") }))) this.setDraft(guess);
  }

  hint() {
    return this.inTurn(async () => {
      const { guess, says } = await call("POST", `games/${this.view.id}/hint`, {});
      this.tell(
        guess && h("p.lead", "Try ", code(this.view.game, guess, "small")),
        paragraphs([says.join(" ")]),
      );
      announce(guess && `Try ${guess.join(" ")}.`, says);
      if (guess) this.setDraft(guess);
      this.focus();
    });
  }
}
