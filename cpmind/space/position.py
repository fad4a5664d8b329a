"""A position: the candidates, each with its spare lies. And what an answer does to it.

`Cut.spares` is the one place where an answer costs a lie. Everything that steps from a position to
the next goes through it, but for the checker, the kernels and the models, which have their own.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import Cure, InputError
from cpmind.rules import OUT, Answer, Board, Clue, Code, Ending, Game
from cpmind.rules.feedback.scoring import AnswerNumbers, Scoring
from cpmind.rules.lies import BARRED, Lemma, Liar
from cpmind.space.codes import Codes, Indices, allowed_pegs
from cpmind.space.space import Space, space_of
from cpmind.support import Budget

Spare = NDArray[np.int32]
"""Spare lies. A code that has fewer than none is no candidate."""

_MOST_TABULATED = 1 << 16  # pairs of a given answer and a true one
_PAIRS_AT_ONCE = 1 << 20  # of an answer and a candidate


@dataclass(frozen=True, eq=False)
class Position:
    """The candidates by their numbers in `space`, in rising order, and the spare lies of each."""

    space: Space
    ending: Ending
    candidates: Indices
    spare: Spare

    @classmethod
    def start(cls, game: Game, ending: Ending | None = None) -> "Position":
        spare = np.full(game.size, game.lies, np.int32)
        return cls(space_of(game), game.ending(ending), np.arange(game.size), spare)

    @classmethod
    def before_rows(cls, board: Board) -> "Position":
        """Return the position that the board's side constraints leave, under its ending."""
        position = cls.start(board.game, board.ending)
        if not (board.fix or board.forbid):
            return position
        places = zip(allowed_pegs(board), position.space.secrets.places, strict=True)
        return position.only(np.flatnonzero(np.all([ok[held] for ok, held in places], axis=0)))

    @classmethod
    def of(cls, board: Board, budget: Budget | None = None) -> "Position":
        """Return the position after all the rows, with the lies that the board's game states."""
        return cls.before_rows(board).after_rows(board, 0, budget or Budget())

    def after_rows(self, board: Board, done: int, budget: Budget) -> "Position":
        """Go on from the position that the first `done` rows of a board leave."""
        position, trusted = self, set(board.trust)
        for row, clue in enumerate(board.clues[done:], done + 1):
            budget.check()
            position = position.after(clue, trusted=row in trusted)
            if row == board.counted_rows:
                position = position.having_told(board.min_lies)
        return position.only(np.arange(0)) if board.min_lies > board.counted_rows else position

    def __len__(self) -> int:
        return len(self.candidates)

    @property
    def game(self) -> Game:
        return self.space.game

    @property
    def hit(self) -> bool:
        return self.ending is Ending.HIT

    @property
    def pairs(self) -> int:
        """The scores that it takes to rank every guess."""
        return len(self) * len(self.space.guesses)

    @property
    def likeliest(self) -> int:
        """The first of the candidates with the most spare lies."""
        return int(self.candidates[self.spare.argmax()])

    @cached_property
    def codes(self) -> Codes:
        return self.space.secrets[self.candidates]

    @cached_property
    def key(self) -> bytes:
        both = np.concatenate([self.candidates, self.spare], dtype="<i4")
        return hashlib.blake2b(both.tobytes(), digest_size=16).digest()

    def obeys(self, lemma: Lemma) -> bool:
        return self.game.liar.obeys(lemma, self.ending)

    @property
    def pair_rounds(self) -> int:
        """Lemma 2: the guesses that must part the two candidates with the most spare lies."""
        return int(np.sort(self.spare)[-2:].sum()) + 1

    @property
    def candidates_tell(self) -> bool:
        """Whether to guess any candidate costs some candidate a lie or its place."""
        return self.hit or self.game.scoring.self_parting

    @property
    def needed(self) -> int:
        """The guesses that every strategy needs, as far as counting shows."""
        if len(self) < 2:
            return len(self) * self.ending.closing
        return (self.pair_rounds if self.obeys(Lemma.PAIR) else 1) + self.ending.closing

    @property
    def is_endgame(self) -> bool:
        """Whether to play the likeliest candidate each time takes just the guesses `needed`."""
        exact = self.candidates_tell and (self.hit or self.obeys(Lemma.PAIR))
        return len(self) == 1 or (len(self) == 2 and exact)

    def refuse_inseparable(self) -> None:
        """Raise InputError if no guess tells two candidates apart, so that no game is sure to end.

        A table has no such two, and under `hit` a candidate is told by its win.
        """
        scoring = self.game.scoring
        if self.hit or not (self.space.whole or scoring.built_in):
            return
        if pair := scoring.alike(self.codes.both):
            a, b = (self.game.text(self.codes.code(index)) for index in pair)
            raise inseparable_error(self.ending, f"{a} and {b} {scoring.why_alike}")

    def by_guess(self) -> Spare:
        """Return the spare lies of every guess of the space, OUT for one that is no candidate."""
        spare = np.full(len(self.space.guesses), OUT, np.int32)
        if self.game.guessable:
            spare[self.candidates] = self.spare
        return spare

    def cut(self, guess: int | Code) -> "Cut":
        """Score a guess: its number in the space, or any guess that a row may have."""
        if isinstance(guess, tuple):
            played = Codes.of(self.game, [guess])
            guessed = (self.codes.places == played.places).all(axis=0)
        else:
            played = self.space.guesses[guess : guess + 1]
            guessed = self.candidates == (guess if self.game.guessable else OUT)
        return Cut(self, self.codes.paired_answers(played), guessed)

    def after(self, clue: Clue, *, trusted: bool = False) -> "Position":
        return self.cut(clue.guess).after(clue.score, trusted=trusted)

    def having_told(self, lies: int) -> "Position":
        """Keep the candidates for which at least so many of the answers so far were lies."""
        return self.only(np.flatnonzero(self.game.lies - self.spare >= lies)) if lies else self

    def with_spare(self, spare: Spare) -> "Position":
        """Give the candidates other spare lies, and drop those that have fewer than none."""
        left = spare >= 0
        return Position(self.space, self.ending, self.candidates[left], spare[left])

    def only(self, which: Indices) -> "Position":
        """Keep the candidates at some rising indices."""
        return Position(self.space, self.ending, self.candidates[which], self.spare[which])


@dataclass(frozen=True, eq=False)
class Cut:
    """A position and a guess: each candidate's true answer, and whether it is that guess."""

    position: Position
    truths: AnswerNumbers
    guessed: NDArray[np.bool_]

    def spares(self, answers: Sequence[Answer], *, trusted: bool = False) -> Spare:
        """Return the spare lies that each answer leaves, by [answer, candidate].

        An answer that is not a candidate's true one costs it a spare lie, if the game allows such
        a lie at all. Under `hit` a win leaves only the guess, and any other answer rules it out.
        """
        position, game = self.position, self.position.game
        effects = _effects(game.liar, tuple(answers), trusted)
        spares = position.spare - effects.costs(self.truths)
        if position.hit:
            spares[effects.rules_out.take(self.guessed, axis=1)] = OUT
        return spares

    def after(self, answer: Answer, *, trusted: bool = False) -> Position:
        return self.position.with_spare(self.spares([answer], trusted=trusted)[0])

    def sizes(self, answers: Sequence[Answer]) -> Indices:
        """Return how many candidates each answer leaves, by judging one of each kind."""
        kinds = (self.truths.astype(np.int64) * 2 + (self.position.spare > 0)) * 2 + self.guessed
        kinds = kinds.astype(np.min_scalar_type(kinds.max(initial=0)))  # small numbers sort fast
        _, firsts, alike = np.unique(kinds, return_index=True, return_counts=True)
        few = Cut(self.position.only(firsts), self.truths[firsts], self.guessed[firsts])
        step = max(1, _PAIRS_AT_ONCE // (len(firsts) + 1))
        chunks = (answers[at : at + step] for at in range(0, len(answers) or 1, step))
        return np.concatenate([(few.spares(chunk) >= 0) @ alike for chunk in chunks])

    def true_answers(self) -> dict[Answer, int]:
        """Count the candidates by the answers that are no lie for them, in rising order.

        With false marks a candidate has several such answers, and is counted under each.
        """
        scoring = self.position.game.scoring
        announced = self.position.hit and scoring.announces_win and self.guessed.any()
        truths = self.truths[~self.guessed] if announced else self.truths
        numbers, counts = np.unique(scoring.shown(truths), return_counts=True)
        times = dict(zip(numbers.tolist(), counts.tolist(), strict=True))
        given = {scoring.score_of(number): times[number] for number in scoring.in_order(times)}
        return given | {scoring.win: 1} if announced else given

    def answers(self, *, lies: bool) -> Sequence[Answer]:
        """Return the answers that a codemaker can choose from, an announced win aside.

        With `lies`, any answer that is left out leaves the same position as one that is not.
        Some may leave no candidate. Raises LimitReached if there are too many.
        """
        game, scoring = self.position.game, self.position.game.scoring
        # False marks show most of a short list of answers, and one list for all is tabulated once.
        most_shown = scoring.ways > 1 and scoring.top**2 < _MOST_TABULATED
        if most_shown or (lies and not game.liar.plain):
            return _every_answer(game.liar)
        shown = set(scoring.shown(self.truths).ravel().tolist())
        true = [_score_of(scoring, number) for number in scoring.in_order(shown)]
        return true + scoring.untrue(true) if lies else true


def fewest_listed_lies(board: Board, budget: Budget | None = None) -> int:
    """Return the fewest lies that explain a board, or if none do, the fewest that it allows."""
    most = max(len(board.clues), board.min_lies)
    told = most - Position.of(board.with_lies(most), budget).spare
    return int(told.min()) if len(told) else board.min_lies


def inseparable_error(ending: Ending, cause: str) -> InputError:
    return InputError(
        f"no number of guesses suffices under {ending}: {cause}",
        cures=[Cure("ending", Ending.HIT, "if a win is announced")],
    )


class _Effects:
    """What some answers do to a candidate, whatever the guess and the position.

    Under `hit`, `rules_out[answer, 1]` is for the code that was guessed, and `[answer, 0]` for
    any other.
    """

    def __init__(self, liar: Liar, answers: Sequence[Answer], trusted: bool) -> None:
        self._liar, self._trusted, scoring = liar, trusted, liar.scoring
        self._parts = scoring.parts(answers)[:, :, None]
        wins = np.array([scoring.is_win(answer) for answer in answers], bool)
        tells = np.array([scoring.tells_win(answer) for answer in answers], bool)
        self.rules_out = np.column_stack([tells & wins, tells & ~wins])
        self._table: Spare | None = None
        if (scoring.top + 1) * max(len(answers), 1) < _MOST_TABULATED:
            self._table = self.costs(np.arange(scoring.top + 1, dtype=np.uint16))

    def costs(self, truths: AnswerNumbers) -> Spare:
        """Return the lies that each answer costs, by [answer, candidate]."""
        if self._table is not None:
            return self._table.take(truths, axis=1)
        costs = self._liar.costs(self._liar.scoring.slips(self._parts, truths))
        return np.minimum(costs, 1) * BARRED if self._trusted else costs


_effects = lru_cache(maxsize=1024)(_Effects)


@lru_cache(maxsize=4096)
def _score_of(scoring: Scoring, number: int) -> Answer:
    return scoring.score_of(number)


@lru_cache(maxsize=8)
def _every_answer(liar: Liar) -> tuple[Answer, ...]:
    return tuple(liar.every_answer())
