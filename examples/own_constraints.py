"""Add constraints that no board can state: the digits add up to 17, and the code is even."""

import cpmind

board = cpmind.parse_board("game: ab\nlies: 1\n6859 1A0B\n0529 1A1B\n8514 1A0B\n3645 0A0B")
print(f"{cpmind.solve(board, count=True).count} codes fit the rows.")

cp = cpmind.CpSatModel(board)
cp.model.add(sum(int(digit) * peg for (_, digit), peg in cp.peg.items()) == 17)
cp.model.add_exactly_one(cp.peg[4, digit] for digit in "02468")
cp.model.add(cp.lie[1] + cp.lie[2] == 0)  # the first two scores were checked twice

answer = cp.solve(limit=None)
print(f"{answer.count} of them meet the constraints:", *sorted(map(board.game.text, answer.codes)))
