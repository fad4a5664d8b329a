// A walk down a certified strategy, one answer at a time.

import { keepInAddress } from "./address.js";
import { latest } from "./api.js";
import { branchList } from "./branches.js";
import { announce, button, buttonRow, card, counted } from "./dom.js";
import { figure, fill, h, problem, quiet } from "./dom.js";
import { ROWS_SHOWN, caption, code, codeList } from "./pegs.js";
import { emptyRows, playedRow, row, endButton } from "./pegs.js";
import { StrategyChips } from "./settings.js";

/** With lies to spare no code drops out for some rows, and this shows what an answer changed. */
function liesTold(counts) {
  const parts = counts.map(
    (count, lies) => count && `${counted(lies, "lie")} for ${counted(count, "code")}`,
  );
  return `The answers so far hold ${parts.filter(Boolean).join(", ")}.`;
}

/** In the address a path is "1A0B,0A1B". */
const readPath = (text) =>
  [...text.matchAll(/(\d+)A(\d+)B/gi)].map(([, ...counts]) => counts.map(Number));
const writePath = (answers) => `${answers.map(([exact, misplaced]) => `${exact}A${misplaced}B`)}`;

const FIRST = { game: "mastermind", lies: 1, ending: "certain" };

export class Explorer {
  kind = FIRST;
  path = [];
  strategies = new StrategyChips("Strategies", (kind) => {
    this.kind = kind;
    this.go([], true);
  });
  board = h(".board", { hidden: true });
  facts = h("section.card", { "aria-label": "Position", hidden: true });
  answers = h(".side", { tabindex: -1 });
  ask = latest(
    "strategy",
    (point) => this.show(point),
    (error) => this.fail(error),
  );

  constructor(root) {
    this.root = root;
    const left = h(".side", this.board, this.facts);
    root.append(this.strategies.element, h(".split", left, this.answers));
  }

  enter(params) {
    if (!params.has("game")) return this.go(this.path);
    const [game, lies, ending] = ["game", "lies", "ending"].map((name) => params.get(name));
    this.kind = { game, lies: +lies, ending: ending ?? "certain" };
    this.go(readPath(params.get("answers") ?? ""));
  }

  go(answers, stepped = false) {
    Object.assign(this, { path: answers, stepped });
    this.strategies.mark(this.kind);
    const path = answers.length && { answers: writePath(answers) };
    keepInAddress(this.root, { ...this.kind, ...path }, stepped);
    this.root.setAttribute("aria-busy", "true");
    this.ask({ ...this.kind, answers });
  }

  fail(error) {
    this.root.removeAttribute("aria-busy");
    this.board.hidden = this.facts.hidden = true; // they are of another point
    this.view = null;
    const restart = !error.passing && quiet("From the start", () => this.restart());
    const trouble = problem(error, () => this.go(this.path), restart);
    fill(this.answers, h(".card", trouble));
  }

  restart() {
    if (!this.strategies.element.querySelector("[aria-pressed=true]")) this.kind = FIRST;
    this.go([], true);
  }

  /** Take a step. The button that was pressed is about to go, so the focus moves first. */
  step(answers) {
    if (this.root.hasAttribute("aria-busy")) return; // what shows may be another strategy's
    this.answers.focus({ preventScroll: true });
    this.go(answers, true);
  }

  key({ key }) {
    if (key === "Backspace" && this.path.length) this.step(this.path.slice(0, -1));
    return key === "Backspace";
  }

  show(view) {
    const { game, rows, guess, depth, candidates, guarantee, exact, codes } = (this.view = view);
    this.root.removeAttribute("aria-busy");
    this.board.hidden = this.facts.hidden = false;
    const line = rows.map(({ score }) => score);
    const back = (place) => this.step(line.slice(0, place - 1));
    const played = (one, place) =>
      playedRow(game, one, place, null, endButton("Back", place, back, "Back to"));
    this.board.style.setProperty("--pegs", game.pegs);
    fill(
      this.board,
      h(".board-head", h("span.board-name", `${game.name}, in at most ${depth} guesses`)),
      caption(game),
      h(
        "ol.rows",
        rows.map((one, index) => played(one, index + 1)),
        guess && row("current", rows.length + 1, code(game, guess)),
        emptyRows(game, rows.length + 2, Math.min(rows.length + guarantee, ROWS_SHOWN)),
      ),
    );
    fill(
      this.facts,
      h(
        ".figures",
        figure(candidates, "codes fit", "code fits"),
        figure(exact ? guarantee : `≤ ${guarantee}`, "more at worst"),
        figure(view.branches.length, "answers"),
      ),
      guess && game.lies > 0 && rows.length > 0 && h("p.muted", liesTold(view.by_lies)),
      guess && codes.length > 0 && codeList(game, codes),
    );
    fill(this.answers, guess ? this.branches(view, line) : this.end(view));
    if (this.stepped) this.board.scrollIntoView({ block: "nearest" });
    announce(
      `${counted(candidates, "candidate")}.`,
      guess ? `Guess ${guess.join(" ")}.` : "Solved.",
    );
  }

  branches({ game, guess, branches }, line) {
    const shown = branches.map((branch) => ({
      ...branch,
      left: branch.candidates,
      more: h(
        "span.reply",
        branch.guess ? [h("span.unseen", "then"), code(game, branch.guess, "small")] : "solved",
      ),
    }));
    const follow = ({ score }) => this.step([...line, score]);
    return card(
      `Answers to ${guess.join("")}: the codes left, and the reply`,
      branchList(game, shown, follow),
    );
  }

  end({ game, rows, codes }) {
    const verdict = h("h2.verdict", `Solved in ${counted(rows.length, "guess", "es")}`);
    const again = button("From the start", () => this.step([]));
    return h("section.card", verdict, code(game, codes[0]), buttonRow(again));
  }
}
