"""Putting a strategy together, node by node, and making it smaller before it is written."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cpmind.certificate.columns import by_frequency
from cpmind.certificate.graph import MAX_FINISHERS, starts_of
from cpmind.certificate.model import Reason, Refutation, Strategy
from cpmind.rules import Answer


class StrategyBuilder:
    """Add children before their parents. Equal subtrees get one number, and so are stored once.

    A guess is its number among `game.guesses()`, and an answer is its index in `answers`.
    """

    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers = tuple(answers)
        self._numbers: dict[bytes, int] = {}
        self._guesses = array("i")
        self._repeats = array("B")
        self._starts = array("q", [0])
        self._branch_answers = array("H")
        self._branch_targets = array("i")
        self._last = -1

    def add(self, guess: int, branches: Mapping[int, int] | None = None) -> int:
        """Return the node that plays `guess`, then goes to the node `branches[answer]`."""
        return self._node(guess, False, branches or {})

    def add_repeat(self, guess: int) -> int:
        """Return the node that plays `guess` until one candidate is left (lemma 2)."""
        return self._node(guess, True, {})

    def build(self, root: int | None = None) -> Strategy:
        """Return the strategy that starts at `root`, by default the node last returned."""
        nodes = 1 + (self._last if root is None else root)
        branches = self._starts[nodes]
        return Strategy(
            self._answers,
            np.array(self._guesses[:nodes], np.int32),
            np.array(self._repeats[:nodes], np.bool_),
            np.array(self._starts[: nodes + 1], np.int64),
            np.array(self._branch_answers[:branches], np.min_scalar_type(len(self._answers))),
            np.array(self._branch_targets[:branches], np.int32),
        )

    def _node(self, guess: int, repeats: bool, branches: Mapping[int, int]) -> int:
        answers = sorted(branches)
        targets = [branches[answer] for answer in answers]
        key = array("i", [guess, repeats, *answers, *targets]).tobytes()
        self._last = self._numbers.setdefault(key, len(self._numbers))
        if self._last == len(self._guesses):
            self._guesses.append(guess)
            self._repeats.append(repeats)
            self._branch_answers.extend(answers)
            self._branch_targets.extend(targets)
            self._starts.append(len(self._branch_targets))
        return self._last


def bare_refutation(answers: Sequence[Answer]) -> Refutation:
    """Return one entry with no reply, which holds if the counts cover every guess."""
    entry, none = np.array([Reason.REPLIES], np.uint8), np.zeros(0, np.int32)
    replies = np.zeros(2, np.int64), none, none.astype(np.uint8), none
    return Refutation(tuple(answers), entry, *replies, symmetries=())


def compact(strategy: Strategy) -> Strategy:
    """List the repeated guesses as finishers, commonest first, and drop the branches to them.

    A valid strategy stays valid, and no game gets longer: by lemma 2, every guess that tells the
    candidates apart takes equally long.
    """
    guesses, targets = strategy.guesses, strategy.branch_targets
    to_repeat = strategy.repeats[targets]
    if len(strategy.finishers) or not to_repeat.any():
        return strategy
    played = guesses[targets]
    finishers = by_frequency(np.bincount(played[to_repeat]))[:MAX_FINISHERS]
    kept = ~(to_repeat & np.isin(played, finishers, kind="table"))
    starts = starts_of(kept.view(np.uint8))[strategy.starts]

    # Nodes that are left with no branch differ only in their guess: keep the first for each.
    bare = np.flatnonzero((np.diff(starts) == 0) & ~strategy.repeats)
    _, firsts, classes = np.unique(guesses[bare], return_index=True, return_inverse=True)
    numbers = np.arange(len(guesses), dtype=np.int32)
    numbers[bare] = bare[firsts][classes]
    return replace(
        strategy,
        starts=starts,
        branch_answers=strategy.branch_answers[kept],
        branch_targets=numbers[targets[kept]],
        finishers=finishers,
    )
