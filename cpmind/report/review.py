"""A game in review: a table of its rows, and a few sentences that sum it up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from cpmind.report.board import board_lines
from cpmind.report.common import Stressed, aligned, answer_json, assumptions
from cpmind.report.suggestion import score_json
from cpmind.report.words import list_lines
from cpmind.status import Status
from cpmind.support.words import count_guesses, named_rows

if TYPE_CHECKING:
    from cpmind.advise.review import Review, ReviewedMove

_NOTABLE = 0.05  # bits


def review_json(answer: Review) -> dict[str, object]:
    def move_json(move: ReviewedMove) -> dict[str, object]:
        true = None if move.true_score is None else score_json(answer.game, move.true_score)
        fields = vars(move) | {"score": score_json(answer.game, move.score), "true_score": true}
        return {name: it for name, it in fields.items() if answer.optimal or name != "regret"}

    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "ending": answer.ending.value,
        "sampled": answer.sampled,
        "secret": answer.secret,
        "reason": answer.reason,
        "moves": list(map(move_json, answer.moves)),
    }


def review_lines(answer: Review) -> Iterator[str]:
    yield from board_lines(replace(answer.board, clues=(), trust=()))
    yield from list_lines(answer.board)
    yield from assumptions(answer.game, [it for it in answer.assumed if it == "lies"])
    if answer.moves:
        names = ["row", "guess", "score", "can win", "before", "left", "bits", "best", "its bits"]
        names += ["regret"] * answer.optimal + [""]
        rows = [[str(row), *_cells(answer, it)] for row, it in enumerate(answer.moves, 1)]
        heading, *lines = map(str.rstrip, aligned([names, *rows]))
        yield from ("", Stressed(heading, "bold"))
        for line, move in zip(lines, answer.moves, strict=True):
            yield Stressed(line, "red" if move.lie else None)
    yield from ("", *review_summary(answer))


def _cells(answer: Review, move: ReviewedMove) -> list[str]:
    game = answer.game
    counts = (f"{it:,}" if it < 10**9 else f"{it:.2e}" for it in (move.candidates, move.left))
    return [
        game.text(move.guess),
        game.scoring.text(move.score),
        "yes" if move.is_candidate else "no",
        *("~" * move.sampled + count for count in counts),
        "-" if move.bits is None else f"{move.bits:.2f}",
        game.text(move.best or "-"),
        "-" if move.best_bits is None else f"{move.best_bits:.2f}",
        *["?" if move.regret is None else str(move.regret)] * answer.optimal,
        "lie" if move.lie else "",
    ]


def review_summary(answer: Review) -> list[str]:
    """Sum a game up in a few sentences, which need no table beside them."""
    moves, lines = dict(enumerate(answer.moves, 1)), []
    if moves:
        could = sum(move.is_candidate for move in moves.values())
        lines += [f"{could or 'None'} of {count_guesses(len(moves))} could have won."]
        lines += _weakest(answer)
    elif answer.status is not Status.UNKNOWN:
        lines += ["There is no row to review."]
    if costly := [row for row, move in moves.items() if move.regret]:
        each = " each" * (len(costly) > 1)
        lines += [f"{named_rows(costly).capitalize()}{each} added a guess to the worst case."]
    elif answer.optimal and moves and not answer.reason:
        lines += ["No row added a guess to the worst case."]
    lines += _lies(answer)
    if empty := next((row for row, move in moves.items() if not move.left), None):
        lines += [f"After row {empty} no code fits."]
    if answer.sampled:
        lines += ["The game is large, so the figures are estimates from a sample of its codes."]
    if answer.reason:
        what = "Unknown" if answer.status is Status.UNKNOWN else "The regret of some rows is open"
        lines += [f"{what}: {answer.reason}."]
    return lines


def _weakest(answer: Review) -> list[str]:
    losses = [(move.best_bits or 0) - (move.bits or 0) for move in answer.moves]
    if answer.moves[-1].is_candidate and answer.game.scoring.is_win(answer.moves[-1].score):
        losses[-1] = 0  # the guess that won had nothing to gain
    move = answer.moves[index := losses.index(max(losses))]
    if move.best is None or losses[index] < _NOTABLE:
        return ["Each guess won, or could expect about as much as cpmind's own, or more."]
    guess, best = map(answer.game.text, (move.guess, move.best))
    return [
        f"Row {index + 1} had most to gain: {guess} could expect {move.bits:.2f} bits, "
        f"and {best} could expect {move.best_bits:.2f}."
    ]


def _lies(answer: Review) -> list[str]:
    if answer.secret is None:
        return []
    text, secret = answer.game.scoring.text, answer.game.text(answer.secret)
    lies = [
        f"Row {row} was a lie: the true score is {text(move.true_score)}."
        for row, move in enumerate(answer.moves, 1)
        if move.lie and move.true_score is not None
    ]
    if not answer.board.with_lies(answer.game.lies).is_consistent(answer.secret):
        return [*lies, f"By the rules of this game the secret cannot be {secret}."]
    return lies or [f"For the secret {secret}, no row was a lie."] * bool(answer.moves)
