"""Doing one task with one engine. Each returns an answer that every engine must give alike."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from cpmind.advise.candidates import solution
from cpmind.advise.codebreakers import Codebreaker, next_guess
from cpmind.advise.rules import OwnRule, Rule
from cpmind.bench.boards import board_of, dice_of, honest, lie, secret_of
from cpmind.bench.grid import uses_engine
from cpmind.bench.instances import CONTENDERS, Instance, Job, digest_of
from cpmind.codes import auto
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.codes.lies import fewest_lies
from cpmind.errors import InputError, InternalError, LimitReached
from cpmind.model.settings import OWN, EngineSettings, engine_choice
from cpmind.rules import Board, Ending, Game
from cpmind.status import Status
from cpmind.strategy.decision import checked
from cpmind.strategy.engines import open_decider
from cpmind.strategy.options import Options
from cpmind.strategy.question import pose
from cpmind.support import Budget
from cpmind.support.budget import cpu_clock
from cpmind.support.plugins import load_function, names_function, setting_value, split_engine
from cpmind.support.ranges import choose

LYING_ROWS = 10  # in a whole game, the lies are among this many first answers
_DIGEST_RANGE = 1 << 64


def strategy_settings(label: str) -> Options:
    engine, given = split_engine(label, CONTENDERS)
    if unknown := given.keys() - {"without", "k", "workers", "solver"}:
        raise InputError(f"for the task {Job.EXISTS}, {engine} has no setting {min(unknown)}")
    engine += f":solver={given.pop('solver')}" if "solver" in given else ""
    without = given.pop("without", "").split("+")
    numbers = {name: setting_value(name, it, 1) for name, it in ({"workers": "1"} | given).items()}
    return Options(engine=engine, certify=False, without=without, **numbers)


class Trial:
    """One engine on one instance. `statistics` grows as it works, so a timeout keeps it.

    To make one loads the user's code, and refuses a wrong setting.
    """

    def __init__(self, instance: Instance, label: str) -> None:
        self.instance, self.statistics = instance, Counter[str]()
        self.used: dict[str, None] = {}
        """The engines that did the work, which is of interest for `auto`."""
        if instance.task is Job.EXISTS:
            self._options = replace(strategy_settings(label), ending=instance.ending)
            pose(Game(pegs=1), strategy_settings(label))
            return
        self._choice, rule = engine_choice(label, load=True), instance.rule or Rule.CONSISTENT
        self._rule: Rule | OwnRule
        self._rule = load_function(rule) if names_function(rule) else choose(Rule, rule)
        # The engines check each other, so none is audited.
        self._settings = EngineSettings(seed=instance.seed, audit=False, on_close=self._record)

    def load(self) -> None:
        """Do what is not timed: import the solver, load compiled kernels, read the board."""
        task, tiny = self.instance.task, Game(pegs=2, symbols="12", lies=1)
        if task is Job.EXISTS:
            for engine in {str(self._options.engine)} - {"auto"} or Job.EXISTS.engines:
                Trial(Instance(task, tiny, ending="certain"), engine).answer(Budget())
            return
        self._board = Board(self.instance.rules) if task is Job.BUILD else board_of(self.instance)
        engines = {self._choice.engine.replace(OWN, "enum")}
        if engines == {"auto"}:
            engines = {"enum", "sat", auto.choose_engine(self._board, auto.Purpose.FIND)}
        for engine in engines:
            open_engine(Board(tiny), engine).close()
        if self._rule in (Rule.OPTIMAL, Rule.AVERAGE):
            warm = Instance(task, Game(pegs=3, colors=4), rule=self.instance.rule)
            Trial(warm, "auto").answer(Budget())

    def answer(self, budget: Budget) -> str:
        """Raises LimitReached, InputError if the engine refuses, InternalError if it is wrong."""
        task = Job.ONE if self.instance.task is Job.NONE else self.instance.task
        do: Callable[[Budget], str] = getattr(self, f"_{task}")
        return do(budget)

    def _one(self, budget: Budget) -> str:
        with self._engine(budget, auto.Purpose.FIND) as engine:
            return self._planted(engine.find(budget) is not None, "found")

    def _all(self, budget: Budget) -> str:
        """The digest is a sum, so it depends on no order and needs no list."""
        count = digest = 0
        with (
            self._engine(budget, auto.Purpose.LIST) as engine,
            closing(engine.codes(budget)) as codes,
        ):
            for code in codes:
                count += 1
                digest += int(digest_of(" ".join(code)), 16)
        return self._planted(count > 0, f"{count} codes, digest {digest % _DIGEST_RANGE:016x}")

    def _count(self, budget: Budget) -> str:
        with self._engine(budget, auto.Purpose.LIST) as engine:
            count = engine.count(budget)
        return self._planted(count > 0, f"{count} codes")

    def _fewest(self, budget: Budget) -> str:
        lies = fewest_lies(self._board, budget, self._choice, self._settings)
        return self._planted(lies is not None, f"{lies} lies")

    def _build(self, budget: Budget) -> str:
        with cpu_clock(self.statistics, "build_seconds"):
            board = board_of(self.instance)
        with open_engine(board, self._choice, replace(self._settings, lazy_rows=False)) as engine:
            engine.build(budget)
        return f"{len(board.clues)} rows"

    def _game(self, budget: Budget) -> str:
        """Every lie is told, unless the game is over before its row."""
        game, ending = self.instance.rules, Ending(self.instance.ending or Ending.HIT)
        secret, dice = secret_of(self.instance), dice_of(self.instance, "lies")
        lying = dice.sample(range(max(LYING_ROWS, game.lies)), game.lies)
        engine = self._choice if uses_engine(self.instance) else None
        how: dict[str, Any] = {"seed": self.instance.seed, "settings": self._settings}
        breaker = Codebreaker(game, rule=self._rule, ending=ending, engine=engine, **how)
        candidates = breaker.candidates if self.instance.rule else breaker.solver
        board = Board(game, ending=ending)
        try:
            while (found := solution(candidates, board, budget)) is None:
                guess = next_guess(breaker, board, budget)
                lies = len(board.clues) in lying and guess != secret
                score = lie(game, secret, guess, dice) if lies else honest(board, secret, guess, 0)
                board = board.with_clue(guess, score)
                self.statistics.update(guesses=1, lies_told=lies)
        except InputError as error:
            raise InternalError(str(error)) if breaker.own else error from None
        finally:
            if breaker.solver.engine is not None:
                breaker.solver.engine.close()
        if tuple(found) != secret:
            raise InternalError(f"the game ended on {game.text(found)}, which is not the secret")
        return game.text(found)

    def _exists(self, budget: Budget) -> str:
        """Refute each depth in turn until one has a strategy, which is checked."""
        with ExitStack() as stack:
            with cpu_clock(self.statistics, "build_seconds"):
                question = pose(self.instance.rules, self._options)
                engine = stack.enter_context(open_decider(question, budget))
            try:
                for depth in itertools.count():
                    decision = engine.decide(depth, budget)
                    if decision.status is Status.UNKNOWN:
                        raise LimitReached(decision.reason)
                    if decision.status is Status.YES:
                        break
            finally:
                self._record(engine.name, engine.work())
            with cpu_clock(self.statistics, "check_seconds"):
                checked(decision, depth, budget)
        return f"depth {depth}"

    def _engine(self, budget: Budget, task: auto.Purpose) -> Engine:
        if "lies" in (board := self._board).assumed:
            lies = fewest_lies(board, budget, self._choice, self._settings)
            board = board.with_lies(lies or board.min_lies)
        return open_engine(board, self._choice, self._settings, task=task)

    def _record(self, engine: str, statistics: Mapping[str, float]) -> None:
        self.used[engine] = None
        self.statistics.update(statistics)

    def _planted(self, found: bool, answer: str) -> str:
        """If a seeded board fits its secret, "none" is wrong even if all engines say it."""
        seeded = self.instance.file is None
        if not found and seeded and self._board.is_consistent(secret_of(self.instance)):
            raise InternalError("the engine found no code, and the secret fits the board")
        return answer if found else "none"
