"""The detector finds what was planted, and nothing in a population that is well mixed."""

import tracemalloc
from math import comb

import numpy as np
import pandas as pd
import pytest
from planted import birds, carriers, clashing, finches, flock, homes

import skerry

SIZES = (400, 60, 200, 40, 120, 80)


def after(config, ticks=0):
    sim = skerry.Simulation(config)
    sim.step(ticks)
    return sim


def found_in(founders, **options):
    return skerry.find_biospecies(after(finches(founders, **options)))


def assert_recovers_labels(found, creatures):
    """Each biospecies is the descendants of one labelled group, and all of them."""
    planted = creatures.filter(like="ancestry_").idxmax(axis=1)
    table = pd.crosstab(planted, found.members)
    assert table.columns.tolist() == list(range(1, found.count + 1))
    assert ((table > 0).sum(axis=0) == 1).all()
    assert ((table > 0).sum(axis=1) == 1).all()


@pytest.mark.parametrize("choosiness", [None, 0, 4])
def test_a_well_mixed_population_with_one_broad_peak_is_one(choosiness):
    mating = None if choosiness is None else {"trait": "beak", "choosiness": choosiness}
    config = finches([flock(0, 1500, spread=0.5)], size=1500, ticks=6, every=1, mating=mating)
    history = skerry.follow_biospecies(after(config, 6))
    assert history.stats["count"].values.tolist() == [1] * 7
    assert len(history.table) == 1


def test_so_are_grazers_that_choose_mates_on_joined_islands(meadow):
    meadow["species"]["grazer"] |= {
        "reproduction": "sexual",
        "own_traits": {"beak": {"variation": 0.3}},
        "mating": {"trait": "beak", "choosiness": 4},
    }
    meadow["output"]["snapshots"] = 100
    history = skerry.follow_biospecies(after(meadow, 600))
    assert history.table["fate"].tolist() == ["living"]
    assert history.at().islands.values.tolist() == [[1, 0]] * 3


def test_looks_alone_make_no_biospecies():
    assert found_in([flock(-3, 100), flock(3, 100)], mating=None).count == 1


@pytest.mark.parametrize("count", range(2, 7))
@pytest.mark.parametrize("islands", [1, 3])
def test_groups_planted_by_mate_choice_are_found(count, islands):
    places = homes(count, islands)
    founders = [flock(1.4 * g, SIZES[g], places[g], label=f"g{g}") for g in range(count)]
    sim = after(finches(founders, islands, size=900), 3)
    found = skerry.find_biospecies(sim)
    assert found.count == count
    assert_recovers_labels(found, sim.creatures())
    assert found.table["creatures"].is_monotonic_decreasing
    richness = np.bincount(np.concatenate(places))
    assert found.islands["richness"].tolist() == richness.tolist()
    assert found.islands["endemics"].tolist() == (richness - (islands > 1)).tolist()


@pytest.mark.parametrize(
    ("count", "islands", "lowers"),
    [(2, 1, "viability"), (3, 3, "fertility"), (4, 1, "fertility"), (6, 3, "viability")],
)
def test_groups_planted_by_incompatibilities_are_found_among_their_hybrids(count, islands, lowers):
    places = homes(count, islands)
    founders = [carriers(g, 100 - 8 * g, places[g], label=f"g{g}") for g in range(count)]
    sim = after(finches(founders, islands, size=1200, **clashing(count, lowers=lowers)), 1)
    found, creatures = skerry.find_biospecies(sim), sim.creatures()
    is_pure = creatures.filter(like="ancestry_").max(axis=1) == 1
    assert found.count == count
    assert (~is_pure).mean() > 0.25
    assert (found.members[~is_pure] == 0).all()
    assert_recovers_labels(found, creatures[is_pure])
    assert found.isolation()[["premating", "postmating"]].values.tolist() == [[0, 1]] * comb(
        count, 2
    )


@pytest.mark.parametrize(("effect", "count"), [(0.5, 1), (0.97, 2)])
def test_an_incompatibility_must_be_strong_enough(effect, count):
    founders = [carriers(0, 100), carriers(1, 50, [1])]
    found = found_in(founders, islands=2, **clashing(2, effect=effect))
    assert found.count == count
    assert found.isolation()["total"].tolist() == pytest.approx([effect] * (count - 1))


@pytest.mark.parametrize(("ancestors", "count"), [(3, 2), (150, 1)])
def test_ancestors_that_suit_both_join_two_only_if_they_are_many(ancestors, count):
    founders = [carriers(0, 200), carriers(1, 200, [1]), {"count": ancestors, "islands": [2]}]
    assert found_in(founders, islands=3, **clashing(2)).count == count


def test_two_weak_barriers_make_a_strong_one():
    founders = [carriers(0, 100), carriers(1, 50)]
    founders[1]["creatures"] = [{"loci": {"a1": [1, 1]}, "traits": {"beak": 0.5}}] * 50
    settings = clashing(2, effect=0.8) | {"mating": {"trait": "beak", "choosiness": 4}}
    pair = found_in(founders, **settings).isolation().iloc[0, 2:].tolist()
    assert pair == pytest.approx([1 - np.exp(-2), 0.8, 1 - 0.2 * np.exp(-2)], abs=1e-6)


def test_a_continuum_is_one_until_it_is_broken():
    beaks = np.random.default_rng(1).uniform(0, 8, 1200)
    assert found_in([birds(beaks)]).count == 1
    assert found_in([birds(beaks[abs(beaks - 3) > 0.3])]).count == 2


@pytest.mark.parametrize(("hybrids", "count"), [(0, 2), (15, 2), (250, 1)])
def test_a_few_hybrids_do_not_join_two_but_many_do(hybrids, count):
    between = [birds(np.linspace(0, 1.2, hybrids))] if hybrids else []
    assert found_in([flock(0, 500), flock(1.2, 300), *between]).count == count


def test_outliers_are_strays_and_vagrants_are_not_residents():
    founders = [flock(0, 300), flock(2, 200, [1]), flock(2, 3), flock(5, 4), birds([-4, 8, 9])]
    found = found_in(founders, islands=2)
    assert (found.count, (found.members == 0).sum()) == (2, 7)
    assert found.table["endemic_to"].tolist() == ["island_0", "island_1"]
    assert found.populations[["creatures", "resident"]].values.tolist() == [
        [300, True],
        [3, False],
        [200, True],
    ]
    assert skerry.find_biospecies(found._run, smallest=2).count == 2  # still under 2%


@pytest.mark.parametrize(("easy", "count"), [(3, 2), (150, 1)])
def test_choosiness_is_each_mothers_own(easy, count):
    founders = [flock(0, 300), flock(2, 300)]
    for creature in founders[0]["creatures"][:easy]:
        creature["traits"]["taste"] = 0
    traits = {"beak": {}, "taste": {"initial": 4, "max": 5}}
    mating = {"trait": "beak", "choosiness": "taste"}
    assert found_in(founders, own_traits=traits, mating=mating).count == count


def test_isolation_and_the_count_by_threshold_follow_the_bell():
    found = found_in([flock(0, 90, spread=0), flock(0.7, 50, spread=0), flock(3, 20, spread=0)])
    near = 1 - np.exp(-((4 * 0.7) ** 2) / 2)
    np.testing.assert_allclose(
        found.isolation().to_numpy(),
        [[1, 2, near, 0, near], [1, 3, 1, 0, 1], [2, 3, 1, 0, 1]],
        atol=1e-6,
    )
    assert found.by_threshold([0.5, near - 1e-4, near + 1e-4]).tolist() == [3, 3, 2]


def test_taxa_are_biospecies_without_any_other_barrier():
    config = finches({"count": 0}, 3, size=60, mating=None, mainland={"taxa": 12, "immigrants": 1})
    sim = after(config, 30)
    found, creatures = skerry.find_biospecies(sim), sim.creatures()
    assert found.count == creatures["taxon"].nunique() > 2
    assert (found.members.map(found.table["taxon"]) == creatures["taxon"].sort_index()).all()
    assert found.islands["richness"].tolist() == sim.stats["richness"][-1, :, 0].values.tolist()


def test_a_rare_endemic_among_100000_is_found_in_little_memory():
    founders = [{"count": 1000, "islands": list(range(1, 101))}, flock(3, 15)]
    traits = {"beak": {"variation": 0.3, "min": -20, "max": 20}}
    sim = after(finches(founders, 101, own_traits=traits))
    tracemalloc.start()
    found = skerry.find_biospecies(sim)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.count, found.table["creatures"][2]) == (2, 15)
    assert peak < 150e6


def test_an_empty_world_has_none():
    sim = after(finches([flock(0, 20)], events=[{"at": 1, "kill": 1}]), 2)
    found = skerry.find_biospecies(sim)
    assert (found.count, len(found.table), len(found.isolation()), len(found.fst())) == (0, 0, 0, 0)
    assert found.islands.values.tolist() == [[0, 0]]
    assert found.by_threshold().max() == 0


def test_what_cannot_be_answered_is_a_clear_error(neutral, grazers):
    for function in (skerry.find_biospecies, skerry.follow_biospecies):
        with pytest.raises(skerry.NotRecordedError, match=r"set output\.snapshots"):
            function(neutral)
        with pytest.raises(skerry.SkerryError, match="grazer is clonal"):
            function(grazers)
        with pytest.raises(skerry.SkerryError, match="no species 'wren'; there are: neutral"):
            function(neutral, "wren")
        with pytest.raises(skerry.SkerryError, match="needs one run"):
            function(neutral.stats)
        for threshold in (0, 1, 95, "0.9", float("nan")):
            with pytest.raises(skerry.SkerryError, match="above 0 and below 1"):
                function(neutral, threshold=threshold)
        with pytest.raises(skerry.SkerryError, match="smallest must be a whole number"):
            function(neutral, smallest=0.05)
    with pytest.raises(skerry.NotRecordedError, match="Fst needs markers"):
        found_in([flock(0, 20)], markers={"count": 0}).fst()
