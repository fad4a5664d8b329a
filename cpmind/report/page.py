"""What the page's Solve says about a board. It names the page's own controls, and no flag."""

from cpmind.advise.suggest import Suggestion
from cpmind.codes.explain import Explanation
from cpmind.codes.solve import Solutions
from cpmind.errors import Cure, InputError
from cpmind.report import solutions
from cpmind.report.commentary import DOUBTED_WIN, solved_sentence
from cpmind.report.common import (
    assumptions,
    conflict_sentence,
    one_more_lie,
    only_false_marks,
    rows_are,
)
from cpmind.report.explanation import likeliest_words
from cpmind.report.words import list_lines
from cpmind.rules import Board
from cpmind.status import Status
from cpmind.support import counted

_WARNINGS_SHOWN = 5
UNCHOSEN = "There was no time to choose a guess, so it is just the first code that fits."
UNSAVED = (
    "The record of games cannot be written, so only this browser keeps your last move. "
    "Each move tries again."
)
TRY_AGAIN = ("I found no guess in time.", "Let me try again.")


def notes(board: Board, found: Solutions) -> list[str]:
    """Say what was assumed, and what the reader remarked on."""
    lines = assumptions(board.game, [it for it in board.assumed if it in ("symbols", "repeats")])
    if language := board.game.language:
        lines.append(f'The words are those of the dictionary "{language}", the commonest first.')
    if "lies" in board.assumed and board.clues and found.codes and not only_false_marks(found.game):
        more = one_more_lie("one more", found.count, found.count_with_one_more_lie)
        lines.append(f"Assuming {counted(found.game.lies, 'wrong row')}: {more}.")
    return lines + [_sentence(it) for it in board.warnings[:_WARNINGS_SHOWN]]


def headline(found: Solutions) -> str:
    line = solutions.headline(found)
    return line.replace("code", "word") if found.game.language else line


def unlisted(board: Board) -> str | None:
    """Say what the list lacks, if it may lack the secret."""
    return None if board.unlisted == () else next(list_lines(board), None)


def blame(why: Explanation) -> list[str]:
    """Say what is wrong with a board, with the likeliest correction first."""
    lines = [*list_lines(why.board)]
    if why.status is Status.NONE:
        return [*lines, solutions.no_code_at_all(why.board)]
    if (likeliest := likeliest_words(why)) and not why.board.unlisted:
        lines.append(_sentence(likeliest))
    if why.fewest_lies:
        at_least = "If it is on the list, at least" if why.board.unlisted else "At least"
        lines.append(f"{at_least} {rows_are(why.fewest_lies)} wrong.")
    if why.conflict:
        listed = len(why.conflict) == 1 and why.game.code_list
        lines.append(conflict_sentence(why.conflict, " on the list" if listed else ""))
    rules = (rule.description for rule in why.other_rules or () if rule.fits)
    lines += [f"Every row would be right if {description}." for description in rules]
    if why.must_be_wrong is None:
        lines.append("There was no time to look for wrong rows.")
    return lines


def no_guess(error: InputError) -> str:
    return f"There is no next guess: {with_advice(error)}."


def verdict(board: Board, hint: Suggestion | None) -> str | None:
    """Say that the game is over, if it is."""
    if hint is None or hint.guess is None or not hint.solved:
        return None
    return solved_sentence(board, hint.guess)


def doubt(board: Board, hint: Suggestion | None) -> str | None:
    """Say why a game goes on after a winning score, and how to end it."""
    won = board.clues and board.game.scoring.is_win(board.clues[-1].score)
    if hint is None or hint.solved or not won:
        return None
    return f"{DOUBTED_WIN} If it really won, edit the row and trust it."


def with_advice(error: InputError) -> InputError:
    """Return an error whose cures are worded as header lines, which is how the page takes them."""
    ways = [
        f'"{_header(cure)}" {cure.when}'.strip() for cure in error.cures if cure.value != "FILE"
    ]
    advice = f": above the rows, add the line {', or '.join(ways)}" if ways else ""
    return InputError(error.cause + advice, error.line)


def _header(cure: Cure) -> str:
    key = cure.option.removeprefix("no_")
    value = cure.value or ("yes" if key == cure.option else "no")
    return f"{key.replace('_', '-')}: {value}"


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
