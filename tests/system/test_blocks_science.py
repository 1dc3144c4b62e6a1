"""Evolution and learning are real in the blocks kind, each against its control."""

import numpy as np
import pytest
from harness import simulate

# Three plants in ten are poison, so that even a population which cannot adapt survives to be
# measured.
WORLD = {
    "width": 48,
    "height": 48,
    "plants": {
        "berry": {"energy": 60, "rate": 0.014},
        "nightshade": {"energy": -60, "rate": 0.006},
    },
}


def one_island(folder, seed, ticks, grazer):
    config = {
        "seed": seed,
        "ticks": ticks,
        "islands": {"count": 1},
        "world": WORLD,
        "species": {"grazer": {"kind": "blocks", **grazer}},
    }
    stats = simulate(config, folder).stats
    return stats["poison_meals_by_age"][:, 0, 0], stats["meals_by_age"][:, 0, 0], stats["age_class"]


def late_share_over_first(tmp_path, seed, heredity):
    """Poison's share of meals in the last 500 ticks, over its share in the first 100."""
    grazer = {"heredity": heredity, "learning": {"enabled": False}}
    poison, meals, _ = one_island(tmp_path / str(seed), seed, 8000, grazer)
    assert meals[-5:].sum() > 2000, "too few meals to measure"
    return (poison[-5:].sum() / meals[-5:].sum()) / (poison[1].sum() / meals[1].sum())


def test_creatures_that_cannot_learn_evolve_to_avoid_poison(tmp_path):
    ratios = np.array([late_share_over_first(tmp_path, seed, True) for seed in range(1, 11)])
    print("late over first:", ratios.round(3))
    assert (ratios < 0.2).sum() >= 9, ratios


def test_without_heredity_the_share_of_poison_stays_put(tmp_path):
    """The first 100 ticks hold about 2,000 meals, so the ratio's standard error is near 0.035."""
    ratios = np.array([late_share_over_first(tmp_path, seed, False) for seed in (1, 2, 3)])
    print("late over first:", ratios.round(3))
    assert ratios == pytest.approx(1, abs=0.15)


def shares_of_young_and_old(tmp_path, learning):
    """The young are under 32 ticks old, and the old 128 or more."""
    clones = {
        "mutation": 0,
        "learning": {"enabled": learning, "inherit_acquired": 0},
        "blocks": {"variation": 0},
        "traits": {t: {"variation": 0} for t in ("speed", "sight", "learning_rate", "relaxation")},
    }
    poison, meals, ages = one_island(tmp_path / "run", 1, 5000, clones)
    shares = [poison[:, who].sum() / meals[:, who].sum() for who in (ages < 32, ages >= 128)]
    print("young, old:", shares)
    return shares


def test_old_clones_eat_half_the_poison_of_young_ones_or_less(tmp_path):
    young, old = shares_of_young_and_old(tmp_path, learning=True)
    assert old <= young / 2


def test_clones_that_cannot_learn_eat_alike_at_every_age(tmp_path):
    young, old = shares_of_young_and_old(tmp_path, learning=False)
    assert old == pytest.approx(young, abs=0.02)
