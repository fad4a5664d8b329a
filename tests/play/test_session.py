import pytest

from cpmind import Game, InputError, Score
from cpmind.play.colours import colours_of, filled_up
from cpmind.play.session import Role, Session, Setup


def test_the_bound_holds_just_while_the_rows_follow_the_certificate():
    session = Session(Setup(role=Role.KEEP, game=Game(lies=1), rule="certified"))
    session.answer(Score(1, 0))
    session.answer(Score(0, 1))
    session.mend(2, Score(0, 2))
    assert session.bound == 7
    for restore in (session.take_back, lambda: session.mend(1, Score(1, 0)), session.undo):
        session.mend(1, Score(0, 0))
        assert (session.bound, session.match.strays_at(session.match.board)) == (None, 2)
        restore()
        assert session.bound == 7


def test_taking_back_undoes_each_change_and_then_the_rows():
    session, boards = Session(Setup(role=Role.ASSIST, game=Game(lies=1))), []
    for move, *arguments in (
        (session.enter, "1122", Score(1, 0)),
        (session.enter, "1344", Score(0, 1)),
        (session.trust, 2),
        (session.mend, 1, Score(1, 1), "1123"),
        (session.remove, 1),
    ):
        boards.append(session.match.board)
        move(*arguments)
    assert session.match.board.trust == (1,)
    while boards:
        session.take_back()
        assert session.match.board == boards.pop()


@pytest.mark.parametrize("codemaker", ["honest", "random", "adaptive"])
def test_a_codemaker_goes_on_from_rows_that_another_has_scored(codemaker):
    first, second = (
        Session(Setup(role=Role.BREAK, game=Game(lies=1), codemaker=codemaker, seed=seed))
        for seed in (1, 2)
    )
    for guess in ("1122", "1344", "3526", "6251"):
        first.guess(guess)
    second.restore(first.match.board.clues)
    second.guess("4455")
    second.resign()
    assert second.match.board.clues[:4] == first.match.board.clues
    assert len(second.match.lies()) <= (codemaker != "honest")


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


@pytest.mark.parametrize(
    ("seen", "all_four"),
    [("Gray blue", "Gray blue red yellow"), ("R W", "R W B Y"), ("A B C", "A B C D")],
)
def test_symbols_are_filled_up_with_their_own_kind(seen, all_four):
    assert filled_up(seen.split(), 4) == tuple(all_four.split())
