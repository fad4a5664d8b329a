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
from cpmind.model.settings import EngineSettings
from cpmind.rules import Clue, Code
from cpmind.rules.equations import AtLeast, Copies, Equation, OneOf, Peg, Secret, Sum, Term
from cpmind.rules.feedback.scoring import MAX_COUNT
from cpmind.space.rows import listed_codes


class BoardModel:
    """Every variable is a function of the code, so each code is exactly one solution.

    A method that takes a `model` can add to a copy of this one, for one question.
    """

    def __init__(self, conditions: Conditions, settings: EngineSettings) -> None:
        self._conditions, self._settings = conditions, settings
        self._game = game = conditions.game
        self._places = range(1, game.pegs + 1)
        self.model = model = CpModel()
        self.peg = {
            (place, symbol): model.new_int_var(0, int(allow), f"peg[{place},{symbol}]")
            for place, allows in zip(self._places, conditions.allowed, strict=True)
            for symbol, allow in zip(game.symbols, allows, strict=True)
        }
        self.lie: dict[int, IntVar] = {}
        self._equations: dict[int, list[Equation]] = {}
        self._terms: dict[AtLeast | OneOf, IntVar] = {}
        self._chosen: dict[Code, IntVar] = {}
        self._capped: dict[str, list[LinearExpr]] = {}
        for place in self._places:
            model.add_exactly_one(self._choices(place))
        for symbol in () if game.repeats else game.symbols:
            model.add_at_most_one(self._column(symbol))
        if game.scoring.lists_codes:
            self._add_choices()
        elif game.scoring.counts_symbols:
            self.add_counts()
        if game.code_list is not None and not self._chosen:
            self._add_table()

    def expression(self, model: CpModel, total: Sum, row: int | None = None) -> LinearExpr:
        """Translate a sum. Terms that have a name get it from the `row`."""
        known = self._terms if model is self.model else ChainMap({}, self._terms)

        def translated(total: Sum) -> LinearExpr:
            terms = [
                (factor, it) for factor, term in total.terms if (it := number(term)) is not None
            ]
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
            holds = model.new_bool_var(
                f"{term.name}[{row},{term.index}]" if term.name and row else ""
            )
            expression = translated(term.sum)
            model.add(expression >= term.least).only_enforce_if(holds)
            model.add(expression < term.least).only_enforce_if(~holds)
            return holds

        return translated(total)

    def equations(self, clue: Clue) -> list[Equation]:
        return self._game.scoring.equations(clue.guess, clue.score)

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
        lie = model.new_bool_var("" if row is None else f"lie[{row}]")
        model.add_bool_and(each).only_enforce_if(~lie)
        model.add_bool_or([~holds for holds in each]).only_enforce_if(lie)
        return lie

    def unlike(self, model: CpModel, clue: Clue) -> IntVar:
        """Return a literal that says: the true score is not this one."""
        return self.lie_indicator(
            model, self._game.scoring.faithful.equations(clue.guess, clue.score)
        )

    def add_row(self, row: int, clue: Clue, *, trusted: bool) -> None:
        model, equations = self.model, self.equations(clue)
        if trusted or self._game.lies == 0:
            self.require(model, equations, row)
            self.lie[row] = model.new_int_var(0, 0, f"lie[{row}]")
            return
        self.lie[row] = self.lie_indicator(model, equations, row)
        self._equations[row] = equations
        for (total, value), within in self._game.liar.limits(equations):
            model.add_linear_constraint(
                self.expression(model, total), value - within, value + within
            )

    def limit_lies(self, model: CpModel, most: int) -> None:
        model.add(LinearExpr.sum(list(self.lie.values())) <= most)
        if least := self._conditions.min_lies:
            counted = [lie for row, lie in self.lie.items() if row <= self._conditions.counted_rows]
            model.add(LinearExpr.sum(counted) >= least)

    def slip(self, model: CpModel) -> LinearExpr:
        """Return the sum of the rows' slips."""
        slips = []
        for row, equations in self._equations.items():
            slips.append(slip := model.new_int_var(0, 2 * MAX_COUNT, f"slip[{row}]"))
            parts = self._game.scoring.misses(equations)
            misses = [self.expression(model, total) - value for total, value in parts]
            model.add_max_equality(slip, [0, *misses, *(-miss for miss in misses)])
            model.add(slip >= self.lie[row])  # redundant, and the bound that proves an optimum
        return LinearExpr.sum(slips)

    def exclude(self, model: CpModel, code: Iterable[int]) -> None:
        symbols = self._game.symbols
        guess = tuple(symbols[number] if number < len(symbols) else "" for number in code)
        model.add(self.expression(model, Secret(len(guess)).exact(guess)) < len(guess))

    def symbol_numbers(self) -> list[LinearExpr]:
        """Return, for each place, the number of its symbol."""
        numbers = range(len(self._game.symbols))
        return [LinearExpr.weighted_sum(self._choices(place), numbers) for place in self._places]

    def add_counts(self) -> None:
        """Let `_capped[symbol][n - 1]` be the smaller of n and the symbol's count."""
        if self._capped:
            return
        most = self._game.pegs if self._game.repeats else 1
        capped = self._by_min if self._settings.counts == "min" else self._by_order
        self._capped = {symbol: capped(symbol, most) for symbol in self._game.symbols}
        if self._settings.redundant:
            counts = [capped[-1] for capped in self._capped.values()]
            self.model.add(LinearExpr.sum(counts) == self._game.pegs)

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
        model, last = self.model, len(self._game.symbols) - 1
        code = [model.new_int_var(0, last, f"symbol[{place}]") for place in self._places]
        for place, symbol in enumerate(code, 1):
            model.add_map_domain(symbol, self._choices(place))
        model.add_allowed_assignments(code, listed_codes(self._game).tolist())

    def _add_choices(self) -> None:
        """Give each code a literal, and let a peg be the sum of those of the codes that have it."""
        having = defaultdict(list)
        for code in codes_to_list(self._game):
            chosen = self._chosen[code] = self.model.new_bool_var("")
            for peg in enumerate(code, 1):
                having[peg].append(chosen)
        for peg, literal in self.peg.items():
            self.model.add(LinearExpr.sum(having[peg]) == literal)

    def _choices(self, place: int) -> list[IntVar]:
        return [self.peg[place, symbol] for symbol in self._game.symbols]

    def _column(self, symbol: str) -> list[IntVar]:
        return [self.peg[place, symbol] for place in self._places]
