"""A board as CNF: the feedback's equations, with every sum as a totalizer.

A number is kept in unary, as literals of which the k-th is true exactly when it is k or more. A
term of an equation is such a number: min(n, a symbol's count), for one, is at_least[symbol, 1..n].
To take a number away is to add its literals negated, and so every equation is a plain count.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from cpmind.model.cnf import Clause, Cnf, Group
from cpmind.model.conditions import Conditions, codes_to_list
from cpmind.model.formulation import Formulation, Guarded
from cpmind.model.open_cnf import OpenCnf
from cpmind.model.settings import EngineSettings
from cpmind.rules import Clue, Code
from cpmind.rules.equations import AtLeast, Copies, Equation, OneOf, Peg, Term

_CODES_A_STEP = 4096

Unary = Sequence[int]
"""A number as literals, of which the k-th is true exactly when the number is k or more."""


class Count(NamedTuple):
    """An equation in unary: these numbers add up to the value."""

    addends: list[Unary]
    value: int

    @property
    def literals(self) -> list[int]:
        return list(itertools.chain(*self.addends))


class BoardClauses(OpenCnf):
    """A board's clauses, as a user adds to them."""

    def __init__(self, cnf: Cnf) -> None:
        self._cnf = cnf

    def exactly(self, literals: Iterable[int], number: int) -> None:
        self.at_most(literals := self._literals(literals), number)
        self.at_least(literals, number)

    def count(self, literals: Iterable[int]) -> list[int]:
        """Return literals of which the k-th is true exactly when k or more of these are."""
        return self._cnf.count(literals := self._literals(literals), len(literals))

    @contextmanager
    def unless(self, literal: int) -> Iterator[None]:
        """Let the clauses that a block adds hold only where the literal is false."""
        (literal,), clauses, start = self._literals([literal]), self._cnf.clauses, len(self.clauses)
        yield
        clauses[start:] = [(*clause, literal) for clause in clauses[start:]]


class BoardFormula(Formulation):
    """The built-in formulation, and the frame of a user's `own`, which then states the rows.

    `lies` counts the lies, up to one too many. Unless they are `limited`, nothing counts them, as
    MaxSAT is then to minimise them.
    """

    engine = "sat"
    peg: Group[tuple[int, str]]

    def __init__(
        self, conditions: Conditions, settings: EngineSettings, own: Guarded | None, limited: bool
    ) -> None:
        self._own = own
        self.game = game = conditions.game
        self._conditions, self._settings, self._limited = conditions, settings, limited
        # A one-way indicator can call a true row a lie, and so meet `min_lies` for nothing.
        self._reified = settings.cardinality == "reified" or conditions.min_lies > 0
        self.cnf = cnf = Cnf() if settings.cardinality == "reified" else Cnf(settings.cardinality)
        self.model = BoardClauses(cnf)
        self.peg = cnf.group("peg", "[place,symbol], the code has that symbol at that place")
        self.at_least = cnf.group("at_least", "[symbol,k], the code has k or more of that symbol")
        self.lie: Group[int] = cnf.group("lie", "[row], the row's score is not the true one")
        self._named: dict[str, Group[tuple[int, int]]] = {}
        self.lies: Unary = []
        self._lie: dict[int, int] = {}  # unlike a Group, it makes no variable for a wrong key
        self._places = range(1, game.pegs + 1)
        self._counts: dict[str, Unary] = {}
        self._pegs_counted: Unary = []
        self._truths: dict[Clue, int] = {}
        self._stated: dict[Clue, list[Equation]] = {}
        self._terms: dict[AtLeast | OneOf, int] = {}
        self._sums: dict[int, Unary] = {}  # by the id of a Sum, which a key of `_terms` keeps alive
        self._chosen: dict[Code, int] = {}
        self._slips: dict[Clue, tuple[int, list[int]]] = {}
        self.pegs = [[self.peg[place, symbol] for symbol in game.symbols] for place in self._places]
        self._true = cnf.variable()
        cnf.add(self._true)
        for literals, allows in zip(self.pegs, conditions.allowed, strict=True):
            cnf.exactly(literals, 1)
            cnf.extend((-peg,) for peg, allow in zip(literals, allows, strict=True) if not allow)
        self._table, self._distinct = self._table_steps(), self._distinct_steps()

    def steps(
        self, rows: Iterable[tuple[int, Clue, bool]], *, terms: bool = False
    ) -> Iterator[None]:
        """Have the formulation state rows, each a number, a clue and its trust.

        It pauses before each piece of work. The `terms` of equations are defined once needed.
        """
        game, own, scoring = self.game, self._own, self.game.scoring
        terms |= not own or self._conditions.min_lies > 0 or game.liar.slip_limit is not None
        for _ in self._distinct:  # `yield from` would close it when a limit ends this generator
            yield
        if terms and ((scoring.counts_symbols and not scoring.lists_codes) or not game.repeats):
            for symbol in game.symbols[len(self._counts) :]:
                yield
                self._add_count(symbol)
        for _ in self._table if game.code_list or (terms and scoring.lists_codes) else ():
            yield
        if own:
            own.start(game, self.model, self.peg, self._lie)
        for row, clue, trusted in rows:
            yield
            self._take_row(row, clue, trusted=trusted)

    def truth(self, clue: Clue) -> int:
        """Return a literal that is true exactly when the clue is."""
        if clue not in self._truths:
            self._truths[clue] = self._all_hold(self._equations(clue))
        return self._truths[clue]

    def unlike(self, clue: Clue) -> list[int]:
        """Return a clause that says: the true score is not this one."""
        scoring = self.game.scoring
        if scoring.ways == 1:
            return [-self.truth(clue)]
        return [-self._all_hold(scoring.faithful.equations(clue.guess, clue.score))]

    def differs(self, code: Iterable[int]) -> list[int]:
        """Return a clause that says: the code is not this one, given in symbol numbers."""
        pairs = zip(self.pegs, code, strict=True)
        return [-pegs[symbol] if symbol < len(pegs) else self._true for pegs, symbol in pairs]

    def require_min_lies(self, *, unless: Clause = ()) -> None:
        counted = (lie for row, lie in self.lie.items() if row <= self._conditions.counted_rows)
        self.cnf.at_least(counted, self._conditions.min_lies, unless=unless)

    def limit_slip(self, most: int, *, unless: Clause) -> None:
        slips = [self._slip(self._conditions.clues[row - 1]) for row in self.lie]
        certain = sum(least for least, _ in slips)
        further = (literal for _, literals in slips for literal in literals)
        self.cnf.at_most(further, most - certain, unless=unless)

    def _distinct_steps(self) -> Iterator[None]:
        for symbol in () if self.game.repeats else self.game.symbols:
            yield
            self.cnf.at_most([self.peg[place, symbol] for place in self._places], 1)

    def _add_count(self, symbol: str) -> None:
        """Define at_least[symbol, k]."""
        cnf, pegs = self.cnf, self.game.pegs
        column = [self.peg[place, symbol] for place in self._places]
        self._counts[symbol] = count = cnf.count(column, pegs if self.game.repeats else 1)
        self.at_least.update({(symbol, k): literal for k, literal in enumerate(count, 1)})
        cnf.extend((-more, fewer) for fewer, more in itertools.pairwise(count))
        if self._settings.redundant:
            self._pegs_counted = cnf.total(self._pegs_counted, count, pegs + 1)
            if symbol == self.game.symbols[-1]:
                cnf.extend((literal,) for literal in self._is(self._pegs_counted, pegs))

    def _table_steps(self) -> Iterator[None]:
        """A listed code implies its pegs, and a peg implies some listed code that has it."""
        supports = defaultdict(list)
        for number, code in enumerate(codes_to_list(self.game)):
            if number % _CODES_A_STEP == 0:
                yield
            chosen = self._chosen[code] = self.cnf.variable()
            for peg in map(self.peg.__getitem__, enumerate(code, 1)):
                self.cnf.add(-chosen, peg)
                supports[peg].append(chosen)
        self.cnf.extend((-peg, *supports[peg]) for peg in self.peg.values())

    def _take_row(self, row: int, clue: Clue, *, trusted: bool) -> None:
        cnf, most, liar = self.cnf, self.game.lies, self.game.liar
        lie = self._lie[row] = self.lie[row]
        if not self._own or self._conditions.min_lies:
            self.add_row(row, clue)
        for equation, within in liar.limits(self._equations(clue)) if liar.slip_limit else ():
            count = self._count(equation)
            cnf.at_most(count.literals, count.value + within)
            cnf.at_least(count.literals, count.value - within)
        if trusted:
            cnf.add(-lie)
        elif self._limited:
            self.lies = cnf.total(self.lies, [lie], most + 1)
            cnf.extend((-too_many,) for too_many in self.lies[most:])
        if self._own:
            self._own.add_row(row, clue)

    def add_row(self, row: int, clue: Clue) -> None:
        cnf, lie, equations = self.cnf, self.lie[row], self._equations(clue)
        if self._reified:
            truth = self.truth(clue)
            cnf.extend([(lie, truth), (-lie, -truth)])
        else:
            for count in map(self._count, equations):
                cnf.exactly(count.literals, count.value, unless=[lie])
        for _, term in itertools.chain(*(equation.sum.terms for equation in equations)):
            if isinstance(term, AtLeast) and term.name:
                if term.name not in self._named:
                    meaning = "[row,place], as the feedback defines it"
                    self._named[term.name] = cnf.group(term.name, meaning)
                self._named[term.name][row, term.index] = self._terms[term]

    def _equations(self, clue: Clue) -> list[Equation]:
        if clue not in self._stated:
            self._stated[clue] = self.game.scoring.equations(clue.guess, clue.score)
        return self._stated[clue]

    def _all_hold(self, equations: list[Equation]) -> int:
        literals = []
        for addends, value in map(self._count, equations):
            literals += self._is(self.cnf.sum(addends, max(value, 0) + 1), value)
        return self._all_of(literals)

    def _count(self, equation: Equation) -> Count:
        addends, value = list[Unary](), equation.value - equation.sum.constant
        for factor, term in equation.sum.terms:
            number = self._number(term)
            if factor < 0:
                number, value = [-it for it in reversed(number)], value - factor * len(number)
            if number:
                addends.append([literal for literal in number for _ in range(abs(factor))])
        return Count(addends, value)

    def _number(self, term: Term) -> Unary:
        if isinstance(term, Peg):
            return [self.peg.get(term, -self._true)]
        if isinstance(term, Copies):
            return self._counts.get(term.symbol, ())[: term.most]
        if term not in self._terms:
            self._terms[term] = (
                self._any_of([self._chosen[code] for code in term.codes])
                if isinstance(term, OneOf)
                else self._reaches(term)
            )
        return [self._terms[term]]

    def _reaches(self, term: AtLeast) -> int:
        count = self._count(Equation(term.sum, term.least))
        literals, least = count.literals, count.value
        if least == 1:
            return self._any_of(literals)
        if not 0 < least <= len(literals):
            return self._any_of([]) if least > 0 else self._all_of([])
        if len(known := self._sums.get(id(term.sum), ())) < least:
            cap = len(literals) if known else least  # asked twice, it is counted out
            known = self._sums[id(term.sum)] = self.cnf.sum(count.addends, cap)
        return known[least - 1]

    def _slip(self, clue: Clue) -> tuple[int, list[int]]:
        """Return the least slip of any code, and a literal that each further step of it implies."""
        if clue not in self._slips:
            counts = map(self._count, self.game.scoring.misses(self._equations(clue)))
            parts = [(self.cnf.sum(it.addends, len(it.literals)), it.value) for it in counts]
            least = max([0, *(value - len(number) for number, value in parts)])
            most = max([0, *(max(value, len(number) - value) for number, value in parts)])
            further = [self.cnf.variable() for _ in range(least, most)]
            for (number, value), (by, off) in itertools.product(parts, enumerate(further, least)):
                self.cnf.extend((-above, off) for above in number[value + by : value + by + 1])
                if value > by:
                    self.cnf.add(number[value - by - 1], off)
            self._slips[clue] = least, further
        return self._slips[clue]

    def _any_of(self, literals: Sequence[int]) -> int:
        return self._all_of([-literal for literal in literals], negated=True)

    def _all_of(self, literals: Sequence[int], *, negated: bool = False) -> int:
        """Return a new variable that is true exactly when all are, or if `negated`, when not."""
        variable = self.cnf.variable()
        every = -variable if negated else variable
        self.cnf.extend((-every, literal) for literal in literals)
        self.cnf.add(every, *(-literal for literal in literals))
        return variable

    def _is(self, number: Unary, value: int) -> list[int]:
        """Return literals that are all true exactly when the number has this value."""
        if not 0 <= value <= len(number):
            return [-self._true]
        return [*number[:value], *(-literal for literal in number[value : value + 1])]
