"""Generated puzzles, as text that reads back as the same boards."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cpmind.errors import InputError
from cpmind.report.common import answer_json
from cpmind.rules import Answer, Board, Feedback, Game
from cpmind.support import counted
from cpmind.support.words import named_rows
from cpmind.text.board import parse_board
from cpmind.text.plain import board_to_json, format_board

if TYPE_CHECKING:
    from cpmind.play.generate import Puzzle, Puzzles

_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def puzzles_json(answer: Puzzles, *, lock: bool = False) -> dict[str, object]:
    puzzles = [
        {
            "clues": [{"guess": list(it.guess), **it.score._asdict()} for it in puzzle.board.clues],
            "secret": list(puzzle.secret),
            "wrong_rows": list(puzzle.wrong_rows),
            **({"text": lock_text(puzzle.board)} if lock else {}),
        }
        for puzzle in answer.puzzles
    ]
    facts = {"seed": answer.seed, "reason": answer.reason, "puzzles": puzzles}
    return answer_json(answer.status, answer.game) | facts


def puzzle_json(puzzle: Puzzle, *, reveal: bool) -> dict[str, object]:
    """Return a line of a batch."""
    return board_to_json(puzzle.board) | ({"secret": puzzle.secret} if reveal else {})


def puzzle_lines(answer: Puzzles, *, lock: bool = False, reveal: bool = False) -> Iterator[str]:
    for number, puzzle in enumerate(answer.puzzles, 1):
        if number > 1:
            yield ""
        yield from (lock_text if lock else format_board)(puzzle.board).splitlines()
        if answer.game.table:  # whose board is JSON, since it holds the table
            rows = enumerate(puzzle.board.clues, 1)
            yield from (f"# {row}. {it.guess[0]}  {it.score}" for row, it in rows)
        yield f"# Puzzle {number} of seed {answer.seed}.{_solution(puzzle) if reveal else ''}"


def check_lock(game: Game) -> None:
    if game.feedback is not Feedback.BLACK_WHITE:
        raise InputError(f"a lock puzzle has black-white feedback, not {game.feedback}")


def lock_text(board: Board) -> str:
    """Word each score as a hint, under the header lines that state the rules."""
    game = board.game
    check_lock(game)
    noun = "digit" if all(map(str.isdecimal, game.symbols)) else "symbol"
    most = f"At most {counted(game.lies, 'hint')} may be" if game.lies else "No hint is"
    hints = [f"{game.text(it.guess)} - {_hint(it.score, noun)}\n" for it in board.clues]
    rules = format_board(replace(board, clues=()))
    text = f"# Which code opens the lock? {most} false.\n{rules}{''.join(hints)}"
    with suppress(InputError):
        if parse_board(text).clues == board.clues:
            return text
    raise InputError("these symbols could be taken for part of a hint: use digits or letters")


def _hint(score: Answer, noun: str) -> str:
    def right(count: int) -> str:
        numeral = _NUMERALS[count - 1] if count <= len(_NUMERALS) else count
        return f"{numeral} {noun}{'s are' if count > 1 else ' is'} right"

    parts = (score.exact, "and well placed"), (score.misplaced, "but misplaced")
    clauses = [f"{right(count)} {where}" for count, where in parts if count]
    return ", and ".join(clauses) or "nothing is right"


def _solution(puzzle: Puzzle) -> str:
    lies = f", with {named_rows(puzzle.wrong_rows)} wrong" if puzzle.wrong_rows else ""
    return f" The secret is {puzzle.board.game.text(puzzle.secret)}{lies}."
