// What the two roles share: the game on the server, the board, and the cards beside it.

import { call, remembered } from "./api.js";
import { announce, button, card, download, fill, h, paragraphs, problem } from "./dom.js";
import { code, holes } from "./pegs.js";
import { Settings } from "./settings.js";

const RETRY_MS = 500;

/** Return null if the game is gone. A reload may find it still busy with its last move. */
async function fetchGame(id) {
  try {
    return await call("GET", `games/${id}`);
  } catch (error) {
    if (error.status !== 409) return null;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return fetchGame(id);
  }
}

/** A role extends this with `entry`, `reset`, `drawRows`, `drawEntry`, `figures` and `news`. */
export class Table {
  view = null;
  #queue = Promise.resolve();

  constructor(root, role, opponent) {
    Object.assign(this, { root, role, memory: remembered(role) });
    this.settings = new Settings(opponent, {
      onchange: () => this.settingsChanged(),
      onsubmit: () => this.start().then(() => this.focus()),
    });
    this.head = h(".board-head");
    this.rows = h("ol.rows", { "aria-label": "Rows" });
    this.notice = h(".notice");
    this.facts = h(".stack");
    this.undo = button("Undo", () => this.move("undo"), "quiet");
    this.actions = h(
      ".actions",
      this.undo,
      button("Save", () => download("board.txt", this.view.text), "quiet"),
      button("Analyse", () => this.analyse(), "quiet"),
    );
  }

  /** Lay the table out, and go on with the game that this tab had, if the server still has it. */
  async open(...cards) {
    const status = h("section.card", { "aria-label": "Status" }, this.facts, this.actions);
    const side = h(".side", status, cards, card("New game", this.settings.form));
    this.actions.hidden = true;
    // The notice is beside the entry, so that it is in sight however long the board grows.
    const board = h(".board", this.head, this.rows, this.notice, this.entry);
    this.root.append(h(".split", board, side));
    const { id, values } = this.memory.get() ?? {};
    if (values) this.settings.set(values);
    const view = id && (await fetchGame(id));
    if (!view) return this.start();
    this.reset(view);
    this.show(view);
  }

  settingsChanged() {
    if (!this.view?.rows.length) this.start();
  }

  start() {
    return this.inTurn(async () => {
      const view = await call("POST", "games", { role: this.role, ...this.settings.request });
      if (this.view) call("DELETE", `games/${this.view.id}`).catch(() => null);
      this.memory.set({ id: view.id, values: this.settings.values });
      this.reset(view);
      this.show(view);
    });
  }

  /** Resolves to whether the move was made. */
  move(name, body = {}) {
    return this.inTurn(async () => {
      this.show(await call("POST", `games/${this.view.id}/${name}`, body));
      this.focus();
    });
  }

  /** Requests go one at a time, in order, so that quick typing loses nothing. */
  inTurn(task) {
    this.#queue = this.#queue.then(async () => {
      this.root.setAttribute("aria-busy", "true");
      try {
        await task();
        return true;
      } catch (error) {
        this.complain(error);
        return false;
      } finally {
        this.root.removeAttribute("aria-busy");
      }
    });
    return this.#queue;
  }

  show(view) {
    this.view = view;
    this.draw();
    announce(this.news(), view.says);
  }

  draw() {
    const { game, secret, says, over, opening, rows } = this.view;
    const hidden = secret ? code(game, secret) : holes(game, "?");
    this.root.style.setProperty("--pegs", game.pegs);
    fill(this.head, hidden, h("span.board-name", game.name));
    fill(this.rows, this.drawRows());
    fill(this.facts, h(".figures", this.figures()), !over && h("p.muted", opening.join(" ")));
    const [headline, ...rest] = says;
    this.tell(headline && h(over ? "p.verdict" : "p.lead", headline), paragraphs(rest));
    this.actions.hidden = false;
    this.undo.disabled = !rows.length;
    this.drawEntry();
  }

  tell(...nodes) {
    fill(this.notice, nodes);
  }

  complain(error) {
    this.tell(problem(error));
    this.entry.scrollIntoView({ block: "nearest" });
  }

  /** The flag of a row that turned out to be a lie. */
  lieAt(place) {
    const lie = this.view.lies?.find(({ row }) => row === place);
    return lie && { word: "Lie", score: lie.true };
  }

  playAgain() {
    return button("Play again", () => this.start().then(() => this.focus()), "primary");
  }

  /** Keep the keyboard where the next move is made, and that in sight. */
  focus() {
    this.entry.focus({ preventScroll: true });
    this.entry.scrollIntoView({ block: "nearest" });
  }

  analyse() {
    document.dispatchEvent(new CustomEvent("analyse", { detail: this.view.text }));
  }
}
