import codecs
import pickle
import random
import statistics

import pytest

from cpmind import Game, InputError, parse_board, read_board
from cpmind.cli.boards import BoardSource
from cpmind.rules.options import GameOptions
from cpmind.rules.wider import commonness, deal, wider_lists

ROW = "CRANE G-Y--"
CLEAN = Game(codes=["CHAMP", "CLASS"], symbols="ACEHLMNPRS", feedback="marks")


@pytest.mark.parametrize(
    "data",
    [
        b"CHAMP\nCLASS\n",
        b"class\r\n\r\nChamp\r\nCLASS \r\n",
        b"class\rchamp",
        *(b"word,n\nchamp,#REF!\nclass,5\nTotal,5", b"My list\nmot;freq\nchamp;4\nclass;5"),
        *(b"```csv\nword,count\nchamp,\nclass,\n```", b"Best 2 words\nchamp\nclass"),
        b'# mine\n"champ",,\n"class",,\n',
        "champ\nclass\n".encode("utf-16"),
        *(b"champ 41\nclass 7", b"41\tchamp\n7\tclass", b"champ: 0.5\nclass: 1e-3"),
        *(b"2\nchamp/SM\nclass", b"champ*\nclass (n.)", b"1. champ\n2. class", b"- champ\n- class"),
        *(b"word,count\nchamp,4\nclass,5", b"id;Word;kind\n1;champ;noun\n2;class;verb"),
        *(b"Word\nchamp\nclass", b"My five-letter words\n\nchamp\nclass", b"WORDS\nchamp\nclass"),
        *(b"champ class", b"champ, class,", b"'champ', 'class'", b"champ class\nclass champ champ"),
        *(
            b'["champ",\n"class"]',
            b'{"champ": 4, "class": 5}',
            b'{"v": 1, "words": ["champ", "class"]}',
        ),
        *(
            b'[{"n": 4, "word": "champ"}, {"n": 5, "word": "class"}]',
            b'[["champ", 4], ["class", 5]]',
        ),
        *(b'const words = ["champ", "class"];', b"c h a m p\nc l a s s", b"c,h,a,m,p\nc,l,a,s,s"),
        b"| word | n |\n|---|---|\n| champ | 4 |\n| class | 5 |",
    ],
)
def test_a_list_as_people_save_it_is_the_clean_one(tmp_path, data):
    (tmp_path / "list.txt").write_bytes(data)
    board = parse_board(ROW, codes=tmp_path / "list.txt")
    assert (board.game, board.warnings) == (CLEAN, ())


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("red,blue,red\nblue,light green,red", ["red,blue,red", "blue,light-green,red"]),
        ("red blue\nblue red\nred red", ["red,blue", "blue,red", "red,red"]),
        ("10 2 3\n1 12 3", ["10,2,3", "1,12,3"]),
        ("0123 7\n4567 12\n8901 340", ["0123", "4567", "8901"]),
        ("0123 4567 8901", ["0123", "4567", "8901"]),
        ("14+9=23\n96/4=24\n4*13=52", ["14+9=23", "96/4=24", "4*13=52"]),
        ("words\nchamp\nclass", ["WORDS", "CHAMP", "CLASS"]),
        ("words\nabbey\nchamp\nclass\nzebra", ["ABBEY", "CHAMP", "CLASS", "ZEBRA"]),
        ("champ noun\nclass noun\nclimb verb\ncling verb", ["CHAMP", "CLASS", "CLIMB", "CLING"]),
    ],
)
def test_the_cells_of_a_line_are_symbols_codes_or_columns(tmp_path, text, codes):
    (tmp_path / "list.txt").write_text(text)
    assert GameOptions(codes=tmp_path / "list.txt").build() == GameOptions(codes=codes).build()


@pytest.mark.parametrize(
    ("text", "sample"),
    [
        ("champ\nclass\nclean clear\nclimb", "line 3: 'clean clear'"),
        ("cat gato\nhorse caballo\ndog perro", "'cat gato'"),
        ('{"answers": ["champ"], "guesses": ["class"]}', "answers, guesses"),
    ],
)
def test_a_list_in_doubt_is_refused_with_a_sample(tmp_path, text, sample):
    (tmp_path / "list.txt").write_text(text)
    with pytest.raises(InputError, match=sample):
        parse_board(ROW, codes=tmp_path / "list.txt")


def test_a_heading_alone_is_no_list(tmp_path):
    (tmp_path / "list").write_text("word,count\n")
    with pytest.raises(InputError, match="empty"):
        parse_board(ROW, codes=tmp_path / "list")


def test_a_word_with_punctuation_is_skipped_and_counted():
    board = parse_board(ROW, codes=["champ", "abe's", "class", "x-ray", "crane"])
    assert board.game.size == 3 and any("skipped 2 lines" in it for it in board.warnings)


def test_accents_are_folded_where_the_symbols_lack_them():
    game = GameOptions(codes=["limão", "señor"], symbols=[*"AEILMNÑORS"]).build()
    assert list(map("".join, game.codes())) == ["LIMAO", "SEÑOR"]


def test_lines_that_do_not_fit_are_skipped_and_counted():
    codes = ["champ", "cat", "dogs", "don't", "class"]
    board = parse_board(ROW, codes=codes, game="wordle", repeats=False)
    assert list(map("".join, board.game.codes())) == ["CHAMP"]
    assert board.warnings == (
        "the list: skipped 2 lines not 5 symbols long, such as 'cat'",
        'the list: skipped 1 line with a symbol that the game lacks, such as "don\'t"',
        "the list: skipped 1 line with a repeated symbol, such as 'CLASS'",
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
        ({"codes": ["cat"], "pegs": 5}, "only lines not 5 symbols long"),
        ({"codes": "no-such-list.txt"}, "cannot read"),
        ({"codes": iter(str, None)}, "more than 2,000,000"),
        ({"codes": ["champ"], "words": "en"}, "give one"),
        ({"words": "xx"}, "one of .*en"),
    ],
)
def test_a_bad_list_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(ROW, **options)


def test_ordinary_words_are_the_secrets_and_the_others_stand_behind_them():
    board = parse_board(ROW, game="wordle", words="en", guess_list=["xyzzy"])
    games = [board.game.code_list, *wider_lists(board.game.with_lies(1))]

    def first_in(word):
        return next((n for n, it in enumerate(games) if tuple(word) in it), None)

    assert board.warnings == ()
    words = "CHAMP", "XYZZY", "MANGA", "MOULD", "DYLAN", "KMART"
    assert list(map(first_in, words)) == [0, 1, 2, 2, 3, 3]
    for slur in codecs.decode("PUVAX QLXRF TLCFL UBZBF QNTBF AVTTN", "rot13").split():
        assert first_in(slur) is None


def test_common_words_are_dealt():
    game = pickle.loads(pickle.dumps(Game(pegs=5, words="en")))
    counts, dice = commonness(game), random.Random(1)
    middle = statistics.median(counts[code] for code in game.codes())
    assert counts[tuple("HOUSE")] > counts[tuple("LOUSE")]
    assert all(counts[deal(game, dice)] > middle for _ in range(10))
    assert (commonness(CLEAN), CLEAN.is_secret(deal(CLEAN, dice))) == ({}, True)


def test_with_no_rows_the_list_gives_the_pegs_and_symbols():
    assert GameOptions(codes=["ab", "ba", "abc"]).build() == Game(codes=["AB", "BA"])
    with pytest.raises(InputError, match="--pegs"):
        GameOptions(codes=["ab", "abc"]).build()


def test_the_options_of_a_game_give_it_back():
    game = Game(codes=["12", "21"], guess_list=["11"], feedback="total", lies=1, max_slip=1)
    assert GameOptions.of(game).build() == game
