import io
import json
import os
import subprocess
import sys

import pytest

import cpmind

BOARD = {"clues": [["1122", "1A0B"], ["1344", "0A1B"]]}


@pytest.fixture
def batch(cli, tmp_path):
    def run(command, data, *options):
        (path := tmp_path / "in.jsonl").write_bytes(data.encode() if type(data) is str else data)
        status, out, err = cli(command, path, "--jsonl", *options)
        return status, list(map(json.loads, out.splitlines())), err

    return run


@pytest.mark.parametrize("command", ["solve", "explain", "suggest", "review"])
def test_each_line_gets_the_answer_of_json_and_a_bad_one_stops_nothing(command, batch, cli):
    text = "1122 1A0B\n1344 0A1B"
    lines = [
        json.dumps(BOARD),
        "# a comment",
        '{"id": 7, "clues": [["1122"]]}',
        "{",
        json.dumps(text),
    ]
    status, answers, err = batch(command, "\n".join(lines), "--lies", 1)
    one = cli(command, "--clue", "1122 1A0B", "--clue", "1344 0A1B", "--lies", 1, "--json").json
    assert (status, answers[0], answers[3:]) == (2, one, [one])
    assert [(it["status"], it["line"]) for it in answers[1:3]] == [("error", 3), ("error", 4)]
    assert answers[1]["id"] == 7 and "line 4" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_gives_the_same_answers(batch, encoding):
    text = f"{json.dumps(BOARD)}\r\n" * 2
    assert batch("solve", text.encode(encoding)) == batch("solve", text)


def test_a_line_that_is_no_text_or_too_long_is_one_error(batch, monkeypatch):
    monkeypatch.setattr("cpmind.cli.batches.MAX_BYTES", 100)
    _, answers, _ = batch("solve", b'"\xff1 0A0B"\n' + b"[" * 999 + b'\n"1122 1A0B"')
    assert [it["status"] for it in answers] == ["error", "error", "found"]


def test_an_empty_list_of_rows_asks_for_an_opening(batch, cli):
    status, [answer], _ = batch("suggest", '{"clues": []}', "--game", "ab")
    assert (status, answer["guess"]) == (0, cli("suggest", "--game", "ab", "--json").json["guess"])


@pytest.mark.parametrize(
    ("option", "data", "row"),
    [("--codes", "crane\ncrate\n", "CRANE GGG-G"), ("--answers", ",q\na,yes\nb,no\n", "q yes")],
)
def test_a_file_of_the_options_is_read_once_and_so_may_be_a_pipe(batch, option, data, row):
    source, sink = os.pipe()
    with os.fdopen(source) as pipe:
        os.write(sink, data.encode())
        os.close(sink)
        _, answers, _ = batch("solve", f'"{row}"\n' * 2, option, f"/dev/fd/{pipe.fileno()}")
    assert [it.get("count") for it in answers] == [1, 1]


@pytest.mark.parametrize("option", ["--lies=-1", "--codes=missing.txt"])
def test_a_bad_option_is_one_error_and_blames_no_line(batch, option):
    status, [answer], _ = batch("solve", '"1122 1A0B"\n' * 2, option)
    assert (status, answer["line"]) == (2, None)


def test_the_exit_status_is_the_gravest(batch, cli):
    lines = '"1122 1A0B"\n"1122 3A1B"\n'
    assert batch("solve", lines, "--lies", 0)[0] == 1
    assert batch("solve", lines, "--time-limit", 0)[0] == 3
    assert batch("solve", "")[:2] == (0, [])
    assert cli("solve", "missing.jsonl", "--jsonl").json["status"] == "error"


def test_generated_lines_are_read_back_with_their_secrets(cli, monkeypatch):
    lines = cli("generate", "--lies", 1, "--count", 3, "--seed", 1, "--jsonl", "--reveal").out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    status, out, err = cli("review", "--jsonl")
    puzzles = cpmind.generate(cpmind.Game(lies=1), count=3, seed=1).puzzles
    assert (status, "warning" in err) == (0, False)
    for puzzle, answer in zip(puzzles, map(json.loads, out.splitlines()), strict=True):
        assert answer == cpmind.review(puzzle.board, secret=puzzle.secret).to_json()


def test_an_answer_comes_before_the_next_line_is_read():
    command = [sys.executable, "-m", "cpmind", "review", "--jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for secret in (3632, "3633"):
            process.stdin.write(json.dumps(BOARD | {"secret": secret}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["secret"] == list(str(secret))
