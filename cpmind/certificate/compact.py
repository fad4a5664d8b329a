"""Making a strategy smaller before it is written."""

from dataclasses import replace

import numpy as np

from cpmind.certificate.columns import by_frequency
from cpmind.certificate.graph import MAX_FINISHERS, starts_of
from cpmind.certificate.model import Strategy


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
