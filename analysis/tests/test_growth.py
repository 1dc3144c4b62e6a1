"""Many islands. Some tests lower a limit, so that a small run is past it."""

import os
import tracemalloc
from importlib import import_module

import numpy as np
import pytest
import xarray as xr

import skerry
from skerry import _pairs, _select, distances, isolation, plot, snapshots


@pytest.fixture(scope="module")
def many(make, neutral_config):
    changes = {"islands.count": 3000, "ticks": 10, "output.snapshots": 10}
    changes |= {"species.neutral.wright_fisher.size": 4, "species.neutral.markers.count": 8}
    return make(neutral_config, changes=changes)


@pytest.mark.long
def test_the_report_of_many_islands_holds_no_table_of_their_pairs(many, tmp_path):
    tracemalloc.start()
    try:
        text = skerry.report.write(many.folder, tmp_path / "page.html").read_text(encoding="utf-8")
        assert tracemalloc.get_traced_memory()[1] < 8 * 3000**2
    finally:
        tracemalloc.stop()
    for part in ("their population at tick 10", "Hudson", "first 6 islands", "200 rows of 3,000"):
        assert part in text


def test_the_map_gives_each_of_many_islands_its_value(many):
    values = many.stats["population"][-1, :, 0]
    ax = plot.archipelago(many, values, flows=False)
    brightness = ax.collections[0].get_facecolor()[:, 1]
    assert len(brightness) == 3000
    assert np.corrcoef(brightness, values)[0, 1] > 0.99


def test_the_matrix_of_many_islands_shows_evenly_spaced_ones(many):
    ax = plot.fst_matrix(many)
    pair = skerry.fst(many.stats.isel(tick=-1, island=[6, 2994])).item()
    assert ax.images[0].get_array()[1, 499] == pytest.approx(pair)
    assert "one in 6" in ax.get_xlabel()
    assert ax.xaxis.get_major_formatter()(499, None) == "2,994"


def test_the_first_islands_are_read_alone(many, neutral):
    everyone = many.snapshot()
    first = everyone[everyone["island"].cat.codes < 6]
    assert snapshots.read_creatures(many.snapshots[10], 6).equals(first)
    assert set(many._phylogeny(None, None, 6).survivors["id"]) == set(first.index)
    saved = neutral.creatures()
    assert set(neutral._phylogeny(None, None, 2).survivors["id"]) == set(
        saved.index[saved["island"].cat.codes < 2]
    )


def test_a_long_log_gets_no_muller_plot(neutral, monkeypatch, tmp_path):
    monkeypatch.setattr(import_module("skerry.report.run_page"), "_MOST_LOGGED", 1000)
    text = skerry.report.write(neutral.folder, tmp_path / "page.html").read_text(encoding="utf-8")
    assert f"left out: the log has {len(neutral.lineage()):,} rows" in text
    assert "maternal tree" in text


def test_a_sample_of_islands_finds_the_isolation_of_them_all(make, neutral_config, monkeypatch):
    config = neutral_config | {"ticks": 100, "islands": {"count": 40}, "output": {"every": 100}}
    run = make(config | {"migration": {"topology": "line", "probability": 0.4}})
    whole = skerry.isolation_by_distance(run)
    monkeypatch.setattr(isolation, "_MOST_REGRESSED", 20)
    sampled = skerry.isolation_by_distance(run)
    assert len(sampled.pairs) == 20 * 19 // 2
    ends = ["island", "other"]
    same = whole.pairs.set_index(ends).loc[sampled.pairs.set_index(ends).index]
    np.testing.assert_allclose(sampled.pairs.set_index(ends), same)
    assert sampled.slope == pytest.approx(whole.slope, rel=0.3)
    assert sampled.p_value < 0.01


def test_a_shuffle_s_correlation_is_pearson_s():
    random = np.random.default_rng(1)
    x, y = (table + table.T for table in random.random((2, 150, 150)))
    order, pairs = random.permutation(150), np.triu_indices(150, 1)
    ours = next(isolation._correlations_of_all_pairs(x, y, iter([order])))
    assert ours == pytest.approx(np.corrcoef(x[pairs], y[np.ix_(order, order)][pairs])[0, 1])


@pytest.mark.parametrize(
    ("count", "migration"),
    [
        (7, {"topology": "ring"}),
        (7, {"topology": "line"}),
        (7, {"topology": "star"}),
        (12, {"topology": "grid", "columns": 4}),
        (20, {"topology": "torus", "columns": 5}),
    ],
)
def test_steps_on_a_regular_topology_are_those_along_its_routes(
    make, neutral_config, count, migration, monkeypatch
):
    run = make(neutral_config | {"ticks": 0, "islands": {"count": count}, "migration": migration})
    chosen = np.delete(np.arange(count), 2)
    monkeypatch.setattr(distances, "_STEPS_AT_ONCE", 50)
    steps, units = distances.separations(run, chosen)
    np.testing.assert_array_equal(steps, distances._route_steps(run.stats, chosen))
    assert (units, steps[0, 1]) == ("routes", 1)


def test_a_matrix_made_in_strips_is_the_same(neutral, sweep, monkeypatch):
    measures = (skerry.pairwise_fst, lambda results: skerry.pairwise_qst(results, "dispersal"))
    cases = [(measure, results) for measure in measures for results in (neutral, sweep)]
    whole = [measure(results) for measure, results in cases]
    monkeypatch.setattr(_pairs, "_PAIRS_AT_ONCE", 25)
    for (measure, results), expected in zip(cases, whole, strict=True):
        xr.testing.assert_allclose(measure(results), expected)


def test_more_pairs_than_memory_holds_are_refused():
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    ones = np.ones(int((memory / 8) ** 0.5), int)
    names = ("population", "allele_count", "speed_mean", "speed_var")
    stats = xr.Dataset(dict.fromkeys(names, ("island", ones)))
    for measure in (skerry.pairwise_fst, lambda stats: skerry.pairwise_qst(stats, "speed")):
        with pytest.raises(skerry.SkerryError, match=f"all pairs of {len(ones):,} islands take"):
            measure(stats)


def test_a_sweep_measured_a_run_at_a_time_is_the_same(sweep, monkeypatch):
    stats = sweep.stats.isel(tick=[1, -1])
    measures = (
        lambda: skerry.fst(stats),
        lambda: skerry.ecology.total(stats, "allele_count", ["replicate", "tick"]),
    )
    whole = [measure() for measure in measures]
    monkeypatch.setattr(_select, "_VALUES_AT_ONCE", 400)
    for measure, expected in zip(measures, whole, strict=True):
        xr.testing.assert_allclose(measure(), expected)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_sweep_of_many_settings_stays_legible():
    levels = {"a": np.arange(100), "b": np.arange(100), "replicate": [0, 1]}
    ax = plot.replicates(xr.DataArray(np.random.default_rng(1).random((100, 100, 2)), levels))
    ax.figure.draw_without_rendering()
    assert ax.get_position().width > 0.5
    assert len(ax.get_xticklabels()) <= 8
