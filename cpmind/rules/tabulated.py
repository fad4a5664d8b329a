"""A feedback of one's own, written out: each secret's true answer to each guess.

The searches and the checker read this in place of the function, and a certificate holds it.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import fields
from weakref import WeakKeyDictionary

import numpy as np

from cpmind.rules.feedback.own import OWN, OwnFeedback
from cpmind.rules.feedback.scoring import AnswerNumbers, Planes, Scoring
from cpmind.rules.game import Game
from cpmind.rules.scores import Code, Reply
from cpmind.support import Budget

_PAIRS_AT_ONCE = 50_000


class Tabulated(OwnFeedback):
    """`cells[guess, secret]` is an index of `replies`. The first guesses are the secrets."""

    name = OWN

    def __init__(self, guesses: Sequence[Code], replies: Sequence[str], cells: AnswerNumbers):
        self.replies, self.cells = tuple(map(Reply, replies)), cells.astype("<u2")
        self.numbers = {guess: number for number, guess in enumerate(guesses)}
        names = json.dumps([guesses, replies]).encode()
        self.digest = hashlib.sha256(names + self.cells.tobytes()).hexdigest()

    def score(self, secret: Code, guess: Code) -> str:
        return self.replies[int(self.cells[self.numbers[guess], self.numbers[secret]])]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tabulated) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)


_known: WeakKeyDictionary[Scoring, Tabulated] = WeakKeyDictionary()


def tabulated(game: Game, budget: Budget | None = None) -> Tabulated:
    """Return the answers of a game with a feedback of one's own, in the order of their text."""
    if game.scoring not in _known:
        guesses, given = list(game.guesses()), game.feedback
        if isinstance(given, Tabulated):  # which may have the guesses of a board's rows too
            cells, named = given.cells[: len(guesses)], given.replies.__getitem__
        else:
            cells, named = _scored(game, guesses, budget or Budget()), game.scoring.score_of  # type: ignore[assignment]
        used = sorted(np.flatnonzero(np.bincount(cells.ravel())).tolist(), key=named)
        ranks = np.zeros(max(used) + 1, np.uint16)
        ranks[used] = range(len(used))
        _known[game.scoring] = Tabulated(guesses, list(map(named, used)), ranks[cells])
    return _known[game.scoring]


def tabulate(game: Game, budget: Budget) -> None:
    """Ask a feedback of one's own for all its answers now, while the time can be watched."""
    if isinstance(game.feedback, OwnFeedback):
        tabulated(game, budget)


def _scored(game: Game, guesses: list[Code], budget: Budget) -> AnswerNumbers:
    numbers = {symbol: number for number, symbol in enumerate(game.symbols)}
    places = np.array([[numbers[symbol] for symbol in guess] for guess in guesses], np.uint8).T
    secrets, step = Planes(places[:, : game.size], places[:0]), 1 + _PAIRS_AT_ONCE // game.size
    cells = np.empty((len(guesses), game.size), np.uint16)
    for at in range(0, len(guesses), step):
        budget.check()
        budget.report(f"asking {game.feedback} about every pair of codes", at / len(guesses))
        played = Planes(places[:, at : at + step, None], places[:0])
        cells[at : at + step] = game.scoring.answers(played, secrets)
    return cells


def answers_digest(game: Game) -> str:
    """Tell games of one's own apart, by their names and their answers."""
    return (game.table or tabulated(game)).digest


def same_game(theirs: Game, ours: Game, rows: Sequence[Code] = ()) -> bool:
    """Whether two games are one, if only by their answers: to every guess, and to some `rows`.

    The rows and columns of a table may come in any order.
    """
    if theirs == ours or theirs.lies != ours.lies:
        return theirs == ours
    if (a := theirs.table) and (b := ours.table):
        if ({*a.secrets}, {*a.questions}, a.replies) != ({*b.secrets}, {*b.questions}, b.replies):
            return False
        order = np.ix_([b.rows[it] for it in a.secrets], [b.columns[it] for it in a.questions])
        return bool((b.array[order] == a.array).all())
    shape = [it.name for it in fields(Game) if it.name != "feedback"]
    return (
        all(isinstance(it.feedback, OwnFeedback) for it in (theirs, ours))
        and all(getattr(theirs, name) == getattr(ours, name) for name in shape)
        and tabulated(theirs) == tabulated(ours)
        and all(theirs.score(it, row) == ours.score(it, row) for row in rows for it in ours.codes())
    )
