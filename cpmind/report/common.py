"""What the reports share. A report is a function that yields lines, or one that returns JSON."""

from collections.abc import Sequence
from typing import Self

from cpmind.rules import Ending, Game
from cpmind.rules.game import game_to_json
from cpmind.status import Status
from cpmind.support import counted
from cpmind.support.words import named_rows


class Stressed(str):
    """A line that a terminal shows in a style, such as "bold red"."""

    style: str | None

    def __new__(cls, text: str, style: str | None = None) -> Self:
        line = super().__new__(cls, text)
        line.style = style
        return line


def conflict_sentence(rows: Sequence[int], beside: str = "") -> str:
    verdict = {1: "cannot be true for any code", 2: "cannot both be true"}
    return (
        f"{named_rows(rows).capitalize()} {verdict.get(len(rows), 'cannot all be true')}{beside}."
    )


def codes_fit(number: int) -> str:
    return f"{counted(number, 'code')} {'fit' if number > 1 else 'fits'}"


def rows_are(number: int) -> str:
    return f"{counted(number, 'row')} {'are' if number > 1 else 'is'}"


def game_facts(game: Game) -> dict[str, str]:
    """Put into words each thing that may be assumed of a game."""
    return {
        "pegs": counted(game.pegs, "peg"),
        "symbols": f"symbols {game.text(game.symbols)}",
        "repeats": "repeats allowed" if game.repeats else "no repeats",
        "lies": counted(game.lies, "lie") if game.lies else "no lies",
    }


def assumptions(game: Game, assumed: Sequence[str]) -> list[str]:
    named = {*assumed} - ({"lies"} if only_false_marks(game) else set())
    facts = [fact for name, fact in game_facts(game).items() if name in named]
    return [f"Assuming {', '.join(facts)}."] if facts else []


def one_more_lie(option: str, codes: int | None, with_one_more: int | None) -> str:
    """Say what `option`, which allows one more lie, would change."""
    if codes is None or with_one_more is None:
        return f"{option} may allow more codes"
    more = with_one_more - codes
    return f"{option} would allow {counted(more, 'more code') if more else 'no other code'}"


def only_false_marks(game: Game) -> bool:
    """Whether every row is a little wrong and no more, so that "no wrong row" would mislead."""
    return bool(game.false_marks) and not game.lies


def on_condition(sentence: str, game: Game, assumed: Sequence[str]) -> str:
    """A promise rests on the list and the number of lies, so it names what is only assumed."""
    unsure, conditions = "lies" in assumed, []
    if game.language or (game.code_list and unsure):
        conditions.append("the secret is on the list")
    if unsure and not only_false_marks(game):
        most = f"no more than {counted(game.lies, 'row')}" if game.lies else "no row"
        conditions.append(f"{most} of the whole game {'are' if game.lies > 1 else 'is'} wrong")
    return (
        f"{sentence.removesuffix('.')}, if {' and '.join(conditions)}." if conditions else sentence
    )


def answer_json(status: Status, game: Game, assumed: Sequence[str] = ()) -> dict[str, object]:
    """Return the keys that every JSON answer starts with."""
    return {
        "status": status.value,
        "game": game_to_json(game, brief=True),
        "assumed": list(assumed),
    }


def title(game: Game, ending: Ending, static: bool) -> str:
    return f"{game}, {'static' if static else f'ending {ending}'}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Set a table in columns that never touch: the first to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
