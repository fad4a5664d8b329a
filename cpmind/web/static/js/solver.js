// A board is typed or pasted, and analysed as it changes.

import { latest, remembered } from "./api.js";
import { branchList } from "./branches.js";
import { announce, button, card, fill, h, number, problem, select } from "./dom.js";
import { code, codeList, playedRow, scoreText } from "./pegs.js";

const PAUSE_MS = 200;
const MOST_BRANCHES = 20;
const CODES_AT_FIRST = 12;
const EXAMPLES = {
  "One slip":
    "# Which score is wrong?\n2246 0A2B\n6332 2A2B\n1444 0A1B\n3341 1A1B\n2152 1A0B\n5521 0A1B\n",
  "Under way": "lies: 1\n1122 1A0B\n1344 0A1B\n3526 1A2B\n",
  Colours:
    "symbols: red, green, blue, yellow, white, black\n" +
    "red red green green: 1 black\nred blue yellow yellow: 1 white\n",
  "Bulls and Cows": "game: ab\n6859 1 bull\n0529 1 bull 1 cow\n8514 1 bull\n",
};
const GAMES = [
  ["", "Automatic"],
  ["mastermind", "Mastermind"],
  ["super", "Super"],
  ["ab", "AB game"],
];
const LIES = [["", "Automatic"], ...[0, 1, 2, 3].map((lies) => [lies, `At most ${lies}`])];

export class Solver {
  memory = remembered("board");
  text = h("textarea", {
    name: "text",
    rows: 8,
    spellcheck: "false",
    autocapitalize: "off",
  });
  trouble = h(".notice");
  read = h(".board.compact", { hidden: true });
  results = h(".side");
  ask = latest(
    "board",
    (answer) => this.show(answer),
    (error) => this.fail(error),
  );

  constructor(root) {
    this.root = root;
    this.text.placeholder = "1122 1A0B\n1344 0 black, 1 white";
    const examples = Object.entries(EXAMPLES).map(([name, text]) =>
      button(name, () => this.load(text)),
    );
    this.form = h(
      "form.card",
      { oninput: () => this.changed(PAUSE_MS) },
      h("label.field", h("span", "A guess and its score on each line"), this.text),
      this.trouble,
      h(".fields", select("Game", "game", GAMES), select("Lies", "lies", LIES)),
    );
    root.append(
      h(".chips", { role: "group", "aria-label": "Examples" }, examples),
      h(".split", h(".side", this.form, this.read), this.results),
    );
    this.load(this.memory.get() ?? EXAMPLES["One slip"]);
  }

  load(text) {
    this.form.reset();
    this.text.value = text;
    this.changed(0);
  }

  changed(pause) {
    const { text, game, lies } = Object.fromEntries(new FormData(this.form));
    const body = text.trim() ? { text, game: game || null, lies: lies ? +lies : null } : null;
    this.memory.set(text);
    this.root.setAttribute("aria-busy", "true");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(body), pause);
  }

  settle(stale) {
    this.root.removeAttribute("aria-busy");
    this.text.setAttribute("aria-invalid", stale);
    for (const part of [this.read, this.results]) part.inert = stale;
  }

  /** The last good analysis stays, dimmed: most errors are a line that is half typed. */
  fail(error) {
    this.settle(true);
    fill(this.trouble, problem(error));
  }

  show(answer) {
    this.settle(false);
    fill(this.trouble);
    this.read.hidden = !answer?.rows.length;
    if (!answer)
      return fill(
        this.results,
        card("No board yet", h("p.muted", "Type a row, or pick an example.")),
      );
    const { game, rows, headline, blame } = answer;
    const drawn = rows.map((row, index) =>
      playedRow(game, row, index + 1, flagAt(answer, index + 1)),
    );
    this.root.style.setProperty("--pegs", game.pegs);
    fill(
      this.read,
      h(".board-head", h("span.board-name", `Read as ${game.name}`)),
      h("ol.rows", drawn),
    );
    fill(this.results, candidates(answer), answer.next && !answer.next.solved && this.next(answer));
    announce(`${headline}.`, blame);
  }

  next(answer) {
    const { game, next } = answer;
    const branches = next.parts
      .slice(0, MOST_BRANCHES)
      .map((part) => ({ ...part, truly: part.candidates }));
    branches.sort(({ score: a }, { score: b }) => a[0] - b[0] || a[1] - b[1]);
    const add = ({ score }) => this.addRow(answer, next.guess, score);
    return card(
      "Next guess",
      next.guess && code(game, next.guess, game.pegs > 6 ? "small" : ""),
      h("p", next.says.join(" ")),
      branches.length > 1 && [
        h("p.muted", "Played it? Pick the answer to add the row."),
        branchList(game, branches, add),
      ],
    );
  }

  /** A board in some other notation is first rewritten, since one board has one notation. */
  addRow({ game, text }, guess, score) {
    if (text.startsWith("{")) {
      const board = JSON.parse(text);
      board.clues.push({ guess, exact: score[0], misplaced: score[1] });
      this.text.value = JSON.stringify(board);
    } else {
      const spelt = guess.join(game.symbols.some((symbol) => symbol.length > 1) ? "," : "");
      const own = this.text.value.trimEnd();
      const plain = own.split("\n").at(-1) === text.trimEnd().split("\n").at(-1);
      this.text.value = `${plain ? own : text.trimEnd()}\n${spelt} ${scoreText(game, score)}\n`;
    }
    this.text.scrollTop = this.text.scrollHeight;
    this.results.tabIndex = -1;
    this.results.focus({ preventScroll: true });
    this.changed(0);
  }
}

function flagAt({ must_be_wrong, may_be_wrong, corrections }, place) {
  if (must_be_wrong.includes(place)) return { word: "Wrong", score: corrections[place] };
  return may_be_wrong.includes(place) ? { word: "Suspect", score: corrections[place] } : null;
}

function candidates({ game, headline, blame, notes, codes, count, more }) {
  const [first, rest] = [codes.slice(0, CODES_AT_FIRST), codes.slice(CODES_AT_FIRST)];
  const unlisted =
    count === null ? "There may be more." : `And ${number(count - codes.length)} more.`;
  const tail = codes.length > 0 && more !== false && h("p.group.muted", unlisted);
  return h(
    "section.card",
    h("h2.verdict", headline),
    blame.length > 0 && h(".notice", h("p", blame.join(" "))),
    groups(game, first),
    rest.length ? h("details", h("summary", "More codes"), groups(game, rest), tail) : tail,
    h("p.muted", notes.join(" ")),
  );
}

/** The codes, under headings that say which rows they make wrong. */
function groups(game, codes) {
  const heading = ({ wrong_rows: rows }) => {
    if (!rows.length) return "If every row is true";
    return rows.length > 1 ? `If rows ${rows.join(", ")} are wrong` : `If row ${rows} is wrong`;
  };
  return [...new Set(codes.map(heading))].map((text) => {
    const members = codes.filter((found) => heading(found) === text).map((found) => found.code);
    return h(".group", h("h3", text), codeList(game, members));
  });
}
