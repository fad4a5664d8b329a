"""Any table as Markdown, LaTeX or CSV. Users' text in it stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

FORMATS = ("text", "csv", "markdown", "latex")
DAGGER = "†"
_LATEX = str.maketrans(
    {it: f"\\{it}" for it in "&%$#_{}"}
    | {it: f"${it}$" for it in "<>|"}
    | {"\\": r"$\backslash$", "~": r"\~{}", "^": r"\^{}", DAGGER: r"$^\dagger$", "\n": " "}
)

Cells = Sequence[Sequence[object]]
"""The headings, and then the rows."""


def markdown_table(title: str, cells: Cells, notes: Iterable[str] = ()) -> str:
    def plain(cell: object) -> str:
        return re.sub(r"[\\|*_`<\[$&]", r"\\\g<0>", str(cell)).replace("\n", " ")

    grid = [f"| {' | '.join(map(plain, row))} |" for row in cells]
    grid.insert(1, "|---" * len(cells[0]) + "|")
    return "\n\n".join([f"{title}.", "\n".join(grid), *notes]) + "\n"


def latex_table(title: str, cells: Cells, columns: str, notes: Iterable[str] = ()) -> str:
    """It needs no package."""
    head, *body = (" & ".join(str(it).translate(_LATEX) for it in row) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{' '.join([f'{title}.', *notes]).translate(_LATEX)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        head,
        r"\hline",
        *(re.sub(r"(?<=\d) to (?=\d)", "--", row) for row in body),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def csv_table(rows: Iterable[Mapping[str, object]]) -> str:
    """It has a column for each key of any row."""
    safe = [{_no_formula(name): _no_formula(cell) for name, cell in row.items()} for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, {name: 0 for row in safe for name in row}, lineterminator="\n")
    writer.writeheader()
    writer.writerows(safe)
    return text.getvalue()


def _no_formula(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
    return f"'{cell}" if risky else cell
