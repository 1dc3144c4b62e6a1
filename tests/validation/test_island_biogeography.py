"""Richness and turnover on islands that a mainland feeds, against exact neutral theory."""

from functools import cache
from itertools import product

import exact
import harness
import numpy as np
import pytest
import xarray as xr
from comparison import Comparison, Estimate, assert_caught, assert_pass
from laboratory import tiers, wright_fisher

import skerry

SIZES, DISTANCES, REPLICATES = (20, 100), (0, 200), 100
IMMIGRANTS, SCALE = 4, 100
SETTLED, TICKS = 600, 1400
KINDS = list(product(SIZES, DISTANCES))
NEAR, FAR = KINDS[::2], KINDS[1::2]
# Thirty taxa in each octave, from 1 to 512 individuals.
ABUNDANCES = np.repeat(2 ** np.arange(10), 30)


def study(laboratory, immigrants=IMMIGRANTS, scale=SCALE, abundances=ABUNDANCES, crowding=1):
    """For each kind of island, its replicates' means at equilibrium."""
    kinds = [kind for kind in KINDS for _ in range(REPLICATES)]
    config = wright_fisher(SIZES[0], len(kinds), TICKS, every=20)
    pool = laboratory.write("\n".join(["abundance", *map(str, abundances)]), ".csv")
    config["species"]["moth"]["mainland"] = {
        "taxa": pool.name,
        "immigrants": immigrants,
        "distance_scale": scale,
    }
    table = [{"name": f"i{i}", "mainland_distance": far} for i, (_, far) in enumerate(kinds)]
    config["islands"] = {"table": table}
    config["events"] = [
        {
            "at": 0,
            "islands": [i for i, kind in enumerate(kinds) if kind[0] == size],
            "set": {"species.moth.wright_fisher.size": size * crowding},
        }
        for size in SIZES
    ]
    stats = laboratory.replicates(config, 1).sel(tick=slice(SETTLED + 1, None))
    means = {"richness": stats["richness"].mean("tick")} | {
        name: stats[name].sum("tick") / (TICKS - SETTLED)
        for name in ("colonisations", "extinctions")
    }
    return {name: values.values.reshape(len(KINDS), REPLICATES) for name, values in means.items()}


@cache
def theory(size, distance):
    return exact.mainland_equilibrium(size, IMMIGRANTS * np.exp(-distance / SCALE), ABUNDANCES)


def compared(measured, name, kinds=KINDS):
    for size, distance in kinds:
        mean = Estimate.mean(measured[name][KINDS.index((size, distance))])
        yield Comparison(
            f"{name}, N {size}, {distance} km", mean, Estimate(theory(size, distance)[name])
        )


@pytest.fixture(scope="module")
def sound(laboratory):
    return study(laboratory)


@pytest.mark.long
@pytest.mark.parametrize("name", ["richness", "colonisations", "extinctions"])
def test_small_large_near_and_far_islands_follow_neutral_theory(sound, name):
    assert_pass(*compared(sound, name))


@pytest.mark.parametrize(
    ("fault", "kinds"),
    tiers(
        [({"immigrants": 1.2 * IMMIGRANTS}, KINDS)],
        [
            ({"scale": 1.2 * SCALE}, FAR),
            ({"abundances": np.ones_like(ABUNDANCES)}, NEAR),
            ({"crowding": 2}, KINDS),
        ],
    ),
)
def test_richness_catches_a_wrong_simulation(laboratory, fault, kinds):
    assert_caught(*compared(study(laboratory, **fault), "richness", kinds))


def test_the_chain_gives_the_known_limits():
    """One creature is replaced when its parent is an immigrant of the other taxon."""
    lone = exact.mainland_equilibrium(1, 2.0, np.ones(2))
    replaced = (1 - (1 - np.exp(-2)) / 2) / 2
    assert list(lone.values()) == pytest.approx([1, replaced, replaced])
    rare = exact.mainland_equilibrium(30, 1e-4, np.ones(50))
    assert rare["richness"] == pytest.approx(1, abs=0.01)


@pytest.mark.long
def test_area_raises_the_richness_of_grazers_unless_residents_evolve(laboratory):
    key = "species.grazer.heredity"
    base = str(harness.ROOT / "configs" / "biogeography.json")
    sweep = laboratory.design({"base": base, "replicates": 20, "grid": {key: [False, True]}})
    found = {}
    for heredity, fit in product((False, True), (skerry.species_area, skerry.species_isolation)):
        slopes = [fit(sweep.run({key: heredity}, replicate=i)).slope for i in range(20)]
        summary = found[heredity, fit] = skerry.interval(xr.DataArray(slopes, dims="replicate"))
        print(f"heredity {heredity}, {fit.__name__}:", summary.to_pandas().round(5).to_dict())
    assert found[False, skerry.species_area]["low"] > 0
    assert found[True, skerry.species_area]["high"] < 0
    assert all(found[heredity, skerry.species_isolation]["high"] < 0 for heredity in (False, True))
