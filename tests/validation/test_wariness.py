"""What it is worth to take programs for a threat."""

import pytest
from seed_intervals import show

import skerry

SEEDS = range(101, 111)


def fate(seed, kind, version, **keys):
    """Of 60 founders and their young, among 12 programs that roam, strike and never tire."""
    raider = {
        "kind": "program",
        "founders": {"count": 12, "genome": "LFN MOV LFD ATK"},
        "traits": {"lifespan": {"initial": 10000}},
        "program": {"move_cost": 0, "attack_cost": 0, "attack_energy": 40},
    }
    config = {
        "version": version,
        "seed": seed,
        "ticks": 400,
        "world": {"width": 32, "height": 32, "plants": {"berry": {"energy": 300, "rate": 0.003}}},
        "species": {"raider": raider, "victim": {"kind": kind, "founders": {"count": 60}, **keys}},
        "output": {"every": 400, "omit": ["*_hist", "program_*"]},
    }
    with skerry.Simulation(config, threads=1) as sim:
        sim.step(400, progress=False)
        end = sim.stats.sel(species="victim").isel(island=0, tick=-1)
    return 1000 * (end["deaths_attack"] / end["creature_steps"]).item(), end["population"].item()


@pytest.mark.long
@pytest.mark.parametrize("kind", ["biochem", "planner", "process"])
def test_wariness_saves_the_lives_of_process_alone(kind):
    def risk(name, version, **keys):
        risks, alive = zip(*(fate(seed, kind, version, **keys) for seed in SEEDS), strict=True)
        show(f"{kind}, {name}: alive", alive)
        return show(f"{kind}, {name}: killed per 1,000 ticks lived", risks)

    old, unwary, wary = risk("version 1", 1), risk("unwary", 2, wary=False), risk("version 2", 2)
    assert (wary.high < min(old.low, unwary.low)) == (kind == "process")
    assert wary.low < unwary.high
