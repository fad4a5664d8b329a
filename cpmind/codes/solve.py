"""Which codes fit a board?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from cpmind.codes.auto import Purpose
from cpmind.codes.candidate import Candidate
from cpmind.codes.engines import open_engine
from cpmind.codes.listing import BoardListing, CodeListing
from cpmind.errors import LimitReached
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import Board, Game
from cpmind.status import Status
from cpmind.support import LIMITS, Budget, ProgressCallback, check_range, limit_words
from cpmind.support.reported import WithStatus

DEFAULT_LIMIT, MAX_LIMIT = 10, 10**12
SPARE_SECONDS = 0.5  # for a count or a hint that nobody asked for
SECONDS_A_COUNT = 10  # for each row of a trace
_SOLVER_LISTS_UP_TO = 1000  # codes; a higher limit is as good as asking for all
_ROWS_ONE_BY_ONE = 100  # a trace's leap into these could land on a count that takes too long


@dataclass(frozen=True, kw_only=True)
class Solutions(WithStatus):
    """FOUND, NONE, or UNKNOWN if a limit came first; `codes` then holds those found so far."""

    status: Status
    game: Game
    """As it was solved: with the fewest lies that explain the board, if they were assumed."""
    assumed: tuple[str, ...]
    board: Board = field(repr=False, compare=False)
    engine: str
    codes: tuple[Candidate, ...]
    """Those with the fewest wrong rows come first, and with `likely`, then the least slip."""
    count: int | None
    """The exact number of consistent codes, if it was established."""
    more: bool | None
    """Whether there are codes that are not listed, if that is known."""
    count_with_one_more_lie: int | None = None
    """Where the lies were assumed and it is cheap to count."""
    trace: tuple[int | None, ...] | None = None
    """If asked for, the number of codes after each row, or None where it took too long."""
    reason: str | None = None
    """Which limit was reached."""
    statistics: Mapping[str, float] = field(default_factory=dict, repr=False, compare=False)
    """The CPU seconds, the size and the work of the model that gave the codes."""


def solve(
    board: Board,
    *,
    engine: EngineLike = "auto",
    limit: int | None = DEFAULT_LIMIT,
    count: bool = False,
    likely: bool = False,
    trace: bool = False,
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Solutions:
    """Find up to `limit` consistent codes, or all for None. `count` insists on their number.

    `likely` puts the near misses first, and `trace` counts the codes that are left after each row.
    """
    budget = Budget.of(time_limit, progress)
    settings = EngineSettings(seed=seed, workers=workers, likely=likely)
    _check_limit(limit)
    many = count or limit is None or limit > _SOLVER_LISTS_UP_TO
    task = Purpose.LIST if many else Purpose.FIND
    with BoardListing(board, engine, settings, task, budget) as listing:
        answer = with_spare_counts(collect(listing, limit=limit, count=count), listing)
    return with_trace(answer, engine, settings, budget, insist=count) if trace else answer


def consistent_codes(
    board: Board,
    *,
    engine: EngineLike = "auto",
    likely: bool = False,
    time_limit: float | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
) -> Iterator[Candidate]:
    """Yield every consistent code, fewest wrong rows first. Raises LimitReached if cut short."""
    budget = Budget.of(time_limit, progress)
    settings = EngineSettings(seed=seed, likely=likely)
    listing = BoardListing(board, engine, settings, Purpose.LIST, budget)

    def stream() -> Iterator[Candidate]:  # apart, so that bad options are refused at the call
        with listing:
            yield from listing.codes()

    return stream()


def collect(listing: CodeListing, *, limit: int | None, count: bool) -> Solutions:
    """Read one code more than the limit, which tells whether the list is complete."""
    _check_limit(limit)
    codes: list[Candidate] = []
    reason = None
    try:
        with closing(listing.codes()) as stream:
            codes.extend(islice(stream, None if limit is None else limit + 1))
        if count and listing.count is None:
            listing.budget.report("counting")
            listing.count = listing.engine.count(listing.budget)
    except LIMITS as error:
        if count or not codes or limit is None or len(codes) < limit:
            reason = limit_words(error)
    kept = codes[:limit]
    return summary(listing, kept, found=len(codes), listed=len(kept), reason=reason)


def summary(
    listing: CodeListing, codes: Sequence[Candidate], *, found: int, listed: int, reason: str | None
) -> Solutions:
    """Describe a listing of which `found` codes were read, `listed` shown, and `codes` kept."""
    decided = Status.FOUND if found else Status.NONE
    more = True if found > listed else None if listing.count is None else False
    return Solutions(
        status=decided if reason is None else Status.UNKNOWN,
        game=listing.board.game,
        assumed=listing.board.assumed,
        board=listing.board,
        engine=listing.engine.name,
        codes=tuple(codes),
        count=listing.count,
        more=more,
        reason=reason,
        statistics=listing.engine.statistics(),
    )


def with_spare_counts(answer: Solutions, listing: CodeListing) -> Solutions:
    """Add the counts that nobody asked for, if they take next to no time."""
    if answer.status is not Status.FOUND:
        return answer
    board, budget = listing.board, listing.budget.at_most(SPARE_SECONDS)
    with suppress(LimitReached):
        if answer.count is None and answer.engine == "enum":
            answer = replace(answer, count=listing.engine.count(budget))
        if answer.count is not None and "lies" in board.assumed:
            lies = min(board.game.lies + 1, len(board.clues))
            with open_engine(board.with_lies(lies), task=Purpose.LIST) as engine:
                answer = replace(answer, count_with_one_more_lie=engine.count(budget))
    return answer


def with_trace(
    answer: Solutions, engine: EngineLike, settings: EngineSettings, budget: Budget, *, insist: bool
) -> Solutions:
    """Count from the last row, where it is cheapest, back to the first count that takes too long.

    That one and those before it are None. To `insist` is to give each count all of the budget.
    """
    counts: list[int | None] = [None] * len(answer.board.clues)
    if answer.status is Status.UNKNOWN:  # nor are the lies known, if they were assumed
        return replace(answer, trace=tuple(counts))

    def count(index: int) -> None:
        if counts[index] is None:
            budget.report(f"counting the codes after row {index + 1}")
            so_far = answer.board.first_rows(index + 1)
            with open_engine(so_far, engine, settings, task=Purpose.LIST) as solver:
                counts[index] = solver.count(budget if insist else budget.at_most(SECONDS_A_COUNT))

    with suppress(LimitReached):
        _fill(counts, count)
    if None in (trace := tuple(counts)) and (insist or budget.expired):
        reason = "a limit was reached before the codes after each row were counted"
        answer = replace(answer, status=Status.UNKNOWN, reason=reason)
    return replace(answer, trace=trace, count=trace[-1] if trace and trace[-1] else answer.count)


def _check_limit(limit: int | None) -> None:
    if limit is not None:
        check_range("the limit", limit, 0, MAX_LIMIT)


def _fill(counts: list[int | None], count: Callable[[int], None]) -> None:
    """No row adds a code, so between equal counts all are equal. A long board needs few."""
    last, step = len(counts) - 1, 1
    while last >= 0:
        first = max(last - step, min(last - 1, _ROWS_ONE_BY_ONE), 0)
        count(last)
        count(first)
        if counts[first] == counts[last]:
            counts[first:last] = [counts[last]] * (last - first)
            last, step = first or -1, 2 * step
        else:
            last, step = (first, 1) if step == 1 else (last, step // 2)
