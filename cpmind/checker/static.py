"""The checker of static strategies (lemma 6).

Two candidates with s and t spare lies must differ on s + t + 1 guesses. At the start of a game with
e lies, that is 2e + 1.
"""

from collections.abc import Sequence

import numpy as np

from cpmind.certificate.model import Numbers
from cpmind.checker.scorer import Scorer, Spares
from cpmind.checker.start import Opening
from cpmind.support.effort import Effort


def confused_pair(
    scorer: Scorer, opening: Opening, guesses: Sequence[int], effort: Effort
) -> tuple[int, int] | None:
    """Return two candidates whose true answers differ on too few of the guesses, if any do.

    Deal the guesses into more hands than any two candidates have spare lies. Such a pair agrees on
    the whole of some hand, so only candidates that do are compared.
    """
    codes, spares = opening.codes, opening.spares
    truths = np.empty((len(codes), len(guesses)), scorer.kind)
    for column, guess in enumerate(guesses):
        effort.spend(len(codes))
        truths[:, column] = scorer.scores(guess, codes)
    hands = int(np.sort(spares)[-2:].sum()) + 1
    for hand in range(hands if len(codes) > 1 else 0):
        classes = _classes(truths[:, hand::hands])
        if (pair := _close_pair(truths, classes, spares, effort)) is not None:
            return int(codes[pair[0]]), int(codes[pair[1]])
    return None


def _classes(rows: Numbers) -> Numbers:
    """Give equal rows one number."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])


def _close_pair(
    truths: Numbers, classes: Numbers, spares: Spares, effort: Effort
) -> tuple[int, int] | None:
    """Sort the codes by class, and compare those of one class that stand 1, 2, ... apart."""
    order = np.argsort(classes, kind="stable")
    classes, truths, lies = classes[order], truths[order], spares[order].astype(int)
    for gap in range(1, len(order)):
        firsts = np.flatnonzero(classes[gap:] == classes[:-gap])
        if not len(firsts):
            break
        effort.spend(len(firsts) * (1 + truths.shape[1] // 32))
        differing = (truths[firsts] != truths[firsts + gap]).sum(axis=1)
        close = firsts[differing <= lies[firsts] + lies[firsts + gap]]
        if len(close):
            return int(order[close[0]]), int(order[close[0] + gap])
    return None
