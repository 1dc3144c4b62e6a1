"""Whether `program` goes on evolving under version 2, with version 1 as the control."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from seed_intervals import show

import skerry

SAMPLE = 60
WAYS = ("gathers", "infects", "attacks kin", "attacks strangers")


def sample_genomes(sim):
    ids = np.random.default_rng(0).choice(sim.creatures(0).index, SAMPLE)
    return [sim.creature(int(id))["genome"]["code"] for id in ids]


def trial(genomes, version, count, **others):
    """Each genome's totals over 120 ticks on a small island of its own, without mutation."""
    groups = [{"genome": code, "count": count, "islands": [i]} for i, code in enumerate(genomes)]
    subject = {"kind": "program", "mutation": 0, "founders": groups}
    config = {
        "version": version,
        "ticks": 120,
        "islands": {"count": len(genomes)},
        "world": {"width": 6, "height": 6, "plants": {}},
        "species": {"subject": subject, **others},
        "migration": {"probability": 0},
        "output": {"every": 120, "omit": ["program_use_*", "*_hist"]},
    }
    with skerry.Simulation(config, threads=1) as sim:
        sim.step(120, progress=False)
        return sim.stats.isel(tick=-1)


def strategies(genomes, version):
    """What each genome is seen to do, among its clones and among idle strangers."""
    kinds = sorted(set(genomes))
    idler = {"kind": "program", "founders": {"genome": "EOT", "count": 18}}
    alone = trial(kinds, version, 12).sel(species="subject")
    mixed = trial(kinds, version, 3, stranger=idler)
    seen = (
        alone["program_sun_energy"] > 0,
        mixed["program_infections"].sel(species="subject") > 0,
        alone["program_attack_energy"] > 0,
        mixed["deaths_attack"].sel(species="stranger") > 0,
    )
    found = {
        code: tuple(way for way, does in zip(WAYS, seen, strict=True) if does[i])
        for i, code in enumerate(kinds)
    }
    return Counter(found[code] for code in genomes)


def history(seed, version, ticks, settings=None):
    """Measures of a lone default island, sampled six times from a sixth of the run on."""
    config = {
        "version": version,
        "seed": seed,
        "ticks": ticks,
        "species": {"cell": {"kind": "program"}},
        "output": {"every": ticks // 6, "omit": ["program_use_*"]},
    }
    samples = []
    with skerry.Simulation(config, settings, threads=1) as sim:
        for _ in range(6):
            sim.step(ticks // 6, progress=False)
            assert sim.population > 0
            samples.append(sample_genomes(sim))
        names = ["program_diversity", "program_attack_share", "population"]
        later = sim.stats[names].isel(tick=slice(2, None)).mean()
    ways = [strategies(genomes, version) for genomes in samples[1:]]
    new = [np.mean(~np.isin(b, a)) for a, b in pairwise(samples)]
    return {
        "diversity": later["program_diversity"].item(),
        "new genomes": np.mean(new),
        "strategies": np.mean([sum(n >= SAMPLE / 20 for n in way.values()) for way in ways]),
        "attack's share": later["program_attack_share"].item(),
        "population": later["population"].item(),
    }


def test_the_trial_tells_known_strategies_apart():
    assert strategies(["TO0 ENE REP", "LFF ATK", "TO0 ENE REP LDI ATK", "LDI VIR"], 2) == {
        ("gathers",): 1,
        ("attacks kin", "attacks strangers"): 1,
        ("gathers", "attacks strangers"): 1,
        ("infects",): 1,
    }


@pytest.mark.long
@pytest.mark.parametrize(("seeds", "ticks"), [(3, 9000), (10, 30000)])
def test_programs_keep_turning_over_where_version_1_freezes(seeds, ticks):
    old, new = ([history(101 + i, version, ticks) for i in range(seeds)] for version in (1, 2))
    means = {
        (name, version): show(f"{name}, version {version}", [run[name] for run in runs]).mean
        for name in old[0]
        for version, runs in ((1, old), (2, new))
    }
    for name, frozen, lively in [
        ("diversity", 0.3, 0.6),
        ("new genomes", 0.3, 0.6),
        ("strategies", 1.5, 2),
    ]:
        assert means[name, 1] < frozen, name
        assert means[name, 2] > lively, name
