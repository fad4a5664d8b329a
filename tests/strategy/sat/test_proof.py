"""What --proof writes: checked again from the files, and whole or absent."""

import re
import shutil
import subprocess
from pathlib import Path

import dratify
import pytest

import cpmind
from cpmind import Status
from cpmind.errors import InternalError, LimitReached
from cpmind.model.cnf import Cnf
from cpmind.strategy.options import Options
from cpmind.strategy.sat import proof
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game

FORMATS = Path(__file__).parents[2] / "data" / "formats"
SPLIT = {"game": small_game(2, 3, repeats=False, lies=2), "depth": 8}
QUESTIONS = [
    SPLIT,
    {"game": small_game(2, 3, lies=1), "depth": 4, "ending": "hit"},
    {"game": small_game(2, 2, lies=1), "depth": 4, "without": "all"},
    {"game": small_game(2, 3, lies=1), "depth": 5, "without": "cubes"},
    {"game": small_game(2, 2), "depth": 0},
    {"game": small_game(2, 2, lies=1), "depth": 5, "static": True},
    {"game": small_game(3, 3), "depth": 1, "static": True},
]


def pairs_of(answer):
    return list(zip(answer.proof_files[::2], answer.proof_files[1::2], strict=True))


def accepted(formula, steps):
    return dratify.check_proof(dratify.parse_dimacs(formula.read_text()), steps.read_text()).ok


@pytest.mark.parametrize("question", QUESTIONS, ids=str)
def test_the_files_hold_a_checked_refutation(question, tmp_path):
    answer = cpmind.exists(**question, proof=tmp_path / "proofs")
    assert (answer.status, answer.evidence, answer.certificate) == (Status.NO, "drat", None)
    assert sorted((tmp_path / "proofs").iterdir()) == sorted(answer.proof_files)
    assert answer.proof_files[0].name.endswith(f"more-than-{question['depth']}.cnf")
    assert all(accepted(*pair) for pair in pairs_of(answer))


@pytest.mark.skipif(shutil.which("drat-trim") is None, reason="drat-trim is not installed")
@pytest.mark.parametrize("question", QUESTIONS, ids=str)
def test_drat_trim_accepts_the_files(question, tmp_path):
    for pair in pairs_of(cpmind.exists(**question, proof=tmp_path)):
        run = subprocess.run(["drat-trim", *pair], capture_output=True, text=True, check=True)
        assert "s VERIFIED" in run.stdout


@pytest.mark.parametrize("question", QUESTIONS[:2], ids=str)
def test_each_position_that_is_relied_on_is_lost(question, tmp_path):
    game, hit = question["game"], "ending" in question
    formulas = [path for path, _ in pairs_of(cpmind.exists(**question, proof=tmp_path))]
    text = "".join(path.read_text() for path in formulas)
    assert set(re.findall("relies on: (.*)", text)) == {path.name for path in formulas[1:]}
    parts = re.findall(r"in (\d+) rounds\n.*spare lies: (.*)", text)
    heavy = re.findall(r"too heavy for (\d+) rounds: (.*)", text)
    assert heavy and len(parts) == len(formulas) - 1 > 0
    for rounds, listed in parts + heavy:
        pairs = re.findall(r"(\d+):(\d+)", listed)
        position = frozenset((tuple(code), int(spare)) for code, spare in pairs)
        assert not brute.wins(game, position, int(rounds) + hit, "hit" if hit else "identify")


def test_a_yes_writes_no_proof(tmp_path):
    answer = cpmind.exists(small_game(2, 2), depth=3, proof=tmp_path)
    assert (answer.status, answer.proof_files, list(tmp_path.iterdir())) == (Status.YES, (), [])


def test_a_certificate_may_go_in_the_new_folder_for_proofs(tmp_path):
    path = tmp_path / "new" / "three.cert"
    cpmind.exists(small_game(2, 2), depth=3, proof=path.parent, certificate=path)
    assert cpmind.verify(path).valid


def test_ctrl_c_among_the_moves_leaves_no_claim_without_its_parts(tmp_path, monkeypatch):
    move = Path.replace

    def interrupted(source, target):
        if target.parent == tmp_path and target.name.endswith("part-1.drat"):
            raise KeyboardInterrupt
        return move(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cpmind.exists(**SPLIT, proof=tmp_path)
    assert {".part-" in path.name for path in tmp_path.iterdir()} == {True}


def test_a_proof_that_is_cut_short_changes_no_file(tmp_path):
    for path in cpmind.exists(**SPLIT, proof=tmp_path).proof_files:
        path.write_text("older")

    def stop_at_the_third(progress):
        if progress.message.startswith("checking proof 3 "):
            raise LimitReached("the time limit was reached")

    answer = cpmind.exists(**SPLIT, proof=tmp_path, progress=stop_at_the_third)
    assert answer.status is Status.UNKNOWN
    assert answer.reason.endswith("while the answer was being checked")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"older"}


def test_a_proof_too_large_to_check_gives_unknown(tmp_path, monkeypatch):
    monkeypatch.setattr(proof.size, "BYTES_PER_CHECKED_CLAUSE", 10**9)
    answer = cpmind.exists(**SPLIT, proof=tmp_path)
    assert answer.status is Status.UNKNOWN
    assert answer.reason == "the memory limit was reached while the answer was being checked"


def test_a_false_proof_is_rejected():
    cnf = Cnf()
    cnf.add(cnf.variable(), cnf.variable())
    with pytest.raises(InternalError, match="dratify rejected"):
        proof.check_drat(cnf, "0\n", Budget())


def test_a_formula_with_a_model_is_never_refuted():
    cnf = Cnf()
    cnf.add(cnf.variable())
    with pytest.raises(InternalError, match="has a model"):
        proof.refute([proof.Subformula("true", cnf, [])], Options(), Budget())


def test_the_proofs_of_every_format_are_accepted(tmp_path):
    stored = [FORMATS / f"strategy-formula-{version}.cnf" for version in (1, 2)]
    answer = cpmind.exists(small_game(2, 2), depth=2, proof=tmp_path, without="pigeonhole")
    assert answer.proof_files[0].read_text() == stored[-1].read_text()
    assert all(accepted(path, path.with_suffix(".drat")) for path in stored)


def test_a_false_proof_that_leans_on_a_deleted_reason_is_rejected():
    cnf = Cnf()
    cnf.variables, cnf.clauses = 2, [(1,), (-1, 2)]
    with pytest.raises(InternalError, match="rejected"):
        proof.check_drat(cnf, "d -1 2 0\n-2 0\n0\n", Budget())
