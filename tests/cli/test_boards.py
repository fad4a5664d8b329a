"""The BOARD argument, as `solve` takes it."""

import io
import subprocess
import sys

import pytest

from cpmind import parse_board
from cpmind.cli.output import say_all
from cpmind.report.board import board_lines

ROWS = ["1122 1A0B", "1344 0A1B", "3526 1A2B", "1462 1A1B"]
CLUES = [word for row in ROWS for word in ("--clue", row)]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "board.txt").write_text("\n".join(ROWS), encoding="utf-16")
    return tmp_path / "board.txt"


def test_a_file_stdin_and_clues_are_one_board(cli, path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    for source in ([path], ["-"], CLUES):
        answer = cli("solve", *source, "--json").json
        assert answer["codes"] == [{"code": list("3632"), "wrong_rows": []}]
        assert answer["assumed"] == ["pegs", "symbols", "repeats", "lies"]


@pytest.mark.parametrize(
    ("args", "cause", "line"),
    [
        ([], "give a board", None),
        (["no-such-board.txt"], "cannot read no-such-board.txt", None),
        (["board.txt", *CLUES], "not both; quote each row", None),
        ([*CLUES, "--clue", "3632"], "each --clue is a guess and its score", None),
        (["--clue", "hello", *CLUES], "each --clue is a guess and its score", None),
        ([*CLUES, "--clue", "363 1A0B"], "3 pegs", 5),
        ([*CLUES, "--colors", "5"], "'6' is not one of the symbols", 3),
        ([*CLUES, "--colors", "6", "--symbols", "123456"], "give one", None),
        ([*CLUES, "--trust", "5"], "no row 5", None),
        ([*CLUES, "--fix", "3"], "PLACE=SYMBOL", None),
        ([*CLUES, "--scores", "cows"], "WORD=MEANING", None),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_line(cli, args, cause, line):
    result = cli("solve", *args, "--json")
    assert (result.status, result.json["status"], result.json["line"]) == (2, "error", line)
    assert cause in result.json["error"]
    assert cause in result.err


def test_a_last_clue_may_wait_for_its_score(cli):
    """The warning about a row that is all green gives this advice."""
    rows = "--clue=SLATE --G-Y", "--clue=TRAIN GGGGG", "--clue=BRAID ?"
    status, out, _ = cli("solve", "--game=fibble", "--fix=1=B", *rows)
    assert status == 0 and "BRAIN" in out


@pytest.mark.parametrize("command", ["solve", "suggest"])
def test_a_word_game_with_no_list_says_where_words_come_from(cli, command, tmp_path):
    (words := tmp_path / "words.txt").write_text("crane\ncrate\n")
    assert "--words en" in cli(command, "--clue=CRANE GGG-G").out
    assert "--words en" not in cli(command, "--clue=CRANE GGG-G", "--codes", words).out


def test_a_word_game_by_its_name_alone_is_advised_in_words(cli):
    pytest.importorskip("simplemma")
    game = "--game=wordle", "--clue=CRANE -Y--G", "--json"
    for command in ("suggest", "review"):
        assert cli(command, *game).json == cli(command, *game, "--words=en").json
    assert cli("suggest", *game, "--symbols=A-Z", "--rule=first").json["guess"] == list("BBBRE")


def test_a_title_is_reported_and_cannot_drive_the_terminal(cli, path):
    path.write_text("\x1b]0;owned\x07 My game\n" + "\n".join(ROWS))
    assert "\x1b" not in cli("solve", path).err
    status, out, err = cli("solve", path, "--skip-prose")
    assert status == 0
    assert "warning: line 1 is no clue" in err
    assert "\x1b" not in out + err


def test_the_board_is_shown_as_it_was_read(capsys):
    say_all(
        board_lines(
            parse_board("trust: 1\nforbid: 1=0\npegs: 3\n042 1 bull\n1,2,3 (0, ?)"), wrong=[2]
        )
    )
    assert capsys.readouterr().out.splitlines() == [
        "Board: 3 pegs, symbols 0123456789, repeats allowed (assumed: symbols, repeats)",
        "Forbidden: 0 at place 1",
        "  1  042  1A0B  trusted",
        "  2  123  0A?B  wrong",
    ]


def test_a_long_board_shows_its_ends_and_its_wrong_rows(capsys):
    say_all(board_lines(parse_board("1122 1A0B\n" * 500), wrong=[250]))
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 24
    assert [line.strip() for line in lines[11:13]] == [
        "... 239 rows not shown",
        "250  1122  1A0B  wrong",
    ]


def test_reading_a_board_loads_no_other_package():
    script = "import sys, cpmind; cpmind.parse_board('1122 1A0B'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "cpmind.text.board" in loaded
    assert not {"numpy", "ortools", "pysat", "numba", "rich", "click"} & set(loaded)


def test_every_further_rule_is_echoed():
    options = {"codes": ["champ", "class"], "guess_list": ["crane"], "max_slip": 2}
    board = parse_board("lies: 1\nmin-lies: 1\nCRANE G-Y--", game="fibble", **options)
    assert list(board_lines(board))[1] == (
        "Rules: the secret is one of 2 listed codes, 1 further code may be guessed, exactly 1 false"
        " mark in each row, exactly 1 wrong row, no score is off by more than 2, ending hit"
    )


def test_the_fewest_lies_need_a_board(cli):
    result = cli("exists", "--depth", "3", "--lies", "1", "--min-lies", "1")
    assert (result.status, "give a board" in result.err) == (2, True)


def test_only_stdin_and_files_may_name_a_list(cli, tmp_path, monkeypatch):
    (listed := tmp_path / "list.txt").write_text("1122\n3344\n")
    text = f"codes: {listed}\n1122 0A0B"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert cli("solve", "-").status == 0
    assert "give --codes FILE" in cli("solve", "--clue", text).err
