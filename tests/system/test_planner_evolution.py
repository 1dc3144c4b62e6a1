"""Studies of the planner kind, each over ten seeds. Run with -s to see the figures in its page."""

import numpy as np
import pytest
from harness import simulate

SEEDS = range(101, 111)
POLICIES = ("plan", "random")
SAFETY = np.array([0.01, 0.05, 0.18, 0.3, 0.7, 0.75, 0.8, 0.9])
SIGNIFICANT = 2.26  # Student's t for 9 degrees of freedom, at 5% on two sides

# Always hungry, and never breeding or dying, so that predation is steady.
BUGBEAR = {
    "kind": "planner",
    "eats": ["goblin"],
    "energy": {"initial": 5 * 10**8, "capacity": 10**9},
    "breeding": {"energy": 10**9},
    "traits": {
        "speed": {"variation": 0},
        "sight": {"variation": 0},
        "lifespan": {"initial": 10**8},
        "cowardice": {"initial": 0, "variation": 0},
    },
    "planner": {
        "actions": ["prowl", "stalk", "attack", "fight", "rest"],
        "filter": {"kin": "block"},
        "sensing_interval": 1,
        "stealth_radius": 4,
        "digestion_time": 0,
        "damage": 300,
        "maiming": 30000,
    },
}


def runs(folder, side, ticks, species):
    """Each variable of a lone island, by seed, row and species."""
    config = {
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": side, "height": side},
        "species": species,
        "output": {"omit": ["*_hist", "allele_count"]},
    }
    folder.mkdir(exist_ok=True)
    stats = [simulate(config, folder / f"seed_{seed}", "--seed", seed).stats for seed in SEEDS]
    names = [name for name, values in stats[0].items() if values.ndim == 3]
    return {name: np.stack([one[name][:, 0] for one in stats]) for name in names}


def show(label, values):
    print(f"{label}: {np.mean(values):.3f} ± {np.std(values, ddof=1):.3f}")


@pytest.mark.parametrize("side", [16, pytest.param(64, marks=pytest.mark.long)])
def test_the_default_species_lasts_fifty_generations(side, tmp_path):
    stats = runs(tmp_path, side, 20000, {"x": {"kind": "planner"}})
    show("generation", stats["generation_mean"][:, -1, 0])
    show("population", stats["population"][:, -1, 0])
    assert (stats["generation_mean"][:, -1, 0] >= 50).all()
    assert (stats["population"][:, -1, 0] > side * side / 10).all()


def lives(stats):
    """Ticks lived for each death, by seed and species."""
    return stats["creature_steps"].sum(axis=1) / stats["deaths"].sum(axis=1)


def with_policy(policy, **body):
    return {"kind": "planner", "planner": {"policy": policy}, **body}


def test_a_cohort_of_planners_outlives_one_of_the_same_bodies_acting_at_random(tmp_path):
    """Without breeding, so that both have the same density: about what planners sustain."""
    body = {"founders": {"density": 0.17}, "breeding": {"maturity": 10**6}}
    life = {}
    for policy in POLICIES:
        life[policy] = lives(runs(tmp_path / policy, 16, 600, {"x": with_policy(policy, **body)}))
        show(f"life in a cohort, {policy}", life[policy])
    assert (life["plan"] > life["random"]).all()


def test_on_one_island_planners_outlive_and_displace_those_acting_at_random(tmp_path):
    stats = runs(tmp_path, 16, 2000, {policy: with_policy(policy) for policy in POLICIES})
    planned, random = lives(stats).T
    show("life together, plan", planned)
    show("life together, random", random)
    assert (planned > random).all()
    assert stats["population"][:, -1, 0].all()
    assert not stats["population"][:, -1, 1].any()


@pytest.mark.long
def test_breeding_alone_planners_sustain_a_larger_population(tmp_path):
    size = {}
    for policy in POLICIES:
        stats = runs(tmp_path / policy, 16, 3000, {"x": with_policy(policy)})
        size[policy] = stats["population"][:, -10:, 0].mean(axis=1)
        show(f"life alone, {policy}", lives(stats))
        show(f"population alone, {policy}", size[policy])
    assert (size["plan"] > size["random"]).all()


def effect_of_predators(folder, safety, ticks, defences=True):
    """By seed, how much higher each measure ends up with two bugbears than with none."""
    settings = {"table": {"safety": list(safety)}, "sensing_interval": 1, "coward_threshold": 0}
    hunting = BUGBEAR["planner"]
    if not defences:
        settings["flight_speed"] = 1
        hunting = {**hunting, "daunting_group": 9}
    goblin = {"kind": "planner", "planner": settings}
    names = ["weight_safety", "innate_safety", "group_size", "company_mean"]
    ends = {}
    for count in (0, 2):
        bugbear = {**BUGBEAR, "founders": {"count": count}, "planner": hunting}
        species = {"bugbear": bugbear, "goblin": goblin}
        stats = runs(folder / f"bugbears_{count}", 32, ticks, species)
        ends[count] = {name: stats[f"planner_{name}"][:, -20:, 1].mean(axis=1) for name in names}
        show(f"{count} bugbears, population", stats["population"][:, -20:, 1].mean(axis=1))
        for name in names:
            show(f"{count} bugbears, {name}", ends[count][name])
    effects = {name: ends[2][name] - ends[0][name] for name in names}
    print("seeds that rose:", {name: int((rise > 0).sum()) for name, rise in effects.items()})
    return effects


def in_standard_errors(differences):
    return differences.mean() / (differences.std(ddof=1) / np.sqrt(len(differences)))


def assert_safety_and_groups_rise(effects):
    for name in ("weight_safety", "innate_safety", "group_size"):
        assert in_standard_errors(effects[name]) > SIGNIFICANT, name


@pytest.mark.long
def test_predators_raise_the_weights_on_safety_and_the_group_size_of_the_unwary(tmp_path):
    assert_safety_and_groups_rise(effect_of_predators(tmp_path, SAFETY / 4, 6000))


@pytest.mark.long
def test_predators_raise_the_group_size_of_the_original_goblin(tmp_path):
    effects = effect_of_predators(tmp_path, SAFETY, 6000)
    assert in_standard_errors(effects["group_size"]) > SIGNIFICANT
    assert in_standard_errors(effects["weight_safety"] - effects["innate_safety"]) > SIGNIFICANT


@pytest.mark.long
def test_the_rise_in_the_unwary_needs_neither_fast_flight_nor_safety_in_numbers(tmp_path):
    effects = effect_of_predators(tmp_path, SAFETY / 4, 6000, defences=False)
    assert_safety_and_groups_rise(effects)
