"""A strategy as people write it down, with the number of candidates at every step.

`unfold` makes one from a certificate's graph, which holds no positions, and `Folder` goes back.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.follow import branches_of, finisher_for
from cpmind.certificate.model import NO_NODE, Certificate, Claim, Strategy
from cpmind.errors import Cure, InputError
from cpmind.rules import Answer, Ending, Feedback, Game, Score
from cpmind.rules.lies import Lemma
from cpmind.space.position import Position, Spare
from cpmind.support import Budget
from cpmind.support.effort import Effort

MAX_NESTING = 200
_MAX_PLANS = 500_000


class Mark(StrEnum):
    NONE = ""
    NO_CANDIDATE = "*"
    PAIRS = "x"  # every answer leaves at most two
    REPEAT = "!"  # lemma 2
    IN_TURN = "+"  # the candidates are played one after another
    CUT = "..."  # the rest is not shown


@dataclass(eq=False)
class Plan:
    """A guess, and what each answer leaves, unless the mark says it. `line` is where it stood."""

    guess: int = -1
    mark: Mark = Mark.NONE
    situations: "dict[Answer, Situation]" = field(default_factory=dict)
    line: int = 0


class Situation(NamedTuple):
    size: int
    plan: Plan | None = None


def answer_groups(game: Game, *, impossible: bool = False) -> list[list[Answer]]:
    """Return the answers in Knuth's order: by exact rising, and in a group by misplaced falling."""
    answers = game.scoring.well_formed()
    if impossible and game.feedback is Feedback.BLACK_WHITE:
        answers.append(Score(game.pegs - 1, 1))
    answers.sort(key=lambda answer: (answer.exact or 0, -(answer.misplaced or 0)))
    return [list(group) for _, group in groupby(answers, lambda answer: answer.exact)]


class _Part(NamedTuple):
    """What an answer leaves. `spare` is over the candidates before it."""

    score: Answer
    size: int
    is_true: bool
    spare: Spare

    @property
    def is_open(self) -> bool:
        """Whether it needs a plan of its own (lemma 1)."""
        return self.is_true and self.size > 1


@lru_cache(maxsize=4)
def _answers(game: Game) -> tuple[Answer, ...]:
    return tuple(score for group in answer_groups(game, impossible=True) for score in group)


def _parts(position: Position, guess: int, *, every_answer: bool = True) -> Iterator[_Part]:
    cut, plain = position.cut(guess), position.obeys(Lemma.SUBPOSITION)
    true = cut.true_answers() if plain else dict.fromkeys(cut.answers(lies=True), 0)
    answers = _answers(position.game) if every_answer else tuple(true)
    spares = cut.spares(answers)
    sizes = (spares >= 0).sum(axis=1).tolist()
    return map(_Part, answers, sizes, map(true.__contains__, answers), spares)


def unfold(
    certificate: Certificate,
    budget: Budget,
    levels: int | None = None,
    most: int = _MAX_PLANS,
    *,
    every_answer: bool = True,
) -> Situation:
    """Return the start of a valid strategy. Equal plans for equal positions are one object.

    Refuses to make more than `most` plans with a list. Unless a list has `every_answer`, it has
    just those that some candidate gives truly.
    """
    strategy = certificate.evidence
    if not isinstance(strategy, Strategy):
        static = certificate.claim is Claim.AT_MOST
        kind = "a fixed list of guesses" if static else "a refutation"
        raise InputError(f"this is {kind}, not a strategy that adapts to the answers")
    start, guessable = Position.of(certificate.start), certificate.game.guessable
    if len(start) <= 1:
        return Situation(len(start), Plan(start.likeliest) if len(start) and guessable else None)
    if levels is None and len(strategy.branch_targets) > most:
        raise too_large(most)
    unfolder = _Unfolder(strategy, levels, most, every_answer, budget)
    return Situation(len(start), unfolder.plan(len(strategy.guesses) - 1, start, 1))


def too_large(most: int) -> InputError:
    return InputError(
        f"the strategy has more than {most:,} parts to write out",
        cures=[Cure("levels", "3", "to export graphviz, which then draws its first guesses")],
    )


class _Unfolder:
    def __init__(
        self, strategy: Strategy, levels: int | None, most: int, every_answer: bool, budget: Budget
    ) -> None:
        self._strategy, self._every_answer = strategy, every_answer
        self._levels, self._most, self._budget = levels, most, budget
        self._known: dict[tuple[int, int | None, bytes], Plan] = {}

    def plan(self, node: int, position: Position, level: int) -> Plan:
        strategy = self._strategy
        if node == NO_NODE and position.hit:
            return Plan(position.likeliest, Mark.IN_TURN)
        guess = finisher_for(strategy, position) if node == NO_NODE else int(strategy.guesses[node])
        assert guess is not None
        if node == NO_NODE or strategy.repeats[node]:
            return self._leaf(guess, position, repeats=True)
        key = node, self._levels and level, position.key
        if key in self._known:
            return self._known[key]
        parts = list(_parts(position, guess, every_answer=self._every_answer))
        if not any(part.is_open for part in parts):
            return self._leaf(guess, position, repeats=False)
        if level == self._levels:
            return Plan(guess, Mark.CUT)
        self._budget.check()
        if len(self._known) == self._most:
            raise too_large(self._most)
        _check_limits(level, len(self._known))
        self._known[key] = plan = Plan(guess)
        branches = branches_of(strategy, node)
        for part in parts:
            child = branches.get(part.score, NO_NODE)
            left = position.with_spare(part.spare) if part.is_open else None
            then = None if left is None else self.plan(child, left, level + 1)
            plan.situations[part.score] = Situation(part.size, then)
        return plan

    def _leaf(self, guess: int, position: Position, *, repeats: bool) -> Plan:
        if repeats and position.game.lies:
            return Plan(guess, Mark.REPEAT)
        return Plan(guess, Mark.NONE if position.cut(guess).guessed.any() else Mark.NO_CANDIDATE)


def _check_limits(level: int, plans: int) -> None:
    if level > MAX_NESTING:
        raise InputError(f"a strategy as text has at most {MAX_NESTING} guesses in a game")
    if plans >= _MAX_PLANS:
        raise InputError(f"a strategy as text has at most {_MAX_PLANS:,} plans with a list")


class Folder:
    """Makes a graph of written plans. It judges nothing: that is left to the checker.

    `remarks` point to the lines where the text says what is not so.
    """

    def __init__(self, game: Game, ending: Ending, budget: Budget, length: int) -> None:
        self._start, self._effort = Position.start(game, ending), Effort(budget, length)
        self._lies = game.lies
        scores = dict.fromkeys([*self._start.space.answers, *_answers(game)])
        self._numbers = {score: number for number, score in enumerate(scores)}
        self._builder = StrategyBuilder(list(self._numbers))
        self._nodes: dict[tuple[Plan, bytes], int] = {}
        self._open: set[Plan] = set()
        self.remarks: list[str] = []

    def strategy(self, root: Plan | None) -> Strategy:
        node = self._node(root, self._start)
        return self._builder.build(-1 if node is None else node)

    def _node(self, plan: Plan | None, position: Position) -> int | None:
        if plan is None:  # of two candidates, Knuth tries one and then the other
            pair = len(position) == 2 and not self._lies
            return self._builder.add(int(position.candidates[0])) if pair else None
        if not plan.situations and plan.mark is not Mark.PAIRS:
            return self._leaf(plan, position)
        if plan in self._open:
            raise InputError("this plan leads back to itself", plan.line)
        if (key := (plan, position.key)) not in self._nodes:
            _check_limits(len(self._open) + 1, len(self._nodes))
            self._effort.spend(len(position) * len(_answers(position.game)))
            self._open.add(plan)
            self._nodes[key] = self._builder.add(plan.guess, self._branches(plan, position))
            self._open.remove(plan)
        return self._nodes[key]

    def _leaf(self, plan: Plan, position: Position) -> int:
        truths = position.cut(plan.guess).truths
        if len(set(truths.tolist())) < len(truths):
            self._remark(plan, f"has no list, and does not tell its {len(truths)} candidates apart")
        add = self._builder.add_repeat if plan.mark is Mark.REPEAT else self._builder.add
        return add(plan.guess)

    def _remark(self, plan: Plan, words: str) -> None:
        space = self._start.space
        self.remarks.append(f"line {plan.line}: {space.game.text(space.code(plan.guess))} {words}")

    def _branches(self, plan: Plan, position: Position) -> dict[int, int]:
        branches = {}
        for part in _parts(position, plan.guess):
            written, then = plan.situations.get(part.score) or (part.size, None)
            if written != part.size:
                answer = position.game.scoring.text(part.score)
                leaves = f"with the answer {answer} leaves {part.size}"
                self._remark(plan, f"{leaves}, and the text says {written}")
            if part.size > 1 and (then or part.is_true):
                node = self._node(then, position.with_spare(part.spare))
                if node is not None:
                    branches[self._numbers[part.score]] = node
        return branches
