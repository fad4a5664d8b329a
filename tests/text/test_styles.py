"""Every mix of label, gap, separator, score and remark is read as it was meant, or else refused."""

import random
from collections import Counter

import pytest

from cpmind import Clue, InputError, parse_board, score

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
TITLES = ["", "", "My game\n", "Puzzle 12, 3 May 1998\n", "Test\n", "Can you crack the code?\n"]
REMARKS = ["", "", "\nThanks!", "\nAny ideas?", "\n# to be continued", "\nhelp"]


def written(true, style):
    if style in MARKS:
        return style[0] * true.exact + style[1] * true.misplaced or "0"
    return style.format(*true)


def styled_board(rng):
    """Return a paste and its clues. One in four has another form of score in each row."""
    symbols, pegs = rng.choice(ALPHABETS), rng.randint(3, 6)
    gap = rng.choice(GAPS if isinstance(symbols, str) else GAPS[:-2])
    label, separator, style = map(rng.choice, (LABELS, SEPARATORS, COUNTS + MARKS))
    styles = COUNTS if rng.random() < 0.25 else [style]
    secret, *guesses = (tuple(rng.choices(symbols, k=pegs)) for _ in range(rng.randint(4, 7)))
    clues = [Clue(guess, score(secret, guess)) for guess in guesses]
    lines = (
        label.format(row) + gap.join(it.guess) + separator + written(it.score, rng.choice(styles))
        for row, it in enumerate(clues, 1)
    )
    return rng.choice(TITLES) + rng.choice(BREAKS).join(lines) + rng.choice(REMARKS), clues


def folded(clues):
    return [(" ".join(clue.guess).lower(), clue.score) for clue in clues]


@pytest.mark.parametrize("pegs_given", [False, True])
def test_a_board_in_any_style_is_never_misread(pegs_given):
    rng, outcomes = random.Random(pegs_given), Counter()
    for _ in range(150):
        text, clues = styled_board(rng)
        try:
            board = parse_board(text, pegs=len(clues[0].guess) if pegs_given else None)
        except InputError:
            outcomes["refused"] += 1
        else:
            assert folded(board.clues) == folded(clues), text
            outcomes["read"] += 1
    assert outcomes["read"] > 5 * outcomes["refused"]
