"""How a formulation is built and solved, and reading that from the name of an engine."""

import copy
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias

from cpmind.errors import InputError, WrongType
from cpmind.model.formulation import FaultyFormulation, Formulation, Guarded, blaming
from cpmind.rules import Board, CodeLike
from cpmind.support import Budget, check_range, quoted
from cpmind.support.plugins import ENGINES, load_named, setting_value, split_engine
from cpmind.support.ranges import MAX_SEED

OWN = "own"
"""The engine of a formulation that brings its own solver."""

_MODEL = ("redundant", "lazy_rows", "tuned")
_FIELDS = {
    "cpsat": ("counts", "workers", "probe", *_MODEL),
    "sat": ("solver", "cardinality", *_MODEL),
}
# CaDiCaL ignores an option that it does not know, so a misspelt one would seem to change nothing.
_CADICAL = (
    *("chrono", "elim", "inprocessing", "lucky", "phase", "probe", "reduceint", "rephase"),
    *("restart", "restartint", "score", "shrink", "stabilize", "stabilizeonly", "subsume"),
    *("target", "ternary", "vivify", "walk"),
)


@dataclass(frozen=True, kw_only=True)
class EngineSettings:
    """How an engine works. None of it changes which codes are consistent."""

    seed: int | None = None
    workers: int | None = None
    """For cpsat, when it looks for one code; by default one, so that a seed gives one result."""
    likely: bool = False
    """Whether each code is given with its slip, by which a listing then orders them."""
    counts: str = "order"
    """For cpsat, how shared symbols are counted: by an "order" encoding, or by "min"."""
    cardinality: str = "reified"
    """For sat, how a row counts: by a "reified" totalizer, or one way by any of cnf.ENCODINGS."""
    solver: str | None = None
    """For sat, one of python-sat's."""
    redundant: bool = True
    """Whether to state that the counts of the symbols add up to the pegs."""
    lazy_rows: bool = True
    """Whether a solver gets the rows of a long board only as its codes break them."""
    tuned: bool = True
    """Whether a solver gets the parameters that won the benchmarks, or keeps its own defaults."""
    probe: bool = True
    """For cpsat, whether a board with no lie first gets a short try with the linear relaxation."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The solver's own: CP-SAT's parameters, or CaDiCaL's options."""
    label: str = ""
    """What the user called the engine."""
    formulation: Callable[[], Formulation] | None = None
    """Makes the user's own."""
    audit: bool = True
    """Whether a built-in engine looks for codes that a user's formulation or parameters miss."""
    on_close: Callable[[str, Mapping[str, float]], None] | None = None
    """Told the name and statistics of each engine as it closes; one answer may open several."""

    def __post_init__(self) -> None:
        if self.seed is not None:
            check_range("the seed", self.seed, 0, MAX_SEED)
        if self.workers is not None:
            from cpmind.support.workers import MAX_WORKERS  # it is slow to load

            check_range("workers", self.workers, 1, MAX_WORKERS)

    def guarded(self, budget: Budget) -> Guarded | None:
        return self.formulation and Guarded(self.label, self.formulation, budget)


@dataclass(frozen=True)
class EngineChoice:
    """One of ENGINES, or OWN, with the fields of EngineSettings that the user has set."""

    engine: str
    fields: Mapping[str, Any]
    source: object = None
    """The user's class, object or function."""

    def __str__(self) -> str:
        return str(self.fields["label"])

    def applied(self, settings: EngineSettings | None = None) -> EngineSettings:
        return replace(settings or EngineSettings(), **self.fields)


EngineLike: TypeAlias = str | EngineChoice | Formulation | Callable[..., Any]


def engine_choice(given: EngineLike, *, load: bool = False) -> EngineChoice:
    """Take NAME:setting=value, or a formulation. Only a command line may `load` a module:name."""
    if isinstance(given, EngineChoice):
        return given
    if not isinstance(given, str):
        return _own_choice(given, getattr(given, "__name__", type(given).__name__), {})
    name, settings = split_engine(given, ENGINES)
    if name in ENGINES:
        return EngineChoice(name, {"label": given if settings else name, **_fields(name, settings)})
    if not load:
        raise InputError(f"give the formulation itself, and not its name {quoted(name)}")
    return _own_choice(load_named(name), given, settings)


def whole_settings(given: EngineLike, engine: str, **defaults: Any) -> EngineSettings:
    """Return the settings for a model of every row, which must be one for this engine."""
    if (choice := engine_choice(engine if given == "auto" else given)).engine != engine:
        raise InputError(f"this model is for the engine {engine}, and {choice} does not make it")
    return replace(choice.applied(EngineSettings(**defaults)), lazy_rows=False)


@dataclass
class _Finder(Formulation):
    """A plain function that finds the codes."""

    function: Callable[[Board], Iterable[CodeLike]]

    def codes(self, board: Board) -> Iterable[CodeLike]:
        return self.function(board)


def _own_choice(source: Any, label: str, settings: dict[str, str]) -> EngineChoice:
    """The settings that it does not name as keywords are its engine's."""
    make: Callable[[], Formulation]
    is_class, own = isinstance(source, type), dict[str, Any]()
    if isinstance(source, Formulation):
        make = partial(copy.deepcopy, source)  # one answer may take several models
    elif is_class and issubclass(source, Formulation):
        own = _keywords(source, 0, label, settings)
        make = partial(source, **{name: own[name] for name in settings.keys() & own})
    elif callable(source) and (not is_class or issubclass(source, Iterable)):
        own = _keywords(source, 1, label, settings)
        function = partial(source, **{name: own[name] for name in settings.keys() & own})
        make = partial(_Finder, function)
    else:
        raise WrongType(f"the engine {label} is not a function, nor a cpmind.Formulation")
    with blaming(label):
        made = make()
    needed = "codes" if made.engine is None else "add_row"
    if made.engine not in (None, *_FIELDS):
        raise FaultyFormulation.of(label, f"has the engine {made.engine!r}, not cpsat, sat or None")
    if getattr(type(made), needed) is getattr(Formulation, needed):
        raise FaultyFormulation.of(label, f"has the engine {made.engine}, so it needs `{needed}`")
    engine, rest = made.engine or OWN, {name: settings[name] for name in settings.keys() - own}
    fields = _fields(engine, rest, label, own)
    return EngineChoice(engine, {"label": label, "formulation": make, **fields}, source)


def _keywords(source: Any, skipped: int, label: str, given: dict[str, str]) -> dict[str, Any]:
    """Return each setting that a class or function takes, read as of its default's type."""
    with blaming(label):
        parameters = list(inspect.signature(source).parameters.values())[skipped:]
    defaults = {it.name: it.default for it in parameters if it.kind is not it.VAR_KEYWORD}
    if len(defaults) < len(parameters):
        defaults = dict.fromkeys(given) | defaults
    named = given.keys() & defaults
    return defaults | {it: setting_value(it, given[it], defaults[it]) for it in named}


def _fields(
    engine: str, settings: dict[str, str], label: str = "", own: Collection[str] = ()
) -> dict[str, Any]:
    """A setting that is no field is a parameter of the solver."""
    named = [it for it in _FIELDS.get(engine, ()) if not (label and it in ("counts", "redundant"))]
    fields: dict[str, Any] = {}
    for name, text in settings.items():
        if name in named:
            fields[name] = _field(name, text)
        elif _solver_takes(engine, name, value := setting_value(name, text)):
            fields.setdefault("parameters", {})[name] = value
        else:
            known = f"; it has {', '.join([*own, *named])}" if own or named else ""
            raise InputError(f"{label or engine} has no setting {name}={text}{known}")
    solver = fields.get("solver", "cadical")
    if "parameters" in fields and (solver == "cadical103" or not solver.startswith("cadical")):
        raise InputError(f"{min(fields['parameters'])} is an option of CaDiCaL, not of {solver}")
    return fields


def _field(name: str, text: str) -> Any:
    choices: Collection[str] = ("order", "min")
    if name == "solver":
        from cpmind.model.sat_solver import solver_named

        return solver_named(text)
    if name == "cardinality":
        from cpmind.model.cnf import ENCODINGS

        choices = ("reified", *ENCODINGS)
    elif name != "counts":
        value = setting_value(name, text, 1 if name == "workers" else True)
        return getattr(EngineSettings(**{name: value}), name)
    if text not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quoted(text)}")
    return text


def _solver_takes(engine: str, name: str, value: object) -> bool:
    if engine != "cpsat":
        fits = isinstance(value, int) and 0 <= value < 1 << 30
        return engine == "sat" and name in _CADICAL and fits
    from ortools.sat.python.cp_model import CpSolver

    try:
        setattr(CpSolver().parameters, name, value)
    except (AttributeError, TypeError):
        return False
    return True
