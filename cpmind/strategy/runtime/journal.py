"""A checkpoint: what the finished tasks of one search found, in an SQLite file.

A commit is whole or absent after any crash. The file names its subject, and serves no other.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from cpmind.errors import InputError
from cpmind.rules import Game
from cpmind.rules.game import game_to_json
from cpmind.rules.tabulated import answers_digest
from cpmind.support import StrPath
from cpmind.support.database import Schema, transaction


def journal_schema(mark: bytes, version: int, *tables: str) -> Schema:
    return Schema("the checkpoint", mark, version, ("search (subject TEXT NOT NULL)", *tables))


@contextmanager
def open_journal(
    path: StrPath, schema: Schema, subject: Mapping[str, object], others: str
) -> Iterator[sqlite3.Connection]:
    """Open the file, or start it. `others` says what may differ in one that does not serve."""
    if not os.fspath(path):
        raise InputError("the name of the checkpoint is empty")
    named = json.dumps(subject, sort_keys=True)
    with schema.open(path) as database:
        with transaction(database, write=True):
            if not schema.version_of(database):
                schema.create(database)
                database.execute("INSERT INTO search VALUES (?)", [named])
        if (stored := database.execute("SELECT subject FROM search").fetchone()) != (named,):
            raise sqlite3.DatabaseError(
                f"it belongs to another {others}: {str(stored and stored[0])[:300]}"
            )
        yield database


def rules_digest(game: Game) -> str:
    """Tell games apart by their lists, and those of one's own by their answers."""
    if not game.scoring.built_in:
        return answers_digest(game)
    return hashlib.sha256(json.dumps(game_to_json(game)).encode()).hexdigest()
