"""Every mix of label, gap, separator and score is read as it was meant, or else refused."""

import random
from collections import Counter

import pytest

from cpmind import Clue, InputError, parse_board, score

ALPHABETS = [
    "0123456789",
    "RGBYWO",
    "🔴🔵⚫⚪🟢",
    ["red", "black", "white"],
    ["1", "2", "10", "12"],
]
LABELS = ["", "", "{}. ", "{} ", "Guess {}: ", "#{} ", "- "]
GAPS = [" ", ",", ", ", "-", "", ""]
SEPARATORS = [" ", ": ", " - ", " | ", " -> ", "\t", "  ", ","]
COUNTS = ["{0}A{1}B", "{0} {1}", "({0}, {1})", "{0}-{1}", "+{0} -{1}", "{1} cows, {0} bulls"]
MARKS = ["BW", "+-", "⚫⚪"]


def written(true, style):
    if style in MARKS:
        return style[0] * true.exact + style[1] * true.misplaced or "0"
    return style.format(*true)


def styled_board(rng):
    symbols, pegs = rng.choice(ALPHABETS), rng.randint(3, 6)
    gap = rng.choice(GAPS if isinstance(symbols, str) else GAPS[:-2])
    label, separator, style = map(rng.choice, (LABELS, SEPARATORS, COUNTS + MARKS))
    secret, *guesses = (tuple(rng.choices(symbols, k=pegs)) for _ in range(rng.randint(4, 7)))
    clues = tuple(Clue(guess, score(secret, guess)) for guess in guesses)
    lines = (
        label.format(row) + gap.join(clue.guess) + separator + written(clue.score, style)
        for row, clue in enumerate(clues, 1)
    )
    return "\n".join(lines), clues


@pytest.mark.parametrize("pegs_given", [False, True])
def test_a_board_in_any_style_is_never_misread(pegs_given):
    rng, outcomes = random.Random(pegs_given), Counter()
    for _ in range(400):
        text, clues = styled_board(rng)
        try:
            board = parse_board(text, pegs=len(clues[0].guess) if pegs_given else None)
        except InputError:
            outcomes["refused"] += 1
        else:
            assert board.clues == clues, text
            outcomes["read"] += 1
    assert outcomes["read"] > 20 * outcomes["refused"]
