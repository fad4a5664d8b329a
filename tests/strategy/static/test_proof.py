"""A static "no" is checked again from its files, and a change to either is found."""

import shutil
from pathlib import Path

import pytest

import cpmind
from cpmind import Game, InputError, Status
from cpmind.strategy.static.sat import check_list_proof
from cpmind.strategy.verify import is_list_proof
from cpmind.support import Budget

STORED = Path(__file__).parents[2] / "data" / "formats" / "mm-2-2-lies-1-static-more-than-5.cnf"
BOARD = "pegs: 2\ncolors: 4\nlies: 1\n12 0A1B\n"


@pytest.fixture
def formula(tmp_path):
    for suffix in (".cnf", ".drat"):
        shutil.copy(STORED.with_suffix(suffix), tmp_path)
    return tmp_path / STORED.name


def edited(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


@pytest.mark.parametrize(
    "subject",
    [Game(pegs=2, colors=5), cpmind.parse_board(BOARD), Game(codes=["11", "22", "33"], lies=1)],
    ids=["game", "board", "list"],
)
def test_the_lower_bound_is_checked_again(subject, tmp_path):
    best = cpmind.bounds(subject, static=True, proof=tmp_path)
    (formula,) = filter(is_list_proof, tmp_path.iterdir())
    verdict = check_list_proof(formula, Budget())
    assert (best.status, verdict.valid, verdict.depth) == (Status.OK, True, best.lower - 1)
    assert (verdict.game, verdict.board is None) == (best.game, isinstance(subject, Game))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_stored_proof_is_still_accepted(formula, newline):
    for path in formula.parent.iterdir():
        path.write_text(path.read_text(), newline=newline)
    assert check_list_proof(formula, Budget()).valid


@pytest.mark.parametrize(("old", "new"), [('"depth": 5', '"depth": 6'), ("lies: 1", "lies: 0")])
def test_the_proof_serves_no_other_claim(formula, old, new):
    edited(formula, old, new)
    assert "not those of the file's recipe" in check_list_proof(formula, Budget()).reason


@pytest.mark.parametrize("proof", ["", "0\n", "1 0\n-1 0\n0\n", "one two\n", "99999999999 0\n0\n"])
def test_a_bad_proof_is_invalid(formula, proof):
    formula.with_suffix(".drat").write_text(proof)
    assert not check_list_proof(formula, Budget()).valid


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("c recipe:", "c", "no recipe"),
        ('{"format": 1', '{"format": 2', "a format that"),
        ('"pairs": [', '"pairs": [[0, 9], ', "not two of the candidates"),
        ('"pairs": [', '"pairs": [[0, 0], ', "not two of the candidates"),
        ('"pairs"', '"pears"', "damaged"),
        ('"depth": 5', '"depth": "5"', "depth"),
        ("pegs: 2", "pegs: 40", "at most"),
    ],
)
def test_a_bad_recipe_is_refused(formula, old, new, cause):
    edited(formula, old, new)
    with pytest.raises(InputError, match=cause):
        check_list_proof(formula, Budget())
