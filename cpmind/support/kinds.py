"""What a file holds, so that an output replaces only an earlier output of its own kind."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from cpmind.errors import Cure, InputError

CERTIFICATE, PLOT, RUNS = "a certificate", "a plot", "a table of runs"
_HEAD = 1 << 15  # bytes
_OPENINGS = {
    CERTIFICATE: rb'{"format": "cpmind-certificate"',
    "a cell of a table": rb'{"format": "cpmind-cell"',
    "a strategy": rb"format: \d+\n(.+\n){6}depth: |\d+ \([^\s()]+: \d|[12] \(\w+\*?\)\n\Z",
    "a board": rb'format: \d+\npegs: |{"format": \d+, "game"',
    "a MaxSAT formula": rb"c cpmind board model, format \d+: the fewest",
    "a board's formula": rb"c cpmind board model",
    "a strategy's formula": rb"c cpmind ",
    "a CP-SAT model": rb"# cpmind board model|(?s:\x12.{1,2}\n.)peg\[1,",
    "a MiniZinc file": rb"% cpmind ",
    "a drawing": rb"digraph strategy {",
    PLOT: rb"(\x89PNG|<\?xml)(?s:.{0,999})matplotlib\.org|%PDF-.*\n%\xac\xdc \xab\xba",
    RUNS: rb"task,seed,rows,",
    "the results of a benchmark": rb'{"kind": "cpmind-bench"',
    "a proof": rb"((d )?(-?[1-9]\d* )*0\n)+[-d\d ]*\Z",
}
_forced = ContextVar("forced", default=False)


@contextmanager
def forcing(force: bool) -> Iterator[None]:
    """Let the outputs of a block replace anything."""
    token = _forced.set(force)
    try:
        yield
    finally:
        _forced.reset(token)


def kind_of(path: Path) -> str | None:
    """Return "" for a file that holds nothing, and None for one that cpmind did not write."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    if len(head) < _HEAD and not head.strip(b"\0\r\n\t "):
        return ""
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, head)), None)


def check_replaces(path: Path, kind: str | None) -> None:
    """Refuse to write a file of this kind over one that holds anything else."""
    if _forced.get() or not path.is_file() or (held := kind_of(path)) == "":
        return
    if held is None or held != kind:
        cause = f"{path} holds {held or 'something else'}, which would be lost"
        raise InputError(cause, cures=[Cure("force", "to replace it")])
