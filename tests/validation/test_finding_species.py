"""The count of biospecies where the truth is known, over many seeds."""

from collections import Counter

import pytest
from laboratory import tiers
from planted import carriers, clashing, finches, flock, homes

import skerry

SIZES = (400, 60, 200, 40, 120, 80)
POLYGENIC = {"beak": {"loci": 16, "mutation": 0.02, "variation": 0.3, "min": -20, "max": 20}}
CHROMOSOMES = [{"morgans": 1}] * 4


def mixed(**species):
    config = finches({"count": 300}, 3, ticks=30, chromosomes=CHROMOSOMES, **species)
    return config | {"migration": {"probability": 0.1}}, 1


def by_choice(seed, islands):
    count = 2 + seed % 5
    places = homes(count, islands)
    founders = [flock(1.2 * group, SIZES[group], places[group]) for group in range(count)]
    traits = {"beak": POLYGENIC["beak"] | {"variation": 0.08}}
    return finches(founders, islands, 900, ticks=3, own_traits=traits), count


def by_incompatibilities(seed, islands):
    count = 2 + seed % 5
    places = homes(count, islands)
    founders = [carriers(group, 100 - 8 * group, places[group]) for group in range(count)]
    return finches(founders, islands, 1500, ticks=1, **clashing(count, effect=0.99)), count


CASES = {
    "random mating": lambda _: mixed(own_traits=POLYGENIC, mating=None),
    "mate choice, one broad peak": lambda _: mixed(own_traits=POLYGENIC),
    "incompatibilities that segregate": lambda _: mixed(
        mating=None,
        incompatibilities={"loci": 64, "mutation": 0.002, "chance": 0.05, "effect": 0.8},
    ),
    "planted by mate choice, one island": lambda seed: by_choice(seed, 1),
    "planted by mate choice, three islands": lambda seed: by_choice(seed, 3),
    "planted by incompatibilities, one island": lambda seed: by_incompatibilities(seed, 1),
    "planted by incompatibilities, three islands": lambda seed: by_incompatibilities(seed, 3),
}
THRESHOLDS = (0.8, 0.9, 0.95, 0.98)


def has_budded(found):
    """Whether a few families have really left a broad peak, as markers show."""
    sizes, fst = found.table["creatures"], found.fst()["fst"]
    return found.count == 2 and sizes[2] < 0.02 * sizes[1] and fst.min() > 0.2


@pytest.mark.parametrize("seeds", tiers([(1,)], [(20,)]))
@pytest.mark.parametrize("case", CASES)
def test_the_count_is_the_true_one(case, seeds):
    right, budded = Counter(), 0
    for seed in range(1, seeds + 1):
        config, truth = CASES[case](seed)
        with skerry.Simulation(config | {"seed": seed}) as sim:
            sim.step(config["ticks"], progress=False)
            found = skerry.find_biospecies(sim)
        counts = found.by_threshold(THRESHOLDS)
        budded += "broad peak" in case and has_budded(found)
        right.update(counts.index[counts == truth])
    print(f"{case}: right in", {level: right[level] for level in THRESHOLDS}, f"of {seeds}")
    assert right[0.95] + budded == seeds
