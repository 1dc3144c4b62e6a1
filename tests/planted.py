"""Configs in which the biospecies are known, because they were put there."""

from itertools import combinations

import numpy as np


def flock(beak, count, islands=(0,), spread=0.03, **more):
    """Founders whose beaks are scattered around one value."""
    beaks = np.random.default_rng(count).normal(beak, spread, count)
    return birds(beaks, islands, **more)


def birds(beaks, islands=(0,), **more):
    creatures = [{"traits": {"beak": float(beak)}} for beak in beaks]
    return {"islands": list(islands), "creatures": creatures, **more}


def finches(founders, islands=1, size=300, ticks=4, every=None, events=(), **species):
    """Generations that choose mates by a bell of width 0.25, on islands with no migration."""
    finch = {
        "kind": "wright_fisher",
        "wright_fisher": {"size": size},
        "own_traits": {"beak": {"mutation": 0.01, "min": -20, "max": 20}},
        "mating": {"trait": "beak", "choosiness": 4},
        "founders": founders,
    }
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"finch": {k: v for k, v in (finch | species).items() if v is not None}},
        "migration": {"probability": 0},
        "events": list(events),
        "output": {"every": every or ticks, "snapshots": every or ticks},
    }


def reshape(tick, island, beak):
    return {"at": tick, "islands": [island], "alter": {"traits": {"beak": beak}}}


def clashing(groups, **harm):
    """Settings under which each group's own allele clashes with that of every other."""
    loci = [f"a{group}" for group in range(groups)]
    pairs = [{"loci": list(pair)} for pair in combinations(loci, 2)]
    return {
        "loci": {name: {"frequency": 0} for name in loci},
        "incompatibilities": {"pairs": pairs, "effect": 1, "dominance": 1} | harm,
        "mating": None,
    }


def carriers(group, count, islands=(0,), **more):
    creatures = [{"loci": {f"a{group}": [1, 1]}}] * count
    return {"islands": list(islands), "creatures": creatures, **more}


def homes(groups, islands):
    """The first lives everywhere, and each of the others on one island."""
    return [list(range(islands)), *([group % islands] for group in range(1, groups))]
