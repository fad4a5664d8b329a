"""What can be set in a search, and what is too large for one. Importing this loads no numba."""

from dataclasses import dataclass

from cpmind.errors import Cure, InputError, LimitReached
from cpmind.game import Game
from cpmind.support.files import StrPath
from cpmind.support.ranges import check_range

MAX_CODES = 32_768
MAX_ANSWERS = 243  # five marks
MAX_LIES = 7
MAX_DEPTH = 63
MIN_MEMORY = 16
MAX_MEMORY = 1_000_000
DEFAULT_MEMORY = 1024

TECHNIQUES = {
    "subposition": "lemma 1: skip the answers that no candidate gives truly",
    "pair": "lemma 2: two candidates with too many spare lies, and repeating a guess",
    "translation": "lemma 3: try the position with one lie fewer first",
    "pigeonhole": "lemma 4: back out of a position that weighs too much",
    "triangle": "under hit: three candidates with a spare lie that three guesses cannot find",
    "crowds": "in a large game, count two guesses ahead for many guesses at once",
    "renewing": "take the pigeonhole base from the position at hand",
    "preprocessing": "sieve and rank all guesses from the score table before trying one",
    "symmetry": "lemma 5: try one guess of each class",
    "twins": "lemma 5: a position is lost if one that differs only by a renaming is",
    "memo": "remember the positions already decided",
    "kwb": "look for a strategy with KWB, in turns with PPBFB",
    "clustering": "KWB tries one of the guesses whose parts have the same sizes",
    "rings": "KWB splits up three codes that no guess tells apart, before it is too late",
    "fair-guess": "take the first fair guess in an easy position",
}


class Unrecorded(LimitReached):
    """The search has found the position lost, and has kept no refutation to show it."""


@dataclass(frozen=True)
class SearchOptions:
    """`k` fixes KWB's width and leaves PPBFB out. `memory` caps the memos and refutations, in MB.

    With no `evidence`, refutations are not kept. Strategies always are.
    """

    k: int | None = None
    workers: int | None = None
    scheduler: str | None = None
    checkpoint: StrPath | None = None
    memory: int | None = None
    without: frozenset[str] = frozenset()
    evidence: bool = True

    def __post_init__(self) -> None:
        if self.k is not None:
            check_range("k", self.k, 1, MAX_CODES)
        if self.k is not None and "kwb" in self.without and self.without != TECHNIQUES.keys():
            raise InputError("a given k runs KWB alone, so KWB cannot be turned off too")
        if self.workers is not None and self.scheduler is not None:
            raise InputError(
                "a cluster has its own workers", cures=[Cure("workers"), Cure("scheduler")]
            )
        if self.memory is not None:
            check_range("the memory of a search, in MB,", self.memory, MIN_MEMORY, MAX_MEMORY)
        if unknown := sorted(self.without - TECHNIQUES.keys()):
            known = ", ".join(TECHNIQUES)
            raise InputError(f"the search has no technique {unknown[0]!r}; it has {known}")


def check_fits(game: Game) -> None:
    if game.size + len(game.guess_list or ()) > MAX_CODES:
        raise InputError(f"the search takes at most {MAX_CODES:,} codes, and {game} has more")
    if not game.plain_lies:
        raise InputError(
            f"the search needs every false answer to cost one lie, and in {game} it does not"
        )
    if game.size > 1 and _has_too_many_answers(game):
        raise InputError(f"the search takes at most {MAX_ANSWERS} answers, and {game} has more")
    if game.lies > MAX_LIES:
        raise InputError(f"the search takes at most {MAX_LIES} lies, not {game.lies:,}")


def _has_too_many_answers(game: Game) -> bool:
    """Only a list lets codes be long. Marks can have too many answers even to count them."""
    if game.scoring.top > MAX_CODES:
        return True
    return game.scoring.top >= MAX_ANSWERS and len(game.scoring.well_formed()) > MAX_ANSWERS
