import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
SECRETS = {
    "ab.txt": ("7019", []),
    "lock.txt": ("395", []),
    "mis-scored.txt": ("3632", [3]),
    "number-mind.txt": ("4640261571849533", []),
}
OUTPUTS = {
    "demo.py": "1444  0A1B  lie[3] = 1  <- should be 0A0B",
    "find_the_slip.py": "cannot all be true: (1, 2)",
    "own_constraints.py": "2 of them meet the constraints: 0872 7820",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.txt")), ids=lambda path: path.name)
def test_each_board_has_one_code(cli, path):
    secret, wrong = SECRETS[path.name]
    assert cli("solve", path, "--json").json["codes"] == [{"code": [*secret], "wrong_rows": wrong}]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_each_script_runs(capsys, path):
    runpy.run_path(path, run_name="__main__")
    assert OUTPUTS[path.name] in capsys.readouterr().out
