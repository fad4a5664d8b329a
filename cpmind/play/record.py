"""The record of games, in SQLite.

A game is one row, written whole after every move in a transaction of its own. So games that run
at once never touch each other's rows, and one that is killed keeps every move that it showed.

The row is the game, and a session is only a copy of it. A copy may write over just the row that it
has seen, known by its time. So two terminals and a page can hold one game, and never fork it.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from cpmind.errors import CpmindError, InputError
from cpmind.play import stored
from cpmind.play.session import UNFINISHED, Session
from cpmind.rules import Game
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.support import StrPath, quoted
from cpmind.support.database import Schema, transaction

FORMAT = 3
_TABLE = """games (
    id TEXT PRIMARY KEY,
    played TEXT NOT NULL,      -- the last move, in UTC
    role TEXT NOT NULL,        -- what the person did: break, keep or assist
    game TEXT NOT NULL,        -- JSON
    ending TEXT NOT NULL,
    opponent TEXT NOT NULL,    -- the codemaker, or the rule
    outcome TEXT NOT NULL,     -- solved, out-of-guesses, resigned or unfinished
    guesses INTEGER NOT NULL,
    helped INTEGER NOT NULL,   -- 1 if the person guessed with a hint or an undo
    clues TEXT NOT NULL,       -- JSON: [guess, score] for each row
    setup TEXT NOT NULL,       -- JSON; with the clues, it rebuilds the game
    moves TEXT NOT NULL        -- JSON
)"""
_LISTS_TABLE = """lists (
    digest TEXT PRIMARY KEY,   -- what a game gives as its lists
    lists TEXT NOT NULL        -- JSON: codes, guess_list, answers
)"""
_SCHEMA = Schema("the record of games", b"cpmd", FORMAT, (_TABLE, _LISTS_TABLE))
_NEWER = "id FROM games WHERE id = ? AND played IS NOT ?"
_KIND = "role, game, ending, opponent"
_Kind = tuple[str, Game, str, str]
_DAMAGE = (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


class MovedOn(CpmindError):
    """The record has a newer state of a game than the one that was to be saved."""


@dataclass(frozen=True)
class KindOfGame:
    """The games of one kind. A win is the codebreaker's, and `spread` counts wins by guesses.

    A game that cpmind finished after an earlier score was `mended` says nothing about its rule,
    so it is no win.
    """

    role: str
    game: Game
    ending: str
    opponent: str
    games: int
    unfinished: int
    helped: int
    spread: dict[int, int]
    mended: int

    @property
    def wins(self) -> int:
        return sum(self.spread.values())

    @property
    def mean(self) -> float | None:
        total = sum(guesses * wins for guesses, wins in self.spread.items())
        return total / self.wins if self.wins else None


@dataclass(frozen=True)
class Unfinished:
    id: str
    played: str
    role: str
    game: Game
    ending: str
    opponent: str
    guesses: int
    last: str  # the last guess, which tells games of one kind apart


class Record:
    """Raises InputError if the file cannot be used, and then leaves it as it was."""

    def __init__(self, path: StrPath | None = None) -> None:
        folder = platformdirs.user_data_path("cpmind", appauthor=False)
        self.path = Path(path) if path else folder / "games.sqlite3"

    def save(self, session: Session) -> None:
        setup, rows = session.setup, len(session.match.board.clues)
        helped = setup.role == "break" and session.times("hint") + session.times("undo") > 0
        played = datetime.now(UTC).isoformat(timespec="microseconds")
        keys, lists = stored.game_cells(setup.game)
        kind = setup.role, json.dumps(keys), setup.ending, session.opponent
        history, seen = stored.history_cells(session), (session.id, session.stamp)
        row = (session.id, played, *kind, session.outcome, rows, helped, *history)
        with self._writing() as database:
            if _SCHEMA.version_of(database) < FORMAT:
                _SCHEMA.create(database)
            if lists is not None:
                database.execute("INSERT OR IGNORE INTO lists VALUES (?,?)", (keys["lists"], lists))
            if database.execute(f"SELECT {_NEWER}", seen).fetchone():
                raise MovedOn("the game has moved on elsewhere")
            database.execute(f"REPLACE INTO games VALUES ({', '.join('?' * len(row))})", row)
        session.stamp = played

    def keep(self, session: Session) -> None:
        """Save a game that goes on if that fails. A save that works makes up for all before it."""
        try:
            self.save(session)
            session.unsaved = None
        except InputError as error:
            session.unsaved = str(error)

    def newer(self, session: Session) -> Session | None:
        """Return the game as it now stands, if it has moved on elsewhere."""
        feedback = session.setup.game.feedback
        own = feedback if isinstance(feedback, OwnFeedback) else None
        with suppress(InputError):  # the next save says what is wrong
            if self._select(_NEWER, session.id, session.stamp):
                return self.find(session.id, time_limit=session.match.time_limit, own=own)
        return None

    def remove(self, name: str) -> None:
        if self._select("id FROM games WHERE id = ?", name):
            with self._writing() as database:
                database.execute("DELETE FROM games WHERE id = ?", (name,))

    def tallies(self) -> list[KindOfGame]:
        """Return each kind of game, the most played first."""
        kinds = defaultdict(list)
        for row in self._select(f"{_KIND}, outcome, guesses, helped, moves FROM games"):
            kinds[row[:4]].append(row[4:])
        with self._reading():
            tallies = [_tally(self._kind(*kind), games) for kind, games in kinds.items()]
        return sorted(tallies, key=lambda tally: (tally.role, -tally.games, str(tally.game)))

    def unfinished(self) -> list[Unfinished]:
        """Return the games that can be resumed, the latest first."""
        query = f"id, played, clues, {_KIND} FROM games WHERE outcome = ? ORDER BY played DESC"
        rows, read, games = self._select(query, UNFINISHED), cache(self._kind), []
        with self._reading():
            for name, played, clues, *cells in rows:
                kind = read(*cells)
                guesses = [kind[1].text(guess) for guess, _ in json.loads(clues)]
                last = "".join(guesses[-1:])
                games.append(Unfinished(str(name), str(played), *kind, len(guesses), last))
        return games

    def id_of(self, start: str = "", *, over: bool = False) -> str:
        """Return the id that has this `start`, or the latest, of a game that is `over` or not."""
        kind = "finished" if over else UNFINISHED
        query = "id FROM games WHERE (outcome != ?) = ? AND instr(id, ?) = 1 ORDER BY played DESC"
        if not (rows := self._select(query, UNFINISHED, over, start.lower())):
            which = f" whose id starts with {quoted(start)}" if start else ""
            raise InputError(f"there is no {kind} game{which} in {self.path}")
        if start and len(rows) > 1:
            raise InputError(f"the ids of {len(rows):,} {kind} games start with {quoted(start)}")
        return str(rows[0][0])

    def resume(self, start: str = "", *, over: bool = False, **how: Any) -> Session:
        """Rebuild the game that `id_of` names. It takes the options of `find`."""
        if (session := self.find(self.id_of(start, over=over), **how)) is None:
            raise InputError(f"the game is no longer in {self.path}")
        return session

    def find(
        self, name: str, *, time_limit: float | None = None, own: OwnFeedback | None = None
    ) -> Session | None:
        """Rebuild the game with this id, whether or not it is over.

        A feedback of one's `own` must be given again, since the record has only its name.
        """
        query = "played, opponent, outcome, clues, setup, moves FROM games WHERE id = ?"
        if not (rows := self._select(query, name)):
            return None
        played, opponent, *cells = rows[0]
        with self._reading():
            session = stored.session_from(cells, self._lists, time_limit, own)
        session.id, session.stamp, session.rule_lost = name, played, opponent != session.opponent
        return session

    def _kind(self, role: object, game: str, ending: object, opponent: object) -> _Kind:
        return (
            str(role),
            stored.game_from(json.loads(game), self._lists),
            str(ending),
            str(opponent),
        )

    def _lists(self, digest: str) -> Any:
        return json.loads(self._select("lists FROM lists WHERE digest = ?", digest)[0][0])

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._reading():
            if not self.path.exists():
                return []
        with _SCHEMA.open(self.path) as database, transaction(database, write=False):
            empty = not _SCHEMA.version_of(database)
            return [] if empty else database.execute(f"SELECT {query}", values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot use {_SCHEMA.name} {self.path}: {error}") from error
        with _SCHEMA.open(self.path) as database, transaction(database, write=True):
            yield database

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Anyone can edit a database, so its cells are input like any other."""
        try:
            yield
        except stored.OtherFeedback:
            raise
        except _DAMAGE as error:
            raise InputError(f"cannot read the record of games {self.path}: {error}") from error


def _tally(kind: _Kind, games: list[Any]) -> KindOfGame:
    solved = [(guesses, moves) for outcome, guesses, _, moves in games if outcome == "solved"]
    wins = [it for it, moves in solved if kind[0] != "keep" or not stored.was_mended(moves)]
    return KindOfGame(
        *kind,
        games=len(games),
        unfinished=sum(outcome == UNFINISHED for outcome, *_ in games),
        helped=sum(bool(helped) for _, _, helped, _ in games),
        spread=dict(sorted(Counter(map(int, wins)).items())),
        mended=len(solved) - len(wins),
    )
