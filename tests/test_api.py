"""The library as a script or a notebook uses it."""

import json
import pickle
import shlex
from pathlib import Path

import pytest

import cpmind
from cpmind import Board, Game, InputError, LimitReached

MIS_SCORED = Path(__file__).parents[1] / "examples" / "mis-scored.txt"
TINY, OPTIONS = Game(pegs=2, colors=3), "--pegs 2 --colors 3"
SHIPPED = "mm-4-6-lies-0-certain-at-most-5"
CALLS = {
    f"solve {MIS_SCORED}": lambda: cpmind.solve(cpmind.read_board(MIS_SCORED)),
    f"explain {MIS_SCORED}": lambda: cpmind.explain(cpmind.read_board(MIS_SCORED)),
    f"suggest {MIS_SCORED}": lambda: cpmind.suggest(cpmind.read_board(MIS_SCORED)),
    f"review {MIS_SCORED}": lambda: cpmind.review(cpmind.read_board(MIS_SCORED)),
    f"evaluate {OPTIONS}": lambda: cpmind.evaluate(TINY),
    f"generate {OPTIONS} --seed 1": lambda: cpmind.generate(TINY, seed=1),
    f"exists {OPTIONS} --depth 3 --engine sat": lambda: cpmind.exists(TINY, depth=3, engine="sat"),
    f"bounds {OPTIONS} --engine sat": lambda: cpmind.bounds(TINY, engine="sat"),
    f"verify {SHIPPED}": lambda: cpmind.verify(SHIPPED),
}


@pytest.mark.parametrize("line", CALLS, ids=lambda line: line.split()[0])
def test_an_answer_shows_what_the_command_prints(line, cli):
    answer, arguments = CALLS[line](), shlex.split(line)
    assert type(answer) is getattr(cpmind, type(answer).__name__)
    untimed = {"seconds": None}
    assert answer.to_json() | untimed == cli(*arguments, "--json").json | untimed
    assert str(answer).splitlines()[0] in cli(*arguments).out
    assert answer._repr_html_().startswith("<pre>")
    assert pickle.loads(pickle.dumps(answer)).to_json() == answer.to_json()


def test_the_answers_of_average_and_table_show_themselves():
    average, table = cpmind.bounds(TINY, average=True), cpmind.table(pegs=2, colors=[2, 3])
    assert (average.to_json()["upper"], "21" in str(average)) == (21, True)
    assert ([cell["upper"] for cell in table.to_json()["cells"]], "3" in str(table)) == (
        [3, 3],
        True,
    )


def test_an_answer_is_true_or_false_and_unknown_is_neither():
    assert cpmind.exists(TINY, depth=3, engine="sat")
    assert not cpmind.exists(TINY, depth=2, engine="sat")
    board = cpmind.read_board(MIS_SCORED)
    assert cpmind.solve(board)
    assert not cpmind.solve(board.with_lies(0))
    assert not cpmind.suggest(board.with_lies(0))
    for unknown in (cpmind.solve(board, time_limit=0), cpmind.bounds(Game(), time_limit=0)):
        with pytest.raises(LimitReached, match="neither true nor false"):
            bool(unknown)


def test_is_consistent_agrees_with_solve_where_the_lies_are_assumed():
    for text in (MIS_SCORED.read_text(), "12 1A0B\n13 0A0B\n11 2A0B", "trust: 1\n12 2A0B\n12 0A0B"):
        board = cpmind.parse_board(text)
        found = set(cpmind.consistent_codes(board))
        codes = board.game.codes() if board.game.pegs == 2 else [*found, "3631", "1111"]
        assert {code for code in codes if board.is_consistent(code)} == found != set()


@pytest.mark.parametrize(
    ("game", "text", "score"),
    [
        (Game(colors=7), "1A2B", cpmind.Score(1, 2)),
        (Game(), "1 bull, 2 cows", cpmind.Score(1, 2)),
        (Game(feedback="black"), 2, cpmind.Score(2)),
        (Game(feedback="total"), "3", cpmind.Total(3)),
        (Game(feedback=cpmind.Feedback.MARKS), "G-Y-", cpmind.Marks("G-Y-")),
    ],
)
def test_a_board_takes_a_score_as_text_and_is_written_and_read_back(game, text, score, tmp_path):
    board = Board(game).with_clue("1234", text)
    assert (board.clues[0].score, type(board.clues[0].score)) == (score, type(score))
    cpmind.write_board(board, tmp_path / "board.txt")
    assert cpmind.read_board(tmp_path / "board.txt") == board
    assert cpmind.parse_board(json.dumps(board.to_json())) == board
    assert f"1234  {game.scoring.text(score)}" in str(board)


def test_symbols_stay_text_in_html():
    board = Board(Game(pegs=2, symbols=["<b>", "&"])).with_clue(["<b>", "&"], (2, 0))
    for html in (board._repr_html_(), cpmind.solve(board)._repr_html_()):
        assert "&lt;b&gt;" in html
        assert "<b>,&" not in html


def test_a_game_takes_a_built_in_list_of_words():
    game = Game(pegs=5, words="en", feedback="marks")
    assert game.code("crane") == tuple("CRANE")
    assert 1000 < game.size < 26**4


def test_the_version_is_the_commands(cli):
    assert cpmind.__version__ in cli("--version").out


@pytest.mark.parametrize(
    "call",
    [
        lambda: cpmind.solve("1122 1A0B"),
        lambda: cpmind.solve(Game()),
        lambda: cpmind.solve(Board(TINY), time_limit="5"),
        lambda: cpmind.solve(Board(TINY), progress=True),
        lambda: cpmind.explain(None),
        lambda: cpmind.consistent_codes(MIS_SCORED),
        lambda: cpmind.CpSatModel(Game()),
        lambda: cpmind.suggest("board.txt"),
        lambda: cpmind.evaluate("mastermind"),
        lambda: cpmind.evaluate(TINY, workers="2"),
        lambda: cpmind.generate(4),
        lambda: cpmind.exists("mastermind", depth=4),
        lambda: cpmind.exists(TINY, depth="4"),
        lambda: cpmind.bounds(None),
        lambda: cpmind.verify(7),
        lambda: cpmind.read_board(None),
        lambda: cpmind.parse_board(None),
        lambda: cpmind.parse_board(MIS_SCORED),
        lambda: cpmind.format_board(Game()),
        lambda: cpmind.write_board(Board(TINY), 3),
        lambda: cpmind.read_certificate(None),
        lambda: Board("mastermind"),
        lambda: Board(TINY, [("11", (1, 0))]),
        lambda: Board(TINY, trust=1),
        lambda: Board(TINY, fix=(1, "1")),
        lambda: Board(TINY).with_clue("11", None),
        lambda: Game(colors="6"),
        lambda: Game(symbols=6),
        lambda: Game(codes="words.txt"),
    ],
)
def test_an_argument_of_the_wrong_type_gets_a_clear_error(call):
    with pytest.raises(InputError):
        call()
