"""Mastermind with lies in CP-SAT, on its own. README.md gives the same model as mathematics.

Run it: python board_cpsat.py
"""

from collections.abc import Sequence
from itertools import pairwise

from ortools.sat.python import cp_model

Clue = tuple[str, int, int | None]  # guess, exact, and misplaced or None for black feedback


def consistent_codes(
    pegs: int, symbols: str, clues: Sequence[Clue], lies: int, repeats: bool = True
) -> dict[str, list[int]]:
    """Map each code that makes at most `lies` rows wrong to those rows."""
    model = cp_model.CpModel()
    places, ranks = range(pegs), range(1, pegs + 1)
    peg = {(i, s): model.new_bool_var(f"peg[{i},{s}]") for i in places for s in symbols}
    at_least = {(s, k): model.new_bool_var(f"at_least[{s},{k}]") for s in symbols for k in ranks}
    lie = [model.new_bool_var(f"lie[{row}]") for row in range(1, len(clues) + 1)]

    def equals(expression: cp_model.LinearExprT, value: int) -> cp_model.IntVar:
        holds = model.new_bool_var("")
        model.add(expression == value).only_enforce_if(holds)
        model.add(expression != value).only_enforce_if(~holds)
        return holds

    for i in places:
        model.add_exactly_one(peg[i, s] for s in symbols)
    for s in symbols:
        model.add(sum(at_least[s, k] for k in ranks) == sum(peg[i, s] for i in places))
        for fewer, more in pairwise(ranks):
            model.add_implication(at_least[s, more], at_least[s, fewer])
        if not repeats:
            model.add_at_most_one(peg[i, s] for i in places)

    for (guess, exact, misplaced), is_lie in zip(clues, lie, strict=True):
        halves = [equals(sum(peg[i, guess[i]] for i in places), exact)]
        if misplaced is not None:
            shared = sum(at_least[s, k] for s in symbols for k in ranks if k <= guess.count(s))
            halves.append(equals(shared, exact + misplaced))
        model.add_bool_and(halves).only_enforce_if(~is_lie)
        model.add_bool_or([~holds for holds in halves]).only_enforce_if(is_lie)
    model.add(sum(lie) <= lies)

    found = {}

    class Collect(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            code = "".join(s for (_, s), chosen in peg.items() if self.value(chosen))
            found[code] = [row for row, is_lie in enumerate(lie, 1) if self.value(is_lie)]

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1  # with more, enumeration loses solutions
    solver.parameters.catch_sigint_signal = False  # leave Ctrl-C to Python
    if solver.solve(model, Collect()) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError("the search did not finish")
    return found


if __name__ == "__main__":
    board = [("2246", 0, 2), ("6332", 2, 2), ("1444", 0, 1)]
    board += [("3341", 1, 1), ("2152", 1, 0), ("5521", 0, 1)]
    for code, wrong in consistent_codes(4, "123456", board, lies=1).items():
        print(code, "wrong rows:", wrong)
