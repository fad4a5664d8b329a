import pytest

from cpmind import Game, InputError, parse_board, read_board
from cpmind.cli.boards import BoardSource
from cpmind.rules.options import GameOptions

ROW = "CRANE G-Y--"
CLEAN = Game(codes=["CHAMP", "CLASS"], symbols="ACEHLMNPRS", feedback="marks")


@pytest.mark.parametrize(
    "data",
    [
        b"CHAMP\nCLASS\n",
        b"class\r\n\r\nChamp\r\nCLASS \r\n",
        b"class\rchamp",
        b'# mine\n"champ",,\n"class",,\n',
        "champ\nclass\n".encode("utf-16"),
    ],
)
def test_a_list_as_people_save_it_is_the_clean_one(tmp_path, data):
    (tmp_path / "list.txt").write_bytes(data)
    board = parse_board(ROW, codes=tmp_path / "list.txt")
    assert (board.game, board.warnings) == (CLEAN, ())


def test_lines_that_do_not_fit_are_skipped_and_counted():
    codes = ["champ", "cat", "dogs", "don't", "class"]
    board = parse_board(ROW, codes=codes, game="wordle", repeats=False)
    assert list(map("".join, board.game.codes())) == ["CHAMP"]
    assert board.warnings == (
        "the list: skipped 2 lines not 5 symbols long",
        "the list: skipped 1 line with a symbol that the game lacks",
        "the list: skipped 1 line with a repeated symbol",
    )


def test_a_header_names_a_file_beside_the_board(tmp_path):
    (tmp_path / "list.txt").write_text("champ\nclass")
    (path := tmp_path / "board.txt").write_text(f"codes: list.txt\n{ROW}")
    assert read_board(path).game == CLEAN
    assert BoardSource(GameOptions(), str(path)).files() == [str(path), tmp_path / "list.txt"]


@pytest.mark.parametrize(
    "text",
    [
        "codes: PATH\nCRANE G-Y--",
        "Guess list = PATH\nCRANE G-Y--",
        "format: 2\npegs: 4\nsymbols: 12\nrepeats: yes\nfeedback: black\ncodes: PATH\n",
        '{"codes": "PATH", "clues": [["CRANE", "G-Y--"]]}',
        '{"format": 2, "game": {"guess_list": "PATH"}, "clues": []}',
    ],
)
def test_a_strangers_board_cannot_name_a_file(tmp_path, text):
    (tmp_path / "list.txt").write_text("champ\nclass")
    with pytest.raises(InputError, match="cannot name a file"):
        parse_board(text.replace("PATH", (tmp_path / "list.txt").as_posix()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"codes": []}, "empty"),
        ({"codes": ["cat"]}, "only lines not 5 symbols long"),
        ({"codes": "no-such-list.txt"}, "cannot read"),
        ({"codes": iter(str, None)}, "more than 2,000,000"),
        ({"codes": ["champ"], "words": "en"}, "give one"),
        ({"words": "xx"}, "one of .*en"),
    ],
)
def test_a_bad_list_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(ROW, **options)


def test_the_words_of_a_language_are_fitted_to_the_game():
    board = parse_board(ROW, game="wordle", words="en")
    assert (board.game.is_secret(tuple("CHAMP")), board.warnings) == (True, ())


def test_with_no_rows_the_list_gives_the_pegs_and_symbols():
    assert GameOptions(codes=["ab", "ba", "abc"]).build() == Game(codes=["AB", "BA"])
    with pytest.raises(InputError, match="--pegs"):
        GameOptions(codes=["ab", "abc"]).build()


def test_the_options_of_a_game_give_it_back():
    game = Game(codes=["12", "21"], guess_list=["11"], feedback="total", lies=1, max_slip=1)
    assert GameOptions.of(game).build() == game
