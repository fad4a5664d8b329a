import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from cpmind import Game, InputError, Score, parse_board
from cpmind.play.record import MovedOn, Record
from cpmind.play.session import Role, Session, Setup

FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "record-1.sqlite3"
FORMAT_2 = FORMAT_1.with_name("record-2.sqlite3")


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


def test_a_game_that_is_held_twice_does_not_fork(record):
    record.save(first := played("1122"))
    second = record.resume()
    assert (second.id, record.newer(first)) == (first.id, None)
    first.guess("3632")
    record.save(first)
    second.guess("1111")
    with pytest.raises(MovedOn):
        record.save(second)
    assert record.newer(second).solved
    assert [(t.games, t.wins) for t in record.tallies()] == [(1, 1)]


def test_the_code_that_was_shown_is_the_one_that_the_record_keeps(record):
    session = Session(Setup(role=Role.BREAK, game=Game(), codemaker="adaptive", seed=1))
    for guess in ("1122", "3344"):
        session.guess(guess)
    session.resign()
    record.save(session)
    assert record.find(session.id).match.secret == session.match.secret


def test_a_kept_code_is_resumed_with_its_mends(record):
    session = Session(Setup(role=Role.KEEP, game=Game(lies=1), rule="random"))
    for score in ((1, 0), (0, 2), (1, 1)):
        session.answer(Score(*score))
    session.undo()
    session.mend(1, Score(0, 1))
    record.save(session)
    resumed = record.resume().match
    assert (resumed.board, resumed.next_guess()) == (
        session.match.board,
        session.match.next_guess(),
    )


def test_a_game_is_resumed_by_its_rows_though_its_seed_now_gives_others(record):
    for role in (Role.BREAK, Role.KEEP):
        session = Session(Setup(role=role, game=Game(lies=1), rule="random", seed=1))
        for guess in ("1122", "1344", "3526"):
            session.guess(guess) if role is Role.BREAK else session.answer(Score(0, 1))
        record.save(session)
        alter(record, "UPDATE games SET setup = json_set(setup, '$.seed', 2)")
        assert record.resume().match.board == session.match.board


def test_any_unfinished_game_is_listed_and_can_be_resumed(cli, record):
    older = played("1122")
    for session in (older, played("1111", "2222"), played("3632")):
        record.save(session)
    assert f"{older.id[:6]}  20" in cli("stats", "--record", record.path).out
    listed = cli("stats", "--record", record.path, "--json").json["unfinished"]
    assert [game["guesses"] for game in listed] == [2, 1]
    assert record.resume(older.id[:6].upper()).match.board == older.match.board
    with pytest.raises(InputError, match="no unfinished game whose id starts with '%'"):
        record.resume("%")
    left = cli("stats", "--record", record.path, "--remove", older.id[:6], "--json").json
    assert [game["last"] for game in left["unfinished"]] == ["2222"]


@pytest.mark.parametrize(("undone", "counts"), [(False, (0, 1)), (True, (1, 0))])
def test_a_game_with_a_mended_row_is_no_win_for_the_rule(cli, record, undone, counts):
    session = Session(Setup(role=Role.KEEP, game=Game(lies=1), rule="certified"))
    match = session.match
    session.answer(Score(0, 0))
    session.answer(match.game.score("3632", match.next_guess()))
    session.mend(1, match.game.score("3632", match.board.clues[0].guess))
    if undone:
        session.take_back()
    while not match.over:
        session.answer(match.game.score("3632", match.next_guess()))
    record.save(session)
    assert [(tally.wins, tally.mended) for tally in record.tallies()] == [counts]
    assert ("score was mended" in cli("stats", "--record", record.path).out) != undone


def version(record):
    with closing(sqlite3.connect(record.path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_a_record_of_format_1_moves_up_and_keeps_its_games(tmp_path):
    record = Record(shutil.copy(FORMAT_1, tmp_path))
    record.save(played("1111"))
    assert version(record) == 3
    game = Game(codes=["CAT", "COT", "DOG"], guess_list=["TAG"], feedback="marks", false_marks=1)
    session = Session(Setup(role=Role.BREAK, game=game, ending="hit"))
    session.guess("TAG")
    record.save(session)
    assert version(record) == 3
    assert record.resume().match.board == session.match.board
    assert sum(tally.games for tally in record.tallies()) == 6


@pytest.mark.parametrize("number", [1, 2, 3])
def test_every_game_of_every_format_opens_and_is_saved_as_it_was(tmp_path, number):
    record = Record(shutil.copy(FORMAT_1.with_name(f"record-{number}.sqlite3"), tmp_path))
    query = "SELECT id, outcome, clues FROM games WHERE game NOT LIKE '%feedback_name%' ORDER BY id"
    with closing(sqlite3.connect(record.path)) as database:
        before = database.execute(query).fetchall()
        for name, *_ in before:
            record.save(record.find(name))
        assert database.execute(query).fetchall() == before != []


def test_format_2_is_read_and_resumed(tmp_path):
    record = Record(shutil.copy(FORMAT_2, tmp_path))
    assert [tally.role for tally in record.tallies()] == ["assist", "break"]
    board = parse_board("trust: 2\nforbid: 1=6\n1122 1A0B\n1344 0A1B", game="mastermind")
    assert record.resume().match.board == board.with_ending("certain")
    fibble = record.resume(record.unfinished()[-1].id).match
    assert (fibble.game.size, fibble.game.false_marks, len(fibble.board.clues)) == (3, 1, 1)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 4", "has format 4.*upgrade"),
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
    [
        "setup = '[]'",
        "moves = '[1]'",
        """clues = '[["1111", [4, 0]]]'""",
        "setup = json_set(setup, '$.rule', 'os:getcwd')",
        "setup = json_set(setup, '$.game.codes', 'words.txt')",
    ],
)
def test_a_damaged_game_is_not_resumed(record, change):
    record.save(played("1111"))
    alter(record, f"UPDATE games SET {change}")
    with pytest.raises(InputError):
        record.resume()


@pytest.mark.parametrize("role", [Role.KEEP, Role.ASSIST])
def test_a_resumed_game_takes_back_just_what_it_would_have(record, role):
    session = Session(Setup(role=role, game=Game(lies=1), rule="first"))
    keeping = role is Role.KEEP
    for guess in ("1122", "1344", "3526"):
        session.answer(Score(1, 0)) if keeping else session.enter(guess, Score(1, 0))
        session.mend(1, Score(0, 0))
    session.mend(2, Score(0, 1))
    session.mend(3, Score(0, 2))
    session.take_back()
    if not keeping:
        session.trust(3)
        session.remove(1)
    session.mend(1, Score(1, 1))
    while session.match.board.clues:
        record.save(session)
        resumed = record.find(session.id)
        assert resumed.last_edited == session.last_edited
        for either in (session, resumed):
            either.take_back()
        assert resumed.match.board == session.match.board
