import pytest

SMALL = ("bounds", "--average", "--pegs", 3, "--colors", 4)


def test_within_a_depth_the_lower_bound_has_no_certificate(cli, tmp_path):
    done = cli("bounds", "--average", "--depth", 5, "--certificates", tmp_path)
    (path,) = tmp_path.iterdir()
    assert done.status == 0
    assert "within 5 guesses: the least total is exactly 5626 guesses for 1,296 secrets" in done.out
    assert "Lower bound 5626: it rests on the search, and has no certificate." in done.out
    assert path.name == "mm-4-6-lies-0-certain-within-5-total-5626.cert"
    assert cli("verify", path, "--json").json["total"] == 5626


def test_json(cli):
    answer = cli(*SMALL, "--json").json
    assert (answer["status"], answer["lower"], answer["upper"]) == ("ok", 206, 206)
    assert answer["mean"] == 206 / 64
    assert (answer["lower_evidence"], answer["upper_evidence"]) == ("certificate", "certificate")


def test_a_board_counts_further_guesses(cli):
    done = cli(*SMALL, "--clue", "112 0A0B", "--candidates-only")
    assert "after 1 row, candidates only: the least total is exactly 18 more guesses" in done.out


def test_a_list_of_words(cli, tmp_path):
    (path := tmp_path / "words.txt").write_text("batch\ncatch\nhatch\nlatch\nmatch\n")
    (extra := tmp_path / "extra.txt").write_text("climb\n")
    words = ("bounds", "--average", "--game", "wordle", "--codes", path, "--json")
    assert cli(*words).json["upper"] == 15
    assert cli(*words, "--guess-list", extra).json["upper"] == 10


def test_too_few_guesses_is_a_no_and_too_little_time_is_unknown(cli):
    done = cli(*SMALL, "--depth", 2)
    assert (done.status, "there is no strategy" in done.out) == (1, True)
    done = cli(*SMALL, "--time-limit", 0, "--json")
    assert (done.status, done.json["status"], done.json["upper"]) == (3, "unknown", None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*SMALL, "--lies", 1), "needs a model of the liar"),
        ((*SMALL, "--clue", "111 0A0B", "--clue", "111 1A0B"), "no code fits this board without"),
        (("bounds", "--depth", 5), "give --average"),
        (("bounds", "--candidates-only"), "give --average"),
    ],
)
def test_refusals(cli, arguments, message):
    done = cli(*arguments)
    assert (done.status, message in done.err) == (2, True)


def test_a_board_that_is_won_has_a_certificate_too(cli, tmp_path):
    assert cli("bounds", "--average", "--clue", "1122 4A0B", "--certificates", tmp_path).status == 0
    (path,) = tmp_path.iterdir()
    assert cli("verify", path, "--json").json["depth"] == 0
