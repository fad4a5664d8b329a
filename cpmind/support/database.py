"""The one way in which cpmind opens an SQLite file, and tells its own files from others."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cpmind.errors import InputError
from cpmind.support.files import StrPath

_WAIT_SECONDS = 10
KINDS = {
    b"cpmS": "a checkpoint of the search for a worst case",
    b"cpmA": "a checkpoint of the search for a least total",
    b"cpmd": "a record of games",
}
"""cpmind's own files, by the four bytes that mark them."""


@dataclass(frozen=True)
class Schema:
    """A kind of file: its name in messages, four bytes that mark it, and its newest format."""

    name: str
    mark: bytes
    version: int
    tables: tuple[str, ...]

    def version_of(self, database: sqlite3.Connection) -> int:
        """Return the file's format, or 0 if it is empty. Refuse a file of any other kind."""
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if (application, version, tables) == (0, 0, 0):
            return 0
        if application != int.from_bytes(self.mark) or version < 1:
            kind = KINDS.get(application.to_bytes(4, signed=True)) if version >= 1 else None
            raise sqlite3.DatabaseError(f"it is {kind or 'a database of some other program'}")
        if version > self.version:
            raise sqlite3.DatabaseError(
                f"it has format {version}, and this cpmind reads up to {self.version}: "
                "upgrade cpmind"
            )
        return int(version)

    def create(self, database: sqlite3.Connection) -> None:
        """Add the tables that the file's format lacks, and mark it as of the newest."""
        for table in self.tables:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
        database.execute(f"PRAGMA application_id = {int.from_bytes(self.mark)}")
        database.execute(f"PRAGMA user_version = {self.version}")

    @contextmanager
    def open(self, path: StrPath) -> Iterator[sqlite3.Connection]:
        """Each statement commits by itself. Any failure becomes an InputError."""
        try:
            # To SQLite, a bare name such as ":memory:" may mean a database that is never saved.
            opened = sqlite3.connect(
                Path(path).absolute(), timeout=_WAIT_SECONDS, isolation_level=None
            )
            with closing(opened) as database:
                yield database
        except (sqlite3.Error, UnicodeDecodeError) as error:  # its message may quote the damage
            raise InputError(f"cannot use {self.name} {path}: {error}") from error


@contextmanager
def transaction(database: sqlite3.Connection, *, write: bool) -> Iterator[None]:
    # A writer locks at once: two that both began as readers would deadlock.
    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with database:
        yield
