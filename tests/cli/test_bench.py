import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest

import cpmind
from cpmind.bench import runner
from cpmind.bench.boards import secret_of
from cpmind.bench.grid import SUITES, runs_of
from cpmind.bench.instances import Caps
from cpmind.bench.results import ResultsFile
from tests.bench.records import record
from tests.codes.test_export import codes_of_cpsat, codes_of_dimacs, optimum_of_wcnf

TINY = ("bench", "--task", "count", "--pegs", "4", "--seeds", "1", "--engine", "enum,sat")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def asked(monkeypatch):
    """The runs that a command line asks for; none is measured."""
    runs = []

    def measure(run, stop):
        runs.append(run)
        return record(run.engine, 1, instance=run.instance)

    monkeypatch.setattr(runner, "measure", measure)
    return runs


def stored(*records):
    results = ResultsFile("cpmind-bench.jsonl")
    for each in records:
        results.add(each)


def test_a_sweep_gives_json_csv_and_plots(cli):
    output = cli(*TINY, "--json", "--csv", "runs.csv", "--plots", "plots")
    assert (output.status, output.json["status"], output.json["faults"]) == (0, "ok", [])
    enum, sat = output.json["runs"]
    assert enum["answer"] == sat["answer"] is not None
    assert [cell["engine"] for cell in output.json["cells"]] == ["enum", "sat"]
    assert len(Path("runs.csv").read_text().splitlines()) == 3
    assert Path("plots/bench-cactus.png").exists()


def test_a_second_sweep_measures_only_what_is_new(cli, asked):
    cli(*TINY)
    assert "2 of 4 runs are taken from" in cli(*TINY, "--lies", "0,1").err
    assert [run.instance.game.lies for run in asked] == [0, 0, 1, 1]
    cli(*TINY, "--fresh")
    assert len(asked) == 6


def test_a_grid_is_every_combination(cli, asked):
    grid = ("--pegs", "2-3", "--colors", "4, 40", "--rows", "5,50%", "--seed", 7, "--seeds", 2)
    assert cli("bench", "--task", "one", "--engine", "sat", "--no-repeats", *grid).status == 0
    assert {(run.instance.name, run.instance.rows, run.instance.seed) for run in asked} == {
        (f"AB({pegs},{colors})", rows, seed)
        for pegs in (2, 3)
        for colors in (4, 40)
        for rows in ("5", "50%")
        for seed in (7, 8)
    }


def test_each_task_gets_its_own_engines(cli, asked):
    cli("bench", "--task", "exists,game", "--pegs", 2, "--seeds", 1)
    assert [run.engine for run in asked] == [
        "sat",
        "search",
        "auto",
        "enum",
        "sat",
        "cpsat",
        "auto",
    ]


def test_a_board_of_your_own_is_measured_again_once_edited(cli):
    answers = []
    for second in ("1122 0A0B", "1344 0A1B"):
        Path("mine.txt").write_text(f"1122 1A0B\n{second}\n")
        runs = cli("bench", "mine.txt", "--task", "fewest", "--engine", "enum", "--json").json[
            "runs"
        ]
        answers += [run["answer"] for run in runs]
    assert answers == ["1 lies", "0 lies"]


def test_the_table_says_when_the_lies_of_a_board_are_assumed(cli, asked):
    Path("mine.txt").write_text("1122 1A0B\n1122 0A0B\n")
    shown = " ".join(cli("bench", "mine.txt", "--task", "count,none").out.split())
    assert "count mine.txt fewest" in shown
    assert "none mine.txt 0" in shown


def test_the_table_shows_timeouts(cli):
    times = {"enum": ["timeout"] * 3, "sat": [1, 2, "timeout"], "auto": [1, "memory", "timeout"]}
    stored(*(record(e, t, seed=seed) for e, own in times.items() for seed, t in enumerate(own)))
    shown = " ".join(cli("bench", "--report").out.split())
    assert "timeout (>10) 2.00 (1/3 timeout) no median (1/3 memory, 1/3 timeout)" in shown
    assert "on 1 of 2 instances (50.0%)" in shown
    assert "peak MB" in cli("bench", "--report", "--details").out


def test_the_table_is_written_for_a_paper(cli):
    first = record("sat:lazy_rows=no", 2, statistics={"clauses": 7})
    first = replace(first, instance=replace(first.instance, file="=a&b|%.txt"))
    stored(first, record("enum", "timeout"))
    latex, markdown, table = (
        cli("bench", "--report", "--format", it).out for it in ("latex", "markdown", "csv")
    )
    assert r"=a\&b$|$\%.txt & 0 & 0 (100\%) & 2.00 &  \\" in latex
    assert r"& sat:lazy\_rows=no & enum \\" in latex and "timeout ($>$10)" in latex
    assert r"| count | =a\&b\|%.txt | 0 | 0 (100%) | 2.00 |  |" in markdown
    one, two = csv.DictReader(table.splitlines())
    assert (one["instance"], float(one["seconds"]), one["clauses"]) == ("'=a&b|%.txt", 2, "7")
    assert (two["seconds"], two["missed"]) == ("", "1")


def test_a_rule_that_uses_no_engine_is_played_once(cli, asked):
    cli(
        "bench",
        "--task=game",
        "--pegs=4,12",
        "--seeds=1",
        "--rule=consistent,auto",
        "--engine=sat,cpsat",
    )
    assert [(run.instance.rule, run.engine) for run in asked] == [
        *((None, "sat"), (None, "cpsat"), ("auto", "auto")),
        *((None, "sat"), (None, "cpsat"), ("auto", "sat"), ("auto", "cpsat")),
    ]
    assert "hit, auto" in cli("bench", "--report").out


def test_the_instances_that_were_measured_are_exported_in_each_encoding(cli):
    engines = "--engine=sat:cardinality=totalizer,sat"
    kinds = "--export-as=dimacs,wcnf,cpsat,minizinc"
    output = cli(*TINY[:-2], "--lies=1", "--rows=4", engines, "--export=out", kinds, "--json")
    (board,) = map(cpmind.read_board, Path("out").glob("*.txt"))
    codes = set(cpmind.consistent_codes(board))
    assert output.json["runs"][0]["answer"] == f"{len(codes)} codes"
    cnfs, wcnfs, models, whole = (
        {it.read_text() for it in Path("out").glob(f"*.{kind}")}
        for kind in ("cnf", "wcnf", "pbtxt", "mzn")
    )
    assert len({text.partition("p cnf")[2] for text in cnfs}) == 2 == len(wcnfs)
    assert all({*dict(codes_of_dimacs(text))} == codes for text in cnfs)
    assert {optimum_of_wcnf(text)[0] for text in wcnfs} == {min(len(it.wrong_rows) for it in codes)}
    assert {*dict(codes_of_cpsat(*models))} == codes and "solve ::" in whole.pop()
    assert cli("bench", "--report", "--export=again", kinds).status == 0
    files = [{it.name: it.read_text() for it in Path(name).iterdir()} for name in ("out", "again")]
    assert files[0] == files[1]


def test_a_refusal_says_why(cli):
    output = cli("bench", "--task", "one", "--pegs", 13, "--engine", "enum", "--seeds", 1)
    assert output.status == 0
    assert "enum refused MM(13,13): enum cannot finish" in output.out


def test_a_disagreement_fails_the_run(cli):
    stored(record("enum", 1), record("sat", 1, answer="none\x1b[2J"))
    output = cli("bench", "--report")
    assert output.status == 1
    assert "the engines disagree" in output.out
    assert "\x1b" not in output.out
    assert cli("bench", "--report", "--json").json["status"] == "failed"


def test_quick_cannot_use_a_minute_of_solving():
    suite = SUITES["quick"]
    instances = (each for grid in suite.grids for each in grid.instances(range(suite.seeds)))
    assert 0 < len(runs_of(instances, [], Caps())) * suite.seconds <= 40


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--task dance", "task must be one of"),
        ("--pegs four", "4,6,8"),
        ("--pegs 8-4", "4,6,8"),
        ("--pegs 0", "pegs must be"),
        ("--pegs 5 --colors 4 --no-repeats", "need 5 symbols"),
        ("--rows many", "rows are a number"),
        ("--pegs 1-128 --colors 1-128 --lies 0-99", "at most 100,000 runs"),
        ("--engine abacus", "an engine is one of"),
        ("--engine sat:redundant", "as in sat:redundant=no"),
        ("--engine sat:redundent=no", "redundent"),
        ("--engine sat,search", "search can do none"),
        ("--task exists --engine enum", "takes the engines sat, search"),
        ("--time-limit nan", "time limit"),
        ("--time-limit 0", "time limit"),
        ("--quick --pegs 4", "give one of"),
        ("--task game --rows 5", "--rows is for the tasks on a board"),
        ("--pegs 4 --ending hit", "--ending is for the tasks game and exists"),
        ("--report --quick", "runs nothing"),
        ("--report", "cannot read"),
        ("--csv cpmind-bench.jsonl", "already an output"),
        ("board.txt --csv board.txt", "is the input"),
        ("board.txt --csv link.txt", "is the input"),
        ("board.txt --csv twin.txt", "is the input"),
        ("--codes words.txt --csv words.txt", "is the input"),
        ("listed.txt --csv words.txt", "is the input"),
        ("--plots . --csv bench-size.png", "already an output"),
        ("--engine nowhere:codes", "cannot load nowhere:codes"),
        ("--engine math:pi", "not a function"),
        ("--task exists --engine math:sqrt", "takes the engines"),
        ("--task exists --engine search:hurry=1", "hurry"),
        ("--task exists --engine search:workers=many", "many"),
        ("--task exists --engine search:without=luck", "luck"),
        ("--task game --rule dance", "rule must be one of"),
        ("--task game --pegs 4 --rule minimax --engine sat", "sat can do none"),
        ("--pegs 4 --rule minimax", "--rule is for the task game"),
        ("--pegs 4 --export-as dimacs", "goes with --export"),
        ("--pegs 4 --export out --export-as lp", "takes board, dimacs"),
        ("--pegs 4 --json --format latex", "give one of them"),
        ("--pegs 3 --false-marks 1", "need a mark for each peg"),
        ("--pegs 3 --lies 1 --min-lies 2", "at least 2 and at most 1"),
        ("--task game --min-lies 1", "said of a board"),
        ("--task game --feedback total --ending certain", "the ending is hit"),
        ("--csv nowhere/runs.csv", "cannot write"),
        ("--results board.txt", "not a results file"),
        ("board.txt --task game", "takes a grid"),
        ("board.txt --rows 5", "is for a grid"),
        ("board.txt --pegs 5", "(in board.txt)"),
        ("missing.txt", "cannot read"),
    ],
)
def test_bad_usage_is_refused_before_any_run(cli, asked, args, cause):
    Path("board.txt").write_text("1122 1A0B\n")
    Path("words.txt").write_text("cat\ndog\n")
    Path("listed.txt").write_text("codes: words.txt\ncat 0A0B\n")
    Path("link.txt").symlink_to("board.txt")
    Path("twin.txt").hardlink_to("board.txt")
    output = cli("bench", *args.split())
    assert (output.status, asked) == (2, [])
    assert cause in output.err


def test_a_game_of_one_guess_is_counted_in_the_singular(cli):
    stored(
        record("sat", 1, statistics={"guesses": 1}), record("enum", 1, statistics={"guesses": 2})
    )
    table = cli("bench", "--report", "--format", "markdown").out
    assert re.findall(r"\d guess\w*", table) == ["1 guess", "2 guesses"]


def test_an_exported_game_names_its_secret_and_is_still_a_board(cli, asked):
    cli("bench", "--task", "game", "--pegs", 4, "--seeds", 1, "--export", "out")
    (path,) = Path("out").iterdir()
    assert path.read_text().endswith(f"# secret: {''.join(secret_of(asked[0].instance))}\n")
    assert cpmind.read_board(path).game == asked[0].instance.game


def test_a_file_given_for_its_module_is_told_the_module(cli):
    Path("hinted.py").write_text("def codes(board): return []")
    output = cli("bench", "--task", "one", "--engine", "hinted.py:codes")
    assert (output.status, "hinted:codes" in output.err) == (2, True)
