// Giving a score: by its counts, or by the colour of each tile.

import { fill, h, numbered, segments, select } from "./dom.js";
import { nextMark } from "./pegs.js";

const MOST_SEGMENTS = 8;
const COUNTS = {
  "black-white": { exact: "Exact", misplaced: "Misplaced" },
  black: { exact: "Exact" },
  total: { total: "Symbols in common" },
};

export class CountPad {
  element = h(".fields");

  constructor(game, onchange = () => null) {
    Object.assign(this, { game, onchange, counts: Object.entries(COUNTS[game.feedback]) });
    this.element.addEventListener("change", ({ target }) => {
      this.values[this.counts.findIndex(([name]) => name === target.name)] = target.value;
      onchange();
    });
    const numbers = numbered(0, game.pegs);
    const field = ([name, title]) => {
      const legend = [name !== "total" && h(`i.mark.${name}`), title];
      if (game.pegs <= MOST_SEGMENTS) return segments(legend, name, numbers);
      return select(legend, name, [["", ""], ...numbers]);
    };
    fill(this.element, this.counts.map(field));
    this.set([]);
  }

  get untouched() {
    return !this.typed && this.values.every((value) => value === "");
  }

  /** What has been entered, as `set` takes it. */
  get entered() {
    return this.values;
  }

  /** The score, or null while a count is missing. With at most one peg left, none is misplaced. */
  get score() {
    const values = [...this.values];
    if (values[1] === "" && this.typed < 2 && values[0] >= this.game.pegs - 1) values[1] = "0";
    if (values.includes("")) return null;
    return this.game.feedback === "black" ? [+values[0], null] : values.map(Number);
  }

  set(score) {
    this.values = this.counts.map((_, index) => `${score[index] ?? ""}`);
    this.typed = 0;
    this.draw();
  }

  /** A digit that is too large still takes its place, or the next would land in the wrong count. */
  type(digit) {
    this.values[this.typed++ % this.counts.length] = digit <= this.game.pegs ? digit : "";
    this.draw();
    this.onchange();
  }

  draw() {
    this.counts.forEach(([name], index) => {
      for (const input of this.element.querySelectorAll(`[name=${name}]`))
        if (input.type === "radio") input.checked = input.value === this.values[index];
        else input.value = this.values[index];
    });
  }
}

/** Its controls are the tiles of the guess itself. */
export class TilePad {
  element = h("p.muted.centred", "Tap a tile to change its colour.");

  constructor(game, onchange) {
    Object.assign(this, { game, onchange });
    this.set([]);
  }

  get score() {
    return [this.marks.join("")];
  }

  get entered() {
    return this.score;
  }

  set([marks]) {
    this.marks = [...(marks ?? "-".repeat(this.game.pegs))];
  }

  type(digit) {
    if (digit > 0 && digit <= this.game.pegs) this.turn(digit - 1);
  }

  turn(place) {
    this.marks[place] = nextMark(this.marks[place]);
    this.onchange();
  }
}
