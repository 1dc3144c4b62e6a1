"""Clones branch where adaptive dynamics says that they do, and sexuals as often as in SLiM."""

import dataclasses
import shutil
from functools import cache, partial

import numpy as np
import pytest
from branching import (
    Assortment,
    competing_clones,
    competing_morphs,
    habitat_morphs,
    morphs,
    three_habitats,
)
from comparison import Comparison, Estimate, assert_caught, assert_pass

# Steps are small enough that a second branching is rare. Narrow competition needs the smaller.
NARROW = partial(competing_clones, size=200, step=0.0015, ticks=12000, runs=60, seed=1)
WIDE = partial(competing_clones, size=200, step=0.01, ticks=5000, runs=80, seed=2)
HABITATS = partial(three_habitats, size=100, step=0.01, ticks=2000, runs=40, seed=100)

LEAST_SPLIT = 0.8


def compare_morphs(name, found, expected):
    split = found[np.isfinite(found)]
    print(f"\n{name}: {len(split)} of {len(found)} split")
    assert len(split) >= LEAST_SPLIT * len(found)
    return Comparison(f"morphs, {name}", Estimate.mean(split), Estimate(expected))


@pytest.mark.long
@pytest.mark.parametrize(("study", "width"), [(WIDE, 0.8), (NARROW, 0.4)])
def test_clones_branch_under_narrow_competition(study, width):
    assert_pass(compare_morphs(f"width {width}", study(width), competing_morphs(width)))


def test_clones_do_not_branch_under_wide_competition():
    assert np.isnan(WIDE(1.25, runs=40)).all()


@pytest.mark.long
def test_the_share_that_branch_catches_a_bell_of_twice_the_variance():
    assert np.isfinite(NARROW(0.4 * np.sqrt(2))).mean() < LEAST_SPLIT


@pytest.mark.long
def test_clones_branch_among_three_habitats_only_if_those_are_far_apart():
    assert_pass(compare_morphs("habitats 1.5 apart", HABITATS(1.5), habitat_morphs(1.5)))
    assert np.isnan(HABITATS(1.0)).all()


@pytest.mark.long
def test_the_morphs_catch_habitats_a_tenth_further_apart():
    assert_caught(compare_morphs("habitats 1.5 apart", HABITATS(1.65), habitat_morphs(1.5)))


needs_slim = pytest.mark.skipif(not shutil.which("slim"), reason="needs SLiM 5 on PATH")

# Twice Dieckmann and Doebeli's widths. With theirs, a mating bell of 0.5 seldom parts a population.
BROAD = Assortment()


@cache
def from_slim(model, runs):
    return [model.in_slim(seed) for seed in range(1, runs + 1)]


def share_split(populations):
    return Estimate.mean([np.isfinite(morphs(beaks)) for beaks in populations])


def compare_splits(name, ours):
    return Comparison(name, share_split(ours), share_split(from_slim(BROAD, 560)), widest=0.3)


@pytest.mark.long
@needs_slim
def test_sexuals_split_as_often_as_in_slim():
    ours = BROAD.in_skerry(1000, seed=1) + BROAD.in_skerry(1000, seed=5)
    assert_pass(compare_splits("share split", ours))


@pytest.mark.long
@needs_slim
@pytest.mark.parametrize("choosiness", [0.0, 2 * np.sqrt(2)])
def test_slim_catches_the_wrong_choosiness(choosiness):
    ours = dataclasses.replace(BROAD, choosiness=choosiness).in_skerry(100, seed=2)
    assert_caught(compare_splits(f"share split, choosiness {choosiness:.2f}", ours))
