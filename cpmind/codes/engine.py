"""The private protocol of the engines.

    with open_engine(board, "sat") as engine:
        while (guess := engine.find(budget)) is not None:
            engine.add_clue(Clue(guess.code, answer_to(guess)))

An engine allows `board.game.lies` lies, whether or not they were assumed. Its model is built when
a question first needs it, so that the question's budget covers that too. A question raises
LimitReached at the deadline, and the engine stays usable.
"""

import itertools
import random
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import ClassVar, Self

from cpmind.codes.candidate import Candidate
from cpmind.errors import InputError, InternalError
from cpmind.model.conditions import ANY, Conditions, Query
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board, Clue, CodeLike
from cpmind.space.codes import CodeRows
from cpmind.support import Budget
from cpmind.support.budget import cpu_clock

Batches = Generator[CodeRows, None, None]
CodeStream = Generator[Candidate, None, None]


class Engine(ABC):
    """The consistent codes of a board that may grow. Every code is rescored on its way out."""

    name: ClassVar[str]
    cheap_codes: ClassVar[int] = 12
    """About how many codes it gives at no more cost than one."""

    def __init__(self, board: Board, settings: EngineSettings) -> None:
        board.game.check_built_in()
        self.game, self.settings = board.game, settings
        self.conditions = Conditions(board)
        self.clues = self.conditions.clues
        self._random = random.Random(f"engine {settings.seed or 0}")  # not the stream of the secret
        self._seconds = {"build_seconds": 0.0, "solve_seconds": 0.0}
        self._closed = False

    def add_clue(self, clue: Clue, *, trusted: bool = False) -> None:
        """Take one more row. What the engine has learnt is kept, where its solver allows."""
        self.conditions.add_clue(clue, trusted=trusted)

    def exclude(self, code: CodeLike) -> None:
        """Drop a code whatever its spare lies. Under `hit`, a row does that to its own guess."""
        self.conditions.exclude([(self.game.code if self.game.table else self.game.guess)(code)])

    def build(self, budget: Budget) -> None:
        """Bring the model up to date. Every question does this first."""
        with cpu_clock(self._seconds, "build_seconds"):
            self._build(budget)

    def find(self, budget: Budget, query: Query = ANY) -> Candidate | None:
        """Return a consistent code, or None if it is proved that there is none."""
        self.build(budget)
        with closing(self._timed(self._first(budget, self._within_board(query)))) as batches:
            found = next(batches, None)
        return None if found is None else next(self._rescored(found[:1], query))

    def likeliest(self, budget: Budget, query: Query, start: Candidate) -> Candidate:
        """Return a code with the least slip, given one with the fewest lies and its slip."""
        while start.slip is not None and start.slip > len(start.wrong_rows):
            if (better := self.find(budget, replace(query, slip=start.slip - 1))) is None:
                break
            start = better
        return start

    def codes(self, budget: Budget, query: Query = ANY) -> CodeStream:
        """Yield each consistent code once. Close the generator before the board grows."""
        with closing(self._timed_batches(budget, query)) as batches:
            for batch in batches:
                for candidate in self._rescored(batch, query):
                    budget.check()
                    yield candidate

    def count(self, budget: Budget, query: Query = ANY) -> int:
        with closing(self._timed_batches(budget, query)) as batches:
            return sum(map(len, batches))

    def sample(self, size: int, budget: Budget) -> CodeStream:
        """Yield `size` different consistent codes, or all if there are fewer, varied by the seed.

        Only enum's are uniform: a solver gives a code near one that is drawn at random.
        """
        self.build(budget)
        with closing(self._timed(self._sample(size, budget))) as batches:
            for batch in itertools.islice(batches, size):
                yield from self._rescored(batch, ANY)

    def statistics(self) -> dict[str, float]:
        """Return `build_seconds`, `solve_seconds` (CPU time) and the solver's counters so far."""
        return {**self._seconds, **self._statistics()}

    def close(self) -> None:
        """Free what the solver holds. A second call does nothing."""
        if not self._closed and self.settings.on_close is not None:
            self.settings.on_close(self.name, self.statistics())
        self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _build(self, budget: Budget) -> None:
        """Take in the clues and exclusions that are new. After LimitReached, go on next time."""

    @abstractmethod
    def _batches(self, budget: Budget, query: Query) -> Batches:
        """Yield each code that answers the query once, in batches that are not empty."""

    @abstractmethod
    def _sample(self, size: int, budget: Budget) -> Batches:
        """Yield different codes: `size` in all, or one a batch for as long as they are taken."""

    @abstractmethod
    def _statistics(self) -> Mapping[str, float]: ...

    def _first(self, budget: Budget, query: Query) -> Batches:
        """Like `_batches`, for a caller that takes only the first."""
        return self._batches(budget, query)

    def _random_code(self) -> list[int]:
        colors = range(len(self.game.symbols))
        draw = self._random.choices if self.game.repeats else self._random.sample
        return draw(colors, k=self.game.pegs)

    def _within_board(self, query: Query) -> Query:
        """Drop a limit on the lies that the board already implies."""
        if query.lies is not None and query.lies >= min(self.game.lies, len(self.clues)):
            return replace(query, lies=None)
        return query

    def _timed_batches(self, budget: Budget, query: Query) -> Batches:
        self.build(budget)
        return self._timed(self._batches(budget, self._within_board(query)))

    def _timed(self, batches: Batches) -> Batches:
        with closing(batches):
            while True:
                with cpu_clock(self._seconds, "solve_seconds"):
                    batch = next(batches, None)
                if batch is None:
                    return
                yield batch

    def _rescored(self, batch: CodeRows, query: Query) -> Iterator[Candidate]:
        conditions, symbols = self.conditions, self.game.symbols
        rows, likely = range(1, len(self.clues) + 1), self.settings.likely
        for codes in conditions.in_steps(batch):
            slips = conditions.rows.slips(codes)
            if not conditions.all_met(codes, slips, query):
                if self.game.scoring.calls_user and not self.game.scoring.lists_codes:
                    raise InputError(
                        f"the equations of {self.game.feedback} allow a code that its score does "
                        "not: they are wrong, or an answer is not spelt as the score spells it"
                    )
                raise InternalError(f"{self.name} gave a code that does not fit the board")
            for code, offs in zip(codes.tolist(), slips.tolist(), strict=True):
                pegs, wrong = [symbols[peg] for peg in code], itertools.compress(rows, offs)
                yield Candidate(pegs, wrong, sum(offs) if likely else None)
