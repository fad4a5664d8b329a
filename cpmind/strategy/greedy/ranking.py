"""The rules that rank guesses by the parts that they cut the candidates into.

A part holds the candidates for which one answer is no lie. With false marks a candidate has
several such answers, so the parts overlap. A win that is announced leaves no part.

A part's size is the total weight of its candidates. With no lies each weighs 1, and the rules are
the published ones. With lies, a candidate weighs SPARE_LIE_WEIGHT times more for each spare lie,
as it does, roughly, in the pigeonhole bound. Among the best guesses the candidate with the most
spare lies is played, and then the first in lexicographic order.

A guess is never played if one of its parts holds all the candidates. So each answer costs some
candidate a spare lie or its place, and no rule can go round in circles.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cpmind.errors import Cure, InputError, LimitReached
from cpmind.rules import Game
from cpmind.rules.feedback.scoring import AnswerNumbers, shown_table
from cpmind.space.codes import Indices
from cpmind.space.position import Position, Spare
from cpmind.space.sample import Sample
from cpmind.space.symmetry import distinct_guesses
from cpmind.support import Budget

SPARE_LIE_WEIGHT = 8.0
TIE = 1e-9  # as a share of the total weight, so for `entropy` in bits

_PAIRS_AT_ONCE = 1 << 18
_PAIRS_WORTH_SYMMETRY = 1 << 21
_PAIRS_WORTH_PROGRESS = 1 << 28
_GUESSES_WORTH_SCANNING = 2000
_MOST_SCANNED = 1 << 28  # pairs of a secret and a guess, each of which takes a byte
_WAYS_SCANNED = 10  # to choose false marks, as in Fibble: so few add little to a ranking
_MOST_COUNTED = 3**6  # answers: past it, a guess gives few of those that there are
_MOST_SORTED = 1 << 23  # answers of one guess: about a second's work
_MOST_SYMMETRIC = 16  # pegs or symbols: past it, listing the symmetries costs too much

Sizes = NDArray[np.float64]


@dataclass(frozen=True)
class Ranking:
    """The cost of a part, from its size and its heaviest candidate, and how costs add up.

    A part never costs less for gaining a candidate, nor less than its candidates do alone.
    """

    part_cost: Callable[[Sizes, Sizes], Sizes]
    combine: np.ufunc = np.add


MINIMAX = Ranking(lambda size, _: size, np.maximum)
SQUARES = Ranking(lambda size, _: size * size)
ENTROPY = Ranking(lambda size, _: size * np.log2(size + (size == 0)))
PARTS = Ranking(lambda size, heaviest: size - heaviest)


def kernels_fit(game: Game) -> bool:
    """Whether blocks.py can score the game: by two counts or one, in a byte, with its symmetry."""
    counted = game.symmetric and game.scoring.worths is not None and not game.scoring.announces_win
    return counted and game.scoring.top < np.iinfo(np.uint8).max and len(game.symbols) < 63


def score_work(game: Game) -> int:
    """Return about how many times longer than in Mastermind it takes to rank by one score."""
    scoring = game.scoring
    if scoring.calls_user:
        return 4 * game.pegs
    if scoring.top >= _MOST_COUNTED and scoring.worths is None:  # its answers are sorted
        return 16 * scoring.ways
    return scoring.ways if scoring.ways > _WAYS_SCANNED else 1


def weights(spare: Spare) -> Sizes:
    """Return the weight of each candidate; the heaviest weigh 1."""
    with np.errstate(under="ignore"):
        weight: Sizes = np.power(SPARE_LIE_WEIGHT, spare - spare.max(), dtype=np.float64)
    return weight


def weights_of(position: Position) -> Sizes:
    """A code of a sample weighs as much as the candidates that it stands for."""
    if isinstance(space := position.space, Sample) and space.weight is not None:
        return space.weight[position.candidates]
    return weights(position.spare)


def ideal_cost(ranking: Ranking, position: Position) -> float:
    """Return the cost of a guess that gives each candidate parts of its own."""
    alone = np.tile(weights_of(position), position.game.scoring.ways)
    return float(ranking.combine.reduce(ranking.part_cost(alone, alone)))


def tells(guess: int, position: Position) -> bool:
    truths = position.cut(guess).truths
    return position.hit or bool((truths != truths[0]).any())


def telling(candidate: int, position: Position) -> int:
    """Return the candidate that a rule plays, unless the rule would play it for ever."""
    if position.candidates_tell or len(position) == 1:
        return candidate
    if position.game.guessable and tells(candidate, position):
        return candidate
    cause = "the rule plays only candidates, and in this game they do not tell each other apart"
    raise InputError(cause, cures=[Cure("rule", "auto")])


def best_guess(
    ranking: Ranking, position: Position, budget: Budget, *, candidates_only: bool = False
) -> int:
    """Return the number of the guess that the rule plays in a position that is not empty."""
    if len(position) <= (2 if position.candidates_tell else 1):
        return position.likeliest
    if not position.candidates_tell or _worth_scanning(position):
        best = best_guesses(ranking, position, 1, budget, candidates_only=candidates_only)
        return int(best[0]) if len(best) else telling(position.likeliest, position)
    own = _likeliest_first(position)
    distinct = _distinct(position, budget)
    if distinct is not None:
        own = own[np.isin(own, distinct)]
    tie = TIE * weights(position.spare).sum()
    own_costs = costs(ranking, own, position, budget)
    if candidates_only or own_costs.min() <= ideal_cost(ranking, position) + tie:
        return int(own[first_best(own_costs, tie)])
    others = np.arange(len(position.space.guesses)) if distinct is None else distinct
    other_costs = costs(ranking, others, position, budget)
    if own_costs.min() <= other_costs.min() + tie:
        return int(own[first_best(own_costs, tie)])
    return int(others[first_best(other_costs, tie)])


def best_guesses(
    ranking: Ranking, position: Position, count: int, budget: Budget, *, candidates_only: bool
) -> Indices:
    """Return the `count` best guesses, the best first, less those that may tell nothing."""
    guesses = _likeliest_first(position)
    if not candidates_only:
        guesses = np.concatenate([guesses, np.flatnonzero(position.by_guess() < 0)])
    if _worth_scanning(position):
        from cpmind.strategy.greedy.scan import cheapest

        sizes = np.arange(len(position) + 1.0)
        part_costs = ranking.part_cost(sizes, np.minimum(sizes, 1))
        largest = ranking.combine is np.maximum
        tie = TIE * len(position)
        return cheapest(position, guesses, count, part_costs, largest, tie, budget)
    cost = costs(ranking, guesses, position, budget)
    return guesses[np.argsort(cost, kind="stable")[: min(count, np.isfinite(cost).sum())]]


def first_best(costs: Sizes, tie: float) -> int:
    return int(np.argmax(costs <= costs.min() + tie))


def costs(ranking: Ranking, guesses: Indices, position: Position, budget: Budget) -> Sizes:
    """Return the cost of each guess. It is infinite if one part holds all the candidates."""
    scoring, weight = position.game.scoring, weights_of(position)
    classes = [(float(each), np.flatnonzero(weight == each)) for each in sorted({*weight.tolist()})]
    shown = len(position) * scoring.ways
    counted = scoring.top < _MOST_COUNTED or scoring.worths
    cells = len(position) + scoring.top if counted else 4 * shown
    if not counted and shown > _MOST_SORTED:
        raise LimitReached(f"a guess shows {shown:,} answers here, too many to rank")
    step, result = max(1, _PAIRS_AT_ONCE // cells), np.empty(len(guesses))
    for start in range(0, len(guesses), step):
        budget.check()
        if len(guesses) * len(position) > _PAIRS_WORTH_PROGRESS:
            budget.report(f"ranking {len(guesses):,} guesses", start / len(guesses))
        counts = _counts(guesses[start : start + step], position, [which for _, which in classes])
        members = next(counts)
        sizes: Sizes = np.multiply(classes[0][0], members)
        heaviest: Sizes = np.minimum(sizes, classes[0][0])
        for (each, _), count in zip(classes[1:], counts, strict=True):
            sizes += each * count
            members += count
            heaviest[count > 0] = each
        cost = ranking.combine.reduce(ranking.part_cost(sizes, heaviest))
        result[start : start + step] = np.where(members.max(axis=0) < len(position), cost, np.inf)
    return result


def _counts(guesses: Indices, position: Position, classes: list[Indices]) -> Iterator[Indices]:
    """Yield, for each class of candidates, how many of them each part holds, by [part, guess]."""
    scoring, played = position.game.scoring, position.space.guesses[guesses]
    parts = scoring.top + 1
    answers: NDArray[np.integer]
    # numpy is quick along the last axis, so the longer list goes there.
    if len(position) < len(guesses):
        answers = position.codes.answers_to(played)[None]
    else:
        answers = played.answers_from(position.codes).T[None]
    if scoring.top >= _MOST_COUNTED:
        answers = answers if scoring.worths else _renumbered(scoring.shown(answers[0]))
        parts = int(answers.max()) + 1
    cells = answers * np.intp(len(guesses))
    cells += np.arange(len(guesses))
    beyond = parts * len(guesses)
    if position.hit and scoring.announces_win:
        cells[:, position.candidates[:, None] == guesses] = beyond
    for which in classes:
        own = cells if len(classes) == 1 else cells[:, which]
        counts = np.bincount(own.ravel("K"), minlength=beyond)[:beyond].reshape(parts, -1)
        if scoring.ways > len(answers):  # showing is mutual: a shows as b if b shows as a
            counts = counts[shown_table(scoring)].sum(axis=0)
        yield counts


def _renumbered(answers: AnswerNumbers) -> Indices:
    """Number the answers of each guess, which is the last axis, from 0 with no gaps."""
    flat = answers.reshape(-1, answers.shape[-1])
    order = flat.argsort(axis=0)
    rising = np.take_along_axis(flat, order, axis=0)
    numbers = np.zeros(flat.shape, np.intp)
    np.put_along_axis(numbers, order[1:], (rising[1:] != rising[:-1]).cumsum(axis=0), axis=0)
    return numbers.reshape(answers.shape)


def _likeliest_first(position: Position) -> Indices:
    """Return the candidates as guesses: none, unless every secret can be guessed."""
    order = np.argsort(-position.spare, kind="stable")
    return position.candidates[order if position.game.guessable else order[:0]]


def _worth_scanning(position: Position) -> bool:
    """Whether scan.py can rank the guesses, and repays the loading of numba."""
    space = position.space
    return (
        not space.symmetric
        and space.game.guessable
        and len(space.guesses) >= _GUESSES_WORTH_SCANNING
        and space.size * len(space.guesses) <= _MOST_SCANNED
        and space.game.scoring.top <= np.iinfo(np.uint8).max
        and position.spare.min() == position.spare.max()
    )


def _distinct(position: Position, budget: Budget) -> Indices | None:
    """Return the first guess of each class of lemma 5, or None where ranking all is quicker."""
    small = max(position.game.pegs, len(position.game.symbols)) <= _MOST_SYMMETRIC
    pays = position.space.symmetric and small and position.pairs >= _PAIRS_WORTH_SYMMETRY
    return distinct_guesses(position, budget) if pays else None
