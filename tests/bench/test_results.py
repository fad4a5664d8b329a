import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from cpmind import InputError
from cpmind.bench.instances import Caps, Job
from cpmind.bench.results import Completion, ResultsFile, read_results, write_csv
from tests.bench.records import record

FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "bench-results-1.jsonl"


@pytest.fixture
def path(tmp_path):
    results = ResultsFile(tmp_path / "results.jsonl")
    results.add(record("sat", "timeout"))
    results.add(record("enum", 2))
    return tmp_path / "results.jsonl"


def test_format_1_is_read():
    runs = list(read_results(FORMAT_1).values())
    assert {run.instance.task for run in runs} == {Job.COUNT, Job.GAME}
    assert {run.outcome for run in runs} == {Completion.SOLVED, Completion.REFUSED}
    assert all(run.machine["cpmind"] == "0.1.0" for run in runs)


def test_a_later_record_replaces_an_earlier(path):
    ResultsFile(path).add(record("sat", 1))
    assert list(read_results(path).values()) == [record("sat", 1), record("enum", 2)]


@pytest.mark.parametrize(("cut", "kept"), [(1, ["sat", "enum"]), (40, ["sat"])])
def test_a_line_that_was_cut_short_costs_only_itself(path, cut, kept):
    path.write_bytes(path.read_bytes()[:-cut])
    ResultsFile(path).add(record("cpsat", 1))
    assert [engine for _, engine in read_results(path)] == [*kept, "cpsat"]


def test_windows_line_ends_and_blank_lines_change_nothing(path):
    before = read_results(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_results(path) == before


@pytest.mark.parametrize(
    "line",
    ["oops", "[]", "{}", "[" * 100_000]
    + [
        json.dumps(record("sat", 1).to_json() | change)
        for change in ({"solve_seconds": "1"}, {"outcome": "won"}, {"engine": []}, {"machine": 1})
    ],
    ids=lambda line: line[:8],
)
def test_a_damaged_line_is_named(path, line):
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(InputError, match=r"line 4: .* no record"):
        read_results(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1122 1A0B", "not a results file"), ('{"kind": "cpmind-bench", "format": 4}', "format 4")],
)
def test_another_file_is_left_as_it_is(path, text, cause):
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        ResultsFile(path)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("outcome", "limits", "stands"),
    [
        (1, Caps(99), True),
        ("refused", Caps(99), True),
        ("timeout", Caps(10), True),
        ("timeout", Caps(11), False),
        ("memory", Caps(99), True),
        ("memory", Caps(10, 9999), False),
        ("failed", Caps(10), False),
    ],
)
def test_a_higher_limit_asks_for_another_run(outcome, limits, stands):
    assert record("sat", outcome).stands_under(limits) is stands


def test_csv_has_every_statistic_and_no_formula(tmp_path):
    first = record("sat", 4, statistics={"conflicts": 7})
    second = record("enum", "timeout", statistics={"prefixes": 9})
    second = replace(second, instance=replace(second.instance, file="=1+1,x.txt"))
    write_csv([first, second], tmp_path / "runs.csv")
    one, two = csv.DictReader((tmp_path / "runs.csv").read_text().splitlines())
    assert (one["conflicts"], one["colors"], one["solve_seconds"]) == ("7", "10", "3.0")
    assert (two["prefixes"], two["outcome"], two["file"]) == ("9", "timeout", "'=1+1,x.txt")
