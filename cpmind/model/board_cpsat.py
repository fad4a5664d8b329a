"""A board as a CP-SAT model: the reference formulation. models/README.md has its mathematics.

peg[place, symbol]      the code has that symbol at that place
at_least[symbol, k]     the code holds that symbol k times or more
lie[row]                the row's score is not the true one

The feedback turns a clue into equations, which all hold exactly when the clue is true. This module
translates their terms, and knows no feedback by name.
"""

import itertools
from collections import ChainMap, defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpmind.model.conditions import Conditions, codes_to_list
from cpmind.model.formulation import FaultyFormulation, Formulation, Guarded
from cpmind.model.settings import EngineSettings
from cpmind.rules import Clue, Code
from cpmind.rules.equations import AtLeast, Copies, Equation, OneOf, Peg, Secret, Sum, Term
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.space.codes import listed_codes
from cpmind.support import Budget


class BoardModel(Formulation):
    """The built-in formulation, in which each code is exactly one solution.

    It is also the frame of a user's `own`, which then states the rows. All else is stated here.
    A method that takes a `model` can add to a copy of this one, for one question.
    """

    engine = "cpsat"
    model: CpModel

    def __init__(
        self, conditions: Conditions, settings: EngineSettings, own: Guarded | None
    ) -> None:
        self._conditions, self._settings, self._own = conditions, settings, own
        self.game = game = conditions.game
        self._places = range(1, game.pegs + 1)
        self.model = model = CpModel()
        self.peg = {
            (place, symbol): model.new_int_var(0, int(allow), f"peg[{place},{symbol}]")
            for place, allows in zip(self._places, conditions.allowed, strict=True)
            for symbol, allow in zip(game.symbols, allows, strict=True)
        }
        self.lie: dict[int, IntVar] = {}
        self._doubted: dict[int, Clue] = {}
        self._terms: dict[AtLeast | OneOf, IntVar] = {}
        self._chosen: dict[Code, IntVar] = {}
        self._capped: dict[str, list[LinearExpr]] = {}
        for place in self._places:
            model.add_exactly_one(self._choices(place))
        for symbol in () if game.repeats else game.symbols:
            model.add_at_most_one(self._column(symbol))
        if own is None or conditions.min_lies or game.liar.slip_limit is not None:
            self.start()
        if game.code_list is not None and not self._chosen:
            self._add_table()

    def start(self) -> None:
        """Define the terms of the feedback's equations. A second call adds nothing."""
        if self.game.scoring.lists_codes:
            self._add_choices()
        elif self.game.scoring.counts_symbols:
            self.add_counts()

    def add_row(self, row: int, clue: Clue) -> None:
        if row in self._doubted:
            self.lie_indicator(self.model, self.equations(clue), row)
        else:
            self.require(self.model, self.equations(clue), row)

    def take_rows(self, rows: Iterable[tuple[int, Clue, bool]], budget: Budget) -> None:
        """Have the formulation state rows, each a number, a clue and its trust."""
        model, own, liar = self.model, self._own, self.game.liar
        if own:
            own.start(self.game, model, self.peg, self.lie)
        for row, clue, trusted in rows:
            budget.check()
            if self.game.lies and not trusted:
                self._doubted[row] = clue
            self.lie[row] = model.new_int_var(0, int(row in self._doubted), f"lie[{row}]")
            # A one-way indicator can call a true row a lie, and so meet `min_lies` for nothing.
            if not own or self._conditions.min_lies:
                self.add_row(row, clue)
            if row in self._doubted and liar.slip_limit is not None:
                for (total, value), by in liar.limits(self.equations(clue)):
                    expression = self.expression(model, total)
                    model.add_linear_constraint(expression, value - by, value + by)
            if own:
                own.add_row(row, clue)
        if own and model.has_objective():
            raise FaultyFormulation.of(own.label, "has an objective, which would hide codes")

    def expression(self, model: CpModel, total: Sum, row: int | None = None) -> LinearExpr:
        """Translate a sum. Terms that have a name get it from the `row`."""
        known = self._terms if model is self.model else ChainMap({}, self._terms)

        def translated(total: Sum) -> LinearExpr:
            terms = [(times, it) for times, term in total.terms if (it := number(term)) is not None]
            factors, numbers = zip(*terms, strict=True) if terms else ((), ())
            expression = LinearExpr.weighted_sum(numbers, factors)
            return expression + total.constant if total.constant else expression

        def number(term: Term) -> LinearExpr | None:
            """A hole, and a symbol that the game lacks, count for nothing."""
            if isinstance(term, Peg):
                return self.peg.get(term)
            if isinstance(term, Copies):
                return next(reversed(self._capped.get(term.symbol, [])[: term.most]), None)
            if term not in known:
                known[term] = defined(term)
            return known[term]

        def defined(term: AtLeast | OneOf) -> IntVar:
            if isinstance(term, OneOf):
                holds = model.new_bool_var("")
                model.add(LinearExpr.sum([self._chosen[code] for code in term.codes]) == holds)
                return holds
            name = f"{term.name}[{row},{term.index}]" if term.name and row else ""
            holds, expression = model.new_bool_var(name), translated(term.sum)
            model.add(expression >= term.least).only_enforce_if(holds)
            model.add(expression < term.least).only_enforce_if(~holds)
            return holds

        return translated(total)

    def equations(self, clue: Clue) -> list[Equation]:
        return self.game.scoring.equations(clue.guess, clue.score)

    def require(self, model: CpModel, equations: list[Equation], row: int | None = None) -> None:
        for total, value in equations:
            model.add(self.expression(model, total, row) == value)

    def lie_indicator(
        self, model: CpModel, equations: list[Equation], row: int | None = None
    ) -> IntVar:
        """Return a literal that is true exactly when one of the equations fails."""
        each = []
        for total, value in equations:
            expression = self.expression(model, total, row)
            each.append(holds := model.new_bool_var(""))
            model.add(expression == value).only_enforce_if(holds)
            model.add(expression != value).only_enforce_if(~holds)
        lie = model.new_bool_var("") if row is None else self.lie[row]
        model.add_bool_and(each).only_enforce_if(~lie)
        model.add_bool_or([~holds for holds in each]).only_enforce_if(lie)
        return lie

    def unlike(self, model: CpModel, clue: Clue) -> IntVar:
        """Return a literal that says: the true score is not this one."""
        faithful = self.game.scoring.faithful
        return self.lie_indicator(model, faithful.equations(clue.guess, clue.score))

    def limit_lies(self, model: CpModel, most: int) -> None:
        model.add(LinearExpr.sum(list(self.lie.values())) <= most)
        if least := self._conditions.min_lies:
            counted = [lie for row, lie in self.lie.items() if row <= self._conditions.counted_rows]
            model.add(LinearExpr.sum(counted) >= least)

    def slip(self, model: CpModel) -> LinearExpr:
        """Return the sum of the rows' slips."""
        slips = []
        for row, clue in self._doubted.items():
            slips.append(slip := model.new_int_var(0, 2 * MAX_COUNT, f"slip[{row}]"))
            parts = self.game.scoring.misses(self.equations(clue))
            misses = [self.expression(model, total) - value for total, value in parts]
            model.add_max_equality(slip, [0, *misses, *(-miss for miss in misses)])
            model.add(slip >= self.lie[row])  # redundant, and the bound that proves an optimum
        return LinearExpr.sum(slips)

    def exclude(self, model: CpModel, code: Iterable[int]) -> None:
        symbols = self.game.symbols
        guess = tuple(symbols[number] if number < len(symbols) else "" for number in code)
        model.add(self.expression(model, Secret(len(guess)).exact(guess)) < len(guess))

    def symbol_numbers(self) -> list[LinearExpr]:
        """Return, for each place, the number of its symbol."""
        numbers = range(len(self.game.symbols))
        return [LinearExpr.weighted_sum(self._choices(place), numbers) for place in self._places]

    def add_counts(self) -> None:
        """Let `_capped[symbol][n - 1]` be the smaller of n and the symbol's count."""
        if self._capped:
            return
        most = self.game.pegs if self.game.repeats else 1
        capped = self._by_min if self._settings.counts == "min" else self._by_order
        self._capped = {symbol: capped(symbol, most) for symbol in self.game.symbols}
        if self._settings.redundant:
            counts = [capped[-1] for capped in self._capped.values()]
            self.model.add(LinearExpr.sum(counts) == self.game.pegs)

    def _by_order(self, symbol: str, most: int) -> list[LinearExpr]:
        at_least = [self.model.new_bool_var(f"at_least[{symbol},{k + 1}]") for k in range(most)]
        for fewer, more in itertools.pairwise(at_least):
            self.model.add_implication(more, fewer)
        self.model.add(LinearExpr.sum(at_least) == LinearExpr.sum(self._column(symbol)))
        return [LinearExpr.sum(at_least[:n]) for n in range(1, most + 1)]

    def _by_min(self, symbol: str, most: int) -> list[LinearExpr]:
        *capped, count = (self.model.new_int_var(0, n + 1, "") for n in range(most))
        self.model.add(count == LinearExpr.sum(self._column(symbol)))
        for n, smaller in enumerate(capped, 1):
            self.model.add_min_equality(smaller, [count, n])
        return [*capped, count]

    def _add_table(self) -> None:
        """The code is one of the list."""
        model, last = self.model, len(self.game.symbols) - 1
        code = [model.new_int_var(0, last, f"symbol[{place}]") for place in self._places]
        for place, symbol in enumerate(code, 1):
            model.add_map_domain(symbol, self._choices(place))
        model.add_allowed_assignments(code, listed_codes(self.game).tolist())

    def _add_choices(self) -> None:
        """Give each code a literal, and let a peg be the sum of those of the codes that have it."""
        if self._chosen:
            return
        having = defaultdict(list)
        for code in codes_to_list(self.game):
            chosen = self._chosen[code] = self.model.new_bool_var("")
            for peg in enumerate(code, 1):
                having[peg].append(chosen)
        for peg, literal in self.peg.items():
            self.model.add(LinearExpr.sum(having[peg]) == literal)

    def _choices(self, place: int) -> list[IntVar]:
        return [self.peg[place, symbol] for symbol in self.game.symbols]

    def _column(self, symbol: str) -> list[IntVar]:
        return [self.peg[place, symbol] for place in self._places]
