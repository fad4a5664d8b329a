import random

import pytest

import cpmind
from cpmind.certificate.file import from_bytes
from cpmind.game import Ending
from cpmind.web.atlas import walk


def test_the_table_gives_what_its_certificates_claim(client):
    table = client.get("/api/bounds").json()["rows"]
    rows = {(row["game"], row["lies"], row["ending"]): row for row in table}
    assert rows["ab", 2, "certain"]["thesis"] == [8, 15]
    row = rows["mastermind", 1, "certain"]
    files = (client.get(f"/api/certificates/{file['name']}") for file in row["certificates"])
    refutation, strategy = (from_bytes(file.content) for file in files)
    assert (row["lower"], row["upper"]) == (refutation.depth + 1, strategy.depth) == (7, 7)


def test_every_upper_bound_is_the_one_that_the_shipped_strategy_plays_to(client):
    for row in client.get("/api/bounds").json()["rows"]:
        line = {name: row[name] for name in ("game", "lies", "ending")}
        assert (
            row["lower"] <= row["upper"] == client.post("/api/strategy", json=line).json()["depth"]
        )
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
