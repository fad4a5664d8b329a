"""The top of the game tree: KWB and PPBFB once more, with tasks in place of recursion.

A subgame is first a task. If it outgrows its quota, it is split here into the subgames that its
guesses lead to. While a task runs, the next ones are picked as if it will go the usual way. PPBFB
expects a loss, and goes on to the next guess. KWB expects a win, and goes on to the other answers;
but where a guess has failed, it expects the next to fail too until its hardest part is won.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from cpmind.certificate.model import Reason
from cpmind.strategy.search.graph import Graph, TopNode
from cpmind.strategy.search.knowledge import Knowledge
from cpmind.strategy.search.solver import Solver
from cpmind.strategy.search.task import Outcome, Result, Subgame
from cpmind.strategy.search.tree import PROBES


@dataclass(eq=False)
class Goal:
    """A subgame at its place in the tree, `ply` guesses below the root."""

    subgame: Subgame
    ply: int
    above: "Fork | None" = None
    split: "Split | None" = None

    @property
    def abandoned(self) -> bool:
        return self.above is not None and (self.above.closed or self.above.goal.abandoned)

    @property
    def done(self) -> float:
        return self.split.done if self.split else 0.0

    def subgames(self) -> Iterator[Subgame]:
        """Yield its own, and all that it still waits on or builds on."""
        yield self.subgame
        if (split := self.split) is not None:
            below = [
                it for fork in split.open for it in (*fork.probes.values(), *fork.parts.values())
            ]
            for goal in filter(None, [split.translation, *below]):
                yield from goal.subgames()


@dataclass(eq=False)
class Fork:
    """A guess, and by answer the goals that it must win: first with a lie fewer, then in full."""

    goal: Goal
    guess: int
    probes: dict[int, Goal] = field(default_factory=dict)
    parts: dict[int, Goal] = field(default_factory=dict)
    looked_up: bool = False  # among the known losses
    has_won_part: bool = False
    closed: bool = False


@dataclass(eq=False)
class Split:
    translation: Goal | None
    guesses: int
    coming: Iterator[Fork]
    open: list[Fork] = field(default_factory=list)
    replies: list[tuple[int, Graph | TopNode]] = field(default_factory=list)
    unrecorded: bool = False  # whether a reply came with no evidence
    tried: int = 0
    failed: int = 0
    done: float = 0.0


class Top:
    """One search with one k. `known` is shared with the other searches, and grows by tasks."""

    def __init__(self, solver: Solver, known: Knowledge, k: int) -> None:
        self._solver, self._known, self._k = solver, known, k
        self._translating = solver.setup.uses("translation") and not solver.setup.hit
        self._wanted: dict[Subgame, Goal] = {}
        self._running: Collection[Subgame] = ()
        self._room = 0

    def advance(self, root: Goal, running: Collection[Subgame], room: int) -> Result | list[Goal]:
        """Return the root's result, or else at most `room` more goals to run as tasks."""
        self._wanted, self._running, self._room = {}, running, room
        return self._pursue(root) or list(self._wanted.values())

    def _pursue(self, goal: Goal) -> Result | None:
        known = self._known.results.get(goal.subgame)
        if known is not None and known.settles(self._k):
            return known
        if goal.split is None and (known is None or not self._too_large(known)):
            if goal.subgame not in self._running:
                self._want(goal)
            return None
        goal.split = goal.split or self._split(goal)
        if result := self._pursue_split(goal.split):
            self._known.conclude(goal.subgame, result)
            for move in goal.split.open:
                move.closed = True
            goal.split = None
        return result

    def _want(self, goal: Goal) -> None:
        """PPBFB expects a loss, so a goal waits for room, and while its twin is being tried."""
        others = (*self._running, *self._wanted)
        if not (self._full or (not self._k and self._known.has_twin(goal.subgame, others))):
            self._wanted[goal.subgame] = goal
        elif goal.above is not None:
            goal.above.looked_up = False

    def _too_large(self, known: Result) -> bool:
        return known.outcome is Outcome.UNFINISHED and (known.k > 0) == (self._k > 0)

    @property
    def _full(self) -> bool:
        return len(self._wanted) >= self._room

    def _pursue_split(self, split: Split) -> Result | None:
        if split.translation is not None:
            result = self._pursue(split.translation)
            if result is None or result.outcome is not Outcome.WON:
                return result and _translated(result)
        return self._find_strategy(split) if self._k else self._try_every_guess(split)

    def _find_strategy(self, split: Split) -> Result | None:
        pending = 0
        for move in _moves(split):
            if result := self._pursue_move(split, move):
                return result
            if not move.closed and (self._full or self._looks_won(split, move)):
                return None
            pending += not move.closed
            if split.tried + pending >= self._k or split.failed >= PROBES * self._k:
                break
        return None if pending else Result(Outcome.NOT_FOUND, self._k)

    def _looks_won(self, split: Split, move: Fork) -> bool:
        return self._k > 0 and (move.has_won_part or not split.failed)

    def _try_every_guess(self, split: Split) -> Result | None:
        for move in _moves(split):
            if not self._is_refuted_already(split, move) and (
                won := self._pursue_move(split, move)
            ):
                return won
            if not move.closed and self._full:
                break
        # A guess is refuted by one part, so it is as far on as its furthest.
        partly = sum(max((it.done for it in move.parts.values()), default=0) for move in split.open)
        split.done = (split.failed + partly) / max(split.guesses, 1)
        if split.open:
            return None
        evidence = None if split.unrecorded else TopNode(Reason.REPLIES, split.replies)
        return Result(Outcome.LOST, 0, evidence)

    def _is_refuted_already(self, split: Split, move: Fork) -> bool:
        """Close a move if any answer, not just the hardest, leaves a part known to be lost."""
        for answer, goal in () if move.looked_up else move.parts.items():
            if loss := self._known.loss_of(goal.subgame):
                _close(split, move, answer, loss)
                break
        move.looked_up = True
        return move.closed

    def _pursue_move(self, split: Split, move: Fork) -> Result | None:
        """Return the strategy if the move wins. Close the move if it fails."""
        plans: list[tuple[int, Graph | TopNode]] = []
        waiting, partly = False, 0.0
        for answer, goal in (*move.probes.items(), *move.parts.items()):
            result, probe = self._pursue(goal), goal is not move.parts[answer]
            if result is None:
                waiting, partly = True, partly + goal.done * (not probe)
                if self._full or not self._looks_won(split, move):
                    break
            elif result.outcome is not Outcome.WON:
                _close(split, move, answer, _translated(result) if probe else result)
                split.tried += not probe
                return None
            elif not probe and result.evidence is not None:
                plans.append((answer, result.evidence))
                move.has_won_part = True
        split.done = (len(plans) + partly) / max(len(move.parts), 1)
        return None if waiting else Result(Outcome.WON, self._k, TopNode(move.guess, plans))

    def _split(self, goal: Goal) -> Split:
        subgame = goal.subgame
        lies_left = self._translating and (subgame.spares > 0).sum() > 1
        translation = None
        if lies_left and subgame.depth > 2:
            translation = Goal(subgame.translated(), goal.ply, goal.above)
        ranked = self._solver.ranked_guesses(subgame, self._k)
        if self._k and self._solver.setup.uses("clustering"):
            ranked = list(dict(reversed(ranked)).items())[::-1]
        probing = lies_left and subgame.depth > 3
        moves = (self._move(goal, guess, probing) for _, guess in ranked)
        return Split(translation, len(ranked), filter(None, moves))

    def _move(self, goal: Goal, guess: int, probing: bool) -> Fork | None:
        move = Fork(goal, guess)
        for taken, goals in enumerate([move.parts, move.probes][: 1 + probing]):
            parts = self._solver.parts(goal.subgame, guess, taken)
            if parts is None:
                return None
            goals |= {answer: Goal(part, goal.ply + 1, move) for answer, part in parts.items()}
        return move


def _moves(split: Split) -> Iterator[Fork]:
    yield from list(split.open)
    for move in split.coming:
        split.open.append(move)
        yield move


def _close(split: Split, move: Fork, answer: int, result: Result) -> None:
    move.closed = True
    split.open.remove(move)
    split.failed += 1
    if result.evidence is None:
        split.unrecorded = True
    else:
        split.replies.append((move.guess << 8 | answer, result.evidence))


def _translated(result: Result) -> Result:
    """Return what a failure with one lie fewer shows about the position itself."""
    if result.evidence is None:
        return result
    return Result(Outcome.LOST, result.k, TopNode(Reason.TRANSLATION, [(0, result.evidence)]))
