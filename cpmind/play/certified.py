"""A certificate as a plan, in the pegs and symbols that the player has used."""

import hashlib
import itertools
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cpmind.board import Board
from cpmind.budget import Budget
from cpmind.certificate.file import read_certificate
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate, Claim, Strategy
from cpmind.certificate.shipped import shipped_strategy
from cpmind.errors import InputError
from cpmind.files import StrPath
from cpmind.game import Ending, Feedback, Game, Score
from cpmind.strategy.greedy.choice import Choice
from cpmind.strategy.greedy.codes import Indices
from cpmind.strategy.greedy.playout import Plan
from cpmind.strategy.greedy.position import Position
from cpmind.strategy.space import space_of

_MAX_PEG_ORDERS = 720


@dataclass(frozen=True, eq=False)
class Certified:
    """Plays `image[g]` for the certificate's guess g, where `image` is a symmetry of the game.

    With an `endgame`, that rule takes over from two candidates on, where it cannot be bettered.
    """

    cursor: Cursor
    image: Indices
    endgame: Choice | None = None

    def guess(self, position: Position, budget: Budget) -> int:
        if len(position) == 1 or (self.endgame and len(position) == 2):
            return position.likeliest
        if self.cursor.guess is None:
            raise InputError("the certificate has no guess for a position that can be reached")
        return int(self.image[self.cursor.guess])

    def after(self, guess: int, answer: Score) -> Plan:
        if self.endgame and self.image[self.cursor.guess] != guess:
            return self.endgame
        return replace(self, cursor=self.cursor.after(answer))

    def lies(self, position: Position) -> Iterable[Score]:
        return self.cursor.strategy.answers

    def key(self, position: Position) -> Hashable:
        if self.endgame and len(position) == 2:
            return self.endgame.key(position)
        planned = hashlib.blake2b(self.cursor.planned.tobytes(), digest_size=16).digest()
        return self.cursor.node, planned, position.key


def checked(certificate: Certificate | StrPath, budget: Budget) -> Certificate:
    """Return a user's certificate once the checker has accepted it."""
    from cpmind.certificate.verify import verify

    if not isinstance(certificate, Certificate):
        certificate = read_certificate(certificate)
    if not isinstance(certificate.evidence, Strategy):
        kind = "refutation" if certificate.claim is Claim.MORE_THAN else "fixed list of guesses"
        raise InputError(f"the certificate holds a {kind}, not a strategy to follow")
    verdict = verify(certificate, time_limit=budget.remaining, progress=budget.progress)
    if not verdict.valid:
        raise InputError(f"the certificate is not valid: {verdict.reason}")
    return certificate


def start_of(game: Game, ending: Ending, certificate: Certificate | None) -> Cursor | None:
    """Return the start of a certificate, by default of the shipped one, if there is one."""
    if (certificate := certificate or shipped_strategy(game, ending)) is None:
        return None
    theirs = certificate.game
    alike = len(theirs.symbols) == len(game.symbols) and theirs.lies >= game.lies
    if not alike or replace(theirs, symbols=game.symbols, lies=game.lies) != game:
        raise InputError(f"the certificate is for {theirs}, and the game is {game}")
    return Cursor.start(certificate, ending)


def follow_board(start: Cursor, board: Board, endgame: Choice | None) -> Certified | None:
    """Return the plan after a board's rows, if a symmetry makes them the certificate's own."""
    cursor, line = start, []
    for clue in board.clues:
        if cursor.guess is None or not is_whole(clue.score, board.game.feedback):
            return None
        line.append(cursor.guess)
        cursor = cursor.after(clue.score)
    image = None if cursor.guess is None else _symmetry(board, line)
    return None if image is None else Certified(cursor, image, endgame)


def is_whole(score: Score, feedback: Feedback) -> bool:
    return score.exact is not None and (score.misplaced is not None or feedback is Feedback.BLACK)


def _symmetry(board: Board, line: list[int]) -> Indices | None:
    """Find an order of the pegs and a renaming of the symbols that turn `line` into the rows."""
    game, space = board.game, space_of(board.game.with_lies(0))
    number = {symbol: index for index, symbol in enumerate(game.symbols)}
    played = [number.get(symbol, -1) for clue in board.clues for symbol in clue.guess]
    for order in itertools.islice(itertools.permutations(range(game.pegs)), _MAX_PEG_ORDERS):
        planned = space.codes[line][:, order].ravel().tolist()
        if (names := _renaming(planned, played, len(number))) is not None:
            return space.indices(np.array(names)[space.codes[:, order]])
    return None


def _renaming(planned: Sequence[int], played: Sequence[int], colors: int) -> list[int] | None:
    """Return a permutation that maps one list to the other, and keeps what else it can."""
    pairs = set(zip(planned, played, strict=True))
    if -1 in played or not len(pairs) == len(set(planned)) == len(set(played)):
        return None
    names = dict(pairs)
    names.update(zip(sorted({*played} - {*planned}), sorted({*planned} - {*played}), strict=True))
    return [names.get(symbol, symbol) for symbol in range(colors)]
