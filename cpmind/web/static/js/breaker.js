// You break the code.

import { announce, button, buttonRow, figure, fill, h, keysLine, quiet, select } from "./dom.js";
import { Draft } from "./draft.js";
import { ROWS_SHOWN, code, emptyRows, playedRow, row, scoreWords } from "./pegs.js";
import { Table } from "./table.js";

const CODEMAKERS = [
  ["random", "Lies at random"],
  ["adaptive", "Adapts to you"],
  ["honest", "Never lies"],
];

export class Breaker extends Table {
  giveUpLabel = "Show the code";
  edits = 0;
  draft = new Draft(() => this.edits++);
  entry = h(".entry", { tabindex: 0, role: "group", "aria-label": "Type a guess, then Enter" });

  constructor(root) {
    super(root, "break", select("Codemaker", "codemaker", CODEMAKERS));
    this.hintButton = quiet("Hint", () => this.hint());
    this.actions.prepend(this.hintButton);
    this.layOut();
  }

  reset({ game }) {
    this.draft.reset(game);
  }

  drawRows() {
    const { game, rows, over, limit } = this.view;
    const played = rows.map((one, index) => playedRow(game, one, index + 1, this.lieAt(index + 1)));
    const current = !over && row("current", rows.length + 1, this.draft.slots);
    const next = rows.length + (over ? 1 : 2);
    return [played, current, emptyRows(game, next, Math.min(limit, ROWS_SHOWN))];
  }

  drawEntry() {
    const { over } = this.view;
    this.hintButton.disabled = over;
    this.undo.disabled ||= over;
    if (over) return fill(this.entry, this.playAgain());
    const erase = button("Erase", () => this.draft.erase(), "again");
    const guess = button("Guess", () => this.submit(), "primary");
    const keys = keysLine("Type the digits, then [Enter]. [H] hints, [U] undoes.");
    fill(this.entry, this.draft.palette, buttonRow(erase, guess), keys);
  }

  figures() {
    const { candidates, limit, rows, game } = this.view;
    return [
      figure(candidates, "codes fit", "code fits"),
      figure(limit - rows.length, "guesses left", "guess left"),
      figure(game.lies, "lies allowed", "lie allowed"),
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
    if (key === "Enter") this.submit();
    else if (key.toLowerCase() === "h") this.hint();
    else if (key.toLowerCase() === "u") this.move("back");
    else if (!this.draft.key(key)) return false;
    this.focus();
    return true;
  }

  async submit() {
    const [guess, before] = [this.draft.symbols, this.view.rows.length];
    if (!this.draft.whole) return this.complain(new Error("fill every hole first"));
    this.draft.clear();
    const made = await this.move("guess", { code: guess.join(" ") }, () => this.submit());
    const arrived = `${this.view.rows[before]?.guess}` === `${guess}`; // only its reply was lost
    if (!made && !arrived && this.draft.untouched) this.draft.set(guess);
  }

  /** The hint fills the row, unless the player has begun one while waiting. */
  hint() {
    const { edits } = this;
    return this.inTurn(async () => {
      const { guess, says } = await this.post("hint");
      this.tell(
        guess && h("p.lead", "Try ", code(this.view.game, guess, "small")),
        h("p", says.join(" ")),
      );
      announce(guess && `Try ${guess.join(" ")}.`, says);
      if (guess && (edits === this.edits || this.draft.untouched)) this.draft.set(guess, true);
      this.focus();
    });
  }
}
