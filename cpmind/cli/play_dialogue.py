"""The conversation of `cpmind play`: show where the game stands, read a line, act on it.

This is what the roles share, and play_roles.py has the rest.
"""

import difflib
import itertools
import os
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import ClassVar

from cpmind.advise.review import review
from cpmind.cli.output import EXIT_UNKNOWN, warn
from cpmind.cli.play_screen import Screen
from cpmind.codes.solve import solve
from cpmind.errors import InputError, LimitReached
from cpmind.play.loop import State
from cpmind.play.record import MovedOn, Record
from cpmind.play.session import UNFINISHED, Session
from cpmind.report import commentary
from cpmind.report.record import ID_SHOWN
from cpmind.report.review import review_lines
from cpmind.report.solutions import code_line, headline
from cpmind.rules import Game
from cpmind.support.files import write_atomically
from cpmind.text.plain import format_board

# A command is the method of its name. Here are its arguments, and what it does.
COMMANDS = {
    "hint": ("", "suggest a guess"),
    "resign": ("", "give up"),
    "codes": ("[all]", "list the codes that still fit"),
    "suspects": ("", "name the rows that may be wrong"),
    "mend": ("ROW SCORE", "change the score of a row"),
    "trust": ("ROW", "say that a row is right, or take that back"),
    "remove": ("ROW", "drop a row"),
    "secret": ("CODE", "tell your code, and see which scores are wrong"),
    "undo": ("", "take back the last row, or the last change to a row"),
    "review": ("", "grade each guess so far"),
    "board": ("", "show every row"),
    "save": ("[FILE]", "write the rows as a board file"),
    "help": ("", "show this list"),
    "quit": ("", "stop here"),
}
_CODES_SHOWN, _MOST_CODES = 20, 10_000
_SHARED = ("codes", "review", "undo", "board", "save", "help", "quit")
_ALIASES = {"?": "help", "h": "hint", "u": "undo", "q": "quit", "exit": "quit", "fix": "mend"}


class Dialogue(ABC):
    """`flags` are those that a command needs to find the game in the record again."""

    own_commands: ClassVar[tuple[str, ...]]

    def __init__(self, session: Session, record: Record | None, flags: str) -> None:
        self._session, self._record, self._flags = session, record, flags
        self._match, self._screen = session.match, Screen(session.match.game)
        self._commands = (*self.own_commands, *_SHARED)
        self._saved: list[Path] = []
        self._done = False

    def run(self) -> int:
        """Play until the game is over or the player leaves, and return the exit status."""
        self._introduce()
        if self._session.stamp and self._match.over:  # an earlier release may have seen a clash
            self._keep_record()
        try:
            self._show_state()
            while not self._done:
                self._turn()
        except EOFError:
            self._screen.say()
        except KeyboardInterrupt:
            self._screen.say()
            raise
        except LimitReached as error:
            warn(f"unknown: {error}")
            return EXIT_UNKNOWN
        finally:
            kept = self._record is not None and self._session.moves and not self._session.unsaved
            if kept and self._session.outcome == UNFINISHED:
                warn(f"The game is kept: `cpmind play --resume{self._flags}` goes on with it.")
            elif kept and self._rows and not self._screen.typed:
                review = f"cpmind play --review {self._session.id[:ID_SHOWN]}{self._flags}"
                self._screen.say(f"`{review}` grades each guess.", style="dim")
        return 0

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _move(self, line: str) -> None:
        """Act on a line that is no command."""

    @abstractmethod
    def _show_state(self) -> None:
        """Say what follows from a change to the board."""

    @property
    def _game(self) -> Game:
        return self._match.game

    @property
    def _rows(self) -> int:
        return len(self._match.board.clues)

    def _turn(self) -> None:
        line = self._screen.ask(self._prompt())
        if self._caught_up():
            return
        board, state, revision = self._match.board, self._match.state, self._session.revision
        try:
            self._act(line)
        except InputError as error:
            self._screen.say(self._complaint(line, error), style="yellow")
        if self._session.revision != revision and not self._keep_record() and self._caught_up():
            return
        if (self._match.board, self._match.state) != (board, state):
            if self._match.board.clues[:-1] == board.clues and self._rows > len(board.clues):
                self._show_last_row()
            try:
                self._show_state()
            except InputError as error:  # the row stands, though no guess can follow it
                self._screen.say(f"{error}.", style="yellow")

    def _act(self, line: str) -> None:
        name, argument = _as_command(line)
        if name not in self._commands:
            return self._move(line)
        if self._is_move(line):
            if not argument:
                self._screen.say(f"That is a guess. The command is /{name}.", style="dim")
            return self._move(line)
        command: Callable[..., None] = getattr(self, f"_{name}")
        if argument and not COMMANDS[name][0]:
            raise InputError(f"{name} takes nothing after it")
        return command(*([argument] if COMMANDS[name][0] else []))

    def _is_move(self, line: str) -> bool:
        """With letters for symbols, "hint" may be a code. Then "/hint" is the command."""
        return False

    def _as_typed(self, command: str) -> str:
        return f"/{command}" if self._is_move(command) else command

    def _complaint(self, line: str, error: InputError) -> str:
        name = _as_command(line)[0]
        if name not in self._commands:
            if name in COMMANDS:
                return f"{name} is a command of another role. Try again, or type help."
            if near := difflib.get_close_matches(name, self._commands, 1, 0.7):
                return f"{error}. Did you mean {near[0]}?"
        return f"{error}. Try again, or type help."

    def _keep_record(self) -> bool:
        """Return False if a move from elsewhere came first."""
        warned = self._session.unsaved
        try:
            if self._record is not None:
                self._record.keep(self._session)
        except MovedOn:
            return False
        if (why := self._session.unsaved) and not warned:
            warn(f"warning: this move is not recorded, and the next will try again: {why}")
        return True

    def _caught_up(self) -> bool:
        """Take over what was played elsewhere. A line that was meant for the old board is void."""
        old = self._session
        if self._record is None or (session := self._record.newer(old)) is None:
            return False
        self._session, self._match = session, session.match
        if (session.match.board, session.outcome) == (old.match.board, old.outcome):
            return False
        self._screen.say("The game has moved on elsewhere: that line is dropped.", style="yellow")
        self._board()
        self._show_state()
        return True

    # What is shown

    def _introduce(self) -> None:
        game, screen = self._game, self._screen
        screen.say(commentary.game_name(game), style="bold")
        if game.table is None:
            pegs, rule = screen.pegs(game.symbols), commentary.code_rule(game)
            screen.say(f"A code is {game.pegs} of  ", pegs, f"  {rule}.")
        else:
            screen.say_all(commentary.table_legend(game.table))
        screen.say_all([*commentary.opening(self._session), *commentary.score_legend(game)])
        screen.say(f"Commands: {', '.join(map(self._as_typed, self._commands))}.\n", style="dim")
        if self._rows:
            self._board()

    def _show_last_row(self) -> None:
        match = self._match
        note = commentary.standing(match) if match.state is State.PLAYING else ""
        self._screen.row(self._rows, match.board.clues[-1], note)
        if doubt := commentary.doubt(match):
            self._screen.say(doubt)

    def _show_end(self, *, scores: bool) -> None:
        verdict, *rest = commentary.closing(self._session, scores=scores)
        self._screen.say(f"\n{verdict}", style="bold")
        self._screen.say_all(rest)
        if self._screen.typed and self._rows:
            self._screen.say("Type review to grade each guess.", style="dim")

    def _show_rows(self, notes: dict[int, str]) -> None:
        notes = dict.fromkeys(self._match.board.trust, "trusted") | notes
        for number, clue in enumerate(self._match.board.clues, 1):
            self._screen.row(number, clue, notes.get(number, ""))

    # The commands

    def _undo(self) -> None:
        row = self._session.last_edited
        self._session.take_back()
        if row is None:
            self._screen.say(f"Row {self._rows + 1} is taken back.")
        else:
            self._screen.row(row, self._match.board.clues[row - 1], "as it was")

    def _board(self) -> None:
        self._show_rows({})
        if self._match.state is State.PLAYING:
            self._screen.say(commentary.standing(self._match), style="dim")

    def _codes(self, argument: str) -> None:
        if argument.lower() not in ("", "all"):
            raise InputError("type codes, or codes all")
        board, most = self._match.board, _MOST_CODES if argument else _CODES_SHOWN
        found = solve(board, limit=most, time_limit=self._match.time_limit)
        lines = [code_line(found.game, code) for code in found.codes]
        self._screen.say_all(lines if found.game.lies else textwrap.wrap("  ".join(lines)))
        if found.more is not False or not found.codes:
            how = f"; `{self._as_typed('codes')} all` lists more"
            self._screen.say(f"{headline(found)}{how if found.more and not argument else ''}.")
        self._session.peek()

    def _review(self) -> None:
        self._screen.say_all(review_of(self._session))
        self._session.peek()

    def _save(self, argument: str) -> None:
        """It writes over no file but those that this game wrote."""
        if "\0" in argument:
            raise InputError("a file's name has no NUL")
        if argument:
            path = Path(os.path.expanduser(argument.strip("\"'")))  # noqa: PTH111 (never raises)
        else:
            path = self._saved[-1] if self._saved else _free_name()
        if path not in self._saved and os.path.lexists(path):
            raise InputError(f"{path} exists: choose another name")
        write_atomically(path, format_board(self._match.board))
        self._saved.append(path)
        self._screen.say(f"Saved as {path}.")

    def _help(self) -> None:
        for name in self._commands:
            arguments, does = COMMANDS[name]
            self._screen.say(f"  {f'{self._as_typed(name)} {arguments}':<15} {does}")
        self._screen.say("Where a command is also a code, write it as in /undo.", style="dim")

    def _resign(self) -> None:
        self._session.resign()

    def _quit(self) -> None:
        self._done = True


def review_of(session: Session) -> Iterator[str]:
    secret = None if session.disputed else session.match.secret
    return review_lines(
        review(session.match.board, secret=secret, time_limit=session.match.time_limit)
    )


def _as_command(line: str) -> tuple[str, str]:
    word, *rest = line.lstrip("/:").split(maxsplit=1) or [""]
    return _ALIASES.get(word.lower(), word.lower()), "".join(rest)


def _free_name() -> Path:
    names = (Path(f"board-{number}.txt") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))
