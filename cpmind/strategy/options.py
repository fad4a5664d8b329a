"""The options of every question about strategies, and the techniques that each engine has."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from cpmind.errors import Cure, InputError
from cpmind.rules import Ending
from cpmind.support import StrPath, check_range, check_type, quoted
from cpmind.support.files import check_path
from cpmind.support.plugins import split_engine
from cpmind.support.ranges import MAX_SEED, choose
from cpmind.support.workers import worker_count

ALL = "all"  # as a technique to go without: every one that the engine has
MAX_MEMORY = 1_000_000

SAT_TECHNIQUES = (
    *("cubes", "balance", "symmetry", "pigeonhole", "translation", "closing"),
    *("pair", "lazy", "parts", "support"),
)
SEARCH_TECHNIQUES = (
    *("subposition", "pair", "translation", "pigeonhole", "renewing", "preprocessing", "symmetry"),
    *("twins", "triangle", "lifting", "rings", "crowds", "memo", "kwb", "clustering", "fair-guess"),
)
AVERAGE_TECHNIQUES = ("memo", "symmetry", "stages", "sharing", "lanes", "narrow")
"""sat.md, search.md and average.md in docs/ say what each does."""


class EngineName(StrEnum):
    AUTO = "auto"
    SAT = "sat"
    SEARCH = "search"


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of `exists` and `bounds`, each checked by itself. `pose` sees that they agree.

    `k` fixes KWB's width and leaves PPBFB out. `memory` is in MB. With no `evidence` the search
    keeps no refutation. `certify` says that a certificate is wanted, and `check` that a "no" of
    SAT, or a least total, is to be checked however long that takes. `depth` and `candidates_only`
    restrict the strategies of an `average`.
    """

    ending: str | None = None
    static: bool = False
    average: bool = False
    depth: int | None = None
    candidates_only: bool = False
    engine: str = EngineName.AUTO
    solver: str | None = None
    k: int | None = None
    workers: int | None = None
    scheduler: str | None = None
    checkpoint: StrPath | None = None
    memory: int | None = None
    without: Iterable[str] = frozenset()
    seed: int | None = None
    proof: StrPath | None = None
    evidence: bool = True
    certify: bool = True
    check: bool = False

    def __post_init__(self) -> None:
        for name in ("static", "average", "candidates_only", "evidence"):
            check_type(name, getattr(self, name), bool)
        check_type("scheduler", self.scheduler, str | None)
        for path in (self.checkpoint, self.proof):
            if path is not None:
                check_path(path)
        if self.memory is not None:
            check_range("the memory, in MB,", self.memory, 1, MAX_MEMORY)
        if self.seed is not None:
            check_range("the seed", self.seed, 0, MAX_SEED)
        worker_count(self.workers)
        if self.workers is not None and self.scheduler is not None:
            raise InputError(
                "a cluster has its own workers", cures=[Cure("workers"), Cure("scheduler")]
            )
        if self.ending is not None:
            choose(Ending, self.ending)
        self._read_engine()
        known = AVERAGE_TECHNIQUES if self.average else {*SAT_TECHNIQUES, *SEARCH_TECHNIQUES}
        object.__setattr__(self, "without", techniques_named("without", self.without, known))

    @property
    def of_the_tree(self) -> list[str]:
        """The options that are given, of those that only the compiled search of the tree has."""
        return [it for it in ("k", "scheduler", "checkpoint") if getattr(self, it) is not None]

    def uses(self, technique: str) -> bool:
        return technique not in self.without

    def _read_engine(self) -> None:
        """The engine may name its solver, as in "sat:solver=glucose4"."""
        engine = choose(EngineName, str(self.engine).partition(":")[0].strip(), "engine")
        try:
            _, settings = split_engine(str(self.engine), [engine])
        except InputError:  # its example is a setting for boards
            raise _no_such_setting() from None
        object.__setattr__(self, "engine", engine)
        solver = settings.pop("solver", self.solver)
        if settings or (solver is not None and engine is not EngineName.SAT):
            raise _no_such_setting()
        if solver is not None:
            from cpmind.model.sat_solver import solver_named

            object.__setattr__(self, "solver", solver_named(solver))


def _no_such_setting() -> InputError:
    cause = "the only setting of an engine for strategies is the solver of SAT"
    return InputError(cause, cures=[Cure("engine", "sat:solver=NAME")])


def techniques_named(argument: str, given: Iterable[str], known: Collection[str]) -> frozenset[str]:
    """Each item may be a list, such as "pair,lazy"."""
    check_type(argument, given, Iterable)
    text = given if isinstance(given, str) else " ".join(map(str, given))
    names = frozenset(text.lower().replace(",", " ").split())
    for name in sorted(names - {ALL, *known}):
        raise InputError(f"{quoted(name)} is not one of the techniques: {', '.join(sorted(known))}")
    return names
