"""Each notebook ends by asserting what its text says, so running it checks the text too."""

import harness
import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((harness.ROOT / "analysis" / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_draws_and_bears_out_its_text(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    assert "assert " in notebook.cells[-1].source
    for name, value in harness.MPI_SETTINGS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("MPLBACKEND", raising=False)
    client = NotebookClient(notebook, timeout=600, startup_timeout=300)
    client.execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 2
    assert list(tmp_path.iterdir()) == []
