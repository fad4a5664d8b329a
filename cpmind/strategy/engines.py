"""Which engine answers a question about strategies, and how it is opened."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cpmind.budget import Budget
from cpmind.certificate.model import Claim
from cpmind.errors import InputError
from cpmind.files import StrPath
from cpmind.game import MAX_SEED, Ending, Game, check_range, choose
from cpmind.status import Status
from cpmind.strategy.decision import Decider, Decision, TooLarge
from cpmind.strategy.sat import options as sat
from cpmind.strategy.search import options as search
from cpmind.workers import worker_count

if TYPE_CHECKING:
    from cpmind.strategy.search.driver import Search

ALL = "all"  # as a technique to go without: every one that the engine has
# Up to here SAT has answered, and had its proof checked, before numba has loaded.
QUICK_CODES, QUICK_LIES = 16, 1


class Engine(StrEnum):
    AUTO = "auto"
    SAT = "sat"
    SEARCH = "search"


TECHNIQUES = {Engine.SAT: sat.TECHNIQUES, Engine.SEARCH: search.TECHNIQUES}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that `exists` and `bounds` share, as the caller gave them."""

    ending: str | None = None
    static: bool = False
    engine: str = Engine.AUTO
    k: int | None = None
    workers: int | None = None
    scheduler: str | None = None
    checkpoint: StrPath | None = None
    memory: int | None = None
    without: Iterable[str] = ()
    seed: int | None = None
    proof: StrPath | None = None
    certify: bool = True

    @classmethod
    def among(cls, arguments: Mapping[str, Any], *, certify: bool) -> "Settings":
        """Pick the shared options out of a function's arguments."""
        names = {field.name for field in fields(cls)} & arguments.keys()
        return cls(**{name: arguments[name] for name in names}, certify=certify)


@dataclass(frozen=True)
class Plan:
    """A question whose options agree, with the engine that will answer it."""

    game: Game
    ending: Ending
    engine: Engine
    settings: Settings


def plan(game: Game, settings: Settings) -> Plan:
    """Raise InputError for options that make no sense together, or a game that is too large."""
    settings = replace(settings, without=_techniques_named(settings.without))
    if settings.memory is not None:
        check_range("the memory, in MB,", settings.memory, 1, search.MAX_MEMORY)
    if settings.seed is not None:
        check_range("the seed", settings.seed, 0, MAX_SEED)
    worker_count(settings.workers)
    ending, engine = ending_of(settings), _engine_of(game, settings)
    if ALL in settings.without:
        settings = replace(settings, without=frozenset(TECHNIQUES[engine]))
    if engine is Engine.SEARCH:
        search.check_fits(game)
    return Plan(game, ending, engine, settings)


def _techniques_named(given: Iterable[str]) -> frozenset[str]:
    """Each item may be a list, such as "pair,lazy"."""
    text = given if isinstance(given, str) else " ".join(given)
    names = frozenset(text.lower().replace(",", " ").split())
    known = sorted({*sat.TECHNIQUES, *search.TECHNIQUES})
    if unknown := sorted(names - {ALL, *known}):
        raise InputError(f"{unknown[0]!r} is not one of the techniques: {', '.join(known)}")
    return names


def ending_of(settings: Settings) -> Ending:
    default = Ending.IDENTIFY if settings.static else Ending.CERTAIN
    ending = default if settings.ending is None else choose(Ending, settings.ending)
    if settings.static and ending is not Ending.IDENTIFY:
        raise InputError(f"a static strategy is counted under identify, not under {ending}")
    return ending


def _engine_of(game: Game, settings: Settings) -> Engine:
    demands = dict(_demands(settings))
    if len(demands) > 1:
        raise InputError(
            f"{demands[Engine.SAT]} goes with the SAT engine and "
            f"{demands[Engine.SEARCH]} with the search: give one of them"
        )
    if demands:
        return next(iter(demands))
    if game.lies > search.MAX_LIES:
        return Engine.SAT
    quick = game.size <= QUICK_CODES and game.lies <= QUICK_LIES
    return Engine.SAT if quick and not settings.certify else Engine.SEARCH


def _demands(settings: Settings) -> Iterator[tuple[Engine, str]]:
    """Yield the options that only one engine has."""
    for name in sorted(settings.without):
        owners = [engine for engine, techniques in TECHNIQUES.items() if name in techniques]
        if len(owners) == 1:
            yield owners[0], f"--without {name}"
    for option in ("k", "scheduler", "checkpoint"):
        if getattr(settings, option) is not None:
            yield Engine.SEARCH, f"--{option}"
    if settings.proof is not None:
        yield Engine.SAT, "--proof"
    if settings.static:
        yield Engine.SAT, "--static"
    if (engine := choose(Engine, settings.engine)) is not Engine.AUTO:
        yield engine, f"--engine {engine}"


@contextmanager
def open_engine(question: Plan, budget: Budget) -> Iterator[Decider]:
    """Raises LimitReached if the time is up while the search is still being compiled."""
    searching = question.engine is Engine.SEARCH
    with _open_search(question, budget) if searching else _open_sat(question) as engine:
        yield engine


@contextmanager
def _open_sat(question: Plan) -> Iterator[Decider]:
    given = question.settings
    # Whoever did not ask for SAT should not get a "no" that is unchecked.
    unasked = given.engine == Engine.AUTO and not given.static and not given.without
    options = sat.SatOptions(
        without=frozenset(given.without),
        memory=given.memory,
        seed=given.seed,
        check=unasked or given.proof is not None,
        proof=None if given.proof is None else Path(given.proof),
    )
    if given.static:
        from cpmind.strategy.sat.static import StaticEngine

        yield StaticEngine(question.game, options, greedy=given.engine == Engine.AUTO)
    else:
        from cpmind.strategy.sat.engine import SatEngine

        advice = "; use --engine search" if question.game.lies <= search.MAX_LIES else ""
        yield SatEngine(question.game, question.ending, options, advice)


@contextmanager
def _open_search(question: Plan, budget: Budget) -> Iterator[Decider]:
    from cpmind.strategy.search.driver import open_search

    given = question.settings
    options = search.SearchOptions(
        k=given.k,
        workers=given.workers,
        scheduler=given.scheduler,
        checkpoint=given.checkpoint,
        memory=given.memory,
        without=frozenset(given.without),
    )
    with open_search(question.game, question.ending, options, budget) as opened:
        yield _SearchEngine(opened, given.k)


class _SearchEngine:
    name = Engine.SEARCH.value

    def __init__(self, opened: "Search", k: int | None) -> None:
        self._search, self._k = opened, k

    def decide(self, depth: int, budget: Budget) -> Decision:
        certificate = self._search.decide(min(depth, search.MAX_DEPTH), budget)
        if certificate is None:
            reason = f"k = {self._k} found no strategy, which does not show that there is none"
            return Decision(Status.UNKNOWN, reason=reason)
        if certificate.claim is Claim.AT_MOST:
            return Decision(Status.YES, replace(certificate, depth=depth))
        if depth > search.MAX_DEPTH:  # a no for fewer says nothing
            raise TooLarge(f"the search goes {search.MAX_DEPTH} guesses deep, which are too few")
        return Decision(Status.NO, certificate)

    def work(self) -> dict[str, int]:
        return {"positions": self._search.positions}
