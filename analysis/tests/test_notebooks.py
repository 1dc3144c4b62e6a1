"""Each notebook ends by asserting what its text says, so running it checks the text too."""

import base64
import io

import figures
import harness
import nbformat
import pytest
import sampling
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = sorted((harness.ROOT / "analysis" / "notebooks").glob("*.ipynb"))
# The others are studies.
TOURS = [path for path in NOTEBOOKS if path.stem.split("_")[0] in ("1", "7", "8")]


def code_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def save_figures(notebook, name):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    encoded = [out.data["image/png"] for out in outputs if "image/png" in out.get("data", {})]
    assert len(encoded) >= 2
    images = [Image.open(io.BytesIO(base64.b64decode(text))) for text in encoded]
    figures.save(figures.stacked(images), f"notebooks/{name}.png", code_of(notebook))


@pytest.mark.parametrize("path", sampling.sample(NOTEBOOKS, TOURS, lambda path: path.stem))
def test_a_notebook_runs_draws_and_bears_out_its_text(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    assert "assert " in notebook.cells[-1].source
    for name, value in harness.MPI_SETTINGS.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("MPLBACKEND", raising=False)
    client = NotebookClient(notebook, timeout=600, startup_timeout=300)
    client.execute(cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []
    save_figures(notebook, path.stem)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_shows_the_figures_that_its_code_draws(path):
    notebook = nbformat.read(path, as_version=4)
    name = f"notebooks/{path.stem}.png"
    assert f"(../../docs/images/{name})" in notebook.cells[0].source
    assert f"/{path.name})" in (harness.ROOT / "docs" / "notebooks.md").read_text()
    figures.check_is_current(name, code_of(notebook))
