import json
from pathlib import Path

import pytest

from cpmind import Game, InputError, Score, parse_board, read_board
from tests.text.pastes import SAME_BOARD

DATA = Path(__file__).parents[1] / "data"
SAMPLES = json.loads((DATA / "boards.json").read_text(encoding="utf-8"))
NEED_AN_OPTION = {
    "wrong-cows-mean-exact": "cows=exact",
    "cows-are-total-leading-zero": "cows=total",
    "wrong-five-colours": "correct=exact",
}


def rows(text, **options):
    board = parse_board(text, **options)
    return "; ".join(f"{board.game.text(clue.guess)} {clue.score}" for clue in board.clues)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
@pytest.mark.parametrize("given", ["pegs symbols repeats feedback lies", "feedback"])
def test_sample_boards(sample, given):
    options = {key: sample[key] for key in given.split()}
    board = parse_board(sample["text"], scores=NEED_AN_OPTION.get(sample["name"]), **options)
    assert [[list(clue.guess), *clue.score] for clue in board.clues] == sample["clues"]


@pytest.mark.parametrize("text", SAME_BOARD)
@pytest.mark.parametrize("options", [{}, {"game": "mastermind"}])
def test_one_board_in_many_hands(text, options):
    assert rows(text, **options) == "1122 1A0B; 1344 0A1B; 3526 1A2B"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("042 1A0B\n042 1A0B", "042 1A0B; 042 1A0B"),
        ("rgby BW\nRRWB W", "RGBY 1A1B; RRWB 0A1B"),
        ("RGBY B W\nBBWW\nRRWB W", "RGBY 1A1B; BBWW 0A0B; RRWB 0A1B"),
        ("RGBY BW\nRRWB -\nYYYY 0", "RGBY 1A1B; RRWB 0A0B; YYYY 0A0B"),
        ("RGBY BW--\nBBWW ----", "RGBY 1A1B; BBWW 0A0B"),
        ("1234 2A\n5566 -", "1234 2A0B; 5566 0A0B"),
        ("R G B W  B W\nR G B Y  W", "RGBW 1A1B; RGBY 0A1B"),
        ("1 R G B Y 1A0B\n2 R R B B 0A1B", "RGBY 1A0B; RRBB 0A1B"),
        ("AABB 1A1B\nABCD 1 A 2 B", "AABB 1A1B; ABCD 1A2B"),
        ("CODE 1A0B\nTURN: 0A1B", "CODE 1A0B; TURN 0A1B"),
        ("Red Blue Green 1 black 2 white", "Red,Blue,Green 1A2B"),
        (
            "red white black: black white\nRED Red white: nothing",
            "red,white,black 1A1B; red,red,white 0A0B",
        ),
        ("light blue, red, Dark Green | 1 0", "light-blue,red,Dark-Green 1A0B"),
        ("cat dog cat 1A0B\ndog owl owl 0 1", "cat,dog,cat 1A0B; dog,owl,owl 0A1B"),
        ("10 3 12 4 1 0\n2 11 3 1 0 1", "10,3,12,4 1A0B; 2,11,3,1 0A1B"),
        ("🔴🔵❤️👍🏽 ⚫⚪\n🔴 🔴 ❤ 🇫🇷 ⚪", "🔴🔵❤️👍🏽 1A1B; 🔴🔴❤️🇫🇷 0A1B"),
        (":red_circle::large_blue_circle: 1 black", "red,blue 1A0B"),
        ("1,2,3,4,B,W\n1,1,2,2,B", "1234 1A1B; 1122 1A0B"),
        ("←↑↓→ 1A0B\n→→↑↑ 0A1B", "←↑↓→ 1A0B; →→↑↑ 0A1B"),
        ("红黄蓝绿 1A0B", "红黄蓝绿 1A0B"),
        ("12__ 0,2\n1234 ?\n____ 0,0", "12__ 0A2B; 1234 ?A?B; ____ 0A0B"),
        ("guess,exact\n1122,1", "1122 1A?B"),
        ('{"guess": "1122", "exact": 1, "misplaced": null}', "1122 1A?B"),
    ],
)
def test_guesses_and_scores_that_need_the_other_rows(text, read):
    assert rows(text) == read


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "no rows"),
        ("hello", 1, "hello"),
        ("1122 1A0B\n112 0A1B\n3526 1A2B", 2, "3 pegs.*leading zero"),
        ("42 1A0B\n123 0A1B\n456 1A", 1, "2 pegs.*leading zero"),
        ("42 1A0B\n123 0A1B", 2, "leading zero"),
        ("1122 1A0B\n11223 0A1B", 2, "5 pegs"),
        ("1122 1A0B\n112: 0A1B", 2, "3 pegs"),
        ("RGBY BW\nRGBB W\nRGB: BBWW\nRRRR B", 3, "3 pegs"),
        ("1 1 2 2 1 0\n1 3 4 4 4 0 1\n3 5 2 6 1 2", 2, "5 pegs"),
        ("1122 1X0B\n1344 0A1B", 1, "cannot read"),
        ("1122 1A0B\n1344 dunno", 2, "cannot read"),
        ("1122 1A0B\nGame 2\n1344 0A1B", 2, "Game 2"),
        ("If 1122 gave me one black peg\n1344 0A1B", 1, "If"),
        ("opening 1122 (1, 0)\n1344 0A1B", 1, "1122"),
        ("1A0B 1122\n1344 0A1B", 1, "1122"),
        ("1122 1A0B\nThe first digit is odd", 2, "odd"),
        ("Secret: 3632\n1122 B\n1344 W", 1, "3632"),
        ("1 1 2 2 1 0\n1 3 4 4 4 0 1", 1, "one number"),
        ("123 456 1A0B\n234 567 0A1B", 1, "123 456"),
        ("1122 BW\n1344\n5566 0", 2, "no score"),
        ("white = right place, black = wrong place\n1122 BW", 1, "--scores"),
        ("1. 1122 1A0B\n2. 1344 0A1B\n1. 3526 1A2B", 3, "row 1 again"),
        ("1122 1A0B\n~~1344 0A1B~~", 2, "1344"),
        ("Opening 1122 1/0\n1344 0/1", 1, "Opening"),
        ("1234 ⬛⬛⬛⬛", 1, "--feedback marks"),
        ("lies: 1\nface: 2", 1, "capitals"),
        ("1234 1A0B\n5678 1 бык".encode("cp1251"), 2, "encoding"),
        ("1234 1ヒット".encode("shift-jis"), 1, "encoding"),
        ("1122\n1344 0A1B", 1, "no score"),
        ("1122 BW\n1344", 2, "nothing .* no score yet"),
        ("1122 1,0\n1344 -\n3526 1,2", 2, "may be"),
        ("1122 -", 1, "may be"),
        ("1122 2B\n1344 1B", 1, "B=misplaced.*B=exact"),
        ("1122 2\n1344 1", 1, "--feedback black"),
        ("9 0 3 1 2 ;2\n7 0 7 1 1 ;0", 1, "--feedback black"),
        ("1122 1 0\n1344 1", 2, "one number"),
        ("1122 2 misplaced\n1344 1 correct", 2, "correct=exact"),
        ("1 1 1 2 2 1A\n2 1 3 4 4 1B\n3 3 5 2 6 1A2B", 1, "--pegs 5.*--pegs 4"),
        ("R G B W B W", 1, "--pegs"),
        ("Scores are (cows, bulls)\n1122 0 1", 1, "first=misplaced"),
        ("Ann: 1122 1A0B\nBo: 1344 0A1B", 2, "two games"),
        ("symbols: 123456\n1122 1A0B\n1347 0A1B", 3, "'7' is not one of the symbols"),
        ("pegs: 5\n1122 1A0B", 2, "4 pegs, and the game has 5"),
        ("pegs: 4\n1 2 3 4 5 1A0B", 2, "5 pegs"),
        ("feedback: black\n1122 -1", 2, "minus"),
        ("guess,black,white\n1122,1,", 2, "'white' is empty"),
        ("guess,black,white\n1122,1,-1", 2, "-1"),
        ("guess,black,white\n1122,1,0,3", 2, "4 cells"),
        ("guess,black,whte\n1122,1,0", 1, "whte"),
        ("guess,black,white\n1122,1,0\n42,0,1", 3, "leading zero"),
        ("guess,black,white\n5.61619E+15,1,0", 2, "rounded"),
        ('guess,black,white,note\n1122,1,0,"open\n1344,0,1,', 2, "quote"),
        ("p1,p2,p3,black,white\n1,,2,1,0", 2, "empty"),
        ('[\n{"guess": "1122", "exact": 1},\n{"guess": "1344" "exact": 0}]', 3, "JSON"),
        ('[{"guess": "1122", "exact": 1}', 1, "never closed"),
        ('{"guess": "1122", "exact": true}', 1, "count"),
        ('{"guess": "1122", "exact": 1, "exact": 2}', 1, "twice"),
        ('{"guess": [[1], 2], "exact": 1}', 1, "list of symbols"),
        ('{"lise": 1, "clues": []}', 1, "lise"),
        ("I opened with 1122 and it said XO\n1344 0A1B", 1, "1122"),
        ("1.2.3.4 1A0B", 1, "1.2.3.4"),
        ("A. B. C. D. 1A0B", 1, "A. B."),
        ("1.234 1A0B\n5.678 0A1B", 1, "thousands"),
        ("W/B\n1234 1/0", 1, "first=misplaced"),
        ("guess,bulls,cows,bulls\n1234,1,0,2", 1, "cannot read"),
        ("1234 2 in the right place, 1 in the wrong", 1, "wrong=misplaced"),
        ("symbols: 👈👉\n👈👈 1A0B", 1, "arrow"),
        ("1 2 1234\n0 1 5678", 1, "cannot read"),
        ("1122 1A0B\n1344 ____", 2, "may be nothing right"),
        ("1234 2/4\n5678 1/4", 1, "out of 4"),
        ("1234 2 correct numbers, 1 in the wrong position", 1, "correct=total"),
        ("Essai,Mal placés,Bien placés\n1234,2,1", 1, "first=misplaced"),
        ("game,guess,bulls,cows\n1,1234,1,0\n2,5678,0,1", 3, "one secret"),
        ("guess,bulls,cows\n1234,1,0\n#N/A,0,1", 3, "N/A"),
        ("guess,bulls,cows\n1234,1,0\n####,0,1", 3, "####"),
        ("guess,bulls,cows\n1234,1,0\n5678,#REF!,1", 3, "REF"),
        ("guess,bulls,cows\n1234,1.5,0", 2, "1.5"),
        (b"PK\x03\x04 and so on", None, "workbook"),
        (b"\x00\x00\x00\x01\x02", None, "not"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_doubt_is_refused_with_its_line(text, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_board(text)
    assert refusal.value.line == line


def test_the_pegs_settle_a_row_number():
    text = "1 1 1 2 2 1A\n2 1 3 4 4 1B\n3 3 5 2 6 1A2B"
    assert rows(text, pegs=4) == "1122 1A0B; 1344 0A1B; 3526 1A2B"
    assert rows(text, pegs=5) == "11122 1A0B; 21344 0A1B; 33526 1A2B"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("1122 BW\n1344\n3526 W", "line 2 has no marks"),
        ("1 2 3 4 1 0\n2 3 4 5 0 1", "state 3 pegs"),
        ("1234 ●●○○\n5612 ●○○○", "empty hole"),
        ("date,guess,bulls,cows\n2024-03-01,1234,1,0", "nothing is read from 'date'"),
        ("guess,bulls,cows\n1234,1,0\nTotal,1,0", "line 3 sums up"),
        ("feedback: black\n1122 1A2B", "not used"),
    ],
)
def test_a_reading_that_could_surprise_is_warned_of(text, warning):
    (said,) = parse_board(text).warnings
    assert warning in said


def test_every_line_that_is_left_out_is_named():
    warnings = parse_board("My game\n1122 1A0B\n1344\nAny ideas?").warnings
    assert sorted(warning[:6] for warning in warnings) == ["line 1", "line 3", "line 4"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    path = tmp_path / "board.txt"
    path.write_bytes(ending.join(["Soirée", "é1é2 – 1A0B", "1344 “0A1B”"]).encode(encoding))
    clues = read_board(path).clues
    assert [(clue.guess, clue.score) for clue in clues] == [
        (tuple("é1é2"), Score(1, 0)),
        (tuple("1344"), Score(0, 1)),
    ]


@pytest.mark.parametrize(
    "text", ["🔴🔵 ⚫⚪", "\n\x1b[1;31m1122\x1b[0m 1A0B\n", "12 ⚪\n21 ⚫⚫\nÇa va?"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_bytes_that_are_unlike_prose_keep_their_encoding(text, encoding):
    assert parse_board(text.encode(encoding)) == parse_board(text)


@pytest.mark.parametrize(
    ("guess", "symbols", "warned"),
    [
        ("1122", "123456", False),
        ("1172", "0123456789", False),
        ("abba", "ABCDEF", False),
        ("AH__", "ABCDEFGH", False),
        ("rgbY", "BGRY", True),
    ],
)
def test_what_is_not_given_is_assumed_and_said(guess, symbols, warned):
    board = parse_board(f"{guess} 1A0B")
    assert board.game == Game(symbols=symbols)
    assert board.assumed == ("pegs", "symbols", "repeats", "lies")
    assert any("may hold others" in warning for warning in board.warnings) == warned


def test_a_board_at_the_stated_size_is_read():
    symbols = [f"c{n}" for n in range(64)]
    lines = (
        " ".join(symbols[n % 64 :] + symbols[: n % 64]) + f" {n % 7}A1B" for n in range(10_000)
    )
    board = parse_board("\n".join(lines))
    assert (len(board.clues), board.game.pegs, board.game.symbols) == (10_000, 64, tuple(symbols))
    assert board.clues[-1].score == Score(9_999 % 7, 1)
