"""The entry point: finds the command, lays out --help, and gives every error its exit status."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

import click

from cpmind import __version__
from cpmind.cli.output import EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_UNKNOWN, print_json, warn
from cpmind.errors import InputError, InternalError, LimitReached

_EXIT_INTERNAL, _EXIT_CLOSED_PIPE = 70, 141
_TASKS = {
    "Find the code, or the wrong row": "solve explain score",
    "Guess well": "suggest review evaluate",
    "Play": "play serve generate stats",
    "Prove a bound, or check one": "exists bounds table verify",
    "Work with solvers": "export bench",
}
COMMANDS = " ".join(_TASKS.values()).split()
"""Each is `command` in the module of that name, which is loaded only when it is needed."""

# An option that is under none of these is the command's own, and is listed first.
_HEADINGS = {
    "The board": "clue trust fix forbid scores skip-prose",
    "The game": "game pegs colors symbols repeats feedback lies ending answers",
    "Word games": "words codes guess-list hard false-marks",
    "Other kinds of lie": "min-lies min-lies-rows max-slip",
    "Limits and long runs": "time-limit memory workers seed checkpoint scheduler",
    "Solvers": "engine stats proof k no-evidence without strengthened",
}
_HEADING_OF = {f"--{it}": heading for heading, flags in _HEADINGS.items() for it in flags.split()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, names in _TASKS.items():
            with formatter.section(task):
                formatter.write_dl(
                    [(f"{name:8}", _load(name).get_short_help_str(200)) for name in names.split()]
                )


def _load(name: str) -> click.Command:
    """Every command gets its headings here, so that none has to declare them."""
    command: click.Command = import_module(f"cpmind.cli.{name}").command
    for each in command.commands.values() if isinstance(command, click.Group) else [command]:
        each.format_options = partial(_format_options, each)  # type: ignore[method-assign]
    return command


def _format_options(
    command: click.Command, ctx: click.Context, formatter: click.HelpFormatter
) -> None:
    groups: dict[str, list[tuple[str, str]]] = {it: [] for it in ("Options", *_HEADINGS)}
    for option in command.get_params(ctx):
        if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
            groups[_HEADING_OF.get(option.opts[0], "Options")].append(record)
    for heading in filter(groups.get, groups):
        with formatter.section(heading):
            formatter.write_dl(groups[heading], col_max=26)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def cli() -> None:
    """Mastermind and Bulls and Cows when some answers may be lies.

    \b
    Example:
      cpmind solve --clue "1122 1A0B" --clue "1344 0A1B" --lies 1

    `cpmind COMMAND --help` lists a command's options.

    Exit status: 0 found, yes or valid; 1 proved none, no or invalid; 2 bad input; 3 unknown,
    because a limit came first; 130 Ctrl-C.
    """


def run(args: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    subject: dict[str, object] = {}  # what a command says of its game before a limit can stop it

    def failed(exit_status: int, message: str, line: int | None = None) -> int:
        status, about = ("unknown", subject) if exit_status == EXIT_UNKNOWN else ("error", {})
        warn(f"{status}: {message}")
        if "--json" in args or "--jsonl" in args:
            print_json({**about, "status": status, "error": message, "line": line})
        return exit_status

    try:
        with cli.make_context("cpmind", list(args), obj=subject) as context:
            return cli.invoke(context) or 0
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return EXIT_BAD_INPUT
    except click.ClickException as error:
        return failed(EXIT_BAD_INPUT, error.format_message())
    except InputError as error:
        return failed(EXIT_BAD_INPUT, str(error), error.line)
    except (LimitReached, MemoryError) as error:
        return failed(EXIT_UNKNOWN, str(error) or "memory ran out")
    except InternalError as error:
        return failed(_EXIT_INTERNAL, f"this is a bug in cpmind: {error}")
    except (KeyboardInterrupt, click.Abort, ImportError) as error:
        # Ctrl-C becomes an ImportError while an extension of ortools loads.
        if isinstance(error, ImportError) and not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        warn("interrupted")
        return EXIT_INTERRUPTED


def _mend_streams() -> None:
    """Take a stream that is closed, or that cannot encode a board's emoji."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _failure(error: Exception) -> int:
    """Report what no command expects. Python would exit with 1, which here means "proved none"."""
    if isinstance(error, BrokenPipeError):
        return _EXIT_CLOSED_PIPE
    with suppress(OSError):  # stderr may be what failed
        if isinstance(error, OSError):
            warn(f"error: {error}")
        else:
            sys.excepthook(type(error), error, error.__traceback__)
    return EXIT_BAD_INPUT if isinstance(error, OSError) else _EXIT_INTERNAL


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would only spin
    gc.set_threshold(20_000)  # loading modules makes many objects, and no garbage
    _mend_streams()
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except Exception as error:
        status = _failure(error)
        with suppress(OSError):
            sys.stdout.close()  # or Python would flush it as it exits, and complain
    gc.freeze()  # with numba loaded, the last collection takes a tenth of a second
    sys.exit(status)
