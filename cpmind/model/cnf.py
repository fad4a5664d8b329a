"""A formula in conjunctive normal form whose variables have names, and its DIMACS text.

A literal is a Python int: v for "variable v is true", -v for its negation.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import pycard
from pysat.card import EncType

from cpmind.support import Budget, StrPath
from cpmind.support.files import atomic_path

Clause = Sequence[int]
Key = TypeVar("Key", bound=Hashable)

ENCODINGS = ("seqcounter", "sortnetwrk", "cardnetwrk", "totalizer", "mtotalizer", "kmtotalizer")
_PAIRWISE_UP_TO = 6  # literals; past that, at-most-one is smaller with a counter
_LINES_PER_CHECK = 50_000


class Group(dict[Key, int], Generic[Key]):
    """Variables of one kind: `group[key]` is a literal, which is made when first asked for."""

    def __init__(self, cnf: "Cnf", name: str, meaning: str) -> None:
        super().__init__()
        self._cnf, self.name, self.meaning = cnf, name, meaning

    def __missing__(self, key: Key) -> int:
        self[key] = variable = self._cnf.variable()
        return variable

    def lines(self) -> Iterator[str]:
        for key, literal in self.items():
            parts = key if isinstance(key, tuple) else (key,)
            yield f"c var {literal} {self.name}[{','.join(map(str, parts))}]\n"


class Cnf:
    """Clauses over named and auxiliary variables.

    The cardinality methods take any bound, however absurd. A constraint with `unless` holds only
    where all of those literals are false. `encoding` is one of ENCODINGS, by pysat's names.
    """

    def __init__(self, encoding: str = "seqcounter") -> None:
        self.variables = 0
        self.clauses: list[Clause] = []
        self._groups: list[Group[Any]] = []
        self._encoding: int = getattr(EncType, encoding)

    def variable(self) -> int:
        """Return a new variable with no name."""
        self.variables += 1
        return self.variables

    def group(self, name: str, meaning: str) -> Group[Any]:
        self._groups.append(Group(self, name, meaning))
        return self._groups[-1]

    def add(self, *literals: int) -> None:
        self.clauses.append(literals)

    def extend(self, clauses: Iterable[Clause]) -> None:
        """Add many clauses. Tuples take less memory and collection time than lists."""
        self.clauses.extend(clauses)

    def at_most(self, literals: Iterable[int], bound: int, *, unless: Clause = ()) -> None:
        self.extend((*clause, *unless) for clause in self._at_most(list(literals), bound))

    def at_least(self, literals: Iterable[int], bound: int, *, unless: Clause = ()) -> None:
        negated = [-literal for literal in literals]
        self.at_most(negated, len(negated) - bound, unless=unless)

    def exactly(self, literals: Iterable[int], bound: int, *, unless: Clause = ()) -> None:
        literals = list(literals)
        self.at_most(literals, bound, unless=unless)
        self.at_least(literals, bound, unless=unless)

    def count(self, literals: Sequence[int], cap: int) -> list[int]:
        """Return literals of which the k-th, up to `cap`, is true exactly when k or more are.

        This is the totalizer of Bailleux and Boufkhad (CP 2003); pysat's implies one way only.
        """
        return self.sum([[literal] for literal in literals], max(cap, 0))

    def sum(self, addends: Sequence[Sequence[int]], cap: int) -> list[int]:
        """Add any number of unary numbers, by halves."""
        if len(addends) <= 1:
            return list(addends[0][:cap]) if addends else []
        half = len(addends) // 2
        return self.total(self.sum(addends[:half], cap), self.sum(addends[half:], cap), cap)

    def total(self, left: Sequence[int], right: Sequence[int], cap: int) -> list[int]:
        """Add two unary numbers, as `count` gives them with no lower cap."""
        if not left or not right:
            return [*left, *right][:cap]
        total = [self.variable() for _ in range(min(len(left) + len(right), cap))]
        for addend in (left, right):
            self.extend((-a, t) for a, t in zip(addend, total, strict=False))
        for i, a in enumerate(left, 1):
            self.extend((-a, -b, t) for b, t in zip(right, total[i:], strict=False))
        for i in range(min(len(left) + 1, len(total))):
            for j in range(min(len(right) + 1, len(total) - i)):
                self.add(*left[i : i + 1], *right[j : j + 1], -total[i + j])
        return total

    def avoid_empty_clauses(self) -> None:
        """Say the same with a new variable, since drat-trim and QDIMACS allow no empty clause."""
        if not all(self.clauses):
            false = self.variable()
            self.clauses = [clause or (false,) for clause in self.clauses] + [(-false,)]

    def dimacs(
        self, comments: Iterable[str] = (), soft: Sequence[int] | None = None
    ) -> Iterator[str]:
        """Yield the lines of a DIMACS file, whose comments say what each named variable means.

        With `soft`, it is a WCNF file in which each of those literals costs 1 if false. That is in
        the format of the MaxSAT Evaluations since 2022: no `p` line, and `h` before a hard clause.
        """
        yield from _comment_lines(comments)
        for group in self._groups:
            yield f"c {group.name}: {group.meaning}\n"
            yield from group.lines()
        if soft is None:
            yield f"p cnf {self.variables} {len(self.clauses)}\n"
        yield from (f"1 {literal} 0\n" for literal in soft or ())
        yield from _clause_lines(self.clauses, "" if soft is None else "h ")

    @staticmethod
    def streamed(steps: Callable[[], Iterator["Cnf"]], comments: Iterable[str]) -> Iterator[str]:
        """Yield the DIMACS text of a formula too large to hold, which `steps` yields as it grows.

        It is built twice, since the counts come before the clauses, and emptied after each step.
        """
        yield from _comment_lines(comments)
        variables = clauses = 0
        for naming in (True, False):
            for step, cnf in enumerate(steps()):
                for group in cnf._groups:
                    if naming:
                        yield f"c {group.name}: {group.meaning}\n" * (step == 0)
                        yield "".join(group.lines())
                    group.clear()
                yield "" if naming else "".join(_clause_lines(cnf.clauses))
                variables, clauses = cnf.variables, clauses + len(cnf.clauses)
                cnf.clauses.clear()
            yield f"p cnf {variables} {clauses}\n" * naming

    def write_dimacs(
        self, path: StrPath, comments: Iterable[str] = (), budget: Budget | None = None
    ) -> None:
        with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            for number, line in enumerate(self.dimacs(comments)):
                if budget is not None and number % _LINES_PER_CHECK == 0:
                    budget.check()
                file.write(line)

    def _at_most(self, literals: list[int], bound: int) -> Sequence[Clause]:
        if bound < 0:
            return [()]
        if bound >= len(literals):
            return []
        if bound == 0:
            return [(-literal,) for literal in literals]
        if bound == len(literals) - 1:
            return [[-literal for literal in literals]]
        pairwise = bound == 1 and len(literals) <= _PAIRWISE_UP_TO
        encoding = EncType.pairwise if pairwise else self._encoding
        # CardEnc makes this call too, but on the main thread it asks for a SIGINT handler that
        # turns Ctrl-C into a crash. The last argument declines that.
        clauses: list[Clause]
        clauses, top = pycard.encode_atmost(literals, bound, self.variables, encoding, 0)
        self.variables = max(self.variables, top)
        return clauses


def _comment_lines(comments: Iterable[str]) -> Iterator[str]:
    return (f"c {line}\n" for comment in comments for line in comment.splitlines())


def _clause_lines(clauses: Iterable[Clause], prefix: str = "") -> Iterator[str]:
    return (prefix + "%d " * len(clause) % tuple(clause) + "0\n" for clause in clauses)
