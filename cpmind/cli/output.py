"""What every command prints with: JSON, plain or coloured text, progress and exit statuses."""

import io
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cpmind.errors import InputError
from cpmind.report.common import Stressed
from cpmind.status import Status
from cpmind.support import ProgressCallback
from cpmind.support.budget import Progress

if TYPE_CHECKING:
    from rich.console import Console

EXIT_NO = 1
EXIT_BAD_INPUT = 2
EXIT_UNKNOWN = 3
EXIT_INTERRUPTED = 130

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
FIRST_LOG, _LONGEST_SILENCE = 2.0, 60.0  # seconds
_PIPED_WIDTH = 10_000  # so that nothing wraps in a file


def exit_status(status: Status) -> int:
    return {Status.NONE: EXIT_NO, Status.NO: EXIT_NO, Status.UNKNOWN: EXIT_UNKNOWN}.get(status, 0)


def inert(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields))


def print_data(parts: Iterable[str]) -> None:
    """Print the text of a file. Like every file of ours it is UTF-8, whatever the locale says."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.writelines(parts)


def warn(message: str) -> None:
    print(inert(message), file=sys.stderr)


def warn_all(messages: Iterable[str]) -> None:
    for message in messages:
        warn(message)


def console(*, stderr: bool = False) -> "Console":
    """Return a console that reads no markup in text, and is plain when piped."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit with 1, which here means "proved none"

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPED_WIDTH
    return PipeAwareConsole(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def say(text: str = "", style: str | None = None) -> None:
    if style is None or not sys.stdout.isatty():
        print(inert(text))
    else:
        console().print(inert(text), style=style, soft_wrap=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A cell is a rich Text, or anything else, which is shown as plain text."""
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else inert(str(cell)) for cell in row))
    console().print(table)


@contextmanager
def progress_display() -> Iterator[ProgressCallback]:
    """On a terminal, a live line. Elsewhere a log on stderr, whose lines come ever more slowly."""
    started, due = time.monotonic(), FIRST_LOG

    def log(progress: Progress) -> None:
        nonlocal due
        if (elapsed := time.monotonic() - started) >= due:
            due = elapsed + min(due, _LONGEST_SILENCE)
            share = "" if progress.done is None else f", {progress.done:.0%} done"
            warn(f"{elapsed:.0f} s: {progress.message}{share}")

    if not sys.stderr.isatty():
        yield log
        return
    from rich import progress as bars

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    display = bars.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    )
    task = display.add_task("", total=None)

    def show(progress: Progress) -> None:
        display.start()
        total = None if progress.done is None else 1
        display.tasks[0].total = total  # update() reads None as "leave it as it is"
        display.update(task, description=inert(progress.message), completed=progress.done or 0)

    try:
        yield show
    finally:
        display.stop()


def read_stdin(max_bytes: int, what: str) -> bytes:
    """Read one byte past the limit, so that the reader can refuse what is too large."""
    if sys.stdin is None:
        raise InputError(f"stdin is closed, so {what} cannot be read from it")
    if sys.stdin.isatty():
        warn(f"Type or paste {what}, then press Ctrl-D.")
    data: str | bytes = getattr(sys.stdin, "buffer", sys.stdin).read(max_bytes + 1)
    return data.encode() if isinstance(data, str) else data


def say_all(lines: Iterable[str]) -> None:
    for line in lines:
        say(line, line.style if isinstance(line, Stressed) else None)
