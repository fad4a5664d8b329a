// The games that can be gone on with. The record lists them; this browser keeps a copy of those
// that it has seen, for a server that has no record, and every tab shares those.

import { call, remembered } from "./api.js";

export const unfinished = ({ view }) =>
  (!view.over || view.disputed === true) && view.rows.length > 0;

/** A copy is a game's last `view`, and the player's `own` code. */
export class Shelf {
  recorded = [];

  constructor(role) {
    Object.assign(this, { role, memory: remembered(`games.${role}`) });
  }

  get games() {
    return this.memory.get() ?? [];
  }

  find(id) {
    return this.games.find(({ view }) => view.id === id);
  }

  put(game) {
    const others = this.games.filter((it) => it.view.id !== game.view.id && unfinished(it));
    this.memory.set([game, ...others]);
  }

  async remove(id) {
    await call("DELETE", `games/${id}?forget=true`);
    this.memory.set(this.games.filter(({ view }) => view.id !== id));
  }

  async refresh() {
    const ids = this.games.map(({ view }) => view.id);
    const { games } = await call("POST", "games/unfinished", { ids });
    this.recorded = games.filter(({ role, guesses }) => role === this.role && guesses);
  }

  /** All but one, as the record lists them. */
  besides(id) {
    const listed = ({ view }) => ({
      ...view,
      guesses: view.rows.length,
      last: view.rows.at(-1).guess.join(""),
    });
    const own = this.games.filter((it) => unfinished(it) && !it.view.recorded).map(listed);
    const all = new Map([...own, ...this.recorded].map((it) => [it.id, it]));
    all.delete(id);
    return [...all.values()];
  }
}
