"""A run whose bulky variables are thinned reads as one that has them all, less some rows."""

import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import skerry
from skerry import export, plot
from skerry.report import write

CONFIG = {
    "version": 2,
    "ticks": 300,
    "islands": {"count": 4},
    "world": {"width": 16, "height": 16},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 10, "probability": 0.05},
    "output": {"every": 10, "thin": {"after": 30, "every": 80}},
}
TICKS = [0, 10, 20, 30, 80, 160, 240, 300]
pytestmark = [
    pytest.mark.xdist_group("thinned"),
    pytest.mark.filterwarnings("ignore::skerry.LinkedMarkersWarning"),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return skerry.simulate(CONFIG, out=tmp_path_factory.mktemp("thinned") / "run")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    config = CONFIG | {"output": {"every": 10}}
    return skerry.simulate(config, out=tmp_path_factory.mktemp("full") / "run")


@pytest.fixture
def unfinished(run, tmp_path):
    """As it was at tick 200."""
    shutil.copy(run.folder / "stats.h5", tmp_path)
    with h5py.File(tmp_path / "stats.h5", "r+") as file:
        file["rows_done"][()] = 21
    return skerry.open(tmp_path / "stats.h5")


@pytest.mark.parametrize(
    "key",
    [
        {},
        {"tick": 8},
        {"tick": 9, "island": 1},
        {"tick": [0, 5, 16, 30], "island": 2},
        {"tick": slice(2, None, 2), "island": 0, "marker": [1, 5]},
        {"tick": slice(0, 0)},
    ],
)
def test_any_selection_has_nan_in_the_rows_between(run, full, key):
    counts = full.stats["allele_count"].compute()
    expected = counts.where(counts["tick"].isin(TICKS)).isel(key)
    xr.testing.assert_equal(run.stats["allele_count"].isel(key), expected)


def test_measures_keep_the_rows_that_they_can_use(run, full):
    for measure in (skerry.fst, skerry.heterozygosity):
        xr.testing.assert_allclose(measure(run), measure(full).sel(tick=TICKS))
    xr.testing.assert_allclose(skerry.qst(run, "speed"), skerry.qst(full, "speed").sel(tick=TICKS))
    xr.testing.assert_allclose(skerry.pairwise_fst(run), skerry.pairwise_fst(full))
    over = ["tick", "island"]
    xr.testing.assert_allclose(skerry.poison_share(run, over), skerry.poison_share(full, over))
    ours, theirs = (skerry.realised_migration(each) for each in (run, full))
    xr.testing.assert_allclose(ours, theirs, rtol=0.3)


def test_a_row_that_lacks_a_variable_says_so(run, unfinished):
    said = "allele_count was not recorded at tick 90, because of output.thin; the nearest is at 80"
    with pytest.raises(skerry.NotRecordedError, match=said):
        skerry.pairwise_fst(run, tick=90)
    with pytest.raises(skerry.NotRecordedError, match=said):
        skerry.fst(run.stats.sel(tick=90))
    assert skerry.pairwise_fst(unfinished)["tick"] == 160


def test_runs_that_are_thinned_differently_are_compared_where_both_have_rows(run, full):
    both = skerry.heterozygosity({"thinned": run, "full": full}).squeeze()
    assert both.sizes["tick"] == 31
    ours = both[0].dropna("tick")
    assert ours["tick"].values.tolist() == TICKS
    np.testing.assert_allclose(ours, both[1].sel(tick=TICKS))
    assert skerry.fst({"thinned": run, "full": full}).squeeze()[0].count() == len(TICKS)


def test_a_live_simulation_has_the_same_rows_through_a_save(run, tmp_path):
    sim = skerry.Simulation(CONFIG)
    sim.step(200)
    assert skerry.fst(sim)["tick"].values.tolist() == TICKS[:-2]
    sim.copy().save(tmp_path / "saved")
    xr.testing.assert_equal(skerry.open(tmp_path / "saved").stats, sim.stats)
    loaded = skerry.Simulation.load(tmp_path / "saved")
    loaded.step(100)
    xr.testing.assert_equal(loaded.stats, run.stats)
    loaded.step(30)
    assert skerry.fst(loaded)["tick"].values.tolist() == [*TICKS[:-1], 320, 330]
    assert loaded.stats["meals_by_age"].sum() == loaded.stats["meals"].sum()


def test_exports_hold_the_rows_that_there_are(run, unfinished, tmp_path):
    for number, each in enumerate((run, unfinished)):
        path = export.archive(each, tmp_path / f"{number}.h5")
        xr.testing.assert_identical(skerry.open(path).stats, each.stats)
    table = pd.read_csv(export.tidy_csv(run, tmp_path / "all.csv", ["population", "age_mean"]))
    assert table["tick"].nunique() == 31
    assert table.dropna()["tick"].unique().tolist() == TICKS


def test_lines_join_the_rows_that_there_are(run):
    for ax in (
        plot.poison(run),
        plot.trait(run, "speed"),
        plot.by_island(run.stats["speed_mean"]),
    ):
        assert ax.lines[-1].get_xdata().tolist() == TICKS
    periods = [text.get_text() for text in plot.poison_by_age(run).get_legend().texts]
    assert periods == ["ticks 0–20", "ticks 20–80", "ticks 80–300"]


def test_reports_tell_of_thinned_variables(run, unfinished, full, tmp_path):
    for results in (run, unfinished):
        page = write(results, tmp_path / "run.html").read_text()
        assert "Fst among the islands went from" in page
        assert "Poison was" in page
    assert "Fst" in write({"a": run, "b": full}, tmp_path / "both.html").read_text()
