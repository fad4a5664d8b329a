"""The models of a board in models/, which stand on their own, against brute force."""

import json
import os
import random
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings

from cpmind import Board, Clue, Score
from cpmind.codes.export import minizinc_text
from cpmind.support import Budget
from tests.brute import candidates, small_game, true_score
from tests.codes.boards import brute_force, varied_boards, wrong_rows

MODELS = Path(__file__).parents[1] / "models"
MODEL = MODELS / "board.mzn"
needs_minizinc = pytest.mark.skipif(
    shutil.which("minizinc") is None and os.environ.get("CI") != "true",
    reason="minizinc is not installed",
)


def random_board(seed):
    """Seeds 0 to 15 cover repeats, feedback and 0 to 3 lies."""
    draw = random.Random(seed)
    game = small_game(3, 4, seed % 2 == 0, ("black-white", "black")[seed // 2 % 2], seed // 4)
    secret, *guesses = draw.choices(list(game.codes()), k=game.lies + 3)
    clues = [Clue(guess, true_score(game, secret, guess)) for guess in guesses]
    for row in range(draw.randint(0, game.lies)):
        clues[row] = Clue(guesses[row], Score(draw.randint(0, 4), draw.randint(0, 4)))
    return Board(game, tuple(clues))


def minizinc(*files):
    command = ["minizinc", "--solver", "gecode", "--all-solutions", *files]
    output = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "==========" in output or "UNSATISFIABLE" in output
    return [
        (tuple(map(str, json.loads(code))), tuple(json.loads(rows)))
        for code, rows in re.findall(r"code = (.*); wrong_rows = (.*);", output)
    ]


@pytest.mark.parametrize("seed", range(16))
def test_the_cpsat_script(seed):
    board = random_board(seed)
    game, clues = board.game, [("".join(clue.guess), *clue.score) for clue in board.clues]
    solve = runpy.run_path(str(MODELS / "board_cpsat.py"))["consistent_codes"]
    found = solve(game.pegs, "".join(game.symbols), clues, game.lies, game.repeats)
    assert {tuple(code): tuple(rows) for code, rows in found.items()} == brute_force(board)


def test_the_cpsat_script_runs_on_its_own(capsys):
    assert "cpmind" not in (MODELS / "board_cpsat.py").read_text()
    runpy.run_path(str(MODELS / "board_cpsat.py"), run_name="__main__")
    assert capsys.readouterr().out == "3632 wrong rows: [3]\n"


@needs_minizinc
@pytest.mark.parametrize("seed", [0, 5, 11, 14])
def test_the_minizinc_model(seed, tmp_path):
    board = random_board(seed).with_clue("1_2", Score(None, 1))
    game, scores = board.game, [clue.score for clue in board.clues]
    data = {
        "pegs": game.pegs,
        "symbols": len(game.symbols),
        "rows": len(scores),
        "lies": game.lies,
        "repeats": game.repeats,
        "guess": [[int(peg.replace("_", "0")) for peg in clue.guess] for clue in board.clues],
        "exact": [-1 if score.exact is None else score.exact for score in scores],
        "misplaced": [-1 if score.misplaced is None else score.misplaced for score in scores],
    }
    (tmp_path / "board.json").write_text(json.dumps(data))
    assert sorted(minizinc(MODEL, tmp_path / "board.json")) == sorted(brute_force(board).items())


@needs_minizinc
def test_the_minizinc_data():
    assert minizinc(MODEL, MODELS / "mis-scored.dzn") == [(tuple("3632"), (3,))]


@needs_minizinc
@settings(max_examples=20)
@given(board=varied_boards())
def test_minizinc_solves_the_exported_data(board, tmp_path):
    (tmp_path / "board.dzn").write_text(minizinc_text(board, Budget()))
    expected = [(code, wrong_rows(board, code)) for code in candidates(board)]
    assert sorted(minizinc(MODEL, tmp_path / "board.dzn")) == sorted(expected)


@needs_minizinc
def test_the_model_is_exported_with_its_data_or_alone(cli, tmp_path):
    board = MODELS.parent / "examples" / "mis-scored.txt"
    whole, model, data = (tmp_path / name for name in ("whole.mzn", "model.mzn", "data.dzn"))
    for source, path in ((board, whole), ("--model", model), (board, data)) * 2:
        assert cli("export", "minizinc", source, "-o", path).status == 0
    assert minizinc(whole) == minizinc(model, data) == [(tuple("3632"), (3,))]


@needs_minizinc
def test_data_of_format_1_still_mean_the_same():
    data = Path(__file__).parent / "data" / "formats" / "board-model-1.dzn"
    assert minizinc(MODEL, data) == [(tuple("321"), (2,))]
