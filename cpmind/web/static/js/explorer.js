// A walk down a certified strategy, one answer at a time.

import { latest, strategies } from "./api.js";
import { branchList } from "./branches.js";
import { announce, button, card, counted, figure, fill, h, number, problem } from "./dom.js";
import { ROWS_SHOWN, code, codeList, emptyRows, playedRow, row } from "./pegs.js";
import { kindTitle } from "./settings.js";

/** With lies to spare no code drops out for some rows, and this shows what an answer changed. */
function liesTold(counts) {
  const parts = counts.map(
    (count, lies) => count && `${counted(lies, "lie")} for ${counted(count, "code")}`,
  );
  return `The answers so far hold ${parts.filter(Boolean).join(", ")}.`;
}

export class Explorer {
  chips = h(".chips", { role: "group", "aria-label": "Strategies" });
  board = h(".board");
  facts = h("section.card", { "aria-label": "Position" });
  answers = h(".side", { tabindex: -1 });
  ask = latest(
    "strategy",
    (point) => this.show(point),
    (error) => this.fail(error),
  );

  constructor(root) {
    this.root = root;
    root.append(this.chips, h(".split", h(".side", this.board, this.facts), this.answers));
    strategies().then(
      (kinds) => this.offer(kinds),
      (error) => this.fail(error),
    );
  }

  offer(kinds) {
    const choose = (kind) => {
      chips.forEach((chip, index) => chip.setAttribute("aria-pressed", kinds[index] === kind));
      this.kind = kind;
      this.go([]);
    };
    const chips = kinds.map((kind) => button(kindTitle(kind), () => choose(kind)));
    fill(this.chips, chips);
    choose(kinds.find(({ lies }) => lies) ?? kinds[0]);
  }

  go(answers) {
    const { game, lies, ending } = this.kind;
    this.root.setAttribute("aria-busy", "true");
    this.ask({ game, lies, ending, answers });
  }

  fail(error) {
    this.root.removeAttribute("aria-busy");
    fill(this.answers, problem(error));
  }

  /** Take a step. The button that was pressed is about to go, so the focus moves first. */
  step(answers) {
    if (this.root.hasAttribute("aria-busy")) return; // what shows may be another strategy's
    this.answers.focus({ preventScroll: true });
    this.go(answers);
  }

  key({ key }) {
    if (key === "Backspace") this.step(this.view.rows.slice(0, -1).map(({ score }) => score));
    return key === "Backspace";
  }

  show(view) {
    const { game, rows, guess, depth, candidates, guarantee, codes } = (this.view = view);
    this.root.removeAttribute("aria-busy");
    const line = rows.map(({ score }) => score);
    const back = (index) =>
      button("Back", () => this.step(line.slice(0, index)), "mend", {
        "aria-label": `Back to row ${index + 1}`,
      });
    this.board.style.setProperty("--pegs", game.pegs);
    fill(
      this.board,
      h(".board-head", h("span.board-name", `${game.name}, in at most ${depth} guesses`)),
      h(
        "ol.rows",
        rows.map((one, index) => playedRow(game, one, index + 1, null, back(index))),
        guess && row("current", rows.length + 1, code(game, guess)),
        emptyRows(game, rows.length + 2, Math.min(rows.length + guarantee, ROWS_SHOWN)),
      ),
    );
    fill(
      this.facts,
      h(
        ".figures",
        figure(number(candidates), candidates === 1 ? "code fits" : "codes fit"),
        figure(guarantee, "more at worst"),
        figure(view.branches.length, "answers"),
      ),
      guess && game.lies > 0 && rows.length > 0 && h("p.muted", liesTold(view.by_lies)),
      guess && codes.length > 0 && codeList(game, codes),
    );
    fill(this.answers, guess ? this.branches(view, line) : this.end(view));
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
    return h(
      "section.card",
      h("h2.verdict", `Solved in ${counted(rows.length, "guess", "es")}`),
      code(game, codes[0]),
      h(
        ".actions",
        button("From the start", () => this.step([])),
      ),
    );
  }
}
