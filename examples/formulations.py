"""A template: three formulations of your own. Copy the one that is nearest to yours.

    cpmind solve examples/mis-scored.txt --engine examples.formulations:ByMin --stats
    cpmind bench --task count,game --pegs 5-7 --lies 1 --engine examples.formulations:ByMin,cpsat

docs/formulations.md explains the protocol.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import cpmind
from cpmind import Board, Clue


def halves(clue: Clue) -> tuple[int, int]:
    """Return a row's exact pegs and shared symbols. These formulations take no other score."""
    if not isinstance(clue.score, cpmind.Score) or None in clue.score:
        raise NotImplementedError("it needs both counts of a black-white score")
    exact, misplaced = clue.score.exact or 0, clue.score.misplaced or 0
    return exact, exact + misplaced


@dataclass
class ByMin(cpmind.Formulation):
    """For CP-SAT: a count for each symbol, and in each row a `min` for each symbol guessed."""

    engine = "cpsat"
    implied: bool = True  # a setting, as in ByMin:implied=no

    def start(self) -> None:
        places, self.count = range(1, self.game.pegs + 1), {}
        for symbol in self.game.symbols:
            self.count[symbol] = self.model.new_int_var(0, self.game.pegs, f"count[{symbol}]")
            self.model.add(self.count[symbol] == sum(self.peg[place, symbol] for place in places))
        if self.implied:
            self.model.add(sum(self.count.values()) == self.game.pegs)

    def add_row(self, row: int, clue: Clue) -> None:
        exact, shared = halves(clue)
        hits = [self.peg[peg] for peg in enumerate(clue.guess, 1) if peg in self.peg]  # no holes
        common = []
        for symbol, copies in Counter(clue.guess).items():
            common.append(self.model.new_int_var(0, copies, ""))
            self.model.add_min_equality(common[-1], [self.count.get(symbol, 0), copies])
        self.model.add(sum(hits) == exact).only_enforce_if(~self.lie[row])
        self.model.add(sum(common) == shared).only_enforce_if(~self.lie[row])


class Unary(cpmind.Formulation):
    """For SAT: `held[symbol][k - 1]` says that the code has k or more of the symbol."""

    engine = "sat"

    def start(self) -> None:
        places = range(1, self.game.pegs + 1)
        self.held = {
            symbol: self.model.count(self.peg[place, symbol] for place in places)
            for symbol in self.game.symbols
        }

    def add_row(self, row: int, clue: Clue) -> None:
        exact, shared = halves(clue)
        hits = [self.peg[peg] for peg in enumerate(clue.guess, 1) if peg in self.peg]
        common = [it for s, held in self.held.items() for it in held[: clue.guess.count(s)]]
        with self.model.unless(self.lie[row]):
            self.model.exactly(hits, exact)
            self.model.exactly(common, shared)


class Backtracking(cpmind.Formulation):
    """With a solver of its own: it drops a prefix once too many rows are out of its reach."""

    def start(self) -> None:
        self.rows: list[tuple[tuple[str, ...], Counter[str], int, int]] = []
        self.nodes = 0

    def add_row(self, row: int, clue: Clue) -> None:
        self.rows.append((clue.guess, Counter(clue.guess), *halves(clue)))

    def codes(self, board: Board, prefix: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
        self.nodes += 1
        left, held, wrong = self.game.pegs - len(prefix), Counter(prefix), 0
        for guess, guessed, exact, shared in self.rows:
            hits, common = sum(map(str.__eq__, prefix, guess)), (held & guessed).total()
            wrong += not (0 <= exact - hits <= left and 0 <= shared - common <= left)
        if wrong > board.game.lies:
            return
        if left:
            for symbol in self.game.symbols:
                yield from self.codes(board, (*prefix, symbol))
        elif self.game.is_secret(prefix):
            yield prefix

    def size(self) -> dict[str, int]:
        return {"nodes": self.nodes}


if __name__ == "__main__":
    board = cpmind.parse_board("lies: 1\n2246 0A2B\n6332 2A2B\n1444 0A1B\n3341 1A1B")
    for formulation in (ByMin, ByMin(implied=False), Unary, Backtracking):
        answer = cpmind.solve(board, engine=formulation, count=True)
        print(f"{answer.engine} counts {answer.count} codes:", answer.statistics)
