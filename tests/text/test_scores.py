import pytest

from cpmind import Game, InputError, Score, parse_board
from cpmind.rules.spelling.scores import parse_score

SCORES = {
    (1, 2): [
        *("1A2B", "1a 2b", "1 A 2 B", "１Ａ２Ｂ", "2B1A", "A1B2", "A: 1, B: 2", "1A-2B", "1A,2B."),
        *("(1, 2)", "1,2", "1 2", "1/2", "1-2", "1.2", "[1, 2]", "1:2", "1 – 2", "1\t2"),
        *("1 bull, 2 cows", "2 cows 1 bull", "1b 2c", "1B2C", "One bull and two cows"),
        *("1 black 2 white", "black: 1 white: 2", "Whites=2, Blacks=1", "1b 2w", "1 red 2 white"),
        *("1 black peg and 2 white pegs", "1R2W", "black white white", "1⚫ 2⚪", "1● 2○"),
        *("BWW", "wbw", "B W W", "BWW.", "BWW-", "●○○", "⚫️⚪️⚪️", "🔴⚪⚪", "+--", "+ - -", "RWW"),
        *("+1 -2", "+1-2", "-2 +1", "+1 −2", "1+ 2-"),
        *("1 hit 2 blow", "1 hit, 2 misses", "1H2B", "1 strike 2 balls", "1S 2B", "1EAT 2BITE"),
        *("Fermi Pico Pico", "1 Fermi, 2 Pico", "1ヒット2ブロー", "1스트라이크 2볼"),
        *("1 in position, 2 out of position", "1 exact, 2 misplaced", "1 correct, 2 misplaced"),
        *("1 right place, 2 wrong place", "1 well-placed, 2 misplaced", "3 total, 1 exact"),
        "1 correct, 2 correct but misplaced",
        "three are right, only one of them in place",
        "three numbers are correct but two are in the wrong place",
        "Three digits are correct, one is well placed and the others are wrongly placed",
        "one is right and well placed, two are right but misplaced",
        "1 in place, 2 misplaced, 1 wrong",
        "correct position: 1, wrong position: 2",
    ],
    (1, 0): [
        *("1A", "1 bull", "+1", "B", "+", "●", "Fermi", "1 in position", "1 black, no white"),
        "one is right and well placed",
        "One number is correct and correctly placed.",
        "1 digit is right and in its place",
        "only one correct digit in the correct position",
        "一个号码正确，而且位置正确",
    ],
    (0, 2): [
        *("2 cows", "2W", "WW", "-2", "2 misplaced", "--", "Pico Pico"),
        "two are right but misplaced",
        "Two numbers are correct but wrong placed",
        "two digits are right but both are in the wrong place",
        "two correct, both misplaced",
        "2 numbers are correct but not in the right position",
        "two are right, but neither is in its place",
        "两个号码正确，但是位置不正确",
    ],
    (0, 0): [
        *(
            "0A0B",
            "0 A 0 B",
            "0",
            "0 blacks and 0 whites",
            "Bagels",
            "nothing",
            "....",
            "0 correct",
        ),
        *("nothing is right", "Nothing is correct", "no number is right", "all digits are wrong"),
        *("none of them is correct", "没有一个号码正确"),
    ],
    (1, 1): ["two are right, only one of them in place", "2 right, 1 of them misplaced"],
    (4, 0): ["4A", "correct!", "BBBB", "all four are in place"],
    (0, 4): ["all are right but misplaced"],
    (1, 3): ["one in place, the rest misplaced"],
    (0, None): ["none is in its place", "no number is in the right position", "0A?B", "0,?"],
    (None, 2): ["?A2B", "? bulls 2 cows"],
    (3, 1): ["3A1B"],
    (5, 0): ["BBBBB", "5 bulls"],
}
CASES = [(text, Score(*score)) for score, texts in SCORES.items() for text in texts]


@pytest.mark.parametrize(("text", "score"), CASES)
def test_a_score_reads_the_same_alone_and_after_any_guess(text, score):
    assert parse_score(text, Game()) == score
    for guess in ("1122 ", "1122: ", "1, 1, 2, 2 | ", "1122 → ", "[1, 1, 2, 2] ", "1 1 2 2 "):
        (clue,) = parse_board(guess + text, pegs=4).clues
        assert (clue.guess, clue.score) == (tuple("1122"), score)


@pytest.mark.parametrize(
    "text",
    [
        *("", "2", "12", "4B", "-", "1 correct", "1A2A", "1 red 2 black", "RB", "XO", "1A2B3C"),
        *("1 2 3", "-1 2", "-1A2B", "1A-", "1.5A", "2 total", "one is wrong", "🟩🟨⬛⬛", "1A0B?"),
        *("at least one is right", "1 bull or 2", "2 correct, 1 in place", "1A0B I think"),
        *("two are right, one is misplaced", "not all are in place", "1 apple 2 pears", "+1 +2"),
    ],
)
def test_what_has_no_one_meaning_is_refused(text):
    with pytest.raises(InputError):
        parse_score(text, Game())


@pytest.mark.parametrize("text", ["2", ";2 correct", "2 black", "2A", "BB", "+2", "two in place"])
def test_black_feedback_leaves_misplaced_unknown(text):
    assert parse_score(text, Game(feedback="black")) == Score(2, None)
    assert parse_board(f"1122 {text}", feedback="black").clues[0].score == Score(2, None)


@pytest.mark.parametrize(
    ("option", "text", "score"),
    [
        ("cows=exact", "1 cow, 2 bulls", (1, 2)),
        ("cows=exact", "2 cows", (2, 0)),
        ("cows=exact", "2b 1c", (1, 2)),
        ("cows=total", "3 cows, 1 bull", (1, 2)),
        ("correct=exact", "1 correct", (1, 0)),
        ("correct=total", "2 correct, 1 in place", (1, 1)),
        ("wrong=misplaced", "2 in the right place, 1 in the wrong", (2, 1)),
        ("wrong=absent", "1 in place, 1 wrong", (1, 2)),
        ("B=misplaced", "4B", (0, 4)),
        ("B=exact", "2B", (2, 0)),
        ("first=misplaced", "2 1", (1, 2)),
        ("second=total", "1A3B", (1, 2)),
        ("first=total", "3/1", (1, 2)),
        ("first=total,second=misplaced", "3/2", (1, 2)),
        ("X=exact, O=misplaced", "XOO", (1, 2)),
        ("toros=exact,vacas=misplaced", "1 toros 2 vacas", (1, 2)),
        ("black=misplaced", "1 red 2 black", (1, 2)),
        ("🟩=exact,🟨=misplaced,⬛=absent", "🟩🟨🟨⬛", (1, 2)),
        ("-=misplaced", "-", (0, 1)),
    ],
)
def test_the_option_gives_words_their_meanings(option, text, score):
    assert parse_board(f"1234 {text}", scores=option).clues[0].score == score


@pytest.mark.parametrize("option", ["cows", "cows=near", "1=exact", "first=exact,second=exact"])
def test_a_bad_option_is_refused(option):
    with pytest.raises(InputError, match="exact"):
        parse_board("1234 1A0B", scores=option)


def test_counts_that_do_not_add_up_make_a_wrong_row():
    board = parse_board("1234 1 cow, 2 bulls", scores="cows=total")
    assert all(board.wrong_rows(code) for code in board.game.codes())
    assert "do not add up" in board.warnings[0]
