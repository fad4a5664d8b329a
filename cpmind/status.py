"""The outcome of a question."""

from enum import Enum
from typing import NoReturn


class Status(Enum):
    """Refuses to be tested for truth, so that a timeout can never read as "impossible"."""

    OK = "ok"
    FOUND = "found"
    NONE = "none"
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError("a Status may be UNKNOWN: compare it, as in `status is Status.YES`")

    def __str__(self) -> str:
        return self.value
