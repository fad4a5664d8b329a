"""cpmind table: the bounds of a grid of games."""

from typing import Any

import click

import cpmind
from cpmind.cli import options
from cpmind.cli.deciding import answered, static_option
from cpmind.cli.output import print_json, print_table, say, say_all, warn
from cpmind.errors import InputError
from cpmind.report import table as report


@click.command("table")
@options.list_option("--pegs", text="As in 2,3,4 or 2-4.  [default: 4]")
@options.list_option("--colors", text="[default: 6]")
@options.list_option("--lies", text="[default: 0]")
@options.game_option("repeats")
@options.game_option("feedback")
@options.ending_option
@static_option
@click.option("--average", is_flag=True, help="The least total of guesses over all secrets.")
@click.option("--certificates", metavar="DIR", help="Keep the cells here; check and reuse them.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For each cell.")
@click.option("--memory", type=click.IntRange(min=1), metavar="MB", help="For each cell.")
@options.workers_option
@options.scheduler_option
@options.seed_option
@click.option("--format", "form", type=click.Choice(["text", *report.TABLE_FORMATS]))
@options.force_option
@options.json_option
def command(form: str | None, as_json: bool, **settings: Any) -> int:
    """Tabulate the bounds of a grid of games. An open cell shows its range.

    \b
    Examples:
      cpmind table --pegs 2-4 --colors 2-6 --lies 0-2 --time-limit 60 --certificates proofs
      cpmind table --pegs 2-3 --colors 2-5 --average --format latex

    Exit status: 0 if the bounds meet in every cell, 3 if not.
    """
    if as_json and form is not None:
        raise InputError("--json and --format both name the output: give one of them")
    given = {name: value for name, value in settings.items() if value not in (None, [])}
    table, status = answered(cpmind.table, **{"pegs": 4, "colors": 6} | given)
    for warning in table.warnings:
        warn(f"warning: {warning}")
    if as_json:
        print_json(report.table_json(table))
        return status
    if form in report.TABLE_FORMATS:
        print(report.TABLE_FORMATS[form](table), end="")
    else:
        say(report.table_title(table), "bold")
        print_table(*report.table_grid(table))
        say_all(report.table_notes(table))
    for line in report.open_cells(table):
        warn(line)
    return status
