"""One cell of a table: check what is stored of it, and narrow its bounds from there."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from cpmind.certificate.model import Certificate
from cpmind.certificate.proved import Fact, Subject, best_of
from cpmind.checker.verify import Verdict, verify_certificate
from cpmind.errors import InputError, LimitReached
from cpmind.rules import Game
from cpmind.status import Status
from cpmind.strategy.bounds import narrowing_for
from cpmind.strategy.decision import LONGEST_CHECK, Evidence
from cpmind.strategy.narrowing import AverageBounds, Bounds, closed
from cpmind.strategy.options import Options
from cpmind.strategy.question import pose
from cpmind.support import LIMITS, Budget, ProgressCallback, limit_words
from cpmind.support.budget import Progress

_Check = Callable[[Path], Verdict | None]

STORED = "stored"  # the engine of a cell that took no search
_compiled: set[tuple[bool, bool]] = set()


class CellRecord(NamedTuple):
    """What an earlier run reached in so many `seconds`. Only `lower` may lack a certificate."""

    lower: int
    upper: int | None
    lower_certified: bool
    seconds: float
    reason: str | None


@dataclass(frozen=True)
class Cell:
    """A question, with the certificates and the record that may answer it. None is checked yet."""

    game: Game
    options: Options
    seconds: float = math.inf
    stored: dict[Path, Certificate] = field(default_factory=dict)
    record: CellRecord | None = None

    @property
    def subject(self) -> Subject:
        ending, static, average = self.options.ending, self.options.static, self.options.average
        return Subject(self.game, self.game.ending(ending), static, average=average)

    def unknown(self, reason: str | None) -> Bounds:
        game, ending, static, _, average = self.subject
        kind = partial(AverageBounds if average else Bounds, engine=STORED, candidates=game.size)
        return kind(game=game, ending=ending, static=static, reason=reason)


class CellAnswer(NamedTuple):
    """`seconds` is how long the search took, up to its limit; None if there was no search."""

    cell: Cell
    bounds: Bounds
    seconds: float | None
    warnings: list[str]


class _Stopped(Exception):
    """Nobody waits for this cell any more."""


def answer_cell(cell: Cell, stop: threading.Event | None) -> CellAnswer:
    def watch(_: Progress) -> None:
        if stop is not None and stop.is_set():
            raise _Stopped

    warnings: list[str] = []
    check = cache(partial(_accepted, cell, Budget(progress=watch), warnings))
    known = _with_record(_best_stored(cell, cell.unknown(None), check), cell.record, warnings)
    if known.status is Status.OK or _tried_as_long(cell, known):
        return CellAnswer(cell, known, None, warnings)
    try:
        _compile_once(cell, watch)
        started = time.monotonic()
        found = _narrowed(cell, known, watch)
    except InputError as refusal:  # this game alone is past an engine's limits
        return CellAnswer(cell, replace(known, reason=str(refusal)), None, warnings)
    return CellAnswer(cell, found, min(time.monotonic() - started, cell.seconds), warnings)


def _tried_as_long(cell: Cell, known: Bounds) -> bool:
    """Whether a run with no less time left the cell open, and all that it found is still here."""
    if (record := cell.record) is None:
        return cell.seconds == 0
    kept = (known.lower or 0) >= record.lower and _rank(known.upper) <= _rank(record.upper)
    return cell.seconds == 0 or (kept and cell.seconds <= record.seconds)


def _rank(upper: int | None) -> float:
    return math.inf if upper is None else upper


def _compile_once(cell: Cell, watch: ProgressCallback) -> None:
    """Solve a small game of the same kind, so that no cell's time goes on compiling."""
    if (kind := (cell.options.static, cell.options.average)) not in _compiled:
        small = replace(cell, game=Game(pegs=3, colors=3), seconds=math.inf)
        _narrowed(small, small.unknown(None), watch)
        _compiled.add(kind)


def _narrowed(cell: Cell, known: Bounds, watch: ProgressCallback) -> Bounds:
    narrowing = narrowing_for(pose(cell.game, cell.options), None, Budget.of(cell.seconds, watch))
    posed = narrowing.best
    narrowing.best = replace(known, reason=None, board=posed.board, engine=posed.engine)
    narrowing.run()
    return narrowing.best


def _with_record(known: Bounds, record: CellRecord | None, warnings: list[str]) -> Bounds:
    """Take the record's word for a lower bound that never had a certificate."""
    known = replace(known, reason=record.reason if record else "the time limit was reached")
    if record is None or record.lower_certified or record.lower <= (known.lower or 0):
        return closed(known)
    if record.lower > _rank(known.upper):
        warnings.append(f"the record of {known.game} is passed over: a certificate contradicts it")
        return closed(known)
    known = replace(known, lower_evidence=Evidence.UNCHECKED, lower_certificate=None)
    return closed(replace(known, lower=record.lower))


def _best_stored(cell: Cell, best: Bounds, accepted: _Check) -> Bounds:
    """Add the strongest refutation and strategy that the checker accepts.

    A file says what it proves, and is checked only if that is best. A total has to be added up.
    """
    facts = list[Fact]()
    for path, it in cell.stored.items():
        claimed = Verdict(True, it.claim, it.depth, None, it.game, it.ending, it.static)
        verdict = accepted(path) if best.average else claimed
        facts += verdict.facts(str(path)) if verdict else ()
    while True:
        proved = best_of(cell.subject, facts)
        both = filter(None, (proved.refuted, proved.won))
        if not (bad := [it.path for it in both if accepted(Path(it.path)) is None]):
            break
        facts = [it for it in facts if it.path not in bad]
    if proved.refuted is not None:
        best = replace(best, lower=proved.lower, lower_evidence=Evidence.CERTIFICATE)
        best = replace(best, lower_certificate=cell.stored[Path(proved.refuted.path)])
    if proved.won is not None:
        strategy = cell.stored[Path(proved.won.path)]
        best = replace(best, upper=proved.upper, upper_certificate=strategy)
    return best


def _accepted(cell: Cell, budget: Budget, warnings: list[str], path: Path) -> Verdict | None:
    """A check that passes the checker's own limit of steps may go on for the cell's time."""
    try:
        try:
            verdict = verify_certificate(cell.stored[path], budget)
        except LimitReached:
            longer = budget.at_most(min(cell.seconds, LONGEST_CHECK))
            verdict = verify_certificate(cell.stored[path], longer)
    except (*LIMITS, InputError) as error:
        warnings.append(f"{path} is passed over: {limit_words(error)}")
        return None
    if not verdict.valid:
        warnings.append(f"{path} is passed over: {verdict.reason}")
    return verdict if verdict.valid else None
