"""From the settings in a contender's label to those of its engine."""

from collections.abc import Collection
from typing import Any

from cpmind.bench.instances import Contender, Job
from cpmind.errors import InputError
from cpmind.model.cnf import ENCODINGS
from cpmind.model.settings import EngineSettings
from cpmind.rules import Game
from cpmind.strategy.options import Options
from cpmind.strategy.question import pose
from cpmind.support.plugins import load_function

_YES_NO = (True, False)
_COUNTING = range(1, 1 << 30)
_MODEL = {"redundant": _YES_NO, "lazy_rows": _YES_NO, "tuned": _YES_NO}
_OWN: dict[str, dict[str, Collection[object]]] = {
    "cpsat": {"counts": ("order", "min"), "workers": _COUNTING, "probe": _YES_NO, **_MODEL},
    "sat": {"cardinality": ("reified", *ENCODINGS), **_MODEL},
}
# CaDiCaL ignores an option that it does not know, so a misspelt one would seem to change nothing.
_CADICAL = (
    *("chrono", "elim", "inprocessing", "lucky", "phase", "probe", "reduceint", "rephase"),
    *("restart", "restartint", "score", "shrink", "stabilize", "stabilizeonly", "subsume"),
    *("target", "ternary", "vivify", "walk"),
)


def board_settings(contender: Contender) -> EngineSettings:
    """A setting that is not the model's is the solver's own parameter."""
    own = _OWN.get(contender.engine, {})
    given: dict[str, Any] = contender.settings
    parameters = {name: value for name, value in given.items() if name not in own}
    return EngineSettings(
        **{name: given[name] for name in own if name in given}, parameters=parameters
    )


def strategy_settings(contender: Contender) -> Options:
    given: dict[str, Any] = {"workers": 1} | contender.settings
    given["without"] = str(given.get("without", "")).split("+")
    return Options(engine=contender.engine, certify=False, **given)


def check_contender(contender: Contender, task: Job) -> None:
    """Refuse a wrong setting before the sweep starts."""
    engine = contender.engine
    if contender.own:
        load_function(engine)
    for name, value in contender.settings.items():
        if task is Job.EXISTS:
            fits = name == "without" or (name in ("k", "workers") and type(value) is int)
        elif name in _OWN.get(engine, {}):
            choices = _OWN[engine][name]
            fits = type(value) is type(next(iter(choices))) and value in choices
        elif engine == "sat":
            fits = name in _CADICAL and isinstance(value, int) and 0 <= value < 1 << 30
        else:
            fits = engine == "cpsat" and _cpsat_takes(name, value)
        if not fits:
            raise InputError(f"for the task {task}, {engine} has no setting {name}={value}")
    if task is Job.EXISTS:
        pose(Game(pegs=1), strategy_settings(contender))


def _cpsat_takes(name: str, value: object) -> bool:
    from ortools.sat.python.cp_model import CpSolver

    try:
        setattr(CpSolver().parameters, name, value)
    except (AttributeError, TypeError):
        return False
    return True
