"""The games in progress, which live in the server so that the secrets do.

The record owns each game. One that the server has dropped, had before a restart, or that has been
played on elsewhere, comes back from there under the same id.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException

from cpmind.advise.rules import RULES
from cpmind.errors import InputError
from cpmind.play.record import MovedOn, Record, Unfinished
from cpmind.play.session import Role, Session, Setup
from cpmind.rules import Clue
from cpmind.web.limits import Limits

_log = logging.getLogger(__name__)
_ENDED_REMEMBERED = 10_000


@dataclass
class _Seat:
    session: Session
    used: float
    lock: threading.Lock = field(default_factory=threading.Lock)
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

    def start(self, setup: Setup, clues: Sequence[Clue] = (), name: str | None = None) -> str:
        self._check_size(setup)
        session = Session(setup, time_limit=self._limits.seconds)
        session.id = name or session.id
        if clues:
            session.restore(clues)
        return self._seat(session).session.id

    def revive(self, name: str, turn: int, setup: Setup, clues: Sequence[Clue]) -> None:
        """Take the rows of a game from a browser, unless the game has got as far without them."""

        def catch_up(session: Session) -> None:
            if (session.turn < turn or not session.moves) and not session.match.over:
                session.restore(clues)

        with self._lock, suppress(ValueError):
            self._ended.remove(name)
        try:
            self._seats.get(name) or self._recall(name)
        except HTTPException:
            self.start(setup, name=name)
        with self.visit(name, catch_up):
            pass

    def end(self, name: str, *, forget: bool = False) -> None:
        if forget and self._record is not None:
            self._record.remove(name)
        with self._lock:
            self._seats.pop(name, None)
            if name[:100] not in self._ended:
                self._ended.append(name[:100])

    def unfinished(self) -> list[Unfinished]:
        games = [] if self._record is None else self._record.unfinished()
        return [it for it in games if it.id not in self._ended]

    @contextmanager
    def visit(
        self,
        name: str,
        make: Callable[[Session], object] | None = None,
        turn: int | None = None,
        request: object = None,
    ) -> Iterator[Session]:
        """Make a move once, if there is one to `make`; record it; and lend the game.

        A `request` that comes again, because its reply was lost, finds the move made. Any other
        whose `turn` has passed was meant for a board that is no longer there, and is refused.
        """
        seat, record = self._seats.get(name) or self._recall(name), self._record
        if not seat.lock.acquire(blocking=False):
            raise HTTPException(409, "this game is still busy with its last move")
        try:
            if record is not None and (newer := record.newer(seat.session)):
                seat.session, seat.last_request = newer, None
            session, revision, seat.used = seat.session, seat.session.revision, self._clock()
            if make and len(session.moves) >= self._limits.moves:
                raise InputError(f"a game on the page has at most {self._limits.moves} moves")
            if make and turn in (None, session.turn):
                make(session)
                seat.last_request = request
            elif make and (request is None or request != seat.last_request):
                raise MovedOn
            if record is not None and (session.revision != revision or session.unsaved):
                record.keep(session)
            if session.unsaved:
                _log.warning("this move is not recorded: %s", session.unsaved)
            yield session
        except MovedOn:
            raise HTTPException(412, "the game has moved on since this page last saw it") from None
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
            raise HTTPException(404, "the server no longer has this game: start a new one")
        self._check_size(session.setup)
        return self._seat(session)

    def _seat(self, session: Session) -> _Seat:
        """Of two requests that bring one game back at once, the first has its way."""
        with self._lock:
            if session.id not in self._seats and len(self._seats) >= self._limits.games:
                del self._seats[self._least_missed()]
            return self._seats.setdefault(session.id, _Seat(session, self._clock()))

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
        stale, spare = self._clock() - self._limits.idle_seconds, {}
        for name, seat in self._seats.items():
            at_stake = seat.session.moves and not (seat.session.recorded or seat.session.match.over)
            if not seat.lock.locked() and (not at_stake or seat.used < stale):
                spare[name] = seat.used
        if not spare:
            raise HTTPException(
                503, f"{self._limits.games} games are being played: try again later"
            )
        return min(spare, key=spare.__getitem__)
