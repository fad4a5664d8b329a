"""The symbols in common, as in Jotto. No guess tells anagrams apart."""

from __future__ import annotations

from collections.abc import Iterable

from cpmind.errors import InputError
from cpmind.rules.equations import Equation, Secret
from cpmind.rules.feedback.counting import Counting, CountTally, excess, in_common
from cpmind.rules.feedback.scoring import MAX_COUNT, UNKNOWN, AnswerNumbers, Counts, Planes, Tally
from cpmind.rules.scores import Answer, Code, Total
from cpmind.support import check_range
from cpmind.support.lazy import np


class InCommon(Counting):
    legend = "A score is the number of symbols in common, wherever they stand."
    why_alike = "are anagrams, and get the same total from every guess"
    counts_symbols = announces_win = True
    worths = 0, 1

    def score(self, secret: Code, guess: Code) -> Total:
        return Total(in_common(secret, guess))

    def _within(self, max_slip: int) -> Iterable[Answer]:
        return map(Total, range(self.pegs + max_slip + 1))

    @property
    def never_true(self) -> Total:
        return Total(self.pegs + 1)

    def alike(self, codes: Planes) -> tuple[int, int] | None:
        _, kinds, sizes = np.unique(codes.counts, axis=1, return_inverse=True, return_counts=True)
        if sizes.max(initial=0) <= 1:
            return None
        first, second, *_ = np.flatnonzero(kinds.ravel() == sizes.argmax()).tolist()
        return first, second

    def _slip(self, given: Answer, true: Answer) -> int:
        assert isinstance(given, Total) and isinstance(true, Total)
        return abs(given.total - true.total)

    def _checked(self, score: object) -> Total:
        total = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        if not isinstance(total, int):
            raise InputError(f"with total feedback a score is one number, not {score!r}")
        check_range("a total", total, 0, MAX_COUNT)
        return Total(total)

    def read(self, text: str) -> Answer:
        return self.checked(int(text) if text.isdecimal() else text)

    def stored(self, score: Answer) -> object:
        return score.total if isinstance(score, Total) else self.text(score)

    def described(self, score: Answer) -> str:
        return f"{score} in common"

    def score_of(self, number: int) -> Total:
        return Total(number)

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        return abs(excess(given[0], true))

    def tally(self, guesses: Planes, given: Counts, *, slipping: bool) -> Tally:
        (shared,) = given
        none = np.zeros(len(shared), bool)
        return CountTally(guesses, np.full_like(shared, UNKNOWN), shared, none, slipping)

    def _equations(self, secret: Secret, guess: Code, score: Total) -> list[Equation]:
        return [secret.shared(guess) == score.total]
