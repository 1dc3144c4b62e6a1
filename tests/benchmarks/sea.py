"""Measures what a moving sea costs: .venv/bin/python tests/benchmarks/sea.py

A workload's islands get generated relief. A figure is the CPU time of a creature-step, over that
with the same coast and no elevations. Each move of the sea floods or bares about 2% of the land.
"""

import argparse
import statistics
import tempfile
from pathlib import Path
from typing import Any

import workload
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import pin

FLAT = {"world.edges": "sea", "world.terrain.water": 0.3}
RELIEF = FLAT | {"world.terrain.peak": 1000}
MOVING = "a sea that moves every 100 ticks"


def tide(period: int) -> dict[str, Any]:
    events = [
        {"at": (1 + turn) * period, "every": 2 * period, "set": {"world.sea_level": level}}
        for turn, level in enumerate((-15, 0))
    ]
    return RELIEF | {"events": events}


CASES = {"a steady sea": RELIEF, MOVING: tide(100), "a sea that moves every tick": tide(1)}


def compare(skerry: Path, name: str, rounds: int) -> dict[str, list[float]]:
    work = workload.load(name)
    ratios: dict[str, list[float]] = {case: [] for case in CASES}
    with tempfile.TemporaryDirectory() as folder:
        flat, *others = (
            workload.Population(skerry, work, Path(folder, str(number)), settings)
            for number, settings in enumerate([FLAT, *CASES.values()])
        )
        for _ in range(rounds):
            base = flat.rates()["creature_steps"]
            for case, population in zip(CASES, others, strict=True):
                ratios[case].append(base / population.rates()["creature_steps"])
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--only", action="append", choices=workload.names(), help="default: blocks")
    parser.add_argument("--rounds", type=positive, default=9, metavar="N", help="default: 9")
    options = parser.parse_args()
    print(f"core {pin(None)}; median and range of {options.rounds} rounds")
    for name in options.only or ["blocks"]:
        print(name)
        for case, ratios in compare(options.skerry, name, options.rounds).items():
            met = verdict("under 1.03", statistics.median(ratios) < 1.03)
            show(case, spread(ratios, "x") + (met if case == MOVING else ""))


if __name__ == "__main__":
    main()
