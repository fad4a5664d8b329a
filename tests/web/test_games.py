import pytest
from starlette.exceptions import HTTPException

import cpmind
from cpmind import Game
from cpmind.play.record import Record
from cpmind.play.session import Role, Session, Setup
from cpmind.web.games import Games
from cpmind.web.limits import Limits
from tests.play.test_stats import alter


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "games.db")


class Table:
    def __init__(self, client, **setup):
        self.client, self.view = client, client.post("/api/games", json=setup).json()
        self.path = f"/api/games/{self.view['id']}"

    def move(self, name, **body):
        return self.client.post(f"{self.path}/{name}", json=body).json()

    def score(self, score, row=None):
        self.view = self.move("score", score=score, row=row or len(self.view["rows"]) + 1)


def test_two_secrets_with_the_same_scores_look_the_same_until_the_end(client, monkeypatch):
    seen = {}
    for secret in ("3456", "6543"):
        monkeypatch.setattr(Game, "random_code", lambda *_, code=secret: tuple(code))
        table = Table(client, role="break", lies=1, codemaker="honest")
        views = [table.view, table.move("guess", code="1122"), table.move("guess", code="3333")]
        views += [table.move("hint"), table.move("undo"), client.get(table.path).json()]
        seen[secret] = [view | {"id": None} for view in views]
        assert table.move("resign")["secret"] == list(secret)
        assert "the secret is out" in table.move("undo")["error"]
    assert seen["3456"] == seen["6543"]


def test_a_bad_move_costs_no_turn(client):
    table = Table(client, role="break", colors=10, repeats=False)
    assert "repeats a symbol" in table.move("guess", code="1123")["error"]
    assert "you guess" in table.move("score", score=[0, 0], row=1)["error"]
    assert table.move("cheat")["status"] == "error"
    assert client.get(table.path).json() == table.view


def test_a_kept_code_is_found_with_its_lie_and_recorded(client_with, tmp_path):
    record = Record(tmp_path / "games.db")
    table = Table(client_with(record=record), role="keep", lies=1, rule="certified")
    first = table.view["guess"]
    table.score([4, 0])
    while not table.view["over"]:
        table.score(cpmind.score("3632", table.view["guess"]))
    assert table.view["secret"] == list("3632")
    assert len(table.view["rows"]) <= table.view["bound"] == 7
    true = list(cpmind.score("3632", first))
    assert table.view["lies"] == [{"row": 1, "guess": first, "given": [4, 0], "true": true}]
    assert record.tallies()[0].spread == {len(table.view["rows"]): 1}


def test_a_score_that_is_sent_twice_counts_once(client):
    table = Table(client, role="keep", rule="minimax")
    for _ in range(2):
        table.score([1, 0], row=1)
    assert [row["left"] for row in table.view["rows"]] == [256]


def test_a_move_that_is_not_recorded_says_so_and_can_be_handed_back(client_with, record):
    table = Table(client_with(record=record), role="break", codemaker="honest")
    assert table.move("guess", code="1122")["recorded"]
    alter(record, "CREATE TRIGGER no BEFORE INSERT ON games BEGIN SELECT RAISE(ABORT, 'full'); END")
    seen = table.move("guess", code="1112")
    assert (len(seen["rows"]), seen["recorded"], bool(seen["unsaved"])) == (2, False, True)
    alter(record, "DROP TRIGGER no")
    rows = [{"guess": it["guess"], "score": it["score"]} for it in seen["rows"]]
    for turn, given in ((2, rows), (1, rows[:1])):  # after a restart; and from a stale tab
        back = Table(client_with(record=record), role="break", id=seen["id"], turn=turn, rows=given)
        assert back.view == seen | {"recorded": True, "unsaved": None}
    assert [game.guesses for game in record.unfinished()] == [2]


def test_a_game_that_is_resigned_in_the_terminal_is_over_on_the_page(client_with, record):
    table = Table(client_with(record=record), role="break", codemaker="adaptive", lies=1)
    for guess in ("1122", "3344", "5566"):
        table.move("guess", code=guess)
    (session := record.resume()).resign()
    record.save(session)
    assert "moved on" in table.move("guess", code="1234", turn=3)["error"]
    for client in (table.client, client_with(record=record)):
        assert tuple(client.get(table.path).json()["secret"]) == session.match.secret
    assert [(it.games, it.unfinished) for it in record.tallies()] == [(1, 0)]


def test_the_record_lists_its_games_but_not_to_strangers_and_removes_one(client_with, record):
    def listed(client, *ids):
        games = client.post("/api/games/unfinished", json={"ids": ids}).json()["games"]
        return [it["last"] for it in games]

    own, shared = client_with(record=record), client_with(record=record, shared=True)
    tables = {code: Table(own, role="break") for code in ("1111", "2222")}
    for code, table in tables.items():
        table.move("guess", code=code, turn=0)
    record.save(Session(Setup(role=Role.BREAK, game=Game(symbols="ABC"))))  # none of the page's
    assert (listed(own), listed(shared)) == (["2222", "1111"], [])
    assert listed(shared, tables["1111"].view["id"]) == ["1111"]
    own.delete(f"{tables['2222'].path}?forget=true")
    assert listed(client_with(record=record)) == ["1111"]


def test_the_limits_of_a_game(client_with):
    client = client_with(moves=1)
    large = client.post("/api/games", json={"role": "keep", "pegs": 6, "colors": 10})
    assert "at most 200,000 codes" in large.json()["error"]
    slow = {"role": "keep", "pegs": 5, "colors": 10, "rule": "minimax"}
    assert "at most 40,000 codes" in client.post("/api/games", json=slow).json()["error"]
    assert "in the terminal" in client.post("/api/games", json=slow | {"rule": "optimal"}).text
    table = Table(client, role="keep", rule="first")
    table.score([0, 0])
    assert "at most 1 move" in table.move("undo")["error"]
    client.delete(table.path)
    assert client.get(table.path).status_code == 404


def test_a_guess_that_takes_too_long_leaves_a_game_that_can_go_on(client_with):
    view = Table(client_with(seconds=0), role="keep", rule="consistent").view
    assert "guess" not in view and view["says"][0] == "I found no guess in time."


def test_a_full_server_drops_only_a_game_that_nobody_plays():
    now, setup = 0, Setup(role=Role.KEEP, game=cpmind.Game(), rule="first")
    games = Games(Limits(games=2, idle_seconds=10), None, lambda: now)

    def move(name):
        with games.visit(name, lambda session: session.answer(cpmind.Score(1, 0))):
            return name

    first, untouched = move(games.start(setup)), games.start(setup)
    now = 5
    second = move(games.start(setup))
    with pytest.raises(HTTPException, match="2 games are being played"):
        games.start(setup)
    now = 12
    games.start(setup)
    move(second)
    for gone in (first, untouched):
        with pytest.raises(HTTPException, match="no longer"):
            move(gone)


def test_a_busy_game_refuses_a_second_move_and_holds_up_no_other():
    games, setup = Games(Limits(), None), Setup(role=Role.BREAK, game=cpmind.Game())
    one, other = games.start(setup), games.start(setup)
    with games.visit(one), games.visit(other), pytest.raises(HTTPException, match="still busy"):
        games.visit(one).__enter__()


def test_a_move_is_made_at_its_turn_or_never(client):
    table = Table(client, role="break")
    first = table.move("guess", code="1122", turn=0)
    assert table.move("guess", code="1122", turn=0) == first  # its reply was lost
    table.move("hint")
    for name, body in (("guess", {"code": "3344"}), ("undo", {}), ("resign", {}), ("hint", {})):
        assert client.post(f"{table.path}/{name}", json=body | {"turn": 0}).status_code == 412
    assert len(table.move("guess", code="1122", turn=1)["rows"]) == 2


def test_the_record_brings_a_game_back_until_it_is_deleted(client_with, tmp_path):
    record = Record(tmp_path / "games.db")
    table = Table(client_with(record=record), role="break", lies=1)
    seen = table.move("guess", code="1122")
    table.client = client_with(record=record, games=1)  # the server after a restart
    assert table.client.get(table.path).json() == seen
    Table(table.client, role="keep")  # which takes its seat
    over = table.move("resign", turn=seen["turn"])
    assert client_with(record=record).get(table.path).json() == over
    assert [tally.games for tally in record.tallies()] == [1]
    table.client.delete(table.path)
    assert table.client.get(table.path).status_code == 404


def test_rows_that_no_code_fits_start_no_game(client):
    rows = [{"guess": list("1122"), "score": [exact, 0]} for exact in (1, 2)]
    assert len(Table(client, role="break", lies=1, rows=rows).view["rows"]) == 2
    assert "fit no code" in client.post("/api/games", json={"role": "break", "rows": rows}).text


@pytest.mark.parametrize("setup", [{"rule": "os:getcwd"}, {"role": "assist"}, {"codes": "a.txt"}])
def test_a_game_names_no_module_and_no_file(client, setup):
    assert client.post("/api/games", json={"role": "keep"} | setup).status_code == 400


def test_a_code_that_is_disputed_is_no_win_even_after_a_restart(client_with, tmp_path):
    record = Record(tmp_path / "games.db")
    table = Table(client_with(record=record), role="keep", pegs=1, colors=2, ending="identify")
    assert "named no code" in table.move("dispute", disputed=True)["error"]
    table.score([0, 0])
    for disputed in (True, False):
        view = table.move("dispute", disputed=disputed, turn=1)
        assert ("I did not find" in view["says"][0]) == view["disputed"] == disputed
        assert record.tallies()[0].wins == (not disputed)
        assert client_with(record=record).get(table.path).json() == view
    table.move("dispute", disputed=True)
    over = table.move("resign")
    assert (over["state"], over["disputed"], record.unfinished()) == ("resigned", False, [])
    assert client_with(record=record).get(table.path).json() == over
    assert "is over" in table.move("back")["error"]
