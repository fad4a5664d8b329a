"""Playing a strategy move by move, with the moves that its graph leaves to the lemmas."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpmind.certificate.model import NO_NODE, Certificate, Strategy
from cpmind.errors import InputError
from cpmind.rules import Answer, Board, Code, Ending
from cpmind.rules.lies import Lemma
from cpmind.space.position import Position

_FINISHERS_AT_ONCE = 64


@dataclass(frozen=True)
class NextGuess:
    """The next guess, and the most guesses left, this one included."""

    guess: Code
    guarantee: int
    is_candidate: bool


@dataclass(frozen=True, eq=False)
class Cursor:
    """A point in a game. `node` was checked for `planned`, and `position` is a part of that."""

    strategy: Strategy
    left: int
    node: int
    position: Position
    planned: Position
    last: int | None = None

    @classmethod
    def start(
        cls, certificate: Certificate, ending: Ending | None = None, board: Board | None = None
    ) -> "Cursor":
        """Stand at the start of the game, or after the rows of `board`, the certificate's own."""
        game, strategy, proved = certificate.game, certificate.evidence, certificate.ending
        ending = proved if ending is None else ending
        depth = proved.depth_under(ending, certificate.depth, game.lies)
        needs_wins = proved is Ending.HIT is not ending and not game.scoring.self_parting
        if not isinstance(strategy, Strategy) or depth is None or needs_wins:
            raise InputError(f"this certificate holds no strategy to follow under {ending}")
        if certificate.board != board:
            where = "the start of the game" if certificate.board is None else "its own board"
            raise InputError(f"this certificate's strategy can be followed only from {where}")
        planned = Position.of(certificate.start)
        position, last = replace(planned, ending=ending), None
        if len(position) == 1 and has_played(certificate.start, position.codes.code(0)):
            last = position.likeliest
        return cls(strategy, depth, len(strategy.guesses) - 1, position, planned, last)

    @cached_property
    def guess(self) -> int | None:
        """The number of the next guess, or None if the game is over or no candidate is left."""
        position = self.position
        if len(position) > 1 and self.node != NO_NODE:
            return int(self.strategy.guesses[self.node])
        if len(position) > 1:
            return position.likeliest if self.planned.hit else finisher_for(self.strategy, position)
        if not position.ending.closing or position.candidates.tolist() in ([], [self.last]):
            return None
        return position.likeliest

    @cached_property
    def move(self) -> NextGuess | None:
        if (guess := self.guess) is None:
            return None
        is_candidate = self.position.game.guessable and guess in self.position.candidates
        return NextGuess(self.position.space.code(guess), self._guarantee(), is_candidate)

    def after(self, score: Answer) -> "Cursor":
        """Return the point after an answer to `guess`, even one that no code gives."""
        if (guess := self.guess) is None:
            raise InputError("the strategy has no guess here to answer")
        position = self.position.cut(guess).after(score)
        node, planned = self.node, position
        if len(position) > 1 and not self._repeats:
            node, planned = self._descend(guess, score)
        left = self.left - 1
        return replace(self, left=left, node=node, position=position, planned=planned, last=guess)

    @property
    def _repeats(self) -> bool:
        return self.node == NO_NODE or bool(self.strategy.repeats[self.node])

    def _guarantee(self) -> int:
        if len(self.position) == 1:
            return 1
        if self._repeats:
            position = self.position
            in_turn = self.node == NO_NODE and self.planned.hit
            return len(position) if in_turn else position.pair_rounds + position.ending.closing
        return self.left

    def _descend(self, guess: int, score: Answer) -> tuple[int, Position]:
        branches, cut = branches_of(self.strategy, self.node), self.planned.cut(guess)
        stands_in = score not in branches and self.planned.obeys(Lemma.SUBPOSITION)
        if stands_in and score not in (given := cut.true_answers()):
            # Lemma 1: the plan for any true answer serves, and the rarest leaves the least to do.
            if self.planned.hit:
                given.pop(self.planned.game.scoring.win, None)
            score = min(given, key=given.__getitem__)
        return branches.get(score, NO_NODE), cut.after(score)


def has_played(board: Board, secret: Code) -> bool:
    """Whether the rows have played the only candidate, as the board's ending asks."""
    if board.ending is Ending.HIT:
        return any(board.game.scoring.is_win(clue.score) for clue in board.clues)
    return any(clue.guess == secret for clue in board.clues[-1:])


def finisher_for(strategy: Strategy, position: Position) -> int | None:
    """Return the first of the strategy's finishers that gives every candidate another answer."""
    for first in range(0, len(strategy.finishers), _FINISHERS_AT_ONCE):
        guesses = strategy.finishers[first : first + _FINISHERS_AT_ONCE].astype(np.intp)
        truths = np.sort(position.space.guesses[guesses].answers_from(position.codes))
        if (apart := (truths[:, 1:] != truths[:, :-1]).all(axis=1)).any():
            return int(guesses[apart.argmax()])
    return None


def branches_of(strategy: Strategy, node: int) -> dict[Answer, int]:
    span = slice(strategy.starts[node], strategy.starts[node + 1])
    scores = (strategy.answers[answer] for answer in strategy.branch_answers[span].tolist())
    return dict(zip(scores, strategy.branch_targets[span].tolist(), strict=True))
