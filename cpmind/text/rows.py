"""One row as it is typed, in a game that is known; and the boards of games of one's own.

A row is a guess, a gap and an answer. Every gap is tried, since both parts may hold others.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from cpmind.errors import InputError
from cpmind.rules import Clue, Code, CodeLike, Game
from cpmind.rules.feedback.own import OWN
from cpmind.rules.scores import Reply
from cpmind.rules.spelling.scores import parse_score
from cpmind.rules.symbols import fold, split_symbols
from cpmind.support import quoted
from cpmind.text.headers import Headers, is_key, take_headers
from cpmind.text.lines import Line, at_line, check_length
from cpmind.text.plain import Row

_GAP = re.compile(r"\s*(?:->|=>|[:=|])\s*|[\s,;]+")
_SPACE = re.compile(r"\s+")
_MOST_GAPS = 300
_NO_ANSWER = "has no answer: write the {}, a space and the answer"
_NAMES_ANSWERS = re.compile(r"^\W?(?:answers\W?[:=].*\.|feedback\W?[:=] *own\b)", re.I | re.M)
_HEADER = re.compile(r"([^\W\d][\w -]*):")


def spelt_out(text: str, game: Game) -> CodeLike:
    """Where the symbols are names, "rrgb" or "bla blu r r" will do, if each start is one's."""
    starts, names = split_symbols(text), {fold(symbol): symbol for symbol in game.symbols}
    if game.table or len(starts) != game.pegs or len(names) < len(game.symbols):
        return text
    meant = [[names[it] for it in names if it.startswith(fold(start))] for start in starts]
    return [found[0] if len(found) == 1 else s for found, s in zip(meant, starts, strict=True)]


def guess_in(text: str, game: Game) -> Code | None:
    with suppress(InputError):
        return game.guess(spelt_out(text, game))
    return None


def row_in(line: str, game: Game) -> Clue | None:
    """Return the row that a line is, if it is one. Raise InputError if it could be two."""
    for gap in (_SPACE, _GAP) if not game.scoring.built_in else (_GAP,):
        rows = {}
        for head, tail in _cuts(line, gap):
            if guess := guess_in(head, game):
                with suppress(InputError):
                    rows[Clue(guess, parse_score(tail, game))] = head
        if len(rows) > 1 and game.table is not None:
            raise InputError(f"the question may be {' or '.join(map(quoted, rows.values()))}")
        if rows:
            return next(iter(rows))
    return None


def blame_a_part(line: str, game: Game) -> None:
    """Raise the error of the score, or else of the guess, of a line that is no row."""
    for head, tail in _cuts(line, _GAP):
        if guess_in(head, game):
            parse_score(tail, game)
    if game.table is not None:
        heads = (head for head, tail in _cuts(line, _GAP) if game.table.typed["answers"].find(tail))
        game.guess(line if guess_in(line, game) else next(heads, line))
        return
    words, pegs = _GAP.split(line), game.pegs
    spaced = len(words) >= pegs and len(words[0]) != pegs
    game.guess(spelt_out(" ".join(words[: pegs if spaced else 1]), game))


def _cuts(line: str, gap: re.Pattern[str]) -> list[tuple[str, str]]:
    gaps = list(gap.finditer(line))[:_MOST_GAPS]
    return [(line[: it.start()], line[it.end() :]) for it in gaps]


def read_own(text: str, settings: Headers, given: Headers) -> list[Row] | None:
    """Read a board whose answers are the user's own; or return None, if it is of no such game.

    Nothing is known of how its answers look, so every line is a header, a comment or a row.
    """
    if not (given.stated().is_own or _NAMES_ANSWERS.search(text)):
        return None
    lines = [Line(number, it.strip(), it) for number, it in enumerate(text.split("\n"), 1)]
    lines = [it for it in lines if it.text.strip(",;") and not f"{it.text} ".startswith("# ")]
    others = {it.number for it in lines if not ((key := _HEADER.match(it.text)) and is_key(key[1]))}
    lines = take_headers(lines, settings, others)
    rows, read = [], _row_reader(settings, given)
    for line in lines:
        with at_line(line.number):
            check_length(line.text, line.number)
            rows.append(Row(line.number, *read(line.text)))
    return rows


def _row_reader(settings: Headers, given: Headers) -> Callable[[str], tuple[Code, Reply]]:
    stated = settings.under(given).stated()
    if stated.feedback == OWN:
        Game(feedback=OWN)  # which says that the feedback must be named
    if stated.answers is None:  # the symbols may yet have to be taken from the rows
        return lambda line: _spaced(line, stated.rules().get("pegs"))
    with at_line(None if "answers" in given.values else settings.lines.get("answers")):
        game = replace(stated, lies=None).build()
    given.values["answers"] = game.table  # so that the file is read once

    def read(line: str) -> tuple[Code, Reply]:
        if (clue := row_in(line, game) or row_in(line.strip('",;'), game)) is None:
            blame_a_part(line, game)
            raise InputError(f"{quoted(line)} {_NO_ANSWER.format('question')}")
        return clue.guess, Reply(clue.score)

    return read


def _spaced(line: str, pegs: int | None) -> tuple[Code, Reply]:
    line = line.strip(",;")
    words = line.split() if " " in line else _GAP.split(line, 1)
    apart = pegs is not None and len(words) > pegs and len(split_symbols(words[0])) != pegs
    count = pegs if apart and pegs else 1
    guess, answer = [word.strip(':,;"') or word for word in words[:count]], words[count:]
    if not answer:
        raise InputError(f"{quoted(line)} {_NO_ANSWER.format('guess')}")
    answer = answer[bool(answer[1:] and _GAP.fullmatch(answer[0])) :]
    return tuple(guess) if apart or pegs == 1 else split_symbols(guess[0]), Reply(" ".join(answer))
