"""Races wright_fisher with SLiM on a trait of 100 linked loci, with and without tree sequences:

    .venv/bin/python tests/benchmarks/polygenic.py --slim PATH

Both run the model of slim/polygenic.slim from the same start, in turn on one core. A time is the
CPU time of whole processes. With tree sequences, Skerry's is that of its run and of `export trees`,
and SLiM's includes simplifying and writing. What each ends with is shown, and must be alike.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tskit

import skerry
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, cpu_seconds, pin
from peers import SLIM_MODELS

MODEL = {
    "ISLANDS": 4,
    "SIZE": 1000,
    "MIGRATION": 0.01,
    "LOCI": 100,
    "MUTATION": 1e-4,
    "STEP": 0.1,
    "WIDTH": 2.0,
    "OFFSET": 0.5,
}


@dataclass(frozen=True)
class Race:
    name: str
    ticks: int
    trees: bool
    target: float
    rounds: int


RACES = [Race("loci", 2000, False, 5, rounds=3), Race("trees", 2000, True, 3, rounds=1)]


@dataclass(frozen=True)
class Result:
    seconds: float
    births: int
    variance: float
    """Of the trait within islands, at the end."""
    edges: int


def config_of(race: Race, seed: int) -> dict[str, Any]:
    trait = {"loci": MODEL["LOCI"], "locus_mutation": MODEL["MUTATION"], "mutation": MODEL["STEP"]}
    offsets = {"low": -MODEL["OFFSET"], "high": MODEL["OFFSET"]}
    optimum = {"trait": "stem", "width": MODEL["WIDTH"], "offsets": offsets}
    species = {
        "kind": "wright_fisher",
        "chromosomes": [{"morgans": 1}],
        "markers": {"count": 0},
        "own_traits": {"stem": trait | {"variation": 0, "min": -100, "max": 100}},
        "wright_fisher": {"size": MODEL["SIZE"], "optimum": optimum},
    }
    return {
        "version": 2,
        "seed": seed,
        "ticks": race.ticks,
        "islands": {"count": MODEL["ISLANDS"], "habitats": list(offsets)},
        "world": {"width": 1, "height": 1, "plants": {}},
        "habitats": {name: {} for name in offsets},
        "species": {"reed": species},
        "migration": {"topology": "complete", "probability": MODEL["MIGRATION"]},
        "output": {"every": race.ticks} | ({"trees": True} if race.trees else {}),
    }


def count_edges(race: Race, file: Path) -> int:
    return int(tskit.load(file).num_edges) if race.trees else 0


def run_skerry(program: Path, race: Race, seed: int, folder: Path) -> Result:
    (folder / "config.json").write_text(json.dumps(config_of(race, seed)))
    seconds = cpu_seconds([program, "run", "config.json", "--out", "run", "--quiet"], folder)
    if race.trees:
        export = ["export", "trees", "run", "--out", "skerry.trees"]
        seconds += cpu_seconds([sys.executable, "-m", "skerry", *export], folder)
    stats = skerry.open(folder / "run").stats
    variance = float(stats.stem_var.isel(tick=-1).mean())
    edges = count_edges(race, folder / "skerry.trees")
    return Result(seconds, int(stats.births.sum()), variance, edges)


def run_slim(program: Path, race: Race, seed: int, folder: Path) -> Result:
    constants = MODEL | {"TICKS": race.ticks, "TREES": "T" if race.trees else "F"}
    options = [word for name, value in constants.items() for word in ("-d", f"{name}={value}")]
    script = SLIM_MODELS / "polygenic.slim"
    seconds = cpu_seconds([program, "-seed", str(seed), *options, script], folder)
    told = re.search(r"^births=(\d+)\nvariance=(.*)$", (folder / "log").read_text(), re.MULTILINE)
    if not told:
        raise BenchmarkError(f"{program} printed no result for {script.name}")
    return Result(seconds, int(told[1]), float(told[2]), count_edges(race, folder / "slim.trees"))


def check_alike(ours: Result, theirs: Result) -> None:
    """The variance differs a good deal from run to run, and the edges little."""
    if (
        ours.births != theirs.births
        or not 1 / 3 < ours.variance / theirs.variance < 3
        or abs(ours.edges - theirs.edges) > theirs.edges / 5
    ):
        raise BenchmarkError(f"the two did different work: Skerry {ours}, SLiM {theirs}")


def measure(race: Race, program: Path, slim: Path, rounds: int) -> None:
    print(f"\n{race.name}: {rounds} x {race.ticks} generations", flush=True)
    ours, theirs = [], []
    for seed in range(1, rounds + 1):
        with tempfile.TemporaryDirectory() as folder:
            ours.append(run_skerry(program, race, seed, Path(folder)))
            theirs.append(run_slim(slim, race, seed, Path(folder)))
        check_alike(ours[-1], theirs[-1])
    for name, results in {"skerry": ours, "slim": theirs}.items():
        show(f"{name} births", spread([one.births / one.seconds / 1e6 for one in results], "M/s"))
        show(f"{name} variance of the trait", spread([one.variance for one in results], ""))
        if race.trees:
            show(f"{name} edges", spread([one.edges / 1e3 for one in results], "k"))
    ratios = [their.seconds / our.seconds for our, their in zip(ours, theirs, strict=True)]
    outcome = verdict(f"{race.target:g} x", statistics.median(ratios) >= race.target)
    show("skerry / slim", spread(ratios, "x") + outcome)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--slim", type=executable, required=True, metavar="PATH", help="SLiM 5")
    add("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    add("--only", choices=[race.name for race in RACES])
    add("--rounds", type=positive, metavar="N", help="default: 3, and 1 with trees")
    options = parser.parse_args()
    try:
        print(f"core {pin(None)}; CPU time; median and range of the rounds")
        for race in RACES:
            if options.only in (None, race.name):
                measure(race, options.skerry, options.slim, options.rounds or race.rounds)
    except (BenchmarkError, OSError, skerry.SkerryError) as error:
        parser.exit(1, f"polygenic.py: {error}\n")


if __name__ == "__main__":
    main()
