"""Runs and sweeps that were stored in each format open, whole, and go on as they would have."""

import csv
import json
import shutil
import sys

import h5py
import numpy as np
import pytest
from harness import ROOT, Run, assert_ledgers_balance, read_stats, simulate, skerry
from pinned import assert_as_recorded, stored_runs
from plugins import compile_one
from surface import resolved, settings_in

import skerry as package  # isort: skip

STORE = ROOT / "tests" / "stored"
FORMATS = sorted(STORE.glob("format-*"))
PLUGINS = STORE / "format-2" / "plugins"
# For each format: the config of its killed run, and its finished sweep.
SOURCES = {
    "format-1": (STORE / "voyage.json", STORE / "sweep.json"),
    "format-2": (STORE / "sources-2" / "tides.json", STORE / "sources-2" / "sweep.json"),
}

each_format = pytest.mark.parametrize("store", FORMATS, ids=lambda p: p.name)
each_run = pytest.mark.parametrize("folder", stored_runs("stopped"))


def each_run_alone_and_on(ranks, *marks):
    cases = [
        pytest.param(*run.values, count, id=f"{count}-{run.id}", marks=[*run.marks, *more])
        for count, more, everyday in ((None, (), ()), (ranks, marks, ["stopped"]))
        for run in stored_runs(*everyday)
    ]
    return pytest.mark.parametrize(("folder", "ranks"), cases)


def inspected(folder, ending=""):
    """What `inspect` said, but for the digest, which holds only within one model version."""
    said = json.loads(folder.with_name(f"{folder.name}{ending}.json").read_text())
    del said["digest"]
    return said


def hashes_of(folder, ending=""):
    return folder.parent / "expected" / f"{folder.name}{ending}.json"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def tasks_of(sweep):
    with (sweep / "runs.csv").open(newline="") as table:
        return [Run(sweep / row["folder"]) for row in csv.DictReader(table)]


@each_run
def test_it_opens(folder, tmp_path):
    run = Run(shutil.copytree(folder, tmp_path / "run"))
    before = contents(run.folder)
    assert inspected(folder).items() <= run.inspect().items()
    assert_as_recorded(run, hashes_of(folder))
    creatures = run.creatures()
    assert len(creatures) == inspected(folder)["population"]
    assert {creature["species"] for creature in creatures} == set(run.config["species"])
    skerry("check", run.folder / "config.json")
    opened = package.open(run.folder)
    assert opened.stats.population.values.tolist() == run.stats["population"].tolist()
    assert opened.stats.population.sum() > 0
    assert len(opened.creatures()) == len(creatures)
    assert contents(run.folder) == before


@each_run_alone_and_on(2, pytest.mark.sanitize)
def test_it_resumes_to_the_values_of_an_unbroken_run(folder, ranks, tmp_path):
    expected = inspected(folder, ".resumed")
    run = Run(shutil.copytree(folder, tmp_path / "run"))
    warnings = skerry("resume", run.folder, "--ticks", expected["tick"], ranks=ranks).stderr
    assert "going back" not in warnings
    assert expected.items() <= run.inspect().items()
    assert_as_recorded(run, hashes_of(folder, ".resumed"))
    assert_ledgers_balance(run.stats)
    assert package.open(run.folder).stats.sizes["tick"] == run.stats["rows_done"]


@each_format
@pytest.mark.parametrize("name", ["stopped", "killed"])
def test_it_is_stored_again_with_its_travellers_still_at_sea(store, name, tmp_path):
    run = Run(shutil.copytree(store / name, tmp_path / "run"))
    run = run.resume("--ticks", inspected(store / name)["tick"] + 1, ranks=3)
    run = run.resume("--ticks", inspected(store / name, ".resumed")["tick"])
    assert_as_recorded(run, hashes_of(store / name, ".resumed"))


@each_run_alone_and_on(3)
def test_it_branches(folder, ranks, tmp_path):
    parent = shutil.copytree(folder, tmp_path / "parent")
    options = ("--from", parent, "--seed", 3, "--ticks", inspected(folder, ".resumed")["tick"])
    branch = simulate(parent / "config.json", tmp_path / "branch", *options, ranks=ranks)
    assert_as_recorded(branch, hashes_of(folder, ".branched"))


@each_format
def test_the_stopped_run_has_every_kind_at_sea_and_counts_part_filled(store, tmp_path):
    """Checks what make.sh stored, by a run of the same config that has a row for every tick."""
    stopped = inspected(store / "stopped")
    config = Run(store / "stopped").config
    assert stopped["status"] == "stopped"
    assert len({species["kind"] for species in config["species"].values()}) >= 6
    assert stopped["tick"] % config["output"]["every"] > 0
    changes = {"output.every": 1, "ticks": stopped["tick"]}
    run = simulate(store / "stopped" / "config.json", tmp_path / "run", changes=changes)
    assert run.stats["at_sea"][-1].sum(axis=0).all()
    assert sum(len(creature["embryos"]) for creature in run.creatures()) > 0


@each_format
def test_the_killed_run_has_results_past_its_checkpoint(store):
    killed = store / "killed"
    tick = inspected(killed)["tick"]
    assert read_stats(killed)["tick"][-1] > tick
    for path in (max(killed.glob("snapshots/*.h5")), max(killed.glob("lineage/*.h5"))):
        with h5py.File(path, "r", locking=False) as file:
            assert file.attrs.get("tick", file.attrs.get("last_tick")) > tick


@each_format
def test_a_config_resolves_to_the_settings_that_it_was_run_with(store):
    config, _ = SOURCES[store.name]
    assert set(settings_in(Run(store / "killed").config)) - resolved(config) == set()


def test_the_stopped_run_of_format_2_has_what_was_new_under_way():
    """Checks what make.sh stored."""
    run = Run(STORE / "format-2" / "stopped")
    stats, config = run.stats, run.config
    assert config["version"] == 2
    assert config["habitats"]["long"]["width"] > 2 * config["world"]["tile"] > 0
    assert stats["thinned_rows_done"] < stats["rows_done"]
    assert np.ptp(stats["land"][:, 0]) > 0
    assert stats["richness"].max() > 1
    assert all(stats[name].any() for name in ("extinctions", "sterile", "deaths_event"))
    assert {"alter", "ids", "introduce"} <= {key for edit in config["events"][4:] for key in edit}
    # The events with `when` have added finches, and made room for a fourth moth.
    species = list(config["species"])
    assert stats["introduced"][2:, :, species.index("finch")].any()
    moths = stats["births"][-1, :, species.index("moth")] / config["output"]["every"]
    assert moths.max() > config["species"]["moth"]["wright_fisher"]["size"]
    embryos = [embryo for one in run.creatures("--species", "finch") for embryo in one["embryos"]]
    assert {"loci", "trait_loci", "meioses", "incompatibilities"} <= embryos[0].keys()


@pytest.fixture
def with_plugins(tmp_path, monkeypatch):
    """A copy of the run. Each process that loads its plugins must start Python, which is slow."""
    sources = STORE / "sources-2"
    built = compile_one(sources / "plugin", tmp_path / "plugin.so", "-ffp-contract=off")
    monkeypatch.setenv("SKERRY_PLUGINS", f"{built}:{sources / 'plugin.py'}")
    monkeypatch.setenv("SKERRY_PYTHON", sys.executable)
    return Run(shutil.copytree(PLUGINS, tmp_path / "run"))


def test_a_run_with_plugins_opens_without_them(tmp_path):
    run = Run(shutil.copytree(PLUGINS, tmp_path / "run"))
    assert inspected(PLUGINS).items() <= run.inspect().items()
    assert_as_recorded(run, hashes_of(PLUGINS), ["statistics"])
    opened = package.open(run.folder).stats
    assert opened.tick[-1] % run.config["output"]["every"] > 0
    assert opened.at_sea[-1].sum("island").all()
    assert opened.taster_learned[-1].any()


def test_a_run_with_plugins_resumes(with_plugins):
    run = with_plugins.resume("--ticks", inspected(PLUGINS, ".resumed")["tick"], ranks=2)
    assert_as_recorded(run, hashes_of(PLUGINS, ".resumed"))


@pytest.mark.long
def test_a_run_with_plugins_gives_its_creatures_and_branches(with_plugins, tmp_path):
    assert_as_recorded(with_plugins, hashes_of(PLUGINS))
    parent = with_plugins.folder
    options = ("--from", parent, "--seed", 3, "--ticks", inspected(PLUGINS, ".resumed")["tick"])
    branch = simulate(parent / "config.json", tmp_path / "branch", *options)
    assert_as_recorded(branch, hashes_of(PLUGINS, ".branched"))


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_stopped_sweep_opens_and_is_finished(ranks, tmp_path):
    store = STORE / "format-1"
    folder = shutil.copytree(store / "stopped_sweep", tmp_path / "sweep")
    finished, stopped, waiting = tasks_of(folder)
    assert [run.inspect()["status"] for run in (finished, stopped)] == ["finished", "stopped"]
    assert not waiting.folder.exists()
    before = package.open_sweep(folder).stats.population.load()
    done = contents(finished.folder)
    skerry("sweep", STORE / "voyage_sweep.json", "--out", folder, ranks=ranks)
    for task, run in enumerate(tasks_of(folder)):
        assert_as_recorded(run, store / "expected" / f"task-{task}.json")
    assert {path: path.read_bytes() for path in done} == done
    after = package.open_sweep(folder).stats.population
    assert not after.isnull().any()
    assert 0 < before.count() < after.count()
    np.testing.assert_array_equal(before.fillna(after), after.sel(before.indexes))


@each_format
def test_a_sweep_opens_and_gains_replicates_without_redoing_any(store, tmp_path):
    folder = shutil.copytree(store / "sweep", tmp_path / "sweep")
    before = package.open_sweep(folder).stats.population.load()
    assert before.sizes["replicate"] == 1
    assert not before.isnull().any()
    done = {path: path.read_bytes() for path in folder.rglob("*.h5")}
    _, source = SOURCES[store.name]
    design = json.loads(source.read_text())
    design |= {"base": str(source.with_name(design["base"])), "replicates": 2}
    (tmp_path / "sweep.json").write_text(json.dumps(design))
    skerry("sweep", tmp_path / "sweep.json", "--out", folder)
    after = package.open_sweep(folder).stats.population
    assert after.sizes["replicate"] == 2
    assert not after.isnull().any()
    assert (after.isel(replicate=[0]) == before).all()
    assert {path: path.read_bytes() for path in done} == done
