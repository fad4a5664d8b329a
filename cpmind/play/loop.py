"""The one game loop: a match in progress, in any role, with no input or output.

In a `BreakingMatch` the caller guesses and cpmind answers. In a `ScoredMatch` the scores come from
the caller: of a game elsewhere, or in a `KeepingMatch` of cpmind's guesses.
A call that raises leaves the match as it was, so a typo costs no turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from cpmind.advise.candidates import (
    Candidates,
    Listed,
    candidates_of,
    refuse_inseparable,
    solution,
)
from cpmind.advise.codebreakers import Codebreaker, next_guess
from cpmind.advise.rules import Rule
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
    """What the roles share. A `limit` of None is no limit, and `time_limit` is for each move.

    A caller that keeps track of the `candidates` itself can share them, to save the work.
    """

    def __init__(
        self, game: Game, ending: str | None, limit: int | None, candidates: Candidates | None
    ) -> None:
        if limit is not None:
            check_range("the limit of guesses", limit, 1, MAX_ROWS)
        self.limit, self.ending = limit, game.ending(ending, played=True)
        self.time_limit: float | None = None
        self._stated, self._candidates = game, candidates or candidates_of(game)
        self.board = Board(game, ending=self.ending)
        refuse_inseparable(self._candidates, self.board, Budget())
        known = game.size == 1 and self.ending is Ending.IDENTIFY
        self.state = State.SOLVED if known else State.PLAYING
        self._solution = next(game.codes()) if known else None

    @property
    def game(self) -> Game:
        return self.board.game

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
        wrong = {row: board.clues[row - 1] for row in board.wrong_rows(code)}
        score = self.game.score
        return tuple(Lie(n, it.guess, it.score, score(code, it.guess)) for n, it in wrong.items())

    def without(self, row: int) -> Board:
        clues, trust = self.board.clues, self.board.trust
        trust = tuple(other - (other > row) for other in trust if other != row)
        return self.board.with_rows(clues[: row - 1] + clues[row:], trust)

    def undo(self) -> None:
        """Take back the last row, even one that ended the match."""
        if not self.board.clues:
            raise InputError("there is no row to take back")
        self.board = self.without(len(self.board.clues))
        self.state, self._solution = State.PLAYING, None

    def restore(self, clues: Sequence[Clue]) -> None:
        """Go on from rows that were played earlier, however they were chosen and scored."""
        self.go_to(replace(self.board, clues=tuple(clues)))

    def resign(self) -> None:
        self.state, self._solution = State.RESIGNED, None

    def check_playing(self) -> None:
        if self.state is State.CLASH:
            raise InputError("the scores clash: mend a row, or undo")
        if self.over:
            raise InputError("the game is over")

    def go_to(self, board: Board, budget: Budget | None = None) -> None:
        """Make `board` the match's board, and work out whether the game goes on."""
        budget, state = budget or Budget.of(self.time_limit), State.PLAYING
        if (code := solution(self._candidates, board, budget)) is not None:
            state = State.SOLVED
        elif isinstance(self, ScoredMatch) and not self._candidates.some(board, 1, budget):
            state = State.CLASH
        elif self.limit is not None and len(board.clues) >= self.limit:
            state = State.OUT_OF_GUESSES
        self.board, self.state, self._solution = board, state, code


class BreakingMatch(Match):
    """The caller breaks the code. The `limit` is `default_limit(game)` unless it is given."""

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

    def guess(self, guess: CodeLike, budget: Budget | None = None) -> Answer:
        """Play a guess, and return the codemaker's answer."""
        self.check_playing()
        wider = admitting(self.game, guess) if self.game.language else self.game
        code, budget = wider.playable(guess), budget or Budget.of(self.time_limit)
        check_guess(self.board, code)
        answer = self.codemaker.answer(self.board, code, budget)
        self.go_to(self.board.with_clue(code, answer), budget)
        return answer

    def restore(self, clues: Sequence[Clue]) -> None:
        """If the code that was drawn does not fit the rows, the codemaker takes one that does.

        The player has seen nothing but the rows, so to them it is the same game.
        """
        if self.limit is not None and len(clues) > self.limit:
            raise InputError(f"the game has {len(clues):,} rows, and its limit is {self.limit:,}")
        board = replace(self.board, clues=tuple(clues))
        told = board.with_lies(0) if self._honest else board
        if told.spare_lies(self.codemaker.secret) == OUT:
            fitting = candidates_of(self.game).some(told, 1, Budget.of(self.time_limit))
            if self._secret_given or not fitting:
                raise InputError("the rows fit no code that the codemaker could hold")
            self.codemaker.secret = fitting[0]
        self.go_to(board)


class ScoredMatch(Match):
    """The scores come from the caller, so they may clash, and can be mended.

    What the board only assumes is settled anew after every change: its lies are the fewest that
    fit, and its list is widened as far as it must be.
    """

    def go_to(self, board: Board, budget: Budget | None = None) -> None:
        assumed = tuple(name for name in board.assumed if name != "codes")
        board = replace(board, game=self._stated, assumed=assumed, unlisted=None)
        budget = budget or Budget.of(self.time_limit)
        super().go_to(settle(board, budget, freely=True), budget)

    def undo(self) -> None:
        super().undo()
        self.go_to(self.board, Budget())

    def clash(self) -> Clash | None:
        """Name the rows to look at again, if the allowed lies are passed."""
        return find_clash(self.board, self.time_limit) if self.state is State.CLASH else None


class KeepingMatch(ScoredMatch):
    """The caller keeps the code, and may lie or slip. The codebreaker sets the game and ending."""

    def __init__(self, codebreaker: Codebreaker, limit: int | None) -> None:
        refuse_hard_lies(codebreaker.game)
        super().__init__(codebreaker.game, codebreaker.ending, limit, codebreaker.candidates)
        self._codebreaker = codebreaker
        # The most guesses that the game takes, if the codebreaker plays by a certificate.
        follows = codebreaker.rule in (Rule.AUTO, Rule.CERTIFIED)
        self.promise = codebreaker.bound if follows else None

    def strays_at(self, board: Board) -> int | None:
        """Return the first row that the certificate would not have played, if there is one."""
        for row, clue in enumerate(board.clues if self.promise else (), 1):
            before = replace(board, clues=board.clues[: row - 1])
            if self._codebreaker.guess(before, Budget()) != clue.guess:
                return row
        return None

    def next_guess(self) -> Code:
        """Return the guess to be scored. Asking again, or after an undo, gives the same one."""
        self.check_playing()
        return next_guess(self._codebreaker, self.board, Budget.of(self.time_limit))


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
        match.guess(next_guess(codebreaker, match.board, budget), budget)
    return match
