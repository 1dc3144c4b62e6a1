"""What body size does on islands with and without predators."""

import math

import pytest
from comparison import STANDARD_ERRORS, Estimate
from harness import simulate

ISLANDS, TICKS = 60, 6000

# A rabbit breeds at 300 energy, which a body below 1 cannot hold. Foxes eat those up to 2.4.
RABBIT = {
    "kind": "process",
    "eats": ["flower"],
    "founders": {"count": 100},
    "energy": {"capacity": 600, "upkeep": 1},
    "breeding": {"energy": 300},
    "own_traits": {"mass": {"initial": 2, "min": 0.2, "variation": 0.3, "mutation": 0.1}},
    "size": {"trait": "mass"},
}
FOX = {
    "kind": "process",
    "eats": ["rabbit"],
    "energy": {"capacity": 1500, "initial": 1000, "upkeep": 2.5},
    "breeding": {"energy": 1000, "maturity": 100_000},
    "traits": {"lifespan": {"initial": 1200}, "speed": {"initial": 0.7}},
    "own_traits": {"mass": {"initial": 6, "min": 6}},
    "size": {"trait": "mass", "largest_prey": 0.4},
}
FLOWER = {"growth": "respawn", "energy": 300, "lifespan": 0, "density": 0.12}


def final_mass(folder, rabbit, foxes=0):
    top_up = {"at": 50, "every": 50, "when": {"population": {"below": foxes}}}
    top_up["introduce"] = {"species": "fox", "count": 1}
    hunters = {"fox": FOX | {"founders": {"count": foxes}}} if foxes else {}
    config = {
        "version": 2,
        "seed": 2,
        "ticks": TICKS,
        "islands": {"count": ISLANDS},
        "world": {
            "width": 40,
            "height": 40,
            "terrain": {"water": 0.12, "feature_size": 6},
            "plants": {"flower": FLOWER},
        },
        "species": hunters | {"rabbit": rabbit},
        "events": [top_up] if foxes else [],
        "output": {"every": TICKS},
    }
    stats = simulate(config, folder).stats
    mass = Estimate.mean(stats["mass_mean"][-1, :, -1])
    print(folder.name, mass, "in", stats["generation_mean"][-1, :, -1].mean(), "generations")
    return mass


@pytest.mark.long
def test_bodies_shrink_most_where_there_are_no_predators(tmp_path):
    idle = {key: value for key, value in RABBIT.items() if key != "size"}
    drift = final_mass(tmp_path / "no effect", idle)
    alone, few, many = (final_mass(tmp_path / f"{n} foxes", RABBIT, n) for n in (0, 4, 12))
    timid = final_mass(tmp_path / "timid", RABBIT | {"process": {"flight_distance": 0}}, 12)
    assert abs(drift.value - 2) < STANDARD_ERRORS * drift.error
    for mass in (alone, few, many):
        assert mass.value + STANDARD_ERRORS * mass.error < 2
    for less, more in ((alone, many), (many, timid)):
        assert more.value - less.value > STANDARD_ERRORS * math.hypot(less.error, more.error)
