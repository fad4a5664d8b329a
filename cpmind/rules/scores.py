"""A code, and what an answer can be: two counts, one total, a mark for each peg, or any text."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Code = tuple[str, ...]
CodeLike = str | Sequence[str]

IN_PLACE, ELSEWHERE, ABSENT = "G", "Y", "-"
MARKS = ABSENT + ELSEWHERE + IN_PLACE
"""In the order of their numbers, 0 to 2."""


class Score(NamedTuple):
    """A half is None where it is not known; black feedback never tells `misplaced`."""

    exact: int | None
    misplaced: int | None = None

    def __str__(self) -> str:
        exact, misplaced = ("?" if half is None else half for half in self)
        return f"{exact}A{misplaced}B"


class Total(NamedTuple):
    """The number of symbols that two codes have in common, wherever they stand."""

    total: int

    @property
    def exact(self) -> None:
        return None

    @property
    def misplaced(self) -> None:
        return None

    def __str__(self) -> str:
        return str(self.total)


class Marks(NamedTuple):
    """A mark for each peg, as in "G-Y--": G is in place, Y elsewhere and - absent."""

    marks: str

    @property
    def exact(self) -> int:
        return self.marks.count(IN_PLACE)

    @property
    def misplaced(self) -> int:
        return self.marks.count(ELSEWHERE)

    def __str__(self) -> str:
        return self.marks


class Reply(str):
    """An answer in a game of one's own. It is the text that the game gives."""

    exact = misplaced = None

    def _asdict(self) -> dict[str, str]:
        return {"answer": str(self)}


Answer: TypeAlias = Score | Total | Marks | Reply
