"""A game that has been played, row by row: what each guess could expect, and what it got.

A guess's *regret* is what it added to the worst case, if the rest of the game is played perfectly.
A position's *value* is the fewest guesses that always suffice. No answer raises it (lemma 1), so a
guess costs one guess or none: none if every answer to it leaves a lower value.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from cpmind.advise.candidates import Sampled
from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.picks import Pick, limited
from cpmind.certificate.follow import has_played
from cpmind.codes.assumed import settle
from cpmind.codes.explain import read_secret
from cpmind.codes.sieve import forecast
from cpmind.errors import InputError, LimitReached
from cpmind.model.settings import EngineSettings
from cpmind.rules import OUT, Answer, Board, Clue, Code, CodeLike, Ending, Game
from cpmind.rules.lies import Lemma
from cpmind.rules.wider import admitting
from cpmind.space.position import Position
from cpmind.space.sample import LIE_ODDS, Sample, Weights
from cpmind.space.space import can_list
from cpmind.status import Status
from cpmind.support import LIMITS, Budget, ProgressCallback, check_range, check_type, limit_words
from cpmind.support.reported import WithStatus

_MAX_REVIEWED = 1000  # rows


@dataclass(frozen=True)
class ReviewedMove:
    """A row, with the `candidates` before it and those `left` after it.

    `bits` is the entropy of the guess's true answers over the candidates, and `best_bits` that of
    `best`, which `suggest` gives there. With no candidate, these are None. If the move is
    `sampled`, its figures are estimates. `lie` and `true_score` need the secret.
    """

    guess: Code
    score: Answer
    is_candidate: bool
    candidates: int
    left: int
    bits: float | None
    best: Code | None
    best_bits: float | None
    sampled: bool
    regret: int | None = None
    """The guesses that it added to the worst case, if that was asked for and was decided."""
    lie: bool | None = None
    true_score: Answer | None = None


@dataclass(frozen=True)
class Review(WithStatus):
    """OK, NONE if no code fits the board, or UNKNOWN with the `moves` reviewed before a limit.

    `reason` names that limit, or the one that left a `regret` undecided.
    """

    status: Status
    game: Game
    assumed: tuple[str, ...]
    ending: Ending
    moves: tuple[ReviewedMove, ...]
    secret: Code | None
    optimal: bool
    reason: str | None
    board: Board = field(repr=False, compare=False)

    @property
    def sampled(self) -> bool:
        return any(move.sampled for move in self.moves)


def review(
    board: Board,
    *,
    secret: CodeLike | None = None,
    optimal: bool = False,
    ending: str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Review:
    """Grade each row of a board. `optimal` adds each row's `regret`, and `secret` marks the lies.

    Lies that the board only assumes are the secret's, or else the fewest that explain it.
    """
    check_type("the board", board, Board)
    check_type("optimal", optimal, bool)
    check_range("the rows of a review", len(board.clues), 0, _MAX_REVIEWED)
    if board.clues:  # from here on, `min_lies` is about these rows
        board = board.with_rows(board.clues, board.trust)
    budget, assumed = Budget.of(time_limit, progress), board.assumed
    board = board.with_ending(end := board.game.ending(ending or board.ending, played=True))
    board = replace(board, game=admitting(board.game, secret))
    code = None if secret is None else read_secret(board, secret)
    wrong = () if code is None else board.wrong_rows(code)
    moves, status, reason = list[ReviewedMove](), Status.UNKNOWN, None
    try:
        if code is None:
            board = settle(board, budget)
        lies = max(len(wrong), board.min_lies) if code and "lies" in assumed else board.game.lies
        board, assumed = board.with_lies(lies), board.assumed
        settings = EngineSettings(workers=workers)
        breaker = Codebreaker(board.game, ending=end, seed=seed, settings=settings)
        for row, move in enumerate(_moves(breaker, board, budget), 1):
            true = None if code is None else board.game.scoring.score(code, move.guess)
            moves.append(replace(move, lie=None if code is None else row in wrong, true_score=true))
        fits = moves[-1].left if moves else breaker.candidates.some(board, 1, budget)
        status = Status.OK if fits else Status.NONE
        for index, regret in _regrets(breaker, board, budget) if optimal else ():
            moves[index] = replace(moves[index], regret=regret)
    except LIMITS as limit:
        reason = limit_words(limit)
    shown = replace(board, assumed=assumed)
    return Review(status, board.game, assumed, end, tuple(moves), code, optimal, reason, shown)


def _moves(breaker: Codebreaker, board: Board, budget: Budget) -> Iterator[ReviewedMove]:
    quiet, before = replace(budget, progress=None), board.first_rows(0)
    size = forecast(before).codes if before.fix or before.forbid else board.game.size
    position, count, exact = _counted(breaker, before, size, quiet)
    for row, clue in enumerate(board.clues, 1):
        budget.check()
        budget.report(f"row {row} of {len(board.clues)}", (row - 1) / len(board.clues))
        after, best = board.first_rows(row), _best(breaker, before, position, quiet)
        budget.check()  # a guess that the deadline has cut short is not the rule's
        shares = _shares(position)
        if not exact:  # half a code is taken to be left, if none of the sample is
            left = position.after_rows(after, row - 1, quiet).candidates
            size = count * (shares[left].sum() or 0.5 / len(position))
        following, left_count, left_exact = _counted(breaker, after, size, quiet)
        yield ReviewedMove(
            clue.guess,
            clue.score,
            is_candidate=before.spare_lies(clue.guess) != OUT,
            candidates=max(count, left_count),
            left=left_count,
            bits=_bits(position, shares, clue.guess),
            best=best,
            best_bits=None if best is None else _bits(position, shares, best),
            sampled=not (exact and left_exact),
        )
        before, position, count, exact = after, following, left_count, left_exact


def _counted(
    breaker: Codebreaker, board: Board, estimate: float, budget: Budget
) -> tuple[Position, int, bool]:
    """Return a position or a sample of it, the number of candidates, and whether that is exact."""
    candidates = breaker.candidates
    if not isinstance(candidates, Sampled):
        return (position := candidates.position(board, budget)), len(position), True
    found = len(position := candidates.drawn(board, budget))
    if candidates.complete or candidates.exhausted:
        return position, found, candidates.complete
    rounded = int(estimate if board.blank else Decimal(f"{estimate:.3g}"))
    return candidates.padded(board, budget), max(rounded, found, 1), False


def _best(breaker: Codebreaker, board: Board, position: Position, budget: Budget) -> Code | None:
    if not position or (len(position) == 1 and not board.game.guessable):
        return None
    shared = position.space.whole and len(board.clues) <= 1  # many games begin alike
    known = _remembered(board, breaker.seed) if shared else {}
    if "best" not in known:
        try:
            best = breaker.suggested(board, position, budget)
        except InputError:
            if board.game.hard:  # a false mark that must be kept has barred every candidate
                return None
            raise
        budget.check()
        known["best"] = best
    return tuple(known["best"])


def _shares(position: Position) -> Weights:
    """Return the share of all candidates that each code stands for, whatever its spare lies."""
    if not position:
        return np.empty(0)
    shares = np.ones(len(position))
    if isinstance(space := position.space, Sample) and space.weight is not None:
        shares = space.weight * LIE_ODDS ** (position.spare.min() - position.spare)
    return shares / float(shares.sum())


def _bits(position: Position, shares: Weights, guess: Code) -> float | None:
    if not position:
        return None
    chances = np.bincount(np.unique(position.cut(guess).truths, return_inverse=True)[1], shares)
    return round(sum(it * -math.log2(it) for it in chances.tolist() if it), 12) + 0.0


@lru_cache(maxsize=4096)
def _remembered(*subject: Hashable) -> dict[str, Any]:
    """Return the notes that reviews share about one of the latest subjects."""
    return {}


def _regrets(breaker: Codebreaker, board: Board, budget: Budget) -> Iterator[tuple[int, int]]:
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
    known = _remembered(position.game, position.ending, position.key)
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
