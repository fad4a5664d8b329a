"""A certificate as a plan, in the pegs and symbols that the player has used."""

import os
from collections.abc import Hashable, Sequence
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
from cpmind.rules import Answer, Ending, Game
from cpmind.rules.tabulated import same_game
from cpmind.space.codes import Indices
from cpmind.space.position import Position
from cpmind.strategy.greedy.choice import Choice
from cpmind.support import Budget, StrPath, check_type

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
