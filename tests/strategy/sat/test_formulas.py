"""Every formula, with any techniques, against brute force: on games, boards and tables."""

import os
import shutil
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

import cpmind
from cpmind import Status
from cpmind.strategy.export import Exported, certificate_of_model, formula_start
from cpmind.strategy.options import SAT_TECHNIQUES
from cpmind.strategy.sat import formula, ranking
from cpmind.strategy.sat.formula import TREE_TECHNIQUES
from cpmind.support import Budget
from tests import brute
from tests.brute import small_game
from tests.strategy.test_boards import NEVER, posed_boards, value
from tests.strategy.test_own_strategies import ENDINGS, SEEDS, random_start

needs_depqbf = pytest.mark.skipif(
    not shutil.which("depqbf") and not os.environ.get("CI"), reason="depqbf is not installed"
)


@st.composite
def questions(draw, most):
    """Return a board of a built-in game or of one's own, and its value."""
    if draw(st.booleans()):
        board = draw(posed_boards())
        assume(brute.candidates(board) and (least := value(board)) != NEVER)
    else:
        ending, lies = draw(st.sampled_from(ENDINGS)), draw(st.sampled_from([0, 1, 1, 2]))
        board, position, plain = random_start(draw(SEEDS), ending, lies)
        least = plain.value(position)
    assume(least <= most)
    return board, least


def without(techniques):
    return st.sets(st.sampled_from(techniques)) | st.sampled_from([(), ("all",)])


def exported(board, depth, off):
    return Exported(formula_start(board, None, False, Budget()), depth, without=off)


def model_of(text):
    with Minisat22(bootstrap_with=CNF(from_string=text).clauses) as solver:
        return solver.get_model() if solver.solve() else None


@settings(max_examples=80)
@given(questions(most=5), without(TREE_TECHNIQUES), st.sampled_from([0, 80]))
def test_a_formula_has_a_model_at_the_value_and_none_below(question, off, pairwise):
    board, least = question
    assume(exported(board, least, off).tree(streamed=True).size() < 40_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(formula, "_PAIRWISE_UP_TO", pairwise)
        for depth in range(max(least - 1, 0), least + 1):
            model = model_of(text := "".join(exported(board, depth, off).dimacs(Budget())))
            assert (model is not None) == (depth == least)
    found = certificate_of_model(
        text.encode(), f"{model} 0".encode(), Budget(), board.game.feedback
    )
    assert (found.start, cpmind.verify(found).worst) == (board, least)


@needs_depqbf
@settings(max_examples=80)
@given(questions(most=6), without(TREE_TECHNIQUES))
def test_a_quantified_formula_is_true_at_the_value_and_false_below(question, off):
    board, least = question
    for depth in range(max(least - 1, 0), least + 1):
        text = "".join(exported(board, depth, off).qdimacs(Budget()))
        run = subprocess.run(["depqbf"], input=text.encode(), capture_output=True, timeout=60)
        assert run.returncode == (10 if depth == least else 20)


@needs_depqbf
def test_the_command_writes_what_depqbf_takes(cli, tmp_path):
    game = "--pegs", 3, "--colors", 3, "--lies", 1
    for depth, status in (5, 20), (6, 10):
        path = tmp_path / f"{depth}.qdimacs"
        assert cli("export", "qdimacs", *game, "--depth", depth, "-o", path).status == 0
        assert subprocess.run(["depqbf", path], capture_output=True).returncode == status


@settings(max_examples=100)
@given(questions(most=9), without(SAT_TECHNIQUES), st.sampled_from([1, 1 << 17]))
def test_the_engine_agrees_with_brute_force_and_proves_each_no(
    tmp_path_factory, question, off, room
):
    board, least = question
    whole = {"cubes", "all"} & set(off)
    assume(
        not whole
        or (least <= 5 and exported(board, least, "all").tree(streamed=True).size() < 10**5)
    )
    options = {"engine": "sat", "without": off, "proof": tmp_path_factory.getbasetemp() / "proofs"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_SCORES_AT_ONCE", room)  # so that a small game takes many offers
        yes = cpmind.exists(board, depth=least, **options)
        assert (yes.status, yes.worst) == (Status.YES, least)
        if least:
            no = cpmind.exists(board, depth=least - 1, **options)
            assert no.status is Status.NO and no.evidence != "unchecked"


def test_answers_that_would_blur_the_names_of_nodes_go_by_their_numbers():
    answers = {"a, b": "x/y", "c d": "x", "e": "root", "f": "x, y"}
    game = cpmind.Game.from_answers(answers, ["is it, or not?"], lambda it, _: answers[it], 1)
    for static in False, True:
        text = "".join(
            Exported(formula_start(game, None, static, Budget()), 3, static).dimacs(Budget())
        )
        found = certificate_of_model(text.encode(), str(model_of(text)).encode(), Budget())
        assert cpmind.verify(found).worst == 3


def test_the_streamed_text_has_the_formula_that_is_held():
    question = exported(small_game(2, 3, lies=1), 4, ())
    list((tree := question.tree()).expand_all(Budget()))
    held, streamed = (
        "".join(tree.cnf.dimacs(question.comments())),
        "".join(question.dimacs(Budget())),
    )
    assert sorted(held.splitlines()) == sorted(streamed.splitlines())
    assert held.partition("\np cnf")[2] == streamed.partition("\np cnf")[2]


@pytest.mark.parametrize("off", [(), ("all",)])
@pytest.mark.parametrize(
    ("game", "depth"),
    [(small_game(2, 4, lies=1), 4), (small_game(3, 3), 3), (small_game(3, 2, feedback="black"), 5)],
    ids=str,
)
def test_the_estimate_of_size_is_near_the_truth(game, depth, off):
    estimate = (tree := exported(game, depth, off).tree()).size()
    list(tree.expand_all(Budget()))
    assert 0.7 * len(tree.cnf.clauses) <= estimate <= 2 * len(tree.cnf.clauses)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("cnf --depth 5 --strengthened", "fit in a file"),
        ("cnf --pegs 3 --colors 4 --depth 6 --json", "fit in 2,000 MB"),
        ("cnf --depth 2 --without cubes", "not one of the techniques"),
        ("qdimacs --depth 500", "at most 120 guesses"),
    ],
)
def test_an_export_that_cannot_be_made_is_refused_before_any_text(cli, words, cause):
    result = cli("export", *words.split())
    assert (result.status, cause in result.err, "c var" in result.out) == (2, True, False)
