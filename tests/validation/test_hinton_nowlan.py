"""The Baldwin effect, by the model in examples/hinton_nowlan. Each island is a replicate.

The limits were fixed before any run. In published reruns, the wrong alleles are gone by generation
50, and 0.235 of all alleles are then plastic, with a standard deviation of 0.026 between runs.
"""

import runpy

import numpy as np
import pytest
from comparison import STANDARD_ERRORS, Comparison, Estimate, assert_caught, assert_pass
from harness import ROOT

import skerry
from skerry import _plugins

SIZE, LOCI, TRIALS, GENERATIONS = 1000, 20, 1000, 50
PLASTIC, SPREAD = 0.235, 0.026
KEYS = "species.learner.optimiser"


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setattr(_plugins, "_defined", {})
    return runpy.run_path(str(ROOT / "examples" / "hinton_nowlan" / "hinton_nowlan.py"))


def evolved(example, replicates, seed, **keys):
    settings = {f"{KEYS}.{key}": value for key, value in keys.items()}
    settings |= {"islands.count": replicates, "seed": seed}
    simulation = skerry.Simulation(example["CONFIG"], settings)
    simulation.step(GENERATIONS, progress=False)
    return simulation


def plain_rerun(random):
    """The paper's model with nothing of Skerry's. Gives the share of plastic alleles at the end."""
    genes = random.choice(list("01??"), (SIZE, LOCI))
    for _ in range(GENERATIONS):
        first_success = random.geometric(0.5 ** (genes == "?").sum(axis=1))
        left = np.where((genes == "0").any(axis=1), 0, np.maximum(0, TRIALS + 1 - first_success))
        fitness = 1 + 19 * left / TRIALS
        mothers, fathers = random.choice(SIZE, (2, SIZE), p=fitness / fitness.sum())
        before_cut = np.arange(LOCI) < random.integers(1, LOCI, (SIZE, 1))
        genes = np.where(before_cut, genes[mothers], genes[fathers])
    return (genes == "?").mean()


def assert_as_published(shares):
    plastic, clean = shares["plastic"], (shares["wrong"] == 0).mean()
    print(f"\nplastic {Estimate.mean(plastic)}, s.d. {plastic.std():.4f}; no wrong allele: {clean}")
    assert clean >= 0.95
    assert abs(plastic.mean() - PLASTIC) <= SPREAD


def test_learning_removes_the_wrong_alleles_and_leaves_some_plastic(example):
    assert_as_published(example["shares"](evolved(example, 20, seed=1)))


@pytest.mark.long
def test_the_plastic_share_is_that_of_published_and_plain_reruns(example):
    shares = example["shares"](evolved(example, 100, seed=101))
    random = np.random.default_rng(101)
    plain = Estimate.mean([plain_rerun(random) for _ in range(100)])
    wrong = example["shares"](evolved(example, 20, seed=102, needle={"trials": 10 * TRIALS}))
    assert_caught(Comparison("longer lives", Estimate.mean(wrong["plastic"]), plain))
    assert_pass(Comparison("plastic", Estimate.mean(shares["plastic"]), plain, PLASTIC))
    assert_as_published(shares)


@pytest.mark.parametrize(
    ("replicates", "seed"), [(20, 2), pytest.param(1000, 103, marks=pytest.mark.long)]
)
def test_without_learning_the_needle_is_found_only_by_chance(example, replicates, seed):
    """No allele is plastic. Until the needle is found nothing is selected, so each genome is it
    with the chance 2^-20, and the expected number of finds bounds the chance of any."""
    stats = evolved(example, replicates, seed, high=1).stats.isel(species=0)
    found = (stats["optimiser_best_fitness"] > 1).any("tick").values
    spread = (stats["optimiser_mean_fitness"][-1] > 10).values
    bound = SIZE * (GENERATIONS + 1) / 2**LOCI
    print(f"\nfound in {found.sum()} of {replicates}, spread in {spread.sum()}; bound {bound:.4f}")
    assert found.mean() <= bound + STANDARD_ERRORS * np.sqrt(bound * (1 - bound) / replicates)
