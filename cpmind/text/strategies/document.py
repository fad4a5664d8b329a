"""A strategy as a text file: an optional header, and then an expression or a static list."""

import difflib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from cpmind.certificate.graph import MAX_DEPTH, MAX_STATIC_GUESSES, check_fits
from cpmind.certificate.model import Certificate, Claim, StaticStrategy
from cpmind.checker.verify import verify_certificate
from cpmind.errors import Cure, InputError
from cpmind.rules import Code, Ending, Game, Score
from cpmind.rules.symbols import numbered_symbols, split_symbols
from cpmind.support import Budget, check_range, quoted
from cpmind.support.ranges import choose
from cpmind.support.typed import decode, tidy
from cpmind.text.headers import Headers, check_near_miss, from_options, take_headers
from cpmind.text.lines import Line, at_line, split_lines
from cpmind.text.strategies.expression import code_text, format_expression, parse_expression
from cpmind.text.strategies.plans import Folder, unfold

_FORMAT = 1
_MOST_WARNINGS = 10
_ONLY_USUAL = "is for a whole game that has no list of codes, and is scored by black and white pegs"
_CLAIM_KEYS = ("ending", "depth")
_CLAIM = re.compile(r'"?([A-Za-z]{3,8})"?\s*[:=,;\t][\s"]*(\w+)[\s",;]*')
_START = re.compile(r"^[ \t]*(\d{1,9})\s*(?:[A-Z]+\s+[A-Z]+\s*=\s*)?\(([^():]*)", re.M)
_COMMENT = re.compile(r"(?:#|//).*")
_DIMACS = re.compile(r"^[ \t]*p[ \t]+w?cnf[ \t]+\d+[ \t]+\d+", re.M)
_LABEL = re.compile(r"^(?:[-*•]\s|(?:guess\s*|#)?\d+\s*(?:[.)]\s|:)|guess(?:es)?\s*:)", re.I)
_BETWEEN = re.compile(r"""[\s,;|"'()\[\]{}]+""")


@dataclass(frozen=True)
class Written:
    """A strategy as it was read, not yet checked. With no `depth`, it claims only to win."""

    certificate: Certificate
    depth: int | None
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Header:
    """`fields` are those of the game that are given."""

    fields: dict[str, Any]
    assumed: tuple[str, ...]
    ending: Ending | None
    depth: int | None


def parse_strategy(
    data: str | bytes, options: Mapping[str, Any], budget: Budget, *, static: bool = False
) -> Written:
    """`options` has keys of the header, and wins over it."""
    text = decode(data)
    if _DIMACS.search(text):
        raise InputError(
            "this is a DIMACS formula, and no strategy: export certificate --model makes one of "
            "a solver's model, and a DRAT checker such as drat-trim checks a proof"
        )
    bare = _COMMENT.sub("", tidy(text))
    start = None if static else _START.search(bare)
    if start is None or (start[1] == "1" and _START.search(bare, start.end())):  # row numbers
        return _static(*_take_header(split_lines(text), options))
    above = bare.count("\n", 0, start.start())
    header, titles = _take_header(split_lines("\n".join(text.split("\n", above)[:above])), options)
    game = _inferred(start, header.fields) or Game(**header.fields)
    check_fits(game)
    if not game.liar.plain:
        raise InputError(
            f"an expression lists the answers that cost one lie at most, unlike {game}"
        )
    if not isinstance(game.scoring.never_true, Score):
        raise InputError(f"an expression lists black and white pegs, and {game} has other answers")
    if game.size != int(start[1]):
        cause = f"the strategy starts with {start[1]} codes, and {game} has {game.size}"
        cures = Cure("pegs", "N"), Cure("colors", "N"), Cure("no_repeats", when="to name its game")
        raise InputError(cause, above + 1, cures=cures)
    ending = header.ending or Ending.CERTAIN
    folder = Folder(game, ending, budget, len(bare))
    expression = "\n" * above + bare[start.start() :]
    strategy = folder.strategy(parse_expression(expression, game, budget).plan)
    depth = MAX_DEPTH if header.depth is None else header.depth
    warnings = [*(_title_warning(line) for line in titles if line.text), *folder.remarks]
    certificate = Certificate(game, ending, depth, strategy)
    return Written(certificate, header.depth, header.assumed, _capped(warnings))


def format_strategy(certificate: Certificate, budget: Budget) -> str:
    """Write a valid strategy. One for a classic game has no header, so other programs read it."""
    game = certificate.game
    plain = certificate.board is None and not (game.has_lists or game.max_slip)
    counts = isinstance(game.scoring.never_true, Score)
    if certificate.claim is Claim.AT_MOST and not (plain and counts):
        raise InputError(f"a strategy as text {_ONLY_USUAL}: export graphviz draws any other")
    text, symbols = _text_of(certificate, budget), game.symbols
    usual = all(len(symbol) == 1 and symbol.isascii() and symbol.isalnum() for symbol in symbols)
    if not usual and not _reads_back(text, certificate, budget):
        raise InputError(
            f"with the symbols {game.text(symbols)} the text could not be read again, "
            "since some would be taken for its punctuation: keep the certificate"
        )
    return text


def _reads_back(text: str, certificate: Certificate, budget: Budget) -> bool:
    try:
        read = parse_strategy(text, {}, budget)
    except InputError:
        return False
    same = read.certificate.game == certificate.game and not read.warnings
    if isinstance(certificate.evidence, StaticStrategy):
        return same and read.certificate.evidence == certificate.evidence
    return same and verify_certificate(read.certificate, budget).valid


def _text_of(certificate: Certificate, budget: Budget) -> str:
    game, evidence = certificate.game, certificate.evidence
    header = (
        f"format: {_FORMAT}\npegs: {game.pegs}\nsymbols: {code_text(game, game.symbols)}\n"
        f"repeats: {'yes' if game.repeats else 'no'}\nfeedback: {game.feedback}\n"
        f"lies: {game.lies}\nending: {certificate.ending}\ndepth: {certificate.depth}\n\n"
    )
    if isinstance(evidence, StaticStrategy):
        return header + "".join(f"{code_text(game, guess)}\n" for guess in evidence.guesses)
    expression = format_expression(unfold(certificate, budget), game)
    start = _START.match(expression)
    classic = start and _inferred(start, {}) == game and certificate.ending is not Ending.IDENTIFY
    return expression if classic else header + expression


def _take_header(lines: list[Line], options: Mapping[str, Any]) -> tuple[_Header, list[Line]]:
    """Return the header, with the options laid over it, and the other lines."""
    settings, claim = Headers(newest=_FORMAT), dict[str, Any]()
    lines = take_headers([line for line in lines if not _take_claim(line, claim)], settings)
    for other in lines:
        check_near_miss(other.text, other.number)
    for key, _, line in settings.sides:
        raise InputError(f"{key} is for boards: a strategy must win against every secret", line)
    if "min_lies" in settings.values:
        cause = "min_lies is for boards: a strategy has no rows"
        raise InputError(cause, settings.lines["min_lies"])
    given = from_options({key: it for key, it in options.items() if key not in _CLAIM_KEYS})
    claim |= {key: _claimed(key, str(options[key])) for key in _CLAIM_KEYS if key in options}
    fields = settings.under(given).stated().fields()
    assumed = tuple(key for key in ("pegs", "symbols", "repeats", "lies") if key not in fields)
    return _Header(fields, assumed, claim.get("ending"), claim.get("depth")), lines


def _take_claim(line: Line, claim: dict[str, Any]) -> bool:
    if not (match := _CLAIM.fullmatch(line.text)):
        return False
    key = match[1].lower()
    if not (near := difflib.get_close_matches(key, _CLAIM_KEYS, 1, 0.66)):
        return False
    with at_line(line.number):
        if key != near[0]:
            raise InputError(f"{match[1]!r} is not a header: did you mean {near[0]}?")
        value = _claimed(key, match[2])
        if claim.setdefault(key, value) != value:
            raise InputError(f"{key} is given twice, with two different values")
    return True


def _claimed(key: str, text: str) -> Ending | int:
    if key == "ending":
        return choose(Ending, text.lower())
    depth: Any = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else text
    check_range("the depth", depth, 0, MAX_DEPTH)
    return int(depth)


def _inferred(start: re.Match[str], fields: Mapping[str, Any]) -> Game | None:
    """Return the game that has as many codes as the expression starts with."""
    pegs = len(split_symbols(start[2].strip().rstrip("*!").removesuffix("x")))
    for repeats, colors in product((True, False), range(1, 37)):
        guessed: dict[str, Any] = {"pegs": pegs, "symbols": numbered_symbols(colors)}
        with suppress(InputError):
            game = Game(**{**guessed, "repeats": repeats, **fields})
            if game.size == int(start[1]):
                return game
    return None


def _static(header: _Header, lines: list[Line]) -> Written:
    game = Game(**header.fields)
    check_fits(game)
    if header.ending not in (None, Ending.IDENTIFY):
        raise InputError(f"a static list is counted under identify, not under {header.ending}")
    try:
        guesses, warnings = _static_guesses(lines, game)
    except InputError as error:
        raise InputError(f"{error.cause} (in a static list for {game})", error.line) from None
    if not guesses and (game.size > 1 or warnings):
        cause = f"this is no certificate, no expression, and no list of guesses for {game}"
        raise InputError("; ".join([cause, *warnings[:2]]))
    depth = len(guesses) if header.depth is None else header.depth
    certificate = Certificate(game, Ending.IDENTIFY, depth, StaticStrategy(guesses))
    return Written(certificate, depth, header.assumed, _capped(warnings))


def _capped(warnings: list[str]) -> tuple[str, ...]:
    more = len(warnings) - _MOST_WARNINGS
    return (*warnings[:_MOST_WARNINGS], *([f"and {more:,} more"] if more > 0 else []))


def _static_guesses(lines: Sequence[Line], game: Game) -> tuple[tuple[Code, ...], list[str]]:
    """Return the guesses, and a warning for each line above them that was taken for a title."""
    guesses: list[Code] = []
    warnings = []
    for line in lines:
        try:
            guesses += _guesses_of(line.text, game, len(guesses) + 1)
        except InputError as error:
            if guesses or not _is_title(line.text, game):
                raise InputError(error.cause, line.number) from None
            warnings.append(_title_warning(line))
        if len(guesses) > MAX_STATIC_GUESSES:
            cause = f"a static list has at most {MAX_STATIC_GUESSES:,} guesses"
            raise InputError(cause, line.number)
    return tuple(guesses), warnings


def _title_warning(line: Line) -> str:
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
    with suppress(InputError):
        return bool(game.symbol(word))
    return False


def _is_title(line: str, game: Game) -> bool:
    """A title has letters, and nothing that looks like a guess, even a mistyped one."""

    def like_a_guess(parts: Sequence[str]) -> bool:
        known = sum(_is_symbol(part, game) for part in parts)
        return abs(len(parts) - game.pegs) <= 1 and 2 * known > len(parts)

    words = _words(line)
    guessed = like_a_guess(words) or any(like_a_guess(split_symbols(word)) for word in words)
    return re.search(r"[^\W\d_]", line) is not None and not guessed
