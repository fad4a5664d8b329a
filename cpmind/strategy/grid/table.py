"""The bounds of every game of a grid. Each cell has one worker, and is saved as it ends."""

import itertools
import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace

from cpmind.errors import InputError, Interrupted
from cpmind.rules import Feedback, Game
from cpmind.rules.game import MAX_PEGS, MAX_SYMBOLS
from cpmind.rules.lies import MAX_LIES
from cpmind.status import Status
from cpmind.strategy.grid.cell import Cell, answer_cell
from cpmind.strategy.grid.folder import CellFolder
from cpmind.strategy.limits import check_options
from cpmind.strategy.narrowing import Bounds
from cpmind.strategy.options import Options
from cpmind.strategy.question import pose
from cpmind.support import LIMITS, Budget, ProgressCallback, StrPath, check_range, limit_words
from cpmind.support.reported import WithStatus
from cpmind.support.workers import fan_out, open_pool

MAX_CELLS = 10_000
Axis = int | Iterable[int]


@dataclass(frozen=True)
class ValueTable(WithStatus):
    """`cells` are the answers of `bounds`, by pegs, then colours, then lies.

    The status is OK if the bounds meet in every cell, and otherwise UNKNOWN. `warnings` name the
    stored files that were passed over.
    """

    status: Status
    cells: tuple[Bounds, ...]
    warnings: tuple[str, ...] = ()


def table(
    *,
    pegs: Axis,
    colors: Axis,
    lies: Axis = 0,
    repeats: bool = True,
    feedback: str = Feedback.BLACK_WHITE,
    ending: str | None = None,
    static: bool = False,
    average: bool = False,
    certificates: StrPath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    memory: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> ValueTable:
    """Return the bounds of each game of a grid. `time_limit` and `memory` are for each cell.

    `certificates` is a folder that gets each cell as it ends. Another run checks and reuses what
    is there, and tries an open cell again only if it has more time. Ctrl-C raises Interrupted.
    """
    games = _games(pegs, colors, lies, repeats=repeats, feedback=feedback)
    options = Options(
        ending=ending,
        static=static,
        average=average,
        workers=workers,
        scheduler=scheduler,
        memory=memory,
        seed=seed,
    )
    tabulation = _Tabulation(games, options, certificates, time_limit)
    try:
        tabulation.run(progress)
    except KeyboardInterrupt:
        raise Interrupted(tabulation.table) from None
    return tabulation.table


def _games(pegs: Axis, colors: Axis, lies: Axis, *, repeats: bool, feedback: str) -> list[Game]:
    """With no repeats, a cell with fewer colours than pegs is no game, and is left out."""
    axes = (
        _axis("pegs", pegs, 1, MAX_PEGS),
        _axis("colors", colors, 1, MAX_SYMBOLS),
        _axis("lies", lies, 0, MAX_LIES),
    )
    if math.prod(map(len, axes)) > MAX_CELLS:
        raise InputError(f"a table has at most {MAX_CELLS:,} cells: narrow the grid")
    games = [
        Game(pegs=p, colors=c, lies=e, repeats=repeats, feedback=feedback)
        for p, c, e in itertools.product(*axes)
        if repeats or c >= p
    ]
    if not games:
        raise InputError("the grid has no game: with no repeats, each peg needs its own colour")
    return games


def _axis(name: str, given: Axis, low: int, high: int) -> list[int]:
    numbers = [*itertools.islice(given, MAX_CELLS + 1)] if isinstance(given, Iterable) else [given]
    if not numbers:
        raise InputError(f"a table needs at least one number of {name}")
    for number in numbers:
        check_range(name, number, low, high)
    return sorted(set(numbers))


class _Tabulation:
    """`table` holds, at any moment, the cells that have ended, and the others as unknown."""

    def __init__(
        self, games: list[Game], options: Options, folder: StrPath | None, seconds: float | None
    ) -> None:
        # What every cell would refuse is refused at once, by the question of a tiny game.
        lies = max(game.lies for game in games) if options.average else 0
        check_options(options)
        ending = pose(Game(pegs=1, lies=lies), replace(options, scheduler=None)).ending
        Budget.of(seconds)  # refuses a bad limit
        limit = math.inf if seconds is None else seconds
        each = replace(options, ending=ending, workers=1, scheduler=None, check=folder is not None)
        self._cells = [Cell(game, each, limit) for game in games]
        self._options, self._folder = options, CellFolder(folder)
        self._ended: dict[Game, Bounds] = {}
        self._why_not = "interrupted"

    @property
    def table(self) -> ValueTable:
        cells = tuple(self._ended.get(it.game, it.unknown(self._why_not)) for it in self._cells)
        status = Status.OK if all(cell.status is Status.OK for cell in cells) else Status.UNKNOWN
        return ValueTable(status, cells, tuple(self._folder.warnings))

    def run(self, progress: ProgressCallback | None) -> None:
        """The small games go first, so that a run that is cut short has ended most."""
        budget, total = Budget.of(None, progress), len(self._cells)
        order = sorted(self._cells, key=lambda cell: (cell.game.size, cell.game.lies))
        budget.report(f"0 of {total:,} cells", 0)
        try:
            with (
                open_pool(self._options.workers, self._options.scheduler, budget) as pool,
                closing(fan_out(pool, answer_cell, map(self._folder.load, order))) as answers,
            ):
                for done, answer in enumerate(answers, 1):
                    game = answer.cell.game
                    self._ended[game] = self._folder.save(answer)
                    self._folder.warnings += answer.warnings
                    news = f"{done:,} of {total:,} cells; {game}: {answer.bounds.range}"
                    budget.report(news, done / total)
        except LIMITS as limit:  # the cluster broke down
            self._why_not = limit_words(limit)
