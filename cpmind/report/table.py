"""A table of values: as a grid for the terminal, Markdown or LaTeX, and as CSV or JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cpmind.report.formats import DAGGER, csv_table, latex_table, markdown_table
from cpmind.rules import Feedback
from cpmind.status import Status
from cpmind.support import counted

if TYPE_CHECKING:
    from cpmind.strategy.grid.table import ValueTable
    from cpmind.strategy.narrowing import Bounds

_NOTHING_KNOWN = "?"


def table_json(table: ValueTable) -> dict[str, object]:
    cells = [cell.to_json() for cell in table.cells]
    return {"status": table.status.value, "game": None, "assumed": [], "cells": cells}


def table_title(table: ValueTable) -> str:
    first = table.cells[0]
    game, ending = first.game, first.ending
    family = f"{'MM' if game.repeats else 'AB'}(pegs, colours)"
    if game.feedback is not Feedback.BLACK_WHITE:
        family += f" with {game.feedback} feedback"
    if first.average:
        return f"{family}, ending {ending}: the least total of guesses over all secrets"
    if first.static:
        return f"{family}, static: the fewest guesses that are fixed in advance"
    return f"{family}, ending {ending}: the fewest guesses that always suffice"


def table_grid(table: ValueTable) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the rows. The lies and pegs run down, and the colours across."""
    colors = sorted({len(cell.game.symbols) for cell in table.cells})
    rows: dict[tuple[int, int], dict[int, str]] = {}
    for cell in table.cells:
        game = cell.game
        rows.setdefault((game.lies, game.pegs), {})[len(game.symbols)] = _entry(cell)
    headings = ["Lies", "Pegs", counted(colors[0], "colour"), *map(str, colors[1:])]
    return headings, [
        [*map(str, key), *(rows[key].get(number, "") for number in colors)] for key in sorted(rows)
    ]


def table_notes(table: ValueTable) -> Iterator[str]:
    if any(cell.lower_evidence == "unchecked" for cell in table.cells):
        yield f"{DAGGER} The lower bound is unchecked: it rests on a search, with no certificate."


def open_cells(table: ValueTable) -> Iterator[str]:
    """Say why cells are open, in one line for each cause."""
    causes: dict[str | None, list[Bounds]] = {}
    for cell in table.cells:
        if cell.status is not Status.OK:
            causes.setdefault(cell.reason, []).append(cell)
    for reason, (first, *others) in causes.items():
        more = f" and {len(others):,} more" if others else ""
        yield f"Open: {first.game}{more}: {reason}."


def table_markdown(table: ValueTable) -> str:
    headings, rows = table_grid(table)
    return markdown_table(table_title(table), [headings, *rows], table_notes(table))


def table_latex(table: ValueTable) -> str:
    headings, rows = table_grid(table)
    columns = "rr|" + "c" * (len(headings) - 2)
    return latex_table(table_title(table), [headings, *rows], columns, table_notes(table))


def table_csv(table: ValueTable) -> str:
    """One row a cell, of numbers and fixed words alone. What is not known is empty."""
    return csv_table(map(_csv_row, table.cells))


TABLE_FORMATS = {"csv": table_csv, "markdown": table_markdown, "latex": table_latex}


def _csv_row(cell: Bounds) -> dict[str, object]:
    game, kind = cell.game, "average" if cell.average else "static" if cell.static else "adaptive"
    repeats = "yes" if game.repeats else "no"
    row = {"pegs": game.pegs, "colors": len(game.symbols), "repeats": repeats}
    row |= {"feedback": str(game.feedback), "lies": game.lies, "ending": cell.ending, "kind": kind}
    keys = ("status", "lower", "upper", "mean", "lower_evidence", "upper_evidence")
    return row | {key: getattr(cell, key, None) for key in keys}


def _entry(cell: Bounds) -> str:
    if cell.upper is None and not cell.lower:
        return _NOTHING_KNOWN
    return cell.range + DAGGER * (cell.lower_evidence == "unchecked")
