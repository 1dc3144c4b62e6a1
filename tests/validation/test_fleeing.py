"""Whether fleeing pays a `process` under version 2, with version 1 as the control."""

import numpy as np
import pytest
from harness import ROOT
from laboratory import tiers
from seed_intervals import show

import skerry

SEEDS = range(101, 111)


def rabbit(**keys):
    traits = {"speed": {"initial": 0.6, "cost": 0.5}, "sight": {"cost": 0.03}}
    return {"kind": "process", "eats": ["flower"], "energy": {"upkeep": 1}, "traits": traits} | keys


def hunt(seed, version, ticks, bite=600, **rabbits):
    """A meadow with about 15 foxes, which are replaced as they age, and so cannot evolve."""
    fox = {
        "kind": "process",
        "eats": list(rabbits),
        "founders": {"count": 5},
        "energy": {"capacity": 1500, "initial": 1000, "upkeep": 2.5},
        "breeding": {"maturity": 1_000_000},
        "traits": {
            name: {"initial": value}
            for name, value in (("lifespan", 1000), ("speed", 1.2), ("sight", 6))
        },
        "process": {"action_time": 18, "bite_energy": bite},
    }
    flower = {"growth": "respawn", "energy": 300, "lifespan": 0, "density": 0.12}
    config = {
        "version": version,
        "seed": seed,
        "ticks": ticks,
        "world": {"width": 56, "height": 56, "plants": {"flower": flower}},
        "species": {"fox": fox, **rabbits},
        "events": [{"at": 200, "every": 200, "introduce": {"species": "fox", "count": 3}}],
        "output": {"every": ticks},
    }
    with skerry.Simulation(config, threads=1) as sim:
        sim.step(ticks, progress=False)
        return sim.stats.isel(island=0, tick=-1)


def test_fleeing_takes_less_time_and_saves_more_lives_than_in_version_1():
    def measure(version):
        wary, bold = (
            rabbit(founders={"count": 150}, process={"priorities": {"flee": flee}})
            for flee in (10, 0)
        )
        runs = [hunt(seed, version, 1000, wary=wary, bold=bold) for seed in SEEDS]
        risks = [run["deaths_attack"] / run["creature_steps"] for run in runs]
        shares = [run["process_ticks_flee"] / run["creature_steps"] for run in runs]
        ratios = [(risk.sel(species="wary") / risk.sel(species="bold")).item() for risk in risks]
        return (
            show(f"risk against the bold, version {version}", ratios),
            show(f"time in flight, version {version}", [s.sel(species="wary") for s in shares]),
        )

    (old_risk, old_time), (new_risk, new_time) = measure(1), measure(2)
    assert new_risk.high < old_risk.low
    assert new_time.high < old_time.low / 2


def share_that_flee(seed, version, ticks, bite=600):
    """Half the founders have a gene for never fleeing, and no multiplier mutates."""
    groups = [{"count": 80, "genome": {"priorities": {"flee": flee}}} for flee in (0, 10)]
    mixed = rabbit(founders=groups, process={"priority_mutation": 0})
    run = hunt(seed, version, ticks, bite, rabbit=mixed)
    return run["process_priority_flee"].sel(species="rabbit").item() / 10


@pytest.mark.long
def test_a_gene_for_fleeing_spreads_where_version_1_loses_it():
    old, new, harmless = (
        show(name, [share_that_flee(seed, version, 8000, bite) for seed in SEEDS])
        for name, version, bite in [("version 1", 1, 600), ("version 2", 2, 600), ("tame", 2, 1)]
    )
    assert old.high < 0.2
    assert new.low > 0.5
    assert new.mean > harmless.high


@pytest.mark.long
def test_a_mutable_priority_of_fleeing_holds_where_in_version_1_it_falls():
    def priority(seed, version):
        run = hunt(seed, version, 20000, rabbit=rabbit(process={"priority_mutation": 0.3}))
        return run["process_priority_flee"].sel(species="rabbit").item()

    old, new = (show(f"version {v}", [priority(seed, v) for seed in SEEDS]) for v in (1, 2))
    assert old.high < 5 < 7 < new.low


@pytest.mark.parametrize(("seeds", "ticks"), tiers([(1, 6000)], [(10, 12000)]))
def test_the_shipped_foxes_last_thanks_to_the_rabbits_refuges(seeds, ticks):
    def foxes(seed, **settings):
        path = ROOT / "configs" / "rabbits_and_foxes.json"
        with skerry.Simulation(path, {"seed": seed, **settings}, threads=1) as sim:
            sim.step(ticks, progress=False)
            return sim.stats["population"].isel(tick=-1).values

    ends = np.array([foxes(seed) for seed in SEEDS[:seeds]])
    roaming = np.array([foxes(seed, events=[]) for seed in SEEDS[:seeds]])
    print("foxes", ends[..., 0].tolist(), "where they migrate", roaming[..., 0].sum(axis=1))
    assert ends[:, ::2].all()
    assert ends[..., 1].all()
    if seeds > 1:
        show("foxes", ends[..., 0].sum(axis=1))
        show("rabbits on an island with foxes", ends[:, ::2, 1].mean(axis=1))
        show("rabbits in a refuge", ends[:, 1::2, 1].mean(axis=1))
        assert (roaming[..., 0].sum(axis=1) > 0).mean() < 0.5
