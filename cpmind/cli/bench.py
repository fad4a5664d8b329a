"""`cpmind bench`: the engines on the same instances, as tables, plots and files."""

import inspect
import itertools
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from typing import Any

import click

from cpmind.bench import summary
from cpmind.bench.grid import FILE_TASKS, MAX_RUNS, SUITES, Grid, Suite, file_instances, runs_of
from cpmind.bench.instances import MEANINGS, Caps, Instance, Job, Run, is_own
from cpmind.bench.results import (
    PLOTS,
    Measurement,
    ResultsFile,
    plot_paths,
    read_results,
    write_csv,
)
from cpmind.cli import options, output
from cpmind.cli.boards import BoardSource
from cpmind.cli.output import progress_display, warn
from cpmind.errors import InputError
from cpmind.model.settings import engine_choice
from cpmind.report.formats import FORMATS
from cpmind.rules.options import FILE_OPTIONS, OPTIONS, GameOptions
from cpmind.support import Budget, StrPath
from cpmind.support.destinations import prepare_file, prepare_folder, protect_inputs
from cpmind.support.kinds import PLOT, RUNS
from cpmind.support.plugins import load_function, names_function
from cpmind.support.ranges import choose

DEFAULT_RESULTS = "cpmind-bench.jsonl"
_MAX_SECONDS = 10**7
_RULES = {*OPTIONS} - {"pegs", "colors", "lies"}
_KINDS = ("board", "dimacs", "wcnf", "cpsat", "minizinc")
_TASKS_HELP = "\b\nTasks:\n" + "\n".join(f"  {task:7} {text}" for task, text in MEANINGS.items())


_words_option = partial(options.list_option, read=options.listed_words)


@click.command(epilog=_TASKS_HELP)
@click.argument("boards", nargs=-1, metavar="[BOARD]...")
@click.option("--suite", type=click.Choice(list(SUITES)), help="A ready grid.  [default: boards]")
@click.option("--quick", is_flag=True, help="The suite quick, which takes under a minute.")
@_words_option("--task", "tasks", text="See below.")
@options.list_option("--pegs", text="As in 4,6,8 or 4-8.")
@options.list_option("--colors", text="By default, as many as pegs.")
@options.list_option("--lies", text="Lies allowed, and told.")
@_words_option("--rows", text="Numbers, or shares of the rows that leave one code: 90%.")
@options.game_option("repeats")
@options.game_option("feedback")
@options.game_option("false_marks")
@options.game_option("max_slip")
@click.option("--min-lies", type=int, metavar="N", help="At least N of the rows are wrong.")
@options.game_option("codes")
@options.game_option("guess_list")
@options.game_option("words")
@options.game_option("answers")
@options.ending_option
@_words_option("--rule", "rules", text="For guessing in a game.  [default: consistent]")
@_words_option("--engine", "engines", text="As in enum,sat:redundant=no,module:name.")
@click.option("--seeds", type=click.IntRange(1, MAX_RUNS), metavar="N", help="Instances a cell.")
@click.option("--seed", type=click.IntRange(0, 10**9), metavar="N", help="The first seed.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="CPU time for each run.")
@click.option("--memory", type=click.IntRange(min=1), metavar="MB", help="Memory for each run.")
@options.workers_option
@options.scheduler_option
@click.option("--results", default=DEFAULT_RESULTS, metavar="FILE", help="Append to it; resume it.")
@click.option("--fresh", is_flag=True, help="Measure again what the results already hold.")
@click.option("--report", is_flag=True, help="Run nothing, and show all that the results hold.")
@click.option("--details", is_flag=True, help="Show build and solve time, memory and statistics.")
@click.option("--format", "form", type=click.Choice(FORMATS), help="Of the table.  [default: text]")
@click.option("--csv", metavar="FILE", help="Write one row a run.")
@click.option("--plots", metavar="DIR", help="Draw three plots, each as PNG, PDF and SVG.")
@click.option("--export", metavar="DIR", help="Write each instance as a board.")
@_words_option("--export-as", text=f"And as {', '.join(_KINDS[1:])}, by each engine.")
@options.force_option
@options.json_option
def command(
    results: str,
    report: bool,
    details: bool,
    csv: str | None,
    plots: str | None,
    form: str | None,
    export: str | None,
    export_as: list[str],
    as_json: bool,
    **how: Any,
) -> int:
    """Compare the engines on seeded instances, or on your own boards.

    Exits 1 if the engines disagree or a run fails.

    \b
    Examples:
      cpmind bench --quick
      cpmind bench --task count --pegs 6-10 --lies 0,2 --plots plots
      cpmind bench --report --format latex --export instances --export-as dimacs,minizinc
    """
    flags = [name for name in ("quick", "fresh") if not how[name]]
    given = {name: it for name, it in how.items() if it not in (None, [], ()) and name not in flags}
    if report and given:
        raise InputError("--report runs nothing, so it takes no boards, grid, engines or limits")
    if as_json and form is not None:
        raise InputError("--json and --format both name the output: give one of them")
    if export_as and (export is None or not {*export_as} <= {*_KINDS}):
        raise InputError(f"--export-as goes with --export DIR, and takes {', '.join(_KINDS)}")
    label = options.own_feedback_label()
    runs = [] if report else [run._replace(feedback=label) for run in _runs(**given)]
    _check(runs)
    _prepare(_inputs(how), results, csv, plots)
    records = list(read_results(results).values()) if report else []
    if export is not None:
        stored = [Run(it.instance, it.engine, it.limits) for it in records]
        # A results file never names code to load.
        stored = [run._replace(engine="auto") if is_own(run.engine) else run for run in stored]
        _export(runs or stored, export, export_as)
    records = records if report else _sweep(runs, results, how)
    found = summary.faults(records)
    if not as_json:
        _show(records, found, form, details=details)
    if csv is not None:
        write_csv(records, csv)
    if plots is not None:
        from cpmind.bench.plots import write_plots

        output.warn_all(f"wrote {path}" for path in write_plots(records, plots))
    if as_json:
        output.print_json(summary.summary_json(records, found))
    return output.EXIT_NO if found else 0


def _runs(
    *,
    boards: Sequence[str] = (),
    suite: str | None = None,
    quick: bool = False,
    engines: Sequence[str] = (),
    seeds: int | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    memory: int = Caps().memory,
    **rest: Any,
) -> list[Run]:
    axes = {name: rest[name] for name in rest.keys() - {"workers", "scheduler", "fresh"}}
    if "tasks" in axes:
        axes["tasks"] = [choose(Job, name, "task") for name in axes["tasks"]]
    if quick + bool(suite) + bool(boards or axes) > 1:
        raise InputError("give one of: --quick, --suite, or your own boards or grid")
    plan = Suite() if boards or axes else SUITES["quick" if quick else suite or "boards"]
    limits = Caps(plan.seconds if time_limit is None else time_limit, memory)
    if not 0 < limits.seconds <= _MAX_SECONDS:
        raise InputError(f"the time limit is above 0 and up to {_MAX_SECONDS:,} seconds")
    every = range(seed, seed + (seeds or (1 if boards else plan.seeds)))
    if boards:
        return runs_of(_from_files(boards, every, **axes), engines, limits)
    planned = plan.grids or [_own_grid(**axes)]
    return runs_of((each for grid in planned for each in grid.instances(every)), engines, limits)


def _own_grid(**axes: Any) -> Grid:
    rules = {name: axes.pop(name) for name in _RULES if name in axes}
    grid = Grid(**axes, stated=GameOptions(**rules, warn=lambda text: warn(f"warning: {text}")))
    if "rows" in axes and not any(task.has_board for task in grid.tasks):
        raise InputError("--rows is for the tasks on a board, not for game or exists")
    if "rules" in axes and Job.GAME not in grid.tasks:
        raise InputError("--rule is for the task game: name it with --task")
    if "ending" in axes and all(task.has_board for task in grid.tasks):
        raise InputError("--ending is for the tasks game and exists: name one with --task")
    return grid


def _from_files(
    paths: Sequence[str],
    seeds: Sequence[int],
    tasks: Sequence[Job] = FILE_TASKS,
    lies: Sequence[int | None] = (None,),
    min_lies: int | None = None,
    **rules: Any,
) -> list[Instance]:
    """As for any command, options win over a board's header."""
    for name, value in rules.items():
        if name in ("rows", "ending", "rules") or (isinstance(value, list) and len(value) > 1):
            flag = f"--{name.replace('rules', 'rule')}"
            raise InputError(f"that {flag} is for a grid, and cannot go with a board")
        rules[name] = value[0] if isinstance(value, list) else value
    instances: list[Instance] = []
    for path, allowed in itertools.product(paths, lies):
        try:
            board = BoardSource(GameOptions(**rules, lies=allowed), path, min_lies=min_lies).read()
        except InputError as error:
            raise InputError(f"{error.cause} (in {path})", error.line) from None
        instances += file_instances(path, board, tasks, seeds)
    return instances


def _check(runs: Sequence[Run]) -> None:
    """Refuse a wrong setting before the sweep starts."""
    from cpmind.bench.tasks import Trial

    for run in {(it.engine, it.instance.task, it.instance.rule): it for it in runs}.values():
        Trial(run.instance, run.engine)


def _export(runs: Sequence[Run], folder: str, kinds: Sequence[str]) -> None:
    from cpmind.bench.export import export_instance

    prepare_folder(folder)
    labels = dict.fromkeys(run.engine for run in runs if run.instance.task.has_board)
    engines = [engine_choice(label, load=True) for label in labels]
    every = dict.fromkeys(run.instance for run in runs)
    known = [it for it in every if it.is_whole]
    with progress_display() as progress:
        for done, instance in enumerate(known):
            Budget(progress=progress).report(f"exporting {instance}", done / len(known))
            export_instance(instance, folder, kinds, engines)
    warn(f"wrote {len(known):,} of {len(every):,} instances to {folder}")
    if len(known) < len(every):
        warn("The results keep no board, list or feedback of yours: export it with its sweep.")


def _inputs(how: dict[str, Any]) -> list[StrPath | None]:
    own = [engine_choice(it, load=True).source for it in how["engines"] if is_own(it)]
    own += [load_function(rule) for rule in how["rules"] if names_function(rule)]
    modules = (getattr(inspect.getmodule(function), "__file__", None) for function in own)
    read = (file for path in how["boards"] for file in BoardSource(GameOptions(), path).files())
    return [*how["boards"], *read, *map(how.get, FILE_OPTIONS), *modules]


def _prepare(
    inputs: Sequence[StrPath | None], results: str, csv: str | None, plots: str | None
) -> None:
    """Refuse before the sweep, and not after it."""
    drawn = [path for name in PLOTS for path in plot_paths(plots, name)] if plots else []
    protect_inputs(inputs, [results, csv, *drawn])
    if plots is not None and find_spec("matplotlib") is None:
        raise InputError('plots need the plot extra: pip install ".[plot]"')
    prepare_folder(plots)
    prepare_file(csv, RUNS)
    for path in drawn:
        prepare_file(path, PLOT)


def _sweep(runs: Sequence[Run], path: str, how: dict[str, Any]) -> list[Measurement]:
    from cpmind.bench.runner import still_to_do, sweep

    results = ResultsFile(path)
    to_do = runs if how["fresh"] else still_to_do(runs, results)
    if done := len(runs) - len(to_do):
        warn(f"{done:,} of {len(runs):,} runs are taken from {path}; --fresh measures them again")
    with progress_display() as progress:
        sweep(to_do, results, Budget(progress=progress), how["workers"] or 1, how["scheduler"])
    return [results.records[run.instance, run.engine] for run in runs]


def _show(
    records: Sequence[Measurement], found: Sequence[str], form: str | None, *, details: bool
) -> None:
    if form not in (None, "text"):
        output.print_data([output.inert(summary.formatted(records, str(form), details=details))])
        output.warn_all(summary.summary_lines(records, found))
    elif records:
        output.say(summary.TITLE)
        output.print_table(*(summary.details_table if details else summary.medians_table)(records))
        output.say_all(["", *summary.summary_lines(records, found)])
    else:
        output.say("The results hold no run.")
