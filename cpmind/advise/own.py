"""A rule of one's own, held to the rules of the game."""

from cpmind.advise.rules import OwnRule, rule_name
from cpmind.errors import CpmindError, InputError
from cpmind.rules import Board, Code, Game
from cpmind.support import counted
from cpmind.support.words import count_guesses

_SPARE_ROWS = 100


def own_guess(rule: OwnRule, board: Board, *, candidates_only: bool) -> Code:
    """Return the function's guess, or raise an InputError that says what it did wrong."""
    game, culprit = (
        board.game,
        f"after {counted(len(board.clues), 'row')}, the rule {rule_name(rule)}",
    )
    try:
        returned = rule(board)
    except Exception as error:
        if isinstance(error, CpmindError) and not isinstance(error, InputError):
            raise
        raise InputError(f"{culprit} raised {type(error).__name__}: {error}") from error
    if not isinstance(returned, str | tuple | list):
        raise InputError(f"{culprit} returned {type(returned).__name__}, and not a code")
    try:
        guess = game.playable(returned)
    except InputError as error:
        raise InputError(f"{culprit} returned a bad code: {error.cause}") from None
    if candidates_only and not (game.is_secret(guess) and board.is_consistent(guess)):
        raise InputError(f"{culprit} returned {game.text(guess)}, which is no candidate")
    return guess


def check_ends(rule: OwnRule, board: Board) -> None:
    """Refuse to go on with a game that has lasted far longer than any sensible rule needs."""
    if len(board.clues) >= (limit := _most_rows(board.game)):
        raise InputError(
            f"the rule {rule_name(rule)} has not ended a game after {count_guesses(limit)}; "
            f"its last was {board.game.text(board.clues[-1].guess)}"
        )


def _most_rows(game: Game) -> int:
    return _SPARE_ROWS + game.pegs * len(game.symbols) + 3 * game.lies
