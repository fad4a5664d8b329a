"""What the server allows."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    body_bytes: int = 500_000  # enough for a board with a list of 50,000 words
    text_bytes: int = 64_000  # in the text of a board, apart from its lists
    body_seconds: float = 10  # to send a request's body
    requests_a_second: float = 20
    burst: int = 200  # requests that one address may make at once, before the rate applies
    games: int = 200
    idle_seconds: float = 3600  # after this a game makes room for a new one, if room is needed
    moves: int = 500  # in one game, hints and undos included
    codes: int = 200_000  # in a game that is played; a pasted board may have any number
    ranked_codes: int = 40_000  # in a game whose rule ranks every guess against every candidate
    seconds: float = 5  # for a move, or for the analysis of a board
    grace_seconds: float = 15  # for a solver's process to start and stop; then it is killed
    solvers: int = 4  # processes that analyse boards at once
