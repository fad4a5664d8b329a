"""A person's game, as the terminal and the page both play it: a match, its setup and its moves.

The setup and the rows are enough to go on with a game that was cut off.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar

from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.rules import OwnRule, Rule
from cpmind.advise.suggest import Suggestion, suggest
from cpmind.errors import InputError
from cpmind.model.settings import EngineLike
from cpmind.play.loop import BreakingMatch, KeepingMatch, Match, ScoredMatch, State
from cpmind.rules import Answer, Board, Clue, CodeLike, Ending, Game
from cpmind.support import check_range

UNFINISHED = "unfinished"

_Match = TypeVar("_Match", bound=Match)
Move = list[Any]
"""The name of a method of Session, then its arguments."""
Edit = tuple[int, Board]
"""A row that was changed, and the board before that."""


class Role(StrEnum):
    """What the person does."""

    BREAK = "break"
    KEEP = "keep"
    ASSIST = "assist"  # plays elsewhere, and reports each row


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`rule` and `engine` make cpmind's guesses, or its hints where the person guesses.

    A game that is assisted starts from `board`.
    """

    role: Role
    game: Game
    ending: Ending = Ending.CERTAIN
    codemaker: str | None = None
    rule: str | OwnRule | None = None
    engine: EngineLike | None = None
    limit: int | None = None
    secret: str | None = None
    board: Board | None = None
    seed: int = field(default_factory=lambda: secrets.randbits(31))


_REFUSALS = {
    Role.BREAK: "in this game you guess, and cpmind gives the scores",
    Role.KEEP: "in this game you keep the code, and cpmind guesses",
    Role.ASSIST: "in this game you report each guess with its score",
}


class Session:
    """A move that raises changes nothing. `time_limit` is for each move."""

    def __init__(self, setup: Setup, *, time_limit: float | None = None) -> None:
        self.id = secrets.token_hex(16)
        self.stamp: str | None = None  # the time of its row in the record, as it last saw that
        self.unsaved: str | None = None  # why its last move is not in the record
        self.rule_lost = False  # whether it was begun with a rule of one's own, and resumed without
        self.setup = setup
        self.moves: list[Move] = []
        self.match: Match
        self.edits: list[Edit] = []  # since the last row was played or taken back
        self._disputed: Board | None = None
        game, ending, limit, seed = setup.game, setup.ending, setup.limit, setup.seed
        if setup.role is not Role.BREAK or setup.rule or setup.engine:
            # Where it only hints, it is built to refuse a bad rule before the game starts.
            breaker = Codebreaker(
                game, rule=setup.rule, engine=setup.engine, ending=ending, seed=seed
            )
        if setup.role is Role.KEEP:
            self.match, self.opponent = KeepingMatch(breaker, limit), breaker.rule
        elif setup.role is Role.ASSIST:
            self.match, self.opponent = ScoredMatch(game, ending, limit, None), breaker.rule
        else:
            self.opponent = maker = setup.codemaker or ("random" if game.lies else "honest")
            self.match = BreakingMatch(
                game, ending=ending, codemaker=maker, limit=limit, secret=setup.secret, seed=seed
            )
        self.match.time_limit = time_limit
        if board := setup.board:
            self.match.go_to(board.with_rows(board.clues, board.trust).with_ending(ending))

    def restore(self, clues: Sequence[Clue], moves: list[Move] | None = None) -> None:
        """Go on from the rows of an earlier session. With no `moves`, each row was one move."""
        self.match.restore(clues)
        guessing = self.setup.role is Role.BREAK
        plain = [
            ["guess", list(it.guess)] if guessing else ["answer", *_cells(it.score)]
            for it in self.match.board.clues
        ]
        self.moves = plain if moves is None else moves
        if self.moves[-1:] == [["resign"]]:
            self.match.resign()

    @property
    def bound(self) -> int | None:
        """The most guesses that cpmind can need, for as long as the rows follow its certificate."""
        if isinstance(match := self.match, KeepingMatch) and not match.strays_at(match.board):
            return match.promise
        return None

    @property
    def turn(self) -> int:
        """The number of moves that have changed the game."""
        return len(self.moves) - self.times("hint")

    @property
    def last_edited(self) -> int | None:
        """The row that `take_back` would put back as it was, if it would not drop the last row."""
        return self.edits[-1][0] if self.edits else None

    @property
    def disputed(self) -> bool:
        """Whether the scores have led to a code that the keeper says is not theirs."""
        return self.match.board == self._disputed and self.match.state is State.SOLVED

    @property
    def outcome(self) -> str:
        """A game that is disputed waits for a mend."""
        return self.match.state.value if self.match.over and not self.disputed else UNFINISHED

    @property
    def revision(self) -> tuple[int, str]:
        """It changes whenever there is something new to record."""
        return len(self.moves), self.outcome

    @property
    def recorded(self) -> bool:
        return self.stamp is not None and not self.unsaved

    @property
    def solved(self) -> bool:
        return self.match.state is State.SOLVED and not self.disputed

    def times(self, name: str) -> int:
        return sum(move[0] == name for move in self.moves)

    def clue(self, row: int) -> Clue:
        """Return a row, counted from 1."""
        if not (clues := self.match.board.clues):
            raise InputError("there is no row yet")
        check_range("the row", row, 1, len(clues))
        return clues[row - 1]

    def guess(self, code: CodeLike) -> None:
        self._as(BreakingMatch).guess(code)
        self._note("guess", list(self.match.board.clues[-1].guess))

    def hint(self) -> Suggestion:
        setup, match = self.setup, self.match
        if setup.role is Role.KEEP:
            raise InputError(_REFUSALS[setup.role])
        match.check_playing()
        seed = setup.seed if setup.rule == Rule.RANDOM else None  # any other rule has one hint
        hint = suggest(
            match.board,
            rule=setup.rule,
            engine=setup.engine,
            seed=seed,
            time_limit=match.time_limit,
        )
        self.peek()
        return hint

    def peek(self) -> None:
        """Note that a person who is to find the code has had help."""
        self.moves += [["hint"]] if self.setup.role is Role.BREAK and not self.match.over else []

    def answer(self, score: Answer) -> None:
        """Score cpmind's guess. Any score is taken, and one that no code gives is a lie."""
        match, score = self._as(KeepingMatch), self._checked(score)
        match.go_to(match.board.with_clue(match.next_guess(), score))
        self._note("answer", *_cells(score))

    def enter(self, guess: CodeLike, score: Answer) -> None:
        """Add a row of a game elsewhere, even after a clash, since that game has not stopped."""
        match, score = self._as(ScoredMatch), self._checked(score)
        if match.over:
            raise InputError("the game is over")
        match.go_to(match.board.with_clue(guess, score))
        self._note("enter", list(match.board.clues[-1].guess), *_cells(score))

    def mend(self, row: int, score: Answer, guess: CodeLike | None = None) -> None:
        """Change the score of a row, and maybe its guess, and keep the rows after it."""
        board, score = self._as(ScoredMatch).board, self._checked(score)
        played = self.clue(row).guess
        code = played if guess is None else board.game.guess(guess)
        clues = (*board.clues[: row - 1], Clue(code, score), *board.clues[row:])
        move: Move = ["mend", row] if guess is None else ["change", row, list(code)]
        self._edit(board.with_rows(clues, board.trust), *move, *_cells(score))

    def trust(self, row: int) -> None:
        """Say that a row is no lie, or take that back."""
        self.clue(row)
        board = self.match.board
        self._edit(replace(board, trust=tuple({*board.trust} ^ {row})), "trust", row)

    def remove(self, row: int) -> None:
        self.clue(row)
        self._edit(self.match.without(row), "remove", row)

    def undo(self) -> None:
        """Take back the last row."""
        if self.match.over and self.setup.role is Role.BREAK:
            raise InputError("the game is over, and the secret is out")
        self._as(Match).undo()
        self._note("undo")

    def take_back(self) -> None:
        """Take back the last change to a row, or if a row was played since, that row."""
        if not self.edits:
            return self.undo()
        row, board = self.edits[-1]
        self._as(ScoredMatch).go_to(board)
        self.edits.pop()
        keeping = self.setup.role is Role.KEEP
        self.moves.append(
            ["mend", row, *_cells(board.clues[row - 1].score)] if keeping else ["take_back"]
        )
        return None

    def dispute(self, disputed: bool = True) -> None:
        """Say whether cpmind has ended on a wrong code, as one slip too many can make it."""
        if self._as(KeepingMatch).secret is None:
            raise InputError("I have named no code")
        self._disputed = self.match.board if disputed else None

    def resign(self) -> None:
        if self.outcome != UNFINISHED:
            raise InputError("the game is over")
        self.match.resign()
        self._note("resign")

    def _note(self, *move: object) -> None:
        self.moves.append(list(move))
        self.edits.clear()

    def _edit(self, board: Board, name: str, row: int, *arguments: object) -> None:
        before = self.match.board
        self._as(ScoredMatch).go_to(board)
        self.moves.append([name, row, *arguments])
        if self.match.board != before:
            self.edits.append((row, before))

    def _checked(self, given: Answer) -> Answer:
        """A count of more pegs than there are is a typo, which must not use up a row and a lie."""
        scoring, pegs = self.setup.game.scoring, self.setup.game.pegs
        score = scoring.checked(given)
        if (counted := sum(part for part in given if isinstance(part, int))) > pegs:
            raise InputError(f"that score counts {counted:,} pegs, and a code has {pegs}")
        if self.setup.role is Role.KEEP and not scoring.is_whole(score):
            # Half a score might cost no candidate anything, and then the game would never end.
            raise InputError("in a game, give the whole score")
        return score

    def _as(self, kind: type[_Match]) -> _Match:
        if not isinstance(self.match, kind):
            raise InputError(_REFUSALS[self.setup.role])
        if self.match.state is State.RESIGNED:
            raise InputError("the game is over")
        return self.match


def _cells(score: Answer) -> list[object]:
    return list(score._asdict().values())
