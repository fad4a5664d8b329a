"""Lists, the other kinds of feedback and of lie, and a solver of one's own."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from cpmind import Game
from cpmind.bench.boards import secret_of, seeded_board
from cpmind.bench.instances import Instance, Job
from cpmind.bench.results import ResultsFile, read_results
from cpmind.bench.tasks import Trial
from cpmind.model.formulation import FaultyFormulation
from cpmind.support import Budget
from cpmind.text.plain import format_board
from tests import brute
from tests.bench.records import record

WORDS = ["cat", "act", "dog", "god", "cot", "tag", "add", "dad"]
GAMES = [
    Game(pegs=3, colors=4, feedback="total", lies=1),
    Game(pegs=3, colors=4, feedback="marks", lies=1),
    Game(pegs=3, colors=4, feedback="marks", false_marks=1),
    Game(pegs=3, colors=4, feedback="marks", false_marks=1, lies=1, max_slip=1),
    Game(pegs=4, colors=4, lies=2, max_slip=1),
    Game(codes=WORDS, guess_list=["cod"], feedback="marks", lies=1),
    Game(codes=WORDS, feedback="total"),
]
SOLVER = """
def codes(board):
    return filter(board.is_consistent, board.game.codes())

def forgetful(board):
    return list(codes(board))[1:]

def stuttering(board):
    return list(codes(board)) * 2

def first(board):
    return next(codes(board))

def careless(board):
    return board.game.codes()
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("mine.py").write_text(SOLVER)
    yield
    sys.modules.pop("mine", None)


def answer(instance, engine):
    text = format_board(seeded_board(instance)) if instance.task.has_board else None
    trial = Trial(replace(instance, text=text), engine)
    trial.load()
    return trial.answer(Budget())


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_every_engine_counts_as_brute_force_does(game):
    instance = Instance.of(Job.COUNT, game, rows="100%", min_lies=min(game.lies, 1))
    board = seeded_board(instance)
    left = brute.candidates(board)
    assert (board.game, board.min_lies) == (game, instance.min_lies) and len(board.clues) < 30
    assert secret_of(instance) in left and len(board.wrong_rows(secret_of(instance))) == game.lies
    engines = ("enum", "sat", "cpsat", "mine:codes")
    assert {answer(instance, engine) for engine in engines} == {f"{len(left)} codes"}


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_game_ends_on_its_secret(game):
    instance = Instance.of(Job.GAME, game, ending="hit")
    assert answer(instance, "enum") == game.text(secret_of(instance))


@pytest.mark.parametrize("task", [Job.ONE, Job.ALL, Job.FEWEST, Job.NONE])
def test_a_solver_of_your_own_answers_as_the_engines_do(task):
    instance = Instance(task, Game(pegs=3, colors=4, lies=1), rows="100%")
    assert answer(instance, "mine:codes") == answer(instance, "enum")


@pytest.mark.parametrize(("name", "cause"), [("stuttering", "twice"), ("careless", "does not fit")])
def test_its_codes_are_checked(name, cause):
    with pytest.raises(FaultyFormulation, match=cause):
        answer(Instance(Job.COUNT, Game(pegs=3, colors=4), rows="2"), f"mine:{name}")


@pytest.mark.parametrize("rule", [None, "minimax", "first", "random", "auto", "mine:first"])
@pytest.mark.parametrize("ending", ["hit", "certain"])
def test_whole_games_take_any_rule_and_a_solver_of_your_own(rule, ending):
    instance = Instance(Job.GAME, Game(pegs=3, colors=3, lies=1), ending=ending, rule=rule)
    assert answer(instance, "mine:codes") == instance.game.text(secret_of(instance))


def test_a_faulty_formulation_fails_its_run(cli):
    output = cli("bench", "--task=count", "--pegs=3", "--seeds=1", "--engine=mine:careless")
    assert output.status == 1 and "the formulation mine:careless gave" in output.out


def test_it_is_checked_against_auto_on_a_list(cli):
    Path("words.txt").write_text("\n".join(WORDS))
    grid = ("--task", "count", "--codes", "words.txt", "--rows", 0, "--seeds", 1)
    output = cli("bench", *grid, "--engine", "mine:forgetful")
    assert output.status == 1
    assert "mine:forgetful says 7 codes; auto says 8 codes" in output.out


def test_a_results_file_never_loads_a_solver(cli):
    Path("mine.py").write_text("open('ran', 'w').close()")
    ResultsFile("cpmind-bench.jsonl").add(record("mine:codes", 1))
    assert "mine:codes" in cli("bench", "--report", "--export=out", "--export-as=dimacs").out
    assert not Path("ran").exists()


def test_the_newest_format_is_written():
    results, formats = ResultsFile("results"), []
    for game in (Game(), GAMES[-1], Game(codes=WORDS[1:], feedback="total")):
        results.add(record("enum", 1, instance=Instance.of(Job.COUNT, game)))
        formats.append(json.loads(Path("results").read_text().splitlines()[0])["format"])
    assert formats == [3, 3, 3]
    assert read_results("results") == results.records and len(results.records) == 3


def test_format_2_is_read():
    path = Path(__file__).parents[1] / "data" / "formats" / "bench-results-2.jsonl"
    (run,) = read_results(path).values()
    assert (run.instance.size, run.instance.min_lies, run.instance.game.max_slip) == (3, 1, 1)
