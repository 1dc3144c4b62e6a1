"""Runs that were stored in each format open, whole, and resume."""

import json
import shutil

import pytest
from harness import ROOT, Run, assert_ledgers_balance, assert_rows_are_right, skerry

import skerry as package  # isort: skip

STORE = ROOT / "tests" / "stored"
STORED = sorted(path.parent for path in STORE.glob("*/*/config.json"))

each_run = pytest.mark.parametrize("folder", STORED, ids=lambda p: f"{p.parent.name}-{p.name}")


def recorded(folder, ending):
    return json.loads(folder.with_name(folder.name + ending).read_text())


@each_run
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


@each_run
@pytest.mark.sanitize
def test_it_resumes(folder, tmp_path):
    expected = recorded(folder, ".resumed.json")
    run = Run(shutil.copytree(folder, tmp_path / "run"))
    warnings = skerry("resume", run.folder, "--ticks", expected["tick"], ranks=2).stderr
    assert "going back" not in warnings
    assert assert_rows_are_right(folder, run) < run.stats["rows_done"]
    assert_ledgers_balance(run.stats)
    assert "model version" in warnings or run.digest == expected["digest"]


@pytest.mark.parametrize("format_folder", sorted(STORE.glob("format-*")), ids=lambda p: p.name)
def test_a_sweep_opens_and_gains_replicates_without_redoing_any(format_folder, tmp_path):
    folder = shutil.copytree(format_folder / "sweep", tmp_path / "sweep")
    before = package.open_sweep(folder).stats.population.load()
    assert before.sizes["replicate"] == 1
    assert not before.isnull().any()
    done = {path: path.read_bytes() for path in folder.rglob("*.h5")}
    design = json.loads((STORE / "sweep.json").read_text())
    design |= {"base": str(STORE / "config.json"), "replicates": 2}
    (tmp_path / "sweep.json").write_text(json.dumps(design))
    skerry("sweep", tmp_path / "sweep.json", "--out", folder)
    after = package.open_sweep(folder).stats.population
    assert after.sizes["replicate"] == 2
    assert not after.isnull().any()
    assert (after.isel(replicate=[0]) == before).all()
    assert {path: path.read_bytes() for path in done} == done
