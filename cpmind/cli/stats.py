"""`cpmind stats`: the record of games."""

import click

from cpmind.cli.options import json_option
from cpmind.cli.output import print_json, say_all

record_option = click.option(
    "--record",
    metavar="FILE",
    envvar="CPMIND_RECORD",
    show_envvar=True,
    help="The record of games.  [default: games.sqlite3 in your data folder]",
)
no_record_option = click.option("--no-record", is_flag=True, help="Keep no record.")


@click.command("stats")
@record_option
@click.option("--remove", metavar="ID", help="First drop this unfinished game.")
@json_option
def command(record: str | None, remove: str | None, as_json: bool) -> int:
    """Show the games played, the wins, the spread of guesses and the unfinished games.

    \b
    Example:
      cpmind stats
    """
    from cpmind.play.record import Record
    from cpmind.report.record import record_json, record_lines

    if remove:
        Record(record).remove(Record(record).id_of(remove))
    if as_json:
        print_json(record_json(Record(record)))
    else:
        say_all(record_lines(Record(record)))
    return 0
