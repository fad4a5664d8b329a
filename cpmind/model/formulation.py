"""The protocol of a formulation, and running one that a user wrote."""

import math
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any

from cpmind.errors import InputError, LimitReached
from cpmind.rules import Board, Clue, CodeLike, Game
from cpmind.support import LIMITS, Budget
from cpmind.support.words import error_words


class Formulation:
    """A way to find the codes of a board. docs/formulations.md shows how to write one.

    With `engine = "cpsat"` or `"sat"`, it states each row in `model`, and cpmind solves that. With
    no engine it brings its own solver, in `codes`. Its constructor's keywords are its settings.
    It raises NotImplementedError for a game that it does not take.
    """

    engine: str | None = None
    game: Game
    model: Any
    """An ortools CpModel, or for sat the clauses, with the methods of a CnfModel."""
    peg: Mapping[tuple[int, str], Any]
    """By place and symbol, the Boolean for that peg. They already spell a code of the game."""
    lie: Mapping[int, Any]
    """By row, the Boolean that lets it be wrong. cpmind limits how many are true."""

    def start(self) -> None:
        """State what all rows share. It is called once, before any row."""

    def add_row(self, row: int, clue: Clue) -> None:
        """State that the clue is true, unless `lie[row]`. More rows may follow a solve."""

    def codes(self, board: Board) -> Iterable[CodeLike]:
        """With no engine: yield once each code that at most `board.game.lies` rows are wrong for.

        It may leave out those that fail the board in another way, or else cpmind drops them.
        """
        raise NotImplementedError

    def size(self) -> Mapping[str, float]:
        """Return figures of its own, to be reported with the solver's."""
        return {}


class FaultyFormulation(InputError):
    """A user's formulation crashed, or gave a wrong answer."""

    @classmethod
    def of(cls, label: str, fault: str) -> "FaultyFormulation":
        return cls(f"the formulation {label} {fault}")


@contextmanager
def blaming(label: str) -> Iterator[None]:
    """Turn what a user's code raises into an error that names the place."""
    try:
        yield
    except LIMITS:
        raise
    except NotImplementedError as error:
        reason = f": {error}" if error.args else ""
        raise InputError(f"the formulation {label} does not take this board{reason}") from error
    except (Exception, SystemExit) as error:
        from traceback import extract_tb

        ours, every = Path(__file__).parents[1], extract_tb(error.__traceback__)
        frames = [it for it in every if ours not in Path(it.filename).parents]
        last = next((it for it in reversed(frames) if it.filename == frames[0].filename), None)
        place = f" ({last.filename}, line {last.lineno})" if last else ""
        raise FaultyFormulation.of(label, f"raised {error_words(error)}{place}") from error


class _OutOfTime(LimitReached):
    def __init__(self, *_: object) -> None:
        super().__init__("the time limit was reached")


class Guarded:
    """A user's formulation, whose errors are named, and whose Python code ends at the deadline."""

    def __init__(self, label: str, make: Callable[[], Formulation], budget: Budget) -> None:
        self.label, self.budget, self._make = label, budget, make
        self._made: Formulation | None = None
        self._thread: int | None = None  # which is in the user's code
        self._alarm: threading.Timer | None = None
        self._deadline, self._half_built = math.inf, False

    def start(self, game: Game, model: object = None, peg: Any = (), lie: Any = None) -> None:
        """Make the formulation, unless that is done. It sees `lie` grow, and cannot change it."""
        if self._made is None:
            with self._building():
                self._made = self._make()
                vars(self._made)["game"] = game
                if model is not None:
                    vars(self._made).update(model=model, peg=dict(peg), lie=MappingProxyType(lie))
                self._made.start()
        elif self._half_built:
            raise LimitReached(f"{self.label} was stopped while it built its model")

    def add_row(self, row: int, clue: Clue) -> None:
        assert self._made is not None
        with self._building():
            self._made.add_row(row, clue)

    def codes(self, board: Board) -> Generator[CodeLike, None, None]:
        assert self._made is not None
        with self._running():
            codes, end = iter(self._made.codes(board)), object()
        while True:
            with self._running():
                code: Any = next(codes, end)
            if code is end:
                return self.budget.check()
            yield code

    def size(self) -> dict[str, float]:
        with blaming(self.label):
            figures = {} if self._made is None or self._half_built else self._made.size()
            return {str(k): int(it) if it == int(it) else float(it) for k, it in figures.items()}

    def close(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()

    @contextmanager
    def _building(self) -> Iterator[None]:
        self._half_built = True
        with self._running():
            yield
            self.budget.check()  # it may have ended because it was stopped
        self._half_built = False

    @contextmanager
    def _running(self) -> Iterator[None]:
        if self._deadline != self.budget.deadline:
            self.close()
            self._deadline = self.budget.deadline
            if (left := self.budget.remaining) < threading.TIMEOUT_MAX:
                self._alarm = threading.Timer(left, self._stop)
                self._alarm.daemon = True
                self._alarm.start()
        try:
            self._thread = threading.get_ident()
            self.budget.check()
            with blaming(self.label):
                yield
        finally:
            self._thread = None

    def _stop(self) -> None:
        import ctypes

        stop, error = ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.py_object(_OutOfTime)
        if (thread := self._thread) is not None:
            stop(ctypes.c_ulong(thread), error)
