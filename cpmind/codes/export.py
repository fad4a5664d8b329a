"""A board's model as a file for other solvers. Assumed lies are set to the fewest that fit."""

from collections.abc import Iterable
from pathlib import Path

from cpmind.codes.assumed import settle
from cpmind.codes.minizinc import data_of, model_lines, needs_whole_model
from cpmind.errors import InputError
from cpmind.model.conditions import Conditions
from cpmind.model.settings import EngineLike, whole_settings
from cpmind.rules import Board, Ending, Feedback
from cpmind.support import Budget, StrPath
from cpmind.support.files import atomic_path

FORMAT = 1
WCNF_FORMAT = 2  # format 1 had a `p` line, and a weight before each hard clause
MAX_CLAUSES = 5_000_000
_PACKAGE = Path(__file__).parents[1]
_MINIZINC = (_PACKAGE / "data" / "board.mzn", _PACKAGE.parent / "models" / "board.mzn")
"""Where a wheel has the model, and where a checkout has it."""


def dimacs_text(board: Board, budget: Budget, engine: EngineLike = "sat") -> str:
    """Return a formula with one model for each consistent code, as far as `peg` goes."""
    return _cnf_text(settle(board, budget), budget, engine, maxsat=False)


def wcnf_text(board: Board, budget: Budget, engine: EngineLike = "sat") -> str:
    """Return a MaxSAT formula whose least cost is the fewest lies, whatever the game allows."""
    board = board.with_lies(max(len(board.clues), board.min_lies))
    return _cnf_text(board, budget, engine, maxsat=True)


def cpsat_text(board: Board, budget: Budget, engine: EngineLike = "cpsat") -> str:
    """Return the model in protobuf's text format, which `proto.parse_text_format` reads."""
    from cpmind.codes.cpsat import whole_model

    whole = whole_model(board := settle(board, budget), budget, engine)
    comments = "".join(f"# {line}\n" for line in description(board, whole.name))
    return comments + str(whole.formulation.model.proto)


def write_cpsat(board: Board, path: StrPath, budget: Budget, engine: EngineLike = "cpsat") -> None:
    """Write the model as a binary protobuf, to a file whose name ends in .pb."""
    from cpmind.codes.cpsat import whole_model

    with atomic_path(path) as scratch:
        model = whole_model(settle(board, budget), budget, engine).formulation.model
        if not model.export_to_file(str(scratch)):
            raise InputError(f"cannot write {path}")


def minizinc_model() -> str:
    """Return models/board.mzn, which takes the data of a board."""
    text = next(filter(Path.is_file, _MINIZINC)).read_text(encoding="utf-8")
    return f"% cpmind board model, format {FORMAT}\n{text}"


def minizinc_text(board: Board, budget: Budget, *, whole: bool = False) -> str:
    """Return a board's data, with its model if `whole` or if that is one of its own."""
    board = settle(board, budget)
    comments = "".join(f"% {line}\n" for line in description(board))
    if needs_whole_model(board):
        return comments + _joined((f"{line}\n" for line in model_lines(board)), budget)
    data = _joined((f"{name} = {it};\n" for name, it in data_of(board)), budget)
    return comments + data + (f"\n{minizinc_model()}" if whole else "")


def _cnf_text(board: Board, budget: Budget, engine: EngineLike, *, maxsat: bool) -> str:
    from cpmind.model.board_cnf import BoardFormula

    conditions, trusted, settings = Conditions(board), {*board.trust}, whole_settings(engine, "sat")
    formula = BoardFormula(conditions, settings, settings.guarded(budget), limited=not maxsat)
    for _ in formula.steps((row, clue, row in trusted) for row, clue in enumerate(board.clues, 1)):
        budget.check()
        if len(formula.cnf.clauses) > MAX_CLAUSES:
            raise InputError(f"the formula passes {MAX_CLAUSES:,} clauses: export it for CP-SAT")
    formula.cnf.extend(map(formula.differs, conditions.excluded))
    formula.require_min_lies()
    soft = [-lie for lie in formula.lie.values()] if maxsat else None
    return _joined(formula.cnf.dimacs(description(board, settings.label, maxsat), soft), budget)


def _joined(lines: Iterable[str], budget: Budget) -> str:
    kept = []
    for line in lines:
        budget.check()
        kept.append(line)
    return "".join(kept)


def description(board: Board, engine: str = "sat", maxsat: bool = False) -> list[str]:
    game, version = board.game, WCNF_FORMAT if maxsat else FORMAT
    subject = "the fewest lies among the codes" if maxsat else "the consistent codes"
    counts = game.feedback in (Feedback.BLACK_WHITE, Feedback.BLACK)
    text, rows = str if counts else game.scoring.text, enumerate(board.clues, 1)
    return [
        f"cpmind board model, format {version}: {subject} of {game}",
        *([] if engine in ("sat", "cpsat") else [f"formulation: {engine}"]),
        f"symbols: {game.text(game.symbols)}",
        *(f"row {row}: {game.text(clue.guess)} {text(clue.score)}" for row, clue in rows),
        *(f"trust: {row}" for row in board.trust),
        *(f"fix: {place}={symbol}" for place, symbol in board.fix),
        *(f"forbid: {place}={symbol}" for place, symbol in board.forbid),
        *([f"min-lies: {board.min_lies}"] if board.min_lies else ()),
        *([] if board.min_lies_rows is None else [f"min-lies-rows: {board.min_lies_rows}"]),
        *(["ending: hit"] if board.ending is Ending.HIT else ()),
    ]
