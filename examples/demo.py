"""Solve a board that has a wrong score with CP-SAT, and show which lie indicator is true."""

from pathlib import Path

from ortools.sat.python import cp_model

import cpmind

board = cpmind.read_board(Path(__file__).with_name("mis-scored.txt"))
game = board.game
print(f"A board of {len(board.clues)} rows, with {game.pegs} pegs from {game.text(game.symbols)}.")

honest = cpmind.CpSatModel(board.with_lies(0)).solve(count=True)
print(f"If every score is true, CP-SAT finds {honest.count} codes.")

cp = cpmind.CpSatModel(board.with_lies(1))
answer = cp.solve(count=True)
print(f"With one lie indicator a row, and at most one of them true, it finds {answer.count}.")

# cp.model is an ordinary CP-SAT model, so the indicators can be read from the solver itself.
solver = cp_model.CpSolver()
solver.parameters.catch_sigint_signal = False  # leave Ctrl-C to Python
if solver.solve(cp.model) != cp_model.OPTIMAL:
    raise SystemExit("CP-SAT found no code")
secret = [symbol for (_, symbol), peg in cp.peg.items() if solver.value(peg)]
print(f"\nThe secret is {game.text(secret)}:\n")
for row, clue in enumerate(board.clues, 1):
    lie = solver.value(cp.lie[row])
    mended = f"  <- should be {game.score(secret, clue.guess)}" if lie else ""
    print(f"  {game.text(clue.guess)}  {clue.score}  lie[{row}] = {lie}{mended}")
