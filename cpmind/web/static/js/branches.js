// The answers to a guess, as a list of branches with bars.

import { button, h, number } from "./dom.js";
import { score } from "./pegs.js";

/**
 * Each branch has a `score`, the candidates `left` after it, how many of them give it `truly`,
 * and maybe `more` cells. The solid part of a bar is true; the hatched part has spent a lie.
 */
export function branchList(game, branches, follow) {
  const most = Math.max(...branches.map(({ left }) => left));
  const item = (branch) => {
    const { left, truly } = branch;
    const bar = h("span.bar", { "--left": left / most, "--truly": truly / left }, h("i"));
    const size = h("span.size", number(left), h("span.unseen", ` left, true for ${truly}`));
    return h(
      "li",
      button([score(game, branch.score), bar, size, branch.more], () => follow(branch), "branch"),
    );
  };
  const key = h(
    "p.bar-key",
    h("span", h("i.swatch.true"), "codes for which the answer is true"),
    h("span", h("i.swatch"), "codes for which it is a lie"),
  );
  return [
    h("ul.branches", branches.map(item)),
    branches.some(({ left, truly }) => left > truly) && key,
  ];
}
