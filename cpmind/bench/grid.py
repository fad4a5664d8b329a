"""Grids of instances, the ready-made suites, and the runs that they ask for."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cpmind.advise.rules import Rule
from cpmind.bench.instances import Caps, Instance, Job, Run, digest_of, is_own
from cpmind.errors import InputError
from cpmind.rules import Board, Ending, Game
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.game import MAX_PEGS, MAX_SYMBOLS
from cpmind.rules.options import GameOptions
from cpmind.rules.symbols import numbered_symbols
from cpmind.support import check_range
from cpmind.text.plain import format_board

MAX_RUNS = 100_000
_MOST_LIES = 1000
_USUAL_PEGS = (4, 6, 8, 10, 12)
FILE_TASKS = (Job.ONE, Job.COUNT, Job.FEWEST)


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Every combination of these. With no `colors`, a game has as many symbols as pegs.

    A list of codes in `stated` gives the pegs and the symbols, unless they are named.
    """

    tasks: Sequence[Job] = (Job.ONE, Job.ALL, Job.COUNT, Job.FEWEST, Job.NONE)
    pegs: Sequence[int] = ()
    colors: Sequence[int] = ()
    lies: Sequence[int] = ()
    rows: Sequence[str] = ("100%",)
    stated: GameOptions = field(default_factory=GameOptions)
    min_lies: int = 0
    ending: str | None = None
    rules: Sequence[str] = (Rule.CONSISTENT,)

    def instances(self, seeds: Sequence[int]) -> Iterator[Instance]:
        axes = (self.tasks, *self._axes(), self.rows, self.rules, seeds)
        _check_count(math.prod(map(len, axes)))
        for task, game in itertools.product(self.tasks, self._games()):
            first = Instance.of(task, game, min_lies=self.min_lies)
            if task.has_board:
                Board(game, min_lies=self.min_lies)  # refuses more than the game's lies
                for rows, seed in itertools.product(map(_checked_rows, self.rows), seeds):
                    yield replace(first, seed=seed, rows=rows)
            elif task is Job.EXISTS:  # a game is the whole question, so one seed is enough
                yield replace(first, ending=self._ending(task, game).value)
            else:
                first = replace(first, ending=self._ending(task, game).value)
                for rule, seed in itertools.product(self.rules, seeds):
                    yield replace(first, seed=seed, rule=None if rule == Rule.CONSISTENT else rule)

    def _ending(self, task: Job, game: Game) -> Ending:
        if self.min_lies:
            raise InputError(f"the fewest lies are said of a board, and the task {task} has none")
        if not game.scoring.built_in:
            return game.ending(self.ending)
        hit = task is Job.GAME or game.scoring.announces_win
        ending = Ending(self.ending or (Ending.HIT if hit else Ending.CERTAIN))
        if game.scoring.announces_win and ending is not Ending.HIT:
            raise InputError(f"in {game} a win is announced, so the ending is hit, not {ending}")
        return ending

    def _axes(self) -> tuple[Sequence[int | None], Sequence[int | None], Sequence[int]]:
        usual = (None,) if self.stated.lists_secrets else _USUAL_PEGS
        return self.pegs or usual, self.colors or [None], self.lies or [self.min_lies]

    def _games(self) -> Iterator[Game]:
        pegs, colors, lies = self._axes()
        for length, count in itertools.product(pegs, colors):
            if length is not None:
                check_range("pegs", length, 1, MAX_PEGS)
            if count is None and not self.stated.lists_secrets:
                count = length
            symbols = None if count is None else _symbols(count)
            game = replace(self.stated, pegs=length, symbols=symbols).build()
            for allowed in lies:
                check_range("lies", allowed, 0, _MOST_LIES)
                yield game.with_lies(allowed)


@dataclass(frozen=True)
class Suite:
    grids: tuple[Grid, ...] = ()
    seeds: int = 3
    seconds: float = Caps().seconds


SUITES = {
    "quick": Suite(
        (
            Grid(tasks=[Job.COUNT], pegs=[5, 7, 9], lies=[1]),
            Grid(tasks=[Job.COUNT], pegs=[7], lies=[0, 2]),
            Grid(tasks=[Job.ONE, Job.ALL, Job.FEWEST, Job.NONE, Job.GAME], pegs=[7], lies=[1]),
        ),
        seeds=1,
        seconds=1,
    ),
    "boards": Suite(
        (
            Grid(pegs=[8, 11, 14, 23], lies=[1]),
            Grid(pegs=[23], lies=[2]),
            Grid(tasks=[Job.COUNT], pegs=[6, 20], lies=[1]),
            Grid(tasks=[Job.COUNT], pegs=[20], lies=[0, 2, 3, 4]),
            Grid(tasks=[Job.COUNT], pegs=[16], lies=[9]),
            Grid(tasks=[Job.COUNT], pegs=[10, 11], rows=["50%"]),
            Grid(tasks=[Job.COUNT], pegs=[25], rows=["100%", "150%"]),
            Grid(tasks=[Job.COUNT], pegs=[22], lies=[1], stated=GameOptions(repeats=False)),
            Grid(tasks=[Job.COUNT], pegs=[22], colors=[10], stated=GameOptions(feedback="black")),
        ),
    ),
    "games": Suite((Grid(tasks=[Job.GAME], pegs=[4, 8, 16, 24], lies=[0, 2]),)),
    "strategies": Suite(
        (Grid(tasks=[Job.EXISTS], pegs=[2, 3, 4], colors=[4], lies=[0, 1, 2]),), seeds=1
    ),
}


def file_instances(
    name: str, board: Board, tasks: Iterable[Job], seeds: Sequence[int]
) -> Iterator[Instance]:
    """A seed changes only the solvers' luck here. NONE asks about the board with no lie allowed."""
    _check_count(len(seeds))
    for task in tasks:
        if not task.has_board:
            raise InputError(f"the task {task} takes a grid of games, not a board")
        asked = replace(board, min_lies=0).with_lies(0) if task is Job.NONE else board
        text, rows, assumed = format_board(asked), str(len(board.clues)), "lies" in asked.assumed
        about = {"file": name, "digest": digest_of(text), "text": text, "lies_assumed": assumed}
        first = Instance.of(task, asked.game, rows=rows, min_lies=asked.min_lies, **about)
        yield from (replace(first, seed=seed) for seed in seeds)


def runs_of(instances: Iterable[Instance], engines: Sequence[str], limits: Caps) -> list[Run]:
    """With no `engines`, take all that can do the task. An instance's runs are side by side."""
    engines = list(dict.fromkeys(engines))
    own = [label for label in engines if is_own(label)]
    runs: list[Run] = []
    for instance in dict.fromkeys(instances):
        task = instance.task
        named = {it for it in engines if it.partition(":")[0].strip() in ("auto", *task.engines)}
        able = [it for it in engines if it in named or (it in own and task is not Job.EXISTS)]
        if engines and not able:
            raise InputError(f"the task {task} takes the engines {', '.join(task.engines)}, auto")
        if own == engines:  # which need somebody to be checked against
            able += ["auto"] if able else [*task.engines, "auto"]
        able = able if uses_engine(instance) else ["auto"]
        runs += (Run(instance, label, limits) for label in able)
        _check_count(len(runs))
    if idle := {*engines} - {run.engine for run in runs}:
        raise InputError(f"the engine {min(idle)} can do none of these tasks")
    return runs


def uses_engine(instance: Instance) -> bool:
    """Where the codes can be listed, the only rule for guessing that does is `consistent`."""
    from cpmind.space.space import can_list  # which loads numpy

    return instance.rule is None or not can_list(instance.rules)


def _symbols(colors: int) -> tuple[str, ...]:
    check_range("colors", colors, 1, MAX_SYMBOLS)
    try:
        return numbered_symbols(colors)
    except InputError:  # more than there are digits and letters
        return tuple(f"s{number}" for number in range(1, colors + 1))


def _checked_rows(rows: str) -> str:
    if not re.fullmatch(r"[0-9]{1,6}%?", rows) or int(rows.rstrip("%")) > MAX_ROWS:
        raise InputError(f"rows are a number up to {MAX_ROWS:,} or a share like 90%, not {rows!r}")
    return rows


def _check_count(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"a sweep has at most {MAX_RUNS:,} runs: narrow the grid")
