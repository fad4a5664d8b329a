// A game that is over, row by row.

import { call } from "./api.js";
import { button, fill, h, modal, number, paragraphs, problem } from "./dom.js";

const COLUMNS = ["Guess", "Left", "Bits", "cpmind’s", "Its bits"];
const BITS = "Bits are what a guess could expect to learn: each one halves the codes.";

/** `board` returns the request for the board. */
export function reviewButton(board, kind = "") {
  const open = () => {
    const content = h(".stack", h("p.muted", "Going through the rows…"));
    modal("Review", content, ["Close"]);
    call("POST", "board/review", board()).then(
      ({ says, moves }) => fill(content, paragraphs(says), moves.length > 0 && table(moves)),
      (error) => fill(content, problem(error)),
    );
  };
  return button("Review", open, kind);
}

function table(moves) {
  const line = ({ guess, left, sampled, bits, best, best_bits }) => [
    guess,
    `${sampled ? "~" : ""}${number(left)}`,
    bits?.toFixed(2),
    best,
    best_bits?.toFixed(2),
  ];
  const cells = (tag, texts) => texts.map((it) => h(tag, it ?? "–"));
  const rows = moves.map((move) => h("tr", cells("td", line(move))));
  return [h("table.review", h("tr", cells("th", COLUMNS)), rows), h("p.muted", BITS)];
}
