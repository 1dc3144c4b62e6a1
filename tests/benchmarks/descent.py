"""Measures a line of descent and MODES: .venv/bin/python tests/benchmarks/descent.py

Each is given as a multiple of the CPU time of the simulation that it lives again, on one thread.
"""

import argparse
import os
import time
from collections.abc import Callable
from typing import Any

import skerry
from console import BUILT_SKERRY, executable, positive, show

WORLD = {"version": 2, "islands": {"count": 4}, "world": {"width": 64, "height": 64}}
SPECIES: dict[str, dict[str, Any]] = {
    "blocks": {},
    "program": {},
    "wright_fisher": {"wright_fisher": {"size": 2000, "loci": {"a": {"mutation": 0.001}}}},
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(kind: str, ticks: int) -> None:
    config = WORLD | {"ticks": ticks, "species": {"it": {"kind": kind} | SPECIES[kind]}}
    with skerry.Simulation(config, threads=1) as sim:
        run = seconds(lambda: sim.step(ticks, progress=False))
        line = seconds(lambda: skerry.line_of_descent(sim, progress=False))
        modes = seconds(lambda: skerry.modes(sim, progress=False))
    show(kind, f"run {run:6.2f} s; line {line / run:4.1f} times; MODES {modes / run:4.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--ticks", type=positive, default=20000, help="default: 20000")
    given = parser.parse_args()
    os.environ["SKERRY"] = str(given.skerry)
    for kind in SPECIES:
        measure(kind, given.ticks)


if __name__ == "__main__":
    main()
