"""What the games of one's own share. An answer is any text, and nothing is assumed of it.

So no symmetry holds, every lie is off by 1, and a guess need not tell itself from other codes.
Under `hit` the win is therefore an answer of its own, beside those that the game has.
"""

from __future__ import annotations

import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Iterable
from numbers import Integral

from cpmind.errors import InputError
from cpmind.rules.equations import Equation, OneOf, Secret, Sum
from cpmind.rules.feedback.scoring import UNKNOWN, WIN, AnswerNumbers, Counts, Scoring
from cpmind.rules.scores import Answer, Code, Marks, Reply, Score, Total
from cpmind.support import quoted

MAX_TEXT = 200
MAX_REPLIES = 65_535
NO_REPLY = Reply("(no true answer)")


def as_text(value: object) -> str:
    """Return a name or an answer as text. Raise InputError, whose cause follows its subject."""
    if isinstance(value, Score | Marks | Total):
        value = str(value)
    elif isinstance(value, tuple) and value and all(isinstance(it, Integral) for it in value):
        value = ",".join(map(str, value))  # counts, such as (1, 2)
    if not isinstance(value, str | Integral) and type(value).__name__ != "bool":  # numpy's too
        raise InputError(f"is {quoted(repr(value))[1:-1]}, and must be text or a whole number")
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    if not text:
        raise InputError("is empty")
    if len(text) > MAX_TEXT or not text.replace("\u200d", "").isprintable():
        raise InputError(f"must be at most {MAX_TEXT} visible characters, not {quoted(text)}")
    return text


class Replying(Scoring):
    legend = "An answer is written as the game spells it."
    built_in = False

    @abstractmethod
    def _secrets_giving(self, guess: Code, answer: Answer) -> list[Code] | None:
        """Return the secrets that truly give an answer, or None if there are too many to try."""

    @abstractmethod
    def _number(self, score: Answer) -> int:
        """Return the number of an answer; for one that no code gives, any that is not in use."""

    @property
    @abstractmethod
    def _says_win(self) -> bool:
        """Whether one of the game's own answers is the usual word for a win."""

    @property
    def never_true(self) -> Reply:
        return NO_REPLY

    @property
    def announces_win(self) -> bool:
        return True

    @property
    def played_until_hit(self) -> bool:
        return False

    def under_hit(self, guess: Code, score: Answer) -> Answer:
        """An answer that only the guess itself gives is a win, as it is in Mastermind."""
        own = not self.is_win(score) and self._is_own_answer(guess, score)
        return self.win if own and self._secrets_giving(guess, score) == [guess] else score

    @abstractmethod
    def _is_own_answer(self, guess: Code, score: Answer) -> bool: ...

    def _slip(self, given: Answer, true: Answer) -> int:
        return int(given != true)

    def _checked(self, score: object) -> Reply:
        value = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        try:
            return Reply(as_text(value))
        except InputError as error:
            raise InputError(f"an answer {error}") from None

    def text(self, score: Answer) -> str:
        return WIN + "!" * self._says_win if self.is_win(score) else str(score)

    def _parts(self, score: Answer) -> list[int]:
        return [self._number(score)]

    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        slips: Counts = ((given[0] != true) & (given[0] != UNKNOWN)).astype("int32")
        return slips

    def _equations(self, secret: Secret, guess: Code, score: Reply) -> list[Equation]:
        return [Sum.of([OneOf(self._secrets_giving(guess, score) or ())]) == 1]

    def misses(self, equations: list[Equation]) -> list[Equation]:
        held = sum((equation.truth for equation in equations), Sum())
        return [(held >= len(equations)) == 1]

    @property
    def lists_codes(self) -> bool:
        return True


Names = Iterable[str | int]
Answering = Callable[..., str | int]
