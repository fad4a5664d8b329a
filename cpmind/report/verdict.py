"""What the checker found, and the bounds that several files prove."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cpmind.report.board import board_lines
from cpmind.report.common import Stressed, answer_json, game_facts
from cpmind.report.subject import after_rows, listed, subject_title
from cpmind.rules import Board
from cpmind.rules.game import game_to_json
from cpmind.status import Status
from cpmind.support.words import count_guesses

if TYPE_CHECKING:
    from cpmind.certificate.proved import Fact, Subject
    from cpmind.checker.verify import Verdict

_SHOWN_CANDIDATES = 10


def verdict_json(verdict: Verdict) -> dict[str, object]:
    return answer_json(Status.OK, verdict.game, verdict.assumed) | {
        "ending": verdict.ending,
        "static": verdict.static,
        "valid": verdict.valid,
        "claim": verdict.claim,
        "depth": verdict.depth,
        "reason": verdict.reason,
        "worst": verdict.worst,
        "total": verdict.total,
        "line": [{"guess": clue.guess, **clue.score._asdict()} for clue in verdict.line],
        "candidates": verdict.candidates,
        **_board_json(verdict.board),
    }


def _board_json(board: Board | None) -> dict[str, object]:
    from cpmind.certificate.header import board_json

    return {} if board is None else {"board": board_json(board)}


def verdict_lines(verdict: Verdict, prefix: str = "") -> Iterator[str]:
    game = verdict.game
    subject = subject_title(game, verdict.ending, verdict.static, verdict.board)
    word, style = ("valid", "green") if verdict.valid else ("INVALID", "red")
    yield Stressed(f"{prefix}{word}: {subject}: {_claim(verdict)}", style)
    if verdict.board is not None:
        yield from board_lines(verdict.board)
    if verdict.total is not None and not prefix:
        until = "the winning ones included" if verdict.ending.closing else "until each is known"
        yield f"Total: {verdict.total:,} guesses over all the secrets, {until}."
    if verdict.assumed:
        yield f"Assumed: {', '.join(game_facts(game)[name] for name in verdict.assumed)}."
    if verdict.reason:
        yield f"Reason: {verdict.reason}."
    if verdict.line:
        yield "A losing line of play:"
    for row, clue in enumerate(verdict.line, 1 + len(verdict.board.clues if verdict.board else ())):
        yield f"{row:3}  {game.text(clue.guess)}  {game.scoring.text(clue.score)}"
    if verdict.candidates:
        shown = listed(game, verdict.candidates[:_SHOWN_CANDIDATES])
        more = len(verdict.candidates) - _SHOWN_CANDIDATES
        yield f"Still possible: {shown}{f' and {more:,} more' if more > 0 else ''}"


def _claim(verdict: Verdict) -> str:
    if verdict.depth is None:
        return "this strategy does not always win"
    claim = f"{verdict.claim.replace('-', ' ')} {count_guesses(verdict.depth)}"
    claim = claim.replace("total", "a total of")
    if not verdict.valid:
        return f"this does not prove {claim}"
    slack = verdict.worst not in (None, verdict.depth)
    return f"{claim}{f' (the longest game takes {verdict.worst})' if slack else ''}"


def proved_json(facts: Iterable[Fact]) -> list[dict[str, object]]:
    from cpmind.certificate.proved import proved_by

    return [
        {
            "game": game_to_json(it.subject.game, brief=True),
            "ending": it.subject.ending,
            "static": it.subject.static,
            **({"average": True} if it.subject.average else {}),
            "lower": it.lower,
            "upper": it.upper,
            **_board_json(it.subject.board),
        }
        for it in proved_by(facts)
    ]


def proved_table(facts: Iterable[Fact]) -> tuple[tuple[str, ...], list[tuple[object, ...]]]:
    """Return the headings and the rows."""
    from cpmind.certificate.proved import proved_by

    return ("Game", "Ending", "Guesses"), [
        (
            _subject_name(it.subject),
            "static" if it.subject.static else it.subject.ending,
            f"{it} in total" if it.subject.average else it,
        )
        for it in proved_by(facts)
    ]


def _subject_name(subject: Subject) -> str:
    """A board, or a game of one's own, is known by the digest in the names of its files."""
    from cpmind.certificate.shipped import board_digest
    from cpmind.rules.tabulated import answers_digest

    game, board = subject.game, subject.board
    own = "" if game.scoring.built_in else f" (answers {answers_digest(game)[:12]})"
    return f"{game}{own}{after_rows(board)}{f' (board {board_digest(board)})' if board else ''}"
