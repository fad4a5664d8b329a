"""For how many of the words that fit a board each row, or each mark, is the false one."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cpmind.rules import Board, Marks
from cpmind.space.position import Position
from cpmind.support import Budget

_MOST_ROWS = 200


class Odds(NamedTuple):
    """So many `words` `of` all that fit make a row wrong, or give its `place` another `mark`."""

    row: int
    place: int | None
    mark: str | None
    words: int
    of: int


def odds(board: Board, budget: Budget) -> tuple[Odds, ...]:
    """Return the likeliest first. A mark has the true colour that most of those words give it."""
    game, found = board.game, []
    if game.code_list is None or len(board.clues) > _MOST_ROWS or not game.liar.has_choices:
        return ()
    position = Position.of(board, budget)
    for row, clue in enumerate(board.clues, 1):
        numbers, counts = np.unique(position.cut(clue.guess).truths, return_counts=True)
        scores = map(game.scoring.score_of, numbers.tolist())
        truths = dict(zip(scores, counts.tolist(), strict=True))
        wrong = sum(count for true, count in truths.items() if game.liar.cost(clue.score, true))
        found.append(Odds(row, None, None, wrong, len(position)))
        for at, given in enumerate(clue.score.marks if isinstance(clue.score, Marks) else ""):
            marks = Counter[str]()
            for true, count in truths.items():
                marks[str(true)[at]] += count * (str(true)[at] != given)
            mark = max(marks, key=marks.__getitem__, default=None)
            found.append(Odds(row, at + 1, mark, marks.total(), len(position)))
    return tuple(sorted((it for it in found if it.words), key=lambda it: -it.words))
