"""What the shipped certificates say: the table of bounds, and the strategies as trees."""

from collections.abc import Sequence
from pathlib import Path

from cpmind.advise.certified import Certified
from cpmind.certificate.file import shipped_strategy
from cpmind.certificate.follow import Cursor
from cpmind.certificate.proved import Proved, known_values, proved_by, shipped_facts
from cpmind.errors import InputError, LimitReached
from cpmind.rules import Answer, Ending, Game
from cpmind.rules.game import NAMED_GAMES
from cpmind.strategy.greedy.playout import POSITION_WORK, Playout
from cpmind.support import Budget
from cpmind.web.views import Json, game_view

MOST_LIES = 3
CODES_SHOWN = 12
REPLAY_STEPS, BRANCH_STEPS = 1000, 30  # a second at most, for a point and for all its branches

# Li-Te Huang, "On the study of deductive games with lies" (2005): (game, lies) to its bounds.
# Its ending is not known. The route sets them beside `certain`, and the page beside every ending.
THESIS = {
    ("mastermind", 1): (7, 7),
    ("mastermind", 2): (7, 10),
    ("ab", 1): (8, 9),
    ("ab", 2): (8, 15),
}


def bounds_table() -> list[Json]:
    """Return a row for each game and ending that has a certificate."""
    return [
        _bounds(name, proved)
        for name, game in NAMED_GAMES.items()
        for lies in range(MOST_LIES + 1)
        for proved in proved_by(shipped_facts(game.with_lies(lies)))
    ]


def _bounds(name: str, proved: Proved) -> Json:
    game, ending = proved.subject.game, proved.subject.ending
    (known,) = (it for it in known_values(game) if it.subject == proved.subject)
    files = (Path(fact.path) for fact in (proved.refuted, proved.won) if fact)
    return {
        "game": name,
        "lies": game.lies,
        "ending": ending,
        "lower": proved.lower,
        "upper": proved.upper,
        "unshipped_lower": None if known.lower == proved.lower else known.lower,
        "unshipped_upper": None if known.upper == proved.upper else known.upper,
        "own_strategy": proved.won is not None and proved.won.subject == proved.subject,
        "thesis": THESIS.get((name, game.lies)) if ending is Ending.CERTAIN else None,
        "certificates": [{"name": path.name, "bytes": path.stat().st_size} for path in files],
    }


def walk(game: Game, ending: Ending, answers: Sequence[Answer]) -> Json:
    """Follow the shipped strategy along `answers`, and describe the point that is reached."""
    if (certificate := shipped_strategy(game, ending)) is None:
        raise InputError(f"cpmind has no certificate for {game} under {ending}")
    cursor = Cursor.start(certificate, ending)
    depth, rows = cursor.left, list[Json]()
    for answer in answers:
        if cursor.move is None or answer not in following(cursor):
            raise InputError(f"the strategy has no branch for {answer} in row {len(rows) + 1}")
        rows.append({"guess": cursor.move.guess, "score": answer})
        cursor = cursor.after(answer)
    position, branches = cursor.position, following(cursor)
    few = position.candidates.tolist() if len(position) <= CODES_SHOWN else []
    playout = Playout(Budget(), follows=True)
    most, exact = longest(playout, cursor, REPLAY_STEPS)
    rest = {answer: longest(playout, after, BRANCH_STEPS) for answer, after in branches.items()}
    rest = {answer: (min(length, most - 1), sure) for answer, (length, sure) in rest.items()}
    truly = {} if cursor.guess is None else position.cut(cursor.guess).true_answers()
    return {
        "game": game_view(game),
        "depth": depth,
        "rows": rows,
        **_point(cursor, most, exact),
        # How many candidates make 0, 1, 2 and more of the answers so far lies.
        "by_lies": [int((position.spare == spare).sum()) for spare in range(game.lies, -1, -1)],
        "codes": list(map(position.space.code, few)),
        "branches": [
            {"score": answer, **_point(after, *rest[answer]), "truly": truly.get(answer, 0)}
            for answer, after in branches.items()
        ],
    }


def following(cursor: Cursor) -> dict[Answer, Cursor]:
    """Return the answers that a codemaker can give, and where each leads."""
    if cursor.guess is None:
        return {}
    after = {answer: cursor.after(answer) for answer in cursor.position.space.answers}
    return {answer: then for answer, then in after.items() if then.position}


def longest(playout: Playout, cursor: Cursor, steps: int) -> tuple[int, bool]:
    """Return the most guesses left, and whether that is exact and not just the promise."""
    if cursor.move is None:
        return 0, True
    playout.work = steps * POSITION_WORK
    try:
        return playout.longest(Certified.exactly(cursor), cursor.position), True
    except LimitReached:
        return cursor.move.guarantee, False


def _point(cursor: Cursor, longest: int, exact: bool) -> Json:
    return {
        "candidates": len(cursor.position),
        "guess": cursor.move and cursor.move.guess,
        "guarantee": longest,
        "exact": exact,
    }
