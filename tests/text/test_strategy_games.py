"""Written strategies, with unusual symbols and games, from Python."""

import string

import pytest

import cpmind
from cpmind import Game, InputError
from cpmind.support import Budget
from cpmind.text.strategies.document import format_strategy
from cpmind.text.strategies.graphviz import format_graphviz

WORDS = Game(codes=["CAT", "COT", "ACT", "TAC"], guess_list=["TOO"], feedback="marks")


def strategy(subject, **options):
    return cpmind.bounds(subject, engine="sat", **options).upper_certificate


@pytest.mark.parametrize("static", [False, True])
def test_a_strategy_is_written_only_if_it_can_be_read_again(tmp_path, static):
    path, written = tmp_path / "strategy.txt", []
    for symbol in [*string.punctuation.replace(",", ""), "x", "depth", "①", "🔴"]:
        certificate = strategy(Game(pegs=2, symbols=[symbol, "a"]), static=static)
        try:
            path.write_text(format_strategy(certificate, Budget()), "utf-8")
        except InputError:
            continue
        verdict = cpmind.verify(path)
        assert (verdict.valid, verdict.game) == (True, certificate.game)
        written.append(symbol)
    assert {"/", "x", "🔴"} <= set(written)


def test_python_verifies_a_text_for_the_game_that_it_names(tmp_path):
    path = tmp_path / "strategy.txt"
    path.write_text("9 (33: 0, 0, 4A; 4 (13); 1)\nA = (11: 0, 0, 1; 2 (13*); 1)")
    assert cpmind.verify(path).total == 1 + (3 + 3 + 2 + 3) + (2 + 3 + 4 + 4)
    assert not cpmind.verify(path, depth=3).valid
    path.write_text("too\ncat\n")
    assert cpmind.verify(path, game=WORDS).valid


@pytest.mark.parametrize(
    ("subject", "first_box"),
    [(WORDS, "4 left"), (cpmind.parse_board("11 1A0B", colors=3, lies=0), "4 left")],
)
def test_what_has_no_text_form_is_refused_and_can_be_drawn(subject, first_box):
    certificate = strategy(subject)
    with pytest.raises(InputError, match="for a whole game"):
        format_strategy(certificate, Budget())
    assert first_box in format_graphviz(certificate, Budget()).split("n0 ")[1]


@pytest.mark.parametrize("header", ["min-lies: 1\nlies: 1", "feedback: marks", "fix: 1=1"])
def test_a_header_that_an_expression_cannot_honour_is_refused(tmp_path, header):
    (path := tmp_path / "strategy.txt").write_text(f"{header}\n2 (1: 1; 1)\n")
    with pytest.raises(InputError, match=r"for boards|other answers"):
        cpmind.verify(path)
