"""What `exists`, `bounds` and `verify` all say: of their subject, their evidence and their work."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cpmind.report.board import board_lines
from cpmind.report.common import Stressed, answer_json, title
from cpmind.rules import Board, Code, Ending, Game
from cpmind.status import Status
from cpmind.support import counted

if TYPE_CHECKING:
    from cpmind.strategy.decision import Seconds


def is_narrowed(board: Board | None) -> bool:
    return board is not None and not board.blank


def after_rows(board: Board | None) -> str:
    """Return the words that follow the name of a game, such as ", after 2 rows"."""
    if board is None or board.blank:
        return ""
    return f", after {counted(len(board.clues), 'row')}" if board.clues else ", on this board"


def subject_title(game: Game, ending: Ending, static: bool, board: Board | None) -> str:
    return title(game, ending, static) + after_rows(board)


def subject_json(
    status: Status, game: Game, board: Board | None, candidates: int | None
) -> dict[str, object]:
    fields = answer_json(status, game, () if board is None else board.assumed)
    if board is not None and not board.blank:
        fields |= {"rows": len(board.clues), "candidates": candidates}
    return fields


def subject_lines(board: Board | None, candidates: int | None) -> Iterator[str]:
    """Show the board as it was read, and what it leaves."""
    if board is None or board.blank:
        return
    yield from board_lines(board)
    lies, assumed = board.game.lies, "lies" in board.assumed
    allowed = counted(lies, "lie") if lies else "no lies"
    if not candidates:
        why = "whatever the lies" if assumed else f"with {allowed}"
        yield Stressed(f"No code fits this board {why}, so there is no secret to find.", "bold")
        return
    yield f"{counted(candidates, 'code')} {'fits' if candidates == 1 else 'fit'} with {allowed}."
    if assumed:
        yield (
            f"Assumed: {allowed} in the whole game, the fewest that explain the board; "
            f"--lies {lies + 1} allows for one more."
        )


def listed(game: Game, codes: Sequence[Code]) -> str:
    """A question of a table, or a code of long symbols, may hold spaces and commas."""
    texts = list(map(game.text, codes))
    return ("; " if any({" ", ","} & {*text} for text in texts) else " ").join(texts) or "none"


def why_no_certificate(engine: str, game: Game) -> str:
    """Say why a "no" came without one."""
    if not game.liar.plain:
        return "a refutation needs every false answer to cost one lie"
    if engine == "search":
        return "the search kept no refutation, under --no-evidence or for want of --memory"
    return 'a SAT "no" has no certificate'


def effort(engine: str, seconds: Seconds, work: Mapping[str, int]) -> str:
    counts = "".join(f", {n:,} {name[:-1] if n == 1 else name}" for name, n in work.items())
    return f"Engine: {engine}{counts}; {seconds.solve:.2f} s, and {seconds.check:.2f} s to check."


def effort_json(engine: str, seconds: Seconds, work: Mapping[str, int]) -> dict[str, object]:
    rounded = {name: round(value, 4) for name, value in seconds._asdict().items()}
    return {"engine": engine, "seconds": rounded, **work}


def proof_words(files: Sequence[Path]) -> str:
    if not files:
        return "a DRAT proof, checked by dratify"
    formulas = len(files) // 2
    many = "a DRAT proof" if formulas == 1 else f"{formulas:,} DRAT proofs"
    return f"{many}, checked by dratify, in {files[0].parent}"
