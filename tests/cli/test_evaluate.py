import pytest


def test_json(cli):
    answer = cli("evaluate", "--rule", "minimax", "--json").json
    assert (answer["status"], answer["total"], answer["worst"]) == ("ok", 5801, 5)
    assert answer["histogram"] == {"1": 1, "2": 6, "3": 62, "4": 533, "5": 694}
    assert (answer["ending"], answer["first"]) == ("certain", list("1122"))


def test_text_names_the_codemaker_and_the_sample(cli):
    status, out, _ = cli("evaluate", "--lies", 1, "--codemaker", "random", "--sample", 5)
    assert status == 0
    assert "against a codemaker who lies at random" in out
    assert "over a sample of 5 secrets" in out


def test_a_certificate_gives_the_game(cli):
    answer = cli("evaluate", "--certificate", "mm-4-6-lies-0-certain-at-most-5", "--json").json
    assert (answer["rule"], answer["games"], answer["worst"]) == ("certified", 1296, 5)


@pytest.mark.parametrize(("name", "mark"), [("plot.PNG", b"\x89PNG"), ("plot.svg", b"Total 7471")])
def test_plot(cli, tmp_path, name, mark):
    assert cli("evaluate", "--rule", "first", "--plot", tmp_path / name).status == 0
    assert mark in (tmp_path / name).read_bytes()


@pytest.mark.parametrize("name", ["plot.txt", "missing/plot.png"])
def test_a_plot_that_cannot_be_written_is_refused_before_the_run(cli, tmp_path, name):
    status, out, err = cli("evaluate", "--plot", tmp_path / name)
    assert (status, out, name in err) == (2, "", True)


def test_the_time_limit(cli, tmp_path):
    status, out, _ = cli("evaluate", "--time-limit", 0, "--plot", tmp_path / "plot.png")
    assert (status, "Unknown" in out, list(tmp_path.iterdir())) == (3, True, [])
