"""Finding a line of a certificate among the rows of a board, up to a symmetry of the game.

Leaving out a row only makes a position larger. So by lemma 1 a strategy can be joined from any
board, at worst at its start, and each row that it would have played itself saves a guess.

A certificate for a board, or for a game with no symmetry, is followed guess for guess.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cpmind.certificate.follow import Cursor
from cpmind.errors import InputError
from cpmind.rules import OUT, Board, Clue, Game
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.space import Space, space_of

MAX_JOINED_ROWS = 60  # played and still to play: every row is tried as the start of a line
_MAX_PEG_ORDERS = 720
_MAX_RENAMINGS = 5040


@dataclass(frozen=True)
class Symmetry:
    """An order of the pegs, and the player's names for some of the certificate's symbols."""

    order: tuple[int, ...]
    names: Mapping[int, int]

    def mapping(self, planned: Sequence[int], played: Sequence[int]) -> "Symmetry | None":
        """Name more symbols, so that one guess turns into the other."""
        names = dict(self.names)
        for place, name in zip(self.order, played, strict=True):
            if names.setdefault(planned[place], name) != name:
                return None
        return Symmetry(self.order, names) if len({*names.values()}) == len(names) else None

    def image(self, space: Space) -> Indices:
        """Return what each code turns into, if as few more symbols as can be are renamed."""
        planned, played = {*self.names}, {*self.names.values()}
        names = dict(zip(sorted(played - planned), sorted(planned - played), strict=True))
        names.update(self.names)
        renamed = np.array([names.get(symbol, symbol) for symbol in range(len(space.game.symbols))])
        return space.indices(renamed[space.codes[:, self.order]])

    def images_of(self, code: int, space: Space) -> Indices:
        """Return what one code can turn into, as its other symbols are named in any way."""
        colors, planned = range(len(space.game.symbols)), space.codes[code]
        unnamed = sorted({*planned.tolist()} - {*self.names})
        free = sorted({*colors} - {*self.names.values()})
        ways = list(itertools.islice(itertools.permutations(free, len(unnamed)), _MAX_RENAMINGS))
        renamed = np.tile([self.names.get(symbol, 0) for symbol in colors], (len(ways), 1))
        renamed[:, unnamed] = ways
        return space.indices(renamed[:, planned[list(self.order)]])


@dataclass(frozen=True, eq=False)
class Route:
    """A point in a certificate, and the symmetries that turn the way there into a board's rows.

    With None for those, nothing is renamed.
    """

    game: Game
    cursor: Cursor
    symmetries: tuple[Symmetry, ...] | None

    @classmethod
    def exactly(cls, game: Game, cursor: Cursor) -> "Route":
        return cls(game, cursor, None)

    @classmethod
    def start(cls, game: Game, cursor: Cursor, *, renamed: bool) -> "Route":
        if not (renamed and game.symmetric):
            return cls.exactly(game, cursor)
        orders = itertools.islice(itertools.permutations(range(game.pegs)), _MAX_PEG_ORDERS)
        return cls(game, cursor, tuple(Symmetry(order, {}) for order in orders))

    def after(self, clue: Clue) -> "Route | None":
        """Return the line one row longer, or None if the certificate would not play that row."""
        game, guess = self.game, self.cursor.guess
        if guess is None or not game.scoring.is_whole(clue.score):
            return None
        if self.symmetries is None:
            same = space_of(game).code(guess) == clue.guess
            return Route.exactly(game, self.cursor.after(clue.score)) if same else None
        if {*clue.guess} - {*game.symbols}:
            return None
        planned = space_of(game).codes[guess].tolist()
        played = list(map(game.symbols.index, clue.guess))
        fitting = tuple(filter(None, (each.mapping(planned, played) for each in self.symmetries)))
        return Route(game, self.cursor.after(clue.score), fitting) if fitting else None

    @property
    def image(self) -> Indices:
        """One symmetry of the game that fits the rows. It stays while its guesses are played."""
        space = space_of(self.game)
        return self.symmetries[0].image(space) if self.symmetries else np.arange(len(space.guesses))

    @property
    def guesses(self) -> Indices:
        """The guesses that go on with the line."""
        guess, space = self.cursor.guess, space_of(self.game)
        if guess is None:
            return np.empty(0, np.intp)
        if self.symmetries is None:
            return np.array([guess])
        return np.unique(np.concatenate([each.images_of(guess, space) for each in self.symmetries]))

    @property
    def guarantee(self) -> int:
        return 0 if self.cursor.move is None else self.cursor.move.guarantee

    def covers(self, position: Position) -> bool:
        """Whether the position is a sub-position of the certificate's."""
        spare, theirs = np.full(self.game.size, OUT), self.cursor.position
        renamed = self.image[theirs.candidates] if self.symmetries else theirs.candidates
        spare[renamed] = theirs.spare
        return bool((position.spare <= spare[position.candidates]).all())


def follow(start: Cursor, board: Board) -> Route | None:
    """Return the line that plays all the rows of the board, if there is one and it goes on."""
    return _along(Route.start(board.game, start, renamed=True), board.clues)


def follow_from(before: Board, start: Cursor, board: Board, position: Position) -> Route | None:
    """The same for a certificate that starts after the rows of `before`. Raises InputError."""
    line, rows = Route.exactly(board.game, start), len(before.clues)
    if not line.covers(position):
        raise InputError(
            "the certificate is for another board: this one leaves a candidate, or a spare lie, "
            "that its strategy does not plan for"
        )
    longer = _along(line, board.clues[rows:]) if board.clues[:rows] == before.clues else None
    return longer if longer and longer.covers(position) else None  # it may trust fewer rows


def _along(line: Route, clues: Iterable[Clue]) -> Route | None:
    for clue in clues:
        if (longer := line.after(clue)) is None:
            return None
        line = longer
    return None if line.cursor.guess is None else line


def join(
    starts: Iterable[Cursor], board: Board, position: Position, *, renamed: bool
) -> Route | None:
    """Return a line that covers a position of two candidates or more, with the best guarantee.

    Once one of its guesses is answered the same line is found again, so the guarantee falls.
    """
    rows_left = MAX_JOINED_ROWS - len(board.clues)
    if rows_left <= 0:
        return None
    routes = (Route.start(board.game, start, renamed=renamed) for start in starts)
    lines = [line for route in routes for line in _lines(route, board)]
    lines.sort(key=lambda line: line.guarantee)
    short = (line for line in lines if line.guarantee <= rows_left)
    return next((line for line in short if line.covers(position)), None)


def _lines(start: Route, board: Board) -> Iterator[Route]:
    """From each row on, and from the end, take every row that goes on with the line."""
    for row, first in enumerate(board.clues, 1):
        if (line := start.after(first)) is not None:
            for clue in board.clues[row:]:
                line = line.after(clue) or line
            yield line
    yield start
