"""The refutations in examples/ take too long for CI to check, so a branch of each stands in."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cpmind
from cpmind import Board, Clue
from cpmind.certificate.model import Reason
from cpmind.certificate.shipped import file_name

FOLDER = Path(__file__).parents[2] / "examples" / "certificates"


def after_a_reply(certificate, random):
    """Return the part of a refutation that follows one reply of its root, as one for a board."""
    whole = certificate.evidence
    replies = np.arange(*whole.starts[-2:])
    reply = random.choice(replies[whole.reasons[whole.reply_targets[replies]] == Reason.REPLIES])
    entries = whole.reply_targets[reply] + 1
    edges = {
        name: getattr(whole, name)[: whole.starts[entries]]
        for name in ("reply_guesses", "reply_answers", "reply_targets")
    }
    part = replace(
        whole, reasons=whole.reasons[:entries], starts=whole.starts[: entries + 1], **edges
    )
    guess = list(certificate.game.guesses())[whole.reply_guesses[reply]]
    rows = (*certificate.start.clues, Clue(guess, whole.answers[whole.reply_answers[reply]]))
    board = Board(certificate.game, rows)
    return replace(certificate, evidence=part, depth=certificate.depth - 1, board=board)


@pytest.mark.parametrize(
    "name", ["ab-4-10-lies-1-hit-more-than-8.cert", "ab-4-10-lies-2-hit-more-than-9.cert"]
)
def test_it_claims_what_its_name_says_and_a_branch_of_it_is_valid(name):
    certificate, random = cpmind.read_certificate(FOLDER / name), np.random.default_rng(1)
    assert file_name(certificate) == name
    for _ in range(3):
        certificate = after_a_reply(certificate, random)
    assert cpmind.verify(certificate)
    assert not cpmind.verify(replace(certificate, depth=certificate.depth + 1))
