"""A codebreaker as one plan for a whole game, which a playout can walk."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from cpmind.advise.codebreakers import Codebreaker, next_guess
from cpmind.advise.picks import Pick
from cpmind.advise.rules import Rule
from cpmind.rules import Answer, Board, Code
from cpmind.rules.hard import refuse_hard_lies
from cpmind.space.position import Position
from cpmind.space.space import can_list, space_of
from cpmind.strategy.greedy.choice import Choice, GivenFirst
from cpmind.strategy.greedy.playout import Policy
from cpmind.support import Budget


@dataclass(frozen=True)
class WholeGame:
    """For the rule `optimal`: whether the plan is proved best, or else why not."""

    breaker: Codebreaker
    plan: Policy
    optimal: bool | None = None
    reason: str | None = None

    def opening(self, budget: Budget) -> Code:
        return next_guess(self.breaker, _empty(self.breaker), budget)


def whole_game(breaker: Codebreaker, budget: Budget) -> WholeGame:
    board, game = _empty(breaker), breaker.game
    refuse_hard_lies(game)
    if breaker.own or breaker.rule == Rule.CONSISTENT or not can_list(game):
        return WholeGame(breaker, _Asking(breaker, board))
    if breaker.rule == Rule.OPTIMAL:
        # The other half is for playing the strategy.
        return _searched(breaker, budget.at_most(budget.remaining / 2))
    plan = breaker.plan(board)
    if breaker.first is not None and isinstance(plan, Choice):
        plan = GivenFirst(space_of(game).index(breaker.first), plan)
    return WholeGame(breaker, plan)


def _searched(breaker: Codebreaker, budget: Budget) -> WholeGame:
    """Search once for a strategy with the least worst case, and not again in every position."""
    board, first = _empty(breaker), breaker.first
    start = Position.of(board)
    if first is None:
        pick = breaker.pick(board, budget)
        assert pick is not None
        plan = pick.plan or breaker.plan(board)
        breaker.keep_to(plan)
        return WholeGame(breaker, plan, pick.optimal, pick.reason)
    cut, picks = start.cut(first), dict[Answer, tuple[Board, Pick]]()
    for answer in cut.answers(lies=bool(board.game.lies)):
        if len(position := cut.after(answer)) > 1:
            following = board.with_clue(first, answer)
            picks[answer] = following, breaker.unsearched(following, position, budget)
    best = breaker.optimiser.least(list(picks.values()), budget) if picks else []
    plans = {answer: pick.plan for answer, pick in zip(picks, best, strict=True) if pick.plan}
    # All the scores that no code gives leave one position.
    otherwise = plans.get(board.game.scoring.never_true, breaker.choice)
    breaker.keep_to(opening := _Branching(start.space.index(first), plans, otherwise))
    reason = next((pick.reason for pick in best if pick.reason), None)
    return WholeGame(breaker, opening, reason is None, reason)


def _empty(breaker: Codebreaker) -> Board:
    return Board(breaker.game, ending=breaker.ending)


@dataclass(frozen=True)
class _Branching(Policy):
    """A guess that is given, and then a plan for each answer."""

    first: int
    plans: Mapping[Answer, Policy]
    otherwise: Policy

    def guess(self, position: Position, budget: Budget) -> int:
        return self.first

    def after(self, guess: int, answer: Answer) -> Policy:
        return self.plans.get(answer, self.otherwise)

    def lies(self, position: Position) -> Sequence[Answer]:
        return ()

    def key(self, position: Position) -> Hashable:
        return "opening"


@dataclass(frozen=True)
class _Asking(Policy):
    """The plan of a codebreaker whose guess depends on the rows, and not just on the position."""

    breaker: Codebreaker
    board: Board

    def guess(self, position: Position, budget: Budget) -> int:
        return position.space.index(next_guess(self.breaker, self.board, budget))

    def after(self, guess: int, answer: Answer) -> Policy:
        code = space_of(self.board.game).code(guess)
        scoring = self.board.game.scoring
        if self.board.ending == "hit" and scoring.under_hit(code, answer) != answer:
            answer = scoring.never_true  # a board would read this lie as the win
        return replace(self, board=self.board.with_clue(code, answer))

    def lies(self, position: Position) -> Sequence[Answer]:
        """A function may treat two lies differently, even if they leave the same position."""
        return position.game.scoring.within_reach(0) if self.breaker.own else ()

    def key(self, position: Position) -> Hashable:
        return self.board.clues
