"""What company, depth of search and cues are worth to a planner, in config versions 1 and 2.

Run with -s to see the figures in its page.
"""

import json
import re

import numpy as np
import pytest
from harness import ROOT, simulate
from seed_intervals import show

SEEDS = range(201, 211)
OUTPUT = {"omit": ["*_hist", "allele_count"]}


def goblins(version, ticks, **settings):
    config = json.loads(re.sub("//.*", "", (ROOT / "configs" / "goblins.json").read_text()))
    config["species"]["goblin"]["planner"] = settings
    return config | {"version": version, "ticks": ticks, "output": OUTPUT}


def runs(folder, config, seeds=SEEDS):
    for seed in seeds:
        yield simulate(config, folder / "run", "--seed", seed, "--force").stats


def share_of_the_social(folder, version, seeds=SEEDS, **settings):
    """They start as half of one species. The other half put no weight on the social need."""
    config = goblins(version, 1500, variation=0, **settings)
    config["species"]["goblin"]["founders"] = [
        {"count": 100},
        {"count": 100, "label": "loners", "genome": {"weights": {"social": [0] * 8}}},
    ]
    shares = []
    for stats in runs(folder, config, seeds):
        alive = stats["population"][-1, :, 1]
        shares.append(np.nansum(stats["ancestry"][-1, :, 1, 0] * alive) / alive.sum())
    return shares


def share_of_the_deep(folder, version, seeds=SEEDS, **settings):
    """They start level with a second species, whose plans have three steps at most.

    The two change places from seed to seed, in case the order of species favours one.
    """
    shares = []
    for seed in seeds:
        config = goblins(version, 1500, **settings)
        species = config["species"]
        species["goblin"]["founders"] = {"count": 100}
        species["hobgoblin"] = dict(species["goblin"])
        species["bugbear"]["eats"].append("hobgoblin")
        species[("goblin", "hobgoblin")[seed % 2]]["planner"] = settings | {"depth": 3}
        ends = next(runs(folder, config, [seed]))["population"][-1].sum(axis=0)[1:]
        shares.append(1 - ends[seed % 2] / ends.sum())
    return shares


@pytest.mark.long
@pytest.mark.parametrize("share", [share_of_the_social, share_of_the_deep])
def test_the_social_and_the_deep_gain_on_the_rest(share, tmp_path):
    assert np.mean(share(tmp_path, 2, SEEDS[:3])) > 0.6


def test_in_version_1_no_plan_needs_a_fourth_step(tmp_path):
    deep, shallow = (next(runs(tmp_path, goblins(1, 300, depth=depth))) for depth in (8, 3))
    np.testing.assert_array_equal(deep["energy_total"], shallow["energy_total"])


@pytest.mark.long
@pytest.mark.parametrize(
    ("share", "seeds"), [(share_of_the_social, SEEDS), (share_of_the_deep, range(201, 231))]
)
def test_company_and_depth_matter_only_in_version_2(share, seeds, tmp_path):
    old, new = (show(f"version {version}", share(tmp_path, version, seeds)) for version in (1, 2))
    for setting in [{"inquiry": "study"}, {"poison_risk": 8}, {"loneliness_time": 20}]:
        show(f"version 2 with {setting}", share(tmp_path, 2, **setting))
    assert old.low < 0.5 < new.low


@pytest.mark.long
def test_goblins_and_bugbears_both_last(tmp_path):
    ends = np.array([s["population"][-1].sum(axis=0) for s in runs(tmp_path, goblins(2, 10000))])
    show("bugbears", ends[:, 0])
    show("goblins", ends[:, 1])
    print("seeds with both:", ends.all(axis=1).sum())
    assert ends.all(axis=1).sum() >= 9


def island(version, ticks, species, **world):
    return {
        "version": version,
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 32, "height": 32, **world},
        "species": species,
        "output": OUTPUT,
    }


@pytest.mark.long
def test_eating_from_the_next_cell_is_an_advantage(tmp_path):
    species = {
        f"reach_{reach}": {"kind": "planner", "planner": {"eating_reach": reach}}
        for reach in (0, 1)
    }
    ends = [stats["population"][-1, 0] for stats in runs(tmp_path, island(2, 1500, species))]
    assert show("share with a reach of 1", [end[1] / end.sum() for end in ends]).low > 0.5


def poison_share(stats):
    return stats["poison_meals_by_age"].sum() / stats["meals_by_age"].sum()


@pytest.mark.parametrize(("version", "foresees"), [(1, True), (2, False)])
def test_only_in_version_1_does_it_know_poison_that_nobody_has_eaten(version, foresees, tmp_path):
    coward = {"kind": "planner", "traits": {"cowardice": {"initial": 1, "variation": 0}}}
    config = island(version, 60, {"x": coward}, plants={"nightshade": {"energy": -60}})
    run = simulate(config, tmp_path / "run")
    assert any(creature["learned"]["tastes"][0] < 0 for creature in run.creatures())
    assert (run.stats["meals"].sum() == 0) == foresees


@pytest.mark.parametrize(
    "seeds",
    [pytest.param(SEEDS[:2], id="few"), pytest.param(SEEDS, id="all", marks=pytest.mark.long)],
)
def test_it_learns_each_look_of_a_plant_and_without_learning_eats_by_chance(seeds, tmp_path):
    fruit = {"rate": 0.024, "cues": ["red", "tall"], "rule": "red xor tall"}
    wrong = {}
    for learns in (True, False):
        species = {"x": {"kind": "planner", "learning": {"enabled": learns}}}
        config = island(2, 400, species, plants={"fruit": fruit})
        shares = [poison_share(stats) for stats in runs(tmp_path, config, seeds)]
        wrong[learns] = show(f"wrong meals, learning {learns}", shares).mean
    assert wrong[True] < 0.2
    assert wrong[False] > 0.45
