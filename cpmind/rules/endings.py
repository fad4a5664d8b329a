"""When a game is over."""

from enum import StrEnum


class Ending(StrEnum):
    """When a game is over; see docs/rules.md."""

    CERTAIN = "certain"
    IDENTIFY = "identify"
    HIT = "hit"

    @property
    def closing(self) -> int:
        """The guesses that it takes to play the secret once it is known."""
        return int(self is not Ending.IDENTIFY)

    def depth_under(self, ending: "Ending", depth: int, lies: int) -> int | None:
        """Return what a strategy of `depth` guesses under this ending takes under another."""
        if self is Ending.HIT and ending is not Ending.HIT and lies:
            return None  # it believes every winning answer
        return depth - self.closing + ending.closing
