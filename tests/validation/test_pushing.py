"""What a pushed creature eats under version 2, with version 1 as the control."""

import pytest
from seed_intervals import show

import skerry

SEEDS = range(101, 111)
BERRY, NIGHTSHADE = 0, 1


def grazers(seed, version, ticks, side, every, **keys):
    config = {
        "version": version,
        "seed": seed,
        "ticks": ticks,
        "world": {"width": side, "height": side},
        "species": {"grazer": {"kind": "blocks", **keys}},
        "output": {"every": every, "omit": ["*_hist"]},
    }
    return skerry.Simulation(config, threads=1)


def berry_eaters(seed, version, last_block, side=64):
    """The meals of clones that eat only where they sense a berry, and always walk on."""
    weights = [[0] * 8 for _ in range(9)]
    west, south_west = weights[3], weights[6]
    west[1] = west[7] = south_west[3] = 1
    types = ["plant_here", "eat", "nothing", "move", "nothing", "nothing", "bias", last_block]
    keys = {
        "mutation": 0,
        "learning": {"enabled": False},
        "blocks": {"width": 4, "height": 2},
        "founders": {"genome": {"types": types, "weights": weights}, "density": 0.2},
    }
    with grazers(seed, version, 500, side, 500, **keys) as sim:
        sim.step(500, progress=False)
        return sim.stats["meals"].values[-1, 0, 0]


def test_only_under_version_1_are_berry_eaters_pushed_into_eating_poison():
    old, new, unpushed = (
        [berry_eaters(seed, version, block) for seed in SEEDS]
        for version, block in [(1, "push"), (2, "push"), (1, "nothing")]
    )
    assert show("poison, version 1", [meals[NIGHTSHADE] for meals in old]).low > 100
    assert not any(meals[NIGHTSHADE] for meals in new + unpushed)
    before, after = (show("berries", [meals[BERRY] for meals in runs]) for runs in (old, new))
    assert after.low > 0.9 * before.mean


def test_nor_do_they_eat_poison_on_a_tiled_island():
    meals = berry_eaters(101, 2, "push", side=96)
    assert meals[NIGHTSHADE] == 0 < meals[BERRY]


@pytest.mark.long
def test_evolved_grazers_eat_less_poison_than_under_version_1():
    def poison(seed, version, ticks=60_000):
        with grazers(seed, version, ticks, 48, ticks // 3) as sim:
            sim.step(ticks, progress=False)
            meals = sim.stats["meals"].values[-1, 0, 0]
            return meals[NIGHTSHADE] / meals.sum()

    old, new = (show(f"version {v}", [poison(seed, v) for seed in SEEDS]) for v in (1, 2))
    assert new.high < old.low
