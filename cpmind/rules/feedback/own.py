"""A feedback of one's own on pegs: a function of a secret and a guess, and perhaps its equations.

Its answers are not known in advance, so they are numbered as they first come, and put in order by
their text. All equal games in a process share one `Scoring`, and so one numbering. Its array form
calls the function for each pair of codes, and remembers the answers for the latest codes.
"""

from __future__ import annotations

import random
import re
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from typing import Any, Protocol, cast
from weakref import WeakValueDictionary

from cpmind.errors import InputError
from cpmind.rules.equations import NEVER, Equation, Secret
from cpmind.rules.feedback.replies import MAX_REPLIES, NO_REPLY, Replying, TypedNames, as_text
from cpmind.rules.feedback.scoring import AnswerNumbers, Array, Planes
from cpmind.rules.scores import Answer, Code, Reply
from cpmind.rules.symbols import BLANK
from cpmind.support.lazy import np
from cpmind.support.words import error_words

OWN = "own"
"""What files and JSON call such a feedback. They never name its module."""
_MOST_TRIED = 1 << 20  # codes that are scored one by one
_MEMO_CODES = 8192
_MOST_PARTED = 8192
_SAMPLES = 60  # pairs of codes on which a feedback is tried before it is used
_MORE_SAMPLES = 3000  # pairs that are scored to learn how its answers are spelt
_MOST_PAIRS = 1 << 21  # up to which all are scored, before an answer is refused
_COUNTS = re.compile(r"(0|-?[1-9]\d*)(,(0|-?[1-9]\d*))*")


class OwnFeedback(ABC):
    """Subclass this for a feedback with equations; see docs/own-games.md."""

    @abstractmethod
    def score(self, secret: Code, guess: Code) -> str | int:
        """Return the true answer, as text or a whole number. The codes are tuples of symbols."""

    def equations(self, secret: Secret, guess: Code, answer: str) -> Iterable[object] | None:
        """Return equations that all hold exactly when `answer`, as text, is the true one."""
        return None

    @property
    def name(self) -> str:
        return type(self).__name__

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class _Function(OwnFeedback):
    function: Callable[[Code, Code], str | int]

    def score(self, secret: Code, guess: Code) -> str | int:
        return self.function(secret, guess)

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)


@dataclass(frozen=True)
class Absent(OwnFeedback):
    """It stands for a feedback of which a record has only the name, so that it can be listed."""

    name: str = OWN

    def score(self, secret: Code, guess: Code) -> str:
        return OWN


def own_feedback(given: Any) -> OwnFeedback:
    """Take a function, an OwnFeedback, or a subclass of it that needs no arguments."""
    try:
        made = given() if isinstance(given, type) else given
    except Exception as error:
        raise InputError(f"cannot make a {given.__name__}: {error_words(error)}") from error
    kind = type(made).__name__
    if not isinstance(made, OwnFeedback) and not callable(made):
        raise InputError(f"a feedback is a name, a function or an OwnFeedback, not {kind}")
    if not isinstance(made, Hashable):
        raise InputError(f"the feedback {kind} must be hashable, as a frozen dataclass is")
    return made if isinstance(made, OwnFeedback) else _Function(cast(Any, made))


class Secrets(Protocol):
    """What the scoring needs of its game."""

    @property
    def pegs(self) -> int: ...
    @property
    def symbols(self) -> tuple[str, ...]: ...
    @property
    def size(self) -> int: ...
    @property
    def guess_count(self) -> int: ...
    def codes(self) -> Iterator[Code]: ...
    def guesses(self) -> Iterator[Code]: ...
    def random_code(self, dice: random.Random) -> Code: ...
    def is_secret(self, guess: Code) -> bool: ...
    def text(self, code: Sequence[str]) -> str: ...


@dataclass(frozen=True)
class OwnScoring(Replying):
    feedback: OwnFeedback
    game: Secrets
    _replies: list[Reply] = field(default_factory=lambda: [NO_REPLY], compare=False)
    _numbers: dict[object, int] = field(default_factory=lambda: {NO_REPLY: 0}, compare=False)
    _memo_rows: dict[Code, int] = field(default_factory=dict, compare=False)
    _lock: threading.RLock = field(default_factory=threading.RLock, compare=False)
    _parted: threading.Event = field(default_factory=threading.Event, compare=False)

    calls_user = counts_symbols = True
    self_parting = False
    enumerate_up_to = 20_000
    top = MAX_REPLIES

    def score(self, secret: Code, guess: Code) -> Reply:
        return self._replies[self._scored(secret, guess)]

    def _scored(self, secret: Code, guess: Code) -> int:
        try:
            value: object = self.feedback.score(secret, guess)
        except Exception as error:
            raise self._blamed(secret, guess, f"raised {error_words(error)}") from error
        plain = type(value) is int or type(value) is str  # 1, 1.0 and True are equal as keys
        if plain and (number := self._numbers.get(value)):
            return number
        try:
            number = self._number(Reply(as_text(value)))
        except InputError as error:
            raise self._blamed(secret, guess, f"gave an answer that {error}") from None
        return self._numbers.setdefault(value, number) if plain else number

    def _blamed(self, secret: Code, guess: Code, fault: str) -> InputError:
        codes = f"the secret {self.game.text(secret)} and the guess {self.game.text(guess)}"
        return InputError(f"for {codes}, the feedback {self.feedback} {fault}")

    def _drawn(self, count: int) -> Iterator[tuple[Code, Code, Reply]]:
        """Yield secrets, each with a guess that is far, near or the same, and the answer."""
        dice = random.Random("trial")
        for turn in range(count):
            secret, other = self.game.random_code(dice), self.game.random_code(dice)
            mixed = tuple(map(dice.choice, zip(secret, other, strict=True)))
            guess = (other, mixed if self.game.is_secret(mixed) else other, secret)[turn % 3]
            yield secret, guess, self.score(secret, guess)

    @cached_property
    def _sample(self) -> list[tuple[Code, Code, Reply]]:
        return list(self._drawn(_SAMPLES))

    def try_out(self) -> None:
        """Wrong equations would give a wrong "none", so hold them to the score on a sample."""
        answers = self.well_formed()
        for turn, (secret, guess, true) in enumerate(() if self.lists_codes else self._sample):
            for answer in (true, answers[turn % len(answers)]):
                held = all(it.holds_for(secret) for it in self.equations(guess, answer))
                if held != (answer == true):
                    how = f"its equations for {answer} {'hold' if held else 'fail'}"
                    raise self._blamed(secret, guess, f"scores {true}, but {how}")

    def _within(self, max_slip: int) -> Iterable[Answer]:
        """Only those of the sample are known."""
        return sorted({answer for _, _, answer in self._sample})

    def lies_to_draw(
        self, true: Answer, dice: random.Random, other: Callable[[], Answer]
    ) -> list[Answer]:
        return [*self.well_formed(), other()]

    def alike(self, codes: Planes) -> tuple[int, int] | None:
        """Split the codes, or a sample of many, by guesses that each part two of them."""
        total, score = codes.places.shape[1], self._scored
        picked = random.Random("alike").sample(range(total), min(total, _MOST_PARTED))
        held = dict(zip(picked, self._codes(codes.places[:, picked]), strict=True))
        groups = [picked] if total > 1 and not self._parted.is_set() else []
        while groups:
            group, parts = groups.pop(), defaultdict(list)
            a, b = held[group[0]], held[group[1]]
            guesses = chain((a, b), (it for _, it, _ in self._sample), self.game.guesses())
            guess = next((it for it in guesses if score(a, it) != score(b, it)), None)
            if guess is None:
                return min(group[:2]), max(group[:2])
            for index in group:
                parts[score(held[index], guess)].append(index)
            groups += [part for part in parts.values() if part[1:]]
        if len(picked) == self.game.size:
            self._parted.set()
        return None

    @property
    def example(self) -> str:
        return self._sample[0][2]

    def _spelt(self, text: str) -> str:
        """Only of a small game can all the answers be known. In any other, a new one is taken."""
        if text not in self._numbers and self._sampled_answers.find(text) is None:
            game = self.game
            if game.size * game.guess_count > _MOST_PAIRS:
                return self._as_counts(text)
            for guess in game.guesses():
                if any(self.score(code, guess) == text for code in game.codes()):
                    return text
            return TypedNames("answers", sorted(self._replies[1:])).named(text)
        return text if text in self._numbers else self._sampled_answers.named(text)

    def _as_counts(self, text: str) -> str:
        """Where the answers are counts, other marks between the numbers make no other answer."""
        counting = all(_COUNTS.fullmatch(it) for it in self._replies[1:])
        numbers = re.findall(r"(?<!\d)-?\d+", text)
        wordless = numbers and not any(map(str.isalpha, text))
        return ",".join(str(int(it)) for it in numbers) if counting and wordless else text

    @cached_property
    def _sampled_answers(self) -> TypedNames:
        """Where case tells some answers apart, it may tell one that is typed from all of these."""
        names = TypedNames("answers", sorted({it for _, _, it in self._drawn(_MORE_SAMPLES)}))
        return names if all(names.loose.values()) else TypedNames("answers", ())

    def _is_own_answer(self, guess: Code, score: Answer) -> bool:
        return self.game.is_secret(guess) and score == self.score(guess, guess)

    def _secrets_giving(self, guess: Code, answer: Answer) -> list[Code] | None:
        if self.game.size > _MOST_TRIED:
            return None
        return [code for code in self.game.codes() if self.score(code, guess) == answer]

    def score_of(self, number: int) -> Reply:
        return self._replies[number]

    def in_order(self, numbers: Iterable[int]) -> list[int]:
        return sorted(numbers, key=self._replies.__getitem__)

    def _number(self, score: Answer) -> int:
        with self._lock:
            if (text := str(score)) not in self._numbers:
                if len(self._replies) > MAX_REPLIES:
                    raise InputError(f"is past the limit of {MAX_REPLIES:,} different answers")
                self._numbers[text] = len(self._replies)
                self._replies.append(Reply(text))
            return self._numbers[text]

    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        played, held = self._codes(guesses.places), self._codes(secrets.places)
        shapes = guesses.places.shape[1:], secrets.places.shape[1:]
        with self._lock:
            answers, cells = self._zeros(guesses, secrets), self._memo_cells(played, held, shapes)
            if cells is not None:
                answers[...] = self._memo[cells]
            missing = answers == 0
            if missing.any():
                each = (np.arange(np.prod(shape)).reshape(shape) for shape in shapes)
                pairs = (it[missing].tolist() for it in np.broadcast_arrays(*each))
                answers[missing] = [
                    self._scored(held[s], played[g]) for g, s in zip(*pairs, strict=True)
                ]
                if cells is not None:
                    self._memo[cells] = answers
        return answers

    def _codes(self, places: Array) -> list[Code]:
        names = np.array([*self.game.symbols, BLANK], object)
        return list(map(tuple, names[places.reshape(self.pegs, -1).T].tolist()))

    @cached_property
    def _memo(self) -> AnswerNumbers:
        """By [guess, secret], with 0 for a pair that is not scored yet."""
        return np.zeros((min(2 * self.game.size + 64, _MEMO_CODES),) * 2, np.uint16)

    def _memo_cells(
        self, played: list[Code], held: list[Code], shapes: Iterable[tuple[int, ...]]
    ) -> tuple[Array, ...] | None:
        rows, wanted = self._memo_rows, {*played, *held}
        if len(wanted) > len(self._memo) or len(played) * len(held) < 8 * len(wanted) > _MEMO_CODES:
            return None
        if len(rows) + len(wanted.difference(rows)) > len(self._memo):
            self._memo[: len(rows), : len(rows)] = 0
            rows.clear()
        return tuple(
            np.array([rows.setdefault(code, len(rows)) for code in codes], np.intp).reshape(shape)
            for codes, shape in zip((played, held), shapes, strict=True)
        )

    @cached_property
    def lists_codes(self) -> bool:
        return type(self.feedback).equations is OwnFeedback.equations

    def _equations(self, secret: Secret, guess: Code, score: Reply) -> list[Equation]:
        if self.lists_codes:
            return super()._equations(secret, guess, score)
        if score == NO_REPLY:
            return [NEVER]
        culprit = f"for the row {self.game.text(guess)} {score}, the equations of {self.feedback}"
        try:
            given: Any = self.feedback.equations(secret, guess, str(score))
            lone = isinstance(given, Equation | bool | None)
            equations: list[Any] = [given] if lone else list(given)
        except Exception as error:
            raise InputError(f"{culprit} raised {error_words(error)}") from error
        if not all(isinstance(it, Equation | bool) for it in equations):
            raise InputError(f"{culprit} are not all like `secret.exact(guess) == 2`")
        return [it if isinstance(it, Equation) else NEVER for it in equations if it is not True]


_in_use: WeakValueDictionary[object, OwnScoring] = WeakValueDictionary()


def own_scoring(feedback: OwnFeedback, game: Secrets) -> OwnScoring:
    """`game` has no lies, so that every number of them shares what is remembered."""
    key = tuple(getattr(game, it.name) for it in fields(game))  # type: ignore[arg-type]
    if (scoring := _in_use.get(key)) is None:
        scoring = OwnScoring(game.pegs, feedback, game)
        scoring.try_out()
    return _in_use.setdefault(key, scoring)
