"""Whatever is written is read back as the same board."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Board, Clue, Game, Score, parse_board, read_board
from cpmind.rules import Marks
from cpmind.text.plain import board_to_json, format_board
from tests.variants import any_board

FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "board-1.txt"
FORMAT_2 = FORMAT_1.with_name("board-2.txt")
ALPHABETS = [
    list("0123456789"),
    list("ABWRC"),
    list("aAbB12"),
    list("lies"),
    list("CODETURN"),
    ["1", "2", "10", "11", "100"],
    ["red", "black", "white", "bull", "Light-blue"],
    ["guess", "score", "pegs", "one", "A", "1A0B"],
    ["🔴", "⚫", "❤️", "👍🏽", "🇫🇷", "👩‍🔬"],
    ["🍎", "🍐", "🐂", "🐄", "👉"],
    list("+-#_.|\"'[]:?"),
    list("红黄蓝éß"),
    ["_", "1", "2"],
]


@st.composite
def boards(draw):
    symbols = draw(
        st.lists(st.sampled_from(draw(st.sampled_from(ALPHABETS))), min_size=1, unique=True)
    )
    pegs = draw(st.integers(1, 6))
    game = Game(
        pegs=pegs,
        symbols=symbols,
        repeats=pegs > len(symbols) or draw(st.booleans()),
        feedback=draw(st.sampled_from(["black-white", "black"])),
        lies=draw(st.integers(0, 3)),
    )
    guesses = st.tuples(*[st.sampled_from([*symbols, "_"])] * pegs)
    half = st.none() | st.integers(0, pegs + 1)
    clues = draw(st.lists(st.builds(Clue, guesses, st.builds(Score, half, half)), max_size=5))
    placed = st.lists(
        st.tuples(st.integers(1, pegs), st.sampled_from(symbols)), max_size=2, unique=True
    )
    trust = [row for row in range(1, len(clues) + 1) if draw(st.booleans())]
    return Board(game, clues, trust=trust, fix=draw(placed), forbid=draw(placed))


@settings(max_examples=300)
@given(boards())
def test_a_written_board_reads_back(board):
    assert parse_board(format_board(board)) == board


@settings(max_examples=200)
@given(any_board())
def test_a_board_of_any_game_reads_back(board):
    assert parse_board(format_board(board)).with_ending(None) == board.with_ending(None)


@pytest.mark.parametrize("symbols", ["123456", "12+-"])
def test_assumed_lies_stay_assumed(symbols):
    board = parse_board("1122 1A0B", symbols=symbols)
    assert parse_board(format_board(board)).assumed == ("lies",)


@pytest.mark.parametrize("symbols", ["RGBY", "red,black,white", "🔴⚫❤️", "1-12"])
def test_usual_symbols_are_written_as_lines(symbols):
    game = Game(symbols=symbols)
    board = Board(game).with_clue(game.symbols[:2] * 2, Score(1, 0))
    assert format_board(board).endswith(f"\n{game.text(board.clues[0].guess)} 1A0B\n")


def test_format_2_is_read_and_written():
    game = Game(
        codes=["CRANE", "CRATE", "TRACE"], guess_list=["SLOTH"], symbols="A-Z", feedback="marks",
        false_marks=1, lies=1, max_slip=2,
    )  # fmt: skip
    clues = [Clue(tuple("SLOTH"), Marks("-Y-G-")), Clue(tuple("CRATE"), game.scoring.win)]
    board = Board(game, clues, min_lies=1)
    assert read_board(FORMAT_2) == board
    assert format_board(board) == FORMAT_2.read_text().replace("format: 2", "format: 3")
    assert parse_board(json.dumps(board_to_json(board))) == board


def test_a_saved_board_needs_no_reader_of_pastes(monkeypatch):
    monkeypatch.delattr("cpmind.text.board.read_paste")
    assert len(read_board(FORMAT_1).clues) == 4
    assert parse_board(json.dumps(board_to_json(read_board(FORMAT_2)))) == read_board(FORMAT_2)


def test_a_board_too_large_to_read_back_is_not_written(monkeypatch):
    monkeypatch.setattr("cpmind.text.plain.MAX_BYTES", 50)
    with pytest.raises(ValueError, match="read back"):
        format_board(read_board(FORMAT_1))


def test_format_1_is_read_and_written():
    rows = {"1122": (1, 0), "1344": (0, 1), "3526": (1, None), "14__": (0, 0)}
    clues = [Clue(tuple(guess), Score(*score)) for guess, score in rows.items()]
    board = Board(Game(lies=1), clues, trust=(1, 3), fix=[(1, "3")], forbid=[(2, "1"), (4, "5")])
    assert read_board(FORMAT_1) == board
    assert format_board(board) == FORMAT_1.read_text().replace("format: 1", "format: 3")
