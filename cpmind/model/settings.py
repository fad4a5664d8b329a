"""How a formulation is built and solved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cpmind.support import check_range
from cpmind.support.ranges import MAX_SEED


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
    on_close: Callable[[str, Mapping[str, float]], None] | None = None
    """Told the name and statistics of each engine as it closes; one answer may open several."""

    def __post_init__(self) -> None:
        if self.seed is not None:
            check_range("the seed", self.seed, 0, MAX_SEED)
        if self.workers is not None:
            from cpmind.support.workers import MAX_WORKERS  # it is slow to load

            check_range("workers", self.workers, 1, MAX_WORKERS)
