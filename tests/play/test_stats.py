import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from cpmind import Game, InputError
from cpmind.play.session import Role, Session, Setup
from cpmind.play.stats import Record

FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "record-1.sqlite3"


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "new folder" / "games.db")


def played(*guesses):
    session = Session(Setup(role=Role.BREAK, game=Game(), secret="3632", limit=3))
    for guess in guesses:
        session.guess(guess)
    return session


def alter(record, statement):
    with closing(sqlite3.connect(record.path)) as database, database:
        database.execute(statement)


def test_the_command_counts_games_wins_and_guesses(cli, record):
    for guesses in (["3632"], ["1111", "3632"], ["2222", "3632"], ["1111"] * 3, ["1111"]):
        record.save(played(*guesses))
    (kind,) = cli("stats", "--record", record.path, "--json").json["kinds"]
    assert (kind["games"], kind["wins"], kind["unfinished"]) == (5, 3, 1)
    assert kind["spread"] == {"1": 1, "2": 2}
    text = cli("stats", "--record", record.path).out
    assert "5 games, 3 won, 1 unfinished, 1.67 guesses a win" in text
    assert "  2 ## 2" in text


def test_looking_at_no_record_makes_none(cli, record):
    assert "No game yet" in cli("stats", "--record", record.path).out
    assert not record.path.parent.exists()


def test_format_1_is_read_resumed_and_added_to(tmp_path):
    record = Record(shutil.copy(FORMAT_1, tmp_path))
    kinds = [(t.role, str(t.game), t.opponent, t.games, t.spread) for t in record.tallies()]
    assert kinds == [
        ("break", "MM(4,6) with no lies", "honest", 3, {3: 1}),
        ("keep", "AB(4,10) with 1 lie", "first", 1, {2: 1}),
    ]
    session = record.resume()
    session.guess("3632")
    record.save(session)
    assert record.tallies()[0].spread == {2: 1, 3: 1}


def test_many_games_at_once_all_count(record):
    sessions = [played("3632") for _ in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda session: Record(record.path).save(session), sessions))
    assert record.tallies()[0].wins == 8


def test_a_killed_game_keeps_every_row_that_it_showed(record):
    record.save(played("3632"))
    command = [sys.executable, "-um", "cpmind", "play", "--secret", "3632", "--record", record.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdin.write(b"1122\n1344\n")
        game.stdin.flush()
        next(line for line in game.stdout if b"0A1B" in line)
        record.save(played("3632"))  # another game ends while that one is open
        game.kill()
    (tally,) = record.tallies()
    assert (tally.games, tally.wins, tally.unfinished) == (3, 2, 1)
    assert len(record.resume().match.board.clues) == 2


def test_resuming_a_game_that_still_goes_on_keeps_both(record):
    first = played("1122")
    record.save(first)
    second = record.resume()
    for session, guess in ((first, "3632"), (second, "1111")):
        session.guess(guess)
        record.save(session)
    assert [(t.games, t.wins) for t in record.tallies()] == [(2, 1)]


def test_a_kept_code_is_resumed_with_its_mends(record):
    session = Session(Setup(role=Role.KEEP, game=Game(lies=1), rule="random"))
    for score in ((1, 0), (0, 2), (1, 1)):
        session.answer(*score)
    session.undo()
    session.mend(1, 0, 1)
    record.save(session)
    resumed = record.resume().match
    assert (resumed.board, resumed.next_guess()) == (
        session.match.board,
        session.match.next_guess(),
    )


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 2", "has format 2.*upgrade"),
        ("PRAGMA application_id = 7", "some other program"),
        ("DROP TABLE games", "no such table"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(record, statement, cause):
    record.save(played("1111"))
    alter(record, statement)
    before = record.path.read_bytes()
    for use in (record.tallies, record.resume, lambda: record.save(played("1111"))):
        with pytest.raises(InputError, match=cause):
            use()
    assert record.path.read_bytes() == before


@pytest.mark.parametrize(
    "change",
    ["setup = '[]'", "moves = '[[\"__init__\", 1]]'", "moves = '[[\"guess\"]]'", "clues = '[]'"],
)
def test_a_damaged_game_is_not_resumed(record, change):
    record.save(played("1111"))
    alter(record, f"UPDATE games SET {change}")
    with pytest.raises(InputError):
        record.resume()
