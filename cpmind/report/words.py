"""What is said of a list of words: its game's name, what it may lack, and its words' odds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING

from cpmind.report.common import Stressed
from cpmind.rules import Board, Feedback, Game
from cpmind.rules.scores import ABSENT, ELSEWHERE, IN_PLACE
from cpmind.support import counted

if TYPE_CHECKING:
    from cpmind.codes.odds import Odds

COLOURS = {IN_PLACE: "green", ELSEWHERE: "yellow", ABSENT: "grey"}
_MOST_ODDS = 8


def word_game_name(game: Game) -> str | None:
    worded = game.feedback is Feedback.MARKS and all(map(str.isalpha, game.symbols))
    if not worded or game.false_marks > 1:
        return None
    facts = [
        f"{'Fibble' if game.false_marks else 'Wordle'}{' in hard mode' * game.hard}",
        f"with {counted(game.size, 'word')}" if game.code_list else f"with any {game.pegs} letters",
    ]
    return ", ".join(facts) + f" and {game.liar}" * bool(game.lies)


def no_list_lines(game: Game) -> Iterator[str]:
    """Say why a game of words is answered with strings that are none."""
    if word_game_name(game) and not game.code_list and {*game.symbols} >= {*ascii_uppercase}:
        yield "With no list, any string of letters counts: --words en keeps to English words."


def list_lines(board: Board) -> Iterator[str]:
    """Yield what comes before any blame: that the secret is not on the list, or may not be."""
    game, word = board.game, board.unlisted
    if word:
        example = f"{game.text(word)}, for one, would fit"
        yield Stressed(f"The secret may be missing from the list: {example}.", "bold yellow")
    elif word is not None:
        yield "The list is not to blame: no other string of its symbols would fit either."
        yield "What follows takes the secret to be on the list."
    elif "codes" in board.assumed:
        won = [game.text(it.guess) for it in board.clues if game.scoring.is_win(it.score)]
        others = "the rarer words" if game.language else "the further guesses"
        yield (
            f"{won[-1]} is not on the list, but it won."
            if won
            else f"Nothing on the list fits, so the secret is taken to be among {others}."
        )


def odds_lines(board: Board, odds: Sequence[Odds]) -> Iterator[str]:
    """Yield what is false for only some of the words, the likeliest first."""
    if unsure := [it for it in odds if it.words < it.of]:
        yield f"Of the {unsure[0].of:,} words that fit:"
    rows, tiles = ([it for it in unsure if bool(it.place) is tile] for tile in (False, True))
    for row, place, mark, words, _ in rows[:_MOST_ODDS] + tiles[:_MOST_ODDS]:
        guess = board.clues[row - 1].guess
        what = f"row {row} ({board.game.text(guess)})"
        if place and mark:
            tile = f"the {guess[place - 1]} at place {place} of {what}"
            yield f"  for {words:,}, {tile} is false, most often {COLOURS[mark]}"
        else:
            yield f"  for {words:,}, {what} is wrong"
