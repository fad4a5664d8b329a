"""Settling what a board only assumes: first that the secret is on its list, and then its lies.

A row is never blamed for an assumption of ours. So if no listed code fits with the lies that
somebody allowed, the list is widened by the word that won, or else by the words that fit from the
first of the wider lists to have any. Only if none does are lies assumed.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from cpmind.codes.engines import open_engine
from cpmind.codes.lies import fewest_lies, granted_lies
from cpmind.errors import LimitReached
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import Board, Code, Ending
from cpmind.rules.wider import commonness, relisted, wider_lists
from cpmind.space.position import Position, fewest_listed_lies
from cpmind.space.space import can_list
from cpmind.support import Budget

_UNLISTED_SECONDS = 5


def settle(
    board: Board,
    budget: Budget,
    engine: EngineLike | None = None,
    settings: EngineSettings | None = None,
    *,
    unfit: bool = False,
    freely: bool = False,
    refused: Collection[Code] = (),
) -> Board:
    """Return the board, `widened`, with the fewest lies that explain it if they are assumed.

    They stay assumed. With no `engine`, a game that can be listed needs no solver. A caller who
    has found the board `unfit` with its fewest lies spares the engine that question.
    """
    narrow, board = board, widened(board, budget, freely=freely, refused=refused)
    if "lies" not in board.assumed:
        return board
    if engine is None and can_list(board.game):
        return replace(board, game=board.game.with_lies(fewest_listed_lies(board, budget)))
    at_least = board.min_lies + (unfit and board == narrow)
    lies = fewest_lies(board, budget, engine or "auto", settings, at_least=at_least)
    return replace(board, game=board.game.with_lies(lies or board.min_lies))


def widened(
    board: Board, budget: Budget, *, freely: bool = False, refused: Collection[Code] = ()
) -> Board:
    """Return a board whose list has what fits it, or else that knows of an `unlisted` string.

    Whoever states both a list and the lies is taken at their word, unless the board is read
    `freely`, as in a game. Words that the game has `refused` are in no list.
    """
    if board.game.code_list is None or board.unlisted is not None:
        return board
    if refused:
        board = replace(board, game=relisted(board.game, without=refused))
    game, strict = board.game, board.with_lies(granted_lies(board))
    if board.blank or Position.of(strict, budget):
        return board
    more = next(filter(None, _further_secrets(strict, budget, refused)), [])
    if more and (freely or game.language or "lies" in board.assumed):
        assumed = tuple(dict.fromkeys((*board.assumed, "codes")))
        return replace(board, game=relisted(game, more), assumed=assumed)
    if more := [it for it in more if _fitting(strict, [it], budget)][:1]:
        return replace(board, unlisted=more[0])
    with suppress(LimitReached), open_engine(replace(strict, game=strict.game.unlisted())) as free:
        return replace(board, unlisted=free.find(budget.at_most(_UNLISTED_SECONDS)) or ())
    return board


def _further_secrets(
    board: Board, budget: Budget, refused: Collection[Code]
) -> Iterator[list[Code]]:
    """A word that won is the secret, whatever the other rows say of it."""
    game, free, counts = board.game, board.game.unlisted(), commonness(board.game)
    won = (it.guess for it in board.clues if game.scoring.is_win(it.score))
    if board.ending is Ending.HIT:
        yield [it for it in won if free.is_secret(it) and not game.is_secret(it)][:1]
    for words in wider_lists(game):
        codes = [it for it in words if it not in refused and free.is_secret(it)]
        yield sorted(_fitting(board, codes, budget), key=lambda it: -counts.get(it, 0))


def _fitting(board: Board, codes: list[Code], budget: Budget) -> list[Code]:
    if not codes:
        return []
    game = replace(board.game, code_list=codes, guess_list=None)  # type: ignore[arg-type]
    position = Position.of(replace(board, game=game), budget)
    return list(map(position.codes.code, range(len(position))))
