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
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import ClassVar, Self

from cpmind.codes.candidate import Candidate
from cpmind.errors import CpmindError, InputError, InternalError
from cpmind.model.conditions import ANY, Conditions, Query
from cpmind.model.formulation import FaultyFormulation
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board, Clue, Code, CodeLike
from cpmind.space.codes import CodeRows
from cpmind.support import Budget, counted
from cpmind.support.words import some_of

Batches = Generator[CodeRows, None, None]
CodeStream = Generator[Candidate, None, None]


class Engine(ABC):
    """The consistent codes of a board that may grow. Every code is rescored on its way out."""

    cheap_codes: ClassVar[int] = 12
    """About how many codes it gives at no more cost than one."""
    audit: Callable[[set[Code], Budget, Query], None] | None = None
    """Checks a claim that these are all the codes."""

    def __init__(self, board: Board, settings: EngineSettings) -> None:
        board.game.check_built_in()
        self.game, self.settings, self.name = board.game, settings, settings.label
        self.own = settings.guarded(Budget())
        self.conditions = Conditions(board)
        self.clues = self.conditions.clues
        self._random = random.Random(f"engine {settings.seed or 0}")  # not the stream of the secret
        self.seconds = {"build_seconds": 0.0, "solve_seconds": 0.0, "check_seconds": 0.0}
        self._closed = False

    def add_clue(self, clue: Clue, *, trusted: bool = False) -> None:
        """Take one more row. What the engine has learnt is kept, where its solver allows."""
        self.conditions.add_clue(clue, trusted=trusted)

    def exclude(self, code: CodeLike) -> None:
        """Drop a code whatever its spare lies. Under `hit`, a row does that to its own guess."""
        self.conditions.exclude([(self.game.code if self.game.table else self.game.guess)(code)])

    def build(self, budget: Budget) -> None:
        """Bring the model up to date. Every question does this first."""
        if self.own:
            self.own.budget = budget
        with self._clock("build_seconds"):
            self._build(budget)

    def find(self, budget: Budget, query: Query = ANY) -> Candidate | None:
        """Return a consistent code, or None if it is proved that there is none."""
        with closing(self._asked(self._first, budget, query)) as batches:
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
        with closing(self._asked(self._batches, budget, query)) as batches:
            for batch in batches:
                for candidate in self._rescored(batch, query):
                    budget.check()
                    yield candidate

    def count(self, budget: Budget, query: Query = ANY) -> int:
        if self.own:  # whose codes are scored again even so
            return sum(1 for _ in self.codes(budget, query))
        with closing(self._asked(self._batches, budget, query)) as batches:
            return sum(map(len, batches))

    def sample(self, size: int, budget: Budget) -> CodeStream:
        """Yield `size` different consistent codes, or all if there are fewer, varied by the seed.

        Only enum's are uniform: a solver gives a code near one that is drawn at random.
        """
        with closing(self._asked(lambda *_: self._sample(size, budget), budget, ANY)) as batches:
            for batch in itertools.islice(batches, size):
                yield from self._rescored(batch, ANY)

    def statistics(self) -> dict[str, float]:
        """Return the CPU time to build, to solve and to check, the size and the work so far."""
        return {**self._statistics(), **(self.own.size() if self.own else {}), **self.seconds}

    def described(self, code: Code, query: Query) -> str:
        board = self.conditions.board(query)
        wrong = some_of([*map(str, board.wrong_rows(code))]) or "none"
        rows = counted(len(board.clues), "row")
        return f"{self.game.text(code)} after {rows} (wrong rows: {wrong})"

    def close(self) -> None:
        """Free what the solver holds. A second call does nothing."""
        if self.own:
            self.own.close()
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

    def _sample(self, size: int, budget: Budget) -> Batches:
        """Yield different codes: `size` in all, or one a batch for as long as they are taken."""
        return self._batches(budget, ANY)

    def _statistics(self) -> Mapping[str, float]:
        return {}

    def _first(self, budget: Budget, query: Query) -> Batches:
        """Like `_batches`, for a caller that takes only the first."""
        return self._batches(budget, query)

    def _random_code(self) -> list[int]:
        colors = range(len(self.game.symbols))
        draw = self._random.choices if self.game.repeats else self._random.sample
        return draw(colors, k=self.game.pegs)

    def _asked(
        self, ask: Callable[[Budget, Query], Batches], budget: Budget, query: Query
    ) -> Batches:
        if query.lies is not None and query.lies >= min(self.game.lies, len(self.clues)):
            query = replace(query, lies=None)  # the board implies it
        self.build(budget)
        given = set[Code]()
        with closing(ask(budget, query)) as batches:
            while True:
                with self._clock("solve_seconds"):
                    if (batch := next(batches, None)) is None:
                        break
                if self.audit:
                    given.update(self._spelt(batch))
                yield batch
        if self.audit:
            with self._clock("check_seconds"):
                self.audit(given, budget, query)

    @contextmanager
    def _clock(self, part: str) -> Iterator[None]:
        """An inner clock stops the outer. CP-SAT goes on in its thread while a code is checked."""
        now = time.thread_time if part == "check_seconds" else time.process_time
        start = now() - sum(self.seconds.values())
        try:
            yield
        finally:
            self.seconds[part] += max(0, now() - sum(self.seconds.values()) - start)

    def _spelt(self, codes: CodeRows) -> list[Code]:
        return [tuple(map(self.game.symbols.__getitem__, code)) for code in codes.tolist()]

    def _rescored(self, batch: CodeRows, query: Query) -> Iterator[Candidate]:
        rows, likely = range(1, len(self.clues) + 1), self.settings.likely
        for codes in self.conditions.in_steps(batch):
            with self._clock("check_seconds"):
                slips = self.conditions.rows.slips(codes)
                if not self.conditions.all_met(codes, slips, query):
                    raise self._misfit(codes, query)
            for code, offs in zip(self._spelt(codes), slips.tolist(), strict=True):
                yield Candidate(code, itertools.compress(rows, offs), sum(offs) if likely else None)

    def _misfit(self, codes: CodeRows, query: Query) -> CpmindError:
        if self.own:
            code = self.described(self._spelt(codes)[0], query)
            lies = counted(self.conditions.most_lies(query), "lie")
            return FaultyFormulation.of(self.name, f"gave {code}, which does not fit with {lies}")
        if self.game.scoring.calls_user and not self.game.scoring.lists_codes:
            return InputError(
                f"the equations of {self.game.feedback} allow a code that its score does not: "
                "they are wrong, or an answer is not spelt as the score spells it"
            )
        return InternalError(f"{self.name} gave a code that does not fit the board")
