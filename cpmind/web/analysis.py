"""Everything that Solve shows about a board. This runs in a solver's process."""

from dataclasses import replace

from cpmind.advise.review import review
from cpmind.advise.suggest import suggest
from cpmind.codes.explain import explain
from cpmind.codes.odds import Odds
from cpmind.codes.solve import solve
from cpmind.errors import InputError
from cpmind.play.clash import clash_over_a_win
from cpmind.report import commentary, page
from cpmind.report.review import review_summary
from cpmind.rules import Board
from cpmind.rules.dictionary import installed
from cpmind.space.space import can_list
from cpmind.status import Status
from cpmind.support import Budget
from cpmind.web.boards import board_of
from cpmind.web.forms import BoardForm
from cpmind.web.limits import Limits
from cpmind.web.views import Json, board_view, suggestion_view

PEGS_SHOWN = 400  # over all the candidates that are listed
_COMPILE_SECONDS = 300


def analyse(form: BoardForm, limits: Limits) -> Json:
    """The codes get the most time. What a later step cannot finish is left out, and said."""
    board = board_of(form)
    budget, shown = Budget.of(limits.seconds), PEGS_SHOWN // max(board.game.pegs, 4)
    found = solve(
        board,
        limit=shown,
        count=can_list(board.game),
        likely=form.likely and can_list(board.game),
        workers=1,
        time_limit=budget.remaining * 0.6,
    )
    why = explain(board, workers=1, time_limit=budget.remaining / 2)
    blame, notes = page.blame(why), page.notes(board, found)
    if found.status is Status.NONE and (clash := clash_over_a_win(board)):
        blame = commentary.clash_report(board, clash)
    must, may = why.must_be_wrong or (), why.may_be_wrong or ()
    if board.unlisted:  # then no row is sure to be wrong
        must, may, why = (), (*must, *may), replace(why, odds=(), false_marks=())
    # With no list to count, only the marks that are surely false are known.
    odds = why.odds or [Odds(*mark, 1, 1) for mark in why.false_marks or ()]
    hint = None
    try:
        if found.codes:
            hint = suggest(board.with_lies(found.game.lies), workers=1, time_limit=budget.remaining)
            hint = replace(hint, assumed=board.assumed)
    except InputError as error:  # the codes are still worth showing
        notes.append(page.no_guess(error))
    if hint is not None and hint.status is Status.UNKNOWN:
        hint = replace(hint, guess=tuple(found.codes[0]), is_candidate=True, reason=None)
        notes.append(page.UNCHOSEN)
    settled = replace(board, game=found.game)
    return board_view(settled) | {
        "status": found.status.value,
        "headline": page.headline(found),
        "verdict": page.verdict(settled, hint),
        "doubt": page.doubt(board, hint),
        "notes": notes,
        "count": found.count,
        "codes": [{"code": list(code), "wrong_rows": code.wrong_rows} for code in found.codes],
        "more": found.more,
        "must_be_wrong": must,
        "may_be_wrong": may,
        "corrections": dict(why.corrections or ()),
        "odds": [it._asdict() for it in odds],
        "unlisted": page.unlisted(board),
        "blame": blame,
        "assumed": board.assumed,
        "next": None if hint is None else suggestion_view(hint),
        "improvable": hint is not None and not hint.optimal and _searchable(board, limits),
    }


def best_guess(form: BoardForm, limits: Limits) -> Json:
    """Return the guess with the least worst case, or the best that is found in time."""
    if not _searchable(board := board_of(form), limits):
        raise InputError(
            f"the page looks for the best guess in games of at most {limits.ranked_codes:,} codes, "
            "with no false marks, no limit on slips and no hard mode"
        )
    return suggestion_view(suggest(board, rule="optimal", workers=1, time_limit=limits.seconds))


def reviewed(form: BoardForm, limits: Limits) -> Json:
    answer = review(board_of(form), workers=1, time_limit=limits.seconds)
    text = answer.game.text
    moves = (
        vars(it) | {"guess": text(it.guess), "best": it.best and text(it.best)}
        for it in answer.moves
    )
    return {"status": answer.status.value, "says": review_summary(answer), "moves": list(moves)}


def compile_search() -> None:
    """After installing, a ranking of words and a search compile for longer than a request may."""
    limits = Limits(seconds=_COMPILE_SECONDS)
    if installed():  # first, since a word game has no good guess without it
        analyse(BoardForm(text="Fibble\nCRANE --Y--"), limits)
    best_guess(BoardForm(text="1122 1A0B", lies=1), limits)


def _searchable(board: Board, limits: Limits) -> bool:
    game = board.game
    return game.size <= limits.ranked_codes and game.liar.plain and not game.hard
