"""What every kind of feedback gives. `game.scoring` is one, and nothing else knows a kind by name.

A kind states its rule in three forms, which the tests hold to each other:

- for one pair of codes, with the answer's text and JSON;
- for arrays of codes, where each true answer is a number from 0 to `top`;
- as equations about the secret, which the solvers translate.
"""

from __future__ import annotations

import itertools
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from cpmind.errors import LimitReached
from cpmind.rules.equations import Equation, Secret
from cpmind.rules.scores import Answer, Code, Score
from cpmind.support.lazy import np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
    AnswerNumbers: TypeAlias = NDArray[np.unsignedinteger]  # as `Scoring.score_of` reads them
    Counts: TypeAlias = NDArray[np.signedinteger]
else:
    Array = AnswerNumbers = Counts = Any

MAX_COUNT = 999_999
MAX_TRIED = 3**8  # answers that a codemaker may give to one guess, if each is to be tried
WIN = "win"
"""The text of a win that is announced."""
UNKNOWN = -1
"""A part of a score that was not given."""


class Planes(NamedTuple):
    """Codes of any shape: for each place their symbols, and for each symbol their counts."""

    places: Array
    counts: Array


class Tally:
    """Running figures for each row of a board, from which enumeration drops a prefix of a code.

    This one drops none. A kind that has its own also `decides` the rows of a whole code by it.
    """

    decides: ClassVar[bool] = False
    cells = 1
    """The figures that it keeps for a row."""

    def __init__(self, rows: int) -> None:
        self.start: tuple[Array, ...] = (np.zeros((rows, 1, 1), bool),)
        """The figures of the empty prefix, as [row, ..., 1, 1]."""

    def after(
        self, tallies: tuple[Array, ...], place: int, symbols: Array, used: Array
    ) -> tuple[Array, ...]:
        """Add a peg, of which the prefix has `used` already, and return [row, ..., peg, prefix]."""
        return (np.zeros((len(tallies[0]), *used.shape), bool),)

    def off_by_more(self, tallies: tuple[Array, ...], left: int, slip: int) -> Array:
        """Return, by [row, peg, prefix], whether any `left` more pegs leave a larger slip."""
        return tallies[0]


@dataclass(frozen=True)
class Scoring(ABC):
    """A feedback, for codes of so many pegs."""

    pegs: int

    legend: ClassVar[str]
    """What a score means, in a sentence."""
    max_pegs: ClassVar[int] = 128
    symmetric: ClassVar[bool] = False
    """Whether guess and secret may change places, the pegs their order, and the symbols their
    names (lemma 5)."""
    slip_unit: ClassVar[str | None] = None
    """What the size of a slip counts. With None, every lie is off by 1."""
    why_alike: ClassVar[str] = "get the same answer from every guess"
    built_in: ClassVar[bool] = True
    calls_user: ClassVar[bool] = False
    """Whether each score is a call of the user's function."""
    counts_symbols: ClassVar[bool] = False
    """Whether its equations count the copies of a symbol."""
    enumerate_up_to: ClassVar[int] = 10**9
    """The codes up to which enumeration beats a solver; see docs/benchmarks.md."""

    # One answer

    @abstractmethod
    def score(self, secret: Code, guess: Code) -> Answer:
        """Return the true answer."""

    def well_formed(self) -> list[Answer]:
        """Return every answer that a scorer could plausibly give, in rising order."""
        return list(self._within(0))

    @property
    @abstractmethod
    def never_true(self) -> Answer:
        """An answer that no code gives."""

    def untrue(self, true: Sequence[Answer]) -> list[Answer]:
        """Return one answer that may be given and is none of these, if there is any."""
        return [self.never_true]

    @property
    def announces_win(self) -> bool:
        """Whether a wrong guess can get a right one's answer, so that a win needs its own word."""
        return False

    @property
    def played_until_hit(self) -> bool:
        """Whether people play it until a win is announced."""
        return self.announces_win

    @property
    def self_parting(self) -> bool:
        """Whether a guess is known to tell itself from each code that any guess tells it from."""
        return True

    def alike(self, codes: Planes) -> tuple[int, int] | None:
        """Return two of some codes that the rule itself shows no guess to tell apart."""
        return None

    @property
    def win(self) -> Answer:
        return Score(self.pegs, 0) if self.announces_win else self.score_of(self.top)

    def is_win(self, score: Answer) -> bool:
        return score == self.win

    def is_announced(self, score: Answer) -> bool:
        return self.announces_win and self.is_win(score)

    def under_hit(self, guess: Code, score: Answer) -> Answer:
        """Return a row's answer, or the win if that is what it must mean."""
        return score

    def tells_win(self, score: Answer) -> bool:
        """Whether an answer says if its guess has won. One with no exact count does not."""
        return True

    def is_whole(self, score: Answer) -> bool:
        """Whether no part of an answer is left unknown."""
        return True

    def slip(self, given: Answer, true: Answer) -> int:
        """Return how far an answer is off. It is a lie unless that is 0."""
        return 0 if self.is_announced(given) else self._slip(given, true)

    @abstractmethod
    def _slip(self, given: Answer, true: Answer) -> int: ...

    @property
    def faithful(self) -> Scoring:
        """The same feedback, where only the true answer is no lie."""
        return self

    def shown_as(self, true: Answer, dice: random.Random) -> Answer:
        """Draw one of the answers that are no lie."""
        return true

    def lies_to_draw(
        self, true: Answer, dice: random.Random, other: Callable[[], Answer]
    ) -> list[Answer]:
        """Return the answers among which a liar picks. `other` draws another secret's answer."""
        return self.well_formed()

    # Text and JSON

    def checked(self, score: object) -> Answer:
        """Return an answer in this feedback's own form, or raise InputError. It reads `stored`."""
        if self.announces_win and score in (self.win, list(self.win), self.text(self.win)):
            return self.win
        return self._checked(score)

    @abstractmethod
    def _checked(self, score: object) -> Answer: ...

    def text(self, score: Answer) -> str:
        return WIN if self.is_announced(score) else str(score)

    def read(self, text: str) -> Answer:
        """Read what `text` writes, or raise ValueError."""
        return self.checked(text)

    def stored(self, score: Answer) -> object:
        """Return an answer as the shortest JSON."""
        return self.text(score)

    def keyed(self, score: Answer) -> dict[str, object]:
        """Return an answer as the keys that a board's JSON has for it."""
        return {"score": self.text(score)}

    def described(self, score: Answer) -> str:
        """Return a true answer in words."""
        return self.text(score)

    @property
    def example(self) -> str:
        return self.text(self.score_of(self.top // 4 + 1))

    # Arrays. Their arguments broadcast.

    @property
    @abstractmethod
    def top(self) -> int:
        """The largest number of a true answer. A win that is not announced has it."""

    @abstractmethod
    def score_of(self, number: int) -> Answer: ...

    def in_order(self, numbers: Iterable[int]) -> list[int]:
        """Put the numbers of answers in rising order of the answers."""
        return sorted(numbers)

    @abstractmethod
    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers: ...

    def _zeros(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        shape = np.broadcast_shapes(guesses.places.shape[1:], secrets.places.shape[1:])
        return np.zeros(shape, np.min_scalar_type(self.top))

    def parts(self, scores: Sequence[Answer]) -> Counts:
        """Return scores that were given as `result[part, score]`: counts, or a mark a peg."""
        width = len(self._parts(self.never_true))
        parts = [[UNKNOWN] * width if self.is_announced(it) else self._parts(it) for it in scores]
        return np.array(parts, np.int32).reshape(-1, width).T

    @abstractmethod
    def _parts(self, score: Answer) -> list[int]: ...

    @abstractmethod
    def slips(self, given: Counts, true: AnswerNumbers) -> Counts:
        """Return `slip` of each score in `given`, which is as `parts` returns it."""

    @property
    def ways(self) -> int:
        """How many different answers a scorer may show for one true answer, with no lie."""
        return 1

    def shown(self, true: AnswerNumbers) -> AnswerNumbers:
        """Return those answers, by their numbers, along a new first axis."""
        return true[None]

    def within_reach(self, max_slip: int) -> list[Answer]:
        """Return a list that has every answer at most `max_slip` from a true one."""
        answers = list(itertools.islice(self._within(max_slip), MAX_TRIED + 1))
        if len(answers) > MAX_TRIED:
            raise LimitReached(f"a guess has over {MAX_TRIED:,} answers, too many to try")
        return answers

    @abstractmethod
    def _within(self, max_slip: int) -> Iterable[Answer]: ...

    def tally(self, guesses: Planes, given: Counts, *, slipping: bool) -> Tally:
        """Return the tally of some rows. With `slipping`, it is asked about slips above 0."""
        return Tally(given.shape[1])

    @property
    def worths(self) -> tuple[int, int] | None:
        """What a peg in place and a shared symbol add to an answer's number, if that is all."""
        return None

    # Equations

    @abstractmethod
    def _equations(self, secret: Secret, guess: Code, score: Any) -> list[Equation]: ...

    def equations(self, guess: Code, score: Answer) -> list[Equation]:
        """Return equations that all hold exactly when the answer is no lie.

        A win that is announced has none: the ending `hit` makes its guess the secret.
        """
        return [] if self.is_announced(score) else self._equations(Secret(self.pegs), guess, score)

    def misses(self, equations: list[Equation]) -> list[Equation]:
        """From a row's equations, return those of which the largest miss is the row's slip."""
        return equations

    @property
    def lists_codes(self) -> bool:
        """Whether its equations name whole codes, so that a model must list them all."""
        return False


@lru_cache(maxsize=4)
def shown_table(scoring: Scoring) -> AnswerNumbers:
    """Return `shown` for every true answer, by [way, true answer]."""
    return scoring.shown(np.arange(scoring.top + 1, dtype=np.min_scalar_type(scoring.top)))
