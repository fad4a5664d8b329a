from pathlib import Path

import pytest

MIS_SCORED = Path(__file__).parents[2] / "examples" / "mis-scored.txt"


def test_it_names_the_row_its_true_score_and_a_conflict(cli):
    status, out, _ = cli("explain", MIS_SCORED)
    assert status == 0
    assert "row 3 must be wrong: 1444 should score 0A0B, not 0A1B" in out
    assert "the secret must be 3632" in out
    assert "Rows 2 and 3 cannot both be true." in out


def test_rows_that_may_be_wrong(cli):
    out = cli("explain", "--clue=1122 0A0B", "--clue=1234 3A0B", "--clue=3344 1A2B").out
    assert "row 1 may be wrong (1122 0A0B)\n  row 2 may be wrong (1234 3A0B)" in out
    assert "several codes fit, such as 1434, with row 1 wrong" in out


def test_a_secret_marks_the_board_even_with_no_time_to_solve(cli):
    status, out, _ = cli("explain", MIS_SCORED, "--secret", "3632", "--time-limit", 0)
    assert status == 3
    assert "If the secret is 3632, 1 row is wrong." in out
    assert "  2  6332  2A2B\n  3  1444  0A0B  not 0A1B\n" in out
    assert "before it found the fewest lies" in out


def test_the_blame_is_shown_before_the_search_for_a_conflict(cli, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("cpmind.codes.explain._conflict", interrupted)
    status, out, _ = cli("explain", MIS_SCORED)
    assert status == 130
    assert "row 3 must be wrong" in out


def test_the_option_for_holes_does_explain_the_board(cli):
    board = ("explain", "--clue=12_4 4A0B")
    assert "(--symbols 123456_)" in cli(*board).out
    assert cli(*board, "--symbols=123456_", "--json").json["fewest_lies"] == 0


def test_json(cli):
    answer = cli("explain", MIS_SCORED, "--secret", "3632", "--json").json
    assert (answer["status"], answer["fewest_lies"], answer["conflict"]) == ("ok", 1, [2, 3])
    assert (answer["must_be_wrong"], answer["may_be_wrong"]) == ([3], [])
    assert answer["corrections"] == [{"row": 3, "exact": 0, "misplaced": 0}]
    assert answer["secret"] == {"code": list("3632"), "wrong_rows": [3]}
    assert answer["marks"][1] == {"exact": 2, "misplaced": 2}


def test_the_likeliest_correction_comes_first(cli):
    answer = cli("explain", "--clue=1234 3A1B", "--clue=1235 3A0B", "--json").json
    assert (answer["likeliest"]["slip"], answer["likeliest_corrections"][0]["row"]) == (1, 1)
    out = cli("explain", "--clue=1122 0A0B", "--clue=1234 3A0B", "--clue=3344 1A2B").out
    assert "If just 1 is:\n  the likeliest correction changes row 1 to 1A0B, by 1 key peg" in out
    assert "likeliest" not in cli("explain", MIS_SCORED).out


def test_false_marks_are_named(cli):
    fibble = MIS_SCORED.with_name("fibble.txt")
    assert (
        "row 2: the T at place 4 of SLATE should be yellow, not grey" in cli("explain", fibble).out
    )
    marks = cli("explain", fibble, "--json").json["false_marks"]
    assert marks[0] == {"row": 1, "place": 2, "mark": "-"}
    open_ended = ("explain", "--game=fibble", "--clue=CRANE GGGGY")
    assert "in row 1 depends on the secret" in cli(*open_ended).out
    assert "E at place 5 of CRANE should be grey" in cli(*open_ended, "--secret=crank").out
    assert (
        "rules it out"
        in cli("explain", "--game=fibble", "--clue=CRANE GGGG-", "--secret=crane").out
    )


@pytest.mark.parametrize("command", ["solve", "explain"])
def test_it_says_whether_a_string_that_is_not_listed_would_fit(cli, command):
    game = command, "--game=wordle", "--codes", MIS_SCORED.with_name("lists") / "words.txt"
    assert "missing from the list: CRBNE" in cli(*game, "--clue=CRANE GG-GG").out
    assert "The list is not to blame" in cli(*game, "--clue=CRANE GGGGY").out
    assert "list" not in cli(*game, "--clue=CRANE --GG-").out.split("CRANE")[1].replace("lists", "")


@pytest.mark.parametrize(
    ("game", "marks", "rule"),
    [("wordle", ("GGGG-", "-GGGG"), "one-false-mark"), ("fibble", ("-----", "GG-GG"), None)],
)
def test_only_the_other_rules_of_the_feedback_are_tried(cli, game, marks, rule):
    rows = [f"--clue=CRANE {it}" for it in marks]
    rules = cli("explain", "--game", game, *rows, "--json").json["other_rules"]
    assert [it["name"] for it in rules] == [rule] * bool(rule)


def test_a_board_with_no_lie(cli):
    answer = cli("explain", "--clue", "1122 1A0B", "--json").json
    assert (answer["fewest_lies"], answer["conflict"], answer["other_rules"]) == (0, [], [])
    assert "No row need be wrong." in cli("explain", "--clue", "1122 1A0B").out


def test_more_lies_than_the_game_allows(cli):
    assert "1 row is wrong, and the game allows none" in cli("explain", MIS_SCORED, "--lies", 0).out


def test_trusted_rows_that_clash_exit_1(cli):
    status, out, _ = cli("explain", MIS_SCORED, "--trust", 2, "--trust", 3)
    assert status == 1
    assert "Rows 2 and 3 cannot both be true." in out


def test_a_time_limit_exits_3(cli):
    result = cli("explain", MIS_SCORED, "--time-limit", 0, "--json")
    assert (result.status, result.json["status"], result.json["conflict"]) == (3, "unknown", None)


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("swapped", ("3,1", "0,4", "4,0", "0,0")),
        ("second-is-total", ("1,4", "4,4", "0,4", "0,0")),
        ("first-is-total", ("4,1", "4,4", "4,0", "0,0")),
    ],
)
def test_the_option_of_another_rule_does_explain_the_board(cli, name, scores):
    guesses = ("1342", "1234", "4321", "5566")
    rows = [f"--clue={guess} {score}" for guess, score in zip(guesses, scores, strict=True)]
    rules = cli("explain", *rows, "--json").json["other_rules"]
    option = next(rule["option"] for rule in rules if rule["name"] == name)
    assert option in cli("explain", *rows).out
    assert cli("explain", *rows, *option.split(), "--json").json["fewest_lies"] == 0


def test_a_row_that_lacks_its_false_mark_is_not_corrected_to_itself(cli, tmp_path):
    (words := tmp_path / "words.txt").write_text("car\ncab\n")
    board = ("--codes", words, "--feedback", "marks", "--false-marks", 1, "--clue", "cat GG-")
    assert "row 1 must be wrong: CAT GG- has no false mark" in cli("explain", *board).out
    assert "CAT  GG-  has no false mark" in cli("explain", *board, "--secret", "car").out
