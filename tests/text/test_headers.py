import pytest

from cpmind import Game, InputError, parse_board

ROWS = "\n1123 1A0B\n1344 0A1B"


@pytest.mark.parametrize(
    ("header", "game"),
    [
        ("game: ab", Game(symbols="0123456789", repeats=False)),
        ("Game: Bulls and Cows\nrepeats: yes", Game(symbols="0123456789")),
        ("COLORS = 8\nLies=2", Game(symbols="12345678", lies=2)),
        ("Colours: 8", Game(colors=8)),
        ("symbols: 0-9", Game(symbols="0123456789")),
        ("symbols: 1, 2, 3, 4\ncolors: 4", Game(symbols="1234")),
        ("repeats: No # as on the box", Game(repeats=False)),
        ("feedback: black and white", Game()),
        ("lies,1,,\npegs;4", Game(lies=1)),
        ("**lies:** 1", Game(lies=1)),
        ("lies: 1\nlies: 1", Game(lies=1)),
    ],
)
def test_a_header_gives_the_game(header, game):
    assert parse_board(header + ROWS).game == game


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("lise: 1", "did you mean lies"),
        ("colour: 8", "did you mean colors"),
        ("Code length: 5", "did you mean pegs"),
        ("duplicates: no", "did you mean repeats"),
        ("format: 4", "format 1 or 2 or 3, not 4"),
        ("lies: -1", "whole number"),
        ("lies: 1\nlies: 2", "twice"),
        ("pegs: 129", "1 to 128"),
        ("colors: 37", "1 to 36"),
        ("colors: 5\nsymbols: 1234", "give one"),
        ("symbols: 1231", "listed twice"),
        ("symbols: 123\nrepeats: no", "need 4 symbols"),
        ("repeats: maybe", "yes or no"),
        ("feedback: grey", "black-white, black"),
        ("game: chess", "mastermind, super, ab"),
        ("trust: 3", "no row 3"),
        ("fix: 5=1", "1 to 4"),
        ("fix: 1", "PLACE=SYMBOL"),
        ("symbols: 123456\nforbid: 1=7", "not one of the symbols"),
    ],
)
def test_a_bad_header_is_refused_with_its_line(header, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_board(header + ROWS)
    assert refusal.value.line == header.count("\n") + 1


def test_options_win_over_the_header():
    text = "colors: 8\nlies: 2\nrepeats: no" + ROWS
    assert parse_board(text, symbols="1234", lies=0).game == Game(symbols="1234", repeats=False)
    assert parse_board(text, game="mastermind").game == Game(lies=2)


def test_side_constraints_add_up():
    board = parse_board("trust: 2\nforbid: 1=5,6" + ROWS, trust=[1], fix=[(2, "3")], forbid=["1=5"])
    assert (board.trust, board.fix, board.forbid) == ((1, 2), ((2, "3"),), ((1, "5"), (1, "6")))


def test_a_forbidden_zero_shows_that_the_game_has_one():
    assert parse_board("forbid: 1=0" + ROWS).game.symbols == tuple("0123456789")


def test_an_unknown_option_is_the_callers_mistake():
    with pytest.raises(TypeError, match="colour"):
        parse_board(ROWS, colour=6)
