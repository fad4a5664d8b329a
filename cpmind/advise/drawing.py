"""Drawing candidates of a game that is too large to list, by local search.

A *walker* is a code that changes a peg or swaps two at each step. Its *miss* is how far the rows
are off for it, apart from those that it may take for lies, so a candidate has none. By Metropolis's
rule, a step that raises the miss by 1 is taken with chance exp(-coldness), and one that needs
another lie with chance 1 / LIE_ODDS. At any coldness, then, a walker in the long run stays
on each candidate in proportion to its weight. The walkers are looked at after a fixed number of
such stays, and these are the draws.

Cold walkers stay where they are, and hot ones seldom fit. So between rounds the coldness is set to
where they fit for a small share of the time. Work is counted in steps, so a seed fixes the draws.

A walk may overlook candidates, and proves nothing. What it draws is scored again.
"""

from __future__ import annotations  # so that numpy.random is loaded only when it is used

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from cpmind.errors import LimitReached
from cpmind.model.conditions import ANY, Conditions
from cpmind.space.codes import CodeRows
from cpmind.space.position import Spare
from cpmind.space.sample import LIE_ODDS, neighbours, random_codes
from cpmind.strategy.greedy.climb import sample_size
from cpmind.support import Budget

_WARM_UP = 2  # rounds, whose draws still depend on the start
_ROUNDS, _ROUNDS_IF_SCARCE, _ROUNDS_IF_NONE = 8, 16, 40
_COLDEST = 2.3  # past this, walkers that do not fit are too slow to find a code that does
_WALKERS, _ARRAY_WALKERS = 32, 128
_FITTING, _ARRAY_FITTING = 0.03, 0.15  # shares of the time


class Draws(NamedTuple):
    codes: CodeRows
    """Candidates, each as often as it was drawn."""
    spare: Spare
    near: CodeRows
    """Where the walkers stood after each round. Most of these codes just miss."""
    coldness: float


class _Walk(NamedTuple):
    run: Callable[[int, float, int, np.random.Generator], CodeRows]
    codes: CodeRows  # which `run` changes in place
    steps: int  # of all walkers in a round
    fitting: float


def draw(
    conditions: Conditions,
    starts: CodeRows,
    coldness: float,
    dice: np.random.Generator,
    budget: Budget,
) -> Draws:
    """Walk from some `starts`, or else from anywhere. At the deadline, return what is drawn."""
    game, size = conditions.game, sample_size(conditions.game)
    if not (conditions.clues or conditions.min_lies) and conditions.allowed.all():
        codes = random_codes(game, size, dice)  # so an opening does not wait for numba
        return Draws(codes, np.full(size, game.lies, np.int32), codes[:0], coldness)
    if not len(starts):
        starts = random_codes(game, _ARRAY_WALKERS, dice)
    starts = starts[dice.integers(len(starts), size=_ARRAY_WALKERS)]
    walk = _compiled(conditions, starts, dice, budget) or _in_arrays(conditions, starts)
    gap = math.ceil(walk.steps * walk.fitting * (_ROUNDS - _WARM_UP) / (1.5 * size))
    found, near, drawn = [starts[:0]], [starts[:0]], 0
    for done in range(_ROUNDS_IF_NONE):
        rounds = _ROUNDS if 4 * drawn >= size else _ROUNDS_IF_SCARCE if drawn else _ROUNDS_IF_NONE
        if done >= rounds or budget.expired:
            break
        budget.report("drawing candidates")
        codes = walk.run(math.ceil(walk.steps / len(walk.codes)), coldness, gap, dice)
        shortfall = math.log(walk.fitting * walk.steps / (len(codes) * gap or 1))
        coldness = min(max(coldness + 0.1 * min(shortfall, 4), 0), _COLDEST)
        if done >= _WARM_UP:
            found.append(_fitting(conditions, dice.permutation(codes)[: size // 3]))
            near.append(walk.codes.copy())
            drawn += len(found[-1])
    codes = dice.permutation(np.concatenate(found))[:size]
    spare = game.lies - conditions.rows.wrong(codes).sum(axis=1, dtype=np.int32)
    return Draws(codes, spare, np.concatenate(near), coldness)


def _fitting(conditions: Conditions, codes: CodeRows) -> CodeRows:
    fit = conditions.rows_fit(codes, conditions.rows.slips(codes), ANY)
    fit &= conditions.allowed[np.arange(codes.shape[1]), codes].all(axis=1)
    fit &= np.array([tuple(it) not in conditions.excluded for it in codes.tolist()], bool)
    return codes[fit]


def _compiled(
    conditions: Conditions, starts: CodeRows, dice: np.random.Generator, budget: Budget
) -> _Walk | None:
    """Return None if the kernel does not take the equations, or is not compiled in time."""
    game = conditions.game
    if game.scoring.lists_codes or (game.scoring.built_in and game.scoring.worths is None):
        return None
    from cpmind.strategy.greedy.walk import walk, walkers_at
    from cpmind.strategy.runtime.jit import compiling_within

    if (walkers := walkers_at(starts[:_WALKERS], conditions)) is not None:
        with suppress(LimitReached), compiling_within(budget.at_most(budget.remaining * 0.75)):
            walk(walkers, 0, 0, 1, dice)
            steps = min(max(800 * game.pegs * len(game.symbols), 100_000), 300_000)
            return _Walk(partial(walk, walkers), walkers.codes, steps, _FITTING)
    return None


def _in_arrays(conditions: Conditions, starts: CodeRows) -> _Walk:
    """Any feedback walks by its array form, some hundred times more slowly."""
    game = conditions.game
    walkers = starts[:_WALKERS] if game.scoring.calls_user else starts
    scores = 10_000 if game.scoring.calls_user else 500_000 // game.pegs  # in a round
    steps = min(scores // max(len(conditions.clues), 1), 8_000)

    def run(steps: int, coldness: float, gap: int, dice: np.random.Generator) -> CodeRows:
        (miss, lies), stays = _misses(conditions, walkers), []
        for _ in range(steps):
            new_miss, new_lies = _misses(conditions, moved := neighbours(game, walkers, dice))
            rise = coldness * (new_miss - miss) + math.log(LIE_ODDS) * (new_lies - lies)
            go = rise < dice.exponential(size=len(rise))
            walkers[go], miss[go], lies[go] = moved[go], new_miss[go], new_lies[go]
            stays.append(walkers[miss == 0])
        return dice.permutation(np.concatenate(stays))[gap - 1 :: gap]

    return _Walk(run, walkers, steps, _ARRAY_FITTING)


def _misses(conditions: Conditions, codes: CodeRows) -> tuple[Spare, Spare]:
    """Return each code's miss, and its lies. These are the rows that are furthest off."""
    game, slips = conditions.game, conditions.rows.slips(codes)
    excusable = np.minimum(slips, conditions.largest_slip)
    excusable[:, list(conditions.trusted)] = 0
    excused = np.sort(excusable)[:, ::-1][:, : game.lies]
    lies = np.count_nonzero(excused, axis=1)
    barred = ~conditions.allowed[np.arange(game.pegs), codes]
    miss = slips.sum(axis=1) - excused.sum(axis=1) + 2 * barred.sum(axis=1)
    return miss + np.maximum(conditions.min_lies - lies, 0), lies
