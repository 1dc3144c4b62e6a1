from itertools import combinations

import harness
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import xarray as xr

import skerry


def counts(population, alleles):
    """Statistics of one row, from a population and a list of allele counts for each island."""
    return xr.Dataset(
        {"population": ("island", population), "allele_count": (("island", "marker"), alleles)},
        {"island": list("abcd")[: len(population)], "marker_count": len(alleles[0])},
    )


def test_fst_and_heterozygosity_match_counting_pairs_of_copies():
    population, alleles = [2, 3, 0, 5], [[1, 4, 0], [6, 2, 0], [0, 0, 0], [3, 3, 0]]
    copies = [
        np.array([[1] * k + [0] * (2 * n - k) for k in row]).T
        for n, row in zip(population, alleles, strict=True)
        if n
    ]
    within = [np.mean([a != b for a, b in combinations(island, 2)]) for island in copies]
    between = [np.mean(a[:, None] != b) for a, b in combinations(copies, 2)]
    stats = counts(population, alleles)
    np.testing.assert_allclose(skerry.heterozygosity(stats), [*within[:2], np.nan, within[2]])
    assert skerry.fst(stats) == pytest.approx(1 - np.mean(within) / np.mean(between))
    matrix = skerry.pairwise_fst(stats)
    assert matrix.sel(island="a", other="b") == pytest.approx(1 - np.mean(within[:2]) / between[0])
    np.testing.assert_array_equal(np.diag(matrix), [0, 0, np.nan, 0])
    assert matrix.sel(island="c").isnull().all()


def test_fst_is_one_for_fixed_differences_and_undefined_without_two_islands_or_variation():
    assert skerry.fst(counts([5, 5], [[10], [0]])) == 1
    assert np.isnan(skerry.fst(counts([5, 0], [[4], [0]])))
    assert np.isnan(skerry.fst(counts([5, 5], [[10], [10]])))


def test_a_species_is_measured_over_its_own_markers(make, neutral_config):
    species = neutral_config["species"]["neutral"]
    both = {"few": species | {"markers": {"count": 16}}, "many": species}
    run = make(neutral_config | {"species": both})
    np.testing.assert_allclose(skerry.heterozygosity(run)[0].mean("island"), 0.5, atol=0.01)
    with pytest.raises(skerry.SkerryError, match="choose one with species=; there are: few, many"):
        skerry.plot.fst_matrix(run)


def test_reading_in_parts_changes_nothing(neutral, monkeypatch):
    measures = (skerry.fst, lambda run: skerry.ecology.total(run, "flow", ["tick"]))
    whole = [measure(neutral) for measure in measures]
    monkeypatch.setattr(skerry._select, "_VALUES_AT_ONCE", 50)
    for measure, expected in zip(measures, whole, strict=True):
        xr.testing.assert_allclose(measure(neutral), expected)


def test_qst_is_that_of_the_creatures_and_warns_of_clones(grazers):
    speeds = grazers.snapshot().groupby("island", observed=True)["speed"]
    means, variances, sizes = speeds.mean(), speeds.var(), speeds.size()
    with pytest.warns(skerry.LinkedMarkersWarning, match="clonal"):
        whole = skerry.qst(grazers, "speed")[-1].item()
    with pytest.warns(skerry.LinkedMarkersWarning):
        pair = skerry.pairwise_qst(grazers, "speed")[0, 0, 1].item()
    for value, part in ((whole, slice(None)), (pair, slice(2))):
        among = means.iloc[part].var() - (variances / sizes).iloc[part].mean()
        assert value == pytest.approx(among / (among + variances.iloc[part].mean()), rel=1e-3)
    with pytest.warns(skerry.LinkedMarkersWarning):
        skerry.fst(grazers)


def test_a_neutral_trait_s_qst_is_the_markers_fst(make, neutral_config):
    species = neutral_config["species"]["neutral"] | {
        "markers": {"count": 16, "mutation": 0.001},
        "traits": {"dispersal": {"initial": 0.5, "mutation": 0.003}},
    }
    config = {"ticks": 1500, "islands": {"count": 20}, "species": {"neutral": species}}
    config |= {"migration": {"topology": "complete", "probability": 0.1}, "output": {"every": 20}}
    stats = make(config).stats.sel(tick=slice(200, None))
    fst = skerry.fst(stats).mean().item()
    assert skerry.qst(stats, "dispersal").mean().item() == pytest.approx(fst, rel=0.2)


def test_a_selection_is_measured_over_what_it_holds(neutral, grazers):
    halves = [neutral.stats.isel(marker=slice(first, None, 2)) for first in (0, 1)]
    mean = sum(map(skerry.heterozygosity, halves)) / 2
    np.testing.assert_allclose(mean, skerry.heterozygosity(neutral))
    one = grazers.stats.isel(island=3)
    np.testing.assert_allclose(skerry.trait_mean(one, "speed"), one["speed_mean"], rtol=1e-6)
    assert skerry.extinction_time(one).item() == 989
    with pytest.raises(skerry.SkerryError, match="needs the dimension island"):
        skerry.fst(one)


def test_a_rate_is_refused_over_rows_with_gaps(neutral, sweep):
    for results in (neutral, sweep):
        assert skerry.realised_migration(results.stats.isel(tick=slice(3, 9)))["rate"].any()
        with pytest.raises(skerry.SkerryError, match="consecutive rows"):
            skerry.realised_migration(results.stats.isel(tick=slice(None, None, 2)))
    with pytest.raises(skerry.SkerryError, match="consecutive rows"):
        skerry.plot.deaths(neutral.stats.isel(tick=[0, -1]))


def test_migration_is_measured_from_a_run_s_own_first_row(neutral):
    stats = neutral.stats.drop_dims(["route", "marker", "bin"])
    late = stats.isel(tick=slice(6, None))
    padded = late.reindex(tick=stats["tick"])
    xr.testing.assert_allclose(skerry.realised_migration(padded), skerry.realised_migration(late))


def test_pooled_means_and_shares_weigh_islands_by_what_they_hold(grazers):
    mean = skerry.trait_mean(grazers, "sight")[-1].item()
    assert mean == pytest.approx(grazers.snapshot()["sight"].mean(), rel=1e-5)
    meals = harness.read_stats(grazers.folder)["meals"][1, :, 0]
    poison = meals[0::2, 1].sum() + meals[1::2, 0].sum()
    assert skerry.poison_share(grazers)[1].item() == pytest.approx(poison / meals.sum())
    with pytest.raises(skerry.NotRecordedError, match=r"no trait 'sped'; there are: .*speed"):
        skerry.trait_mean(grazers, "sped")


def test_realised_migration_is_the_set_rate_where_a_tick_is_a_generation(make, neutral_config):
    run = make(neutral_config | {"ticks": 2000, "output": {"every": 20}, "checkpoint": {}})
    realised = skerry.realised_migration(run).mean()
    # About 12,000 landings, so the standard error is 1%.
    assert realised["generation_time"] == pytest.approx(1)
    assert realised["rate"] == pytest.approx(0.05, rel=0.05)
    assert realised["migrants"] == pytest.approx(1, rel=0.05)
    assert realised["gene_flow"] == pytest.approx(0.05, rel=0.08)


def test_extinction_has_a_time_and_survival_has_none(doomed, grazers):
    assert skerry.extinction_time(doomed).item() == 29
    assert np.isnan(skerry.extinction_time(grazers).item())
    times = skerry.extinction_time(grazers, by_island=True).squeeze()
    np.testing.assert_array_equal(times, [np.nan, np.nan, np.nan, 989])


def test_isolation_by_distance_is_found_on_a_line_and_not_among_sealed_islands(
    make, neutral_config
):
    config = neutral_config | {"ticks": 100, "islands": {"count": 10}, "output": {"every": 100}}
    line = make(config | {"migration": {"topology": "line", "probability": 0.2}})
    result = skerry.isolation_by_distance(line)
    assert result.pairs["distance"].tolist() == [b - a for a, b in combinations(range(10), 2)]
    assert result.slope > 0
    assert result.p_value < 0.01
    sealed = make(config | {"migration": {"topology": "line", "probability": 0}})
    assert skerry.isolation_by_distance(sealed).p_value > 0.01


def test_distance_on_the_globe_is_in_km(grazers):
    with pytest.warns(skerry.LinkedMarkersWarning):
        result = skerry.isolation_by_distance(grazers, permutations=9)
    assert result.units == "km"
    assert len(result.pairs) == 3
    assert result.pairs["distance"][1] == pytest.approx(0.5 * 111.195, rel=1e-4)


@pytest.mark.parametrize(("count", "level"), [(2, 0.95), (3, 0.99), (12, 0.9), (2000, 0.95)])
def test_an_interval_is_student_s(count, level):
    sample = np.random.default_rng(1).normal(size=count)
    ours = skerry.interval(xr.DataArray([*sample, np.nan], dims="replicate"), level)
    theirs = scipy.stats.t.interval(level, count - 1, sample.mean(), scipy.stats.sem(sample))
    assert (ours["low"].item(), ours["high"].item()) == pytest.approx(theirs, rel=1e-5)
    assert ours["count"] == count


def test_local_adaptation_is_not_a_better_population_or_a_richer_habitat():
    def advantage(home_bonus):
        rows = [
            {"run": "a", "source_habitat": source, "test_habitat": test, "creatures": size}
            | {"energy_gained": size * (vigour + richness + home_bonus * (source == test))}
            for source, vigour, size in (("north", 50, 10), ("south", 0, 30), ("east", 8, 5))
            for test, richness in (("north", 0), ("south", 200), ("east", 20))
        ]
        return skerry.local_adaptation(pd.DataFrame(rows))["advantage"].item()

    assert advantage(0) == pytest.approx(0)
    assert advantage(7) == pytest.approx(7)


def test_an_assay_comes_as_a_table_with_the_islands_true_names(grazers):
    table = grazers.assay(sample=10, duration=30, repeats=1)
    assert table["source_island"].unique().tolist() == grazers.islands.index.tolist()
    assert len(table) == 4 * 2
    assert np.isfinite(skerry.local_adaptation(table)["advantage"].item())
    with pytest.raises(skerry.SkerryError, match=r"no local and foreign .* the same .*note"):
        skerry.local_adaptation(table.assign(note=range(len(table))))
    through_time = grazers.assay(archived=True, sample=5, duration=5, repeats=1, learned="off")
    assert skerry.local_adaptation(through_time)["tick"].tolist() == list(grazers.checkpoints)
