"""Ulam's game: find a number by questions of yes or no, of which one may be answered falsely."""

from itertools import combinations

import cpmind

numbers = "12345678"
sets = [f"in {''.join(some)}" for size in range(1, 5) for some in combinations(numbers, size)]
game = cpmind.Game.from_answers(
    numbers, sets, lambda number, question: "yes" if number in question else "no", lies=1
)

board = cpmind.Board(game).with_clue("in 1234", "yes").with_clue("in 1256", "no")
print(cpmind.suggest(board))
