"""What the shipped certificates say: the table of bounds, and the strategies as trees."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Claim
from cpmind.certificate.rules import OUT
from cpmind.certificate.shipped import game_stem, shipped_paths, shipped_strategy
from cpmind.errors import InputError
from cpmind.game import NAMED_GAMES, Code, Ending, Game, Score
from cpmind.web.views import Json, game_view

MOST_LIES = 3
CODES_SHOWN = 12

# Li-Te Huang, "On the study of deductive games with lies" (2005): (game, lies) to its bounds.
THESIS = {
    ("mastermind", 1): (7, 7),
    ("mastermind", 2): (7, 10),
    ("ab", 1): (8, 9),
    ("ab", 2): (8, 15),
}


def bounds_table() -> list[Json]:
    """Return a row for each game and ending that has a certificate."""
    return [
        _bounds(name, lies, ending)
        for name, game in NAMED_GAMES.items()
        for lies in range(MOST_LIES + 1)
        for ending in (Ending.CERTAIN, Ending.HIT)
        if any(_by_depth(game.with_lies(lies), ending, claim) for claim in Claim)
    ]


def _bounds(name: str, lies: int, ending: Ending) -> Json:
    game = NAMED_GAMES[name].with_lies(lies)
    refuted, own = _by_depth(game, ending, Claim.MORE_THAN), _by_depth(game, ending, Claim.AT_MOST)
    proved = _by_depth(game, Ending.CERTAIN, Claim.AT_MOST) | own  # hit <= certain
    below, upper = max(refuted, default=None), min(proved, default=None)
    files = (path for path in (refuted.get(below or -1), proved.get(upper or -1)) if path)
    return {
        "game": name,
        "lies": lies,
        "ending": ending,
        "lower": None if below is None else below + 1,
        "upper": upper,
        "own_strategy": upper in own,
        "thesis": THESIS.get((name, lies)) if ending is Ending.CERTAIN else None,
        "certificates": [{"name": path.name, "bytes": path.stat().st_size} for path in files],
    }


def _by_depth(game: Game, ending: Ending, claim: Claim) -> dict[int, Path]:
    prefix = f"{game_stem(game)}-{ending}-{claim}-"
    paths = (path for path in shipped_paths() if path.name.startswith(prefix))
    return {int(path.stem.removeprefix(prefix)): path for path in paths}


def walk(game: Game, ending: Ending, answers: Sequence[Score]) -> Json:
    """Follow the shipped strategy along `answers`, and describe the point that is reached."""
    if (certificate := shipped_strategy(game, ending)) is None:
        raise InputError(f"cpmind has no certificate for {game} under {ending}")
    cursor = Cursor.start(certificate, ending)
    depth, rows = cursor.left, list[Json]()
    for answer in answers:
        if cursor.move is None or answer not in _following(cursor):
            raise InputError(f"the strategy has no branch for {answer} in row {len(rows) + 1}")
        rows.append({"guess": cursor.move.guess, "score": answer})
        cursor = cursor.after(answer)
    codes = _codes(cursor) or [rows[-1]["guess"]]  # under `hit` a win leaves no candidate behind
    return {
        "game": game_view(game),
        "depth": depth,
        "rows": rows,
        **_point(cursor),
        "by_lies": _by_lies(cursor, game.lies),
        "codes": codes if len(codes) <= CODES_SHOWN else [],
        "branches": [
            {"score": answer, **_point(after), "truly": _truly(cursor, answer)}
            for answer, after in _following(cursor).items()
        ],
    }


def _following(cursor: Cursor) -> dict[Score, Cursor]:
    """Return the answers that a codemaker can give, and where each leads."""
    if cursor.guess is None:
        return {}
    following = {answer: cursor.after(answer) for answer in cursor.rules.answers}
    return {
        answer: after
        for answer, after in following.items()
        if _truly(cursor, answer) or (after.position != OUT).any()
    }


def _truly(cursor: Cursor, answer: Score) -> int:
    true = cursor.rules.scores(cursor.guess or 0, np.flatnonzero(cursor.position != OUT))
    return int(np.count_nonzero(true == cursor.rules.answers.index(answer)))


def _point(cursor: Cursor) -> Json:
    move = cursor.move
    return {
        "candidates": max(1, int(np.count_nonzero(cursor.position != OUT))),
        "guess": move and move.guess,
        "guarantee": move.guarantee if move else 0,
    }


def _by_lies(cursor: Cursor, lies: int) -> list[int]:
    """Count the candidates for which 0, 1, 2 and more of the answers so far are lies."""
    return [int(np.count_nonzero(cursor.position == lies - told)) for told in range(lies + 1)]


def _codes(cursor: Cursor) -> list[Code]:
    numbers = np.flatnonzero(cursor.position != OUT)[: CODES_SHOWN + 1]
    return [cursor.rules.code(number) for number in numbers.tolist()]
