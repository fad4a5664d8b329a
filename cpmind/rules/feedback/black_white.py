"""Mastermind's feedback: the symbols in place, and the other symbols in common."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence

from cpmind.errors import InputError
from cpmind.rules.equations import Equation, Secret
from cpmind.rules.feedback.counting import Counting, CountTally, excess, in_common, in_place
from cpmind.rules.feedback.scoring import MAX_COUNT, UNKNOWN, AnswerNumbers, Counts, Planes, Tally
from cpmind.rules.scores import Answer, Code, Marks, Score, Total
from cpmind.support import check_range
from cpmind.support.lazy import np

_TEXT = re.compile(r"([0-9]{1,6}|\?)A([0-9]{1,6}|\?)B")


class BlackWhite(Counting):
    legend = "A score such as 1A2B is 1 symbol in the right place and 2 in wrong places."
    counts_symbols = True

    def score(self, secret: Code, guess: Code) -> Score:
        exact = in_place(secret, guess)
        return Score(exact, in_common(secret, guess) - exact)

    def well_formed(self) -> list[Answer]:
        return [score for score in self._within(0) if score != (self.pegs - 1, 1)]

    def _within(self, max_slip: int) -> Iterable[Answer]:
        most = self.pegs + max_slip
        return (Score(a, b) for a in range(most + 1) for b in range(most + 1 - a))

    @property
    def never_true(self) -> Score:
        return Score(self.pegs, 1)

    def is_win(self, score: Answer) -> bool:
        return score.exact == self.pegs and not score.misplaced

    def tells_win(self, score: Answer) -> bool:
        return score.exact is not None

    def is_whole(self, score: Answer) -> bool:
        return score.exact is not None and score.misplaced is not None

    def _slip(self, given: Answer, true: Answer) -> int:
        """A key peg may be added, taken away, or swapped for one of the other colour."""
        a = 0 if given.exact is None else given.exact - (true.exact or 0)
        b = 0 if given.misplaced is None else given.misplaced - (true.misplaced or 0)
        return max(abs(a), abs(b), abs(a + b))

    def _checked(self, score: object) -> Score:
        pair = isinstance(score, tuple | list) and not isinstance(score, Total | Marks)
        if not (pair and isinstance(score, Sequence) and len(score) in (1, 2)):
            raise InputError(f"a score is Score(exact, misplaced), not {score!r}")
        for half in score:
            if half is not None:
                check_range("each half of a score", half, 0, MAX_COUNT)
        return Score(*score)

    def read(self, text: str) -> Answer:
        if (halves := _TEXT.fullmatch(text)) is None:
            raise ValueError(text)
        return self.checked([None if half == "?" else int(half) for half in halves.groups()])

    def stored(self, score: Answer) -> object:
        return list(score)

    def keyed(self, score: Answer) -> dict[str, object]:
        return dict(score._asdict())

    def described(self, score: Answer) -> str:
        return f"{score}: {score.exact} exact, {score.misplaced} misplaced"

    @property
    def worths(self) -> tuple[int, int]:
        return self.pegs, 1

    def score_of(self, number: int) -> Score:
        return Score(*divmod(number, self.pegs + 1))

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        exact, misplaced = np.divmod(true.astype(np.int32), self.pegs + 1)
        a, b = excess(given[0], exact), excess(given[1], misplaced)
        return np.maximum(np.maximum(abs(a), abs(b)), abs(a + b))

    def tally(self, guesses: Planes, given: Counts, *, slipping: bool) -> Tally:
        (exact, misplaced), (no_exact, no_misplaced) = given, given == UNKNOWN
        shared = np.where(no_misplaced, UNKNOWN, misplaced + np.where(no_exact, self.pegs, exact))
        return CountTally(guesses, exact, shared, no_exact & ~no_misplaced, slipping)

    def _equations(self, secret: Secret, guess: Code, score: Score) -> list[Equation]:
        exact, misplaced = score
        equations = [] if exact is None else [secret.exact(guess) == exact]
        if misplaced is not None and exact is not None:
            equations.append(secret.shared(guess) == exact + misplaced)
        elif misplaced is not None:
            equations.append(secret.shared(guess) - secret.exact(guess) == misplaced)
        return equations

    def misses(self, equations: list[Equation]) -> list[Equation]:
        """Misplaced is shared less exact."""
        pairs = itertools.pairwise(equations)
        return equations + [b.sum - a.sum == b.value - a.value for a, b in pairs]
