"""The record of a run, and the results file: a header line, then one JSON object a run.

Records are appended as they come. A later record of the same run replaces an earlier one, and a
last line that was cut short is dropped.
"""

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from dataclasses import fields as fields_of
from enum import StrEnum
from pathlib import Path
from typing import Any, Self, get_args, get_origin

from cpmind.bench.instances import Caps, Instance
from cpmind.errors import InputError
from cpmind.report.formats import csv_table
from cpmind.support import StrPath
from cpmind.support.files import read_bytes, write_atomically

FORMATS = (1, 2, 3)
KIND = "cpmind-bench"
_HEADER = {"kind": KIND, "format": FORMATS[-1]}
MAX_BYTES = 1 << 28
PLOTS = ("size", "lies", "cactus")


class Completion(StrEnum):
    SOLVED = "solved"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    REFUSED = "refused"  # the instance is past the engine's own limit of size
    FAILED = "failed"  # a crash, or an answer that its check rejected


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """Times are CPU seconds, but for `wall_seconds`. `loaded_mb` is the peak before the task."""

    instance: Instance
    engine: str
    limits: Caps
    outcome: Completion
    answer: str | None = None
    reason: str | None = None
    used: str = ""
    board_rows: int = 0
    load_seconds: float = 0
    build_seconds: float = 0
    solve_seconds: float = 0
    check_seconds: float = 0
    wall_seconds: float = 0
    loaded_mb: float = 0
    peak_mb: float = 0
    statistics: Mapping[str, float] = field(default_factory=dict)
    machine: Mapping[str, str] = field(default_factory=dict)

    @property
    def seconds(self) -> float:
        """What engines are compared by. A run with no answer took for ever, and still counts."""
        solved = self.outcome is Completion.SOLVED
        return self.build_seconds + self.solve_seconds if solved else math.inf

    def stands_under(self, limits: Caps) -> bool:
        """Whether another run with these limits could add nothing."""
        if self.outcome is Completion.TIMEOUT:
            return self.limits.seconds >= limits.seconds
        if self.outcome is Completion.MEMORY:
            return self.limits.memory >= limits.memory
        return self.outcome is not Completion.FAILED

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"instance": self.instance.to_json(), "limits": self.limits._asdict()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "instance": Instance.from_json(fields["instance"]),
            "limits": Caps(**fields["limits"]),
            "outcome": Completion(fields["outcome"]),
        }
        record = cls(**fields | parts)
        typed: list[tuple[Any, Any]] = [(float, it) for it in record.limits]
        for part in (record, record.instance):
            typed += [(it.type, vars(part)[it.name]) for it in fields_of(part)]
        if not all(_is_a(kind, value) for kind, value in typed):
            raise TypeError("a field has the wrong type")
        return record


def _is_a(kind: Any, value: Any) -> bool:
    if get_origin(kind) is Mapping:
        return all(_is_a(get_args(kind)[1], it) for it in value.values())
    return math.isfinite(value) if kind is float else isinstance(value, kind)


def read_results(path: StrPath) -> dict[tuple[Instance, str], Measurement]:
    """Return the latest record of each instance and engine."""
    header, *lines = read_bytes(path, MAX_BYTES).split(b"\n")
    _check_header(header, path)
    records = {}
    for number, line in enumerate(lines, 2):
        try:
            record = Measurement.from_json(json.loads(line))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            if line.strip() and number <= len(lines):
                raise InputError(f"{path} has a line that is no record of a run", number) from None
        else:
            records[record.instance, record.engine] = record
    return records


def _check_header(line: bytes, path: StrPath) -> None:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("kind") != KIND:
        raise InputError(f"{path} is not a results file of cpmind bench", 1)
    if (version := header.get("format")) not in FORMATS:
        raise InputError(f"{path} has format {version}; this cpmind reads up to {FORMATS[-1]}", 1)


def plot_paths(folder: StrPath, name: str) -> list[Path]:
    return [Path(folder, f"bench-{name}.{kind}") for kind in ("png", "pdf", "svg")]


class ResultsFile:
    """The records so far, in a file that is made if there is none."""

    def __init__(self, path: StrPath) -> None:
        self._path = Path(path)
        started = self._path.is_file() and self._path.stat().st_size > 0
        self.records = read_results(path) if started else {}
        data = read_bytes(path, MAX_BYTES) if started else b""
        if not (data.startswith(json.dumps(_HEADER).encode()) and data.endswith(b"\n")):
            lines = [_HEADER, *map(Measurement.to_json, self.records.values())]
            write_atomically(path, "".join(f"{json.dumps(line)}\n" for line in lines))

    def add(self, record: Measurement) -> None:
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{json.dumps(record.to_json())}\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}") from error
        self.records[record.instance, record.engine] = record


def write_csv(records: Iterable[Measurement], path: StrPath) -> None:
    """Write one row a run, with a column for each statistic that any solver gave."""
    write_atomically(path, csv_table(map(_flat, records)).encode(errors="backslashreplace"))


def _flat(record: Measurement) -> dict[str, object]:
    fields = record.to_json()
    instance, machine, statistics = map(fields.pop, ("instance", "machine", "statistics"))
    game = instance.pop("game")
    game["colors"] = len(game.pop("symbols"))
    limits = {f"limit_{name}": value for name, value in fields.pop("limits").items()}
    cells: dict[str, object] = instance | game | fields | limits | machine
    return cells | {name: it for name, it in statistics.items() if name not in cells}
