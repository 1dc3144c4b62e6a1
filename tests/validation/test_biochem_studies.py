"""What learning, attention and goals are worth to a biochem creature, in config versions 1 and 2.

Run with -s to see the figures in its page.
"""

import numpy as np
import pytest
from harness import simulate
from seed_intervals import show

SEEDS = range(201, 211)
SEED_SETS = [
    pytest.param(SEEDS[:2], id="few"),
    pytest.param(SEEDS, id="all", marks=pytest.mark.long),
]
NO_LEARNING = {"learning": {"enabled": False}}
NO_GOALS = {"biochem": {"goal_threshold": 65535}}

EVEN = {"world": {"width": 32, "height": 32}}
SWAPPING = {
    **EVEN,
    "events": [
        {
            "at": start,
            "every": 2000,
            "set": {"world.plants.berry.energy": energy, "world.plants.nightshade.energy": -energy},
        }
        for start, energy in [(1000, -60), (2000, 60)]
    ],
}
PATCHY = {
    "world": {
        "width": 48,
        "height": 48,
        "plants": {
            "berry": {"patch_cover": 0.15, "rate": 0.03},
            "nightshade": {"energy": -60, "rate": 0.003},
        },
    }
}


def runs(folder, version, world, species, ticks, seeds=SEEDS):
    """Each seed's statistics for a lone island."""
    config = {
        "version": version,
        "ticks": ticks,
        "islands": {"count": 1},
        "species": {name: {"kind": "biochem", **rest} for name, rest in species.items()},
        "output": {"every": ticks // 2, "omit": ["*_hist", "allele_count"]},
        **world,
    }
    for seed in seeds:
        yield simulate(config, folder / "run", "--seed", seed, "--force").stats


def contest(folder, version, world, lesion, seeds=SEEDS, **settings):
    """The whole founder's share of the island, 6,000 ticks after it made up half."""
    whole = {"founders": {"count": 64}, "biochem": settings}
    other = {**whole, **lesion, "biochem": settings | lesion.get("biochem", {})}
    stats = runs(folder, version, world, {"a": whole, "b": other}, 6000, seeds)
    return [one["population"][-1, 0, 0] / one["population"][-1, 0].sum() for one in stats]


def test_where_the_poison_changes_learners_lose_in_version_1_and_win_in_version_2(tmp_path):
    old, new = (contest(tmp_path, v, SWAPPING, NO_LEARNING, SEEDS[:2]) for v in (1, 2))
    assert np.mean(old) < 0.5 < np.mean(new)


def test_goals_are_of_use_in_version_2(tmp_path):
    assert contest(tmp_path, 2, PATCHY, NO_GOALS, SEEDS[:1])[0] > 0.75


@pytest.mark.long
@pytest.mark.parametrize("world", [EVEN, SWAPPING], ids=["fixed", "swapping"])
def test_learning_pays_only_in_version_2(world, tmp_path):
    assert show("learners, version 1", contest(tmp_path, 1, world, NO_LEARNING)).high < 0.5
    assert show("learners, version 2", contest(tmp_path, 2, world, NO_LEARNING)).low > 0.5


@pytest.mark.long
def test_it_takes_both_the_second_founder_and_focus(tmp_path):
    whole = np.array(contest(tmp_path, 2, SWAPPING, NO_LEARNING))
    for old in [{"founder_version": 1}, {"focus": False}]:
        shares = contest(tmp_path, 2, SWAPPING, NO_LEARNING, **old)
        show(f"learners with {old}", shares)
        assert show("what that costs them", whole - shares).low > 0


@pytest.mark.long
def test_goals_pay_where_food_is_patchy_if_they_are_chosen_at_each_look(tmp_path):
    new = show("goals, version 2", contest(tmp_path, 2, PATCHY, NO_GOALS))
    old = show("goals, version 1", contest(tmp_path, 1, PATCHY, NO_GOALS))
    slow = show("slow goals", contest(tmp_path, 2, PATCHY, NO_GOALS, goal_schedule="slow"))
    assert new.low > max(0.5, old.mean, slow.mean)


def altered_founder(folder, version, alter):
    config = {
        "version": version,
        "ticks": 1,
        "islands": {"count": 1},
        "species": {"x": {"kind": "biochem", "founders": {"count": 1}}},
    }
    genes = simulate(config, folder / "founder", "--force").creatures()[0]["genome"]["genes"]
    return {"genes": [gene | alter(gene) for gene in genes]}


def poison_shares(stats):
    """Of the meals in the second half of each run."""
    return [one["poison_meals_by_age"][-1].sum() / one["meals_by_age"][-1].sum() for one in stats]


@pytest.mark.long
@pytest.mark.parametrize("version", [1, 2])
def test_a_breeding_population_owes_more_to_learning_than_to_attention(version, tmp_path):
    inattentive = altered_founder(
        tmp_path, version, lambda gene: {"significance": 0} if gene.get("stimulus") == "ate" else {}
    )
    lesions = {
        "whole": {},
        "attention": {"founders": {"genome": inattentive}},
        "learning": NO_LEARNING,
    }
    poison = {
        name: show(
            f"poison, {name}", poison_shares(runs(tmp_path, version, EVEN, {"x": rest}, 4000))
        )
        for name, rest in lesions.items()
    }
    assert poison["learning"].low > max(poison["whole"].high, poison["attention"].high)


def slow_digestion(gene):
    """A game's pace: starch lingers, glucose is stored slowly, and a little glycogen is fatal."""
    changes = {"starch": {"rate": 88}, "glucose": {"rate": 72}}
    if gene["gene"] == "reaction":
        return changes.get(gene["reactants"][0][0], {})
    return {"threshold": 8} if gene.get("locus") == "die" else {}


@pytest.mark.parametrize("seeds", SEED_SETS)
def test_slow_digestion_starves_a_full_creature_only_in_version_1(seeds, tmp_path):
    genome = altered_founder(tmp_path, 1, slow_digestion)
    species = {"x": {"founders": {"count": 20, "genome": genome}, "energy": {"initial": 1000}}}
    plenty = {"world": {"width": 16, "height": 16, "plants": {"berry": {"rate": 0.1}}}}
    starved = {}
    for version in (1, 2):
        stats = list(runs(tmp_path, version, plenty, species, 900, seeds))
        assert all(one["energy_total"][1] > 900 * one["population"][1] for one in stats)
        starved[version] = [one["deaths_starvation"].sum() for one in stats]
        show(f"starved, version {version}", starved[version])
    assert min(starved[1]) >= 10
    assert max(starved[2]) <= 1  # one may stop eating, and starve empty


@pytest.mark.parametrize("seeds", SEED_SETS)
@pytest.mark.parametrize("rule", ["red", "not red"])
def test_it_learns_a_cue_and_without_learning_eats_by_chance(rule, seeds, tmp_path):
    fruit = {"rate": 0.024, "cues": ["red"], "rule": rule}
    world = {"world": EVEN["world"] | {"plants": {"fruit": fruit}}}
    wrong, energy = {}, {}
    for name, rest in [("learning", {}), ("not learning", NO_LEARNING)]:
        species = {"x": {"founders": {"count": 64}, **rest}}
        stats = list(runs(tmp_path, 2, world, species, 400, seeds))
        wrong[name] = show(f"wrong meals, {name}", poison_shares(stats)).mean
        energy[name] = show("energy", [one["energy_total"][-1].sum() for one in stats]).mean
    assert wrong["learning"] < 0.2
    assert wrong["not learning"] > 0.45
    assert energy["learning"] > 2 * energy["not learning"]
