"""A board for MiniZinc: as data for models/board.mzn, or as a whole model of its own.

The whole model is made from the feedback's equations. It serves the boards that board.mzn cannot
state, which knows only the built-in feedbacks.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cpmind.model.conditions import Conditions, codes_to_list
from cpmind.rules import Board, Ending, Feedback
from cpmind.rules.equations import AtLeast, Copies, OneOf, Peg, Sum, Term
from cpmind.rules.feedback.scoring import UNKNOWN
from cpmind.space.codes import allowed_pegs, listed_codes

_CELL = 1000  # models/board.mzn reads a table from a set that holds 1000 * index + entry


def needs_whole_model(board: Board) -> bool:
    return not board.game.scoring.built_in or board.min_lies_rows is not None


def model_lines(board: Board) -> Iterator[str]:
    """The symbols are numbered from 1, and so are the codes, where `secret` picks a listed one."""
    game, conditions = board.game, Conditions(board)
    symbols = {symbol: number for number, symbol in enumerate(game.symbols, 1)}
    listed = codes_to_list(game) if game.code_list or game.scoring.lists_codes else []
    numbers = {code: number for number, code in enumerate(listed, 1)}

    def total(of: Sum) -> str:
        terms = (f"{factor} * " * (factor != 1) + term(it) for factor, it in of.terms)
        return " + ".join([*terms, *[str(of.constant)] * bool(of.constant)]) or "0"

    def term(it: Term) -> str:
        match it:
            case Peg(place, symbol):
                return f"bool2int(code[{place}] = {symbols.get(symbol, 0)})"
            case Copies(symbol, most):
                return f"min(count(code, {symbols.get(symbol, 0)}), {most})"
            case AtLeast():
                return f"bool2int({total(it.sum)} >= {it.least})"
            case OneOf():
                return f"bool2int(secret in {{{', '.join(str(numbers[c]) for c in it.codes)}}})"

    def constraints() -> Iterator[str]:
        for place in range(game.pegs if listed else 0):
            yield f"code[{place + 1}] = {[symbols[code[place]] for code in listed]}[secret]"
        if not game.repeats:
            yield "forall(i, j in index_set(code) where i < j)(code[i] != code[j])"
        yield from (f"code[{at}] != {it}" for at, it in np.argwhere(~conditions.allowed) + 1)
        for code in conditions.excluded:
            yield " \\/ ".join(f"code[{at}] != {it + 1}" for at, it in enumerate(code, 1))
        for row, clue in enumerate(board.clues, 1):
            equations = game.scoring.equations(clue.guess, clue.score)
            misses = " \\/ ".join(f"{total(it.sum)} != {it.value}" for it in equations)
            yield f"lie[{row}] <-> ({misses or 'false'})"
            for it, within in game.liar.limits(equations):
                yield f"{total(it.sum)} in {it.value - within}..{it.value + within}"
        yield from (f"not lie[{row}]" for row in board.trust)
        yield f"sum(lie) <= {game.lies}"
        yield f"sum(r in 1..{board.counted_rows})(lie[r]) >= {board.min_lies}"

    yield f"array[1..{game.pegs}] of var 1..{len(symbols)}: code;"
    yield f"array[1..{len(board.clues)}] of var bool: lie;"
    yield from [f"var 1..{len(listed)}: secret;"] * bool(listed)
    yield from (f"constraint {it};" for it in constraints())
    yield "solve :: int_search(code, input_order, indomain_min) satisfy;"
    wrong = "[r | r in index_set(lie) where fix(lie[r])]"
    yield rf'output ["code = \(code); wrong_rows = \({wrong});\n"];'


def data_of(board: Board) -> Iterator[tuple[str, object]]:
    game, rows, scoring = board.game, Conditions(board).rows, board.game.scoring
    colors, scores = len(game.symbols), dict(enumerate((it.score for it in board.clues), 1))
    told = [row for row in scores if board.ending is Ending.HIT and scoring.tells_win(scores[row])]
    won = {row for row in told if scoring.is_win(scores[row])}
    guesses = "\n  | ".join(str(it)[1:-1] for it in ((rows.guesses + 1) % (colors + 1)).tolist())
    yield from {"pegs": game.pegs, "symbols": colors, "rows": len(scores)}.items()
    yield from {"lies": game.lies, "repeats": str(game.repeats).lower()}.items()
    yield "guess", f"[| {guesses} |]" if scores else "array2d(Row, Place, [])"
    if game.feedback in (Feedback.TOTAL, Feedback.MARKS):
        yield "exact", [game.pegs if row in won else UNKNOWN for row in scores]
        totals = game.feedback is Feedback.TOTAL
        yield "misplaced", rows.parts[0].tolist() if totals else [UNKNOWN] * len(scores)
        marks = rows.parts.T.clip(0).ravel().tolist()
        yield ("totals", "true") if totals else ("marks", _table(marks))
    else:
        yield from zip(("exact", "misplaced"), rows.parts.tolist(), strict=True)
    barred = np.argwhere(~allowed_pegs(board)) + 1
    options = {
        "min_lies": board.min_lies,
        "max_slip": game.max_slip,
        "false_marks": game.false_marks,
        "trusted": _set({*board.trust, *won}),
        "missed": _set({*told} - won),
        "forbidden": _set((barred @ (_CELL, 1)).tolist()),
        "listed": game.code_list and _table((listed_codes(game).ravel() + 1).tolist()),
    }
    yield from ((name, it) for name, it in options.items() if it and it != _set(()))


def _set(numbers: Iterable[int]) -> str:
    return f"{{{', '.join(map(str, sorted(numbers)))}}}"


def _table(entries: Iterable[int]) -> str:
    return _set(_CELL * index + entry for index, entry in enumerate(entries, 1))
