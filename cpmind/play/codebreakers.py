"""Who makes the guesses: one of the rules, applied to a board as it stands."""

import random
from dataclasses import dataclass, replace

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate
from cpmind.consistent.engine import ENGINES, MAX_SEED, Settings
from cpmind.errors import InputError
from cpmind.game import Code, CodeLike, Ending, Game, check_range, choose
from cpmind.play.candidates import Listed, Solved
from cpmind.play.certified import Certified, follow_board, start_of
from cpmind.play.rules import RULES
from cpmind.strategy.greedy.choice import Choice
from cpmind.strategy.greedy.position import Position, can_list

_MAX_REMEMBERED = 20_000


@dataclass(frozen=True)
class Decision:
    """A guess, the rule that chose it, and the plan that goes on from it, if there is one."""

    guess: Code
    rule: str
    plan: Choice | Certified | None = None


class Codebreaker:
    """It takes any board of its game, and is quickest when each board extends the last.

    A `certificate` is trusted: check it first. `first` is played on an empty board.
    """

    def __init__(
        self,
        game: Game,
        *,
        rule: str | None = None,
        ending: str = Ending.CERTAIN,
        engine: str | None = None,
        seed: int | None = None,
        certificate: Certificate | None = None,
        candidates_only: bool = False,
        first: CodeLike | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.game, self.ending = game, choose(Ending, ending)
        self.rule = _rule(game, rule, engine, certificate)
        self.candidates_only = candidates_only
        self.first = None if first is None else game.code(first)
        seed, hit = _seed(seed, self.rule), self.ending is Ending.HIT
        default_engine = "cpsat" if self.rule == "consistent" else "sat"
        settings = replace(settings or Settings(), seed=seed)
        self.solver = Solved(hit, engine or default_engine, settings)
        self.candidates = Listed(hit) if can_list(game) else self.solver
        greedy = "auto" if self.rule in ("certified", "consistent") else self.rule
        self._choice = Choice(greedy, candidates_only or not can_list(game), seed)
        self._start = self._cursor(certificate, bent=candidates_only or first is not None)
        self._guesses: dict[Board, Code | None] = {}

    @property
    def bound(self) -> int | None:
        """The most guesses that a game takes, where a certificate proves it."""
        return None if self._start is None else self._start.left

    def guess(self, board: Board, budget: Budget) -> Code | None:
        """Return the next guess, or None if no candidate is left. A board keeps its guess."""
        if board not in self._guesses:
            decision = self.decide(board, budget)
            if len(self._guesses) >= _MAX_REMEMBERED:
                self._guesses.clear()
            self._guesses[board] = None if decision is None else decision.guess
        return self._guesses[board]

    def decide(self, board: Board, budget: Budget) -> Decision | None:
        if self.first is not None and not board.clues:
            return Decision(self.first, self.rule)
        if self.rule == "consistent":
            guess = self.solver.next_guess(board, budget)
            return None if guess is None else Decision(guess, self.rule)
        position = self.candidates.position(board, budget)
        if not position:
            return None
        plan = self.plan(board)
        guess = position.every.code(plan.guess(position, budget))
        return Decision(guess, _name(plan, position), plan)

    def plan(self, board: Board) -> Choice | Certified:
        """Off its certificate, as after a mended row, `certified` plays as `auto` does."""
        if self._start is None:
            return self._choice
        endgame = self._choice if self.rule == "auto" else None
        return follow_board(self._start, board, endgame) or self._choice

    def _cursor(self, certificate: Certificate | None, *, bent: bool) -> Cursor | None:
        if self.rule == "certified" and bent:
            raise InputError("a certificate names its own guesses, so they cannot be restricted")
        if self.rule not in ("certified", "auto") or bent:
            return None
        start = start_of(self.game, self.ending, certificate)
        if start is None and self.rule == "certified":
            raise InputError(
                f"cpmind has no certificate for {self.game} under {self.ending}: make one with "
                "`cpmind exists --certificate FILE`, or choose another rule"
            )
        return start


def _rule(game: Game, rule: str | None, engine: str | None, certificate: Certificate | None) -> str:
    """With no rule named, a certificate or an engine says which is meant."""
    idle_engine = engine is not None and can_list(game)
    if rule is None:
        rule = "certified" if certificate else "consistent" if idle_engine else "auto"
    if rule not in RULES:
        raise InputError(f"the rule must be one of {', '.join(RULES)}, not {rule!r}")
    if engine not in (None, *ENGINES):
        raise InputError(f"the engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    if certificate is not None and rule != "certified":
        raise InputError(f"a certificate is for the rule certified, not for {rule}")
    if idle_engine and rule != "consistent":
        raise InputError(f"in {game} the rule {rule} uses no engine; the rule consistent does")
    return rule


def _seed(seed: int | None, rule: str) -> int:
    if seed is None:
        return random.randint(0, MAX_SEED) if rule == "random" else 0
    check_range("the seed", seed, 0, MAX_SEED)
    return seed


def _name(plan: Choice | Certified, position: Position) -> str:
    return "certified" if isinstance(plan, Certified) else plan.rule_for(position)
