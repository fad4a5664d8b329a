import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
# The number of codes, and one of them with its wrong rows.
ANSWERS = {
    "ab.txt": (1, "7019", []),
    "eight-digits.txt": (32, "18724467", [2]),
    "fallout.txt": (1, "STATION", []),
    "fibble.txt": (1, "PLANT", []),
    "lock.txt": (1, "395", []),
    "mis-scored.txt": (1, "3632", [3]),
    "number-mind.txt": (1, "4640261571849533", []),
}
OUTPUTS = {
    "coins.py": "worst 3, over all 24 secrets",
    "formulations.py": "Backtracking counts 9 codes",
    "halves.py": "if row 1 is wrong",
    "ulam.py": "At most 4 more guesses",
    "demo.py": "1444  0A1B  lie[3] = 1  <- should be 0A0B",
    "find_the_slip.py": "cannot all be true: (1, 2)",
    "own_constraints.py": "2 of them meet the constraints: 0872 7820",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.txt")), ids=lambda path: path.name)
def test_each_board_gives_its_secret(cli, path):
    count, secret, wrong = ANSWERS[path.name]
    codes = cli("solve", path, "--all", "--json").json["codes"]
    assert len(codes) == count
    assert {"code": [*secret], "wrong_rows": wrong} in codes


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_each_script_runs(capsys, path):
    runpy.run_path(str(path), run_name="__main__")
    assert OUTPUTS[path.name] in capsys.readouterr().out
