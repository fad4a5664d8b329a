import csv
import shutil
from pathlib import Path

import pytest

STATIC = ("table", "--static", "--pegs", 2, "--colors", "2-3", "--lies", "0,1", "--workers", 1)


def test_json_has_the_answers_of_bounds(cli):
    output = cli("table", "--pegs", "2-3", "--colors", 3, "--lies", "0-1", "--json")
    single = cli("bounds", "--pegs", 3, "--colors=3", "--lies=1", "--engine=search", "--json").json
    assert (output.status, output.json["status"]) == (0, "ok")
    assert [cell["upper"] for cell in output.json["cells"]] == [3, 6, 4, 6]
    assert output.json["cells"][-1].keys() == single.keys()


def test_a_stored_bound_with_no_certificate_is_marked_in_every_format(cli, tmp_path):
    cli(*STATIC, "--certificates", tmp_path)
    (tmp_path / "mm-2-2-lies-1-static-more-than-5.cert").unlink()
    record = Path(__file__).parents[1] / "data" / "formats" / "table-cell-1.json"
    shutil.copy(record, tmp_path / "mm-2-2-lies-1-static.json")
    again = (*STATIC, "--certificates", tmp_path)
    assert "1 2 6† 5 † The lower bound is unchecked" in " ".join(cli(*again).out.split())
    assert "| 1 | 2 | 6† | 5 |" in cli(*again, "--format", "markdown").out
    assert r"1 & 2 & 6$^\dagger$ & 5 \\" in cli(*again, "--format", "latex").out
    rows = list(csv.DictReader(cli(*again, "--format", "csv").out.splitlines()))
    assert [(row["kind"], row["upper"], row["lower_evidence"]) for row in rows[1::2]] == [
        ("static", "6", "unchecked"),
        ("static", "5", "certificate"),
    ]


def test_an_open_cell_shows_its_range(cli):
    output = cli(
        *STATIC[:2], "--pegs", 4, "--colors", "6,7", "--time-limit", 0, "--format", "markdown"
    )
    assert (output.status, "| 0 | 4 | 4 or more | ? |" in output.out) == (3, True)
    assert "Open: MM(4,6) with no lies and 1 more: the time limit was reached." in output.err


def test_a_game_that_cannot_be_is_blank(cli):
    output = cli(
        "table", "--no-repeats", "--pegs", "2-3", "--colors", "2-3", "--format", "markdown"
    )
    assert "| 0 | 3 |  | 4 |" in output.out


def test_an_average_has_its_mean(cli):
    output = cli("table", "--average", "--pegs", 3, "--colors", 2, "--format", "csv")
    (row,) = csv.DictReader(output.out.splitlines())
    assert (row["kind"], row["lower"], row["mean"]) == ("average", "18", "2.25")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--pegs 4-2", "4,6,8"),
        ("--pegs 0", "pegs must be"),
        ("--pegs 1-100 --colors 1-30 --lies 0-9", "at most 10,000 cells"),
        ("--no-repeats --pegs 4 --colors 3", "no game"),
        ("--static --average", "static"),
        ("--static --ending hit", "counted under identify"),
        ("--average --lies 0-1", "model of the liar"),
        ("--json --format csv", "give one of them"),
        ("--time-limit -1", "time limit"),
        ("--memory 1", "memory"),
        ("--workers 1000", "workers"),
    ],
)
def test_bad_usage_is_refused(cli, args, cause):
    output = cli("table", *args.split())
    assert (output.status, cause in output.err) == (2, True)
