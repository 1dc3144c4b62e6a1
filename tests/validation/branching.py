"""Models of branching, where theory puts their morphs, and how a split is judged."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import brentq

import skerry

# A population has split if a gap this wide leaves at least this share on each side.
GAP, SHARE = 0.4, 0.1


def morphs(beaks):
    """Half the distance between the means on each side of the widest such gap, or NaN."""
    beaks = np.sort(beaks)
    least = int(np.ceil(SHARE * len(beaks)))
    gaps = np.diff(beaks)[least - 1 : len(beaks) - least]
    cut = least + gaps.argmax()
    return (beaks[cut:].mean() - beaks[:cut].mean()) / 2 if gaps.max() >= GAP else np.nan


def last_beaks(species, ticks, seed, **more):
    """One array for each island."""
    config = {
        "version": 2,
        "seed": seed,
        "ticks": ticks,
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"finch": {"kind": "wright_fisher", "markers": {"count": 0}} | species},
        "migration": {"probability": 0},
        "output": {"every": ticks},
    }
    with skerry.Simulation(config | more, threads=1) as simulation:
        simulation.step(ticks, progress=False)
        return [beaks.to_numpy() for _, beaks in simulation.creatures().groupby("island").beak]


def competing(size, width, resource=1):
    return {
        "size": size,
        "optimum": {"trait": "beak", "width": resource},
        "competition": {"trait": "beak", "width": width},
    }


def competing_clones(width, *, size, step, ticks, runs, seed):
    species = {
        "reproduction": "clonal",
        "own_traits": {"beak": {"initial": 0.3, "mutation": step}},
        "wright_fisher": competing(size, width),
    }
    return np.array(
        [morphs(one) for one in last_beaks(species, ticks, seed, islands={"count": runs})]
    )


def competing_morphs(width):
    """A rare y among equal morphs at -x and x has the fitness K(y) / (C(y - x) + C(y + x)).

    Its logarithm is y²(1/width² - 1)/2 - ln cosh(xy/width²), plus a constant. That is level at
    y = x where tanh(x²/width²) = 1 - width².
    """
    return width * np.sqrt(np.arctanh(1 - width**2))


def three_habitats(apart, *, size, step, ticks, runs, seed):
    """Levene's model: two in three leave each island, so the young are fully mixed."""
    offsets = {"low": -apart, "middle": 0, "high": apart}
    species = {
        "reproduction": "clonal",
        "own_traits": {"beak": {"initial": 0.3, "mutation": step}},
        "wright_fisher": {"size": size, "optimum": {"trait": "beak", "offsets": offsets}},
    }
    land = {
        "islands": {"count": 3, "habitats": list(offsets)},
        "habitats": {name: {} for name in offsets},
        "migration": {"topology": "complete", "probability": 2 / 3},
    }
    return np.array(
        [morphs(np.concatenate(last_beaks(species, ticks, seed + i, **land))) for i in range(runs)]
    )


def habitat_morphs(apart):
    """The morph at x is at rest where x is the mean optimum of the young that it has."""
    optima = np.array([-apart, 0, apart])
    return brentq(lambda x: np.average(optima, weights=1 + np.tanh(x * optima)) - x, 0.01, apart)


@dataclass(frozen=True)
class Assortment:
    """The sexual model of assortment.slim."""

    size: int = 100
    loci: int = 10
    morgans: float = 1.0
    mutation: float = 0.002
    step: float = 0.1
    resource: float = 2.0
    competition: float = 0.8
    choosiness: float = 2.0
    ticks: int = 700

    def in_skerry(self, runs, seed):
        beak = {"loci": self.loci, "locus_mutation": self.mutation, "mutation": self.step}
        species = {
            "chromosomes": [{"morgans": self.morgans}],
            "own_traits": {"beak": beak | {"min": -100, "max": 100}},
            "mating": {"trait": "beak", "choosiness": self.choosiness},
            "wright_fisher": competing(self.size, self.competition, self.resource),
        }
        return last_beaks(species, self.ticks, seed, islands={"count": runs})

    def in_slim(self, seed):
        options = [
            word for key, value in vars(self).items() for word in ("-d", f"{key.upper()}={value}")
        ]
        command = ["slim", "-s", str(seed), *options, Path(__file__).with_name("assortment.slim")]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return np.array(output.split("\nbeaks ")[1].split(), float)
