"""The pages on output agree with the files that the program writes."""

import json
import re

import h5py
import pytest
from harness import PROGRAM, ROOT, simulate, skerry
from tools.variable_reference import render

PLANTS = ("berry", "clover", "flower", "nightshade")
BY_PLANT = [f"{outcome}_{plant}" for plant in PLANTS for outcome in ("fed", "harmed")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    config = ROOT / "tests" / "stored" / "config.json"
    extras = {"world.terrain.peak": 100, "species.grazer.mainland": {}}
    extras |= {"species.drifter.chromosomes": [{}], "output.trees": True}
    extras |= {"species.drifter.traits.dispersal.loci": 1}
    extras |= {"species.grazer.feeding": {"trait": "speed", "width": 1}}
    extras |= {"world.plants.berry.cues": ["red"]}
    return simulate(config, tmp_path_factory.mktemp("a") / "run", changes=extras)


def rows_under(title):
    """The first two cells of each table row in a section of output.md."""
    page = (ROOT / "docs" / "output.md").read_text()
    section = page.partition(f"\n## {title}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?m)^\| (`.*?) \|(.*?)\|", section)


def test_the_variable_reference_is_current():
    hint = "python tests/tools/variable_reference.py build/skerry > docs/variables.md"
    assert (ROOT / "docs" / "variables.md").read_text() == render(str(PROGRAM)), hint


@pytest.mark.parametrize("title", ["Snapshots", "Lineage"])
def test_every_dataset_is_listed_with_its_type(run, title):
    listed = {
        name: type_.strip()
        for names, type_ in rows_under(title)
        for name in re.findall(r"`(\w+)`", names)
    }
    with h5py.File(min((run.folder / title.lower()).glob("*.h5"))) as file:
        traits = json.loads(file.attrs.get("trait_names", "[]"))
        assert listed == {
            name: data.dtype.name for name, data in file.items() if name not in traits
        }


def test_the_assays_columns_are_listed_in_order(run):
    table = skerry("assay", run.folder, "--species", "grazer", "--duration", 1).stdout
    listed = re.findall(r"`(\w+)`", " ".join(names for names, _ in rows_under("The assay table")))
    assert listed + BY_PLANT == table.splitlines()[0].split(",")


def test_so_are_the_columns_of_knockouts(run):
    options = ("--species", "grazer", "--duration", 1, "--repeats", 2, "--subjects", 1)
    table = skerry("assay", run.folder, "--knockouts", "--sample", 1, *options).stdout
    rows = rows_under("The table of knockouts")
    listed = re.findall(r"`(\w+)`", " ".join(names for names, _ in rows))
    assert listed + BY_PLANT == table.splitlines()[0].split(",")
