"""How large a formula will be, worked out before anything is built."""

from cpmind.errors import LimitReached
from cpmind.rules import Game
from cpmind.strategy.decision import TooLarge

DEFAULT_MEMORY = 2_000  # MB
BYTES_PER_CLAUSE = 320  # in Python and in the solver together
BYTES_PER_CHECKED_CLAUSE = 1_000  # with dratify's copy too
MAX_ROUNDS = 120  # cubes nest as deep as this
MAX_STREAMED = 200_000_000  # clauses, which take some GB
_LITERALS_PER_CLAUSE = 16
_FIRST_PAIRS = 50
_HUGE = 10**30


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
    _check(clauses, clause_limit(memory), f"{memory or DEFAULT_MEMORY:,} MB{advice}")


def check_streamed(clauses: int, advice: str) -> None:
    _check(clauses, MAX_STREAMED, f"a file{advice}")


def _check(clauses: int, limit: int, room: str) -> None:
    if clauses > limit:
        about = f"about {clauses:,}" if clauses < 10**12 else "over a million million"
        raise TooLarge(f"the formula would have {about} clauses, and {limit:,} fit in {room}")


def check_checkable(clauses: int, memory: int | None) -> None:
    if clauses * BYTES_PER_CHECKED_CLAUSE > byte_limit(memory):
        raise LimitReached("the memory limit was reached")
