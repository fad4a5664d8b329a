"""What a clue says about the secret, as equations that name no solver.

A feedback turns a guess and an answer into equations, which all hold exactly when the answer is
true. Each says that a sum has a value. The sums are over four kinds of term, and a formulation
needs only to translate those: model/board_cpsat.py does so for CP-SAT, model/board_cnf.py for CNF,
and `Sum.value_for` for one known code.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn, TypeAlias

from cpmind.rules.scores import Code
from cpmind.support import check_range

MAX_FACTOR = 1000  # CNF counts in unary


class Peg(NamedTuple):
    """1 if the secret has the symbol at the place, which counts from 1."""

    place: int
    symbol: str


class Copies(NamedTuple):
    """How often the secret holds the symbol, but no more than `most`."""

    symbol: str
    most: int


@dataclass(frozen=True, eq=False)
class AtLeast:
    """1 if a sum reaches `least`. A row's model gives it a variable `name[row, index]`, if any."""

    sum: "Sum"
    least: int
    name: str = ""
    index: int = 0


@dataclass(frozen=True, eq=False)
class OneOf:
    """1 if the secret is one of these."""

    codes: Sequence[Code]


Term: TypeAlias = Peg | Copies | AtLeast | OneOf


class Sum:
    """A whole number that depends on the secret: terms, each with a factor, and a constant.

    `+`, `-`, `*` and `%` give sums. `<`, `<=`, `>` and `>=` give a sum that is 1 where they hold
    and otherwise 0. `==` gives an Equation.
    """

    __slots__ = ("constant", "terms")

    def __init__(self, terms: Iterable[tuple[int, Term]] = (), constant: int = 0) -> None:
        self.terms, self.constant = tuple(terms), constant

    @classmethod
    def of(cls, terms: Iterable[Term]) -> "Sum":
        return cls([(1, term) for term in terms])

    @property
    def span(self) -> range:
        """It takes no value outside this range."""
        ends = [factor * (it.most if isinstance(it, Copies) else 1) for factor, it in self.terms]
        low = self.constant + sum(end for end in ends if end < 0)
        return range(low, low + sum(map(abs, ends)) + 1)

    def value_for(self, code: Code) -> int:
        return self.constant + sum(factor * _value(term, code) for factor, term in self.terms)

    def __add__(self, other: "Sum | int") -> "Sum":
        if isinstance(other, Sum):
            return Sum(self.terms + other.terms, self.constant + other.constant)
        return Sum(self.terms, self.constant + _whole(other))

    def __mul__(self, factor: int) -> "Sum":
        check_range("a factor", factor, -MAX_FACTOR, MAX_FACTOR)
        terms = ((factor * times, term) for times, term in self.terms if factor)
        return Sum(terms, factor * self.constant)

    def __mod__(self, modulus: int) -> "Sum":
        """The remainder changes by a known step at each value that the sum reaches."""
        check_range("a modulus", modulus, 1, MAX_FACTOR)
        least, *others = self.span
        steps = ((it % modulus - (it - 1) % modulus, AtLeast(self, it)) for it in others)
        return Sum((step for step in steps if step[0]), least % modulus)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Sum":
        return self * -1

    def __sub__(self, other: "Sum | int") -> "Sum":
        return self + -other

    def __rsub__(self, other: int) -> "Sum":
        return -self + other

    def __ge__(self, other: "Sum | int") -> "Sum":
        return Sum.of([AtLeast(*(self == other))])

    def __gt__(self, other: "Sum | int") -> "Sum":
        return self >= other + 1

    def __le__(self, other: "Sum | int") -> "Sum":
        return 1 - (self > other)

    def __lt__(self, other: "Sum | int") -> "Sum":
        return 1 - (self >= other)

    def __eq__(self, other: "Sum | int") -> "Equation":  # type: ignore[override]
        if isinstance(other, Sum):
            return Equation(self - other, 0)
        return Equation(self, _whole(other))

    def __bool__(self) -> NoReturn:
        raise TypeError("the secret is not known, so `if`, `and`, `min` and `!=` cannot test it")


class Equation(NamedTuple):
    sum: Sum
    value: int

    @property
    def truth(self) -> Sum:
        """1 where the equation holds, and otherwise 0."""
        return (self.sum >= self.value) - (self.sum > self.value)

    def holds_for(self, code: Code) -> bool:
        return self.sum.value_for(code) == self.value

    def __bool__(self) -> bool:
        return bool(self.sum)


NEVER = Equation(Sum(), 1)


@dataclass(frozen=True)
class Secret:
    """The unknown code, as a feedback's equations see it. Each method returns a sum."""

    pegs: int

    def has(self, place: int, symbol: str) -> Sum:
        """1 if the symbol stands at the place, which counts from 1, and otherwise 0."""
        check_range("a place", place, 1, self.pegs)
        return Sum.of([Peg(place, str(symbol))])

    def count(self, symbol: str) -> Sum:
        """How often the secret holds the symbol."""
        return Sum.of([Copies(str(symbol), self.pegs)])

    def exact(self, guess: Code) -> Sum:
        """The places at which the guess is right."""
        return Sum.of(map(Peg._make, enumerate(guess, 1)))

    def shared(self, guess: Code) -> Sum:
        """The symbols that the guess has in common with the secret, wherever they stand."""
        return Sum.of(map(Copies._make, Counter(guess).items()))


def _value(term: Term, code: Code) -> int:
    match term:
        case Peg(place, symbol):
            return code[place - 1] == symbol
        case Copies(symbol, most):
            return min(code.count(symbol), most)
        case AtLeast():
            return term.sum.value_for(code) >= term.least
        case OneOf():
            return code in term.codes


def _whole(number: int) -> int:
    if not hasattr(number, "__index__"):
        raise TypeError(f"a sum goes with whole numbers, and not with {number!r}")
    return int(number)
