"""What a guess added to the worst case, if the rest of the game is played perfectly.

A position's *value* is the fewest guesses that always suffice. No answer raises it (lemma 1), so a
guess costs one guess or none: none if every answer to it leaves a lower value.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.picks import Pick, limited
from cpmind.certificate.follow import has_played
from cpmind.errors import LimitReached
from cpmind.rules import Board, Clue, Code
from cpmind.rules.lies import Lemma
from cpmind.space.position import Position
from cpmind.space.space import can_list
from cpmind.support import Budget


@lru_cache(maxsize=4096)
def remembered(*subject: Hashable) -> dict[str, Any]:
    """Return the notes that reviews share about one of the latest subjects."""
    return {}


def regrets(breaker: Codebreaker, board: Board, budget: Budget) -> Iterator[tuple[int, int]]:
    """Yield the index and regret of each row that had a candidate, from the last, which is easy."""
    if not can_list(board.game):
        raise LimitReached(f"{board.game} is too large to search")
    if board.game.hard:
        raise LimitReached("no search keeps to hard mode")
    board = _renamed(board)
    for index in reversed(range(len(board.clues))):
        before, guess = board.first_rows(index), board.clues[index].guess
        if position := breaker.candidates.position(before, budget):
            yield index, _regret(breaker, before, position, guess, limited(budget))


def _regret(
    breaker: Codebreaker, board: Board, position: Position, guess: Code, budget: Budget
) -> int:
    if len(position) == 1:
        ends = position.ending.closing and guess == position.codes.code(0)
        return int(not ends or has_played(board, guess))
    value, cut = _bound(breaker, board, position, 0, budget), position.cut(guess)
    answers = cut.answers(lies=not position.obeys(Lemma.SUBPOSITION))
    parts = sorted(zip(answers, map(cut.after, answers), strict=True), key=lambda it: -len(it[1]))
    for answer, part in parts:
        if len(part) > 1:
            following = board.with_clue(guess, answer)
            if _bound(breaker, following, part, value, budget) >= value:
                return 1
    return 0


def _bound(
    breaker: Codebreaker, board: Board, position: Position, most: int, budget: Budget
) -> int:
    """Return the value; or if it is known to be at `most`, any lower bound that is above it."""
    if position.is_endgame:
        return position.needed
    known = remembered(position.game, position.ending, position.key)
    if "pick" not in known:
        greedy = breaker.unsearched(board, position, budget)
        known["pick"] = replace(breaker.proved(greedy, board, position, budget), plan=None)
    pick: Pick = known["pick"]
    if most and (pick.bound or most + 1) > most:
        pick = replace(pick, bound=most)
    # The search stops once a pick that counts as optimal has the largest bound.
    enough = [(board, replace(pick, bound=most - 1, optimal=True))] * (most > 0)
    pick = breaker.optimiser.least([*enough, (board, pick)], budget)[-1]
    known["pick"] = replace(pick, plan=None, reason=None)
    if pick.reason or pick.bound is None:
        raise LimitReached(pick.reason)
    return pick.bound


def _renamed(board: Board) -> Board:
    """Turn the first guess into the first of its kind (lemma 5), so that games share positions."""
    game = board.game
    if not (board.clues and game.symmetric) or board.fix or board.forbid:
        return board
    first = board.clues[0].guess
    order = sorted(range(game.pegs), key=lambda at: (-first.count(first[at]), first[at]))
    used = (first[at] for at in order if first[at] in game.symbols)
    names = dict(zip(dict.fromkeys([*used, *game.symbols]), game.symbols, strict=True))
    clues = (
        Clue(tuple(names.get(it.guess[at], it.guess[at]) for at in order), it.score)
        for it in board.clues
    )
    return replace(board, clues=tuple(clues))
