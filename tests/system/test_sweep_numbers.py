"""The text of a number feeds a task's folder and seed, so a change to it would orphan old sweeps.

The tables in tests/stored/numbers are the first release's runs.csv.
"""

import csv

import pytest
from harness import ROOT, Run, skerry

STORE = ROOT / "tests" / "stored" / "numbers"


def read_tasks(path):
    with path.open(newline="") as table:
        return list(csv.DictReader(table))


@pytest.mark.parametrize("name", ["plain", "nested"])
def test_levels_folders_and_seeds_are_the_first_releases(name, tmp_path):
    recorded = read_tasks(STORE / f"{name}.csv")
    skerry("sweep", STORE / f"{name}.json", "--out", tmp_path / "sweep")
    found = read_tasks(tmp_path / "sweep" / "runs.csv")
    for task, expected in zip(found, recorded, strict=True):
        assert {column: task[column] for column in expected} == expected
        assert Run(tmp_path / "sweep" / task["folder"]).config["seed"] == int(expected["seed"])
