"""The few errors that the library raises."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class CpmindError(Exception):
    """Base of every error that cpmind raises on purpose."""


class Cure(NamedTuple):
    """An option that mends an error, by its name in a header, and `when` it is the right one."""

    option: str
    value: str = ""
    when: str = ""

    def __str__(self) -> str:
        words = ("--" + self.option.replace("_", "-"), self.value, self.when)
        return " ".join(filter(None, words))


class InputError(CpmindError, ValueError):
    """Bad input, or input past a stated limit. `line` counts from 1, where there is one.

    `cause` names no flag, so that any shell can show it; the options that would help are `cures`.
    """

    def __init__(self, cause: str, line: int | None = None, *, cures: Iterable[Cure] = ()) -> None:
        self.cause, self.line, self.cures = cause, line, tuple(cures)
        advice = f": give {', or '.join(map(str, self.cures))}" if self.cures else ""
        super().__init__(f"{'' if line is None else f'line {line}: '}{cause}{advice}")

    def at(self, line: int | None) -> "InputError":
        """Return the same error, about a line."""
        return InputError(self.cause, line, cures=self.cures)


class WrongType(InputError, TypeError):
    """An argument of the wrong type."""


class LimitReached(CpmindError):
    """Time or memory ran out first, so the answer is unknown."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C in a long call. `answer` is what the call had found by then, as at a time limit."""

    def __init__(self, answer: Any) -> None:
        super().__init__()
        self.answer = answer


class InternalError(CpmindError):
    """An engine's answer failed its independent check. Always a bug in cpmind."""
