"""A twin entry stands for a renamed position, in the search, the file and both checkers."""

import json
import zlib
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import InputError, Status
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.model import Certificate, Reason
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.space.symmetry import image_of
from cpmind.strategy.options import Options
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search import driver, knowledge
from cpmind.strategy.search.knowledge import Twins
from cpmind.strategy.search.task import Subgame
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.checker.test_plain_checker import verdict_of_both
from tests.checker.test_refutation import accepted, made_of

SAMPLE = Path(__file__).parents[1] / "data" / "formats" / "certificate-2-twins.cert"
MARKS = ["".join(marks) for marks in product("GY-", repeat=3)]
CASES = [(small_game(3, 4, lies=1), "hit", 5), (small_game(3, 3, True, "black"), "identify", 3)]
TINY = [small_game(2, 3, lies=1), small_game(2, 4), small_game(3, 3, True, "black")]
GAMES = [small_game(1, 4, lies=1), small_game(3, 4, lies=2), small_game(4, 6, False, lies=1)]


@cache
def split_everywhere(game, ending, depth, *without):
    """Twins are found only between tasks, so a small game must be split into many."""
    without = {"kwb", "pigeonhole", "pair", "triangle", *without}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "QUOTAS", (1, 1, 1, 10**9))
        patch.setattr(driver, "SMALL_DEPTH", 0)
        return cpmind.exists(game, depth=depth, ending=ending, workers=1, without=without)


def any_renaming(game, random):
    return (
        *random.permutation(game.pegs).tolist(),
        *random.permutation(len(game.symbols)).tolist(),
    )


@pytest.mark.parametrize("case", CASES)
def test_twins_save_positions_and_both_checkers_accept_them(case):
    answer, alone = split_everywhere(*case), split_everywhere(*case, "twins")
    assert answer.certificate.evidence.twins and not alone.certificate.evidence.twins
    assert answer.work["positions"] < alone.work["positions"]
    assert verdict_of_both(answer.certificate)


def test_several_workers_do_not_try_two_twins_at_once():
    game = small_game(3, 4, lies=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "QUOTAS", (1, 1, 10**9))
        patch.setattr(driver, "SMALL_DEPTH", 0)
        options = Options(workers=3, without=frozenset({"kwb", "pigeonhole", "triangle"}))
        with driver.open_search(Position.start(game, Ending.HIT), options, Budget()) as search:
            search.decide(5, Budget())
    tried = [
        question
        for question, it in search._known.results.items()
        if question.depth == 3 and it.decided
    ]
    assert len(tried) > 10
    assert not any(search._known.has_twin(it, tried[:n]) for n, it in enumerate(tried))


def test_the_progress_of_a_check_rises_to_the_whole():
    seen = []
    assert cpmind.verify(SAMPLE, progress=seen.append)
    shares = [step.done for step in seen if step.done is not None]
    assert shares == sorted(shares) and shares[0] < 0.5 < shares[-1] <= 1


def test_no_more_twins_are_named_than_a_file_can_hold(monkeypatch):
    monkeypatch.setattr(knowledge, "MAX_RENAMINGS", 1)
    answer = split_everywhere.__wrapped__(*CASES[1])
    assert (len(answer.certificate.evidence.twins), answer.evidence) == (1, "certificate")


def test_both_checkers_reject_other_renamings_and_a_greater_depth():
    good, random = split_everywhere(*CASES[0]).certificate, np.random.default_rng(1)
    assert not verdict_of_both(replace(good, depth=good.depth + 1))
    for _ in range(4):
        twins = tuple(any_renaming(good.game, random) for _ in good.evidence.twins)
        assert not verdict_of_both(replace(good, evidence=replace(good.evidence, twins=twins)))


@settings(max_examples=40)
@given(st.sampled_from(TINY), st.sampled_from(["hit", "identify"]))
def test_with_twins_the_search_agrees_with_brute_force(game, ending):
    value = brute.value(game, ending)
    assert split_everywhere(game, ending, value - 1).status is Status.NO
    assert split_everywhere(game, ending, value).status is Status.YES


@settings(max_examples=60)
@given(st.sampled_from(GAMES), st.integers(0, 2**32))
def test_a_renamed_position_is_found_and_another_is_not(game, seed):
    random, space = np.random.default_rng(seed), space_of(game)
    position = Position.start(game, Ending.HIT)
    for guess in random.integers(game.size, size=2).tolist():
        position = position.cut(guess).after(
            space.answers[np.bincount(space.truths[guess]).argmax()]
        )

    def renamed(question, renaming):
        images = image_of(space, renaming)[question.candidates >> 8]
        return Subgame.about(np.sort(images << 8 | question.spares + 1), question.depth)

    twins, known = Twins(SearchSetup(game, True, frozenset(), 1)), Subgame.of(position, 5)
    twins.add(known)
    asked = renamed(known, any_renaming(game, random))
    twin, renaming = twins.find(asked)
    assert twin == known == renamed(asked, renaming)
    assert twins.find(replace(asked, depth=6)) is None


def test_a_position_with_the_same_symbols_at_the_same_places_is_no_twin():
    game = small_game(2, 4)
    number = {"".join(code): number for number, code in enumerate(game.codes())}
    ring, squares = (
        Subgame.about(np.array([number[code] << 8 | 1 for code in sorted(codes.split())]), 3)
        for codes in ("12 23 34 41", "12 21 34 43")
    )
    twins = Twins(SearchSetup(game, True, frozenset(), 1))
    twins.add(ring)
    assert twins.find(squares) is None


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ([(Reason.TWIN, (1, 0, 0))], "a twin has no renaming"),
        ([(Reason.TWIN,)], "exactly one entry"),
        ([(Reason.TWIN, (0, 0, 0), (0, 0, 0))], "exactly one entry"),
        ([(Reason.TWIN, (0, 0, 0)), (Reason.TWIN, (0, 0, 1))], "which is no twin"),
    ],
)
def test_a_twin_of_the_wrong_shape_is_refused(entries, fault):
    game = small_game(2, 3)
    evidence = replace(made_of(game, (Reason.REPLIES,), *entries), twins=((1, 0, 0, 1, 2),))
    with pytest.raises(InputError, match=fault):
        cpmind.verify(Certificate(game, Ending.HIT, 2, evidence))


@pytest.mark.parametrize("change", [{"pegs": 128}, {"feedback": "marks"}])
def test_renamings_are_not_unpacked_for_a_game_that_can_have_none(change):
    line, _, packed = SAMPLE.read_bytes()[:-4].partition(b"\n")
    fields = json.loads(line) | {"twins": 100_000}
    fields["game"] |= change
    fields["answers"] = MARKS if "feedback" in change else fields["answers"]
    data = json.dumps(fields).encode() + b"\n" + packed
    with pytest.raises(InputError, match=r"at most 65,536 codes|its game has none"):
        from_bytes(data + zlib.crc32(data).to_bytes(4, "little"))


def test_the_sample_is_written_again_and_a_flaw_names_the_renaming():
    sample = from_bytes(SAMPLE.read_bytes())
    assert accepted(sample)
    assert accepted(from_bytes(to_bytes(sample)))
    unchanged = (*range(sample.game.pegs), *range(len(sample.game.symbols)))
    evidence = replace(sample.evidence, twins=(unchanged,) * len(sample.evidence.twins))
    assert ", a renaming" in cpmind.verify(replace(sample, evidence=evidence)).reason
