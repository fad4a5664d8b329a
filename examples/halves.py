"""A feedback with equations: the pegs in place, counted in each half of the code.

On the command line it is --feedback examples.halves:Halves.
"""

import random
from collections.abc import Iterator

import cpmind


class Halves(cpmind.OwnFeedback):
    def score(self, secret: tuple[str, ...], guess: tuple[str, ...]) -> str:
        hits, half = [a == b for a, b in zip(secret, guess, strict=True)], len(guess) // 2
        return f"{sum(hits[:half])},{sum(hits[half:])}"

    def equations(
        self, secret: cpmind.Secret, guess: tuple[str, ...], answer: str
    ) -> Iterator[object]:
        hits, half = [secret.has(*peg) for peg in enumerate(guess, 1)], len(guess) // 2
        left, right = map(int, answer.split(","))
        yield sum(hits[:half]) == left
        yield sum(hits[half:]) == right


if __name__ == "__main__":
    game, dice = cpmind.Game(pegs=16, colors=6, feedback=Halves, lies=1), random.Random(1)
    secret, board = dice.choices(game.symbols, k=16), cpmind.Board(game)
    while not (hint := cpmind.suggest(board)).solved and hint.guess:
        answer = game.score(secret, hint.guess) if board.clues else "8,0"  # the first is a lie
        board = board.with_clue(hint.guess, answer)
    print(board, cpmind.solve(board), sep="\n")
