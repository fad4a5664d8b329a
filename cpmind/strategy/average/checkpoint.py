"""What the finished tasks of a least total found, as the rows of a journal."""

import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from cpmind.rules.game import game_to_json
from cpmind.strategy.average.solver import Totals
from cpmind.strategy.average.top import TotalGoal
from cpmind.strategy.runtime.journal import journal_schema, open_journal, rules_digest
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.support import StrPath
from cpmind.support.database import transaction

COMMIT_SECONDS = 1.0  # most tasks take less time than a commit

_SCHEMA = journal_schema(
    b"cpmA",
    1,
    """tasks (path TEXT NOT NULL, width INTEGER NOT NULL, lower INTEGER NOT NULL,
       upper INTEGER NOT NULL, plan BLOB, finished INTEGER NOT NULL, checksum INTEGER NOT NULL)""",
)


class AverageCheckpoint:
    def __init__(self, database: sqlite3.Connection, guesses: int) -> None:
        self._database, self._due = database, 0.0
        self._guess = "<u2" if guesses <= 1 << 16 else "<u4"
        self._waiting: list[list[object]] = []

    def restore(self, root: TotalGoal) -> None:
        # All at once: while a query is open, another run on this file cannot commit.
        rows = self._database.execute("SELECT * FROM tasks ORDER BY rowid").fetchall()
        for *row, checksum in rows:
            if _checksum(row) != checksum:
                raise sqlite3.DatabaseError("a task's checksum is wrong")
            path, width, lower, upper, plan, finished = row
            guesses = None if plan is None else np.frombuffer(plan, self._guess).astype(np.intp)
            if goal := root.find(json.loads(path)):
                goal.learn(Totals(lower, upper, guesses, bool(finished)), width)

    def add(self, path: Sequence[int], width: int, totals: Totals) -> None:
        plan = None if totals.plan is None else totals.plan.astype(self._guess).tobytes()
        row = [json.dumps(path), width, totals.lower, totals.upper, plan, int(totals.finished)]
        self._waiting.append([*row, _checksum(row)])
        if time.monotonic() >= self._due:
            self.commit()

    def commit(self) -> None:
        with transaction(self._database, write=True):
            self._database.executemany("INSERT INTO tasks VALUES (?,?,?,?,?,?,?)", self._waiting)
        self._waiting, self._due = [], time.monotonic() + COMMIT_SECONDS


@contextmanager
def open_checkpoint(
    path: StrPath, setup: SearchSetup, root: TotalGoal
) -> Iterator[AverageCheckpoint]:
    """Open the file, or start it. It serves one position, one depth and one set of guesses."""
    game = setup.game
    subject = {
        "game": game_to_json(game) if game.scoring.built_in else rules_digest(game),
        "candidates": hashlib.sha256(root.candidates.astype("<u2").tobytes()).hexdigest(),
        "depth": min(root.depth, len(root.candidates)),
        "candidates_only": setup.candidates_only,
    }
    if setup.certain or not setup.hit:  # which are not counted as under hit
        subject["ending"] = "certain" if setup.certain else "identify"
    others = "game, board, ending, depth or choice of guesses"
    with open_journal(path, _SCHEMA, subject, others) as database:
        checkpoint = AverageCheckpoint(database, setup.game.guess_count)
        try:
            yield checkpoint
        finally:
            checkpoint.commit()


def _checksum(row: Sequence[object]) -> int:
    return zlib.crc32(repr(list(row)).encode())
