"""Refutations that are not kept, that do not fit, and that wait in a checkpoint."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import cpmind
from cpmind import InputError, Status
from cpmind.certificate.model import Claim
from cpmind.rules import Ending
from cpmind.space.position import Position
from cpmind.strategy.decision import Decision
from cpmind.strategy.options import Options
from cpmind.strategy.search import driver
from cpmind.support import Budget
from tests.brute import small_game

FORMATS = Path(__file__).parents[2] / "data" / "formats"
GAME, VALUE = small_game(3, 4, lies=1), 6  # under hit


def opened(**options):
    settings = Options(workers=1, memory=16, **options)
    return driver.open_search(Position.start(GAME, Ending.HIT), settings, Budget())


def is_unrecorded(search):
    return search.decide(VALUE - 1, Budget()) == Decision(Status.NO)


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_with_no_evidence_a_loss_is_unrecorded_and_a_win_has_its_strategy():
    with opened(evidence=False) as search:
        assert is_unrecorded(search)
        assert cpmind.verify(search.decide(VALUE, Budget()).certificate).valid


def test_a_refutation_that_outgrows_its_room_is_dropped_and_the_next_is_kept():
    with opened() as search:
        search._known._room = 1000
        assert is_unrecorded(search)
        assert search.decide(2, Budget()).certificate.claim is Claim.MORE_THAN


def test_losses_with_no_evidence_are_forgotten_past_their_room_and_the_answer_stays(monkeypatch):
    monkeypatch.setattr(driver, "QUOTAS", (1, 1, 1, 10**9))
    monkeypatch.setattr(driver, "SMALL_DEPTH", 0)
    kept = []
    for room in (10**9, 5000):
        with opened(evidence=False, without=frozenset({"kwb", "triangle"})) as search:
            search._known._room = room
            assert is_unrecorded(search)
            kept.append(sum(it.decided for it in search._known.results.values()))
    assert kept[1] <= 6 < kept[0]


def test_a_loss_with_no_evidence_is_resumed_only_by_a_run_that_wants_none(tmp_path):
    for resumed in (False, True):
        with opened(evidence=False, checkpoint=tmp_path / "run.db") as search:
            assert is_unrecorded(search)
            assert (search.positions == 0) == resumed
    with opened(checkpoint=tmp_path / "run.db") as search:
        assert cpmind.verify(search.decide(VALUE - 1, Budget()).certificate).valid


def test_a_new_checkpoint_has_the_newest_format(tmp_path):
    with opened(checkpoint=tmp_path / "run.db"):
        assert format_of(tmp_path / "run.db") == 2


def test_a_checkpoint_of_format_2_has_the_symmetries_that_its_refutations_need(tmp_path):
    path = shutil.copy(FORMATS / "checkpoint-2.sqlite", tmp_path)
    with opened(checkpoint=path) as search:
        certificate = search.decide(VALUE - 1, Budget()).certificate
        assert (search.positions, cpmind.verify(certificate).valid) == (0, True)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("INSERT INTO renamings VALUES (x'00000000000000')")
    with pytest.raises(InputError, match="a symmetry is damaged"), opened(checkpoint=path):
        pass
