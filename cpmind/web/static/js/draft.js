// A guess that is being put together, peg by peg.

import { announce, button, fill, h } from "./dom.js";
import { hole, label, peg } from "./pegs.js";

const KEYBOARD = ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"].map((line) => [...line]);

export class Draft {
  slots = h("span.code");
  palette = h(".palette");
  /** Whether the pegs are only a suggestion, which the first peg of one's own replaces. */
  offered = false;
  /** In a game of marks, the pad that colours the tiles. */
  tiles = null;

  constructor(onchange = () => null) {
    this.onchange = onchange;
  }

  get whole() {
    return !this.symbols.includes(null);
  }

  get untouched() {
    return this.offered || this.symbols.every((symbol) => symbol === null);
  }

  reset(game) {
    const { symbols } = (this.game = game);
    const key = (symbol) =>
      button(peg(game, symbol), () => this.type(symbol), "slot.again", { "aria-label": symbol });
    const letters = symbols.length === 26 && KEYBOARD.flat().every((it) => symbols.includes(it));
    const lineCount = Math.ceil(symbols.length / (symbols.length > 16 ? 9 : 8));
    const perLine = Math.ceil(symbols.length / lineCount);
    const lines = letters ? KEYBOARD : chunks(symbols, perLine);
    this.palette.classList.toggle("keyboard", symbols.length > 16);
    this.palette.style.setProperty("--columns", lines[0].length);
    const rows = lines.map((line) => h("div", line.map(key)));
    fill(this.palette, rows);
    this.clear();
  }

  /** A tile's colour belongs to its letter, and goes with it. */
  clear() {
    this.tiles?.set([]);
    this.set(Array(this.game.pegs).fill(null));
  }

  set(symbols, offered = false) {
    Object.assign(this, { symbols: [...symbols], offered });
    this.moveTo(this.whole ? symbols.length : symbols.indexOf(null));
  }

  accept() {
    this.set(this.symbols);
  }

  type(symbol) {
    if (this.offered) this.clear();
    const { symbols } = this;
    const place = this.cursor < symbols.length ? this.cursor : symbols.indexOf(null);
    if (place < 0) return;
    const gap = symbols.indexOf(null, place + 1);
    this.put(place, symbol, gap < 0 ? symbols.length : gap);
    announce(symbols.map((held) => held ?? "empty"));
  }

  erase() {
    const place = (this.symbols[this.cursor] ?? null) === null ? this.cursor - 1 : this.cursor;
    if (place >= 0) this.put(place, null, place);
  }

  /** Return whether the key was used. */
  key(key) {
    const named = (symbol) =>
      [symbol, label(symbol)].some((it) => it.toLowerCase() === key.toLowerCase());
    const symbol = this.game.symbols.find((it) => it === key) ?? this.game.symbols.find(named);
    if (symbol) this.type(symbol);
    else if (key === "Backspace") this.erase();
    else if (key === "ArrowLeft" || key === "ArrowRight") {
      this.offered = false;
      this.moveTo(this.cursor + (key === "ArrowLeft" ? -1 : 1));
    } else return false;
    return true;
  }

  put(place, symbol, cursor) {
    this.symbols[place] = symbol;
    if (this.tiles && symbol === null) this.tiles.marks[place] = "-";
    this.offered = false;
    this.moveTo(cursor);
  }

  moveTo(cursor) {
    this.cursor = Math.max(0, Math.min(cursor, this.symbols.length));
    this.draw();
    this.onchange();
  }

  draw() {
    const { game, tiles } = this;
    const slot = (symbol, place) => {
      const mark = symbol !== null && tiles?.marks[place];
      return button(
        symbol === null ? hole(game) : peg(game, symbol, mark),
        () => (mark ? tiles.turn(place) : this.put(place, null, place)),
        place === this.cursor ? "slot.again.at" : "slot.again",
        { tabindex: -1, "aria-label": `Place ${place + 1}: ${symbol ?? "empty"}` },
      );
    };
    fill(this.slots, this.symbols.map(slot));
  }
}

function chunks(items, size) {
  return items.length ? [items.slice(0, size), ...chunks(items.slice(size), size)] : [];
}
