"""The refutation in examples/ takes too long for CI to check, so one of its branches stands in."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import cpmind
from cpmind import Board, Clue
from cpmind.certificate.model import Reason
from cpmind.certificate.shipped import file_name

(PATH,) = (Path(__file__).parents[2] / "examples" / "certificates").glob("*.cert")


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


def test_it_claims_what_its_name_says_and_a_branch_of_it_is_valid():
    certificate, random = cpmind.read_certificate(PATH), np.random.default_rng(1)
    assert file_name(certificate) == PATH.name
    for _ in range(3):
        certificate = after_a_reply(certificate, random)
    assert cpmind.verify(certificate)
    assert not cpmind.verify(replace(certificate, depth=certificate.depth + 1))
