"""Small runs of the real program, which the tests share and must not change."""

import csv
import json
import shutil

import h5py
import harness
import matplotlib
import pytest
from matplotlib import pyplot

import skerry

matplotlib.use("agg")

NAMES = ["<script>alert(1)</script>", "=1+1", "_$\\oops$ d'Or", "</script> é"]
MAP = "~~~~~~~~~~~~~~~~~~~~~~\n" + "~....................~\n" * 14 + "~~~~~~~......#..~~~~~~\n"


@pytest.fixture(autouse=True)
def _program_and_figures(monkeypatch):
    monkeypatch.setenv("SKERRY", str(harness.PROGRAM))
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def make(tmp_path_factory):
    def make(config, *options, **how):
        folder = tmp_path_factory.mktemp("run") / "run"
        return skerry.open(harness.simulate(config, folder, *options, **how).folder)

    return make


@pytest.fixture(scope="session")
def neutral_config():
    return {
        "ticks": 60,
        "islands": {"count": 6},
        "species": {"neutral": {"kind": "wright_fisher", "wright_fisher": {"size": 20}}},
        "migration": {"topology": "ring", "probability": 0.05},
        "output": {"every": 5, "lineage": True},
        "checkpoint": {"every": 20},
    }


@pytest.fixture(scope="session")
def neutral(make, neutral_config):
    return make(neutral_config)


@pytest.fixture(scope="session")
def grazers(make, tmp_path_factory):
    """Four mapped islands with awkward names, snapshots and a lineage log. The last dies out."""
    inputs = tmp_path_factory.mktemp("inputs")
    (inputs / "coast.map").write_text(MAP)
    with (inputs / "islands.csv").open("w", newline="") as file:
        rows = [(name, -91 + i / 4, i % 2 / 5, "coast.map") for i, name in enumerate(NAMES)]
        csv.writer(file).writerows([("name", "lon", "lat", "map"), *rows])
    config = {
        "ticks": 1000,
        "islands": {"table": str(inputs / "islands.csv"), "habitats": ["north", "south"]},
        "world": {"edges": "sea"},
        "habitats": {
            "north": {},
            "south": {"plants": {"berry": {"energy": -60}, "nightshade": {"energy": 60}}},
        },
        "species": {"grazer": {"kind": "blocks", "energy": {"upkeep": 0.5}}},
        "migration": {
            "topology": "distance",
            "interval": 50,
            "probability": 0.03,
            "travel_time": 10,
        },
        "events": [
            {"at": 100, "islands": [0, 1], "label": "west"},
            {"at": 990, "islands": [3], "kill": 1},
        ],
        "output": {"every": 50, "snapshots": 250, "lineage": True},
        "checkpoint": {"every": 300},
    }
    return make(config)


@pytest.fixture(scope="session")
def doomed(make):
    """One island, on which everything dies at tick 30."""
    config = {
        "ticks": 100,
        "islands": {"count": 1},
        "world": {"width": 12, "height": 12},
        "species": {"grazer": {"kind": "blocks"}},
        "events": [{"at": 30, "kill": 1}],
        "output": {"every": 20, "snapshots": 50, "lineage": True},
    }
    return make(config)


@pytest.fixture(scope="session")
def make_sweep(tmp_path_factory):
    def make_sweep(base, design, *options):
        folder = tmp_path_factory.mktemp("sweep")
        (folder / "base.json").write_text(json.dumps(base))
        (folder / "design.json").write_text(json.dumps({"base": "base.json"} | design))
        harness.skerry("sweep", folder / "design.json", "--out", folder / "sweep", *options)
        return folder / "sweep"

    return make_sweep


@pytest.fixture(scope="session")
def sweep(make_sweep, neutral_config):
    design = {
        "replicates": 3,
        "grid": {"migration.probability": [0, 0.2]},
        "treatments": {"<b>small</b>": {}, "=large": {"species.neutral.wright_fisher.size": 40}},
    }
    return skerry.open_sweep(make_sweep(neutral_config | {"output": {"every": 5}}, design))


@pytest.fixture
def altered(tmp_path):
    """Copies a run, and changes rows_done or root attributes in the copy."""

    def altered(run, rows_done=None, **attributes):
        folder = shutil.copytree(run.folder, tmp_path / "altered")
        with h5py.File(folder / "stats.h5", "r+") as file:
            file.attrs.update(attributes)
            if rows_done is not None:
                file["rows_done"][()] = rows_done
                for name in ("checkpoints", "snapshots", "lineage"):
                    shutil.rmtree(folder / name, ignore_errors=True)
        return folder

    return altered


@pytest.fixture
def meadow():
    """A small config, as a dict of one's own."""
    return {
        "version": 2,
        "ticks": 200,
        "islands": {"count": 3},
        "world": {"width": 16, "height": 12},
        "species": {"grazer": {"kind": "blocks"}},
        "migration": {"interval": 10, "probability": 0.1, "travel_time": 4},
        "output": {"every": 10},
    }


@pytest.fixture
def sim(meadow):
    with skerry.Simulation(meadow) as simulation:
        simulation.step(20)
        yield simulation
