"""A certificate as a plan, in the pegs and symbols that the player has used.

A *line* of the certificate is looked for among the rows of a board, up to a symmetry of the game.
Leaving out a row only makes a position larger. So by lemma 1 a strategy can be joined from any
board, at worst at its start, and each row that it would have played itself saves a guess.

A certificate for a board, or for a game with no symmetry, is followed guess for guess.
"""

import itertools
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakSet

import numpy as np

from cpmind.certificate.file import read_certificate, shipped_strategy
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate, Claim, Strategy
from cpmind.certificate.shipped import locate
from cpmind.errors import InputError
from cpmind.rules import OUT, Answer, Board, Clue, Ending, Game
from cpmind.rules.tabulated import same_game
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.space.space import Space, space_of
from cpmind.strategy.greedy.choice import Choice
from cpmind.support import Budget, StrPath, check_type

_MAX_JOINED_ROWS = 60  # played and still to play: every row is tried as the start of a line
_MAX_PEG_ORDERS = 720
_MAX_RENAMINGS = 5040
_accepted: WeakSet[Certificate] = WeakSet()


@dataclass(frozen=True, eq=False)
class Certified:
    """Plays `image[g]` for the certificate's guess g, where `image` is a symmetry of the game.

    With an `endgame`, that rule takes over from two candidates on, where it cannot be bettered.
    """

    cursor: Cursor
    image: Indices
    endgame: Choice | None = None

    @classmethod
    def exactly(cls, cursor: Cursor, endgame: Choice | None = None) -> "Certified":
        return cls(cursor, np.arange(len(cursor.position.space.guesses)), endgame)

    @property
    def guarantee(self) -> int | None:
        return None if self.cursor.move is None else self.cursor.move.guarantee

    def guess(self, position: Position, budget: Budget) -> int:
        if len(position) == 1 or (self.endgame and position.is_endgame):
            return position.likeliest
        if self.cursor.guess is None:
            raise InputError("the certificate has no guess for a position that can be reached")
        return int(self.image[self.cursor.guess])

    def after(self, guess: int, answer: Answer) -> "Choice | Certified":
        if self.endgame and self.image[self.cursor.guess] != guess:
            return self.endgame
        return replace(self, cursor=self.cursor.after(answer))

    def lies(self, position: Position) -> Sequence[Answer]:
        return self.cursor.strategy.answers

    def key(self, position: Position) -> Hashable:
        if self.endgame and len(position) == 2 and position.is_endgame:
            return self.endgame.key(position)
        return self.cursor.node, self.cursor.planned.key, position.key


def checked(certificate: Certificate | StrPath, budget: Budget) -> Certificate:
    """Return a user's certificate once the checker has accepted it, now or on an earlier move."""
    from cpmind.checker.verify import verify_certificate

    check_type("the certificate", certificate, Certificate | str | os.PathLike)
    if not isinstance(certificate, Certificate):
        certificate = _read(certificate)
    if not isinstance(certificate.evidence, Strategy):
        kind = "refutation" if certificate.claim is Claim.MORE_THAN else "fixed list of guesses"
        raise InputError(f"the certificate holds a {kind}, not a strategy to follow")
    if certificate not in _accepted:
        verdict = verify_certificate(certificate, budget)
        if not verdict.valid:
            raise InputError(f"the certificate is not valid: {verdict.reason}")
        _accepted.add(certificate)
    return certificate


def _read(path: StrPath) -> Certificate:
    """Return the same object as before if the file has not changed."""
    if not Path(path := locate(path)).is_file():
        return read_certificate(path)
    file = Path(path).stat()
    return _read_version(os.fspath(path), file.st_dev, file.st_ino, file.st_size, file.st_ctime_ns)


@lru_cache(maxsize=4)
def _read_version(path: str, *version: int) -> Certificate:
    return read_certificate(path)


def start_of(game: Game, ending: Ending, certificate: Certificate | None) -> Cursor | None:
    """Return the start of a certificate, by default of the shipped one, if there is one."""
    if (certificate := certificate or shipped_strategy(game, ending)) is None:
        return None
    theirs, rows = certificate.game, [clue.guess for clue in certificate.start.clues]
    # The symbols may have other names, unless lists, rows or a table spell them out.
    spelt = theirs.has_lists or certificate.board or not theirs.scoring.built_in
    free = len(theirs.symbols) == len(game.symbols) and not spelt
    renamed = replace(theirs, symbols=game.symbols if free else theirs.symbols, lies=game.lies)
    if theirs.lies < game.lies or not same_game(renamed, game, rows):
        alike = ", with other answers" * (str(theirs) == str(game) and not game.scoring.built_in)
        raise InputError(f"the certificate is for {theirs}, and the game is {game}{alike}")
    if not game.scoring.built_in:
        certificate = _in_terms_of(game.with_lies(theirs.lies), certificate)
    return Cursor.start(certificate, ending, certificate.board)


def _in_terms_of(game: Game, certificate: Certificate) -> Certificate:
    """Put the player's own game in place of the table that a file holds, in whatever order."""
    numbers, strategy = {guess: at for at, guess in enumerate(game.guesses())}, certificate.evidence
    if isinstance(strategy, Strategy):
        image = np.array([numbers[guess] for guess in certificate.game.guesses()], np.int32)
        guesses, finishers = image[strategy.guesses], image[strategy.finishers]
        strategy = replace(strategy, guesses=guesses, finishers=finishers)
    return replace(certificate, game=game, evidence=strategy)


@dataclass(frozen=True)
class _Symmetry:
    """An order of the pegs, and the player's names for some of the certificate's symbols."""

    order: tuple[int, ...]
    names: Mapping[int, int]

    def mapping(self, planned: Sequence[int], played: Sequence[int]) -> "_Symmetry | None":
        """Name more symbols, so that one guess turns into the other."""
        names = dict(self.names)
        for place, name in zip(self.order, played, strict=True):
            if names.setdefault(planned[place], name) != name:
                return None
        return _Symmetry(self.order, names) if len({*names.values()}) == len(names) else None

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
class _Line:
    """A point in a certificate, and the symmetries that turn the way there into a board's rows.

    With None for those, nothing is renamed.
    """

    game: Game
    cursor: Cursor
    symmetries: tuple[_Symmetry, ...] | None = None

    @classmethod
    def start(cls, game: Game, cursor: Cursor, *, renamed: bool) -> "_Line":
        if not (renamed and game.symmetric):
            return cls(game, cursor)
        orders = itertools.islice(itertools.permutations(range(game.pegs)), _MAX_PEG_ORDERS)
        return cls(game, cursor, tuple(_Symmetry(order, {}) for order in orders))

    def after(self, clue: Clue) -> "_Line | None":
        """Return the line one row longer, or None if the certificate would not play that row."""
        game, guess = self.game, self.cursor.guess
        if guess is None or not game.scoring.is_whole(clue.score):
            return None
        if self.symmetries is None:
            same = space_of(game).code(guess) == clue.guess
            return _Line(game, self.cursor.after(clue.score)) if same else None
        if {*clue.guess} - {*game.symbols}:
            return None
        planned = space_of(game).codes[guess].tolist()
        played = list(map(game.symbols.index, clue.guess))
        fitting = tuple(filter(None, (each.mapping(planned, played) for each in self.symmetries)))
        return _Line(game, self.cursor.after(clue.score), fitting) if fitting else None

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
        images = np.concatenate([each.images_of(guess, space) for each in self.symmetries])
        return np.flatnonzero(np.bincount(images))  # np.unique would load numpy.ma, which is slow

    @property
    def guarantee(self) -> int:
        return 0 if self.cursor.move is None else self.cursor.move.guarantee

    def covers(self, position: Position) -> bool:
        """Whether the position is a sub-position of the certificate's."""
        spare, theirs = np.full(self.game.size, OUT), self.cursor.position
        renamed = self.image[theirs.candidates] if self.symmetries else theirs.candidates
        spare[renamed] = theirs.spare
        return bool((position.spare <= spare[position.candidates]).all())


def follow(start: Cursor, board: Board) -> _Line | None:
    """Return the line that plays all the rows of the board, if there is one and it goes on."""
    return _along(_Line.start(board.game, start, renamed=True), board.clues)


def follow_from(before: Board, start: Cursor, board: Board, position: Position) -> _Line | None:
    """The same for a certificate that starts after the rows of `before`. Raises InputError."""
    line, rows = _Line(board.game, start), len(before.clues)
    if not line.covers(position):
        raise InputError(
            "the certificate is for another board: this one leaves a candidate, or a spare lie, "
            "that its strategy does not plan for"
        )
    longer = _along(line, board.clues[rows:]) if board.clues[:rows] == before.clues else None
    return longer if longer and longer.covers(position) else None  # it may trust fewer rows


def _along(line: _Line, clues: Iterable[Clue]) -> _Line | None:
    for clue in clues:
        if (longer := line.after(clue)) is None:
            return None
        line = longer
    return None if line.cursor.guess is None else line


def join(
    starts: Iterable[Cursor], board: Board, position: Position, *, renamed: bool
) -> _Line | None:
    """Return a line that covers a position of two candidates or more, with the best guarantee.

    Once one of its guesses is answered the same line is found again, so the guarantee falls.
    """
    rows_left = _MAX_JOINED_ROWS - len(board.clues)
    if rows_left <= 0:
        return None
    fresh = (_Line.start(board.game, start, renamed=renamed) for start in starts)
    lines = [line for start in fresh for line in _lines(start, board)]
    lines.sort(key=lambda line: line.guarantee)
    short = (line for line in lines if line.guarantee <= rows_left)
    return next((line for line in short if line.covers(position)), None)


def _lines(start: _Line, board: Board) -> Iterator[_Line]:
    """From each row on, and from the end, take every row that goes on with the line."""
    for row, first in enumerate(board.clues, 1):
        if (line := start.after(first)) is not None:
            for clue in board.clues[row:]:
                line = line.after(clue) or line
            yield line
    yield start
