"""The cells of data/values.csv: the exact worst cases of small games."""

import csv
from pathlib import Path

import pytest

from tests.brute import small_game

ENDINGS = ("certain", "identify", "hit")


def known_values(wanted=lambda game: True):
    """Return pytest parameters (game, ending, value)."""
    with (Path(__file__).parent / "data" / "values.csv").open() as file:
        rows = [(_game_of(row), row) for row in csv.DictReader(file)]
    return [
        pytest.param(game, ending, int(row[ending]), id=f"{game}, {ending}")
        for game, row in rows
        for ending in ENDINGS
        if row[ending] and wanted(game)
    ]


def _game_of(row):
    shape = int(row["pegs"]), int(row["colors"]), row["repeats"] == "yes"
    return small_game(*shape, row["feedback"], int(row["lies"]))
