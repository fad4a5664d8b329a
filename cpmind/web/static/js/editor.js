// The foot of Solve's board, where a row is entered or changed.

import { button, buttonRow, fill, form, h, keysLine, problem, quiet, reveal } from "./dom.js";
import { Draft } from "./draft.js";
import { CountPad, TilePad } from "./pads.js";
import { isWin, row, score } from "./pegs.js";

const ENTRY = { tabindex: 0, "aria-label": "Enter a guess and its score" };

export class Editor {
  /** The number of the row that is being changed, or null for a new one. */
  editing = null;
  line = h("ol.rows");
  tally = h("span");
  tag = h("span.left");
  advice = h(".notice");
  trouble = h(".notice");
  entry = form("entry", () => this.submit(), ENTRY);
  element = h(".dock", this.line, this.advice, this.trouble, this.entry);
  draft = new Draft(() => this.drawTally());

  /** Each action takes the number of a row. `save` also takes what was entered for it. */
  constructor(actions) {
    this.actions = actions;
  }

  /** A row that is half entered outlives a change of the rules, if it still can be played. */
  setGame(game) {
    const shape = ({ pegs, symbols, feedback }) => JSON.stringify([pegs, symbols, feedback]);
    const same = this.game && shape(this.game) === shape(game);
    this.game = game;
    if (same) return;
    const tiles = game.feedback === "marks";
    this.pad = new (tiles ? TilePad : CountPad)(game, () => this.draft.accept());
    this.draft.tiles = tiles ? this.pad : null;
    this.draft.reset(game);
    this.editing = this.waiting = null;
  }

  /** Fill the new row with a suggestion, or with none. What the player has entered stays. */
  offer(guess) {
    this.suggested = guess;
    if (this.editing || !this.draft.untouched) return;
    if (guess) this.draft.set(guess, true);
    else this.draft.clear();
  }

  use(guess) {
    this.close();
    this.pad.set([]);
    this.draft.set(guess, true);
  }

  edit(place, { guess, score }) {
    this.waiting ??= {
      symbols: !this.draft.untouched && this.draft.symbols,
      given: this.pad.entered,
    };
    this.editing = place;
    this.pad.set(this.game.announces_win && isWin(this.game, score) ? [] : score);
    this.draft.set(guess);
  }

  /** Go back to the new row, as it was left. */
  close() {
    if (!this.editing) return;
    const { symbols, given } = this.waiting;
    this.editing = this.waiting = null;
    this.empty();
    this.pad.set(given);
    if (symbols) this.draft.set(symbols);
    else this.offer(this.suggested);
  }

  empty() {
    this.pad.set([]);
    this.draft.clear();
  }

  /** `place` is the number of the new row, or null if the game is over. */
  draw(place, trusted) {
    const { editing, game } = this;
    fill(this.trouble);
    this.advice.hidden = Boolean(editing);
    this.line.hidden = this.entry.hidden = !(editing ?? place);
    fill(this.line, row("current", editing ?? place, this.draft.slots, this.tally, this.tag));
    const win = this.draft.tiles ? ["G".repeat(game.pegs)] : game.win;
    const won = button("It won", () => this.submit(win, true));
    const changes = editing && [
      quiet(trusted ? "Do not trust" : "Trust", () => this.actions.trust(editing)),
      quiet("Remove", () => this.actions.remove(editing)),
      quiet("Cancel", () => this.actions.cancel()),
    ];
    const keys = this.draft.tiles
      ? "Type a guess. Digits change the tiles, and [Enter] adds the row."
      : "Type a guess, or [Space] for this one. Then each count, and [Enter].";
    const erase = button("Erase", () => this.draft.erase(), "again");
    const save = h("button.primary", editing ? `Save row ${editing}` : "Add row");
    const foot = changes ? buttonRow(changes) : keysLine(keys);
    fill(this.entry, this.draft.palette, this.pad.element, buttonRow(erase, won, save), foot);
  }

  drawTally() {
    const given = !this.draft.tiles && this.pad.score;
    fill(this.tally, given && score(this.game, given));
    const suggested = !this.editing && `${this.draft.symbols}` === `${this.suggested}`;
    fill(this.tag, suggested && !given && "suggested");
  }

  submit(given = this.pad.score, won = false) {
    const counted = given?.reduce((sum, part) => sum + (Number.isInteger(part) ? part : 0), 0);
    const { pegs } = this.game;
    if (!this.draft.whole) return this.complain("fill every hole first");
    if (!given) return this.complain("choose each count first");
    if (counted > pegs)
      return this.complain(`that score counts ${counted} pegs, and a code has ${pegs}`);
    const sure = won && (this.game.announces_win ? { won } : { trusted: true });
    this.actions.save(this.editing, { guess: this.draft.symbols, score: given, ...sure });
  }

  complain(message) {
    fill(this.trouble, problem(new Error(message)));
  }

  /** Return whether the key was used. Digits go to the score once the guess is settled. */
  key(key) {
    const { draft, pad } = this;
    if (this.entry.hidden) return false;
    const settled = draft.whole && draft.cursor === draft.symbols.length;
    const scoring = settled && !(draft.offered && this.game.symbols.some((it) => /^\d$/.test(it)));
    if (key === "Enter") this.submit();
    else if (key === "Escape" && this.editing) this.actions.cancel();
    else if (key === " ") draft.accept();
    else if (scoring && /^\d$/.test(key)) pad.type(key);
    else if (key === "Backspace" && !draft.tiles && !pad.untouched) {
      pad.set([]);
      draft.accept();
    } else if (!draft.key(key)) return false;
    this.focus();
    return true;
  }

  focus() {
    this.entry.focus({ preventScroll: true });
    reveal(this.element);
  }
}
