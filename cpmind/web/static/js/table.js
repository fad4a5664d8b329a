// What Break and Keep share: the game on the server, the board, and the cards beside it.

import { keepInAddress } from "./address.js";
import { call } from "./api.js";
import { announce, button, buttonRow, card, confirmed, counted } from "./dom.js";
import { download, fill, h, paragraphs, problem, quiet, reveal } from "./dom.js";
import { caption, code, holes, pin } from "./pegs.js";
import { reviewButton } from "./review.js";
import { Settings, gameRequest, valuesOf } from "./settings.js";
import { Shelf, unfinished } from "./shelf.js";

const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "numeric" };
const GONE = 404;
const MOVED_ON = 412;
const STALE = "the game had already moved on, maybe in another tab: this is how it stands";

/** A role extends this with `entry`, `reset`, `drawRows`, `drawEntry`, `figures` and `news`. */
export class Table {
  view = null;
  /** What the shelf keeps of the game, beside its view. */
  kept = {};
  #queue = Promise.resolve();

  constructor(root, role, opponent) {
    Object.assign(this, { root, role, opponent, shelf: new Shelf(role) });
    this.settings = new Settings(opponent, {
      onchange: () => this.settingsChanged(),
      onsubmit: () => this.playAnew(),
    });
    this.head = h("div");
    this.rows = h("ol.rows", { "aria-label": "Rows" });
    this.notice = h(".notice");
    this.facts = h(".stack");
    this.aside = h("ul.stack.aside");
    this.giveUp = quiet("Give up", () => this.resign());
    this.undo = quiet("Undo", () => this.move("back"));
    const save = quiet("Save", () => download("board.txt", this.view.text));
    const analyse = () =>
      (location.hash = `solve?${new URLSearchParams({ text: this.view.text })}`);
    this.actions = buttonRow(this.undo, save, quiet("Analyse", analyse), this.giveUp);
  }

  layOut(...cards) {
    const named = { "aria-label": "Status", hidden: true };
    this.status = h("section.card", named, this.facts, this.actions);
    this.asideCard = card("Games set aside", this.aside);
    this.asideCard.hidden = this.entry.hidden = true;
    const fresh = card("New game", this.settings.form);
    const side = h(".side", this.status, cards, fresh, this.asideCard);
    // The notice is beside the entry, so that it is in sight however long the board grows.
    const board = h(".board", this.head, this.rows, this.notice, this.entry);
    this.root.append(h(".split", board, side));
  }

  /** Go on with the game of the address, or else this tab's, or else the browser's latest. */
  enter(params) {
    const id = params.get("game") ?? this.view?.id ?? this.shelf.games[0]?.view.id;
    if (!id) this.start();
    else if (id === this.view?.id) keepInAddress(this.root, { game: id });
    else this.open(id);
  }

  /** The rows that the browser remembers stay on show, even if the server does not answer. */
  open(id) {
    const known = this.shelf.find(id);
    return this.inTurn(async () => {
      try {
        const path = `games/${encodeURIComponent(id)}`;
        const view = await (known?.view.unsaved ? this.revived(known.view) : call("GET", path));
        this.take({ ...known, view });
      } catch (error) {
        if (known) this.take(known);
        if (error.status !== GONE) throw error;
        if (known) return known.view.over || this.show(await this.revived(known.view));
        await this.begin();
        this.tell(h("p", "The game of that address is no longer kept, so this is a new one."));
      }
    });
  }

  /** Hand the rows to a server that may lack them, and return the game as it then stands. */
  async revived(view) {
    const { id, turn, state } = view;
    const rows = view.rows.map(({ guess, score }) => ({ guess, score }));
    const back = await call("POST", "games", { ...this.request(valuesOf(view)), id, turn, rows });
    return state === "resigned" && !back.over ? call("POST", `games/${id}/resign`, {}) : back;
  }

  request({ codemaker, rule, ...values }) {
    const opponent = this.role === "break" ? { codemaker } : { rule };
    return { role: this.role, ...gameRequest(values), ...opponent };
  }

  settingsChanged() {
    if (!this.view?.rows.length) this.start();
  }

  start() {
    return this.inTurn(() => this.begin());
  }

  playAnew() {
    this.start().then(() => this.focus());
  }

  async begin() {
    const before = this.view;
    const view = await call("POST", "games", this.request(this.settings.values));
    // The form may have changed while the request was out, and its change has a request waiting.
    this.take({ ...this.handedOn(), view }, this.settings.values);
    if (before && unfinished({ view: before }))
      this.tell(
        h("p.offer", "Your last game is set aside.", this.wayBack(before, "Go back to it")),
      );
  }

  /** What the next game keeps of this one. */
  handedOn() {
    return {};
  }

  wayBack({ id }, label) {
    return quiet(label, () => this.open(id).then(() => this.focus()));
  }

  take({ view, ...kept }, values = valuesOf(view)) {
    this.kept = kept;
    this.settings.set(values);
    this.reset(view);
    this.show(view);
    this.listAside();
  }

  async resign() {
    const question = ["Give up?", "You cannot go on with this game afterwards."];
    if (await confirmed(...question, this.giveUpLabel, "Keep playing")) this.move("resign");
  }

  /** Resolves to whether the move was made. `retry` is for a request that gets no answer. */
  move(name, body = {}, retry = undefined) {
    const make = async () => {
      this.show(await this.post(name, body));
      this.focus();
    };
    return this.inTurn(make, retry);
  }

  /** A move carries the turn that this page has seen, so the server makes it once or not at all. */
  async post(name, body) {
    const send = () =>
      call("POST", `games/${this.view.id}/${name}`, { ...body, turn: this.view.turn });
    try {
      return await send();
    } catch (error) {
      if (![GONE, MOVED_ON].includes(error.status)) throw error;
      const seen = this.view;
      const lost = error.status === GONE || seen.unsaved;
      this.show(await (lost ? this.revived(seen) : call("GET", `games/${seen.id}`)));
      if (!lost || this.view.text !== seen.text) throw new Error(STALE);
      // The rows come back without their past, so Undo would now drop the last of them.
      if (name !== "back" || !seen.mended) return send();
      throw new Error(`the server has lost the earlier score of row ${seen.mended}: mend it again`);
    }
  }

  /** Requests go one at a time, in order, so that quick typing loses nothing. */
  inTurn(task, retry = () => this.inTurn(task)) {
    this.#queue = this.#queue.then(async () => {
      this.root.setAttribute("aria-busy", "true");
      try {
        await task();
        return true;
      } catch (error) {
        this.complain(error, retry);
        return false;
      } finally {
        this.root.removeAttribute("aria-busy");
      }
    });
    return this.#queue;
  }

  show(view) {
    this.view = view;
    this.remember();
    keepInAddress(this.root, { game: view.id });
    this.draw();
    announce(this.news(), this.says());
  }

  remember() {
    this.shelf.put({ ...this.kept, view: this.view });
  }

  says() {
    return this.view.says;
  }

  /** The code that the game has ended on. */
  get revealed() {
    return this.view.secret;
  }

  draw() {
    const { game, over, disputed, state, opening, rows, mended, lost_bound, unsaved } = this.view;
    const hidden = this.revealed ? code(game, this.revealed) : holes(game, "?");
    this.root.style.setProperty("--pegs", game.pegs);
    fill(this.head, h(".board-head", hidden, h("span.board-name", game.name)), caption(game));
    pin(fill(this.rows, this.drawRows()));
    fill(this.facts, h(".figures", this.figures()), !over && h("p.muted", opening.join(" ")));
    const [headline, ...rest] = this.says();
    this.tell(
      headline && h(over ? "p.verdict" : "p.lead", headline),
      paragraphs(rest),
      lost_bound && h("p.muted", lost_bound),
      unsaved && h("p.problem", { role: "alert" }, unsaved),
    );
    this.status.hidden = this.entry.hidden = false;
    this.undo.disabled = !rows.length || state === "resigned";
    this.giveUp.disabled = over && !disputed;
    this.undo.textContent = mended ? "Undo mend" : "Undo";
    this.drawEntry();
  }

  /** The game can be played without its list, so a failure leaves the last one. */
  async listAside() {
    await this.shelf.refresh().catch(() => null);
    const remove = async ({ id }) => {
      const question = ["Remove this game?", "It also leaves the record of games."];
      if (await confirmed(...question, "Remove it", "Keep it"))
        this.inTurn(() => this.shelf.remove(id).then(() => this.listAside()));
    };
    const line = (it) => {
      const options = [...this.opponent.querySelector("select")];
      const opponent = options.find(({ value }) => value === it.opponent);
      const when = it.played && new Date(it.played).toLocaleString("en", WHEN);
      const facts = [`${counted(it.guesses, "row")}, up to ${it.last}`, opponent?.text, when];
      const small = h("small.muted", facts.filter(Boolean).join(" · "));
      const name = h("span", it.game.long_name ?? it.game.name, small);
      return h(
        "li.offer",
        name,
        this.wayBack(it, "Go on"),
        quiet("Remove", () => remove(it)),
      );
    };
    const others = this.shelf.besides(this.view.id);
    fill(this.aside, others.map(line));
    this.asideCard.hidden = !others.length;
  }

  tell(...nodes) {
    fill(this.notice, nodes);
  }

  complain(error, retry) {
    this.tell(problem(error, retry));
    if (!this.entry.hidden) reveal(this.entry);
  }

  /** The flag of a row that turned out to be a lie. */
  lieAt(place) {
    const lie = this.view.lies?.find(({ row }) => row === place);
    return lie && { word: "Lie", score: lie.true };
  }

  playAgain() {
    const again = button("Play again", () => this.playAnew(), "primary");
    const { rows, text } = this.view;
    return h(".actions", again, rows.length > 0 && reviewButton(() => ({ text })));
  }

  /** Keep the keyboard where the next move is made, and that in sight. */
  focus() {
    this.entry.focus({ preventScroll: true });
    reveal(this.entry);
  }
}
