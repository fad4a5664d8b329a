"""The games in progress, which live in the server so that the secrets do.

A game that the server has dropped, or that it had before a restart, comes back from the record.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cpmind.advise.rules import RULES
from cpmind.errors import InputError
from cpmind.play.record import Record
from cpmind.play.session import Role, Session, Setup
from cpmind.rules import Clue
from cpmind.web.limits import Limits, Refusal

_log = logging.getLogger(__name__)
_ENDED_REMEMBERED = 10_000


@dataclass
class _Seat:
    session: Session
    used: float
    lock: threading.Lock = field(default_factory=threading.Lock)
    recorded: bool = False
    last_request: object = None


class Games:
    """Safe to use from several threads. One game takes one request at a time."""

    def __init__(
        self, limits: Limits, record: Record | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._limits, self._record, self._clock = limits, record, clock
        self._seats: dict[str, _Seat] = {}
        self._ended: deque[str] = deque(maxlen=_ENDED_REMEMBERED)
        self._lock = threading.Lock()

    def start(self, setup: Setup, clues: Sequence[Clue] = ()) -> str:
        self._check_size(setup)
        session = Session(setup, time_limit=self._limits.seconds)
        if clues:
            session.restore(clues)
        self._seat(_Seat(session, self._clock()))
        return session.id

    def end(self, name: str) -> None:
        with self._lock:
            self._seats.pop(name, None)
            self._ended.append(name[:100])

    @contextmanager
    def visit(self, name: str, *, moving: bool = False) -> Iterator[Session]:
        """Lend a game, and record it afterwards if it has moved on."""
        with self._visit(name, moving) as seat:
            yield seat.session

    @contextmanager
    def move(
        self, name: str, turn: int | None, request: object, make: Callable[[Session], None]
    ) -> Iterator[Session]:
        """Make a move once, and lend the game.

        A `request` that comes again, because its reply was lost, finds the move made. Any other
        whose `turn` has passed was meant for a board that is no longer there, and is refused.
        """
        with self._visit(name, moving=True) as seat:
            if turn in (None, seat.session.turn):
                make(seat.session)
                seat.last_request = request
            elif request != seat.last_request:
                raise Refusal(412, "the game has moved on since this page last saw it")
            yield seat.session

    @contextmanager
    def _visit(self, name: str, moving: bool) -> Iterator[_Seat]:
        seat = self._seats.get(name) or self._recall(name)
        if not seat.lock.acquire(blocking=False):
            raise Refusal(409, "this game is still busy with its last move")
        seat.used, revision = self._clock(), seat.session.revision
        try:
            if moving and len(seat.session.moves) >= self._limits.moves:
                raise InputError(f"a game on the page has at most {self._limits.moves} moves")
            yield seat
        finally:
            try:
                if self._record is not None and seat.session.revision != revision:
                    seat.recorded = False
                    self._record.save(seat.session)
                    seat.recorded = True
            except InputError as error:
                _log.warning("this move is not recorded: %s", error)
            finally:
                seat.lock.release()

    def _recall(self, name: str) -> _Seat:
        session = None
        try:
            if self._record is not None and name not in self._ended:
                session = self._record.find(name, time_limit=self._limits.seconds)
        except InputError as error:
            _log.warning("a game cannot be brought back: %s", error)
        if session is None or session.setup.role is Role.ASSIST:
            raise Refusal(404, "the server no longer has this game: start a new one")
        self._check_size(session.setup)
        return self._seat(_Seat(session, self._clock(), recorded=True))

    def _seat(self, seat: _Seat) -> _Seat:
        """Of two requests that bring one game back at once, the first has its way."""
        with self._lock:
            if seat.session.id not in self._seats and len(self._seats) >= self._limits.games:
                del self._seats[self._least_missed()]
            return self._seats.setdefault(seat.session.id, seat)

    def _check_size(self, setup: Setup) -> None:
        what, most = "a game", self._limits.codes
        facts = RULES.get(str(setup.rule))
        if facts and facts.listed:  # such a search cannot be killed here if it overruns
            raise InputError(f"the rule {setup.rule} is for cpmind play, in the terminal")
        if facts and facts.ranks:
            what, most = f"a game against {setup.rule}", self._limits.ranked_codes
        if setup.game.size > most:
            raise InputError(
                f"on the page {what} has at most {most:,} codes, and this one has "
                f"{setup.game.size:,}: cpmind play, in the terminal, takes any size"
            )

    def _least_missed(self) -> str:
        """A game gives way if it is over, idle, not begun, or can come back from the record."""
        stale = self._clock() - self._limits.idle_seconds
        spare = {
            name: seat.used
            for name, seat in self._seats.items()
            if not seat.lock.locked()
            and (
                seat.recorded
                or seat.session.match.over
                or not seat.session.moves
                or seat.used < stale
            )
        }
        if not spare:
            raise Refusal(503, f"{self._limits.games} games are being played: try again later")
        return min(spare, key=spare.__getitem__)
