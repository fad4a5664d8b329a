"""A rule that ranks guesses, as a player of word games needs it.

In hard mode it ranks only the guesses that are allowed. Those depend on the rows and not just on
the position, so the plan carries the rows' demands along. With a dictionary, it plays the
commonest of the candidates that rank alike.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from cpmind.errors import Cure, InputError
from cpmind.rules import Answer, Board, Clue, Code
from cpmind.rules.hard import Demands
from cpmind.rules.wider import commonness
from cpmind.space.codes import Codes, Indices
from cpmind.space.position import Position
from cpmind.space.space import can_list, space_of
from cpmind.strategy.greedy.choice import MAX_QUICK_PAIRS, Choice, Quick, Ranked
from cpmind.strategy.greedy.ranking import SQUARES, TIE, costs, first_best
from cpmind.support import Budget

_FEW = 50  # candidates: among more, ties are rare


def for_words(choice: Choice, board: Board, *, by_default: bool) -> Choice:
    """A rule that was asked for by name keeps its published way of breaking ties."""
    game = board.game
    counts = commonness(game) if by_default else {}
    if not (isinstance(choice, Quick | Ranked) and can_list(game) and (game.hard or counts)):
        return choice
    demands = Demands().after(board.clues) if game.hard else None
    return _WordChoice(choice, space_of(game).guesses, demands, counts)


@dataclass(frozen=True)
class _WordChoice(Choice):
    rule: Quick | Ranked
    guesses: Codes
    demands: Demands | None
    counts: Mapping[Code, int] = field(compare=False)

    def after(self, guess: int, answer: Answer) -> "_WordChoice":
        if self.demands is None:
            return self
        return replace(self, demands=self.demands.after([Clue(self.guesses.code(guess), answer)]))

    def key(self, position: Position) -> Hashable:
        return position.key, self.demands

    def guess(self, position: Position, budget: Budget) -> int:
        allowed = self._allowed()
        own = np.isin(position.candidates, allowed)
        if not own.any():
            cause = "hard mode bars every code that fits, by a mark that would be false"
            raise InputError(cause, cures=[Cure("no_hard")])
        likeliest = position.candidates[own & (position.spare == position.spare[own].max())]
        if len(allowed) == len(self.guesses):
            best = self.rule.guess(position, budget)
        else:
            best = self._best_of(likeliest, position.candidates[own], allowed, position, budget)
        if not (self.counts and len(position) <= _FEW and best in likeliest):
            return best
        cost = costs(SQUARES, likeliest, position, budget)
        alike = likeliest[cost <= cost[likeliest == best] + TIE].tolist()
        return int(max(alike, key=lambda it: self.counts.get(self.guesses.code(it), 0)))

    def _allowed(self) -> Indices:
        greens, least = self.demands or Demands()
        guesses, allowed = self.guesses, np.ones(len(self.guesses), bool)
        number = {symbol: at for at, symbol in enumerate(guesses.game.symbols)}
        for place, symbol in greens:
            allowed &= guesses.places[place - 1] == number.get(symbol, len(number))
        for symbol, times in least:
            allowed &= symbol in number and guesses.counts[number[symbol]] >= times
        return np.flatnonzero(allowed)

    def _best_of(
        self, likeliest: Indices, own: Indices, allowed: Indices, position: Position, budget: Budget
    ) -> int:
        """Among equals a candidate comes first. The default rule ranks only so many pairs."""
        others = own[:0] if self.rule.candidates_only else np.setdiff1d(allowed, own)
        guesses = np.concatenate([likeliest, np.setdiff1d(own, likeliest), others])
        if isinstance(self.rule, Quick):
            guesses = guesses[: max(MAX_QUICK_PAIRS // len(position), 1)]
        ranking = self.rule.ranking if isinstance(self.rule, Ranked) else SQUARES
        cost = costs(ranking, guesses[: 1 if len(position) <= 2 else None], position, budget)
        return int(guesses[first_best(cost, TIE * len(position))])
