"""The one game loop: a match in progress, in any role, with no input or output.

In a `BreakingMatch` the caller guesses and cpmind answers. In a `KeepingMatch` the caller keeps
the code and cpmind guesses. In an `AssistedMatch` it reports a game from elsewhere.
A call that raises leaves the match as it was, so a typo costs no turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from cpmind.advise.candidates import (
    Candidates,
    Listed,
    candidates_of,
    refuse_inseparable,
    solution,
)
from cpmind.advise.codebreakers import Codebreaker, next_guess
from cpmind.advise.rules import Rule
from cpmind.advise.suggest import Suggestion, suggest
from cpmind.codes.assumed import settle
from cpmind.errors import InputError
from cpmind.play.clash import Clash, find_clash
from cpmind.play.codemakers import make_codemaker
from cpmind.rules import OUT, Answer, Board, Clue, Code, CodeLike, Ending, Game
from cpmind.rules.board import MAX_ROWS
from cpmind.rules.hard import check_guess, refuse_hard_lies
from cpmind.rules.wider import admitting
from cpmind.support import Budget, check_range

GUESSES_A_LIE = 3


class State(StrEnum):
    PLAYING = "playing"
    SOLVED = "solved"
    OUT_OF_GUESSES = "out-of-guesses"
    RESIGNED = "resigned"
    CLASH = "clash"  # more lies than are allowed: mend a row, or undo


@dataclass(frozen=True)
class Lie:
    row: int
    guess: Code
    given: Answer
    true: Answer


def default_limit(game: Game) -> int:
    """Return 10 guesses for the classic games, more for larger ones, and 3 more for each lie."""
    colors = len(game.symbols) if game.scoring.built_in else 2 * game.size.bit_length()
    return min(max(10, colors, game.pegs + colors - 4) + GUESSES_A_LIE * game.lies, MAX_ROWS)


class Match:
    """What the roles share. A `limit` of None is no limit."""

    def __init__(
        self, game: Game, ending: str | None, limit: int | None, candidates: Candidates | None
    ) -> None:
        if limit is not None:
            check_range("the limit of guesses", limit, 1, MAX_ROWS)
        self.game, self.limit = game, limit
        self.ending = ending = game.ending(ending, played=True)
        self._candidates = candidates or candidates_of(game)
        self.board = Board(game, ending=self.ending)
        refuse_inseparable(self._candidates, self.board, Budget())
        self.state = State.SOLVED if game.size == 1 and ending == Ending.IDENTIFY else State.PLAYING
        self._solution = next(game.codes()) if self.state is State.SOLVED else None

    @property
    def over(self) -> bool:
        return self.state not in (State.PLAYING, State.CLASH)

    @property
    def guesses_left(self) -> int | None:
        return None if self.limit is None else self.limit - len(self.board.clues)

    @property
    def candidates_left(self) -> int | None:
        """The number of consistent codes, or None in a game too large to list."""
        if not isinstance(self._candidates, Listed):
            return None
        return len(self._candidates.position(self.board, Budget()))

    @property
    def secret(self) -> Code | None:
        """The secret, once the match is over and it is known."""
        return self._solution

    def lies(self, secret: CodeLike | None = None) -> tuple[Lie, ...]:
        """Return the wrong scores, with the true ones, for `secret` or else for the match's own."""
        if (code := secret or self.secret) is None:
            return ()
        board = replace(self.board, game=admitting(self.game, code))
        wrong = ((row, board.clues[row - 1]) for row in board.wrong_rows(code))
        return tuple(
            Lie(row, clue.guess, clue.score, self.game.score(code, clue.guess))
            for row, clue in wrong
        )

    def undo(self) -> None:
        """Take back the last row, even one that ended the match."""
        if not self.board.clues:
            raise InputError("there is no row to take back")
        self.board = self._without(len(self.board.clues))
        self.state, self._solution = State.PLAYING, None

    def restore(self, clues: Sequence[Clue], *, time_limit: float | None = None) -> None:
        """Go on from rows that were played earlier, however they were chosen and scored."""
        self._judge(replace(self.board, clues=tuple(clues)), Budget.of(time_limit))

    def hint(self, **how: Any) -> Suggestion:
        """It takes the options of `suggest`."""
        self._check_playing()
        return suggest(self.board, ending=self.ending, **how)

    def resign(self) -> None:
        self.state, self._solution = State.RESIGNED, None

    def _check_playing(self) -> None:
        if self.state is State.CLASH:
            raise InputError("the scores clash: mend a row, or undo")
        if self.over:
            raise InputError("the game is over")

    def _without(self, row: int) -> Board:
        clues, trust = self.board.clues, self.board.trust
        trust = tuple(other - (other > row) for other in trust if other != row)
        return self.board.with_rows(clues[: row - 1] + clues[row:], trust)

    def _judge(self, board: Board, budget: Budget, *, may_clash: bool = True) -> None:
        """Make `board` the match's board, and work out whether the game goes on."""
        if (code := solution(self._candidates, board, budget)) is not None:
            self._move_to(board, State.SOLVED, code)
        elif may_clash and not self._candidates.some(board, 1, budget):
            self._move_to(board, State.CLASH)
        else:
            self._move_to(board, State.PLAYING)

    def _move_to(self, board: Board, state: State, code: Code | None = None) -> None:
        self.board, self._solution = board, code
        spent = state is State.PLAYING and self.limit is not None and len(board.clues) >= self.limit
        self.state = State.OUT_OF_GUESSES if spent else state


class BreakingMatch(Match):
    """The caller breaks the code. The `limit` is `default_limit(game)` unless it is given.

    A caller that keeps track of the `candidates` itself can share them, to save the work.
    """

    def __init__(
        self,
        game: Game,
        *,
        ending: str | None = None,
        codemaker: str = "honest",
        limit: int | None = None,
        secret: CodeLike | None = None,
        seed: int | None = None,
        candidates: Candidates | None = None,
    ) -> None:
        refuse_hard_lies(game := admitting(game, secret))
        super().__init__(game, ending, default_limit(game) if limit is None else limit, candidates)
        self.codemaker = make_codemaker(codemaker, game, secret=secret, seed=seed)
        self._honest, self._secret_given = codemaker == "honest", secret is not None

    @property
    def secret(self) -> Code | None:
        return self.codemaker.secret if self.over else None

    def guess(self, guess: CodeLike, *, time_limit: float | None = None) -> Answer:
        """Play a guess, and return the codemaker's answer."""
        self._check_playing()
        wider = admitting(self.game, guess) if self.game.language else self.game
        code, budget = wider.playable(guess), Budget.of(time_limit)
        check_guess(self.board, code)
        answer = self.codemaker.answer(self.board, code, budget)
        self._judge(self.board.with_clue(code, answer), budget, may_clash=False)
        return answer

    def restore(self, clues: Sequence[Clue], *, time_limit: float | None = None) -> None:
        """If the code that was drawn does not fit the rows, the codemaker takes one that does.

        The player has seen nothing but the rows, so to them it is the same game.
        """
        if self.limit is not None and len(clues) > self.limit:
            raise InputError(f"the game has {len(clues):,} rows, and its limit is {self.limit:,}")
        board = replace(self.board, clues=tuple(clues))
        told = board.with_lies(0) if self._honest else board
        if told.spare_lies(self.codemaker.secret) == OUT:
            fitting = candidates_of(self.game).some(told, 1, Budget.of(time_limit))
            if self._secret_given or not fitting:
                raise InputError("the rows fit no code that the codemaker could hold")
            self.codemaker.secret = fitting[0]
        super().restore(clues, time_limit=time_limit)


class ScoredMatch(Match):
    """The scores come from the caller, so they may clash, and can be mended.

    What the board only assumes is settled anew after every change.
    """

    def __init__(
        self, game: Game, ending: str | None, limit: int | None, candidates: Candidates | None
    ) -> None:
        super().__init__(game, ending, limit, candidates)
        self._stated = game

    def clue(self, row: int) -> Clue:
        """Return a row, counted from 1."""
        if not self.board.clues:
            raise InputError("there is no row yet")
        check_range("the row", row, 1, len(self.board.clues))
        return self.board.clues[row - 1]

    def mend(self, row: int, score: Answer, *, time_limit: float | None = None) -> None:
        """Change the score of a row, and keep the rows after it."""
        self._put(row, Clue(self.clue(row).guess, score), Budget.of(time_limit))

    def go_back_to(self, board: Board, *, time_limit: float | None = None) -> None:
        self._judge(board, Budget.of(time_limit))

    def clash(self, *, time_limit: float | None = None) -> Clash | None:
        """Name the rows to look at again, if the allowed lies are passed."""
        return find_clash(self.board, time_limit) if self.state is State.CLASH else None

    def undo(self) -> None:
        super().undo()
        self._judge(self.board, Budget())

    def _judge(self, board: Board, budget: Budget, *, may_clash: bool = True) -> None:
        assumed = tuple(name for name in board.assumed if name != "codes")
        board = replace(board, game=self._stated, assumed=assumed, unlisted=None)
        super()._judge(settle(board, budget, freely=True), budget)
        self.game = self.board.game

    def _put(self, row: int, clue: Clue, budget: Budget) -> None:
        self.clue(row)
        clues = (*self.board.clues[: row - 1], clue, *self.board.clues[row:])
        self._judge(self.board.with_rows(clues, self.board.trust), budget)


class KeepingMatch(ScoredMatch):
    """The caller keeps the code, and may lie or slip. The codebreaker sets the game and ending."""

    def __init__(self, codebreaker: Codebreaker, *, limit: int | None = None) -> None:
        refuse_hard_lies(codebreaker.game)
        super().__init__(codebreaker.game, codebreaker.ending, limit, codebreaker.candidates)
        self.codebreaker = codebreaker

    @property
    def promise(self) -> int | None:
        """The most guesses that the game takes, if the codebreaker plays by a certificate."""
        follows = self.codebreaker.rule in (Rule.AUTO, Rule.CERTIFIED)
        return self.codebreaker.bound if follows else None

    @property
    def off_plan(self) -> int | None:
        return self.strays_at(self.board)

    def strays_at(self, board: Board) -> int | None:
        """Return the first row that the certificate would not have played, if there is one."""
        for row, clue in enumerate(board.clues if self.promise else (), 1):
            before = replace(board, clues=board.clues[: row - 1])
            if self.codebreaker.guess(before, Budget()) != clue.guess:
                return row
        return None

    def next_guess(self, *, time_limit: float | None = None) -> Code:
        """Return the guess to be scored. Asking again, or after an undo, gives the same one."""
        self._check_playing()
        return next_guess(self.codebreaker, self.board, Budget.of(time_limit))

    def answer(self, score: Answer, *, time_limit: float | None = None) -> None:
        """Score the next guess. Any score is taken, and one that no code gives is a lie."""
        score, budget = self._whole(score), Budget.of(time_limit)
        guess = self.next_guess(time_limit=time_limit)
        self._judge(self.board.with_clue(guess, score), budget)

    def mend(self, row: int, score: Answer, *, time_limit: float | None = None) -> None:
        super().mend(row, self._whole(score), time_limit=time_limit)

    def _whole(self, score: Answer) -> Answer:
        """Half a score might cost no candidate anything, and then the game would never end."""
        if not self.game.scoring.is_whole(score):
            raise InputError("in a game, give the whole score")
        return score


def play_game(
    codebreaker: Codebreaker, codemaker: str, secret: Code | None, seed: int, budget: Budget
) -> BreakingMatch:
    """Let a codebreaker play a codemaker to the end."""
    match = BreakingMatch(
        codebreaker.game,
        ending=codebreaker.ending,
        codemaker=codemaker,
        limit=MAX_ROWS,
        secret=secret,
        seed=seed,
        candidates=codebreaker.candidates,
    )
    while not match.over:
        budget.check()
        match.guess(next_guess(codebreaker, match.board, budget), time_limit=budget.remaining)
    return match


class AssistedMatch(ScoredMatch):
    """It starts from any board. Where that only assumes its lies, they are the fewest that fit."""

    def __init__(
        self, board: Board, *, limit: int | None = None, time_limit: float | None = None
    ) -> None:
        super().__init__(board.game, board.ending, limit, None)
        board = board.with_rows(board.clues, board.trust).with_ending(self.ending)
        self._judge(board, Budget.of(time_limit))

    def enter(self, guess: CodeLike, score: Answer, *, time_limit: float | None = None) -> None:
        """Add a row. It is taken even after a clash, since the other game has not stopped."""
        if self.over:
            raise InputError("the game is over")
        self._judge(self.board.with_clue(guess, score), Budget.of(time_limit))

    def change(
        self, row: int, guess: CodeLike, score: Answer, *, time_limit: float | None = None
    ) -> None:
        self._put(row, Clue(self.game.guess(guess), score), Budget.of(time_limit))

    def trust(self, row: int, *, time_limit: float | None = None) -> None:
        """Say that a row is no lie, or take that back."""
        self.clue(row)
        trusted = tuple({*self.board.trust} ^ {row})
        self._judge(replace(self.board, trust=trusted), Budget.of(time_limit))

    def remove(self, row: int, *, time_limit: float | None = None) -> None:
        self.clue(row)
        self._judge(self._without(row), Budget.of(time_limit))
