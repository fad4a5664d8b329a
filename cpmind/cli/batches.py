"""`--jsonl`: a board a line in, and an answer a line out, with one line in memory at a time."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from cpmind.cli import options, output
from cpmind.cli.boards import BoardSource
from cpmind.cli.output import EXIT_BAD_INPUT, EXIT_NO, EXIT_UNKNOWN, warn
from cpmind.errors import InputError
from cpmind.rules import Board, Game
from cpmind.rules.lists import read_list
from cpmind.status import Status
from cpmind.support import LIMITS, ProgressCallback, limit_words
from cpmind.support.budget import Progress
from cpmind.support.typed import MAX_BYTES
from cpmind.text.board import parse_own
from cpmind.text.headers import from_options

_BY_GRAVITY = (0, EXIT_NO, EXIT_UNKNOWN, EXIT_BAD_INPUT)


def answer_options(command: options.Command) -> options.Command:
    """Add the options that every command which answers a board, or a batch of them, ends with."""
    jsonl = click.option(
        "--jsonl", is_flag=True, help="Read a board a line, and print a JSON answer a line."
    )
    limits = options.time_limit_option, options.workers_option, options.seed_option
    return options.with_options((*limits, options.json_option, jsonl), command)


def answer_each(source: BoardSource, answer: Callable[[Board, Any], dict[str, Any]]) -> int:
    """`answer` makes JSON of a board and its line's secret. Return the gravest status."""
    if source.clues:
        raise InputError("--jsonl reads its boards from a file or from stdin, and not from --clue")
    path, stated, gravest = source.path or "-", _read_once(source.options), 0
    with streaming() as progress:
        for number, line in _lines(path):
            progress(Progress(f"line {number:,}"))
            beside: dict[str, Any] = {}
            try:
                board = parse_own(_board_text(line, beside), Path(path).parent, stated)
                for warning in board.warnings:
                    warn(f"warning: line {number}: {warning.removeprefix('line 1: ')}")
                fields = answer(board, beside.get("secret"))
                status = output.exit_status(Status(fields["status"]))
            except (InputError, *LIMITS) as error:
                bad = isinstance(error, InputError)
                kind, status = ("error", EXIT_BAD_INPUT) if bad else ("unknown", EXIT_UNKNOWN)
                cause = limit_words(error).removeprefix("line 1: ")
                fields = {"status": kind, "error": cause, "line": number}
                warn(f"{kind}: line {number}: {cause}")
            output.print_json({"id": beside["id"]} | fields if "id" in beside else fields)
            sys.stdout.flush()
            gravest = max(gravest, status, key=_BY_GRAVITY.index)
    return gravest


def _read_once(stated: dict[str, Any]) -> dict[str, Any]:
    """Read the files that options name, and refuse a bad option, before the first line."""
    from_options(stated)
    files = {key: read_list(stated[key]) for key in ("codes", "guess_list") if key in stated}
    table = {"answers": Game(answers=stated["answers"]).table} if "answers" in stated else {}
    return stated | files | table


def streaming() -> AbstractContextManager[ProgressCallback]:
    """Show progress, unless it would be drawn over lines that go to the same terminal."""
    return nullcontext(lambda _: None) if sys.stdout.isatty() else output.progress_display()


def _lines(path: str) -> Iterator[tuple[int, str]]:
    """Yield each line but blanks and comments, with its number. A long one is cut short."""
    if path == "-" and sys.stdin is None:
        raise InputError("stdin is closed, so the boards cannot be read from it")
    try:
        stream = click.open_file(path, "rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    with stream:
        data: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        text = io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), "replace")
        for number, line in enumerate(iter(lambda: text.readline(MAX_BYTES + 1), ""), 1):
            rest = line
            while len(rest) > MAX_BYTES and not rest.endswith("\n"):
                rest = text.readline(MAX_BYTES + 1)
            if len(line) > MAX_BYTES or (line.strip() and not line.startswith(("#", "```"))):
                yield number, line
        text.detach()


def _board_text(line: str, beside: dict[str, Any]) -> str:
    """A line is a board, or a JSON string that holds one. Its `id` and `secret` go `beside` it."""
    if "\ufffd" in line:
        raise InputError("the line is not text in UTF-8")
    with suppress(ValueError, RecursionError):  # the reader of boards will say what is wrong
        value = json.loads(line)
        if isinstance(value, str):
            return value
        if isinstance(value, dict):
            beside |= {key: value.pop(key) for key in ("id", "secret") if key in value}
        if isinstance(secret := beside.get("secret"), list | int):
            beside["secret"] = list(map(str, secret)) if isinstance(secret, list) else str(secret)
        return json.dumps(value) if beside else line
    return line
