"""The formula of a strategy, opened to constraints of one's own."""

from collections.abc import Callable, Iterable

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.model import Certificate
from cpmind.checker.verify import verify_certificate
from cpmind.errors import InputError
from cpmind.model.open_cnf import OpenCnf
from cpmind.model.sat_solver import SatSolver, solver_named
from cpmind.rules import Board, Game
from cpmind.status import Status
from cpmind.strategy.decision import Decision, checked
from cpmind.strategy.export import Exported, formula_start
from cpmind.strategy.options import ALL
from cpmind.strategy.sat.engine import TOP_DOWN
from cpmind.strategy.sat.formula import TREE_TECHNIQUES
from cpmind.support import Budget, StrPath, check_type, quoted


class StrategyModel(OpenCnf):
    """The CNF for "`depth` guesses always suffice", open to constraints of your own.

    Its variables are `guess[node, guess]`, `says[node, code, answer]` and `alive[node, code, s]`,
    all by their text. `nodes` are where a guess is made: "root", and then the answers so far, as in
    "1A0B/0A2B". `techniques` are some of docs/sat.md, or "all". By default they are those that
    leave every strategy a model, and every variable its exact meaning.
    """

    def __init__(
        self,
        game: Game | Board,
        *,
        depth: int,
        ending: str | None = None,
        techniques: Iterable[str] = ("pair", "translation", "pigeonhole", "support", "closing"),
        time_limit: float | None = None,
    ) -> None:
        budget = Budget.of(time_limit)
        check_type("techniques", techniques, Iterable)
        text = techniques if isinstance(techniques, str) else " ".join(map(str, techniques))
        names = set(text.lower().replace(",", " ").split())
        for name in sorted(names - {ALL, *TREE_TECHNIQUES}):
            known = ", ".join(TREE_TECHNIQUES)
            raise InputError(f"{quoted(name)} is not one of the formula's techniques: {known}")
        without = frozenset(() if ALL in names else set(TREE_TECHNIQUES) - names)
        self._question = Exported(
            formula_start(game, ending, False, budget), depth, without=without
        )
        self._tree = tree = self._question.tree()
        self.nodes = [node.name for node in tree.expand_all(budget) if node.rounds > 0]
        self._cnf = tree.cnf
        self.guess, self.says, self.alive = dict(tree.guess), dict(tree.says), dict(tree.alive)

    def solve(
        self, *, solver: str | None = None, time_limit: float | None = None
    ) -> Certificate | None:
        """Return a checked strategy, or None if none meets the constraints, on the solver's word.

        `solver` is one of python-sat's. Raises LimitReached if the time runs out.
        """
        budget = Budget.of(time_limit)
        with SatSolver(self._cnf, solver=solver_named(solver), options=TOP_DOWN) as sat:
            if sat.solve(budget) is Status.NO:
                return None
            found = Decision(Status.YES, self._decoded(sat.value, budget))
        return checked(found, self._question.depth, budget).certificate

    def decode(self, model: Iterable[int]) -> Certificate:
        """Return the checked strategy of another solver's model, or else raise InputError."""
        certificate = self._decoded(set(self._literals(model)).__contains__, Budget())
        if not (verdict := verify_certificate(certificate, Budget())).valid:
            raise InputError(f"the model is no strategy: {verdict.reason}")
        return certificate

    def write_dimacs(self, path: StrPath) -> None:
        """Write a DIMACS file, whose models `cpmind export certificate` reads back."""
        self._cnf.write_dimacs(path, self._question.comments())

    def _decoded(self, is_true: Callable[[int], bool], budget: Budget) -> Certificate:
        position, question = self._tree.position, self._question
        builder = StrategyBuilder(position.space.answers)
        self._tree.branches.play_out(self._tree.played(is_true), builder, budget, untrue=True)
        board = question.start.board
        return Certificate(board.game, position.ending, question.depth, builder.build(), board)
