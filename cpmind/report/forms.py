"""A board or an answer as JSON, text and HTML, for `Reported`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape
from typing import Any

from cpmind.advise.review import Review
from cpmind.advise.suggest import Suggestion
from cpmind.checker.verify import Verdict
from cpmind.codes.explain import Explanation
from cpmind.codes.solve import Solutions
from cpmind.play.colours import colours_of
from cpmind.play.evaluate import Evaluation
from cpmind.play.generate import Puzzles
from cpmind.report import (
    bounds,
    evaluation,
    existence,
    explanation,
    puzzles,
    review,
    solutions,
    suggestion,
    table,
    verdict,
)
from cpmind.report.board import board_lines
from cpmind.report.common import Stressed
from cpmind.rules import Board, Code, Game
from cpmind.strategy.exists import Existence
from cpmind.strategy.grid.table import ValueTable
from cpmind.strategy.narrowing import Bounds
from cpmind.text.plain import board_to_json

# For each class, the function that makes its JSON and the one that yields its lines.
_REPORTS: dict[type, tuple[Callable[[Any], object], Callable[[Any], Iterable[str]]]] = {
    Board: (board_to_json, board_lines),
    Bounds: (bounds.bounds_json, bounds.bounds_lines),
    Evaluation: (evaluation.evaluation_json, evaluation.evaluation_lines),
    Existence: (existence.existence_json, existence.existence_lines),
    Explanation: (explanation.explanation_json, explanation.explanation_lines),
    Puzzles: (puzzles.puzzles_json, puzzles.puzzle_lines),
    Review: (review.review_json, review.review_lines),
    Solutions: (solutions.solutions_json, solutions.solution_lines),
    Suggestion: (suggestion.suggestion_json, suggestion.suggestion_lines),
    ValueTable: (table.table_json, lambda it: table.table_markdown(it).splitlines()),
    Verdict: (verdict.verdict_json, verdict.verdict_lines),
}
_MOST_ROWS_DRAWN = 100
_DARK_PEGS = {"red", "blue", "green", "purple", "brown", "black"}
_PEG_STYLE = "padding:.2em .5em;border:1px solid grey;border-radius:1em"


def json_of(thing: object) -> dict[str, Any]:
    plain: dict[str, Any] = json.loads(json.dumps(_call(thing, 0)))
    return plain


def text_of(thing: object) -> str:
    return "\n".join(_call(thing, 1)).strip("\n")


def html_of(thing: object) -> str:
    if isinstance(thing, Board) and len(thing.clues) <= _MOST_ROWS_DRAWN:
        return _board_html(thing)
    return f"<pre>{_lines_html(_call(thing, 1))}</pre>"


def _call(thing: object, form: int) -> Any:
    return next(_REPORTS[it] for it in type(thing).__mro__ if it in _REPORTS)[form](thing)


def _lines_html(lines: Iterable[str]) -> str:
    def marked(line: str) -> str:
        bold = isinstance(line, Stressed) and "bold" in (line.style or "")
        return f"<b>{escape(line)}</b>" if bold else escape(line)

    return "<br>".join(map(marked, lines))


def _board_html(board: Board) -> str:
    game, rows = board.game, []
    for row, clue in enumerate(board.clues, 1):
        score = game.scoring.text(clue.score) + (" (trusted)" if row in board.trust else "")
        rows.append(f"<tr><th>{row}<td>{_pegs(game, clue.guess)}<td>{escape(score)}")
    rules = _lines_html(board_lines(replace(board, clues=(), trust=())))
    return f"<p>{rules}</p><table>{''.join(rows)}</table>"


def _pegs(game: Game, code: Code) -> str:
    colours, pegs = colours_of(game), []
    for symbol in code:
        colour = colours.get(symbol, "white")
        style = (
            f"{_PEG_STYLE};background:{colour};color:{'white' if colour in _DARK_PEGS else 'black'}"
        )
        pegs.append(f'<span style="{style}">{escape(symbol)}</span>')
    return " ".join(pegs)
