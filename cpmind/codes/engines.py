"""Opening an engine. A solver is loaded only when it is asked for."""

from collections.abc import Container
from contextlib import closing, suppress
from functools import partial

from cpmind.codes.auto import Purpose, choose_engine
from cpmind.codes.engine import Engine
from cpmind.codes.enumeration import EnumEngine
from cpmind.errors import InputError, LimitReached
from cpmind.model.conditions import Query
from cpmind.model.formulation import FaultyFormulation
from cpmind.model.settings import OWN, EngineLike, EngineSettings, engine_choice
from cpmind.rules import Board, Code
from cpmind.support import Budget

AUDIT_SECONDS = 3  # on top of what the formulation itself has taken


def open_engine(
    board: Board,
    name: EngineLike = "auto",
    settings: EngineSettings | None = None,
    *,
    task: Purpose = Purpose.FIND,
) -> Engine:
    """For "auto", return the engine that should do `task` best."""
    choice = engine_choice(name)
    if choice.engine == "auto":
        choice = engine_choice(choose_engine(board, task))
    settings = choice.applied(settings)
    engine = _kind(choice.engine)(board, settings)
    if settings.audit and (settings.formulation or "parameters" in choice.fields):
        engine.audit = partial(_audit, engine)
    return engine


def _kind(engine: str) -> type[Engine]:
    if engine == "cpsat":
        from cpmind.codes.cpsat import CpSatEngine

        return CpSatEngine
    if engine == "sat":
        from cpmind.codes.sat import SatEngine

        return SatEngine
    if engine == OWN:
        from cpmind.codes.own import OwnEngine

        return OwnEngine
    return EnumEngine


def _audit(engine: Engine, given: Container[Code], budget: Budget, query: Query) -> None:
    """An engine says that it has given every code. Let a built-in one look for another."""
    conditions, missed = engine.conditions, None
    short = budget.at_most(AUDIT_SECONDS + engine.seconds["solve_seconds"])
    with (
        suppress(LimitReached, InputError),
        open_engine(conditions.board(), task=Purpose.LIST if given else Purpose.FIND) as referee,
    ):
        referee.conditions.excluded |= conditions.excluded
        with closing(referee.codes(short, query)) as codes:
            missed = next((code for code in codes if code not in given), None)
    if missed is not None:
        raise FaultyFormulation.of(engine.name, f"missed {engine.described(missed, query)}")
    budget.check()
