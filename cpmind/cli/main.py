"""The entry point: finds the command, and turns every error into a message and an exit status."""

import gc
import io
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from cpmind import __version__
from cpmind.cli.output import (
    EXIT_BAD_INPUT,
    EXIT_CLOSED_PIPE,
    EXIT_INTERNAL,
    EXIT_INTERRUPTED,
    EXIT_UNKNOWN,
    print_json,
    warn,
)
from cpmind.errors import InputError, InternalError, LimitReached

# Each is `command` in the module of that name, loaded only when it runs.
COMMANDS = (
    *("score", "solve", "explain", "generate", "suggest", "review", "evaluate", "play", "stats"),
    *("serve", "exists", "bounds", "table", "verify", "export", "bench"),
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"cpmind.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def cli() -> None:
    """Mastermind and Bulls and Cows when some answers may be lies.

    \b
    Example:
      cpmind solve --clue "1122 1A0B" --clue "1344 0A1B" --lies 1

    Exit status: 0 found, yes or valid; 1 proved none, no or invalid; 2 bad input; 3 unknown,
    because a limit came first; 130 Ctrl-C.
    """


def run(args: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    as_json = "--json" in args or "--jsonl" in args
    subject: dict[str, object] = {}  # what a command says of its game before a limit can stop it
    try:
        with cli.make_context("cpmind", list(args), obj=subject) as context:
            status: int = cli.invoke(context) or 0
            return status
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return EXIT_BAD_INPUT
    except click.ClickException as error:
        _report("error", error.format_message(), None, as_json)
        return EXIT_BAD_INPUT
    except InputError as error:
        _report("error", str(error), error.line, as_json)
        return EXIT_BAD_INPUT
    except (LimitReached, MemoryError) as error:
        _report("unknown", str(error) or "memory ran out", None, as_json, subject)
        return EXIT_UNKNOWN
    except InternalError as error:
        _report("error", f"this is a bug in cpmind: {error}", None, as_json)
        return EXIT_INTERNAL
    except (KeyboardInterrupt, click.Abort):
        return _interrupted()
    except ImportError as error:
        # This is what Ctrl-C becomes while an extension of ortools loads.
        if not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        return _interrupted()


def _interrupted() -> int:
    warn("interrupted")
    return EXIT_INTERRUPTED


def _report(
    status: str,
    message: str,
    line: int | None,
    as_json: bool,
    subject: Mapping[str, object] | None = None,
) -> None:
    warn(f"{status}: {message}")
    if as_json:
        print_json({**(subject or {}), "status": status, "error": message, "line": line})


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
        return EXIT_CLOSED_PIPE
    with suppress(OSError):  # stderr may be what failed
        if isinstance(error, OSError):
            warn(f"error: {error}")
        else:
            sys.excepthook(type(error), error, error.__traceback__)
    return EXIT_BAD_INPUT if isinstance(error, OSError) else EXIT_INTERNAL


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
