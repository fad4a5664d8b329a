"""Positions as lists: the candidates, their spare lies, and the guesses to choose from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cpmind.board import Board, Clue
from cpmind.game import Code, Game
from cpmind.strategy.codes import Codes, Indices, is_win, score_of, win
from cpmind.strategy.space import Space, space_of

MAX_LISTED = 1 << 20

Spare = NDArray[np.int32]


def can_list(game: Game) -> bool:
    return game.size <= MAX_LISTED


@dataclass(frozen=True, eq=False)
class Position:
    """The candidates by their numbers in `every`, in rising order, and the spare lies of each.

    `every` lists the `space` of the game, or where there is none, just a sample of candidates.
    """

    space: Space | None
    every: Codes
    candidates: Indices
    spare: Spare

    @classmethod
    def start(cls, board: Board) -> "Position":
        """Return the position before the board's first row, under its side constraints."""
        game = board.game
        space = space_of(game.with_lies(0))
        every = space.every
        allowed = np.ones(len(every), np.bool_)
        for wanted, pegs in ((True, board.fix), (False, board.forbid)):
            for place, symbol in pegs:
                allowed &= (every.places[place - 1] == game.symbols.index(symbol)) == wanted
        candidates = np.flatnonzero(allowed)
        return cls(space, every, candidates, np.full(len(candidates), game.lies, np.int32))

    @classmethod
    def among(cls, game: Game, spare: Mapping[Code, int]) -> "Position":
        """Return the position of some candidates of a game that is too large to list."""
        codes = sorted(spare, key=lambda code: [game.symbols.index(symbol) for symbol in code])
        every, lies = Codes.of(game.with_lies(0), codes), [spare[code] for code in codes]
        return cls(None, every, np.arange(len(codes)), np.array(lies, np.int32))

    def __len__(self) -> int:
        return len(self.candidates)

    @property
    def game(self) -> Game:
        """The game, without its lies."""
        return self.every.game

    @property
    def pairs(self) -> int:
        """The scores that it takes to rank every guess."""
        return len(self) * len(self.every)

    @property
    def likeliest(self) -> int:
        """The first of the candidates with the most spare lies."""
        return int(self.candidates[self.spare.argmax()])

    @cached_property
    def codes(self) -> Codes:
        return self.every[self.candidates]

    @property
    def key(self) -> bytes:
        both = np.concatenate([self.candidates, self.spare], dtype="<i4")
        return hashlib.blake2b(both.tobytes(), digest_size=16).digest()

    def after(self, clue: Clue, *, hit: bool, trusted: bool = False) -> "Position":
        answers = self.codes.answers_to(clue.guess)
        agrees = np.zeros(win(self.game) + 1, np.bool_)
        for answer in np.flatnonzero(np.bincount(answers)).tolist():
            agrees[answer] = clue.score.agrees_with(score_of(self.game, answer))
        spare = self.spare - ~agrees[answers]
        if trusted:
            spare[~agrees[answers]] = -1
        if hit and clue.score.exact is not None:
            spare[(answers == win(self.game)) != is_win(self.game, clue.score)] = -1
        return self.with_spare(spare)

    def with_spare(self, spare: Spare) -> "Position":
        """Give the candidates other spare lies, and drop those that have fewer than none."""
        left = spare >= 0
        return Position(self.space, self.every, self.candidates[left], spare[left])

    def only(self, which: Indices) -> "Position":
        """Keep the candidates at some rising indices."""
        return Position(self.space, self.every, self.candidates[which], self.spare[which])
