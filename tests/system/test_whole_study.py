"""docs/whole-study.md, followed as a newcomer does: with the wheel, a browser and Slurm."""

import csv
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import figures
import numpy as np
import pytest
from harness import Run, assert_same_run, call, environment, need
from installs import install_in_a_new_environment
from manual import WHOLE_STUDY, code_on, examples_on
from PIL import Image
from playwright.sync_api import sync_playwright

pytestmark = [pytest.mark.ci, pytest.mark.xdist_group("wheel")]

FINCH = (0xFF, 0xB0, 0x2E)  # the colour of the first species
FIGURE = "luzon-trees.png"
CLAIMS = """
for treatment, counts, shares in (("alone", [0, 2, 8], [19, 31]), ("parrots", [1, 9, 0], [0, 0])):
    runs = [sweep.run(treatment=treatment, replicate=r) for r in range(10)]
    found = [skerry.find_biospecies(run, "finch").count for run in runs]
    assert [found.count(count) for count in (2, 3, 4)] == counts
    large = [(run.snapshot().query("species == 'finch'")["beak"] > 1.2).mean() for run in runs]
    assert [round(100 * min(large)), round(100 * max(large))] == shares
"""


@dataclass
class Newcomer:
    """Has only what pip installed, in an empty folder, and goes down the page."""

    place: Path
    env: dict
    replicates: int
    steps: list = field(default_factory=lambda: list(examples_on(WHOLE_STUDY)))

    def take(self, start):
        """The next example, once the files before it are saved. Their first lines name them."""
        while named := re.match(r"(?://|#) (\S+)\n", text := self.steps.pop(0).text):
            small = re.sub(r'("replicates": )\d+', rf"\g<1>{self.replicates}", text)
            (self.place / named[1]).write_text(small)
        assert text.startswith(start), text
        return text

    def type(self, start):
        return self.call("bash", "-c", self.take(start))

    def call(self, *words):
        return call(*words, cwd=self.place, env=self.env)

    def rows(self, name):
        return list(csv.DictReader((self.place / name).read_text().splitlines()))

    def task(self, sweep, number):
        return Run(self.place / sweep / self.rows(f"{sweep}/runs.csv")[number]["folder"])


def cut_the_map(reader):
    reader.type("skerry init")
    reader.type("skerry geography")
    assert len(reader.rows("luzon/islands.csv")) == 6
    assert sum(bool(route["saddle"]) for route in reader.rows("luzon/routes.csv")) == 2 * 5
    assert (reader.place / "luzon" / "map.png").exists()


def run_the_finches(reader):
    reader.type("skerry run")
    stats = Run(reader.place / "runs" / "birds").stats
    land, lowest = stats["land"].sum(axis=1), stats["sea_level"][:, 0].argmin()
    assert (stats["tick"][lowest], stats["sea_level"][lowest, 0]) == (3000, -120)
    assert land[lowest] > 1.2 * land[0]
    assert land[-1] == land[0]
    assert np.count_nonzero(stats["population"][0]) == 1
    assert np.count_nonzero(stats["population"][lowest]) > 3
    return int(stats["population"][lowest].sum())


def watch_them(reader, chromium, alive):
    words = [*shlex.split(reader.take("skerry watch")), "--no-browser"]
    how = {"cwd": reader.place, "env": environment(reader.env), "text": True}
    with subprocess.Popen(words, stdout=subprocess.PIPE, **how) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=chromium).new_page()
                page.set_default_timeout(180_000)
                page.goto(address)
                page.wait_for_selector(".sk-app[aria-busy=false] canvas[aria-busy=false]")
                page.locator(".sk-app canvas").screenshot(path=reader.place / "frame.png")
                moment = page.locator(".sk-moment").inner_text()
                page.get_by_label("Colour by").select_option("beak")
        finally:
            server.terminate()
    assert moment == f"tick 3,000 · {alive:,} creatures"
    with Image.open(reader.place / "frame.png") as frame:
        assert (np.asarray(frame.convert("RGB")) == FINCH).all(axis=2).sum() > alive


def try_the_parrots(reader):
    reader.type("skerry sweep")
    trial = reader.task("runs/trial", 0)
    finches, parrots = trial.stats["population"].sum(axis=1).T
    assert min(finches[-1], parrots[-1]) > parrots[0]
    return trial


def sweep_on_the_cluster(reader, cluster, trial):
    reader.type("cp ")
    words = shlex.split(reader.take("sbatch"))
    job = cluster.submit("--output=job-%a.log", *words[1:], cwd=reader.place, env=reader.env)
    assert cluster.wait(job) == ["COMPLETED"] * 4
    tasks = [reader.task("runs/rivals", number) for number in range(2 * reader.replicates)]
    assert {task.inspect()["status"] for task in tasks} == {"finished"}
    assert_same_run(tasks[0], trial)


def draw_the_trees(reader, claims):
    said = reader.call("python", "-c", reader.take("import") + claims)
    alone, beside_parrots = (len(re.findall(r"B\d", tree)) for tree in re.findall(r"\(.*;", said))
    # The parrots' chance is NumPy's, and so may differ from the page's.
    assert alone == 4
    assert beside_parrots in (2, 3)
    assert (reader.place / FIGURE).exists()


def follow(wheel, cluster, folder, replicates, claims=""):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need(chromium, "Chromium")
    (place := folder / "my study").mkdir()
    reader = Newcomer(place, install_in_a_new_environment(wheel, folder / "venv"), replicates)
    cut_the_map(reader)
    watch_them(reader, chromium, run_the_finches(reader))
    sweep_on_the_cluster(reader, cluster, try_the_parrots(reader))
    draw_the_trees(reader, claims)
    assert reader.steps == []
    return place


def test_from_a_relief_map_to_a_species_tree(wheel, cluster, tmp_path):
    follow(wheel, cluster, tmp_path, replicates=2)


@pytest.mark.long
def test_at_full_size_it_draws_its_figure_and_bears_out_its_text(wheel, cluster, tmp_path):
    with Image.open(follow(wheel, cluster, tmp_path, 10, CLAIMS) / FIGURE) as image:
        figures.save(image, FIGURE, code_on(WHOLE_STUDY))
