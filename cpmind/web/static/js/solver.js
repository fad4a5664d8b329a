// A board of a game that is played elsewhere: tapped in or pasted, and analysed as it changes.

import { keepInAddress } from "./address.js";
import { latest, remembered } from "./api.js";
import { announce, button, download, fill, h, problem, quiet, reveal } from "./dom.js";
import { Editor } from "./editor.js";
import { advice, answers, candidates, flagAt, heading, oddsAt } from "./findings.js";
import { isWin, nextMark, pin, playedRow, endButton } from "./pegs.js";
import { EMPTY, fromParams, hasRules, sameButForRows } from "./puzzle.js";
import { toParams, toRequest, withGame, withSymbols, withoutRules } from "./puzzle.js";
import { Rules } from "./rules.js";

const TYPING_PAUSE_MS = 200;
const OPTIMAL_PAUSE_MS = 700; // a search that the next tap would only cut off is not begun
const EXAMPLES = {
  "One slip":
    "# Which score is wrong?\n2246 0A2B\n6332 2A2B\n1444 0A1B\n3341 1A1B\n2152 1A0B\n5521 0A1B\n",
  "Under way": "lies: 1\n1122 1A0B\n1344 0A1B\n3526 1A2B\n",
  Colours:
    "symbols: red, green, blue, yellow, white, black\n" +
    "red red green green: 1 black\nred blue yellow yellow: 1 white\n",
  "Bulls and Cows": "game: ab\n6859 1 bull\n0529 1 bull 1 cow\n8514 1 bull\n",
  Fibble: "Fibble\nSLATE --G-Y\nCRONY -G-Y-\nGUIDE G--YG\n",
};

export class Solver {
  puzzle = null;
  past = [];
  future = [];
  /** The last analysis, and the puzzle that it was of. */
  view = null;
  viewed = null;
  current = false;
  better = null;
  /** Whether the player has set a rule in this visit, so that it is meant for the next paste. */
  chosen = false;
  /** Whether the next analysis answers something done on the board, which must then be in sight. */
  following = false;
  memory = remembered("puzzle");
  ask = latest(
    "board",
    (view) => this.show(view),
    (error) => this.fail(error),
  );
  askOptimal = latest("board/optimal", (best) => this.showOptimal(best));

  head = h("div");
  list = h("ol.rows", { "aria-label": "Rows" });
  trouble = h(".notice");
  textTrouble = h(".notice");
  aside = h(".notice", { role: "status" });
  codes = h(".side");
  branches = h(".side");
  text = h("textarea", {
    rows: 4,
    spellcheck: "false",
    autocapitalize: "off",
    placeholder: "1122 1A0B\n1344 0 black, 1 white",
  });
  outdated = h("p.muted", "The board has been changed since. Editing this text reads it in again.");
  undo = quiet("Undo", () => this.travel(this.past, this.future));
  redo = quiet("Redo", () => this.travel(this.future, this.past));
  download = quiet("Save", () => download("board.txt", this.view.text));

  editor = new Editor({
    save: (place, entered) => this.save(place, entered),
    trust: (place) => this.changeRow(place, (row) => [{ ...row, trusted: !row.trusted }]),
    remove: (place) => this.changeRow(place, () => []),
    cancel: () => this.edit(null),
  });
  rules = new Rules({
    game: (name) => {
      const filled = this.rows.length > 0;
      this.choose(withGame(this.puzzle, name, this.current ? this.view : null));
      if (filled && !this.puzzle.rows && !this.puzzle.text)
        this.tell(
          "The rows are of another kind of game, so the board is empty.",
          "Bring them back",
          () => this.undo.click(),
        );
    },
    symbols: (list) => this.choose(withSymbols(this.puzzle, list, this.view, this.rows)),
    rule: (name, value) => this.choose({ ...this.puzzle, [name]: value }),
  });

  constructor(root) {
    this.root = root;
    this.text.addEventListener("beforeinput", () => {
      const { value, selectionStart, selectionEnd } = this.text;
      this.afresh = !(value.slice(0, selectionStart) + value.slice(selectionEnd)).trim();
    });
    this.text.addEventListener("input", (event) => this.typed(event));
    const examples = Object.entries(EXAMPLES).map(([name, text]) =>
      button(name, () => this.start({ ...EMPTY, text })),
    );
    const clear = quiet("Clear", () => this.start(EMPTY));
    const tools = h(".actions.tools", this.undo, this.redo, clear, this.download);
    const paste = h(
      "section.card.paste",
      h("label.field", h("span", "Or paste a board, with a row on each line"), this.text),
      this.textTrouble,
      this.outdated,
      h(".chips", { role: "group", "aria-label": "Examples" }, examples),
    );
    this.board = h(".board", { hidden: true }, this.head, this.list, this.editor.element);
    const left = h(".side", this.trouble, this.aside, this.board, tools, paste);
    root.append(this.rules.form, h(".split", left, h(".side", this.codes, this.branches)));
  }

  enter(params) {
    this.chosen = false;
    const asked = params.size
      ? fromParams(params)
      : (this.puzzle ?? { ...EMPTY, ...this.memory.get() });
    if (JSON.stringify(asked) === JSON.stringify(this.puzzle))
      keepInAddress(this.root, toParams(asked));
    else this.change(asked);
  }

  get request() {
    return toRequest(this.puzzle, this.rules.lists);
  }

  /** Until new text or rules have been read, the rows on show are the old ones, and cannot change. */
  get editable() {
    const { current, puzzle, viewed } = this;
    return current || Boolean(puzzle.rows && viewed && sameButForRows(puzzle, viewed));
  }

  /** A win in tiles is all green, so that it is the same row in Wordle and in Fibble. */
  get rows() {
    const { game, rows = [], trust } = this.view ?? {};
    const read = (row, index) => {
      const greens = ["G".repeat(row.guess.length)];
      const doubtful =
        game.false_marks > 0 && (isWin(game, row.score) || `${row.score}` === greens[0]);
      const sure = doubtful && { score: greens, won: isWin(game, row.score) };
      return { ...row, ...sure, trusted: trust.includes(index + 1) };
    };
    return !this.current && this.editable ? this.puzzle.rows : rows.map(read);
  }

  // Changes

  change(puzzle) {
    if (this.puzzle) this.past.push(this.puzzle);
    this.future.length = 0;
    this.set(puzzle);
  }

  choose(puzzle) {
    this.chosen = true;
    this.change(puzzle);
  }

  /** Begin another board. */
  start(puzzle) {
    this.change(puzzle);
    if (this.view) this.editor.empty();
    this.following = true;
  }

  /**
   * A run of typing is one step for Undo. The text box has its own undo for each key.
   * A new text starts from its own rules, unless the player has just set some for it.
   */
  typed({ inputType, data }) {
    if (this.puzzle !== this.lastTyped) this.past.push(this.puzzle);
    this.future.length = 0;
    const ruled = { ...this.puzzle, text: this.text.value, loose: "", rows: null };
    const drops = this.afresh && !this.chosen && hasRules(ruled);
    this.set((this.lastTyped = drops ? withoutRules(ruled) : ruled), TYPING_PAUSE_MS);
    this.following = inputType === "insertFromPaste" || data?.includes("\n");
    const keep = () => this.choose({ ...ruled, text: this.text.value });
    if (drops) this.tell("The rules of the last board are put aside.", "Keep them", keep);
  }

  tell(sentence, label, action) {
    fill(this.aside, h("p.offer", sentence, quiet(label, action)));
  }

  /** The line stays in the text, as a comment. */
  skip(line) {
    const lines = this.puzzle.text.split("\n");
    this.change({ ...this.puzzle, text: lines.with(line - 1, `# ${lines[line - 1]}`).join("\n") });
    this.following = true;
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.puzzle);
    this.set(from.pop());
  }

  changeRows(change) {
    if (!this.editable) return;
    this.change({ ...this.puzzle, rows: change(this.rows) });
    this.editor.focus();
    this.following = true;
  }

  changeRow(place, change) {
    this.changeRows((rows) => rows.toSpliced(place - 1, 1, ...change(rows[place - 1])));
  }

  save(place, entered) {
    if (place)
      return this.changeRow(place, (row) => [
        { ...row, won: `${row.guess}` === `${entered.guess}` ? row.won : null, ...entered },
      ]);
    this.changeRows((rows) => {
      this.editor.empty();
      return [...rows, entered];
    });
  }

  turnTile(place, peg) {
    const turned = ([marks]) => [[...marks].with(peg, nextMark(marks[peg])).join("")];
    this.changeRow(place, (row) => [{ ...row, score: turned(row.score) }]);
  }

  edit(place) {
    if (place) this.editor.edit(place, this.rows[place - 1]);
    else this.editor.close();
    this.drawBoard();
    this.editor.focus();
  }

  key({ key, ctrlKey, metaKey, shiftKey }) {
    if (!ctrlKey && !metaKey) return !this.board.inert && this.editor.key(key);
    const action = { z: shiftKey ? this.redo : this.undo, y: this.redo }[key.toLowerCase()];
    action?.click();
    return Boolean(action);
  }

  // The analysis

  set(puzzle, pause = 0) {
    if (puzzle !== this.lastTyped) fill(this.aside);
    Object.assign(this, { puzzle, better: null, following: false });
    this.memory.set(puzzle);
    keepInAddress(this.root, toParams(puzzle));
    this.root.setAttribute("aria-busy", "true");
    if (this.text.value !== puzzle.text) this.text.value = puzzle.text;
    this.outdated.hidden = !(puzzle.rows && puzzle.text.trim());
    this.undo.disabled = !this.past.length;
    this.redo.disabled = !this.future.length;
    this.current = false;
    this.download.disabled = true;
    this.branches.inert = true;
    clearTimeout(this.timer);
    this.ask.drop();
    this.askOptimal.drop();
    this.timer = setTimeout(() => this.ask(this.request), pause);
    this.rules.draw(puzzle, this.view?.game, this.rows);
    if (!this.view) return;
    this.editor.close();
    this.editor.offer(null);
    this.drawBoard();
  }

  settle(stale) {
    this.root.removeAttribute("aria-busy");
    for (const part of [this.trouble, this.textTrouble]) fill(part);
    this.text.removeAttribute("aria-invalid");
    for (const part of [this.board, this.codes, this.branches]) part.inert = stale;
  }

  /** The last good analysis stays, dimmed: most errors are a line that is half typed. */
  fail(error) {
    const inText = !error.passing && (error.line || document.activeElement === this.text);
    this.settle(true);
    if (inText) this.text.setAttribute("aria-invalid", "true");
    const { puzzle } = this;
    const cures = !error.passing && [
      error.line > 0 && quiet(`Skip line ${error.line}`, () => this.skip(error.line)),
      hasRules(puzzle) &&
        puzzle.text.trim() !== "" &&
        quiet("Drop the rules above", () => this.change(withoutRules(puzzle))),
      !inText && this.past.length > 0 && quiet("Take that back", () => this.undo.click()),
    ];
    const trouble = problem(error, () => this.set(puzzle), cures || null);
    fill(inText ? this.textTrouble : this.trouble, trouble);
  }

  show(view) {
    const { game, next, headline, verdict, blame } = (this.view = view);
    [this.viewed, this.current] = [this.puzzle, true];
    this.settle(false);
    this.board.hidden = this.download.disabled = false;
    this.root.style.setProperty("--pegs", game.pegs);
    this.rules.draw(this.puzzle, game, this.rows);
    this.editor.setGame(game);
    this.editor.offer(verdict ? null : next?.guess);
    fill(this.head, heading(view));
    fill(this.codes, candidates(view));
    this.drawAdvice();
    if (this.following) reveal(this.editor.element);
    const tip = !verdict && next?.guess && `Try ${next.guess.join(" ")}.`;
    announce(verdict ?? `${headline}.`, blame, tip);
    const search = () => this.askOptimal(this.request);
    if (view.improvable) this.timer = setTimeout(search, OPTIMAL_PAUSE_MS);
  }

  /** The quick guess may have been played already, so it stays until the better one is chosen. */
  showOptimal(best) {
    const { next } = this.view;
    if (best.guarantee === null || best.guarantee > (next.guarantee ?? Infinity)) return;
    if (`${best.guess}` === `${next.guess}`) this.view.next = best;
    else if (best.guarantee !== next.guarantee) this.better = best;
    else if (best.optimal) next.brief = best.brief;
    this.drawAdvice(false);
    if (this.better) announce(`Better: ${best.guess.join(" ")}.`, best.brief);
  }

  useBetter() {
    [this.view.next, this.better] = [this.better, null];
    this.editor.suggested = this.view.next.guess;
    this.editor.use(this.view.next.guess);
    this.drawAdvice();
    this.editor.focus();
  }

  drawAdvice(withBoard = true) {
    const { puzzle, view } = this;
    const actions = {
      request: () => this.request,
      use: () => this.useBetter(),
      deny: () => this.changeRow(view.rows.length, (row) => [{ ...row, won: false }]),
      again: () => this.start({ ...puzzle, rows: [] }),
      refuse: () => {
        this.start({ ...puzzle, refused: `${puzzle.refused}\n${view.next.text}`.trim() });
        this.editor.focus();
      },
    };
    fill(this.editor.advice, advice(view, this.better, actions));
    const add = (guess, score) => this.changeRows((rows) => [...rows, { guess, score }]);
    fill(this.branches, answers(view, add));
    if (withBoard) this.drawBoard();
  }

  drawBoard() {
    const [{ rows, view, current }, { editing }] = [this, this.editor];
    const drawn = (row, index) => {
      const place = index + 1;
      const flag = (current && flagAt(view, place)) || (row.trusted && { word: "Trusted" });
      const edit = endButton("Edit", place, () => this.edit(place));
      const tiling = {
        turn: (peg) => this.turnTile(place, peg),
        odds: current ? oddsAt(view, place) : [],
      };
      const line = playedRow(view.game, row, place, flag, edit, tiling);
      line.classList.toggle("chosen", place === editing);
      return line;
    };
    const [grown, scrolled] = [rows.length > this.list.children.length, this.list.scrollTop];
    pin(fill(this.list, rows.map(drawn)));
    this.list.scrollTop = grown ? this.list.scrollHeight : scrolled;
    this.editor.advice.inert = !current;
    this.editor.draw(current && view.verdict ? null : rows.length + 1, rows[editing - 1]?.trusted);
  }
}
