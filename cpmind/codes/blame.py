"""What the codes of a board agree on: which rows are wrong, and what the true scores are.

There may be far too many codes to list. So each claim that holds for the codes found so far is
put to the engine, which either finds a code against it or proves that there is none.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from cpmind.codes.candidate import Candidate
from cpmind.codes.engine import Engine
from cpmind.model.conditions import Query
from cpmind.rules import Answer, Board, Clue, Code, Game, Marks, Score
from cpmind.support import Budget

FIRST_WITNESSES = 8  # if there are no more codes than this, they settle everything


class Correction(NamedTuple):
    """A row, and the score that it should have had."""

    row: int
    score: Answer


class FalseMark(NamedTuple):
    """A row and a place, and the mark that it should have had."""

    row: int
    place: int
    mark: str


def witnesses(engine: Engine, budget: Budget) -> list[Candidate]:
    """Return a few codes that tell as much about the rows as all of the engine's codes would."""
    game, clues = engine.game, dict(enumerate(engine.clues, 1))
    with closing(engine.codes(budget)) as stream:
        codes = list(islice(stream, FIRST_WITNESSES + 1 if game.liar.has_choices else 1))
    if len(codes) <= FIRST_WITNESSES:
        return codes

    def ask(query: Query) -> bool:
        if (code := engine.find(budget, query)) is not None:
            codes.append(code)
        return code is not None

    while cleared := sorted(clues.keys() - wrong_for_some(codes)):
        if not (game.lies and ask(Query(wrong=(tuple(clues[row] for row in cleared),)))):
            break
    for row in wrong_for_some(codes):
        clue = clues[row]
        if all(row in code.wrong_rows for code in codes):
            ask(Query(true=(clue,)))
        if (score := _agreed(game, clue, _blaming(row, codes))) is not None:
            ask(Query(wrong=((clue,),), unlike=(Clue(clue.guess, score),)))
    for clue in clues.values() if game.scoring.ways > 1 else ():
        if isinstance(clue.score, Marks) and (score := _agreed(game, clue, codes)) is not None:
            ask(Query(unlike=(Clue(clue.guess, score),)))
    return codes


def wrong_for_some(codes: Iterable[Candidate]) -> list[int]:
    return sorted({row for code in codes for row in code.wrong_rows})


def corrections(board: Board, codes: Sequence[Candidate]) -> Iterator[Correction]:
    """Yield each row whose true score is the same for all the codes that make it wrong."""
    for row in wrong_for_some(codes):
        if (score := _agreed(board.game, board.clues[row - 1], _blaming(row, codes))) is not None:
            yield Correction(row, score)


def false_marks(board: Board, codes: Sequence[Code]) -> Iterator[FalseMark]:
    """Yield the false marks of each row whose true marks are the same for all the codes."""
    for row, clue in enumerate(board.clues, 1):
        if isinstance(clue.score, Marks) and (true := _agreed(board.game, clue, codes)):
            pairs = enumerate(zip(clue.score.marks, str(true), strict=True), 1)
            yield from (FalseMark(row, at, mark) for at, (given, mark) in pairs if given != mark)


def _blaming(row: int, codes: Iterable[Candidate]) -> list[Candidate]:
    return [code for code in codes if row in code.wrong_rows]


def _agreed(game: Game, clue: Clue, codes: Iterable[Code]) -> Answer | None:
    scores = {_true_halves(game, code, clue) for code in codes}
    return scores.pop() if len(scores) == 1 else None


def _true_halves(game: Game, code: Code, clue: Clue) -> Answer:
    """Return the true score, as far as the clue gives one."""
    given, true = clue.score, game.score(code, clue.guess)
    if game.scoring.is_whole(given):
        return true
    halves = (given.exact, true.exact), (given.misplaced, true.misplaced)
    return Score(*(None if told is None else half for told, half in halves))
