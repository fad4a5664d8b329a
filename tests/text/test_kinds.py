"""Each kind of paste, in several hands: what is read, what is obeyed, and what is refused."""

import json
import random
from itertools import product
from pathlib import Path

import pytest

from cpmind import Game, InputError, format_board, parse_board, solve, suggest

PASTES = json.loads((Path(__file__).parents[1] / "data" / "pastes.json").read_text("utf-8"))
REFUSED = {
    "uva340-four": "before its score",
    "share-grid-title": "each row's word",
    "struck-row": "line 2",
    "rule-in-german": "--skip-prose",
    "order-of-counts": "first=misplaced",
    "two-saved-boards": "second board",
    "candidates-in-board": "--codes",
    "wordle-plus-minus": "--scores",
    "three-counts-spaced": "--pegs 3",
    "lock-french": "--scores",
}
FIBBLE = "GRAPE GRADE GRACE BRACE TRACE PLACE PLANE PLATE SLATE CRATE SHAPE JOINT"
LOCK = "682 1A0B; 614 0A1B; 738 0A0B"
CLASSIC = "1122 1A0B; 1344 0A1B; 3526 1A2B"
WORDLE = "CRANE G-Y--; SLOTH -----"
ROWS = "\n123 0A1B\n456 1A0B\n"


def rows(text, **options):
    board = parse_board(text, **options)
    game = board.game
    return "; ".join(f"{game.text(it.guess)} {game.scoring.text(it.score)}" for it in board.clues)


@pytest.mark.parametrize("paste", PASTES, ids=lambda paste: paste["name"])
def test_sample_pastes(cli, tmp_path, monkeypatch, paste):
    monkeypatch.chdir(tmp_path)
    for name, text in {"paste.txt": paste["text"], **paste.get("files", {})}.items():
        Path(name).write_text(text, encoding="utf-8")
    result = cli("solve", "paste.txt", "--all", "--json", *paste["options"])
    if paste["must"] == "refuse" or paste["name"] in REFUSED:
        assert "refuse" in paste["must"]
        assert (result.status, REFUSED[paste["name"]] in result.err) == (2, True), result.err
    else:
        codes = [found["code"] for found in result.json["codes"]]
        assert len(codes) == paste["count"]
        assert all(code in codes for code in paste["some_solutions"])


@pytest.mark.parametrize(
    "text",
    [
        "CRANE G-Y--\nSLOTH -----",
        "crane GBYBB\nsloth BBBBB",
        "crane.GBYBB\nsloth.BBBBB",
        "crane G.Y..\nsloth .....",
        "crane 20100\nsloth 00000",
        "1. Crane: G_Y__\n2. Sloth: _____",
        "CRANE - G-Y--\nSLOTH - -----",
        "CRANE 🟩⬛🟨⬛⬛\nSLOTH ◼️◼️◼️◼️◼️",
        "CRANE 🟧⬜🟦⬜⬜\nSLOTH ⬜⬜⬜⬜⬜",
        "Wordle 1,234 3/6*\n\n🟩⬛🟨⬛⬛ CRANE\n⬛⬛⬛⬛⬛ SLOTH",
        "Wordle 987 X/6\nCRANE\n🟩⬛🟨⬛⬛\nSLOTH\n⬛⬛⬛⬛⬛",
        "C R A N E  G - Y - -\nS L O T H  - - - - -",
        "word,pattern\ncrane,GXYXX\nsloth,XXXXX",
        '[{"guess": "crane", "result": "G-Y--"}, {"guess": "sloth", "result": "-----"}]',
    ],
)
@pytest.mark.parametrize("options", [{}, {"game": "wordle"}])
def test_marks_keep_their_places(text, options):
    assert rows(text, **options) == WORDLE


@pytest.mark.parametrize("marks", ["GY-", "GY.", "GYB", "gy_", "210", "🟩🟨⬛"])
@pytest.mark.parametrize("gap", [" ", ": ", "\n", ","])
def test_every_pattern_of_marks_is_read(marks, gap):
    patterns = ["".join(it) for it in product("GY-", repeat=5)]
    written = (it.translate(str.maketrans("GY-", marks)) for it in patterns)
    board = parse_board("\n".join(f"CRANE{gap}{it}" for it in written))
    assert [str(clue.score) for clue in board.clues] == patterns


@pytest.mark.parametrize("marks", ["GY-", "gy-", "GY.", "GYB", "210", "🟩🟨⬛", "🟩🟨⬜"])
def test_a_first_row_needs_no_other_to_be_read(marks):
    for pattern in map("".join, product("GY-", repeat=5)):
        written = pattern.translate(str.maketrans("GY-", marks))
        assert rows(f"crane {written}") == f"CRANE {pattern}"


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("1122 1A0B, 1344 0A1B, 3526 1A2B", CLASSIC),
        ("1. 0,1,0,C\t0\n2. 7,1,1,C\t0\n3. 6,D,4,2\tW", "010C 0A0B; 711C 0A0B; 6D42 0A1B"),
        ("crane 🟩⬛🟨⬛⬛ (245 left)\nsloth ⬛⬛⬛⬛⬛ (12 left)", WORDLE),
        ("1 2,12;+1 -0\n2 1,1;+0 -0\n3 12,12;+0 -0", "2,12 1A0B; 1,1 0A0B; 12,12 0A0B"),
        ("1. 7906 | +-; 2. 1616 | 0; 3. 5045 | +--", "7906 1A1B; 1616 0A0B; 5045 1A2B"),
        ("1. 1 2 5 3 ⚫⚪; 2. 4 2 6 4 ⚪; 3. 4 2 5 1 ⚫⚪", "1253 1A1B; 4264 0A1B; 4251 1A1B"),
        ("1. 7906 BW 2. 1616 W 3. 5045 BWW", "7906 1A1B; 1616 0A1B; 5045 1A2B"),
        ("1. 1122 1 2. 2. 1344 0 3. 3. 3526 1 2.", "1122 1A2B; 1344 0A3B; 3526 1A2B"),
        (
            "#1 BGW | 1 white peg(s).; #2 RYO | 1 black peg(s), 0 white peg(s).",
            "BGW 0A1B; RYO 1A0B",
        ),
        ("1. 7906 1 bull 2. 1616 0 3. 5045 1 cow", "7906 1A0B; 1616 0A0B; 5045 0A1B"),
        ("- RRBG\t+---; - BOOB\t--; - WYWY\t---", "RRBG 1A3B; BOOB 0A2B; WYWY 0A3B"),
        ("crane ⬛⬛⬛⬛⬛", "CRANE -----"),
        ("crane ⬜⬜⬜⬜⬜\nsloth ⬜⬜⬜⬜⬜", "CRANE -----; SLOTH -----"),
        ("c🟩 r⬛ a🟨 n⬛ e⬛\nS (grey), L (grey), O (grey), T (grey), H (grey)", WORDLE),
        ("crane BBBBB", "CRANE -----"),
        ("crane BBW", "CRANE 2A1B"),
        ("Wordle\nfaced -----", "FACED -----"),
        ("feedback: total\nSTORE 2\nscore 1\nTRUST 0", "STORE 2; SCORE 1; TRUST 0"),
        ("feedback: total\nstore: 2\ntrust: 1", "STORE 2; TRUST 1"),
        ("trust: 1\nfeedback: total\nSTORE 2", "STORE 2"),
        ("Try 1 - 6-3-2-2 - 2/0", "6322 2A0B"),
        ("614: a digit is correct but misplaced", "614 0A1B"),
        ("1122 (1,0); 1344 (0,1); 3526 (1,2).", CLASSIC),
        ("1122 1 0 1344 0 1 3526 1 2", CLASSIC),
        ("1. 1122 1A0B 2. 1344 0A1B 3. 3526 1A2B", CLASSIC),
        ("1122 B, 1344 W, 3526 BWW", CLASSIC),
        ("1122\n1 0\n1344\n0 1\n3526\n1 2", CLASSIC),
        ("1 1 2 2\n(1, 0)\n1 3 4 4\n(0, 1)\n3 5 2 6\n(1, 2)", CLASSIC),
        ("1122\n1 black\n0 white\n1344\n0 black\n1 white\n3526\n1 black\n2 white", CLASSIC),
        (
            "skip-prose: yes\nAttempt 1/10 > 1122\nBulls = 1"
            "\nCows = 0\nTry again!\nAttempt 2/10 > 1344\nBulls = 0"
            "\nCows = 1\n8 guesses left\nAttempt 3/10 > 3526\nBulls = 1\nCows = 2",
            CLASSIC,
        ),
        (
            "Player sent 1122 -> Computer says: 1 black, 0 white (9 guesses left)\nPlayer sent 1344"
            " -> "
            "Computer says: 1 white (8 guesses left)"
            "\nPlayer sent 3526 -> Computer says: one black and two whites",
            CLASSIC,
        ),
        ("1122 (cows, bulls) = 0, 1\n1344 1/0 (cows/bulls)\n3526 1 bull(s) 2 cow(s)", CLASSIC),
        ("1122 10\n1344 01\n3526 12", CLASSIC),
        ("1122 1 0 3\n1344 0 1 3\n3526 1 2 1", CLASSIC),
        ("guess,bulls,cows,absent\n1122,1,0,3\n1344,0,1,3\n3526,1,2,1", CLASSIC),
        ("4 6\n1122 1 0\n1344 0 1\n3526 1 2", CLASSIC),
        ("Puzzle 2045, from March 1987\n1122 1A\n1344 1B\n3526 1A2B", CLASSIC),
        ('{"guesses": [[1,1,2,2], 1344, "3526"], "feedback": [[1,0], [0,1], "1A2B"]}', CLASSIC),
        (
            "Can you crack it? In 682, one digit is right and\nwell placed. In 614, one digit is in"
            " the code but misplaced; in 738, none of the digits appear in the code. What is it?",
            LOCK,
        ),
        ("682：一个数字正确且位置正确\n614：1个数字正确，位置不对\n738：全都不对", LOCK),
        ("submitted rgbyow yields 1A\nsubmitted rrggbb yields 2B", "RGBYOW 1A0B; RRGGBB 0A2B"),
        ("Sent red blue: 1 black\nSent blue red: 2 white", "red,blue 1A0B; blue,red 0A2B"),
        ("A 1 2 3 4 1A0B\n1 B 2 3 4 0A1B", "A1234 1A0B; 1B234 0A1B"),
        ("1 c, b,++\n2 b, d,-\n3 d, a,0", "CB 2A0B; BD 0A1B; DA 0A0B"),
        ("Mastermind\ncat, owl, cat  2/0", "cat,owl,cat 2A0B"),
        ("Bulls and Cows\n> 0849 got ⚪⚪", "0849 0A2B"),
        ("Level 5 - hard\n- white-red-red-red | ⚫⚪", "white,red,red,red 1A1B"),
        ("1122\n+\n1344\n---\n3526\n+---", "1122 1A0B; 1344 0A3B; 3526 1A3B"),
        ("Guess 1: red blue\nBlack pegs: 1\nWhite pegs: 0", "red,blue 1A0B"),
        ("Computer guesses 1234\nHow many bulls? 1\nHow many cows? 2", "1234 1A2B"),
        ("614: Two numbers are correct, one is well placed and one is not", "614 1A1B"),
        ("BLACK G-Y--\nGREEN -----\nCRANE --Y--", "BLACK G-Y--; GREEN -----; CRANE --Y--"),
        ("feedback: total\nright 2\nblack 0\nwhite 3", "RIGHT 2; BLACK 0; WHITE 3"),
        ("1 R G B W B\n2 R R W B W\n3 G G B Y BW", "RGBW 1A0B; RRWB 0A1B; GGBY 1A1B"),
        (
            ">SHIPS\n>Entry denied\n>Likeness=3\n>SHOPS\n>Entry denied.\n>Likeness=0",
            "SHIPS 3; SHOPS 0",
        ),
        ("feedback: black\n>SHIPS\n>Entry denied.\n>3/5 correct.\nSHOPS (2/5)", "SHIPS 3; SHOPS 2"),
        ("feedback: black\nface 2, fade 2, cede 1", "FACE 2; FADE 2; CEDE 1"),
        ("scores: alike=exact\nSHIPS alike=3", "SHIPS 3"),
        (
            "feedback: total\nCRANE 3\nTRUST 2\nWORDS 1\nCHIMP win",
            "CRANE 3; TRUST 2; WORDS 1; CHIMP win",
        ),
        ("feedback: total\ncrane: 3 letters in common\nsloth: 1 bull 1 cow", "CRANE 3; SLOTH 2"),
        ("TRUST G-Y--\nWORDS: --Y--\nFIXED win", "TRUST G-Y--; WORDS --Y--; FIXED GGGGG"),
        ("symbols: 123*#\n#123 0A1B # not sure\n1#23 1A0B", "#123 0A1B; 1#23 1A0B"),
    ],
)
def test_a_row_is_found_wherever_it_stands(text, read):
    assert rows(text) == read


@pytest.mark.parametrize(
    ("sentence", "options"),
    [
        ("A 3-digit number with no repeated digits", {"pegs": 3, "repeats": False}),
        ("The lock has 3 digits, all different.", {"repeats": False}),
        *(
            (sentence, {"repeats": False})
            for sentence in (
                *("No digit is used twice.", "Digits cannot repeat", "No repeats!", "数字不重复"),
                *("All digits are different", "Duplicates are not allowed", "Rules: no duplicates"),
                *("Each digit appears only once.", "Find the code of 3 distinct digits"),
                *("All digits differ.", "No doubles!", "No dupes", "Digits only occur once"),
                "The digits don't repeat",
            )
        ),
        ("Digits may be repeated.", {"repeats": True}),
        ("One of these hints is false.", {"lies": 1, "min_lies": 1}),
        ("But beware: exactly two of the clues are lies!", {"lies": 2, "min_lies": 2}),
        ("All but one of the hints are true", {"lies": 1, "min_lies": 1}),
        ("Up to two of the five clues may be wrong.", {"lies": 2}),
        ("One answer might be wrong", {"lies": 1}),
        ("At least one hint is wrong.", {"min_lies": 1}),
        ("One of the above is fake.", {"lies": 1, "min_lies": 1}),
        ("Use the digits 1-6 only, each at most once.", {"symbols": "1-6", "repeats": False}),
        ("Every hint is true.", {"lies": 0}),
        ("Only the digits 1-7 are used.", {"symbols": "1-7"}),
        ("The code uses the digits 1, 2, 3, 4, 5, 6 and 9.", {"symbols": "1234569"}),
        ("Mastermind with 8 colours", {"colors": 8}),
        ("The code has 3 different digits from 1 to 9.", {"symbols": "1-9", "repeats": False}),
        (
            "Crack the 3-digit code (digits 0-9, no repeats):",
            {"pegs": 3, "symbols": "0-9", "repeats": False},
        ),
        ("The code does not start with 0.", {"forbid": ["1=0"]}),
    ],
)
def test_a_rule_in_words_is_obeyed_and_echoed(sentence, options):
    for text in (sentence + ROWS, ROWS + sentence):
        board = parse_board(text)
        assert board == parse_board("Lock" * ("lock" in text) + ROWS, **options)
        assert any("is read as" in warning for warning in board.warnings)


@pytest.mark.parametrize("sentence", ["I must solve this", "Mein Bruder schummelt gern.", "Ta!"])
def test_one_cure_skips_stray_sentences_and_no_row(cli, sentence):
    with pytest.raises(InputError) as refusal:
        parse_board(ROWS + sentence)
    assert (refusal.value.line, refusal.value.cures[-1].option) == (4, "skip_prose")
    assert parse_board(ROWS + sentence, skip_prose=True) == parse_board(ROWS)
    assert cli("solve", "--clue", f"{ROWS}{sentence}", "--skip-prose").status == 0
    for row in ("deleted 789 0A1B", "789 OA1B", "78 0A1B", "7 8 9 dunno", "two bulls, 1 cow!"):
        with pytest.raises(InputError):
            parse_board(f"skip-prose: yes\n{sentence}\n{row}{ROWS}")


@pytest.mark.parametrize("options", [[], ["--lies", "1", "--json"]])
def test_an_empty_board_is_refused_whatever_the_options(cli, tmp_path, options):
    (tmp_path / "board.txt").write_text("\n# nothing yet\n")
    result = cli("solve", tmp_path / "board.txt", *options)
    assert (result.status, "no rows" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("MOUNT -Y---\nGRADE GGGGG", "win"),
        ("MOUNT -Y---\nGRADE GGGGG\nGRAPE ?", "GGGGG"),
        ("DUMPY ---G-\nGRADE GGGGG", "GGGGG"),  # GRADE would make two marks false
        ("DUMPY GGGGY\nGRADE GGGGG", "win"),  # no word fits, so a row above is mistyped
    ],
)
def test_a_last_row_of_greens_wins_fibble_unless_the_game_went_on(text, last):
    assert rows(text, game="fibble").endswith(last)


@pytest.mark.parametrize("secret", ["GRADE", "PLATE", "JOINT"])
def test_a_whole_game_of_fibble_is_pasted_up_to_its_green_row(secret):
    words = FIBBLE.split()
    dice, text, guess = random.Random(secret), "Fibble\n", "MOUNT"
    while guess != secret:
        true = Game(pegs=5, symbols="A-Z", feedback="marks").score(secret, guess)
        marks, at = list(str(true)), dice.randrange(5)
        marks[at] = dice.choice("GY-".replace(marks[at], ""))
        text += f"{guess} {''.join(marks)}\n"
        guess = "".join(suggest(parse_board(text + "SHAPE ?", codes=words)).guess)
    answer = solve(parse_board(f"{text}{secret} 🟩🟩🟩🟩🟩", codes=words, lies=0))
    assert ["".join(it.code) for it in answer.codes] == [secret]


def test_marks_are_played_until_a_hit_unless_a_board_was_saved_otherwise():
    assert parse_board("CRANE G-Y--").ending == "hit"
    saved = format_board(parse_board("CRANE G-Y--", ending="certain"))
    assert parse_board(saved).settled_ending == parse_board(saved + "#").settled_ending == "certain"


def test_the_title_of_a_fibble_game_brings_its_false_marks():
    assert parse_board("Fibble #12 5/8\nCRANE 🟩⬛🟨⬛⬛").game.false_marks == 1


def test_an_option_wins_over_a_rule_and_says_so():
    board = parse_board("No repeats." + ROWS, repeats=True)
    assert board.game.repeats
    assert "an option says otherwise" in board.warnings[0]


@pytest.mark.parametrize(
    "sentence",
    [
        *("The digits add up to 7.", "The code is even.", "There is no 7 in it", "It ends in 5"),
        *("The first digit is bigger than the last", "No two adjacent digits are the same."),
        *("Exactly one digit is repeated.", "Hint 2 is false.", "The last hint is a lie", "A+B=C"),
        *("Some of the hints are wrong", "The number is a perfect square", "Zero is not used"),
        *("The digit 4 is not repeated", "Its middle digit is 3", "The total of the digits: 12"),
        *("One clue is a red herring.", "My friend made one mistake", "It's under 500"),
        *(
            "Only two of the three statements hold.",
            "It reads the same backwards.",
            "Blanks allowed",
        ),
        *("Keine Ziffer kommt doppelt vor.", "三个数字之和为7", "其中一条提示是假的"),
        *("Ohne Wiederholung", "Alle Ziffern verschieden", "Chiffres différents", "Без повторов"),
        *("One digit appears only once", "Two digits appear only once", "Every digit exceeds two"),
        *("Without any nines", "Contains a five", "There's a pair in it", "Ignore the second row"),
        *("Sorry I got the last one wrong", "Range 0-7", "Octal code"),
        *("It is less than 500", "Not all digits are different", "Two digits are equal"),
        *("Can you find the code whose digits add up to 9?", "One of the first two hints is false"),
    ],
)
def test_what_may_be_a_constraint_is_never_skipped(sentence):
    for text, line in ((sentence + ROWS, 1), (ROWS + sentence, 4)):
        with pytest.raises(InputError) as refusal:
            parse_board(text)
        assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("guess,bulls,cows\nn/a,1,0\n1234,0,1", 2, "'n/a' is not a guess"),
        ("1234 0 1\nn/a 1 0\n5612 1 1", 2, "n/a"),
        ("Fibble #12 5/8\n🟩⬛🟨⬛⬛\n🟩🟩🟨⬛⬛", 3, "each row's word"),
        ("CRANE G-Y--\nSLOTH G-Y-", 2, "SLOTH"),
        ("682: Un chiffre est correct et bien placé\n738: Rien n'est correct", 1, "682"),
        (
            "Nothing is correct: 738\nOne number is correct but misplaced: 614",
            1,
            "before its score",
        ),
        ("1A0B 1122\n0A1B 1344", 1, "before its score"),
        ("Scores are given as misplaced first\n1234 2 1\n5678 1 0", 1, "first=misplaced"),
        ("guess,bulls,cows,note\n1234,1,0,\n5678,0,1,a lie", 3, "--lies"),
        ('{"unique_digits": true, "rows": [["1234", 1, 0]]}', 1, "--no-repeats"),
        ("1123 1A0B\n1#23 0A1B", 2, "--symbols"),
        ("1234 1A0B\n5678 OA1B", 2, "5678 OA1B"),
        ("1234 1 correct 2 close", 1, "--scores"),
        ("No yellow\nred blue 1 0\nblue green 0 0", 1, "known rule"),
        ("5678 0A1B\nCorrection: 5678 0A2B", 2, "Correction"),
        ("- dog, dog, owl, owl, cat\nsee above\nelk, elk, cat, owl, cat 1A", 2, "see above"),
        ("skip-prose: yes\nfbaa => Said: BWW\ncced => Said: W\nhelp", 4, "help|marks"),
        ("crate +-___", 1, "--scores"),
        ("skip-prose: yes\n1122 1A0B\n1344 0A1B (void)", 3, "cannot read"),
        ("1122 1 black 2 grey", 1, "2 grey"),
        ("1122 at least one is right and well placed", 1, "at least"),
        ("Example: 1234 1A2B\n1122 1A0B", 1, "Example"),
        ("1122 1A0B (a lie?)\n1344 0A1B", 1, "lie"),
        ("1 2 3 4 5 5\n6 5 4 3 5 4\n1 1 2 2 3 3", 1, "a last peg"),
        ("A 4-digit code\n123 1A0B", 2, "3 pegs|4"),
        ("In 682, one digit is blue. In 614, one digit is right but misplaced.", 1, "682"),
    ],
)
def test_a_refusal_names_its_line_and_cause(text, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        parse_board(text)
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("RGBY: 1\nRRGG: 2", ["RGBY 1; RRGG 2"] * 2),
        ("SHIPS similarity=3", ["SHIPS 3"] * 2),
        ("1234\nCorrect position: 1\nCorrect colour: 2", ["1234 1A2B", "1234 1A1B"]),
        ("1234 01\n5678 02", ["1234 0A1B; 5678 0A2B", *["1234 1; 5678 2"] * 2]),
        ("CRANE 3 in common", ["CRANE 3"]),
        ("1234 🟩🟨⬛⬛\n5612 🟨⬛⬛⬛", ["1234 GY--; 5612 Y---", "1234 1A1B; 5612 0A1B"]),
        (
            "1 8 4 1 0 2\n1 2 0 0 1 2\n7 6 1 0 1 2",
            ["1841 0A2B; 1200 1A2B; 7610 1A2B", "184 1A0B; 120 0A1B; 761 0A1B"],
        ),
    ],
)
def test_each_cure_leads_to_its_reading(text, readings):
    with pytest.raises(InputError) as refusal:
        parse_board(text)
    assert "--" not in refusal.value.cause
    assert [rows(text, **{it.option: it.value}) for it in refusal.value.cures] == readings


def test_unknown_keys_of_json_are_skipped_and_named():
    board = parse_board(
        '{"lies": 1.0, "allow_duplicates": false, "secret": "1356",'
        ' "game": {"id": 4, "history": [{"guess": "1234", "bulls": 1, "cows": 0}]}}'
    )
    assert (board.game.lies, board.game.repeats, len(board.clues)) == (1, False, 1)
    assert board.warnings == ("line 1: nothing is read from 'secret, id'",)
