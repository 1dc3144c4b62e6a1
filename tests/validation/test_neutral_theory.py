"""Drift and migration against theory. A `fault` multiplies a setting behind theory's back."""

from dataclasses import replace
from itertools import pairwise

import exact
import numpy as np
import pytest
import xarray as xr
from comparison import Comparison, Estimate, assert_caught, assert_pass
from island_study import IslandStudy
from laboratory import tiers, wright_fisher

import skerry

QUICK = IslandStudy(islands=8, mutation=2.5e-4, markers=64, rows=range(300, 801, 50))
FULL = IslandStudy(islands=8, mutation=2.5e-4, markers=128, rows=range(4000, 6001, 50))
QUICK_RING = replace(QUICK, islands=7, topology="ring", markers=128, rows=range(200, 601, 50))
FULL_RING = replace(FULL, islands=11, topology="ring")
MIGRANTS = (0.1, 0.2, 0.5, 1, 2, 5, 10)


def decay(laboratory, size, islands, fault=1):
    """Each island is a replicate."""
    config = wright_fisher(size * fault, islands, 4 * size, every=size, markers=256)
    measured = skerry.heterozygosity(laboratory.replicates(config, 1))
    for tick in (size, 2 * size, 4 * size):
        expected = 0.5 * (1 - 1 / (2 * size)) ** tick
        mean = Estimate.mean(measured.sel(tick=tick).values)
        yield Comparison(f"H, N {size}, t {tick}", mean, Estimate(expected), expected)


@pytest.mark.parametrize(
    ("size", "islands"), tiers([(10, 400)], [(10, 2000), (50, 1000), (200, 200)])
)
def test_heterozygosity_decays_by_one_part_in_2n(laboratory, size, islands):
    assert_pass(*decay(laboratory, size, islands))


@pytest.mark.parametrize(("size", "islands"), tiers([(10, 400)], [(50, 200)]))
def test_decay_catches_a_doubled_population(laboratory, size, islands):
    assert_caught(*decay(laboratory, size, islands, fault=2))


def island_fst(laboratory, study, migrants, fault=1):
    measured = Estimate.fst(*study.diversities(laboratory, migrants * fault))
    expected = Estimate(exact.fst(study.model(migrants).mean_over(study.rows)))
    scaled = migrants * study.islands / (study.islands - 1) + 2 * study.size * study.mutation
    return Comparison(f"Fst, Nm {migrants}", measured, expected, 1 / (1 + 4 * scaled))


@pytest.mark.parametrize(
    ("study", "migrants"), tiers([(QUICK, m) for m in (0.1, 1, 10)], [(FULL, m) for m in MIGRANTS])
)
def test_fst_is_that_of_the_finite_island_model(laboratory, study, migrants):
    assert_pass(island_fst(laboratory, study, migrants))


@pytest.mark.parametrize(
    ("study", "migrants"), tiers([(QUICK, 1)], [(FULL, m) for m in (0.1, 0.5, 1, 5)])
)
def test_fst_catches_doubled_migration(laboratory, study, migrants):
    assert_caught(island_fst(laboratory, study, migrants, fault=2))


@pytest.mark.parametrize("migrants", [0.1, 10])
def test_the_full_study_samples_the_equilibrium(migrants):
    model = FULL.model(migrants)
    assert model.mean_over(FULL.rows) == pytest.approx(model.equilibrium(), rel=0.002)


def diversities_by_distance(laboratory, study, migrants):
    """Each replicate's heterozygosity within islands, and between those at each distance."""
    stats = study.run(laboratory, migrants)
    within = skerry.heterozygosity(stats)
    fst = xr.concat([skerry.pairwise_fst(stats, tick) for tick in study.rows], within["tick"])
    between = (within + within.rename(island="other")) / 2 / (1 - fst)
    between = between.mean("tick", skipna=False).transpose("replicate", "island", "other").values
    here = np.arange(study.islands)
    steps = range(study.islands // 2 + 1)
    return [between[:, here, (here + step) % study.islands].mean(axis=1) for step in steps]


def ring_fst(study, migrants, diversities):
    differing = study.model(migrants).mean_over(study.rows)
    for step, between in enumerate(diversities[1:], 1):
        linear = step * (study.islands - step) / (4 * migrants * study.islands)
        yield Comparison(
            f"Ring Fst, {step} apart",
            Estimate.fst(diversities[0], between),
            Estimate(1 - differing[0, 0] / differing[0, step]),
            linear / (1 + linear),
        )


RINGS = tiers([(QUICK_RING,)], [(FULL_RING,)])


@pytest.mark.parametrize("study", RINGS)
def test_differentiation_rises_with_distance_on_a_ring(laboratory, study):
    diversities = diversities_by_distance(laboratory, study, 2.5)
    assert_pass(*ring_fst(study, 2.5, diversities))
    for near, far in pairwise(diversities):
        rise = Estimate.mean(far - near)
        assert rise.value > 2 * rise.error


@pytest.mark.parametrize("study", RINGS)
def test_the_ring_catches_doubled_migration(laboratory, study):
    assert_caught(*ring_fst(study, 2.5, diversities_by_distance(laboratory, study, 5)))
