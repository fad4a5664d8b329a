"""Build a board in Python, list its codes, and ask which row is wrong."""

import cpmind

board = cpmind.Board(cpmind.Game(pegs=4, symbols="RGBYOP", lies=1))
for guess, exact, misplaced in [("RRGG", 0, 0), ("RGBY", 3, 0), ("BBYY", 1, 1), ("GOBP", 1, 1)]:
    board = board.with_clue(guess, cpmind.Score(exact, misplaced))

answer = cpmind.solve(board, limit=3, count=True)
print(f"{answer.count} codes fit with at most one lie, such as:")
for code in answer.codes:
    print(f"  {board.game.text(code)}, with the wrong rows {list(code.wrong_rows)}")

explanation = cpmind.explain(board)
print(f"These rows cannot all be true: {explanation.conflict}")
