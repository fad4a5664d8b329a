"""The results of the search's finished tasks, as the rows of a journal."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from cpmind.certificate.graph import is_renaming
from cpmind.rules.game import game_to_json
from cpmind.space.space import space_of
from cpmind.space.symmetry import Renaming, renamings
from cpmind.strategy.runtime.journal import journal_schema, open_journal, rules_digest
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.graph import Graph
from cpmind.strategy.search.task import Outcome, Result, Subgame
from cpmind.support import StrPath
from cpmind.support.database import transaction

MAX_BLOB = 1 << 30
BATCH = 100  # rows

_SCHEMA = journal_schema(
    b"cpmS",
    2,
    """tasks (position BLOB NOT NULL, depth INTEGER NOT NULL, outcome INTEGER NOT NULL,
       k INTEGER NOT NULL, evidence BLOB, checksum INTEGER NOT NULL)""",
    "renamings (renaming BLOB PRIMARY KEY)",  # which format 1 has not
)


class Checkpoint:
    def __init__(self, database: sqlite3.Connection, setup: SearchSetup) -> None:
        self._database, self._setup = database, setup
        self._saved: set[Renaming] = set()
        self._unsaved: set[Renaming] = set()

    def results(self) -> Iterator[tuple[Subgame, Result]]:
        """Yield the results in the order in which they came."""
        # In batches: while a query is open, another run on this file cannot commit.
        with transaction(self._database, write=False):
            (last,) = self._database.execute("SELECT max(rowid) FROM tasks").fetchone()
            named = self._named_renamings()
        for first in range(1, (last or 0) + 1, BATCH):
            query = "SELECT * FROM tasks WHERE rowid BETWEEN ? AND ? ORDER BY rowid"
            rows = self._database.execute(query, [first, min(first + BATCH - 1, last)]).fetchall()
            for subgame, result in map(_read, rows):
                relied_on = self._implied_renamings(subgame, result) if named is None else named
                yield subgame, replace(result, renamings=relied_on)

    def add(self, subgame: Subgame, result: Result) -> None:
        evidence = _pack(result.evidence) if isinstance(result.evidence, Graph) else None
        position = zlib.compress(subgame.position, 1)
        row = [position, subgame.depth, int(result.outcome), result.k, evidence]
        self._unsaved |= result.renamings - self._saved
        with transaction(self._database, write=True):
            if _SCHEMA.version_of(self._database) == 1:
                _SCHEMA.create(self._database)
            for renaming in self._unsaved:
                query = "INSERT OR IGNORE INTO renamings VALUES (?)"
                self._database.execute(query, [bytes(renaming)])
            self._database.execute("INSERT INTO tasks VALUES (?,?,?,?,?,?)", [*row, _checksum(row)])
        self._saved |= self._unsaved
        self._unsaved = set()

    def _named_renamings(self) -> frozenset[Renaming] | None:
        if _SCHEMA.version_of(self._database) == 1:
            return None
        game = self._setup.game
        for (blob,) in self._database.execute("SELECT * FROM renamings").fetchall():
            if not (isinstance(blob, bytes) and is_renaming(game, blob)):
                raise sqlite3.DatabaseError("a symmetry is damaged")
            self._saved.add(tuple(blob))
        return frozenset(self._saved)

    def _implied_renamings(self, subgame: Subgame, result: Result) -> frozenset[Renaming]:
        """Format 1 names none: PPBFB relied on those of each task's own position."""
        position = subgame.unpacked(space_of(self._setup.game), self._setup.hit)
        implied = frozenset(() if result.k else renamings(position))
        self._unsaved |= implied
        return implied


def _read(cells: tuple[Any, ...]) -> tuple[Subgame, Result]:
    *row, checksum = cells
    if _checksum(row) != checksum:
        raise sqlite3.DatabaseError("a task's checksum is wrong")
    position, depth, outcome, k, evidence = row
    try:
        graph = None if evidence is None and outcome != Outcome.WON else _unpack(evidence)
        return Subgame(_inflate(position), depth), Result(Outcome(outcome), k, graph)
    except (TypeError, ValueError, zlib.error) as error:
        raise sqlite3.DatabaseError("a task is damaged") from error


@contextmanager
def open_checkpoint(path: StrPath, setup: SearchSetup) -> Iterator[Checkpoint]:
    """Open the file, or start it. It serves every depth and k of one game and ending."""
    # The names of the symbols do not matter, unless they say which codes are listed.
    game = setup.game
    subject = game_to_json(game, brief=True) | {"symbols": len(game.symbols)}
    if game.has_lists or not game.scoring.built_in:
        subject["lists"] = rules_digest(game)
    subject["ending"] = "hit" if setup.hit else "identify"
    with open_journal(path, _SCHEMA, subject, "game or ending") as database:
        yield Checkpoint(database, setup)


def _checksum(row: list[object]) -> int:
    checksum = 0
    for cell in row:
        checksum = zlib.crc32(cell if isinstance(cell, bytes) else repr(cell).encode(), checksum)
    return checksum


def _pack(graph: Graph) -> bytes:
    return zlib.compress(np.concatenate([[len(graph.heads)], *graph], dtype="<i4").tobytes(), 1)


def _unpack(blob: bytes) -> Graph:
    """The kernels check no index, so the graph's shape is checked here."""
    (nodes,), words = np.split(np.frombuffer(_inflate(blob), "<i4"), [1])
    heads, degrees, edges = np.split(words, [nodes, 2 * nodes])
    labels, targets = np.split(edges, 2)
    if not 0 < nodes == len(degrees) or degrees.min() < 0 or degrees.sum() != len(targets):
        raise ValueError("the columns differ in length")
    if ((targets < 0) | (targets >= np.repeat(np.arange(nodes), degrees))).any():
        raise ValueError("an edge leads out of the graph")
    return Graph(heads, degrees, labels, targets)


def _inflate(blob: bytes) -> bytes:
    return zlib.decompressobj().decompress(blob, MAX_BLOB)
