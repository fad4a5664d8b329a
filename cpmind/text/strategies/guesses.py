"""A static strategy as text: a list of guesses, one or several to a line."""

import re
from collections.abc import Sequence

from cpmind.certificate.graph import MAX_STATIC_GUESSES
from cpmind.errors import InputError
from cpmind.rules import Code, Game
from cpmind.rules.symbols import split_symbols
from cpmind.support import quoted
from cpmind.text.lines import Line

_LABEL = re.compile(r"^(?:[-*•]\s|(?:guess\s*|#)?\d+\s*(?:[.)]\s|:)|guess(?:es)?\s*:)", re.I)
_BETWEEN = re.compile(r"""[\s,;|"'()\[\]{}]+""")


def parse_guesses(lines: Sequence[Line], game: Game) -> tuple[tuple[Code, ...], list[str]]:
    """Return the guesses, and a warning for each line above them that was taken for a title."""
    guesses: list[Code] = []
    warnings = []
    for line in lines:
        try:
            guesses += _guesses_of(line.text, game, len(guesses) + 1)
        except InputError as error:
            if guesses or not _is_title(line.text, game):
                raise InputError(error.cause, line.number) from None
            warnings.append(title_warning(line))
        if len(guesses) > MAX_STATIC_GUESSES:
            raise InputError(
                f"a static list has at most {MAX_STATIC_GUESSES:,} guesses", line.number
            )
    return tuple(guesses), warnings


def title_warning(line: Line) -> str:
    return f"line {line.number} was read as a title: {quoted(line.text)}"


def _words(line: str) -> list[str]:
    return [word for word in _BETWEEN.split(_LABEL.sub("", line)) if word]


def _guesses_of(line: str, game: Game, row: int) -> list[Code]:
    words, pegs = _words(line), game.pegs
    if pegs > 1 and len(words) in (2, pegs + 1) and words[0] == str(row):
        spelt_out = len(words) == pegs + 1
        if spelt_out or (len(words[0]) != pegs and not _is_symbol(words[1], game)):
            del words[0]  # a column of row numbers
    if not words or not all(_is_symbol(word, game) for word in words):
        if len(words) == pegs > 1 and any(_is_symbol(word, game) for word in words):
            return [game.playable(words)]
        return [_code(word, game) for word in words]
    return [game.playable(words[first : first + pegs]) for first in range(0, len(words), pegs)]


def _code(word: str, game: Game) -> Code:
    if word.isdigit() and len(word) < game.pegs and "0" in game.symbols:
        raise InputError(
            f"{word} has {len(word)} pegs, and the game has {game.pegs}: "
            "a spreadsheet may have dropped its leading zeros"
        )
    return game.playable(word)


def _is_symbol(word: str, game: Game) -> bool:
    try:
        game.symbol(word)
    except InputError:
        return False
    return True


def _is_title(line: str, game: Game) -> bool:
    """A title has letters, and nothing that looks like a guess, even a mistyped one."""

    def like_a_guess(parts: Sequence[str]) -> bool:
        known = sum(_is_symbol(part, game) for part in parts)
        return abs(len(parts) - game.pegs) <= 1 and 2 * known > len(parts)

    words = _words(line)
    guessed = like_a_guess(words) or any(like_a_guess(split_symbols(word)) for word in words)
    return re.search(r"[^\W\d_]", line) is not None and not guessed
