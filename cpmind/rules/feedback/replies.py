"""What the games of one's own share. An answer is any text, and nothing is assumed of it.

So no symmetry holds, every lie is off by 1, and a guess need not tell itself from other codes.
Under `hit` the win is therefore an answer of its own, beside those that the game has.
"""

from __future__ import annotations

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from numbers import Integral

from cpmind.errors import InputError
from cpmind.rules.equations import Equation, OneOf, Secret, Sum
from cpmind.rules.feedback.scoring import UNKNOWN, WIN, AnswerNumbers, Counts, Scoring
from cpmind.rules.scores import Answer, Code, Marks, Reply, Score, Total
from cpmind.rules.symbols import fold
from cpmind.support import quoted
from cpmind.support.words import some_of

MAX_TEXT = 200
MAX_REPLIES = 65_535
_IDLE_SPACE = re.compile(r" (?=\W)|(?<=\W) ")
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


class TypedNames:
    """Names as people type them: case, spacing and outer brackets count only where they must."""

    def __init__(self, kind: str, names: Sequence[str]) -> None:
        self._kind, self._names = kind, names
        self._exact = frozenset(names)

    @cached_property
    def loose(self) -> dict[str, str | None]:
        meant: dict[str, str | None] = {}
        for name in self._names:
            key = _squeezed(name)
            meant[key] = None if key in meant else name
        return meant

    def find(self, text: str) -> str | None:
        return text if text in self._exact else self.loose.get(_squeezed(text))

    def named(self, text: str) -> str:
        if (name := self.find(text)) is None:
            known = f"the {self._kind}: {some_of(self._names)}"
            raise InputError(f"{quoted(text)} is not one of {known}")
        return name


def _squeezed(name: str) -> str:
    return _IDLE_SPACE.sub("", fold(name)).strip('()[]"') or name


class Replying(Scoring):
    legend = ""  # the game's own answers are listed instead
    built_in = False
    never_true = NO_REPLY
    announces_win = True
    played_until_hit = False

    @abstractmethod
    def _secrets_giving(self, guess: Code, answer: Answer) -> list[Code] | None:
        """Return the secrets that truly give an answer, or None if there are too many to try."""

    @abstractmethod
    def _number(self, score: Answer) -> int:
        """Return the number of an answer; for one that no code gives, any that is not in use."""

    @cached_property
    def _says_win(self) -> bool:
        """Whether one of the game's own answers is the usual word for a win."""
        return any(fold(str(it)) == WIN for it in self.well_formed())

    def under_hit(self, guess: Code, score: Answer) -> Answer:
        """An answer that only the guess itself gives is a win, as it is in Mastermind."""
        own = not self.is_win(score) and self._is_own_answer(guess, score)
        return self.win if own and self._secrets_giving(guess, score) == [guess] else score

    @abstractmethod
    def _is_own_answer(self, guess: Code, score: Answer) -> bool: ...

    def _slip(self, given: Answer, true: Answer) -> int:
        return int(given != true)

    def checked(self, score: object) -> Answer:
        """A pair of counts is an answer like any other, even one that equals the win's."""
        if type(score) is tuple and len(score) > 1:
            return self._checked(score)
        typed_win = isinstance(score, str) and fold(score) == self.text(self.win)
        return self.win if typed_win else super().checked(score)

    def _checked(self, score: object) -> Reply:
        """An answer that the game has not is a slip of the pen, and no lie."""
        value = score[0] if isinstance(score, tuple | list) and len(score) == 1 else score
        try:
            text = as_text(value)
        except InputError as error:
            raise InputError(f"an answer {error}") from None
        return Reply(self._spelt(text))

    @abstractmethod
    def _spelt(self, text: str) -> str:
        """Return the game's own spelling of an answer, or raise InputError."""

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


Names = Iterable[str | int]
Answering = Callable[..., str | int]
