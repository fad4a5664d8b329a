"""The options of every question about strategies, and the techniques that each engine has."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from cpmind.errors import Cure, InputError
from cpmind.rules import Ending
from cpmind.support import StrPath, check_range, check_type
from cpmind.support.files import check_path
from cpmind.support.ranges import MAX_SEED, choose
from cpmind.support.workers import worker_count

ALL = "all"  # as a technique to go without: every one that the engine has
MAX_MEMORY = 1_000_000

SAT_TECHNIQUES = (
    *("cubes", "balance", "symmetry", "pigeonhole", "translation", "closing"),
    *("pair", "lazy", "parts", "support"),
)
"""docs/sat.md says what each does."""
SEARCH_TECHNIQUES = {
    "subposition": "lemma 1: skip the answers that no candidate gives truly",
    "pair": "lemma 2: two candidates with too many spare lies, and repeating a guess",
    "translation": "lemma 3: try the position with one lie fewer first",
    "pigeonhole": "lemma 4: back out of a position that weighs too much",
    "triangle": "under hit: three candidates with a spare lie that three guesses cannot find",
    "crowds": "in a large game, count two guesses ahead for many guesses at once",
    "renewing": "take the pigeonhole base from the position at hand",
    "preprocessing": "sieve and rank all guesses from the score table before trying one",
    "symmetry": "lemma 5: try one guess of each class",
    "twins": "lemma 5: a position is lost if one that differs only by a renaming is",
    "memo": "remember the positions already decided",
    "kwb": "look for a strategy with KWB, in turns with PPBFB",
    "clustering": "KWB tries one of the guesses whose parts have the same sizes",
    "rings": "lemma 7: three codes that no guess tells apart",
    "lifting": "under hit: first try a refutation with a lie and a guess fewer",
    "fair-guess": "take the first fair guess in an easy position",
}
AVERAGE_TECHNIQUES = {
    "memo": "remember both bounds of each position",
    "symmetry": "lemma 5: try one guess of each class",
    "stages": "bound all the parts of a guess cheaply before searching any",
    "sharing": "ask each part for its share of a bound, and not for its exact total",
    "lanes": "bound 64 guesses with each instruction",
    "narrow": "find a good total first, among the few best guesses",
}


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
        check_type("without", self.without, Iterable)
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
        object.__setattr__(self, "without", self._techniques_named())

    def uses(self, technique: str) -> bool:
        return technique not in self.without

    def _read_engine(self) -> None:
        """The engine may name its solver, as in "sat:solver=glucose4"."""
        name, given, setting = str(self.engine).partition(":")
        object.__setattr__(self, "engine", choose(EngineName, name.strip(), "engine"))
        key, _, solver = map(str.strip, setting.partition("="))
        if given or self.solver is not None:
            from cpmind.model.sat_solver import solver_named

            if self.engine != EngineName.SAT or (given and key != "solver"):
                raise InputError(
                    "the only setting of an engine for strategies is the solver of SAT",
                    cures=[Cure("engine", "sat:solver=NAME")],
                )
            object.__setattr__(self, "solver", solver_named(solver if given else self.solver))

    def _techniques_named(self) -> frozenset[str]:
        """Each item may be a list, such as "pair,lazy"."""
        text = self.without if isinstance(self.without, str) else " ".join(map(str, self.without))
        names = frozenset(text.lower().replace(",", " ").split())
        known = sorted(
            AVERAGE_TECHNIQUES if self.average else {*SAT_TECHNIQUES, *SEARCH_TECHNIQUES}
        )
        if unknown := sorted(names - {ALL, *known}):
            raise InputError(f"{unknown[0]!r} is not one of the techniques: {', '.join(known)}")
        return names
