"""A grid of games: its values, and what a second run makes of the first one's folder."""

import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import cpmind
from cpmind import Game, InputError, Status
from cpmind.certificate.file import write_certificate
from cpmind.rules import Ending
from cpmind.strategy.grid import cell as cells
from cpmind.strategy.grid.table import table
from cpmind.strategy.options import Options
from tests.values import known_values

STORED = Path(__file__).parents[1] / "data" / "formats" / "table-cell-1.json"
KINDS = [{"lies": [0, 1]}, {"lies": [0, 1], "static": True}, {"average": True}]
GRID = {"pegs": 2, "colors": [2, 3, 4], "workers": 1}


@pytest.fixture
def searched(monkeypatch):
    """The games that are handed to an engine."""
    games, narrowed = [], cells._narrowed

    def spy(cell, *rest):
        games.append(cell.game)
        return narrowed(cell, *rest)

    monkeypatch.setattr(cells, "_compile_once", lambda *_: None)
    monkeypatch.setattr(cells, "_narrowed", spy)
    return games


def ranges(found):
    return [cell.range for cell in found.cells]


@pytest.mark.parametrize("ending", ["certain", "hit"])
def test_the_cells_have_the_known_values_in_order(ending):
    found = table(pegs=[3, 2], colors=range(2, 4), lies=range(3), ending=ending, workers=2)
    known = {it.values[:2]: it.values[2] for it in known_values()}
    games = [Game(pegs=p, colors=c, lies=e) for p in (2, 3) for c in (2, 3) for e in range(3)]
    assert [(cell.game, cell.range) for cell in found.cells] == [
        (game, str(known[game, ending])) for game in games
    ]
    assert found.status is Status.OK


def test_averages_are_the_published_totals():
    assert ranges(table(pegs=3, colors=[2, 3, 4], average=True)) == ["18", "73", "206"]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_run_that_is_cut_short_loses_no_finished_cell(kind, tmp_path, searched):
    def interrupt(progress):
        if progress.message.startswith("2 of"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        table(**GRID, **kind, certificates=tmp_path, progress=interrupt)
    whole = table(**GRID, **kind, certificates=tmp_path)
    again = table(**GRID, **kind, certificates=tmp_path)
    assert searched == [cell.game for cell in whole.cells]
    assert (again.status, again.warnings, ranges(again)) == (Status.OK, (), ranges(whole))
    for before, after in zip(whole.cells, again.cells, strict=True):
        assert after.certificates == before.certificates != ()
        assert getattr(after, "lower_evidence", 0) == getattr(before, "lower_evidence", 0)
        assert all(cpmind.verify(path).valid for path in after.certificates)


@pytest.mark.parametrize("claim", ["more-than", "at-most"])
@pytest.mark.parametrize("harm", ["cut", "removed", "false"])
def test_a_bad_certificate_is_not_believed(claim, harm, tmp_path, searched):
    one = {"pegs": 2, "colors": 4, "lies": 1, "certificates": tmp_path}
    (first,) = table(**one).cells
    (path,) = tmp_path.glob(f"*{claim}*")
    if harm == "cut":
        path.write_bytes(path.read_bytes()[:-9])
    elif harm == "removed":
        path.unlink()
    else:
        honest = cpmind.read_certificate(path)
        write_certificate(replace(honest, depth=8 if claim == "more-than" else 3), path)
    again = table(**one)
    assert (ranges(again), len(searched)) == ([first.range], 2)
    assert len(again.warnings) == (harm != "removed")
    assert table(**one).warnings == ()


def test_an_open_cell_is_tried_again_only_with_more_time(tmp_path, searched):
    hard = {"pegs": 4, "colors": 6, "static": True, "certificates": tmp_path}
    for seconds, runs in ((0.1, 1), (0.1, 1), (0, 1), (0.2, 2)):
        found = table(**hard, time_limit=seconds)
        assert (found.status, found.cells[0].lower, len(searched)) == (Status.UNKNOWN, 4, runs)


def test_the_shipped_certificates_are_checked_and_copied(tmp_path, searched):
    found = table(pegs=4, colors=6, lies=[0, 1], certificates=tmp_path, time_limit=0)
    assert (ranges(found), searched, len(list(tmp_path.iterdir()))) == (["5", "7"], [], 4)


def test_a_stored_record_gives_a_lower_bound_that_is_unchecked(tmp_path):
    shutil.copy(STORED, tmp_path / "mm-2-2-lies-1-static.json")
    (cell,) = table(
        pegs=2, colors=2, lies=1, static=True, certificates=tmp_path, time_limit=0
    ).cells
    assert (cell.lower, cell.lower_evidence, cell.upper) == (6, "unchecked", None)


@pytest.mark.parametrize("change", [{"lower": 7}, {"lower": "6"}, {"static": False}, {"game": {}}])
def test_a_wrong_record_is_passed_over(change, tmp_path):
    one = {"pegs": 2, "colors": 2, "lies": 1, "static": True, "certificates": tmp_path}
    table(**one)
    (path,) = tmp_path.glob("*.json")
    path.write_text(json.dumps(json.loads(STORED.read_text()) | change))
    next(tmp_path.glob("*more-than*")).unlink()
    again = table(**one)
    assert (ranges(again), len(again.warnings), table(**one).warnings) == (["6"], 1, ())


def test_a_record_of_a_later_version_is_left_alone(tmp_path):
    (tmp_path / "mm-2-2-lies-0-certain.json").write_text('{"format": "cpmind-cell", "version": 2}')
    with pytest.raises(InputError, match="upgrade"):
        table(pegs=2, colors=2, certificates=tmp_path)


def test_a_game_that_is_too_large_leaves_the_other_cells():
    small, large = table(pegs=[2, 20], colors=2).cells
    assert (small.range, large.status, large.upper) == ("3", Status.UNKNOWN, None)
    assert "at most" in large.reason


def test_a_cell_that_nobody_waits_for_stops():
    stop = threading.Event()
    stop.set()
    with pytest.raises(cells._Stopped):
        cells.answer_cell(cells.Cell(Game(), Options(ending=Ending.IDENTIFY, static=True)), stop)


def test_a_cluster_fills_the_same_folder(tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(
        n_workers=1, processes=False, worker_dashboard_address="127.0.0.1:0", **loopback
    ) as cluster:
        for _ in range(2):
            grid = {"pegs": 2, "colors": [2, 4], "lies": 1, "certificates": tmp_path}
            assert ranges(table(**grid, scheduler=cluster.scheduler_address)) == ["5", "6"]
    assert len(list(tmp_path.glob("*.cert"))) == 4
