"""Another solver's model of an exported formula, as a certificate.

The formula's comments give the question and name the variables, so it need not be built again.
Nothing here is trusted: the checker judges the strategy that comes out.
"""

import json
import re
from collections.abc import Iterator, Sequence

from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.graph import MAX_DEPTH
from cpmind.certificate.model import Certificate, StaticStrategy, Strategy
from cpmind.errors import InputError
from cpmind.rules.feedback.own import OwnFeedback
from cpmind.strategy.export import QUESTION, formula_start
from cpmind.strategy.sat.formula import Branches, Trail, as_posed
from cpmind.support import Budget, check_range, quoted
from cpmind.support.typed import decode
from cpmind.text.board import parse_board

MAX_BYTES = 1 << 29
_QUESTION = re.compile(rf"^c {QUESTION}(.*)$", re.MULTILINE)
_VARIABLE = re.compile(r"^c var (\d{1,10}) (?:guess|uses)\[(.*)\][ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r"[+-]?\d{1,10}")
_STATUS = re.compile(r"(?:s\s+)?(?:SAT(?:ISFIABLE)?|(UNSAT\w*|UNKNOWN|INDET\w*))", re.IGNORECASE)


def certificate_of_model(
    formula: bytes, model: bytes, budget: Budget, feedback: object = None
) -> Certificate:
    """A file never names a `feedback` of one's own, so the caller must."""
    text = decode(formula, MAX_BYTES)
    board, depth, static, by_part = _question(text)
    own = {"feedback": feedback} if isinstance(feedback, OwnFeedback) else {}
    start = formula_start(parse_board(board, **own), None, static, budget)
    true = set(_true_variables(decode(model, MAX_BYTES), budget))
    labels = [label for number, label in _VARIABLE.findall(text) if int(number) in true]
    game, position = start.board.game, as_posed(start.position)
    evidence: StaticStrategy | Strategy
    if static:
        evidence = StaticStrategy(tuple(game.playable(it.rpartition(",")[0]) for it in labels))
    else:
        evidence = _strategy(Branches(position, by_part=by_part), labels, budget)
    return Certificate(game, position.ending, depth, evidence, start.board)


def _question(formula: str) -> tuple[str, int, bool, bool]:
    if (found := _QUESTION.search(formula)) is None:
        raise InputError(
            "the formula does not say what it is about: give the file of cpmind export cnf, "
            "with its comments"
        )
    try:
        question = json.loads(found[1])
        board, depth, static = str(question["board"]), question["depth"], bool(question["static"])
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError("the formula's question is damaged") from None
    check_range("the formula's depth", depth, 0, MAX_DEPTH)
    return board, depth, static, bool(question.get("parts"))  # which format 1 has not


def _true_variables(model: str, budget: Budget) -> Iterator[int]:
    """Read the output of the SAT competitions, MiniSat's result file, or a bare list."""
    literals = 0
    for number, line in enumerate(model.split("\n"), 1):
        budget.check()
        words = re.sub(r"[\[\],]", " ", line).split()
        if not words or words[0].lower() == "c":
            continue
        if (status := _STATUS.fullmatch(line.strip())) is not None:
            if status[1]:
                raise InputError(f"the solver says {status[1]}, so there is no model", number)
            continue
        for word in words[words[0].lower() == "v" :]:
            if not _LITERAL.fullmatch(word):
                raise InputError(f"a model is a list of literals, not {quoted(word)}", number)
            literals += 1
            if int(word) > 0:
                yield int(word)
    if not literals:
        raise InputError("the model has no literals: have the solver print its model")


def _strategy(branches: Branches, labels: Sequence[str], budget: Budget) -> Strategy:
    """Play the model out. Where it has no guess the strategy has none, and the checker says so."""
    space, played = branches.position.space, dict(label.partition(",")[::2] for label in labels)

    def guess_at(trail: Trail) -> int | None:
        text = played.get(branches.node_name(trail))
        return None if text is None else space.index(text)

    branches.play_out(guess_at, builder := StrategyBuilder(space.answers), budget)
    return builder.build()
