"""Simulation.watch in a real JupyterLab, on loopback."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import harness
import nbformat
import pytest
from playwright.sync_api import expect

import skerry

from .view import View

pytestmark = pytest.mark.xdist_group("browser")

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture
def lab(tmp_path):
    """What the server says of itself. It keeps all its files in the test's folder."""
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | dict.fromkeys(places, str(tmp_path / "jupyter"))
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, cwd=tmp_path, env=env, stdout=log, stderr=log) as server,
    ):
        try:
            # It is written after the file that has the address.
            opener = tmp_path / "jupyter" / f"jpserver-{server.pid}-open.html"
            harness.wait_until(lambda: opener.exists() or server.poll() is not None, "JupyterLab")
            assert server.poll() is None, (tmp_path / "log").read_text()
            yield json.loads(opener.with_name(f"jpserver-{server.pid}.json").read_text())
        finally:
            server.terminate()


def run_cell(page, place):
    """Until the notebook has connected to its kernel, it ignores the keys."""
    cell = page.locator(".jp-CodeCell").nth(place)
    prompt = cell.locator(".jp-InputPrompt")

    def has_begun():
        if prompt.inner_text() == "[ ]:":
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
        with suppress(AssertionError):
            expect(prompt).not_to_have_text("[ ]:", timeout=10_000)
            return True
        return False

    harness.wait_until(has_begun, "the cell to run")
    expect(prompt).to_have_text(re.compile(r"\d"))


def test_the_widget_plays_a_copy_and_catches_up_with_the_simulation(lab, visit, meadow, tmp_path):
    cells = [
        f"import skerry\nsim = skerry.Simulation({meadow})\nsim.watch()",
        "print(sim.tick); sim.step(40)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "live.ipynb")
    url = f"{lab['url']}lab?token={lab['token']}"
    page = visit(url, lab["url"], viewport={"width": 1300, "height": 1100})
    # Given the notebook in its address, a slow JupyterLab starts two kernels and drops the first.
    page.wait_for_selector(".jp-Launcher")
    page.locator(".jp-DirListing-item", has_text="live.ipynb").dblclick()
    expect(page.locator("#jp-main-statusbar")).to_contain_text("(ipykernel) | Idle")
    run_cell(page, 0)
    view = View(page).settle()
    view.canvas.focus()
    # In the notebook itself, these keys would change the cell's type and add another.
    view.press(".", "i", "Enter", "m", "y", "1", "2", ".")
    assert (view.tick, page.locator(".jp-CodeCell").count()) == (2, 2)
    expect(view["grid"]).to_be_visible()
    view.press("Escape", " ")
    expect(view.canvas).not_to_have_attribute("data-tick", "2")
    view.press(" ")
    run_cell(page, 1)
    expect(page.locator(".jp-OutputArea-output").last).to_have_text("0")
    with skerry.Simulation(meadow) as twin:
        twin.step(40)
        expect(view["moment"]).to_have_text(f"tick 40 · {twin.population} creatures")
