"""The consistent codes of a board as a stream, those with the fewest wrong rows first."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Self

from cpmind.codes.auto import Purpose
from cpmind.codes.candidate import Candidate, rank
from cpmind.codes.engine import CodeStream, Engine
from cpmind.codes.engines import open_engine
from cpmind.codes.lies import granted_lies
from cpmind.model.conditions import Query
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import Board
from cpmind.rules.wider import commonness
from cpmind.support import Budget, check_type

_CODES_PER_REPORT = 1024


class CodeListing:
    """One reading of an engine's codes. `count` is set once all have been read."""

    def __init__(
        self, board: Board, engine: Engine, budget: Budget, *, best_only: bool = False
    ) -> None:
        self.board, self.engine, self.budget = board, engine, budget
        self._best_only = best_only
        self.count: int | None = None

    def codes(self) -> CodeStream:
        if self._best_only:
            best = self.engine.find(self.budget)
            self.count = 0 if best is None else None
            yield from () if best is None else (best,)
            return
        count = 0
        with closing(self._stream()) as codes:
            for count, code in enumerate(codes, 1):
                if count % _CODES_PER_REPORT == 0:
                    self.budget.report(f"{count:,} codes so far")
                yield code
        self.count = count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.engine.close()

    def _stream(self) -> CodeStream:
        return self._by_lies(self.board.min_lies, min(self.board.game.lies, len(self.board.clues)))

    def _by_lies(self, fewest: int, most: int) -> CodeStream:
        def band(low: int, high: int) -> CodeStream:
            return self._codes_from((low, 0), Query(lies=high))

        tied = self._by_slip if self.engine.settings.likely else None
        return self._in_bands(band, fewest, most, most - fewest + 1, tied)

    def _by_slip(self, start: Candidate) -> CodeStream:
        """Yield the codes with as many lies as `start`, beginning with the solver's optimum."""
        lies = len(start.wrong_rows)

        def band(low: int, high: int) -> CodeStream:
            return self._codes_from((lies, low), Query(lies=lies, slip=high))

        _, least = rank(self.engine.likeliest(self.budget, Query(lies=lies), start))
        yield from self._in_bands(band, least, lies * self.engine.conditions.largest_slip, 1)

    def _codes_from(self, lowest: tuple[int, int], query: Query) -> CodeStream:
        with closing(self.engine.codes(self.budget, query)) as codes:
            yield from (code for code in codes if rank(code) >= lowest)

    def _in_bands(
        self,
        band: Callable[[int, int], CodeStream],
        low: int,
        most: int,
        width: int,
        tied: Callable[[Candidate], CodeStream] | None = None,
    ) -> CodeStream:
        """Go through bands of a measure. A band of few codes is sorted; a fuller one is halved.

        A full band of one value is put in order by `tied`, which is given one of its codes.
        """
        few = self.engine.cheap_codes
        while low <= most:
            high = min(low + width - 1, most)
            with closing(band(low, high)) as codes:
                head = sorted(islice(codes, few + 1), key=rank) if low < high or tied else []
                if len(head) <= few:
                    yield from head
                    yield from codes
            if len(head) > few and low < high:
                width = (high - low + 1) // 2
                continue
            if len(head) > few and tied:
                yield from tied(head[0])
            low, width = high + 1, 2 * width


class BoardListing(CodeListing):
    """Opens its own engine. What is assumed is settled by the time that the first code is read."""

    def __init__(
        self,
        board: Board,
        engine: EngineLike,
        settings: EngineSettings,
        task: Purpose,
        budget: Budget,
    ) -> None:
        check_type("the board", board, Board)
        if board.game.lies != granted_lies(board):
            board = replace(board, game=board.game.with_lies(granted_lies(board)))
        self._choice, self._settings, self._task = engine, settings, task
        super().__init__(board, open_engine(board, engine, settings, task=task), budget)

    def _stream(self) -> CodeStream:
        self.budget.report(f"solving by {self.engine.name}")
        with closing(self._commonest_first(super()._stream())) as codes:
            if (first := next(codes, None)) is not None:
                yield first
                yield from codes
                return
        from cpmind.codes.assumed import settle  # which a board that fits need not load

        before, spent, settings = self.board, self.engine, self._settings
        self.board = settle(before, self.budget, self._choice, settings, unfit=True)
        if self.board != before:
            self.engine = open_engine(self.board, self._choice, settings, task=self._task)
            spent.close()
            self.budget.report(f"solving by {self.engine.name}")
            lies = self.board.game.lies
            fewest = lies if "lies" in before.assumed else before.min_lies
            yield from self._commonest_first(self._by_lies(fewest, lies))

    def _commonest_first(self, codes: CodeStream) -> CodeStream:
        """A solver would take too long to give all the words, so it keeps its own order."""
        counts = commonness(self.board.game) if self.engine.name == "enum" else {}
        yield from sorted(codes, key=lambda it: (rank(it), -counts.get(it, 0))) if counts else codes
