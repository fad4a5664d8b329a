"""The symbols in place alone. It is a black and white score whose second half is never told."""

from collections.abc import Iterable

from cpmind.rules.feedback.black_white import BlackWhite
from cpmind.rules.feedback.counting import excess, in_place
from cpmind.rules.feedback.scoring import AnswerNumbers, Counts
from cpmind.rules.scores import Answer, Code, Score


class Black(BlackWhite):
    legend = "A score is the number of symbols in the right place."
    counts_symbols = False
    worths = 1, 0

    def score(self, secret: Code, guess: Code) -> Score:
        return Score(in_place(secret, guess))

    def _within(self, max_slip: int) -> Iterable[Answer]:
        return map(Score, range(self.pegs + max_slip + 1))

    @property
    def never_true(self) -> Score:
        return Score(self.pegs + 1)

    def is_whole(self, score: Answer) -> bool:
        return score.exact is not None

    def _checked(self, score: object) -> Score:
        return Score(super()._checked(score).exact)

    def text(self, score: Answer) -> str:
        return str(score if score.exact is None else score.exact)

    def read(self, text: str) -> Answer:
        return self.checked([int(text)]) if text.isdecimal() else super().read(text)

    def described(self, score: Answer) -> str:
        return f"{score.exact} exact"

    def score_of(self, number: int) -> Score:
        return Score(number)

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        return abs(excess(given[0], true))
