"""What the engines that build a model share: on a long board, rows are added only as needed.

A model of some of the rows allows every consistent code, so its "none" is the board's. A code that
it gives is scored against all the rows. If that fails, some rows that it breaks join the model.
"""

import itertools
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from cpmind.codes.auto import first_rows
from cpmind.codes.engine import Batches, Engine
from cpmind.model.conditions import ANY, Numbered, Query
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board, Clue
from cpmind.space.codes import CodeRows
from cpmind.support import Budget


class ModelledEngine(Engine):
    """A subclass builds the rows of `_modelled`, and solves for one code a batch."""

    def __init__(self, board: Board, settings: EngineSettings) -> None:
        super().__init__(board, settings)
        rows = list(range(len(self.clues)))
        lazy = settings.lazy_rows and not board.min_lies  # it takes every row to count enough lies
        first = first_rows(board) if lazy else len(rows)
        if first < len(rows):  # a row with nothing exact rules out the most pegs
            rows.sort(key=lambda index: self.clues[index].score.exact != 0)
        self._modelled, self._waiting = rows[:first], set(rows[first:])
        self._allowed, self._exclusions = self.conditions.allowed, 0

    def add_clue(self, clue: Clue, *, trusted: bool = False) -> None:
        super().add_clue(clue, trusted=trusted)
        self._modelled.append(len(self.clues) - 1)

    @abstractmethod
    def _every(self, budget: Budget, query: Query) -> Batches:
        """Yield each code of the model once."""

    @abstractmethod
    def _varied(self, budget: Budget) -> Batches:
        """Yield each code of the model once, each near a code that is drawn at random."""

    def _batches(self, budget: Budget, query: Query) -> Batches:
        return self._refined(lambda: self._every(budget, query), budget, query)

    def _sample(self, size: int, budget: Budget) -> Batches:
        return self._refined(lambda: self._varied(budget), budget, ANY)

    def _refined(self, solve: Callable[[], Batches], budget: Budget, query: Query) -> Batches:
        """Start `solve` again whenever the model has to grow, and yield no code twice."""
        seen: set[bytes] = set()
        while True:
            with closing(solve()) as codes:
                for code in codes:
                    if broken := self._broken_rows(code, query):
                        break
                    if code.tobytes() not in seen:
                        seen.add(code.tobytes())
                        yield code
                else:
                    return
            self._waiting.difference_update(broken)
            self._modelled += broken
            self._build(budget)

    def _broken_rows(self, code: CodeRows, query: Query) -> list[int]:
        """Return rows for the model to take in, or none if the code fits the whole board."""
        if not self._waiting:
            return []
        slips = self.conditions.rows.slips(code)
        if self.conditions.rows_fit(code, slips, query)[0]:
            return []
        waiting = [index for index in np.flatnonzero(slips[0]).tolist() if index in self._waiting]
        waiting.sort(key=lambda index: index not in self.conditions.trusted)
        return waiting[: self.conditions.most_lies(query) + self.game.pegs]

    def _new_rows(self, built: int) -> Iterator[tuple[int, Clue, bool]]:
        """Yield the row number, clue and trust of each modelled row past the first `built`."""
        for index in self._modelled[built:]:
            yield index + 1, self.clues[index], index in self.conditions.trusted

    def _new_exclusions(self) -> list[Numbered]:
        """Return the excluded codes that this has not returned before."""
        new = list(itertools.islice(self.conditions.excluded, self._exclusions, None))
        self._exclusions += len(new)
        return new

    def _barred_pegs(self, query: Query) -> Iterator[tuple[int, str]]:
        """Yield the pegs that the model allows, and that the question or a later win does not."""
        for place, number in np.argwhere(self._allowed & ~self.conditions.allowed_in(query)):
            yield int(place) + 1, self.game.symbols[number]
