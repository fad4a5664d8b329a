from pathlib import Path

import pytest

from cpmind.strategy.options import AVERAGE_TECHNIQUES, SAT_TECHNIQUES, SEARCH_TECHNIQUES

GAME = ("--pegs", 2, "--colors", 3, "--lies", 1)  # takes 6


def test_yes_as_json(cli, tmp_path):
    path = tmp_path / "six.cert"
    result = cli("exists", *GAME, "--depth", 6, "--certificate", path, "--json")
    expected = {"status": "yes", "engine": "search", "evidence": "certificate", "assumed": []}
    expected |= {"ending": "certain", "static": False, "certificate": str(path), "worst": 6}
    assert result.status == 0
    assert expected.items() <= result.json.items()
    assert result.json["seconds"].keys() == {"solve", "check"}
    assert cli("verify", path).status == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--engine", "search"), "the checker accepted the refutation"),
        (("--engine", "sat"), "unchecked, the solver's word alone"),
        ((), "a DRAT proof, checked by dratify"),
    ],
)
def test_no_says_what_stands_behind_it(cli, options, words):
    result = cli("exists", *GAME, "--depth", 5, *options)
    assert result.status == 1
    assert (
        "no: 5 guesses do not always suffice for MM(2,3) with 1 lie, ending certain" in result.out
    )
    assert words in result.out


def test_a_sat_no_says_why_it_wrote_no_certificate(cli, tmp_path):
    question = ("exists", *GAME, "--depth", 5, "--engine", "sat", "--certificate", tmp_path / "a")
    assert 'a SAT "no" has no certificate' in cli(*question).out
    answer = cli(*question, "--json").json
    assert answer["certificate"] is None and answer["note"].startswith("No file was written")
    assert not list(tmp_path.iterdir())


def test_proof_files_are_listed(cli, tmp_path):
    answer = cli("exists", *GAME, "--depth", 5, "--proof", tmp_path, "--json").json
    assert answer["evidence"] == "drat"
    assert sorted(answer["proof_files"]) == sorted(map(str, tmp_path.iterdir())) != []


def test_a_static_yes_gives_guesses_that_check(cli):
    guesses = cli("exists", *GAME, "--static", "--depth", 5, "--json").json["guesses"]
    words = ["".join(guess) for guess in guesses]
    assert cli("exists", *GAME, "--static", "--guesses", " ".join(words)).status == 0
    shorter = cli("exists", *GAME, "--static", "--guesses", " ".join(words[1:]), "--json")
    assert (shorter.status, len(shorter.json["confused"])) == (1, 2)


def test_a_time_limit_exits_3(cli):
    result = cli("exists", *GAME, "--depth", 6, "--time-limit", 0, "--json")
    assert (result.status, result.json["status"], result.json["evidence"]) == (3, "unknown", None)


def test_ctrl_c_is_unknown(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cpmind.strategy.sat.engine.TreeEngine.decide", interrupt)
    result = cli("exists", *GAME, "--depth", 6, "--json")
    assert (result.status, result.json["status"], result.json["depth"]) == (130, "unknown", 6)


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--depth", -1),
        ("--depth", 6, "--engine", "sat", "--checkpoint", "work"),
        ("--depth", 6, "--static", "--ending", "certain"),
        ("--depth", 6, "--without", "luck"),
    ],
)
def test_bad_usage_exits_2(cli, options):
    result = cli("exists", *GAME, *options, "--json")
    assert (result.status, result.json["status"]) == (2, "error")


def test_the_manual_lists_every_technique():
    pages = {"sat": SAT_TECHNIQUES, "search": SEARCH_TECHNIQUES, "average": AVERAGE_TECHNIQUES}
    for page, names in pages.items():
        text = (Path(__file__).parents[2] / "docs" / f"{page}.md").read_text()
        assert [name for name in names if f"{name}`" not in text] == []


def test_a_search_that_keeps_no_refutation_calls_its_no_unchecked(cli, tmp_path):
    game, path = ("--pegs", 3, "--colors", 3, "--lies", 1, "--no-evidence"), tmp_path / "a.cert"
    no = cli("exists", *game, "--depth", 5, "--certificate", path, "--json")
    assert (no.status, no.json["evidence"], path.exists()) == (1, "unchecked", False)
    assert "the search kept no refutation" in no.json["note"]
    best = cli("bounds", *game, "--json").json
    assert (best["lower"], best["lower_evidence"]) == (6, "unchecked")
    assert (best["upper"], best["upper_evidence"]) == (6, "certificate")
    assert cli("exists", *game, "--depth", 5, "--engine", "sat").status == 2
