"""Realised matings against the bell. A `fault` changes the simulation behind theory's back."""

import harness
import numpy as np
import pytest
from comparison import Comparison, Estimate, assert_caught, assert_pass
from laboratory import tiers

import skerry

# When the first litters have come, and few founders have grandchildren.
TICKS = {"blocks": 20, "planner": 2, "process": 150, "biochem": 1500}
GAPS = (0, 1, 2)
CHOOSINESS = 0.6


def config(kind, islands, tastes, **mating):
    """Mothers with beaks of 0, and as many males at each gap, on islands where all see all."""
    mothers = [{"sex": "female", "traits": {"beak": 0, "taste": taste}} for taste in tastes]
    males = [{"sex": "male", "traits": {"beak": gap}} for gap in GAPS]
    finch = {
        "kind": kind,
        "reproduction": "sexual",
        "sexes": True,
        "mutation": 0,
        "founders": {"creatures": mothers * (12 // len(tastes)) + males * 6},
        "traits": {"sight": {"initial": 9, "variation": 0}},
        "own_traits": {"beak": {}, "taste": {}},
        "mating": {"trait": "beak", "choosiness": CHOOSINESS} | mating,
    }
    if kind != "biochem":
        finch |= {"energy": {"initial": 600}, "breeding": {"maturity": 0, "litter_max": 1}}
    return {
        "version": 2,
        "ticks": TICKS[kind],
        "islands": {"count": islands},
        "world": {"width": 11, "height": 11, "plants": {"berry": {"energy": 100}}},
        "species": {"finch": finch},
        "migration": {"probability": 0},
        "output": {"every": TICKS[kind], "snapshots": TICKS[kind], "lineage": True},
    }


def between(parents, log):
    """The young of two of these parents, with their mother's taste and their father's beak."""
    young = log[log["mother"].isin(parents.index) & log["father"].isin(parents.index)]
    return young.assign(
        taste=parents["taste"][young["mother"]].to_numpy(),
        gap=parents["beak"][young["father"]].to_numpy(),
    )


def matings(settings, folder):
    run = skerry.open(harness.simulate(settings, folder).folder)
    return between(run.snapshot(0), run.lineage())


def mean_gap(name, young, choosiness):
    """A ratio of sums over islands, with its error by the delta method."""
    islands = young.groupby("island", observed=True)["gap"]
    sums, counts = islands.sum().to_numpy(), islands.size().to_numpy()
    mean = sums.sum() / counts.sum()
    error = Estimate.mean((sums - mean * counts) / counts.mean()).error
    expected = np.average(GAPS, weights=np.exp(-((choosiness * np.array(GAPS)) ** 2) / 2))
    return Comparison(name, Estimate(mean, error), Estimate(expected))


@pytest.mark.parametrize(
    ("kind", "islands"),
    tiers([("blocks", 400), ("planner", 400), ("process", 400)], [("biochem", 400)]),
)
def test_matings_follow_the_bell(kind, islands, tmp_path):
    young = matings(config(kind, islands, [0]), tmp_path / "run")
    assert_pass(mean_gap(kind, young, CHOOSINESS))


@pytest.mark.parametrize("fault", [0, CHOOSINESS * np.sqrt(2)])
def test_the_bell_catches_another_width(fault, tmp_path):
    young = matings(config("planner", 400, [0], choosiness=fault), tmp_path / "run")
    assert_caught(mean_gap(f"choosiness {fault:.2f}", young, CHOOSINESS))


@pytest.mark.parametrize("may_refuse_all", [True, False])
def test_she_takes_a_lone_suitor_with_the_bell_s_chance_if_she_may_refuse(may_refuse_all, tmp_path):
    settings = config("planner", 400, [0], may_refuse_all=may_refuse_all) | {"ticks": 1}
    settings["species"]["finch"]["founders"]["creatures"][12:] = [
        {"sex": "male", "traits": {"beak": 2}}
    ]
    stats = harness.simulate(settings, tmp_path / "run").stats
    np.testing.assert_array_equal(stats["births"][-1] + stats["refusals"][-1], 12)
    bell = Estimate(np.exp(-((2 * CHOOSINESS) ** 2) / 2))
    comparison = Comparison("lone suitor", Estimate.mean(stats["births"][-1] / 12), bell)
    (assert_pass if may_refuse_all else assert_caught)(comparison)


def test_daughters_choose_by_the_choosiness_that_they_inherit():
    """Each daughter has her mother's taste of 1, or her father's of 0. She meets new males."""
    settings = config("planner", 600, [1], choosiness="taste")
    finch = settings["species"]["finch"]
    finch["breeding"] |= {"energy": 50, "litter_min": 2, "litter_max": 2, "share": 0.3}
    finch["founders"]["creatures"][12:] = [{"sex": "male"}] * 4
    sim = skerry.Simulation(settings)
    sim.step()
    living = sim.creatures()
    daughters = living[living["generation"] == 1]
    assert_pass(Comparison("inherited", Estimate.mean(daughters["taste"]), Estimate(0.5)))
    sim.remove(living.drop(daughters.index))
    sim.alter(daughters, sex="female")
    suitors = [{"sex": "male", "traits": {"beak": gap}} for gap in GAPS] * 6
    sim.apply({"introduce": {"species": "finch", "creatures": suitors}})
    sim.step()
    young = between(sim.creatures(), sim.lineage())
    assert young["mother"].isin(daughters.index).all()
    for taste in (0, 1):
        hers = young[young["taste"] == taste]
        assert_pass(mean_gap(f"taste {taste}", hers, taste))
        assert_caught(mean_gap(f"taste {taste}, taken for the other", hers, 1 - taste))


def splits(folder, **mating):
    """On how many of 8 islands beaks end in two groups, at the two kinds of seed."""
    beak = {"loci": 16, "locus_mutation": 0.002, "mutation": 0.08}
    seed = {"energy": 200, "rate": 0.003, "lifespan": 200}
    finch = {
        "kind": "blocks",
        "reproduction": "sexual",
        "blocks": {"width": 6, "height": 5},
        "breeding": {"energy": 300},
        "traits": {
            "lifespan": {"initial": 150},
            "sight": {"initial": 6, "variation": 0, "mutation": 0},
        },
        "own_traits": {"beak": beak},
        "feeding": {"trait": "beak", "width": 0.35},
        "mating": {"trait": "beak"} | mating,
    }
    niche = {"peaks": [-0.7, 0.7], "spread": 0.15}
    settings = {
        "version": 2,
        "ticks": 20000,
        "islands": {"count": 8},
        "world": {"width": 48, "height": 48, "plants": {"seed": seed | {"niche": niche}}},
        "species": {"finch": finch},
        "migration": {"probability": 0},
        "output": {"every": 1000, "snapshots": 20000},
    }
    run = skerry.open(harness.simulate(settings, folder).folder)
    birds = run.snapshot()
    sizes = birds.assign(size=np.digitize(birds["beak"], [-0.35, 0.35]))
    shares = sizes.groupby("island")["size"].value_counts(normalize=True).unstack(fill_value=0)
    shares = shares.reindex(columns=range(3), fill_value=0)
    count = ((shares[0] > 0.2) & (shares[1] < 0.05) & (shares[2] > 0.2)).sum()
    generations = birds["generation"].mean()
    print(f"\n{mating}: {count} split; {len(birds) / 8:.0f} birds, {generations:.0f} generations")
    return count


@pytest.mark.long
def test_mothers_who_take_the_best_in_sight_let_a_population_split(tmp_path):
    assert splits(tmp_path / "random", choosiness=0) == 0
    for choosiness in (4, 12):
        best = splits(tmp_path / f"best{choosiness}", choosiness=choosiness)
        none = splits(tmp_path / f"none{choosiness}", choosiness=choosiness, may_refuse_all=True)
        assert best >= max(none, 4)
