"""The whole tree of a ranking rule in a game with no lies, one level at a time.

Each position first tries its own candidates. Those that might do better then try every guess,
together with all the others that treat the same symbols alike.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from cpmind.rules import Ending
from cpmind.space.codes import Codes, Indices
from cpmind.strategy.greedy.blocks import BLOCK, Bytes, Level, Tables, improve, scratch_for
from cpmind.strategy.greedy.playout import Lengths
from cpmind.strategy.greedy.ranking import TIE, Ranking
from cpmind.support import Budget
from cpmind.support.workers import Pool

_PAIRS_PER_CALL = 1 << 30  # a kernel cannot be interrupted


class Tree:
    def __init__(
        self, every: Codes, ranking: Ranking, pool: Pool, budget: Budget, *, candidates_only: bool
    ) -> None:
        self._every, self._pool, self._budget = every, pool, budget
        self._candidates_only = candidates_only
        self._tables = _tables(every, ranking)
        self._holds = np.bitwise_or.reduce(np.int64(1) << every.places, axis=0)

    def lengths(self, ending: Ending, first: int | None = None) -> Lengths:
        """Return the guesses that each secret takes."""
        every, size = self._every, len(self._every)
        lengths = np.zeros(size, np.int32)
        secrets, starts, played = np.arange(size), np.array([0, size]), np.zeros(1, np.int64)
        while len(secrets):
            self._budget.report("playing every secret", 1 - len(secrets) / size)
            guesses = self._guesses(secrets, starts, played) if first is None else np.array([first])
            sizes = np.diff(starts)
            nodes = np.repeat(np.arange(len(sizes)), sizes)
            lengths[secrets] += (sizes[nodes] > 1) | bool(ending.closing)
            going = secrets != guesses[nodes]
            secrets, nodes, first = secrets[going], nodes[going], None
            parts = nodes * every.game.scoring.top + every[secrets].paired_answers(
                every[guesses[nodes]]
            )
            order, starts = _runs(parts)
            secrets, played = (
                secrets[order],
                (played | self._holds[guesses])[nodes[order[starts[:-1]]]],
            )
        return lengths

    def _guesses(self, secrets: Indices, starts: Indices, played: Indices) -> Indices:
        """Return the guess of each position. `played` has the symbols that its line has used."""
        sizes, tables = np.diff(starts), self._tables
        ideal = tables.part_cost[-(-sizes // len(tables.answers))]
        if not tables.minimax:
            ideal = tables.part_cost[1] * sizes
        cost = np.where(sizes > 2, math.inf, ideal)
        present = np.bitwise_or.reduceat(self._holds[secrets], starts[:-1])
        absent, unplayed = ~present & (1 << len(self._every.counts)) - 1, present & ~played
        level = Level(secrets, starts, secrets[starts[:-1]], cost, ideal, unplayed, absent)
        self._try_candidates(level)
        if not self._candidates_only:
            groups = _alike(level, np.flatnonzero(cost > ideal + TIE * sizes))
            everything = partial(self._try, level, np.arange(len(self._every)))
            list(self._pool.executor.map(everything, groups))
        return level.best

    def _try_candidates(self, level: Level) -> None:
        sizes, scratch = np.diff(level.starts), scratch_for(self._tables)
        for node in np.flatnonzero(sizes > BLOCK).tolist():
            own = level.secrets[level.starts[node] : level.starts[node + 1]]
            self._try(level, own, np.array([node]))
        small = np.flatnonzero((sizes > 2) & (sizes <= BLOCK))
        improve(self._tables, level, small, small[:0], scratch)

    def _try(self, level: Level, guesses: Indices, nodes: Indices) -> None:
        secrets = int((level.starts[nodes + 1] - level.starts[nodes]).sum())
        step, scratch = max(BLOCK, _PAIRS_PER_CALL // secrets), scratch_for(self._tables)
        for start in range(0, len(guesses), step):
            self._budget.check()
            improve(self._tables, level, nodes, guesses[start : start + step], scratch)


def _runs(keys: Indices) -> tuple[Indices, Indices]:
    """Return the stable order of the keys, and where its runs of equal keys start and end."""
    order = np.argsort(keys, kind="stable")
    return order, np.flatnonzero(np.diff(keys[order], prepend=-1, append=-2))[: len(keys) + 1]


def _alike(level: Level, nodes: Indices) -> Iterator[Indices]:
    groups = defaultdict(list)
    for node in nodes.tolist():
        groups[level.unplayed[node], level.absent[node]].append(node)
    return map(np.array, groups.values())


def _tables(every: Codes, ranking: Ranking) -> Tables:
    game, places = every.game, every.places.astype(np.uint16)
    pegs, colors = game.pegs, len(game.symbols)
    facts = [place * colors + places[place] for place in range(pegs)]
    assert game.scoring.worths is not None
    in_place, shared = game.scoring.worths
    worth = [in_place] * (pegs * colors)
    if shared:
        earlier = [(places[:i] == places[i]).sum(axis=0, dtype=np.uint16) for i in range(pegs)]
        facts += [(pegs + earlier[i]) * colors + places[i] for i in range(pegs)]
        worth += [shared] * (pegs * colors)
    sizes = np.arange(len(every) + 1.0)
    return Tables(
        symbols=np.ascontiguousarray(every.places.T),
        facts=np.stack(facts, axis=1),
        worth=np.array(worth, np.uint8),
        answers=_answers(every),
        part_cost=ranking.part_cost(sizes, np.minimum(sizes, 1)),
        minimax=ranking.combine is np.maximum,
        repeats=game.repeats,
        tie=TIE,
    )


def _answers(every: Codes) -> Bytes:
    """Return every answer that some guess gets, the commonest first."""
    # Guesses with the same pattern of repeats get the same answers.
    patterns = ((every.game.pegs + 1) ** np.minimum(every.counts, 15).astype(np.uint64)).sum(axis=0)
    _, firsts, alike = np.unique(patterns, return_index=True, return_counts=True)
    times = np.zeros(every.game.scoring.top + 1)
    for answers, weight in zip(every[firsts].answers_from(every), alike, strict=True):
        times += weight * np.bincount(answers, minlength=len(times))
    return np.argsort(-times, kind="stable")[: np.count_nonzero(times)].astype(np.uint8)
