"""A session as the JSON cells of the record of games, and back. docs/server.md has the format."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cpmind.advise.rules import RULES
from cpmind.errors import Cure, InputError
from cpmind.model.settings import OWN, engine_choice
from cpmind.play.loop import BreakingMatch
from cpmind.play.session import UNFINISHED, Edit, Move, Role, Session, Setup
from cpmind.rules import Board, Clue, Ending, Game
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.rules.game import game_from_json, game_to_record
from cpmind.rules.lists import Words
from cpmind.rules.options import FILE_OPTIONS

_EDITED = ("trust", "min_lies", "min_lies_rows")  # format 2 has only the first
_SIDES = (*_EDITED, "fix", "forbid", "assumed")
Lists = Callable[[str], Any]  # from a digest to the lists of a game


class OtherFeedback(InputError):
    """A game is to be resumed without the feedback that it was played with."""


def game_cells(game: Game) -> tuple[dict[str, object], str | None]:
    """Return a game's keys and its lists. Those are stored once, and the keys have their digest."""
    keys, lists = _game_cells(game)
    return keys | ({"language": game.language} if game.language else {}), lists


@lru_cache(maxsize=4)
def _game_cells(game: Game) -> tuple[dict[str, object], str | None]:
    keys = game_to_record(game)
    if not (lists := {name: keys.pop(name) for name in FILE_OPTIONS if name in keys}):
        return keys, None
    text = json.dumps(lists)
    return keys | {"lists": hashlib.sha256(text.encode()).hexdigest()}, text


def game_from(keys: dict[str, Any], lists: Lists, own: OwnFeedback | None = None) -> Game:
    rules = {name: value for name, value in keys.items() if name not in ("lists", "language")}
    rules |= lists(keys["lists"]) if "lists" in keys else {}
    if "language" in keys:
        rules["codes"] = Words(rules["codes"], str(keys["language"]))
    return game_from_json(rules, own)


def history_cells(session: Session) -> list[str]:
    """Return the rows, the setup and the moves."""
    board, setup = session.match.board, vars(session.setup).copy()
    setup["game"] = game_cells(session.setup.game)[0]
    setup["rule"] = setup["rule"] if setup["rule"] in RULES else None  # never a module's name
    if setup["engine"] is not None:
        setup["engine"] = engine_choice(setup["engine"]).engine.replace(OWN, "auto")
    del setup["board"]
    if isinstance(session.match, BreakingMatch):  # the seed does not say what it has swapped to
        setup["held"] = session.match.codemaker.secret
    if session.setup.role == "assist":
        setup["board"] = {name: getattr(board, name) for name in _SIDES}
        setup["edits"] = [
            [row, _rows(it), *(getattr(it, name) for name in _EDITED)] for row, it in session.edits
        ]
    return [json.dumps(cell) for cell in (_rows(board), setup, session.moves)]


def session_from(
    cells: list[str], lists: Lists, time_limit: float | None, own: OwnFeedback | None
) -> Session:
    """Rebuild a session by its rows, so that it does not matter how this version would play.

    The `cells` are the outcome and those of `history_cells`.
    """
    outcome, (rows, fields, moves) = cells[0], map(json.loads, cells[1:])
    if (name := fields["game"].get("feedback_name")) != (own and own.name):
        cause = f"the game has {f'the feedback {name}' if name else 'no feedback of your own'}"
        raise OtherFeedback(cause, cures=[Cure("feedback", "module:name")] if name else ())
    game, clues = game_from(fields["game"], lists, own), _clues(rows)
    edits, held = fields.pop("edits", []), fields.pop("held", None)
    if fields["rule"] not in (None, *RULES):
        raise InputError("the rule is none of cpmind's own")
    if not all(isinstance(move, list) and move for move in moves):
        raise InputError("the moves are not a list of lists")
    fields |= {"role": Role(fields["role"]), "game": game, "ending": Ending(fields["ending"])}
    if sides := fields.get("board"):
        fields["board"] = Board(game, clues, **sides | {"assumed": tuple(sides["assumed"])})
    session = Session(Setup(**fields), time_limit=time_limit)
    if held is not None and isinstance(session.match, BreakingMatch):
        session.match.codemaker.secret = session.match.game.code(held)
    session.restore(Board(game, clues).clues, moves)
    board = session.match.board
    if session.setup.role is Role.KEEP:
        session.edits = _mends(moves, board)
        if outcome == UNFINISHED and session.solved:
            session.dispute()
    else:
        session.edits = [
            (row, replace(board, clues=_clues(before), **dict(zip(_EDITED, rest, strict=False))))
            for row, before, *rest in edits
        ]
    return session


def was_mended(moves: str) -> bool:
    """Whether cpmind made a guess that still stands for a score that was changed afterwards."""
    seen: list[list[Any]] = []  # for each row, the scores when it was guessed
    scores: list[Any] = []
    for _, before, scores in _score_changes(json.loads(moves)):
        seen = [*seen, before][: len(scores)]
    return any(then != scores[: len(then)] for then in seen)


def _mends(moves: list[Move], board: Board) -> list[Edit]:
    """Return the mends that can be taken back. In the moves, taking one back is a mend too."""
    mends: list[tuple[int, list[Any]]] = []
    for (name, *arguments), before, after in _score_changes(moves):
        if name != "mend":
            mends.clear()
        elif mends and mends[-1][1] == after:
            mends.pop()
        elif before != after:
            mends.append((arguments[0], before))
    guesses = [clue.guess for clue in board.clues]
    return [(row, replace(board, clues=tuple(map(Clue, guesses, it)))) for row, it in mends]


def _score_changes(moves: list[Move]) -> Iterator[tuple[Move, list[Any], list[Any]]]:
    """Yield each move of a keeper, with the scores before and after it."""
    scores: list[Any] = []
    for move in moves:
        (name, *arguments), before, scores = move, scores, scores.copy()
        if name == "answer":
            scores.append(arguments)
        elif name == "mend":
            scores[arguments[0] - 1] = arguments[1:]
        elif name == "undo":
            scores.pop()
        yield move, before, scores


def _rows(board: Board) -> list[Any]:
    return [[clue.guess, clue.score] for clue in board.clues]


def _clues(rows: list[Any]) -> tuple[Clue, ...]:
    return tuple(Clue(*row) for row in rows)
