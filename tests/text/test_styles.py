"""Every mix of label, gap, separator, score and remark is read as it was meant, or else refused."""

import json
import os
import random
from collections import Counter

import pytest

from cpmind import Clue, Game, InputError, parse_board, score

ALPHABETS = [
    "0123456789",
    "123456",
    "RGBYWO",
    "abcdef",
    "🔴🔵⚫⚪🟢",
    ["red", "black", "white"],
    ["cat", "dog", "owl", "elk"],
    ["1", "2", "10", "12"],
]
LABELS = ["", "", "", "{}. ", "{} ", "Guess {}: ", "#{} ", "- ", "[bot] Turn {}> ", "Submitted: "]
GAPS = [" ", ",", ", ", "-", "", ""]
SEPARATORS = [" ", ": ", " - ", " | ", " -> ", "\t", "  ", ",", "\n", " => Verdict: ", "\nResult: "]
COUNTS = [
    *("{0}A{1}B", "{0} {1}", "({0}, {1})", "{0}-{1}", "+{0} -{1}", "{1} cows, {0} bulls"),
    *("Bulls: {0}\nCows: {1}", "{0} black peg(s), {1} white peg(s).", "(B, W) = {0}, {1}"),
    "{0} in the right place and {1} in the wrong place.",
]
MARKS = ["BW", "+-", "⚫⚪"]
BREAKS = ["\n"] * 6 + ["\n\n", "; ", "\nTry again!\n"]
WORDS = "trust store words score guess black green white right crane faced abbey lying round table"
TILES = ["GY-", "GY.", "GYB", "gyx", "210", "🟩🟨⬛", "🟩🟨⬜", "🟧🟦⬛"]
LISTS = [
    "\n".join,
    " ".join,
    ", ".join,
    json.dumps,
    lambda words: json.dumps(dict.fromkeys(words, 7)),
    lambda words: f"{len(words)}\n" + "/SM\n".join(words),
    lambda words: "Word,Count\n" + "".join(f"{it},{n * n}\n" for n, it in enumerate(words)),
    lambda words: "".join(f"{n}\t{it}\t0.{n}\r\n" for n, it in enumerate(words, 1)),
]
TITLES = ["", "", "My game\n", "Puzzle 12, 3 May 1998\n", "Test\n", "Can you crack the code?\n"]
REMARKS = ["", "", "\nThanks!", "\nAny ideas?", "\n# to be continued", "\nhelp"]


def written(true, style):
    if style in MARKS:
        return style[0] * true.exact + style[1] * true.misplaced or "0"
    return style.format(*true)


def pasted(rng, rows):
    """Return a paste of some guesses and scores, and the options that its remarks need."""
    label, separator, between, remark = map(rng.choice, (LABELS, SEPARATORS, BREAKS, REMARKS))
    lines = (label.format(n) + guess + separator + it for n, (guess, it) in enumerate(rows, 1))
    stray = "!" in between + remark or "help" in remark
    return rng.choice(TITLES) + between.join(lines) + remark, {"skip_prose": stray}


def pegs_board(rng, folder):
    """One in four has another form of score in each row."""
    symbols, pegs = rng.choice(ALPHABETS), rng.randint(3, 6)
    gap = rng.choice(GAPS if isinstance(symbols, str) else GAPS[:-2])
    styles = COUNTS if rng.random() < 0.25 else [rng.choice(COUNTS + MARKS)]
    secret, *guesses = (tuple(rng.choices(symbols, k=pegs)) for _ in range(rng.randint(2, 7)))
    clues = [Clue(guess, score(secret, guess)) for guess in guesses]
    rows = [(gap.join(it.guess), written(it.score, rng.choice(styles))) for it in clues]
    text, options = pasted(rng, rows)
    few = len(rows) < 3 and gap == " "  # too few to show that a bare number is no peg
    return text, options | {"pegs": rng.choice([pegs if few else None, pegs])}, clues, None


def word_board(rng, folder):
    """Many of the words are also keys, labels, colours or parts of a score."""
    words = rng.sample(WORDS.split(), 10)
    feedback = rng.choice(["marks", "marks", "total", "black"])
    game, secret = Game(pegs=5, symbols="a-z", feedback=feedback), words[-1]
    clues = [Clue(tuple(it), game.score(secret, it)) for it in words[: rng.randint(1, 5)]]
    tiles, case = str.maketrans("GY-", rng.choice(TILES)), rng.choice([str.upper, str.lower])
    rows = [(case("".join(it.guess)), game.scoring.text(it.score).translate(tiles)) for it in clues]
    text, options = pasted(rng, rows)
    options["feedback"] = feedback if feedback != "marks" or rng.random() < 0.3 else None
    if rng.random() < 0.5:
        return text, options, clues, None
    (path := folder / "list.txt").write_text(rng.choice(LISTS)(words[::-1]), encoding="utf-8")
    return text, options | {"codes": path}, clues, set(words)


def folded(clues):
    return [(" ".join(clue.guess).lower(), clue.score) for clue in clues]


@pytest.mark.parametrize("make", [pegs_board, word_board])
def test_a_board_in_any_style_is_never_misread(make, tmp_path):
    """STYLES_SEED and STYLES_BOARDS give a fresh or a longer run."""
    rng, outcomes = random.Random(os.environ.get("STYLES_SEED", "0")), Counter()
    for _ in range(int(os.environ.get("STYLES_BOARDS", "250"))):
        text, options, clues, words = make(rng, tmp_path)
        try:
            board = parse_board(text, **options)
        except InputError:
            outcomes["refused"] += 1
        else:
            assert folded(board.clues) == folded(clues), (text, options)
            assert not words or {"".join(it).lower() for it in board.game.codes()} == words
            outcomes["read"] += 1
    assert outcomes["read"] > 5 * outcomes["refused"]
