"""Games of one's own through every command, with names that are awkward to read."""

import io
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import cpmind
from cpmind import Board, Clue, Game, InputError
from cpmind.codes.export import minizinc_text
from cpmind.play.record import Record
from cpmind.support import Budget
from examples.halves import Halves
from tests.rules.test_own_games import Mixed, fitting, random_board, random_table

ROOT = Path(__file__).parents[2]
PETS = """\
,Has fur?,"Legs, how many",Can it fly,Guinea Pig,R2 D2,"Bee, queen",007
Guinea Pig,yes,4,no,yes,no,no,no
R2 D2,no,3,not far,no,yes,no,no
"Bee, queen",yes,6,yes,no,no,yes,no
007,no,2,not far,no,no,no,yes
"""
TABLE, COINS = ("--answers", "pets.csv"), ("--answers", ROOT / "examples" / "coins.csv")
HALVES = ("--feedback", "examples.halves:Halves", "--pegs", 4, "--colors", 3)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CPMIND_RECORD", "games.db")
    Path("pets.csv").write_text(PETS)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("cert*"))


@pytest.fixture
def play(cli, monkeypatch):
    def run(lines, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", *options)

    return run


def test_names_are_read_as_they_are_typed(cli):
    rows = ["has FUR? No", "legs,how many: 2", "Can it fly not far", "r2 d2 -> no"]
    found = cli("solve", *TABLE, *(it for row in rows for it in ("--clue", row)), "--json").json
    assert found["codes"] == [{"code": ["007"], "wrong_rows": []}]
    assert cli("score", "bee, QUEEN", "Legs, how many", *TABLE).out == "6\n"
    assert (
        "'Can it flie' is not one of" in cli("solve", *TABLE, "--clue", "Can it flie not far").err
    )


@pytest.mark.parametrize("row", ["1122 1, 0", "1122: (1,0)", "1 1 2 2 -> 1,0", "1122;1,0"])
def test_an_answer_that_is_spelt_otherwise_is_no_lie(cli, row):
    assert cli("solve", *HALVES, "--clue", row, "--json").json["count"] == 16


@pytest.mark.parametrize("typed", ["1 1", "1;1", "1-1", "01, 1", "(6, 6)"])
def test_counts_may_be_typed_in_any_way_where_the_answers_cannot_be_listed(typed):
    board = Board(Game(pegs=12, feedback=Halves)).with_clue("1" * 12, typed)
    assert board.clues[0].score == ("6,6" if "6" in typed else "1,1")


def test_an_answer_that_the_game_has_not_is_refused(cli):
    refused = cli("solve", *HALVES, "--clue", "1122 1,0", "--clue", "1122 1;0")
    assert (
        refused.status == 2 and "line 2: '1;0' is not one of the answers: 0,0; 0,1" in refused.err
    )


def test_answers_that_differ_in_case_alone_stay_apart():
    def echo(secret, guess):
        return "".join(b if a == b else b.lower() for a, b in zip(secret, guess, strict=True))

    game = Game(pegs=5, symbols="ABCDE", feedback=echo)
    for guess in map("".join, list(game.codes())[::40]):
        answer = guess[0] + guess[1:].lower()
        assert Board(game).with_clue(guess, answer).clues[0].score == answer


def test_a_pair_of_counts_is_never_taken_for_the_win():
    game = Game(pegs=2, colors=2, feedback=lambda s, g: (s.count("1"), (s[0] == g[0] and 1) or 0))
    assert cpmind.solve(Board(game, (Clue(("2", "2"), (2, 0)),))).codes == (("1", "1"),)


@pytest.mark.parametrize(
    "text",
    [
        ";1,2 v 3;b\r\nx;1,0;0,1\r\ny;0,0;1,1\r\n",
        'My game\n\n,,"1,2 v 3",,b,\n,x,"1,0",,"0,1",\n,y, "0,0",,"1,1"\n,,,,,\n',
        "\ufeffsecret\t1,2 v 3\tb\nx\t1,0\t0,1\ny\t0,0\t1,1",
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(text):
    Path("saved.csv").write_bytes(text.encode())
    cells = {"x": ("1,0", "0,1"), "y": ("0,0", "1,1")}
    clean = Game.from_answers("xy", ["1,2 v 3", "b"], lambda s, q: cells[s][q == "b"])
    assert Game(answers="saved.csv") == clean


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (",a,b\nx,1,0\ny,0\n", 3, "has 1 answer, and there are 2"),
        (",a,b\nx,1,0\ny,0,1,1\n", 3, "has 3 answers"),
        (",a,b\nx,1,0\ny,,1\n", 3, "'y' to 'a' is empty"),
        (",a,a\nx,1,0\n", 1, "'a' is listed twice"),
        (",a,b\nx,1,0\nx,0,1\n", 3, "'x' is listed twice"),
        (",a,b\nx,1,0\n\ny,1,0\n", 4, "'x' and 'y' apart"),
        (",a,b\nx,yes,no\ny,Yes,no\n", 3, "look like one"),
        (",a,b\nx,left,level\ny,level,left.\n", 3, "look like one"),
        (",a\n" + "x,1\n" * 40_000, 32_770, "32,768 secrets"),
        ("", None, "no table"),
    ],
    ids=lambda it: str(it)[:12],
)
def test_a_bad_table_is_refused_with_its_row(text, line, cause):
    Path("bad.csv").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        Game(answers="bad.csv")
    assert refusal.value.line == line


@pytest.mark.parametrize("game", [TABLE, COINS, HALVES], ids=["pets", "coins", "halves"])
def test_a_puzzle_reads_back_with_its_one_answer(cli, game):
    args = ["generate", *game, "--lies", 1, "--seed", 1]
    (puzzle,) = cli(*args, "--json").json["puzzles"]
    Path("puzzle.txt").write_text(cli(*args, "--reveal").out)
    found = cli("solve", "puzzle.txt", *(HALVES if game is HALVES else ()), "--json").json
    assert found["codes"] == [{"code": puzzle["secret"], "wrong_rows": puzzle["wrong_rows"]}]


def test_a_table_is_played_in_every_role(play, cli):
    play(["Has fur?"], *TABLE, "--secret", "007")
    Path("pets.csv").unlink()
    assert "You broke the code in 2" in play(["007"], "--resume").out
    assert "Your code is A light" in play(["right", "right"], *COINS, "--role", "keep").out
    helped = play(["b v c level", "left", "save"], *COINS, "--role", "assist").out
    assert "the code is A heavy" in helped
    assert cpmind.solve(cpmind.read_board("board-1.txt")).codes == (("A heavy",),)
    assert [it["wins"] for it in cli("stats", "--json").json["kinds"]] == [1, 1, 1]


def test_no_file_names_a_module_and_the_record_still_works(play, cli):
    first = play(["1122", "save"], *HALVES, "--secret", "3321")
    assert "--feedback examples.halves:Halves` goes on" in first.err
    for name in ("games.db", "board-1.txt"):
        assert b"examples" not in Path(name).read_bytes()
    assert "Halves feedback" in cli("stats").out
    for refused in (play([], "--resume"), cli("solve", "board-1.txt")):
        assert refused.status == 2 and "--feedback module:name" in refused.err
    assert play([], "--resume", "--feedback", "operator:eq").status == 2
    assert "You broke the code in 2" in play(["3321"], "--resume", *HALVES[:2]).out


def test_bench_takes_a_table_and_a_feedback(cli):
    how = ["--task", "none", "--lies", 1, "--seeds", 1, "--engine", "enum,sat", "--json"]
    for game in (COINS, HALVES):
        assert [it["outcome"] for it in cli("bench", *game, *how).json["runs"]] == ["solved"] * 2
    assert "examples" not in Path("cpmind-bench.jsonl").read_text()
    report = cli("bench", "--report").out
    assert "a table of 6 secrets" in report and "Halves feedback" in report


def test_the_names_of_a_table_stay_text_in_html():
    game = Game.from_answers(["<b>", "x"], ["<i>"], lambda secret, _: f"<u>{secret}")
    board = Board(game).with_clue("<i>", "<u>x")
    answers = [board, cpmind.solve(board), cpmind.explain(board), cpmind.suggest(Board(game))]
    for it in [*answers, cpmind.evaluate(game), cpmind.generate(game)]:
        assert it.to_json()["game"]["feedback"] == "table" and str(it)
        assert not re.search("<[iu]>", it._repr_html_())


@pytest.mark.parametrize("engine", ["enum", "sat", "cpsat"])
@pytest.mark.parametrize("seed", range(6))
def test_the_example_with_equations_equals_brute_force(engine, seed):
    game = Game(pegs=4 + seed % 2, colors=3, feedback=Halves, lies=seed % 3)
    board = random_board(game, random.Random(seed), 4)
    found = cpmind.solve(board, engine=engine, limit=None).codes
    assert {code.code: code.wrong_rows for code in found} == fitting(board, Halves().score)


def test_the_solvers_agree_on_the_example_with_16_pegs():
    game, dice = Game(pegs=16, colors=6, feedback=Halves, lies=1), random.Random(1)
    secret, guesses = game.random_code(dice), [game.random_code(dice) for _ in range(12)]
    board = Board(game, tuple(Clue(it, game.score(secret, it)) for it in guesses))
    sat, cpsat = ({*cpmind.consistent_codes(board, engine=it)} for it in ("sat", "cpsat"))
    assert sat == cpsat and secret in sat and len(sat) > 1


@pytest.mark.skipif(not shutil.which("minizinc"), reason="MiniZinc is not installed")
@pytest.mark.parametrize("seed", range(12))
def test_a_whole_minizinc_model_has_the_codes_of_its_board(cli, seed):
    dice, feedback = random.Random(seed), [Mixed(), Mixed().score, "marks"][seed % 4 % 3]
    game = Game(pegs=3, colors=3, feedback=feedback, lies=2, repeats=seed < 8)
    game = random_table(dice, 2)[0] if seed % 4 == 3 else game
    ending = "hit" if seed > 5 and game.guessable else None
    clues = random_board(game, dice, 3).clues
    board = Board(game, clues, min_lies=int(seed % 4 > 1), min_lies_rows=2, ending=ending)
    Path("board.mzn").write_text(minizinc_text(board, Budget()))
    command = ["minizinc", "--solver", "gecode", "--all-solutions", "board.mzn"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert sorted(re.findall(r"code = (.*); wrong_rows = (.*);", out)) == sorted(
        (str([game.symbols.index(peg) + 1 for peg in it]), str(list(it.wrong_rows)))
        for it in cpmind.consistent_codes(board)
    )


def test_files_of_format_3_are_read(cli):
    formats = ROOT / "tests" / "data" / "formats"
    board = cpmind.read_board(formats / "board-3.txt", feedback=Halves)
    assert (len(board.clues), board.min_lies, board.min_lies_rows) == (5, 1, 2)
    assert {it.wrong_rows for it in cpmind.solve(board).codes} == {(1,)}
    coins = Game(answers=COINS[1])
    table = cpmind.read_board(formats / "board-3-table.txt")
    assert (table.game, table.clues) == (coins, (Clue(("A v B",), "left"),))
    record = Record(shutil.copy(formats / "record-3.sqlite3", "."))
    first = record.unfinished()[-1].id
    (session := record.resume(own=board.game.feedback)).take_back()
    assert session.match.board == board.with_ending("certain")
    assert record.resume(first).match.game == coins.with_lies(1)
    runs = cli("bench", "--report", "--results", formats / "bench-results-3.jsonl", "--json").json
    assert [it["instance"]["game"]["feedback_name"] for it in runs["runs"]] == ["table", "Halves"]


@pytest.mark.parametrize(
    ("sides", "left"),
    [
        (["--forbid", "1=Guinea Pig"], ["Cat", "Pig"]),
        (["--forbid", "1=guinea pig, Cat"], ["Pig"]),
        (["--forbid", "1=Cat Pig"], ["Guinea Pig"]),
        (["--fix", "1 = Guinea Pig"], ["Guinea Pig"]),
    ],
)
def test_a_side_constraint_takes_a_name_with_a_space(cli, tmp_path, sides, left):
    (table := tmp_path / "pets.csv").write_text(",a,b\nCat,x,1\nGuinea Pig,x,2\nPig,x,3\n")
    found = cli("solve", "--answers", table, "--clue", "a x", *sides, "--json").json
    assert [it["code"][0] for it in found["codes"]] == left
