"""What a refutation of format 2 names: its symmetries, twins and bounds."""

from dataclasses import replace
from pathlib import Path

import pytest

import cpmind
from cpmind import InputError
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.model import Certificate, Reason
from cpmind.rules import Ending
from tests.brute import small_game
from tests.checker.test_refutation import accepted, made_of

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "certificate-2-refutation.cert"


def test_the_sample_needs_all_that_it_names():
    sample = cpmind.read_certificate(SAMPLE)
    assert accepted(sample)
    assert accepted(from_bytes(to_bytes(sample)))
    for less in ({"bounds": ()}, {"symmetries": ()}):
        verdict = cpmind.verify(replace(sample, evidence=replace(sample.evidence, **less)))
        assert "has no reply" in verdict.reason
    assert not accepted(replace(sample, depth=sample.depth + 1))


@pytest.mark.parametrize("renaming", [(0, 0, 0, 1, 2), (0, 1, 0, 1, 1), (0, 1, 0, 1)])
def test_a_symmetry_that_is_no_permutation_is_refused(renaming):
    game = small_game(2, 3)
    evidence = replace(made_of(game, (Reason.REPLIES,)), symmetries=(renaming,))
    with pytest.raises(InputError, match="no permutation"):
        cpmind.verify(Certificate(game, Ending.HIT, 2, evidence))


@pytest.mark.parametrize("key", ["symmetries", "twins"])
def test_a_game_with_marks_has_no_renaming_to_name(key):
    game = small_game(2, 3, True, "marks")
    evidence = replace(made_of(game, (Reason.REPLIES,)), **{key: ((1, 0, 0, 1, 2),)})
    with pytest.raises(InputError, match=f"it names {key}, and its game has none"):
        cpmind.verify(Certificate(game, Ending.HIT, 2, evidence))


def test_an_entry_too_large_for_crowding_is_checked_reply_by_reply(monkeypatch):
    refutation = cpmind.read_certificate(SAMPLE.with_name("certificate-2-twins.cert"))
    monkeypatch.setattr("cpmind.checker.refutation._MANY_REPLIES", 1)
    monkeypatch.setattr("cpmind.checker.refutation.Crowding", None)
    with pytest.raises(TypeError):  # so this file does reach it
        cpmind.verify(refutation)
    monkeypatch.setattr("cpmind.checker.crowding.MOST_WORDS", 0)
    assert accepted(refutation)


def test_a_game_too_large_for_a_score_table_gets_the_same_verdicts(monkeypatch):
    monkeypatch.setattr("cpmind.checker.truths.MAX_TABLE_CODES", 0)
    monkeypatch.setattr("cpmind.checker.truths._BATCH", 200)
    sample = cpmind.read_certificate(SAMPLE)
    assert accepted(sample)
    assert not accepted(replace(sample, depth=sample.depth + 1))


def test_a_refutation_that_names_no_symmetries_keeps_those_that_the_checker_finds():
    old = cpmind.read_certificate("mm-4-6-lies-0-certain-more-than-4")
    again = from_bytes(to_bytes(old))
    assert old.evidence.symmetries is again.evidence.symmetries is None
    assert accepted(again)
