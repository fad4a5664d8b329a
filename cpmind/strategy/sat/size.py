"""How large a formula will be, worked out before anything is built."""

from dataclasses import dataclass

from cpmind.rules import Game
from cpmind.space.position import Position
from cpmind.strategy.decision import TooLarge

DEFAULT_MEMORY = 2_000  # MB
BYTES_PER_CLAUSE = 320  # in Python and in the solver together
BYTES_PER_CHECKED_CLAUSE = 1_000  # with dratify's copy too
MAX_ROUNDS = 120  # cubes nest as deep as this
_AT_MOST_ONE = 4  # clauses for each literal
_LITERALS_PER_CLAUSE = 16
_FIRST_PAIRS = 50
_HUGE = 10**30


@dataclass(frozen=True)
class Shape:
    """The numbers that decide the size of a formula. `answers` are the children of a node."""

    guesses: int
    codes: int
    answers: int
    lies: int

    @classmethod
    def of(cls, position: Position) -> "Shape":
        answers = max(1, min(len(position.space.answers), position.game.size) - position.hit)
        return cls(len(position.space.guesses), len(position), answers, int(position.spare.max()))

    @property
    def node(self) -> int:
        """Roughly the clauses that expanding one node adds."""
        children = self.answers * self.codes * (2 * self.lies + 1 + _AT_MOST_ONE)
        return self.guesses * (self.codes + _AT_MOST_ONE) + children

    def line(self, rounds: int) -> int:
        """The same along one line of play, where the candidates are few once the lies are spent."""
        return self.node * min(max(rounds, 0), self.lies + 2)

    def tree(self, rounds: int) -> int:
        """The same for the whole tree, or _HUGE if that is less."""
        if self.answers == 1:
            return self.node * max(rounds, 0)
        nodes: int = (self.answers ** min(max(rounds, 0), 100) - 1) // (self.answers - 1)
        return min(self.node * nodes, _HUGE)


def static(game: Game, depth: int, *, whole: bool) -> int:
    """Roughly the clauses of a static formula, with every pair of codes or with the first few."""
    distance = 2 * game.lies + 1
    uses = game.size * distance
    pairs = min(game.size * (game.size - 1) // 2, _HUGE if whole else _FIRST_PAIRS)
    # With no lies a pair is one long clause, which takes the memory of many short ones.
    each = uses * distance if game.lies else 1 + uses // _LITERALS_PER_CLAUSE
    return uses * (2 + min(depth, uses).bit_length()) + pairs * each


def byte_limit(memory: int | None) -> int:
    return (memory or DEFAULT_MEMORY) * 1_000_000


def clause_limit(memory: int | None) -> int:
    return byte_limit(memory) // BYTES_PER_CLAUSE


def check_rounds(rounds: int) -> None:
    if rounds > MAX_ROUNDS:
        raise TooLarge(f"a formula has at most {MAX_ROUNDS} guesses along a line of play")


def check_clauses(clauses: int, memory: int | None, advice: str) -> None:
    if clauses > (limit := clause_limit(memory)):
        about = f"about {clauses:,}" if clauses < 10**12 else "over a million million"
        raise TooLarge(
            f"the formula would have {about} clauses, and {limit:,} fit in "
            f"{memory or DEFAULT_MEMORY:,} MB{advice}"
        )
