"""Do q guesses always suffice? The plain formula of strategy.md, in PySAT alone.

python strategy_sat.py            finds the value of a small game under each ending
python strategy_sat.py --dimacs   writes strategy.cnf
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count, product

from pysat.formula import IDPool
from pysat.solvers import Solver

Clause = list[str]  # a literal is a variable's name, with - in front for "not"
Rule = tuple[str, list[Clause]]  # what some clauses say, and the clauses


def score(secret: str, guess: str) -> str:
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    shared = sum(min(secret.count(symbol), guess.count(symbol)) for symbol in set(secret))
    return f"{exact}A{shared - exact}B"


def guess(node: str, code: str) -> str:
    return f"guess[{node},{code}]"


def says(node: str, code: str, answer: str) -> str:
    return f"says[{node},{code},{answer}]"


def alive(node: str, code: str, spare: int) -> str:
    return f"alive[{node},{code},{spare}]"


def no(variable: str) -> str:
    return f"-{variable}"


def at_most_one(variables: list[str]) -> list[Clause]:
    return [[no(a), no(b)] for a, b in combinations(variables, 2)]


@dataclass
class Question:
    codes: list[str]
    lies: int
    ending: str
    depth: int

    def rules(self) -> Iterator[Rule]:
        rounds = self.depth - (self.ending != "identify")
        start = [[alive("root", c, s)] for s in self.spares(rounds) for c in self.codes]
        yield "(1) root: every code is a candidate, with every lie to spare", start
        if rounds < 0:
            yield "the secret cannot be played with no guess", [[]]
        else:
            yield from self.below("root", rounds)

    def spares(self, rounds: int) -> range:
        return range(min(self.lies, rounds) + 1)

    def below(self, node: str, rounds: int) -> Iterator[Rule]:
        if rounds == 0:
            left = [alive(node, c, 0) for c in self.codes]
            yield f"(6) {node}: at most one candidate is left", at_most_one(left)
            return
        plays = [guess(node, g) for g in self.codes]
        yield f"(2) {node}: one guess is played", [plays, *at_most_one(plays)]
        pairs = list(product(self.codes, repeat=2))
        truths = [[no(guess(node, g)), says(node, c, score(c, g))] for c, g in pairs]
        yield f"(3) {node}: the guess fixes each code's true answer", truths
        for answer in sorted({score(c, g) for c, g in pairs if c != g or self.ending != "hit"}):
            child = answer if node == "root" else f"{node}/{answer}"
            yield from self.survivors(node, answer, child, rounds)
            yield from self.below(child, rounds - 1)

    def survivors(self, node: str, answer: str, child: str, rounds: int) -> Iterator[Rule]:
        truthful, lying = [], []
        for s, c in product(self.spares(rounds - 1), self.codes):
            if any(score(c, g) == answer for g in self.codes):
                truth = says(node, c, answer)
                truthful.append([no(alive(node, c, s)), no(truth), alive(child, c, s)])
            if s < self.lies:
                unless_hit = [guess(node, c)] if self.ending == "hit" else []
                lying.append([no(alive(node, c, s + 1)), *unless_hit, alive(child, c, s)])
        yield f"(4) {child}: a candidate that gives this answer keeps its spare lies", truthful
        yield f"(5) {child}: any candidate can stay by spending a lie", lying


def numbered(clause: Clause, pool: IDPool) -> list[int]:
    return [-pool.id(name[1:]) if name[0] == "-" else pool.id(name) for name in clause]


def suffices(question: Question) -> bool:
    pool = IDPool()
    with Solver(name="cadical195") as solver:
        for _, clauses in question.rules():
            for clause in clauses:
                solver.add_clause(numbered(clause, pool))
        return bool(solver.solve())


def value(codes: list[str], lies: int, ending: str) -> int:
    return next(depth for depth in count() if suffices(Question(codes, lies, ending, depth)))


def annotated_dimacs() -> str:
    """One peg, two symbols, one lie: can two guesses identify the secret?"""
    pool = IDPool()
    body = []
    for meaning, clauses in Question(["1", "2"], 1, "identify", 2).rules():
        body += ["c", f"c {meaning}"]
        for clause in clauses:
            body.append(f"c     {' or '.join(clause).replace('-', 'not ')}")
            body.append(" ".join(map(str, [*numbered(clause, pool), 0])))
    head = [
        "c MM(1,2) with 1 lie, ending identify: a model would be a strategy of depth 2.",
        "c There is none, since two codes and one lie take 3 guesses.",
        "c Made by `python strategy_sat.py --dimacs`; (1) to (6) are the clauses of strategy.md.",
        *(f"c var {number} {pool.obj(number)}" for number in range(1, pool.top + 1)),
        f"p cnf {pool.top} {sum(not line.startswith('c') for line in body)}",
    ]
    return "\n".join([*head, *body, ""])


if __name__ == "__main__":
    if "--dimacs" in sys.argv:
        print(annotated_dimacs(), end="")
    else:
        for ending in ("certain", "identify", "hit"):
            print(f"MM(2,2) with 1 lie, {ending}: {value(['11', '12', '21', '22'], 1, ending)}")
