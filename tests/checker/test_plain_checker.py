"""models/check_certificate.py gives the same verdicts as the fast checker."""

import random
import runpy
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpmind import InputError, Status, bounds, exists, verify
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.shipped import FOLDER
from cpmind.rules import Ending
from tests import brute
from tests.certificate.plans import certificate_of
from tests.checker.test_mutations import GAMES, all_mutants, changed_refutations
from tests.variants import any_board

PROGRAM = Path(__file__).parents[2] / "models" / "check_certificate.py"
PLAIN = runpy.run_path(str(PROGRAM))
SAMPLES = sorted((Path(__file__).parents[1] / "data" / "formats").glob("certificate-*.cert"))


def verdict_of_both(certificate):
    """Return the verdict on the certificate's file, or None if it cannot be written."""
    try:
        data = to_bytes(certificate)
    except InputError:
        return None
    try:
        accepted = bool(PLAIN["check"](data))
    except (PLAIN["Rejected"], ValueError):
        accepted = False
    assert accepted == verify(from_bytes(data)).valid, certificate
    return accepted


def run(*arguments):
    """With -I -S, Python sees nothing but its standard library."""
    command = [sys.executable, "-I", "-S", PROGRAM, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("name", ["0-certain-at-most-5", "1-certain-more-than-6"])
def test_it_accepts_a_shipped_file_with_the_standard_library_alone(name):
    result = run(FOLDER / f"mm-4-6-lies-{name}.cert")
    assert (result.returncode, result.stdout[:6]) == (0, "valid:")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_it_accepts_a_file_of_each_format(path):
    assert f" {verify(path).depth} guesses" in PLAIN["check"](path.read_bytes())


def test_a_damaged_or_missing_file_exits_with_1(tmp_path):
    (tmp_path / "cut.cert").write_bytes(SAMPLES[0].read_bytes()[:-1])
    for name in ("cut.cert", "missing.cert"):
        result = run(tmp_path / name)
        assert (result.returncode, result.stdout[:8], result.stderr) == (1, "INVALID:", "")


@pytest.mark.parametrize("ending", Ending)
def test_it_agrees_on_every_mutant_of_a_strategy(ending):
    rng = random.Random(1)
    mutants = (mutant for game in GAMES for _, mutant in all_mutants(game, ending, rng))
    verdicts = Counter(verdict_of_both(certificate_of(*mutant)) for mutant in mutants)
    assert min(verdicts[True], verdicts[False]) > 50


@pytest.mark.parametrize("ending", Ending)
def test_it_agrees_on_every_mutant_of_a_refutation(ending):
    rng, verdicts = random.Random(2), Counter()
    for game in GAMES:
        too_few = brute.value(game, ending) - 1
        good = exists(game, depth=too_few, ending=ending, engine="search", workers=1).certificate
        for mutant in changed_refutations(good.evidence, game.size, rng):
            for claim in ({}, {"depth": too_few + 1}, {"ending": rng.choice(list(Ending))}):
                verdicts[verdict_of_both(replace(good, evidence=mutant, **claim))] += 1
    assert min(verdicts[True], verdicts[False]) > 50


@settings(max_examples=60)
@given(any_board(), st.sampled_from(list(Ending)))
def test_it_agrees_on_boards_of_every_kind(board, ending):
    try:
        answer = bounds(board, ending=board.ending or ending, engine="search", workers=1)
    except InputError:  # such as false marks, or anagrams
        answer = None
    assume(answer is not None and answer.status is Status.OK)
    for certificate, step in ((answer.upper_certificate, -1), (answer.lower_certificate, 1)):
        if certificate is not None:
            assert verdict_of_both(certificate)
            assert not verdict_of_both(replace(certificate, depth=certificate.depth + step))
