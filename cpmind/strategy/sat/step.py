"""The formula of one round: which guess leaves no position that is known to be lost?

It is the root of the tree formula, with what is known put in. After the answer a, a candidate has
all its spare lies if `says[code, a]`, and otherwise one fewer, unless under `hit` it was the guess.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from cpmind.model.cnf import Cnf
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.strategy.sat.formula import answer_names, code_names, secret_names
from cpmind.strategy.sat.lemmas import add_pair, truths_of
from cpmind.support import Budget


@dataclass(eq=False)
class Loss:
    """A position that is not won in `rounds`: it is heavy, or else its `formula` has no model.

    That is built only for a proof. It has nogoods for the `premises`, and comes with any others.
    """

    position: Position
    rounds: int
    formula: Callable[[Budget], tuple[Cnf, list["Loss"]]] | None = None
    premises: list["Loss"] = field(default_factory=list)

    def lifted(self, rounds: int) -> list[tuple[int, int]]:
        """Return codes with spare lies that are lost in `rounds`, by lemma 3 if those are more."""
        spare = self.position.spare + max(0, rounds - self.rounds + 1) // 2
        return list(zip(self.position.candidates.tolist(), spare.tolist(), strict=True))


class StepFormula:
    """The guesses are the first variables, in the order given."""

    def __init__(
        self, position: Position, rounds: int, guesses: Indices, techniques: Collection[str]
    ) -> None:
        self.cnf = cnf = Cnf()
        self._position, self._left, self._hit = position, rounds - 1, position.hit
        self._spares = dict(zip(position.candidates.tolist(), position.spare.tolist(), strict=True))
        self.guesses = {guess: cnf.variable() for guess in guesses.tolist()}
        cnf.exactly(self.guesses.values(), 1)
        self._says: dict[int, dict[int, int]] = {}  # by answer and code
        not_played = [-literal for literal in self.guesses.values()]
        for code, truths in zip(self._spares, truths_of(position, guesses).tolist(), strict=True):
            says = dict.fromkeys(truths, 0)
            for answer in says:
                says[answer] = self._says.setdefault(answer, {})[code] = cnf.variable()
            cnf.extend(zip(not_played, map(says.__getitem__, truths), strict=True))
        self._answers = sorted(self._says.keys() - ({position.space.win} if self._hit else set()))
        if self._left == 0 or ("pair" in techniques and not self._hit):
            self._limit_pairs()

    def forbid(self, loss: Loss, answer: int | None = None) -> None:
        """Add a nogood: no answer, or not this one, leaves the lost position or more (lemma 1)."""
        needed = loss.lifted(self._left)
        truthful = [code for code, spare in needed if spare == self._spares[code]]
        guessed = self._guessed(code for code, spare in needed if spare < self._spares[code])
        for each in self._answers if answer is None else [answer]:
            says = self._says.get(each, {})
            if all(code in says for code in truthful):
                self.cnf.add(*(-says[code] for code in truthful), *guessed)

    def name_variables(self) -> None:
        space = self._position.space
        texts, codes, answers = code_names(space), secret_names(space), answer_names(space)
        played = self.cnf.group("guess", "[guess] the strategy plays this guess next")
        played.update((texts[guess], literal) for guess, literal in self.guesses.items())
        says = self.cnf.group("says", "[code, answer] the code truly answers so")
        for answer, literals in sorted(self._says.items()):
            says.update(((codes[code], answers[answer]), it) for code, it in literals.items())

    def _limit_pairs(self) -> None:
        """Lemma 2 after each answer. With no round left, it is the rule that one code is left."""
        most, cnf = max(self._spares.values()), self.cnf
        if 2 * most < self._left:
            return
        stays = {code: cnf.variable() for code, spare in self._spares.items() if spare}
        cnf.extend((literal, *self._guessed([code])) for code, literal in stays.items())
        levels = range(min(most, self._left) + 1)
        sure = [[it for code, it in stays.items() if self._spares[code] > s] for s in levels]
        for answer in self._answers:
            alive = [list(level) for level in sure]
            for code, says in self._says[answer].items():
                if (spare := self._spares[code]) < len(alive):
                    alive[spare].append(says)
            add_pair(cnf, alive, self._left)

    def _guessed(self, codes: Iterable[int]) -> list[int]:
        """Return the guesses that take one of these codes out, whatever lies it has to spare."""
        return [self.guesses[code] for code in codes if code in self.guesses] if self._hit else []
