"""The assignment, its solution and the example, run by a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

from harness.server import ROOT
from logit_lab.cli.main import main


def list_errors(path, student_id="s1"):
    """Return the errors, and what the notebook then holds in X[0]."""
    notebook = nbformat.reads(
        path.read_text(encoding="utf-8").replace("type yours here", student_id), 4
    )
    notebook.cells.append(nbformat.v4.new_code_cell("print(X[0])"))
    NotebookClient(notebook, allow_errors=True, store_widget_state=False).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return [
        f"{each.ename}: {each.evalue}" for each in outputs if each.output_type == "error"
    ], outputs[-1].get("text")


@pytest.mark.parametrize("source", ["?data=moons&lam=1", "?data=penguins&lam=0.5"])
def test_the_solution_passes_and_the_blank_fails_each_check_with_advice(tmp_path, source):
    main(["export", source, "--assignment", str(tmp_path)])
    errors, first_row = list_errors(tmp_path / "solution.ipynb")
    assert errors == []
    errors, other_row = list_errors(tmp_path / "assignment.ipynb", "s2")
    assert ["Fill in its body" in each or "Append the start" in each for each in errors] == [
        True
    ] * 4
    assert first_row != other_row
    with pytest.raises(SystemExit, match="2"):
        main(["export", source, "--assignment", str(tmp_path)])


def test_the_example_runs():
    assert list_errors(ROOT / "examples" / "tour.ipynb")[0] == []
