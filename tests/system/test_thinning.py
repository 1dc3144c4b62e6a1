"""Bulky variables in fewer rows: output.thin."""

import json
import shutil

import h5py
import numpy as np
import pytest
import sampling
import xarray
from harness import (
    Run,
    assert_ledgers_balance,
    assert_same_run,
    simulate,
    skerry,
    stated,
)

CONFIG = {
    "version": 2,
    "ticks": 130,
    "islands": {"count": 5},
    "world": {"width": 10, "height": 10},
    "species": {"grazer": {"kind": "blocks"}, "rabbit": {"kind": "process"}},
    "migration": {"interval": 20, "probability": 0.1, "travel_time": 15},
    "output": {"every": 10, "thin": {"after": 25, "every": 35}},
}
KINDS = ["blocks", "biochem", "optimiser", "planner", "process", "program", "wright_fisher"]
pytestmark = pytest.mark.xdist_group("thinning")


@pytest.fixture(scope="module")
def thinned(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("thinned") / "run", ranks=3)


def size_of(config, tmp_path):
    path = tmp_path / "config.json"
    path.write_text(json.dumps(config))
    return stated(skerry("check", path).stderr, "{} of statistics")[0]


def test_version_2_needs_a_fifth_of_88_gb(tmp_path):
    def size(version, kind):
        config = {"version": version, "ticks": 10**6, "islands": {"count": 4096}}
        return size_of(config | {"species": {"a": {"kind": kind}}}, tmp_path)

    assert size(2, "blocks") <= size(1, "blocks") / 5
    assert max(size(2, kind) for kind in KINDS) <= 88e9 / 5


def test_check_knows_the_size_of_a_thinned_file(tmp_path):
    config = CONFIG | {"ticks": 4000, "world": {"width": 2, "height": 2}}
    config["output"] = {"every": 1, "thin": {"after": 100, "every": 20}}
    size = (simulate(config, tmp_path / "run").folder / "stats.h5").stat().st_size
    assert size_of(config, tmp_path) == pytest.approx(size, rel=0.02)


@pytest.mark.parametrize("kept", [[], ["meals_by_age", "*_mean", "blocks_bites", "population"]])
def test_states_are_those_of_every_row_and_counts_lose_nothing(kept, tmp_path):
    run = simulate(CONFIG, tmp_path / "run", changes={"output.thin.except": kept})
    full = simulate(CONFIG, tmp_path / "full", changes={"output.thin.every": 0})
    assert run.digest == full.digest
    assert run.stats["thinned_tick"].tolist() == [0, 10, 20, 40, 80, 120, 130]
    assert_ledgers_balance(run.stats)
    rows = run.stats["thinned_tick"] // 10
    states, counts = set(), set()
    for name, values in full.stats.items():
        ours = run.stats[name]
        if ours.shape == values.shape:
            np.testing.assert_array_equal(ours, values, err_msg=name)
        elif values.dtype == np.int64:
            np.testing.assert_array_equal(ours.cumsum(0), values.cumsum(0)[rows], err_msg=name)
            counts |= {name} if values.any() else set()
        else:
            np.testing.assert_array_equal(ours, values[rows], err_msg=name)
            states.add(name)
    assert {"allele_count", "age_hist", "speed_var", "process_hunger"} <= states
    assert {"poison_meals_by_age", "process_sensor_reads"} <= counts
    assert ("meals_by_age" in counts) == ("age_mean" in states) == (not kept)
    assert ("blocks_brain_updates" in counts) == ("blocks_neurons" in states) == (not kept)


@sampling.scenarios()
def test_only_the_variables_that_the_manual_names_are_thinned(scenario, tmp_path):
    changes = {"ticks": 2, "output.every": 1, "output.thin": {"after": 0, "every": 2}}
    run = simulate(scenario, tmp_path / "run", changes=changes)
    kinds = tuple(f"{species['kind']}_" for species in run.config["species"].values())
    endings = (
        "allele_count",
        "_by_age",
        "_genetic_variance",
        "incompatibility_load",
        "sterile",
        "_mean",
        "_var",
        "_min",
        "_max",
        "_hist",
    )
    for name, values in run.stats.items():
        if values.ndim > 1:
            assert len(values) == 3 - (
                name.startswith((*kinds, "allele_count_")) or name.endswith(endings)
            ), name


@pytest.mark.sanitize
def test_a_run_that_is_taken_further_is_an_unbroken_one(thinned, tmp_path):
    run = simulate(CONFIG, tmp_path / "run", "--ticks", 25)
    assert "thinned_tick" not in run.stats
    for tick, ranks in ((30, None), (57, 2), (80, None)):
        run = run.resume("--ticks", tick, ranks=ranks)
        assert run.stats["thinned_tick"][-1] == tick
        assert_same_run(run, simulate(CONFIG, tmp_path / str(tick), "--ticks", tick))
    assert_same_run(run.resume("--ticks", 130), thinned)


def test_a_run_that_is_ended_where_it_stands_gains_its_last_values(tmp_path):
    run = simulate(CONFIG, tmp_path / "run", changes={"checkpoint": {"every": 70, "keep": 9}})
    (run.folder / "checkpoints" / "tick-0000000130.h5").unlink()
    assert_same_run(run.resume("--ticks", 70), simulate(CONFIG, tmp_path / "70", "--ticks", 70))


def test_a_branch_starts_with_every_row(thinned, tmp_path):
    changes = {"ticks": 250, "output.thin.after": 0}
    branch = simulate(CONFIG, tmp_path / "branch", "--from", thinned.folder, changes=changes)
    assert branch.stats["thinned_tick"].tolist() == [130, 160, 200, 240, 250]
    assert branch.stats["meals_by_age"].sum() == branch.stats["meals"].sum() > 0
    longer = simulate(CONFIG, tmp_path / "longer", "--from", thinned.folder, "--ticks", 205)
    assert longer.stats["thinned_tick"].tolist() == [130, 140, 150, 160, 200, 205]


@pytest.mark.parametrize(
    ("name", "place", "said"),
    [
        ("allele_count", 4, "`allele_count` is not what was written"),
        ("thinned_tick", 4, "`thinned_tick` is not as it was written"),
        ("thinned_rows_done", (), "is older than the checkpoint"),
        ("age_hist", 6, "so it is written again"),
    ],
)
def test_a_resume_finds_damage_to_thinned_rows(name, place, said, thinned, tmp_path):
    run = Run(shutil.copytree(thinned.folder, tmp_path / "run"))
    with h5py.File(run.folder / "stats.h5", "r+") as file:
        file[name][place] = 3
    result = skerry("resume", run.folder, status=None)
    assert said in result.stderr
    if result.returncode == 0:
        assert_same_run(run, thinned)


def test_xarray_reads_both_dimensions(thinned):
    with xarray.open_dataset(thinned.folder / "stats.h5") as data:
        assert data["allele_count"].dims == ("thinned_tick", "island", "species", "marker")
        copies = 2 * data["population"].sel(tick=data["thinned_tick"])
        assert (data["allele_count"] <= copies).all()


def test_an_unknown_name_is_refused_with_a_near_one(thinned):
    setting = 'output.thin.except=["allele_counts"]'
    said = skerry("check", thinned.folder / "config.json", "--set", setting, status=2).stderr
    assert 'output.thin.except: unknown name "allele_counts"' in said
    assert "allele_count" in said.split("allele_counts")[-1]
