"""A board as a whole MiniZinc model, made from its feedback's equations.

It serves the boards that models/board.mzn cannot state, which knows only the built-in feedbacks.
"""

from collections.abc import Iterator

import numpy as np

from cpmind.model.conditions import Conditions, codes_to_list
from cpmind.rules import Board
from cpmind.rules.equations import AtLeast, Copies, OneOf, Peg, Sum, Term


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
