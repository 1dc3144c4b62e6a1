"""configs/finches.json radiates, and does not without mate choice or without a choice of seeds.

The config was tuned on the seeds 1 to 4. The sweep derives its own.
"""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from harness import ROOT

import skerry

pytestmark = pytest.mark.long

# Groups by Fst owe nothing to the detector: they are birds of one island, by the nearest seed.
SEEDS = np.array([-1.5, -0.5, 0.5, 1.5])
SMALLEST_GROUP = 25
APART = 0.1
FEEDING_WIDTH = 0.26


def hudson_fst(some, others):
    """Of two arrays of alleles, each by haplotype and marker."""
    p, q = some.mean(axis=0), others.mean(axis=0)
    sampling = p * (1 - p) / (len(some) - 1) + q * (1 - q) / (len(others) - 1)
    return ((p - q) ** 2 - sampling).sum() / (p * (1 - q) + q * (1 - p)).sum()


def fst_between_beaks(birds, markers):
    """For each pair of groups among one island's birds."""
    nearest = abs(birds["beak"].to_numpy()[:, None] - SEEDS).argmin(axis=1)
    groups = {
        seed: np.concatenate(markers.sel(id=group.index.to_numpy()).values)
        for seed, group in birds.groupby(nearest)
        if len(group) >= SMALLEST_GROUP
    }
    return {(a, b): hudson_fst(groups[a], groups[b]) for a, b in combinations(groups, 2)}


def most_apart(fst):
    """The most groups that all differ from each other."""
    return max(
        size
        for size in range(1, len(SEEDS) + 1)
        for groups in combinations(range(len(SEEDS)), size)
        if all(fst.get(pair, 0) >= APART for pair in combinations(groups, 2))
    )


def outcome(run):
    birds, genes, found = run.snapshot(), run.genotypes(), skerry.find_biospecies(run)
    markers = genes.isel(locus=(genes["sort"] == "marker").values)
    islands = [fst_between_beaks(own, markers) for _, own in birds.groupby("island", observed=True)]
    fst = pd.Series([value for pairs in islands for value in pairs.values()], dtype=float)
    lenient, strict = found.by_threshold([0.8, 0.99])
    return {
        "birds": len(birds),
        "generation": birds["generation"].mean(),
        "biospecies": found.count,
        "at 0.8": lenient,
        "at 0.99": strict,
        "on one island": found.islands["richness"].max(),
        "by fst": max(map(most_apart, islands)),
        "least fst": fst.min(),
        "median fst": fst.median(),
        "most fst": fst.max(),
        "beak sd": birds["beak"].std(),
    }


@pytest.fixture(scope="module")
def sweep(laboratory):
    return laboratory.sweep(ROOT / "configs" / "sweeps" / "radiation.json", "radiation")


def outcomes(sweep, treatment):
    table = pd.DataFrame(outcome(sweep.run(treatment=treatment, replicate=i)) for i in range(10))
    print(f"\n{treatment}\n{table.round(3).to_string()}")
    assert (table["birds"] > 1000).all()
    return table


def test_the_finches_end_as_at_least_three_species(sweep):
    table = outcomes(sweep, "finches")
    assert ((table["biospecies"] >= 3) & (table["by fst"] >= 3)).sum() >= 8


def test_with_random_mating_no_two_species_share_an_island(sweep):
    """The detector could not say otherwise, since it goes by who would mate. Fst could."""
    table = outcomes(sweep, "random_mating")
    assert table["most fst"].notna().all()
    assert (table[["on one island", "by fst"]] == 1).all(axis=None)


def test_with_one_kind_of_seed_beaks_do_not_radiate(sweep):
    table = outcomes(sweep, "one_seed")
    assert (table["beak sd"] < FEEDING_WIDTH).all()
    assert (table[["biospecies", "by fst"]] == 1).all(axis=None)
