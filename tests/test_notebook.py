from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "examples" / "board_to_model.ipynb"


def test_the_notebook_runs_and_shows_what_it_says():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOK.parent}}).execute()
    board, fitting, answer, remembered, conflict, second, agreed, faulty, times = (
        str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"
    )
    assert "<table>" in board
    assert "('3632', (3,))" in fitting
    assert "3632  if row 3 is wrong" in answer
    assert "No code fits" in remembered
    assert "(2, 3)" in conflict
    assert "3632  if row 3 is wrong" in second and "ByMin" in second
    assert "They agree on 20 boards" in agreed
    assert "Faulty missed 3632" in faulty
    assert "image/png" in times and "last beats ByMin" in times
