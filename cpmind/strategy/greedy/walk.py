"""The walk of advise/drawing.py, compiled. Importing this loads numba.

It knows no feedback. It takes equations that are sums of pegs and of copies of symbols, one to a
lane, and keeps how far each is off as a byte. A table has a *line* for each peg and each copy, with
what that adds to every equation, so a step takes two lines away from those bytes and adds two.

A walker names the rows that it takes for lies. They are *excused*: their lanes get slack.
"""

from typing import Any, NamedTuple

import numpy as np

from cpmind.model.conditions import Conditions
from cpmind.rules.equations import Copies, Equation, Peg, Sum
from cpmind.space.codes import CodeRows, Indices
from cpmind.space.sample import LIE_ODDS
from cpmind.strategy.runtime.jit import kernel, routine
from cpmind.strategy.runtime.lanes import (
    WIDTH,
    Bytes,
    Lanes,
    least,
    load,
    minus,
    minus_down_to_0,
    store,
    sum_of,
)

_SWAPS, _CYCLE = 40, 64  # of so many steps, some swap two pegs, and one excuses other rows
_SURE = 1 << 24  # a chance of 1
_BARRED_PEG = 4  # the miss of a peg that `fix` or `forbid` rules out


class Walkers(NamedTuple):
    codes: Bytes  # [walker, place]
    counts: Bytes  # [walker, symbol]
    off: Bytes  # [walker, lane]
    slack: Bytes  # [walker, lane]
    lines: Bytes  # [(place, and then copy), symbol, lane], flat
    firsts: Indices  # [row that may be a lie]: its first lane, and at last their end
    repeats: bool
    fewest_lies: int
    most_lies: int
    lie_slack: int


def walkers_at(codes: CodeRows, conditions: Conditions) -> Walkers | None:
    """Return None if the feedback's equations are not such sums."""
    game, scoring = conditions.game, conditions.game.scoring
    barred = [Peg(at + 1, game.symbols[it]) for at, it in np.argwhere(~conditions.allowed).tolist()]
    free, trusted = list[list[Equation]](), [[_BARRED_PEG * Sum.of(barred) == 0]]
    for index, clue in enumerate(conditions.clues):
        if row := scoring.equations(clue.guess, clue.score):
            row = scoring.misses(row) if game.liar.slip_limit else row
            (trusted if index in conditions.trusted else free).append(row)
    equations = [it for row in (*free, *trusted) for it in row]
    numbers = {symbol: number for number, symbol in enumerate(game.symbols)}
    lanes = -(-len(equations) // WIDTH) * WIDTH
    lines = np.zeros((2, game.pegs, len(numbers), lanes), np.uint8)
    off = np.zeros((len(codes), lanes), np.uint8)
    for lane, (summed, value) in enumerate(equations):
        off[:, lane] = (summed.constant - value) % 256
        for factor, term in summed.terms:
            if not isinstance(term, Peg | Copies):
                return None
            if term.symbol in numbers:  # a hole is not
                at = np.s_[1, : term.most] if isinstance(term, Copies) else (0, [term.place - 1])
                lines[*at, numbers[term.symbol], lane] += factor % 256
    counts = np.zeros((len(codes), len(numbers)), np.uint8)
    for place, symbols in enumerate(codes.T):
        held = np.arange(len(codes)), symbols
        off += lines[0, place, symbols] + lines[1, counts[held], symbols]
        counts[held] += 1
    firsts, slack = np.cumsum([0, *map(len, free)]), min(game.liar.slip_limit or 255, 255)
    state = codes.copy(), counts, off, np.zeros_like(off), lines.ravel(), firsts
    return Walkers(*state, game.repeats, conditions.min_lies, min(game.lies, len(free)), slack)


def walk(w: Walkers, steps: int, coldness: float, gap: int, dice: np.random.Generator) -> CodeRows:
    """Move each walker by so many steps. Return every `gap`-th code that met its equations."""
    draws = np.empty((len(w.codes) * steps // gap, w.codes.shape[1]), np.uint8)
    odds = (np.exp(-coldness * np.arange(256)) * _SURE).astype(np.int64)
    seeds = dice.integers(1, 1 << 63, len(w.codes), np.uint64)
    return draws[: _walk_all(w, steps, odds, gap, seeds, draws) // gap]


@kernel
def _walk_all(w: Walkers, steps: int, odds: Indices, gap: int, seeds: Any, draws: Bytes) -> int:
    fitting = 0
    for walker in range(len(seeds)):
        fitting = _walk(w, walker, steps, odds, gap, seeds[walker], draws, fitting)
    return fitting


@routine
def _walk(
    w: Walkers, me: int, steps: int, odds: Indices, gap: int, seed: Any, draws: Bytes, fitting: int
) -> int:
    """`odds[rise]` is the chance of a step that raises the miss. `fitting` counts steps on."""
    code, counts, off, slack = w.codes[me], w.counts[me], w.off[me], w.slack[me]
    pegs, colors, lanes, rows = len(code), len(counts), len(off), len(w.firsts) - 1
    miss, (lies, idle) = _miss(w.lines, off, slack, 0, 0, 0, 0), _excused(w, off, slack)
    for step in range(steps):
        if miss == 0 and not idle:
            fitting += 1
            if fitting % gap == 0:
                for place in range(pegs):
                    draws[fitting // gap - 1, place] = code[place]
        seed ^= seed << np.uint64(13)  # Marsaglia's xorshift
        seed ^= seed >> np.uint64(7)
        seed ^= seed << np.uint64(17)
        bits: Any = np.int64(seed >> np.uint64(8))
        one, two, luck = bits >> 40, bits >> 24 & 0xFFFF, bits & _SURE - 1
        if step % _CYCLE == _CYCLE - 1 and w.most_lies:
            first, second = one * rows >> 16, two * rows >> 15  # half the time, the second is none
            more = _toggle(w, slack, first) + _toggle(w, slack, second)
            after = _miss(w.lines, off, slack, 0, 0, 0, 0)
            chance = (odds[1] / _SURE) ** (after - miss) / LIE_ODDS**more
            if min(lies, w.fewest_lies) <= lies + more <= w.most_lies and luck < chance * _SURE:
                miss, (lies, idle) = after, _excused(w, off, slack)
            else:
                _toggle(w, slack, first)
                _toggle(w, slack, second)
            continue
        place, other, swap = one * pegs >> 16, two * pegs >> 16, step % _CYCLE < _SWAPS
        old: Any = np.int64(code[place])
        new: Any = np.int64(code[other]) if swap else two * colors >> 16
        if old == new or not (swap or w.repeats or counts[new] == 0):
            continue
        a, b = (place * colors + old) * lanes, (place * colors + new) * lanes
        if swap:
            c, d = (other * colors + new) * lanes, (other * colors + old) * lanes
        else:
            c = ((pegs + counts[old] - 1) * colors + old) * lanes
            d = ((pegs + counts[new]) * colors + new) * lanes
        after = _miss(w.lines, off, slack, a, b, c, d)
        if luck < odds[min(max(after - miss, 0), 255)]:
            for at in range(0, lanes, WIDTH):
                store(off, at, _moved(w.lines, off, at, a, b, c, d))
            code[place], miss = new, after
            if swap:
                code[other] = old
            else:
                counts[old] -= 1
                counts[new] += 1
            if miss == 0 and lies:
                lies, idle = _excused(w, off, slack)
    return fitting


@routine
def _toggle(w: Walkers, slack: Bytes, row: int) -> int:
    """Excuse a row, or no longer do so. Return the change in the number of lies."""
    if row >= len(w.firsts) - 1:
        return 0
    was = slack[w.firsts[row]] > 0
    for lane in range(w.firsts[row], w.firsts[row + 1]):
        slack[lane] = 0 if was else w.lie_slack
    return -1 if was else 1


@routine
def _excused(w: Walkers, off: Bytes, slack: Bytes) -> tuple[int, int]:
    """Count the excused rows, and those of them that are true: these would count a code twice."""
    lies = idle = 0
    for row in range(len(w.firsts) - 1):
        if slack[w.firsts[row]]:
            wrong = 0
            for lane in range(w.firsts[row], w.firsts[row + 1]):
                wrong += off[lane]
            lies, idle = lies + 1, idle + (wrong == 0)
    return lies, idle


@routine
def _moved(lines: Bytes, off: Bytes, at: int, a: int, b: int, c: int, d: int) -> Lanes:
    """Take the lines a and c away, and add b and d."""
    first = minus(load(lines, a + at), load(lines, b + at))
    return minus(minus(load(off, at), first), minus(load(lines, c + at), load(lines, d + at)))


@routine
def _miss(lines: Bytes, off: Bytes, slack: Bytes, a: int, b: int, c: int, d: int) -> int:
    miss = 0
    for at in range(0, len(off), WIDTH):
        moved = _moved(lines, off, at, a, b, c, d)
        distance = least(moved, minus(minus(moved, moved), moved))
        miss += sum_of(minus_down_to_0(distance, load(slack, at)))
    return miss
