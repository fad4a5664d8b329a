"""The codes that fit a board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from cpmind.report.common import Stressed, answer_json, codes_fit, one_more_lie, only_false_marks
from cpmind.report.words import list_lines, no_list_lines
from cpmind.rules import Board, Ending, Game
from cpmind.status import Status
from cpmind.support import LIMITS, Budget, counted
from cpmind.support.words import named_rows

if TYPE_CHECKING:
    from cpmind.codes.candidate import Candidate
    from cpmind.codes.other_rules import OtherRule
    from cpmind.codes.solve import Solutions


_MOST_ROWS_TRACED = 100  # of a longer board, only those that change the count are


def code_json(code: Candidate) -> dict[str, object]:
    slip = {} if code.slip is None else {"slip": code.slip}
    return {"code": list(code), "wrong_rows": list(code.wrong_rows), **slip}


def solutions_json(answer: Solutions, *, stats: bool = False) -> dict[str, object]:
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "engine": answer.engine,
        "count": answer.count,
        "more": answer.more,
        "count_with_one_more_lie": answer.count_with_one_more_lie,
        **({} if answer.trace is None else {"trace": list(answer.trace)}),
        **({"statistics": dict(answer.statistics)} if stats else {}),
        "unlisted": answer.board.unlisted or None,
        "reason": answer.reason,
        "codes": [code_json(code) for code in answer.codes],
    }


def statistics_lines(answer: Solutions) -> Iterator[str]:
    figures = dict(answer.statistics)
    times = (
        f"{figures.pop(f'{part}_seconds'):.3f} to {part}" for part in ("build", "solve", "check")
    )
    yield f"CPU seconds: {', '.join(times)}."
    if figures:
        yield f"Size and work: {', '.join(f'{it:,} {name}' for name, it in figures.items())}."


def rule_lines(rules: Sequence[OtherRule]) -> Iterator[str]:
    """Yield the other rules of scoring that would fit, and those that were not tested."""
    headings = {True: "Every row would be right if:", None: "There was no time to test whether:"}
    for fits, heading in headings.items():
        if some := [rule for rule in rules if rule.fits is fits]:
            yield heading
            yield from (f"  {it.description}" + f" ({it.option})" * bool(it.option) for it in some)


def code_line(game: Game, code: Candidate) -> str:
    if rows := code.wrong_rows:
        slip = f", by {slip_words(game, code)}" if code.slip else ""
        return f"{game.text(code)}  if {named_rows(rows)} {'are' if rows[1:] else 'is'} wrong{slip}"
    return game.text(code) + ("  if no row is wrong" if game.lies else "")


def slip_words(game: Game, code: Candidate) -> str:
    size = counted(code.slip or 0, game.scoring.slip_unit or "answer")
    return f"{size} in all" if code.wrong_rows[1:] else size


def no_code_at_all(board: Board) -> str:
    """Say that no number of lies explains a board, and name the rules that can cause that."""
    causes = {
        "the side constraints": board.trust or board.fix or board.forbid,
        "the limit on slips": board.game.max_slip,
        "the least number of lies": board.min_lies,
        "the rule that a win is never hidden or faked": board.ending is Ending.HIT,
    }
    named = " and ".join(cause for cause, applies in causes.items() if applies)
    return f"No code meets {named}, however many rows are wrong."


def headline(found: Solutions) -> str:
    if found.status is Status.NONE:
        return "No code fits"
    if not found.codes:
        return "Unknown: time ran out"
    return codes_fit(found.count) if found.count else f"At least {codes_fit(len(found.codes))}"


def solution_lines(answer: Solutions, budget: Budget | None = None) -> Iterator[str]:
    yield from list_lines(answer.board)
    yield from (code_line(answer.game, code) for code in answer.codes)
    yield from conclusion(answer, budget)


def conclusion(answer: Solutions, budget: Budget | None = None) -> Iterator[str]:
    """Yield what follows the codes. With a budget, add advice on a board that needs more lies."""
    board, assumed = answer.board, "lies" in answer.assumed
    if answer.codes:
        yield ""
    if answer.trace:
        yield from (*_trace_lines(board, answer.trace), "")
    colour = {Status.FOUND: "green", Status.NONE: "red"}.get(answer.status, "yellow")
    yield Stressed(f"{_verdict(answer)} (engine: {answer.engine})", f"bold {colour}")
    if answer.status is Status.FOUND and assumed and not only_false_marks(answer.game):
        yield _assumption(answer)
    if answer.status is Status.FOUND:
        yield from no_list_lines(answer.game)
    needs_lies = assumed and answer.status is Status.FOUND and answer.game.lies > board.min_lies
    if budget is not None and board.clues and (answer.status is Status.NONE or needs_lies):
        with suppress(*LIMITS):
            yield from _advice(answer, board, budget)
        yield "`cpmind explain` tells which rows clash, and what their scores should be."


def _trace_lines(board: Board, trace: Sequence[int | None]) -> Iterator[str]:
    game, counts = board.game, ["not counted" if it is None else f"{it:,}" for it in trace]
    width = max(map(len, counts))
    yield "Codes left after each row:"
    for row, (clue, count) in enumerate(zip(board.clues, counts, strict=True), 1):
        if row <= _MOST_ROWS_TRACED or count != counts[row - 2]:
            score = game.scoring.text(clue.score)
            yield f"{row:3}  {count:>{width}}  {game.text(clue.guess)}  {score}"


def _verdict(answer: Solutions) -> str:
    shown, lies = len(answer.codes), answer.game.lies
    if answer.status is Status.UNKNOWN:
        return f"Unknown: the search stopped before it {_unfinished(answer)}."
    if answer.status is Status.NONE and "lies" in answer.assumed:
        return no_code_at_all(answer.board)
    fewest = answer.board.min_lies
    bound = "exactly" if fewest == lies else f"{fewest} to" if fewest else "at most"
    fit = f"with {bound} {counted(lies, 'wrong row')}" if lies else "every row"
    if answer.count is None and answer.more:
        how_many = f"More than {counted(shown, 'code')}" if shown else "Some code"
        return f"{how_many} {'fit' if shown > 1 else 'fits'} {fit}; --count counts them."
    if answer.count is None:
        return f"At least {codes_fit(shown)} {fit}."
    if answer.count <= 1:
        return f"{'Exactly one' if answer.count else 'No'} code fits {fit}."
    return f"{answer.count:,} codes fit {fit}{'; --all lists them' if answer.more else ''}."


def _unfinished(answer: Solutions) -> str:
    if answer.more or answer.count is not None:
        return "had counted the codes"
    return "knew whether more codes fit" if answer.codes else "knew whether any code fits"


def _assumption(answer: Solutions) -> str:
    board, lies = answer.board, answer.game.lies
    assumed = f"Assuming {counted(lies, 'wrong row')}"
    assumed += ", the fewest that explain the board" if lies else ""
    if lies >= len(board.clues) - len(board.trust):
        return f"{assumed}."
    more = one_more_lie(f"--lies {lies + 1}", answer.count, answer.count_with_one_more_lie)
    return f"{assumed}; {more}."


def _advice(answer: Solutions, board: Board, budget: Budget) -> Iterator[str]:
    """Yield what would make a board fit, if no code fits all of its rows."""
    from cpmind.codes.lies import fewest_lies
    from cpmind.codes.other_rules import other_rules
    from cpmind.codes.solve import SPARE_SECONDS

    budget = budget.at_most(SPARE_SECONDS)
    if answer.status is Status.NONE and "lies" not in answer.assumed:
        lies = fewest_lies(board, budget, at_least=board.game.lies + 1)
        cure = f"It takes --lies {lies} to explain the board."
        yield no_code_at_all(board) if lies is None else cure
    yield from rule_lines([rule for rule in other_rules(board, budget) if rule.fits])
