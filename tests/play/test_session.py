import pytest

from cpmind import Game, InputError
from cpmind.play.colours import colours_of
from cpmind.play.session import Role, Session, Setup


def test_only_mending_an_earlier_row_voids_the_bound():
    session = Session(Setup(role=Role.KEEP, game=Game(lies=1), rule="certified"))
    session.answer(1, 0)
    session.answer(0, 1)
    session.mend(2, 0, 2)
    assert session.bound == 7
    session.mend(1, 0, 1)
    assert session.bound is None
    session.undo()
    session.undo()
    assert session.bound == 7


def test_a_secret_that_is_out_cannot_be_guessed_after_an_undo():
    session = Session(Setup(role=Role.BREAK, game=Game(), secret="3632", limit=1))
    session.guess("1111")
    with pytest.raises(InputError, match="the secret is out"):
        session.undo()
    assert session.outcome == "out-of-guesses"


@pytest.mark.parametrize(
    ("symbols", "colours"),
    [
        ("123", "red blue yellow"),
        ("GRBK", "green red blue black"),
        ("Blue,Gray,mauve", "blue grey red"),
    ],
)
def test_a_symbol_that_names_a_colour_has_it(symbols, colours):
    assert list(colours_of(Game(symbols=symbols)).values()) == colours.split()
