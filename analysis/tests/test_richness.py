"""Species-area and species-isolation fits, and their plots."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import skerry
from skerry import plot

SIZES, DISTANCES = [10, 20, 40, 40, 160, 320, 50], [0, 150, 30, 90, 60, 200, 1e6]


def config(**more):
    moth = {"kind": "wright_fisher", "founders": {"count": 0}}
    mainland = {"immigrants": 3, "distance_scale": 100}
    return {
        "ticks": 200,
        "islands": {
            "table": [{"name": f"i{i}", "mainland_distance": d} for i, d in enumerate(DISTANCES)]
        },
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"bystander": moth, "moth": moth | {"mainland": mainland}},
        "migration": {"probability": 0},
        "events": [
            {"at": 0, "islands": [i], "set": {"species.moth.wright_fisher.size": size}}
            for i, size in enumerate(SIZES)
        ],
        "output": {"every": 10, "snapshots": 200},
    } | more


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    """Its last island is too far for anyone to reach."""
    return skerry.simulate(config(), out=tmp_path_factory.mktemp("richness") / "run")


def log_richness(run, since):
    rows = run.stats["richness"].sel(species="moth", tick=slice(since, None))
    return np.log(rows.mean("tick").values[:-1])


def test_the_fits_are_least_squares_over_the_inhabited_islands(settled):
    for fit, x, since in (
        (skerry.species_area(settled, area="population"), np.log(SIZES[:-1]), 100),
        (skerry.species_isolation(settled, since=150), DISTANCES[:-1], 150),
    ):
        line = stats.linregress(x, log_richness(settled, since))
        expected = line.slope, line.stderr, line.intercept, line.rvalue**2
        assert (fit.slope, fit.error, fit.intercept, fit.r_squared) == pytest.approx(expected)
        assert fit.islands["richness"].iloc[-1] == 0


def test_adjusted_slopes_are_those_of_one_regression_on_both(settled):
    design = np.column_stack([np.ones(6), np.log(SIZES[:-1]), DISTANCES[:-1]])
    expected = np.linalg.lstsq(design, log_richness(settled, 100), rcond=None)[0][1:]
    fits = (skerry.species_area, skerry.species_isolation)
    slopes = [fit(settled, area="population", adjusted=True).slope for fit in fits]
    assert slopes == pytest.approx(expected)
    assert slopes[0] > 0 > slopes[1]


def test_a_fit_says_what_it_lacks(settled):
    with pytest.raises(skerry.SkerryError, match="must differ in area; area='population'"):
        skerry.species_area(settled)
    with pytest.raises(skerry.SkerryError, match="needs 3 inhabited islands, not 0"):
        skerry.species_isolation(settled, "bystander")
    with pytest.raises(skerry.NotRecordedError, match="the last is at 200"):
        skerry.species_isolation(settled, since=201)
    plain = {"species": {"a": {"kind": "wright_fisher"}}}
    with pytest.raises(skerry.NotRecordedError, match="does a species have a mainland"):
        skerry.species_area(skerry.Simulation(plain))


def test_the_plots_show_the_fit_and_the_rates(settled):
    fit = skerry.species_area(settled, area="population")
    ax = plot.species_area(fit, ax=Figure().subplots())
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(np.exp(fit.intercept) * x**fit.slope)
    assert "without 1 empty" in ax.get_legend().get_texts()[0].get_text()
    with pytest.raises(skerry.SkerryError, match="against distance"):
        plot.species_isolation(fit, ax=Figure().subplots())
    ax = plot.species_isolation(skerry.species_isolation(settled), ax=Figure().subplots())
    assert ax.collections[0].get_offsets()[:, 0].tolist() == DISTANCES[:-1]
    ax = plot.turnover(settled, ax=Figure().subplots())
    lost = settled.stats["extinctions"].sel(species="moth").mean("island").values
    assert ax.lines[1].get_ydata() == pytest.approx(lost[1:] / 10)


def test_a_live_simulation_has_the_runs_taxa_and_its_copies_keep_theirs(settled):
    sim = skerry.Simulation(config())
    sim.step(77)
    sim = sim.copy()
    sim.step(123)
    assert sim.stats["colonisations"].equals(settled.stats["colonisations"])
    living = sim.creatures()
    assert living["taxon"].equals(settled.snapshot()["taxon"])
    assert living["taxon"].to_dict() == settled.creatures()["taxon"].to_dict()
    rare = living.nlargest(1, "taxon")
    sim.add(rare, island=6)
    sim.step(1)
    assert set(sim.creatures(6)["taxon"]) == set(rare["taxon"])
