"""Doing one task with one engine. Each returns an answer that every engine must give alike."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace

from cpmind.advise.candidates import solution
from cpmind.advise.codebreakers import Codebreaker, next_guess
from cpmind.bench.boards import dice_of, honest, lie, secret_of
from cpmind.bench.instances import Contender, Instance, Job, digest_of
from cpmind.bench.own import OwnSolver
from cpmind.bench.settings import board_settings, strategy_settings
from cpmind.codes import auto
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.codes.lies import fewest_lies, with_fewest_lies
from cpmind.errors import InternalError, LimitReached
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board, Code, Ending, Game
from cpmind.status import Status
from cpmind.strategy.decision import checked
from cpmind.strategy.engines import open_decider
from cpmind.strategy.question import pose
from cpmind.support import Budget
from cpmind.support.budget import cpu_clock
from cpmind.support.plugins import load_function
from cpmind.text.board import parse_board

LYING_ROWS = 10  # in a whole game, the lies are among this many first answers
_DIGEST_RANGE = 1 << 64


@dataclass
class Trial:
    """One contender on one instance. `statistics` grows as it works, so a timeout keeps it."""

    instance: Instance
    contender: Contender
    statistics: Counter[str] = field(default_factory=Counter)
    used: dict[str, None] = field(default_factory=dict)
    """The engines that did the work, which is of interest for `auto`."""
    _own: OwnSolver | None = None

    def load(self) -> None:
        """Do what is not timed: import the solver, load compiled kernels, read the board."""
        if self.instance.task is Job.EXISTS:
            for engine in {self.contender.engine} - {"auto"} or Job.EXISTS.engines:
                tiny = Instance(Job.EXISTS, Game(pegs=2, symbols="12", lies=1), ending="certain")
                Trial(tiny, Contender(engine, {})).answer(Budget())
            return
        text = None if self.instance.task is Job.BUILD else self.instance.text
        self._board = Board(self.instance.rules) if text is None else self._read()
        if self.contender.own:
            self._own = OwnSolver(load_function(self.contender.engine), self.statistics)
            return
        engines = {self.contender.engine}
        if engines == {"auto"}:
            engines = {"enum", "sat", auto.choose_engine(self._board, auto.Purpose.FIND)}
        for engine in engines:
            open_engine(Board(Game(pegs=1)), engine).close()

    def _read(self) -> Board:
        game = self.instance.rules
        own = {"feedback": game.feedback} if game.scoring.calls_user else {}
        return parse_board(self.instance.text or "", **own)

    def answer(self, budget: Budget) -> str:
        """Raises LimitReached, InputError if the engine refuses, InternalError if it is wrong."""
        tasks = {
            Job.ONE: self._one,
            Job.ALL: self._all,
            Job.COUNT: self._count,
            Job.FEWEST: self._fewest,
            Job.NONE: self._one,
            Job.BUILD: self._build,
            Job.GAME: self._game,
            Job.EXISTS: self._least_depth,
        }
        return tasks[self.instance.task](budget)

    def _one(self, budget: Budget) -> str:
        if self._own is not None:
            first = next(self._own.codes(self._board, budget), None)
            return self._planted(first is not None, "found")
        with self._engine(budget, auto.Purpose.FIND) as engine:
            return self._planted(engine.find(budget) is not None, "found")

    def _all(self, budget: Budget) -> str:
        """The digest is a sum, so it depends on no order and needs no list."""
        count = digest = 0
        with self._codes(budget) as codes:
            for code in codes:
                count += 1
                digest += int(digest_of(" ".join(code)), 16)
        return self._planted(count > 0, f"{count} codes, digest {digest % _DIGEST_RANGE:016x}")

    def _count(self, budget: Budget) -> str:
        if self._own is not None:
            count = sum(1 for _ in self._own.codes(self._board, budget))
        else:
            with self._engine(budget, auto.Purpose.LIST) as engine:
                count = engine.count(budget)
        return self._planted(count > 0, f"{count} codes")

    def _fewest(self, budget: Budget) -> str:
        if self._own is not None:
            lies = self._own.fewest_lies(self._board, budget)
        else:
            lies = fewest_lies(self._board, budget, self.contender.engine, self._settings())
        return self._planted(lies is not None, f"{lies} lies")

    def _build(self, budget: Budget) -> str:
        with cpu_clock(self.statistics, "build_seconds"):
            board = self._read()
        settings = replace(self._settings(), lazy_rows=False)
        with open_engine(board, self.contender.engine, settings) as engine:
            engine.build(budget)
        return f"{len(board.clues)} rows"

    def _game(self, budget: Budget) -> str:
        """Play consistent guesses. Every lie is told, unless the game is over before its row."""
        game, ending = self.instance.rules, Ending(self.instance.ending or Ending.HIT)
        secret, dice = secret_of(self.instance), dice_of(self.instance, "lies")
        lying = dice.sample(range(max(LYING_ROWS, game.lies)), game.lies)
        breaker = Codebreaker(
            game,
            rule="consistent",
            ending=ending,
            engine=self.contender.engine,
            seed=self.instance.seed,
            settings=self._settings(),
        )
        board = Board(game, ending=ending)
        try:
            while (found := solution(breaker.solver, board, budget)) is None:
                guess = next_guess(breaker, board, budget)
                lies = len(board.clues) in lying and guess != secret
                score = lie(game, secret, guess, dice) if lies else honest(board, secret, guess, 0)
                board = board.with_clue(guess, score)
                self.statistics.update(guesses=1, lies_told=lies)
        finally:
            if breaker.solver.engine is not None:
                breaker.solver.engine.close()
        if tuple(found) != secret:
            raise InternalError(f"the game ended on {game.text(found)}, which is not the secret")
        return game.text(found)

    def _least_depth(self, budget: Budget) -> str:
        """Refute each depth in turn until one has a strategy, which is checked."""
        settings = replace(strategy_settings(self.contender), ending=self.instance.ending)
        with ExitStack() as stack:
            with cpu_clock(self.statistics, "build_seconds"):
                question = pose(self.instance.rules, settings)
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

    @contextmanager
    def _codes(self, budget: Budget) -> Iterator[Iterator[Code]]:
        if self._own is not None:
            yield self._own.codes(self._board, budget)
            return
        with self._engine(budget, auto.Purpose.LIST) as engine, closing(engine.codes(budget)) as it:
            yield it

    def _engine(self, budget: Budget, task: auto.Purpose) -> Engine:
        name, settings = self.contender.engine, self._settings()
        board = with_fewest_lies(self._board, budget, name, settings)
        return open_engine(board, name, settings, task=task)

    def _settings(self) -> EngineSettings:
        settings = board_settings(self.contender)
        return replace(settings, seed=self.instance.seed, on_close=self._record)

    def _record(self, engine: str, statistics: Mapping[str, float]) -> None:
        self.used[engine] = None
        self.statistics.update(statistics)

    def _planted(self, found: bool, answer: str) -> str:
        """If a seeded board fits its secret, "none" is wrong even if all engines say it."""
        seeded = self.instance.file is None
        if not found and seeded and self._board.is_consistent(secret_of(self.instance)):
            raise InternalError("the engine found no code, and the secret fits the board")
        return answer if found else "none"
