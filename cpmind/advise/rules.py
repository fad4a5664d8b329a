"""The one table of the rules for guessing, and rules of one's own. `--help` loads this module."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from cpmind.errors import CpmindError, InputError
from cpmind.rules import Board, Code, CodeLike
from cpmind.support import check_type, counted, quoted
from cpmind.support.words import count_guesses


class Rule(StrEnum):
    """How the next guess is chosen; see docs/guessing.md."""

    AUTO = "auto"
    OPTIMAL = "optimal"
    AVERAGE = "average"
    CERTIFIED = "certified"
    CONSISTENT = "consistent"
    FIRST = "first"
    RANDOM = "random"
    MINIMAX = "minimax"
    SQUARES = "squares"
    ENTROPY = "entropy"
    PARTS = "parts"


OwnRule = Callable[[Board], CodeLike]
"""A rule of one's own: it is given the board so far, and returns the next guess."""


@dataclass(frozen=True)
class RuleFacts:
    """What a rule plays, and what it needs."""

    summary: str
    ranks: bool = False
    """It scores every guess against every candidate, however many they are."""
    listed: bool = False
    """It needs a game whose codes can be listed."""
    shipped: bool = False
    """It follows the shipped certificates."""
    option: str | None = None
    """The option that is meant for this rule, and that picks it if no rule is named."""


RULES: dict[str, RuleFacts] = {
    Rule.AUTO: RuleFacts(
        "a shipped certificate or squares; in a large game, entropy over a sample", shipped=True
    ),
    Rule.OPTIMAL: RuleFacts(
        "the fewest guesses at worst, by a search", ranks=True, listed=True, shipped=True
    ),
    Rule.AVERAGE: RuleFacts("the fewest guesses on average, with no lies", ranks=True, listed=True),
    Rule.CERTIFIED: RuleFacts("follows a certificate", shipped=True, option="certificate"),
    Rule.CONSISTENT: RuleFacts("any consistent code, from a solver, at any size", option="engine"),
    Rule.FIRST: RuleFacts("the first consistent code"),
    Rule.RANDOM: RuleFacts("a random consistent code"),
    Rule.MINIMAX: RuleFacts("the smallest largest part (Knuth)", ranks=True),
    Rule.SQUARES: RuleFacts("the smallest expected part (Irving)", ranks=True),
    Rule.ENTROPY: RuleFacts("the most information", ranks=True),
    Rule.PARTS: RuleFacts("the most parts (Kooi)", ranks=True),
}
SAMPLE = "sample"
"""What `auto` calls itself where it ranks only a sample."""

CODEMAKERS = ("honest", "random", "adaptive")
WORST = "worst"
"""For `evaluate` alone: the codemaker who knows the rule, and tries every way to lie."""


def read_codemaker(text: str, names: Sequence[str] = CODEMAKERS) -> tuple[str, float | None]:
    """Return a codemaker's name, and the chance of a lie if it gives one, as random:0.1 does."""
    check_type("the codemaker", text, str)
    name, colon, rate = text.partition(":")
    if name not in names or (colon and name != "random"):
        listed = ", ".join((*names, "random:RATE"))
        raise InputError(f"the codemaker must be one of {listed}, not {quoted(text)}")
    with suppress(ValueError):
        if not colon or 0 <= float(rate) <= 1:
            return name, float(rate) if colon else None
    raise InputError(f"a rate of lies is from 0 to 1, as in random:0.1, and not {quoted(rate)}")


def rule_name(rule: str | OwnRule | None) -> str:
    """Return the name under which a rule is reported."""
    if rule is None or isinstance(rule, str):
        return str(rule or Rule.AUTO)
    named = rule if hasattr(rule, "__qualname__") else type(rule)
    return f"{named.__module__}:{named.__qualname__}"


def own_guess(rule: OwnRule, board: Board, *, candidates_only: bool) -> Code:
    """Return the function's guess, or raise an InputError that says what it did wrong."""
    game = board.game
    culprit = f"after {counted(len(board.clues), 'row')}, the rule {rule_name(rule)}"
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
    game = board.game
    if len(board.clues) >= (limit := 100 + game.pegs * len(game.symbols) + 3 * game.lies):
        raise InputError(
            f"the rule {rule_name(rule)} has not ended a game after {count_guesses(limit)}; "
            f"its last was {game.text(board.clues[-1].guess)}"
        )
