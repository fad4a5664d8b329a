import pytest

from cpmind.bench import tasks
from cpmind.bench.boards import secret_of, seeded_board
from cpmind.bench.instances import Instance, Job
from cpmind.codes.enumeration import EnumEngine
from cpmind.errors import InternalError
from cpmind.support import Budget
from cpmind.text.plain import format_board
from tests import brute

GAME = brute.small_game(4, 4, lies=1)
ENGINES = ["enum", "sat", "cpsat", "auto"]


def attempt(task, engine, game=GAME, rows="4", **more):
    text = format_board(seeded_board(Instance(task, game, 0, rows))) if task.has_board else None
    tried = tasks.Trial(Instance(task, game, 0, rows, text=text, **more), engine)
    if task is not Job.EXISTS:
        tried.load()
    return tried


def lies_of_each_code(task, rows):
    board = seeded_board(Instance(task, GAME, 0, rows))
    return [
        sum(brute.true_score(GAME, code, clue.guess) != clue.score for clue in board.clues)
        for code in GAME.codes()
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_answers_are_those_of_brute_force(engine):
    count = sum(lies <= 1 for lies in lies_of_each_code(Job.COUNT, "4"))
    fewest = min(lies_of_each_code(Job.FEWEST, "12"))
    assert min(lies_of_each_code(Job.NONE, "12")) > 1
    assert attempt(Job.ONE, engine).answer(Budget()) == "found"
    assert attempt(Job.COUNT, engine).answer(Budget()) == f"{count} codes"
    assert attempt(Job.ALL, engine).answer(Budget()).startswith(f"{count} codes, digest")
    assert attempt(Job.FEWEST, engine, rows="12").answer(Budget()) == f"{fewest} lies"
    assert attempt(Job.NONE, engine, rows="12").answer(Budget()) == "none"
    assert attempt(Job.BUILD, engine).answer(Budget()) == "4 rows"


def test_the_digest_tells_codes_apart_but_not_their_order(monkeypatch):
    (answer,) = {attempt(Job.ALL, engine).answer(Budget()) for engine in ENGINES}
    codes = EnumEngine.codes
    monkeypatch.setattr(EnumEngine, "codes", lambda *args: (code[::-1] for code in codes(*args)))
    assert attempt(Job.ALL, "enum").answer(Budget()) != answer


def test_missing_the_secret_is_a_fault_with_no_second_engine(monkeypatch):
    monkeypatch.setattr(EnumEngine, "find", lambda *_: None)
    with pytest.raises(InternalError, match="the secret fits"):
        attempt(Job.ONE, "enum").answer(Budget())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("ending", ["hit", "certain"])
def test_a_game_ends_on_its_secret_with_every_lie_told(engine, ending, monkeypatch):
    monkeypatch.setattr(tasks, "LYING_ROWS", 2)
    game = brute.small_game(4, 6, lies=2)
    played = attempt(Job.GAME, engine, game, ending=ending)
    assert played.answer(Budget()) == game.text(secret_of(played.instance))
    assert played.statistics["guesses"] > played.statistics["lies_told"] == 2


@pytest.mark.parametrize("ending", ["hit", "certain"])
def test_the_least_depth_is_that_of_brute_force(ending):
    game = brute.small_game(2, 2, lies=1)
    answer = attempt(Job.EXISTS, "sat", game, ending=ending).answer(Budget())
    assert answer == f"depth {brute.value(game, ending)}"


def test_statistics_add_up_over_the_engines_of_a_task():
    tried = attempt(Job.FEWEST, "sat", rows="12")
    tried.answer(Budget())
    assert list(tried.used) == ["sat"]
    assert tried.statistics["clauses"] > 0 < tried.statistics["propagations"]
