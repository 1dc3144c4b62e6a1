"""Tiled islands: the same bits on any threads, no favoured place, the science of whole ones.

Where islands are compared, each is cut off from the rest and is one replicate. The limit is four
standard errors, which a true null passes all but once in 16,000 seeds.
"""

import numpy as np
import pytest
import sampling
from harness import assert_ledgers_balance, assert_same_run, simulate

import skerry

LIMIT = 4

QUICK = {"brain_period": 1, "attention_period": 3, "slow_period": 5}
SPECIES = {
    "blocks": {"kind": "blocks"},
    "program": {"kind": "program", "founders": {"genome": "TO0 ENE REP RND MOV"}},
    "process": {"kind": "process", "founders": {"density": 0.2}},
    "planner": {"kind": "planner"},
    "biochem": {"kind": "biochem", "reproduction": "clonal", "biochem": QUICK},
}
PLANTS = {
    "process": {"flower": {"growth": "respawn", "energy": 300, "lifespan": 0, "density": 0.25}},
    "program": {},
}


def config_of(kind, width, height, islands, ticks, every):
    world = {"width": width, "height": height, "tile": 4}
    world |= {"plants": PLANTS[kind]} if kind in PLANTS else {}
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": islands},
        "world": world,
        "species": {"a": SPECIES[kind]},
        "migration": {"probability": 0},
        "output": {"every": every},
    }


def lineage_of(run):
    """Every birth's columns, in the order of tick and id."""
    births = skerry.open(run.folder).lineage().reset_index()
    return births.sort_values(["tick", "id"], kind="stable").to_numpy().tolist()


@pytest.mark.parametrize("kind", sampling.sample(SPECIES, SPECIES.keys() - {"biochem"}))
def test_threads_ranks_kernels_and_resumes_together_change_nothing(kind, tmp_path):
    config = config_of(kind, 84, 44, 2, 240, 30)
    config["species"]["a"] = SPECIES[kind] | {
        "founders": SPECIES[kind].get("founders", {}) | {"density": 0.13}
    }
    config["migration"] = {"interval": 25, "probability": 0.02, "travel_time": 4}
    config["output"]["lineage"] = True
    alone = simulate(config, tmp_path / "alone", "--threads", 1)
    assert_ledgers_balance(alone.stats)
    assert alone.stats["births"].sum() > 20
    whole = simulate(config, tmp_path / "whole", "--ticks", 30, changes={"world.tile": 0})
    assert simulate(config, tmp_path / "tiled", "--ticks", 30).digest != whole.digest

    scalar = {"SKERRY_SIMD": "scalar"}
    run = simulate(config, tmp_path / "run", "--ticks", 77, "--threads", 2, ranks=2)
    run = run.resume("--ticks", 151, "--threads", 8, env=scalar)
    run = run.resume("--ticks", 200, "--threads", 3, ranks=2, env=scalar)
    run = run.resume("--ticks", 240, "--threads", 2)
    assert_same_run(run, alone)
    assert lineage_of(run) == lineage_of(alone)
    ids = [creature["id"] for creature in run.creatures()]
    assert len(set(ids)) == len(ids)


def test_fewer_threads_from_openmp_than_were_asked_for_change_nothing(tmp_path):
    config = config_of("blocks", 84, 44, 3, 60, 30)
    limited = simulate(config, tmp_path / "few", "--threads", 5, env={"OMP_THREAD_LIMIT": "2"})
    assert_same_run(limited, simulate(config, tmp_path / "alone", "--threads", 1))


def test_an_island_is_as_good_as_whole_where_a_turn_reaches_across_it(tmp_path):
    config = config_of("planner", 30, 30, 2, 100, 50)
    run = simulate(config, tmp_path / "run", changes={"species.a.traits.sight.initial": 30})
    assert_ledgers_balance(run.stats)
    assert run.stats["meals"].sum() > 0


def gap(one, other):
    """Between the means of two sets of replicates, in standard errors."""
    one, other = (values[~np.isnan(values)] for values in (one, other))  # those that died out
    error = np.sqrt(one.var(ddof=1) / len(one) + other.var(ddof=1) / len(other))
    return (one.mean() - other.mean()) / error


def poison_share(stats, rows):
    eaten = stats["meals"][rows].sum(axis=0)[:, 0]
    return eaten[:, 1] / eaten.sum(axis=1)


def late_mean(name):
    return lambda stats: stats[name][-4:, :, 0].mean(axis=0)


# For each kind: its islands' side, how many and for how long; and what adaptation is measured by.
STUDIES = {
    "blocks": (36, 24, 1600, lambda stats: poison_share(stats, slice(-4, None))),
    "program": (24, 30, 800, late_mean("program_genome_length")),
    "process": (36, 24, 800, late_mean("speed_mean")),
    "planner": (36, 16, 1600, late_mean("speed_mean")),
    "biochem": (32, 8, 1600, lambda stats: poison_share(stats, slice(-4, None))),
}


def outcomes(kind, folder, times, changes):
    side, islands, ticks, adaptation = STUDIES[kind]
    config = config_of(kind, side, side, times * islands, ticks, ticks // 8)
    config["world"]["terrain"] = {"rock": 0.05, "feature_size": 3}
    if kind == "process":
        config["species"]["a"] = SPECIES[kind] | {"traits": {"speed": {"variation": 0.1}}}
    stats = simulate(config, folder, changes=changes).stats
    return {
        "population": late_mean("population")(stats),
        "births": stats["births"][:, :, 0].sum(axis=0),
        "adaptation": adaptation(stats),
    }


@pytest.mark.parametrize(
    ("kind", "times"),
    [
        *((kind, 1) for kind in ("blocks", "program", "process")),
        *(
            pytest.param(kind, 32 if kind == "planner" else 8, marks=pytest.mark.long)
            for kind in STUDIES
        ),
    ],
)
def test_tiled_and_whole_islands_agree(kind, times, tmp_path):
    tiled = outcomes(kind, tmp_path / "tiled", times, {})
    whole = outcomes(kind, tmp_path / "whole", times, {"world.tile": 0, "seed": 2})
    gaps = {name: gap(values, whole[name]) for name, values in tiled.items()}
    for name, values in tiled.items():
        print(f"{name}: {np.nanmean(values):.4g}, {np.nanmean(whole[name]):.4g}, {gaps[name]:.2f}")
    assert np.abs(list(gaps.values())).max() < LIMIT, gaps


def test_that_comparison_catches_a_tenth_less_food_and_a_lack_of_heredity(tmp_path):
    usual = outcomes("blocks", tmp_path / "usual", 1, {})
    poor = outcomes("blocks", tmp_path / "poor", 1, {"world.plants.berry.energy": 54})
    aimless = outcomes("blocks", tmp_path / "aimless", 1, {"species.a.heredity": False})
    assert abs(gap(usual["births"], poor["births"])) > LIMIT
    assert abs(gap(usual["adaptation"], aimless["adaptation"])) > LIMIT


def worst_place(kind, folder, changes):
    """The greatest lead or lag, in standard errors, of a quarter of the rows or of the columns."""
    side, islands = 36, 100
    config = config_of(kind, side, side, islands, 200, 200)
    config["migration"] = {"interval": 10, "probability": 0.01}
    simulate(config, folder, changes=changes | {"output.snapshots": 200})
    table = skerry.open(folder).snapshot(200)
    leads = []
    for axis in ("x", "y"):
        counts = np.zeros((islands, 4))
        np.add.at(counts, (table["island"].cat.codes, table[axis].astype(int) * 4 // side), 1)
        excess = counts - counts.mean(axis=1, keepdims=True)
        leads += list(excess.mean(axis=0) / excess.std(axis=0, ddof=1) * np.sqrt(islands))
    print(np.round(leads, 2))
    return np.abs(leads).max()


@pytest.mark.parametrize("kind", ["blocks", "program", "process"])
def test_no_part_of_a_tiled_island_is_favoured(kind, tmp_path):
    assert worst_place(kind, tmp_path / "run", {}) < LIMIT


def test_that_limit_catches_a_part_with_a_sixth_less_land(tmp_path):
    rocky = tmp_path / "rocky.map"
    rocky.write_text((".....#" * 6 + "\n") * 9 + ("." * 36 + "\n") * 27)
    assert worst_place("process", tmp_path / "run", {"world.map": str(rocky)}) > LIMIT
