"""A code that fits a board, as the engines hand it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from cpmind.rules import Code


# As a plain tuple it would lose its wrong rows in `dataclasses.asdict` of an answer.
@dataclass(frozen=True, init=False, eq=False)
class Candidate(tuple[str, ...]):
    """A consistent code. It is a tuple of symbols like any code, and knows its wrong rows."""

    code: Code
    wrong_rows: tuple[int, ...]
    """The rows, counted from 1, that are lies if this code is the secret."""
    slip: int | None = None
    """How many key pegs those rows are off by in all, where the likely codes were asked for."""

    def __new__(
        cls, code: Iterable[str], wrong_rows: Iterable[int] = (), slip: int | None = None
    ) -> Self:
        candidate = super().__new__(cls, code)
        vars(candidate).update(code=tuple(candidate), wrong_rows=tuple(wrong_rows), slip=slip)
        return candidate

    def __repr__(self) -> str:
        slip = "" if self.slip is None else f", slip={self.slip}"
        return f"Candidate({self.code}, wrong_rows={self.wrong_rows}{slip})"


def rank(code: Candidate) -> tuple[int, int]:
    """The order of a listing: by the fewest wrong rows, and then by the least slip."""
    return len(code.wrong_rows), code.slip or 0
