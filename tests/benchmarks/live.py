"""Measures what a Simulation in Python costs: .venv/bin/python tests/benchmarks/live.py

All are CPU times. step(1000) is compared with the program's run of the same ticks, less a run of
none, which takes off its start-up and its checkpoint. What step(1) adds is the difference between
many such steps and one step of them all, on an island so small that the difference shows.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import skerry
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, cpu_seconds, pin

TICKS, SINGLE_STEPS, CREATURES = 1000, 20_000, 100_000
MOST_RATIO, MOST_MICROSECONDS, MOST_MILLISECONDS = 1.03, 20, 20


def grazers(islands: int, side: int, ticks: int, **species: Any) -> dict[str, Any]:
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": side, "height": side},
        "species": {"grazer": {"kind": "blocks", **species}},
    }


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def long_step_ratio(program: Path, folder: Path) -> float:
    config = folder / "config.json"
    config.write_text(json.dumps(grazers(16, 64, TICKS)))
    run: list[str | Path] = [program, "run", config, "--out", "run", "--force", "--quiet"]
    overhead = cpu_seconds([*run, "--ticks", "0"], folder)
    theirs = cpu_seconds(run, folder) - overhead
    with skerry.Simulation(config) as sim:
        ours = seconds(lambda: sim.step(TICKS, progress=False))
        if sim.digest != skerry.Simulation.load(folder / "run").digest:
            raise BenchmarkError("the simulation and the program did different work")
    return ours / theirs


def single_step_microseconds(end: int) -> float:
    """`end` is the config's `ticks`, which must rise with each step once it is passed."""
    singly = skerry.Simulation(grazers(1, 8, end))
    at_once = singly.copy()

    def step_singly() -> None:
        for _ in range(SINGLE_STEPS):
            singly.step(1)

    extra = seconds(step_singly) - seconds(lambda: at_once.step(SINGLE_STEPS, progress=False))
    return 1e6 * extra / SINGLE_STEPS


def reading_milliseconds(rounds: int) -> list[float]:
    with skerry.Simulation(grazers(10, 160, 1, founders={"count": CREATURES // 10})) as sim:
        if len(sim.creatures()) != CREATURES:
            raise BenchmarkError(f"there are {sim.population} creatures, not {CREATURES}")
        return [1e3 * seconds(sim.creatures) for _ in range(rounds)]


def report(label: str, values: list[float], unit: str, most: float) -> None:
    show(
        label, spread(values, unit) + verdict(f"{most:g} {unit}", statistics.median(values) <= most)
    )


def measure_live(program: Path, rounds: int) -> None:
    print("\nlive: a Simulation in Python", flush=True)
    os.environ["SKERRY"] = str(program)
    with tempfile.TemporaryDirectory() as folder:
        ratios = [long_step_ratio(program, Path(folder)) for _ in range(rounds)]
    report(f"step({TICKS}) / the program", ratios, "x", MOST_RATIO)
    for label, end in {"step(1) adds": SINGLE_STEPS, "step(1) past the end adds": 1}.items():
        added = [single_step_microseconds(end) for _ in range(rounds)]
        report(label, added, "µs", MOST_MICROSECONDS)
    report(
        f"reading {CREATURES:,} creatures", reading_milliseconds(rounds), "ms", MOST_MILLISECONDS
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, metavar="PATH", help="default: build/skerry")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="default: 5")
    arguments = parser.parse_args()
    try:
        pin(None)
        measure_live(arguments.skerry or BUILT_SKERRY, arguments.rounds)
    except (BenchmarkError, OSError, skerry.SkerryError) as error:
        parser.exit(1, f"live.py: {error}\n")


if __name__ == "__main__":
    main()
