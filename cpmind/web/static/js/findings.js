// What Solve has found out about a board.

import { branchList } from "./branches.js";
import { h, number, quiet } from "./dom.js";
import { caption, code, codeList, isWin, percent } from "./pegs.js";
import { reviewButton } from "./review.js";

const CODES_AT_FIRST = 12;
const MOST_BRANCHES = 20;
const TAGS = "A tag says how likely its tile is to be false, and has the true colour.";
const WORTH_A_TAG = 1 / 3; // of the words, for a tile that is not the likeliest of its row

/** A word game goes by its title, and its tiles need no explaining. */
export function heading({ game, odds }) {
  const legend = [
    ...game.legend.slice(game.title ? 2 : 0),
    odds.some((it) => it.place) ? TAGS : "",
  ];
  return [h(".board-head", h("span.board-name", game.title ?? game.name)), caption({ legend })];
}

export function flagAt({ must_be_wrong, may_be_wrong, corrections, odds }, place) {
  const share = odds.find((it) => it.row === place && !it.place);
  if (must_be_wrong.includes(place)) return { word: "Wrong", score: corrections[place] };
  if (may_be_wrong.includes(place))
    return { word: "Suspect", score: corrections[place], odds: share && ` ${percent(share)}` };
  return null;
}

/** The tiles of a row that are worth doubting. The server gives the likeliest first. */
export const oddsAt = ({ odds }, place) =>
  odds
    .filter((it) => it.row === place && it.place)
    .filter((it, index) => !index || it.words >= WORTH_A_TAG * it.of);

export function candidates({ game, headline, blame, notes, codes, count, more }) {
  const [first, rest] = [codes.slice(0, CODES_AT_FIRST), codes.slice(CODES_AT_FIRST)];
  const unlisted =
    count === null ? "There may be more." : `And ${number(count - codes.length)} more.`;
  const tail = codes.length > 0 && more !== false && h("p.group.muted", unlisted);
  return h(
    "section.card",
    { "aria-label": "Codes" },
    h("h2.verdict", headline),
    blame.length > 0 && h(".notice", h("p.lead", blame[0]), h("p", blame.slice(1).join(" "))),
    groups(game, first),
    rest.length ? h("details", h("summary", "More codes"), groups(game, rest), tail) : tail,
    h("p.muted", notes.join(" ")),
  );
}

/** The codes, under headings that say which rows they make wrong. */
function groups(game, codes) {
  const heading = ({ wrong_rows: rows }) => {
    if (!rows.length) return "If no row is wrong";
    return rows.length > 1 ? `If rows ${rows.join(", ")} are wrong` : `If row ${rows} is wrong`;
  };
  return [...new Set(codes.map(heading))].map((text) => {
    const members = codes.filter((found) => heading(found) === text).map((found) => found.code);
    return h(".group", game.lies > 0 && h("h3", text), codeList(game, members));
  });
}

/** The words beside the next guess. A `better` one is offered, but never put in its place unasked. */
export function advice(view, better, actions) {
  const { game, rows, headline, verdict, doubt, blame, next, unlisted } = view;
  const act = (name, label) => quiet(label, actions[name]);
  const unsure = game.false_marks > 0 && rows.length > 0 && isWin(game, rows.at(-1).score);
  const ways = h(
    ".actions",
    unsure && act("deny", "It did not win"),
    verdict && [reviewButton(actions.request, "quiet"), act("again", "Next game")],
  );
  const first = h("p.warning", unlisted);
  if (verdict) return [h("p.verdict", verdict), first, ways];
  const cause = blame.find((it) => it !== unlisted);
  if (!next) return [first, h("p.lead", `${headline}.`), h("p", cause), ways];
  const another = game.codes_size && next.guess && act("refuse", "Another word");
  const tip = next.guess && ["Try ", h("b", next.text), ". "];
  const lead = better && h("span.lead", "Better: ", code(game, better.guess, "small"));
  return [
    first,
    h("p", another || null, h("b", `${headline}. `), tip, next.brief),
    h("p", doubt),
    better && [h("p.offer", lead, act("use", "Use it")), h("p", better.brief)],
  ];
}

/** The answers that the next guess may get. A tap on one adds that row. */
export function answers({ game, next }, add) {
  if (!next?.guess || next.parts.length < 2 || next.parts.length > MOST_BRANCHES) return null;
  const branches = next.parts.map((part) => ({ ...part, truly: part.candidates }));
  branches.sort((a, b) => `${a.score}`.localeCompare(`${b.score}`, "en", { numeric: true }));
  return h(
    "section.card",
    h("h2.lead", "If you play ", code(game, next.guess, "small")),
    h("p.muted", `${next.says.join(" ")} Tap its answer to add the row.`),
    branchList(game, branches, ({ score }) => add(next.guess, score)),
  );
}
