"""The bounds that a set of certificates proves, one for each game and ending."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from cpmind.certificate.model import Claim
from cpmind.certificate.shipped import game_stem, shipped_paths
from cpmind.rules import Board, Ending, Game
from cpmind.support.words import range_words

UNSHIPPED = (
    "mm-4-6-lies-2-hit-more-than-8",
    "mm-4-6-lies-3-hit-more-than-9",
    "mm-4-6-lies-3-hit-at-most-10",
    "ab-4-10-lies-1-hit-more-than-8",
    "ab-4-10-lies-2-hit-more-than-9",
)
"""Certificates that the checker has accepted, and that are too large or too slow to ship."""

_ROWS = attrgetter("clues", "trust", "fix", "forbid", "min_lies", "min_lies_rows")
_CLAIM = re.compile(rf"-({'|'.join(Ending)})-({'|'.join(Claim)})-(\d+)")


class Subject(NamedTuple):
    """What a bound is about. With a `board`, it counts the guesses after its rows."""

    game: Game
    ending: Ending
    static: bool = False
    board: Board | None = None
    average: bool = False  # whether the guesses are added up over all candidates


class Fact(NamedTuple):
    """What one valid certificate says, and the file that holds it, if that is at hand."""

    subject: Subject
    claim: Claim
    depth: int
    path: str


@dataclass(frozen=True)
class Proved:
    """The best refutation and the best strategy, which may be one for another ending."""

    subject: Subject
    refuted: Fact | None
    won: Fact | None

    @property
    def lower(self) -> int | None:
        return None if self.refuted is None else self.refuted.depth + 1

    @property
    def upper(self) -> int | None:
        return None if self.won is None else self.won.depth

    def __str__(self) -> str:
        return range_words(self.lower, self.upper)


def proved_by(facts: Iterable[Fact]) -> list[Proved]:
    """Return the bounds of each subject that has a fact, the smaller games first."""
    facts = list(facts)
    subjects = dict.fromkeys(
        it.subject for it in facts if not (it.subject.average and it.claim is Claim.AT_MOST)
    )
    order = sorted(subjects, key=lambda it: (it.game.size, it.static, it.ending, it.game.lies))
    return [best_of(subject, facts) for subject in order]


def best_of(subject: Subject, facts: list[Fact]) -> Proved:
    """A strategy for `certain` serves under `hit` too. A list is a strategy, for any ending."""
    alike = [it for it in facts if _rows(it.subject) == _rows(subject)]
    lost = (_as_refutation(it, subject) for it in alike if it.claim is Claim.MORE_THAN)
    won = (_as_strategy(it, subject) for it in alike if it.claim is Claim.AT_MOST)
    return Proved(
        subject,
        max(filter(None, lost), key=lambda fact: fact.depth, default=None),
        min(filter(None, won), key=lambda it: (it.depth, it.subject != subject), default=None),
    )


def _rows(subject: Subject) -> tuple[object, ...]:
    """Return what a bound is about, its ending aside."""
    board = subject.board
    return subject.game, subject.average, board and _ROWS(board)


def _as_refutation(fact: Fact, subject: Subject) -> Fact | None:
    proved = fact.subject
    if proved == subject:
        return fact
    if subject.static and not proved.static and proved.ending is not Ending.HIT:
        depth = fact.depth - proved.ending.closing
        return fact._replace(depth=depth) if depth >= 0 else None
    return None


def _as_strategy(fact: Fact, subject: Subject) -> Fact | None:
    proved = fact.subject
    if proved.static and not subject.static:
        return fact._replace(depth=fact.depth + subject.ending.closing)
    # After rows, `certain` may be over while `hit` still waits for the winning answer.
    certain = proved.ending is Ending.CERTAIN and (fact.depth > 0 or proved.board is None)
    return fact if proved == subject or (certain and subject.ending is Ending.HIT) else None


def shipped_facts(game: Game) -> Iterator[Fact]:
    """Yield what the shipped files of a game say by their names, which CI holds them to."""
    return _named(game, {path.stem: str(path) for path in shipped_paths()})


def known_values(game: Game) -> list[Proved]:
    """Return the best bounds that are known for a game, under each ending that has any."""
    return proved_by([*shipped_facts(game), *_named(game, dict.fromkeys(UNSHIPPED, ""))])


def _named(game: Game, paths: dict[str, str]) -> Iterator[Fact]:
    for name, path in paths.items() if game.symmetric else ():
        if claim := _CLAIM.fullmatch(name.removeprefix(game_stem(game))):
            yield Fact(Subject(game, Ending(claim[1])), Claim(claim[2]), int(claim[3]), path)
