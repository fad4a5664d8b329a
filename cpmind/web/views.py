"""The library's objects as the JSON that the page shows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cpmind.advise.candidates import Listed
from cpmind.advise.suggest import Suggestion
from cpmind.errors import LimitReached
from cpmind.play.colours import colours_of
from cpmind.play.loop import KeepingMatch, Match
from cpmind.play.record import Unfinished
from cpmind.play.session import Session
from cpmind.report import commentary, page
from cpmind.report.suggestion import advice
from cpmind.report.words import word_game_name
from cpmind.rules import Board, Game
from cpmind.rules.game import game_to_json
from cpmind.support import Budget
from cpmind.text.plain import format_board

Json = dict[str, Any]


def game_view(game: Game) -> Json:
    return game_to_json(game, brief=True) | {
        "name": str(game),
        "long_name": commentary.game_name(game),
        "title": word_game_name(game),
        "colours": list(colours_of(game).values()),
        "legend": [commentary.name_legend(game), *commentary.score_legend(game)],
        "win": game.scoring.win,
        "announces_win": game.scoring.announces_win,
    }


def board_view(board: Board) -> Json:
    return {
        "game": game_view(board.game),
        "ending": board.settled_ending,
        "rows": list(map(vars, board.clues)),
        "trust": board.trust,
        "text": format_board(board),
    }


def suggestion_view(hint: Suggestion) -> Json:
    return {
        "guess": hint.guess,
        "solved": hint.solved,
        "guarantee": hint.guarantee,
        "optimal": hint.optimal,
        "text": hint.guess and hint.game.text(hint.guess),
        "brief": " ".join(advice(replace(hint, parts=()))),
        "says": advice(hint),
        "parts": [vars(part) for part in hint.parts],
    }


def session_view(session: Session) -> Json:
    """Until the game is over, all of this follows from the rows: no secret, no seed, no lie."""
    match = session.match
    view = board_view(match.board) | {
        "rows": list(_counted_rows(match)),
        "id": session.id,
        "turn": session.turn,
        "opponent": session.opponent,
        "recorded": session.recorded,
        "unsaved": session.unsaved and page.UNSAVED,
        "mended": session.last_edited,
        "lost_bound": commentary.lost_bound(session),
        "state": match.state,
        "over": match.over,
        "disputed": session.disputed,
        "limit": match.limit,
        "bound": session.bound,
        "candidates": match.candidates_left,
        "opening": commentary.opening(session),
        "says": [doubt] if (doubt := commentary.doubt(match)) else [],
    }
    if match.over:
        lies = () if session.disputed else match.lies()
        says = commentary.closing(session, scores=match.game.lies > 0)
        return view | {"secret": match.secret, "lies": list(map(vars, lies)), "says": says}
    return view | _reply(match) if isinstance(match, KeepingMatch) else view


def unfinished_view(game: Unfinished) -> Json:
    return vars(game) | {"game": game_view(game.game)}


def _reply(match: KeepingMatch) -> Json:
    """The score is already taken, so running out of time here must not fail the request."""
    if (clash := match.clash()) is not None:
        return {"suspects": clash.suspects, "says": commentary.clash_report(match.board, clash)}
    try:
        return {"guess": match.next_guess()}
    except LimitReached:
        return {"says": page.TRY_AGAIN}


def _counted_rows(match: Match) -> Iterator[Json]:
    """Yield each row with the number of codes that it leaves."""
    listed, board = Listed(), match.board
    for rows, clue in enumerate(board.clues, 1):
        position = listed.position(replace(board, clues=board.clues[:rows]), Budget())
        yield vars(clue) | {"left": len(position)}
