"""Which rows of a board are wrong."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from cpmind.report.board import board_lines
from cpmind.report.common import answer_json, conflict_sentence, rows_are
from cpmind.report.solutions import code_json, no_code_at_all, rule_lines, slip_words
from cpmind.report.words import COLOURS, list_lines, odds_lines
from cpmind.rules import OUT, Board
from cpmind.status import Status
from cpmind.support import counted
from cpmind.support.words import named_rows

if TYPE_CHECKING:
    from cpmind.codes.blame import Correction, FalseMark
    from cpmind.codes.candidate import Candidate
    from cpmind.codes.explain import Explanation


_MOST_ROWS_MARKED = 100  # of a longer board, only the wrong ones are


def explanation_json(answer: Explanation) -> dict[str, object]:
    """What was not established is null."""
    false_marks, rules, marks = answer.false_marks, answer.other_rules, answer.marks
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "fewest_lies": answer.fewest_lies,
        "must_be_wrong": answer.must_be_wrong,
        "may_be_wrong": answer.may_be_wrong,
        "corrections": _corrections_json(answer.corrections),
        "false_marks": false_marks and [mark._asdict() for mark in false_marks],
        "odds": answer.odds and [it._asdict() for it in answer.odds],
        "example": answer.example and code_json(answer.example),
        "unique": answer.unique,
        "likeliest": answer.likeliest and code_json(answer.likeliest),
        "likeliest_corrections": _corrections_json(answer.likeliest_corrections),
        "conflict": answer.conflict,
        "unlisted_fits": answer.unlisted_fits,
        "unlisted": answer.unlisted and code_json(answer.unlisted),
        "other_rules": rules and [asdict(rule) for rule in rules],
        "secret": answer.secret and code_json(answer.secret),
        "marks": marks and [mark._asdict() for mark in marks],
        "reason": answer.reason,
    }


def _corrections_json(corrections: Sequence[Correction] | None) -> object:
    return corrections and [{"row": row, **true._asdict()} for row, true in corrections]


def paragraphs(answer: Explanation, *, final: bool = True) -> Iterator[Iterator[str]]:
    """Yield the board and each paragraph, of which some are empty, as far as they are known."""
    wrong = () if answer.board.unlisted else answer.must_be_wrong or ()
    blame, secret = answer.likeliest_corrections, answer.secret
    for needed, lines in (
        (secret or blame, board_lines(answer.board, secret.wrong_rows if secret else wrong)),
        (secret or blame, _marks_lines(answer)),
        (blame, _blame_lines(answer)),
        (blame, _false_mark_lines(answer)),
        (answer.conflict, _conflict_lines(answer)),
        (answer.other_rules, rule_lines(answer.other_rules or ())),
        (answer.reason, _unfinished_lines(answer)),
    ):
        if needed is None and not final:
            return
        yield lines


def explanation_lines(answer: Explanation) -> Iterator[str]:
    _, *others = map(list, paragraphs(answer))
    for number, lines in enumerate(filter(None, others)):
        yield from ("", *lines) if number else lines


def suspect_lines(answer: Explanation) -> Iterator[str]:
    """Yield what matters during a game."""
    if answer.fewest_lies == 0 and answer.game.scoring.ways == 1:
        yield "No row need be wrong."
    else:
        yield from (*_blame_lines(answer), *_false_mark_lines(answer), *_conflict_lines(answer))
    yield from _unfinished_lines(answer)


def _marks_lines(answer: Explanation) -> Iterator[str]:
    """Mark the board again, if a secret was given."""
    from cpmind.codes.blame import false_marks

    board, game, secret = answer.board, answer.game, answer.secret
    if secret is None:
        return
    wrong = set(secret.wrong_rows)
    yield f"If the secret is {game.text(secret)}, {rows_are(len(wrong))} wrong."
    width = max((len(game.text(clue.guess)) for clue in board.clues), default=0)
    for row, (clue, true) in enumerate(zip(board.clues, answer.marks or (), strict=True), 1):
        note = ""
        if row in wrong:
            given = game.scoring.text(clue.score)
            note = "  has no false mark" if true == clue.score else f"  not {given}"
        if not note and board.spare_after(row, secret, 1) == OUT:
            note = "  rules it out, as a win is never hidden or faked"
        if note or len(board.clues) <= _MOST_ROWS_MARKED:
            yield f"{row:3}  {game.text(clue.guess):{width}}  {game.scoring.text(true)}{note}"
    yield from (f"  {line}" for line in _false_marks(board, false_marks(board, [secret])))


def _blame_lines(answer: Explanation) -> Iterator[str]:
    game, lies, code = answer.game, answer.fewest_lies, answer.example
    yield from list_lines(answer.board)
    if lies is None:
        yield from [no_code_at_all(answer.board)] if answer.status is Status.NONE else ()
        return
    claim = f"at least {rows_are(lies)} wrong" if lies else "no row need be wrong"
    if game.false_marks:
        usual = f"have exactly {counted(game.false_marks, 'false mark')}"
        claim = (
            f"at least {counted(lies, 'row')} cannot {usual}" if lies else f"every row can {usual}"
        )
    claim += f", and the game allows {game.lies or 'none'}" if lies > game.lies else ""
    claim = f"if it is on the list, {claim}" if answer.board.unlisted else claim
    yield f"By the board alone, {claim}." if answer.secret else f"{claim.capitalize()}."
    if code is None:
        return
    if lies:
        yield f"If just {lies:,} {'are' if lies > 1 else 'is'}:"
        lines = likeliest_words(answer), *_suspects(answer), _example(answer, code)
        yield from (f"  {line}" for line in lines if line)
    elif game.false_marks:
        sentence = _example(answer, code)
        yield f"{sentence[0].upper()}{sentence[1:]}."
    elif answer.secret is None:
        yield f"{game.text(code)}, for one, fits every row."
        yield "A slip can still fit some other code: --secret CODE checks the rows for that code."


def likeliest_words(answer: Explanation) -> str | None:
    """Name the smallest correction, unless the codes leave no choice of corrections."""
    game, code, mended = answer.game, answer.likeliest, answer.likeliest_corrections
    if code is None or mended is None or not game.scoring.slip_unit or mended == answer.corrections:
        return None
    if any(true == answer.board.clues[row - 1].score for row, true in mended):
        rows = named_rows(code.wrong_rows)
        return f"the likeliest secret is {game.text(code)}, with {rows} wrong"
    scores = (f"row {row} to {game.scoring.text(true)}" for row, true in mended)
    change = f"changes {' and '.join(scores)}, by {slip_words(game, code)}"
    return f"the likeliest correction {change}; {game.text(code)} would then fit"


def _false_mark_lines(answer: Explanation) -> Iterator[str]:
    """Name the false marks that the board alone gives away."""
    board, marks = answer.board, answer.false_marks
    if marks is None or answer.secret is not None:
        return
    if marks:
        yield "These marks are false:"
        yield from (f"  {line}" for line in _false_marks(board, marks))
    settled = {mark.row for mark in marks} | set(answer.must_be_wrong or ())
    told = (row for row, it in enumerate(board.clues, 1) if it.score != board.game.scoring.win)
    if answer.odds:
        yield from odds_lines(board, answer.odds)
    elif board.game.false_marks and (rows := [row for row in told if row not in settled]):
        yield f"Which marks are false in {named_rows(rows)} depends on the secret."


def _false_marks(board: Board, marks: Iterable[FalseMark]) -> Iterator[str]:
    for row, place, mark in marks:
        clue = board.clues[row - 1]
        peg = f"the {clue.guess[place - 1]} at place {place} of {board.game.text(clue.guess)}"
        given = str(clue.score)[place - 1]
        yield f"row {row}: {peg} should be {COLOURS[mark]}, not {COLOURS[given]}"


def _suspects(answer: Explanation) -> Iterator[str]:
    board, game, corrections = answer.board, answer.game, dict(answer.corrections or ())
    for rows, verdict, then in (
        (answer.must_be_wrong, "must be wrong", ""),
        (answer.may_be_wrong, "may be wrong", " then"),
    ):
        for row in rows or ():
            clue = board.clues[row - 1]
            guess, given = game.text(clue.guess), game.scoring.text(clue.score)
            if corrections.get(row) == clue.score:  # only false marks make the truth a lie
                yield f"row {row} {verdict}: {guess} {given}{then} has no false mark"
            elif row in corrections:
                true = game.scoring.text(corrections[row])
                yield f"row {row} {verdict}: {guess} should{then} score {true}, not {given}"
            else:
                yield f"row {row} {verdict} ({guess} {given})"


def _example(answer: Explanation, code: Candidate) -> str:
    text = answer.game.text(code)
    if answer.unique:
        return f"the secret must be {text}"
    which = f", with {named_rows(code.wrong_rows)} wrong" if answer.may_be_wrong else ""
    return f"several codes fit, such as {text}{which}"


def _conflict_lines(answer: Explanation) -> Iterator[str]:
    if not (rows := answer.conflict):
        return
    board = answer.board
    beside = ", given the fixed and forbidden symbols" if board.fix or board.forbid else ""
    beside += "" if board.game.code_list is None else ", if the secret is in the list"
    yield conflict_sentence(rows, beside)
    if len(rows) > 2:
        yield "Without any one of them, the others can."


def _unfinished_lines(answer: Explanation) -> Iterator[str]:
    steps = {
        "found the fewest lies": answer.fewest_lies,
        "found the rows to blame": answer.must_be_wrong,
        "found the likeliest correction": answer.likeliest_corrections,
        "found a minimal conflict": answer.conflict,
        "had tried other rules of scoring": None,
    }
    if answer.status is Status.UNKNOWN:
        done = max((at for at, it in enumerate(steps.values(), 1) if it is not None), default=0)
        yield f"Unknown: the search stopped before it {[*steps][done]}."
