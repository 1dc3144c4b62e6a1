"""Runs that were stored in each format open, whole, and resume."""

import json
import shutil

import pytest
from harness import ROOT, Run, assert_ledgers_balance, assert_rows_are_right, skerry

import skerry as package  # isort: skip

STORED = sorted(path.parent for path in (ROOT / "tests" / "stored").glob("*/*/config.json"))

pytestmark = pytest.mark.parametrize("folder", STORED, ids=lambda p: f"{p.parent.name}-{p.name}")


def recorded(folder, ending):
    return json.loads(folder.with_name(folder.name + ending).read_text())


def test_it_opens(folder):
    expected = recorded(folder, ".json")
    assert expected.items() <= Run(folder).inspect().items()
    creatures = Run(folder).creatures()
    assert len(creatures) == expected["population"]
    assert {creature["species"] for creature in creatures} == set(Run(folder).config["species"])
    skerry("check", folder / "config.json")
    stats = package.open(folder).stats
    assert stats.population.values.tolist() == Run(folder).stats["population"].tolist()
    assert stats.population.sum() > 0


@pytest.mark.sanitize
def test_it_resumes(folder, tmp_path):
    expected = recorded(folder, ".resumed.json")
    run = Run(shutil.copytree(folder, tmp_path / "run"))
    warnings = skerry("resume", run.folder, "--ticks", expected["tick"], ranks=2).stderr
    assert "going back" not in warnings
    assert assert_rows_are_right(folder, run) < run.stats["rows_done"]
    assert_ledgers_balance(run.stats)
    assert "model version" in warnings or run.digest == expected["digest"]
