import random

import pytest

import cpmind
from cpmind.certificate.file import from_bytes, shipped_strategy
from cpmind.certificate.follow import Cursor
from cpmind.certificate.proved import known_values
from cpmind.rules import Ending
from cpmind.rules.game import NAMED_GAMES
from cpmind.strategy.greedy.playout import Playout
from cpmind.support import Budget
from cpmind.web.atlas import following, longest, walk


def test_the_table_gives_what_its_certificates_claim(client):
    table = client.get("/api/bounds").json()["rows"]
    rows = {(row["game"], row["lies"], row["ending"]): row for row in table}
    assert rows["ab", 2, "certain"]["thesis"] == [8, 15]
    row = rows["mastermind", 1, "certain"]
    files = (client.get(f"/api/certificates/{file['name']}") for file in row["certificates"])
    refutation, strategy = (from_bytes(file.content) for file in files)
    assert (row["lower"], row["upper"]) == (refutation.depth + 1, strategy.depth) == (7, 7)


def test_the_table_has_every_bound_that_is_known_and_marks_those_that_are_not_shipped(client):
    shown = {
        (NAMED_GAMES[it["game"]].with_lies(it["lies"]), it["ending"]): it
        for it in client.get("/api/bounds").json()["rows"]
    }
    for game in {game for game, _ in shown}:
        for known in known_values(game):
            row = shown[game, known.subject.ending]
            for end, fact in {"lower": known.refuted, "upper": known.won}.items():
                shipped = fact is None or bool(fact.path)
                assert row[end if shipped else f"unshipped_{end}"] == getattr(known, end)
                assert (row[f"unshipped_{end}"] is None) == shipped
    row = shown[NAMED_GAMES["mastermind"].with_lies(3), "hit"]
    assert (row["unshipped_lower"], row["unshipped_upper"], row["upper"]) == (10, 10, 11)
    assert shown[NAMED_GAMES["ab"].with_lies(3), "certain"]["lower"] == 14


def test_every_upper_bound_is_the_one_that_the_shipped_strategy_plays_to(client):
    for row in (it for it in client.get("/api/bounds").json()["rows"] if it["upper"]):
        line = {name: row[name] for name in ("game", "lies", "ending")}
        depth = client.post("/api/strategy", json=line).json()["depth"]
        assert row["lower"] <= row["upper"] == depth
        assert row["own_strategy"] == (f"-{row['ending']}-" in row["certificates"][-1]["name"])


@pytest.mark.parametrize(("lies", "ending"), [(0, "certain"), (1, "certain"), (1, "hit")])
def test_random_lines_end_in_time_and_count_as_brute_force_does(lies, ending):
    game, dice = cpmind.Game(lies=lies), random.Random(lies)
    for _ in range(3):
        line, spare = [], dict.fromkeys(game.codes(), lies)
        while (point := walk(game, Ending(ending), line))["guess"]:
            assert len(line) + point["guarantee"] <= point["depth"]
            assert point["by_lies"][::-1] == [[*spare.values()].count(n) for n in range(lies + 1)]
            branch, guess = dice.choice(point["branches"]), point["guess"]
            true = {code for code in spare if game.score(code, guess) == branch["score"]}
            spare = {code: left - (code not in true) for code, left in spare.items()}
            if ending == "hit":
                spare = {c: left for c, left in spare.items() if (c == guess) == (guess in true)}
            spare = {code: left for code, left in spare.items() if left >= 0}
            assert (branch["truly"], branch["candidates"]) == (len(true), len(spare))
            line.append(branch["score"])
        assert point["codes"] == list(spare)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"game": "super", "lies": 3}, "no certificate"),
        ({"game": "mastermind", "lies": 0, "answers": [[3, 1]]}, "no branch for 3A1B"),
        ({"game": "mastermind", "lies": 0, "answers": [[4, 0], [4, 0]]}, "in row 2"),
    ],
)
def test_a_line_off_the_tree_is_refused(client, line, cause):
    assert cause in client.post("/api/strategy", json=line).json()["error"]


def replayed(cursor):
    """The longest line below a point, with every answer played out."""
    if not cursor.position or cursor.guess is None:
        return 0
    return 1 + max(replayed(cursor.after(answer)) for answer in cursor.position.space.answers)


@pytest.mark.parametrize(
    ("lies", "ending", "start"),
    [(0, "certain", 2), (1, "certain", 3), (1, "hit", 3), (2, "certain", 6)],
)
def test_along_whole_paths_the_worst_case_is_that_of_a_replay(lies, ending, start):
    game, ending, dice, sooner = cpmind.Game(lies=lies), Ending(ending), random.Random(1), 0
    for _ in range(4):
        cursor, line = Cursor.start(shipped_strategy(game, ending), ending), []
        while cursor.guess is not None:
            if len(line) >= start:
                point = walk(game, ending, line)
                rests = [replayed(cursor.after(branch["score"])) for branch in point["branches"]]
                assert (point["guarantee"], point["exact"]) == (1 + max(rests), True)
                for branch, rest in zip(point["branches"], rests, strict=True):
                    assert (
                        branch["guarantee"] == rest
                        if branch["exact"]
                        else branch["guarantee"] >= rest
                    )
                sooner += point["guarantee"] < point["depth"] - len(line)
            line.append(dice.choice(list(following(cursor))))
            cursor = cursor.after(line[-1])
    assert sooner or not lies


def test_a_careless_answer_shortens_the_worst_case(client):
    line = {"game": "mastermind", "lies": 1, "answers": [[4, 0], [2, 2]]}
    assert client.post("/api/strategy", json=line).json()["guarantee"] == 3


def test_a_replay_that_is_cut_short_gives_the_certificate_s_promise():
    cursor = Cursor.start(shipped_strategy(cpmind.Game(lies=1), Ending.CERTAIN))
    assert longest(Playout(Budget()), cursor.after(cpmind.Score(4, 0)), 1) == (6, False)
