from pathlib import Path

import pytest

import cpmind
from cpmind.web.analysis import analyse

SLIP = (Path(__file__).parents[2] / "examples" / "mis-scored.txt").read_text()


def test_a_slip_is_named_with_its_true_score():
    answer = analyse(SLIP, None, None, 120)
    assert answer["codes"] == [{"code": list("3632"), "wrong_rows": (3,)}]
    assert (answer["must_be_wrong"], answer["corrections"]) == ((3,), {3: (0, 0)})
    assert answer["next"]["guess"] == tuple("3632")
    assert any(note.startswith("Assuming 1 wrong row") for note in answer["notes"])


def test_no_code_never_comes_without_the_suspects():
    answer = analyse(SLIP, None, 0, 120)
    assert (answer["headline"], answer["must_be_wrong"]) == ("No code fits", (3,))


def test_no_time_is_unknown_and_not_impossible():
    answer = analyse(SLIP, None, 0, 0)
    assert (answer["status"], answer["headline"]) == ("unknown", "Unknown: time ran out")


@pytest.mark.parametrize(
    ("text", "limit"),
    [("1122 1A0B\n" * 201, "200 rows"), ("pegs: 33", "32 pegs"), ("lies: 21", "20 lies")],
    ids=["rows", "pegs", "lies"],
)
def test_a_board_past_a_limit_is_refused(text, limit):
    with pytest.raises(cpmind.InputError, match=f"at most {limit}"):
        analyse(text, None, None, 120)


def test_advice_to_give_an_option_can_be_followed_on_the_page():
    with pytest.raises(cpmind.InputError, match=r'line 1: .*starts with "scores:"'):
        analyse("1122 1 correct", None, None, 120)
    assert analyse("scores: correct=exact\n1122 1 correct", None, None, 120)["codes"]


def test_answers_and_errors_come_back_from_the_solver_s_process(client):
    assert client.post("/api/board", json={"text": "1122 1A0B"}).json()["count"] == 256
    error = client.post("/api/board", json={"text": "1122 1A0B\n1129 0A0B", "game": "mastermind"})
    assert (error.status_code, error.json()["line"]) == (400, 2)
    body, headers = b'{"text": "\\ud800123 1A0B"}', {"content-type": "application/json"}
    assert client.post("/api/board", content=body, headers=headers).status_code == 400
