// The form above Solve's board: which game it is, and what its pegs look like.

import { call, remembered } from "./api.js";
import { button, counted, fill, form, h, numbered, problem, quiet, select } from "./dom.js";
import { COLOURS, label } from "./pegs.js";
import { RULES, WORD_GAMES, ownColours } from "./puzzle.js";
import { COUNTED, ENDINGS, GAMES, REPEATS, titles } from "./settings.js";

const AS_READ = ["", "Automatic"];
const FEEDBACKS = [...COUNTED, ["total", "One total"], ["marks", "A mark a peg"]];
const LANGUAGES = ["en", "ar", "de", "es", "eu", "fa", "fr", "it", "lv", "nl", "pt", "ru"];
const LISTS = { codes: "Your list of secrets", guess_list: "Your list of further guesses" };
const digits = (count) => [...(count < 10 ? "123456789" : "0123456789AB")].slice(0, count);

/** The server reads a file, since it knows the encodings and the layouts of lists. */
const inBase64 = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",")[1] ?? "");
    reader.readAsDataURL(file);
  });

export class Rules {
  colours = h(".colours", { role: "group", "aria-label": "The colours of your game" });
  look = select("Pegs show", "look", [
    ["digits", "Digits"],
    ["colours", "My colours"],
    ["", "Symbols"],
  ]);
  words = select("Words", "words", [
    AS_READ,
    ...LANGUAGES.map((it) => [it, new Intl.DisplayNames("en", { type: "language" }).of(it)]),
    ["own", "My lists"],
    ["none", "Any letters"],
  ]);
  hard = select("Hard mode", "hard", [
    ["", "Off"],
    ["yes", "On"],
  ]);
  files = h(".fields.files-in");
  memory = remembered("lists");
  /** The player's own lists, each with its file's `name` and its `codes`. No address holds them. */
  lists = this.memory.get() ?? {};

  /** `actions` has `game(name)`, `symbols(list)`, and `rule(name, value)` for all the others. */
  constructor(actions) {
    this.actions = actions;
    const plain = { spellcheck: "false", autocapitalize: "off" };
    const text = (title, name, tag, placeholder) =>
      h("label.field", h("span", title), h(tag, { name, placeholder, ...plain }));
    this.more = h(
      ".fields.more",
      { id: "more-rules", hidden: true },
      select("Length", "pegs", [AS_READ, ...numbered(1, 12, (n) => `${n} pegs`)]),
      text("Symbols", "symbols", "input", "0-9, A-F"),
      select("Repeats", "repeats", [AS_READ, ...REPEATS]),
      select("Scores", "feedback", [AS_READ, ...FEEDBACKS]),
      select("False marks a row", "false_marks", [AS_READ, ...numbered(0, 3)]),
      select("A lie is off by", "max_slip", [
        ["", "Any amount"],
        ...numbered(1, 3, (n) => `At most ${n}`),
      ]),
      select("The game ends when", "ending", [AS_READ, ...ENDINGS]),
      text("The code is one of these, one a line", "codes", "textarea", "STORE\nSTAKE"),
      text("The game refuses these, one a line", "refused", "textarea", ""),
    );
    const toggle = button(
      "More rules",
      () => toggle.setAttribute("aria-expanded", !(this.more.hidden = !this.more.hidden)),
      "quiet.again",
      { "aria-expanded": "false", "aria-controls": "more-rules" },
    );
    this.form = form(
      "rules",
      () => null,
      { "aria-label": "Rules", onchange: ({ target }) => this.changed(target) },
      h(
        ".fields.main",
        select("Game", "game", [AS_READ, ...titles({ ...GAMES, ...WORD_GAMES })]),
        select("Wrong scores", "lies", [
          ["", "As few as fit"],
          ...numbered(0, 3, (n) => (n ? `At most ${n}` : "None")),
        ]),
        this.look,
        this.words,
        this.hard,
        toggle,
      ),
      this.colours,
      this.files,
      this.more,
    );
    this.drawFiles();
    call("GET", "words").then(
      ({ installed }) => {
        for (const option of this.form.elements.words)
          option.disabled = !installed && LANGUAGES.includes(option.value);
      },
      () => null,
    );
  }

  drawFiles(error) {
    const keep = (lists) => {
      this.memory.set((this.lists = lists));
      this.drawFiles();
      this.actions.rule("words", "own");
    };
    const field = ([key, title]) => {
      const { [key]: list, ...others } = this.lists;
      const load = async ({ target }) => {
        const [file] = target.files;
        const body = { name: file.name, data: await inBase64(file) };
        call("POST", "list", body).then(
          ({ codes }) => keep({ ...this.lists, [key]: { name: file.name, codes } }),
          (failure) => this.drawFiles(failure),
        );
      };
      if (!list)
        return h("label.field", h("span", title), h("input", { type: "file", onchange: load }));
      const facts = h("span", `${list.name}: ${counted(list.codes.length, "word")}`);
      const forget = quiet("Forget", () => keep(others));
      return h(".field", h("span", title), h("p.offer", facts, forget));
    };
    fill(this.files, Object.entries(LISTS).map(field), error && problem(error));
  }

  changed({ name, value }) {
    const count = this.game?.symbols.length ?? 6;
    if (!name) return;
    if (name === "game") this.actions.game(value);
    else if (name !== "look") this.actions.rule(name, value);
    else this.actions.symbols(value === "digits" ? digits(count) : COLOURS.slice(0, count));
  }

  /** `rows` are on the board, so their colours cannot be given up. */
  draw(puzzle, game, rows) {
    const { elements } = this.form;
    this.game = game;
    for (const name of RULES) {
      const field = elements[name];
      const missing =
        field.options && ![...field.options].some(({ value }) => value === puzzle[name]);
      if (missing) field.append(h("option", puzzle[name]));
      if (field.options || field !== document.activeElement) field.value = puzzle[name];
    }
    const own = ownColours(puzzle) ?? (game && ownColours({ symbols: `${game.symbols}` }));
    const numeric = !game || game.symbols.some((it) => /^\d+$/.test(it));
    elements.look.value = own ? "colours" : numeric ? "digits" : "";
    elements.look.options[2].hidden = true;
    elements.look.disabled = !game || game.symbols.length > COLOURS.length || "codes_size" in game;
    const wordy = puzzle.game in WORD_GAMES || ["marks", "total"].includes(game?.feedback);
    this.words.hidden = !(this.look.hidden = Boolean(wordy || puzzle.words));
    const plain = game?.feedback === "marks" && !game.false_marks;
    this.hard.hidden = !(plain || puzzle.hard);
    this.files.hidden = puzzle.words !== "own";
    const used = rows.flatMap(({ guess }) => guess);
    const toggle = (colour) => {
      const on = own.includes(colour);
      const chosen = on ? own.filter((it) => it !== colour) : [...own, colour];
      const state = {
        "aria-label": colour,
        "aria-pressed": `${on}`,
        title: colour,
        disabled: on && (used.includes(colour) || own.length < 3),
      };
      const peg = h(`span.peg.${colour}`, label(colour));
      return button(peg, () => this.actions.symbols(chosen), "slot.again", state);
    };
    const focused = [...this.colours.children].indexOf(document.activeElement);
    fill(
      this.colours,
      own && [h("span.muted", "Tap the colours that your game has"), COLOURS.map(toggle)],
    );
    this.colours.children[focused]?.focus();
  }
}
