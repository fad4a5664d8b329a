"""What every kind of `cpmind export` shares: its options, and where its text goes."""

from collections.abc import Iterable

import click

from cpmind.cli.options import Command, force_option, json_option, time_limit_option
from cpmind.cli.output import print_data, print_json
from cpmind.rules.options import FILE_OPTIONS
from cpmind.support.destinations import protect_inputs
from cpmind.support.files import atomic_path


def output_options(kind: Command) -> Command:
    output = click.option("-o", "--output", metavar="FILE", help="Write here, not to stdout.")
    return output(force_option(time_limit_option(json_option(kind))))


def announce(facts: dict[str, object]) -> None:
    """Keep the facts for the answer of a run that a limit stops."""
    click.get_current_context().obj.update(facts)


def protect(path: str | None, output: str | None) -> None:
    options = click.get_current_context().params
    protect_inputs([path, *map(options.get, FILE_OPTIONS)], [output])


def deliver(
    parts: Iterable[str], facts: dict[str, object], output: str | None, as_json: bool
) -> int:
    if output is not None and output != "-":
        with atomic_path(output) as scratch, scratch.open("wb") as file:
            file.writelines(part.encode() for part in parts)
        return written(facts, output, as_json)
    if as_json:
        print_json(facts | {"text": "".join(parts)})
    else:
        print_data(parts)
    return 0


def written(facts: dict[str, object], output: str | None, as_json: bool) -> int:
    if as_json:
        print_json(facts | {"path": output})
    return 0
