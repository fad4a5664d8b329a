"""What the server allows, and how it refuses."""

from dataclasses import dataclass

from cpmind.errors import CpmindError


@dataclass(frozen=True, kw_only=True)
class Limits:
    body_bytes: int = 500_000
    """Enough for a board with a list of 50,000 words."""
    text_bytes: int = 64_000
    """In the text of a board, apart from its lists."""
    body_seconds: float = 10
    """To send a request's body."""
    requests_a_second: float = 20
    burst: int = 200
    """Requests that one address may make at once, before the rate applies."""
    games: int = 200
    idle_seconds: float = 3600
    """After this a game makes room for a new one, if room is needed."""
    moves: int = 500
    """In one game, hints and undos included."""
    codes: int = 200_000
    """In a game that is played. A pasted board may have any number."""
    ranked_codes: int = 40_000
    """In a game whose rule ranks every guess against every candidate."""
    seconds: float = 5
    """For a move, or for the analysis of a board."""
    grace_seconds: float = 15
    """For a solver's process to start and to stop, after which it is killed."""
    solvers: int = 4
    """Processes that analyse boards at once."""


class Refusal(CpmindError):
    """A request that is not served, with its HTTP status."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status
