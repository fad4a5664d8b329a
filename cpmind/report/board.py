"""A board as it was read."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from cpmind.report.common import Stressed, game_facts
from cpmind.rules import Board, Ending, Feedback
from cpmind.support import counted

_MOST_ROWS_SHOWN = 100


def board_lines(board: Board, wrong: Collection[int] = ()) -> Iterator[str]:
    """Yield the game, the rows and what was assumed, but for the lies, which solving settles."""
    yield _describe(board)
    if rules := list(_further_rules(board)):
        yield f"Rules: {', '.join(rules)}"
    for name, pegs in (("Fixed", board.fix), ("Forbidden", board.forbid)):
        if pegs:
            yield f"{name}: {', '.join(f'{symbol} at place {place}' for place, symbol in pegs)}"
    blamed, trusted = set(wrong), set(board.trust)
    rows = _rows_to_show(len(board.clues), blamed)
    guesses = {row: board.game.text(board.clues[row - 1].guess) for row in rows}
    width = max(map(len, guesses.values()), default=0)
    for before, row in pairwise([0, *rows]):
        if row > before + 1:
            yield f"     ... {row - before - 1:,} rows not shown"
        score = board.game.scoring.text(board.clues[row - 1].score)
        note = "  wrong" if row in blamed else "  trusted" if row in trusted else ""
        number = str(row).rjust(max(3, len(str(rows[-1]))))
        yield Stressed(
            f"{number}  {guesses[row]:{width}}  {score}{note}", "red" if row in blamed else None
        )


def _describe(board: Board) -> str:
    game = board.game
    if game.table is not None:
        return f"Board: {counted(game.size, 'secret')}, {counted(game.guess_count, 'question')}"
    facts = {name: fact for name, fact in game_facts(game).items() if name != "lies"}
    told = "" if game.feedback is Feedback.BLACK_WHITE else f", {game.feedback} feedback"
    assumed = ", ".join(name for name in facts if name in board.assumed)
    return f"Board: {', '.join(facts.values())}{told}{f' (assumed: {assumed})' if assumed else ''}"


def _further_rules(board: Board) -> Iterator[str]:
    game = board.game
    if game.code_list:
        yield f"the secret is one of {counted(len(game.code_list), 'listed code')}"
    if game.guess_list:
        yield f"{counted(len(game.guess_list), 'further code')} may be guessed"
    if game.false_marks:
        yield f"exactly {counted(game.false_marks, 'false mark')} in each row"
    if board.min_lies:
        among = "" if board.min_lies_rows is None else f" among the first {board.min_lies_rows:,}"
        exactly = board.min_lies == game.lies and "lies" not in board.assumed
        bound = "exactly" if exactly else "at least"
        yield f"{bound} {counted(board.min_lies, 'wrong row')}{among}"
    if game.hard:
        yield "hard mode"
    if game.max_slip:
        yield f"no score is off by more than {game.max_slip}"
    if board.ending not in (None, Ending.CERTAIN):
        yield f"ending {board.ending}"


def _rows_to_show(count: int, blamed: set[int]) -> list[int]:
    """All the rows of a real game; of a generated one, both ends and the first wrong rows."""
    if count <= _MOST_ROWS_SHOWN:
        return list(range(1, count + 1))
    return sorted({*range(1, 11), *sorted(blamed)[:_MOST_ROWS_SHOWN], *range(count - 9, count + 1)})
