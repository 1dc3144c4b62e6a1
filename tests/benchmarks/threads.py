"""Measures what threads gain: .venv/bin/python tests/benchmarks/threads.py

Each round times one thread and then two, and a figure is the median of the rounds' ratios. For one
island of 256 x 256 it is of the wall time in the loop, from a burned-in checkpoint; for the
Galápagos, of the whole run. The round also times two one-thread runs side by side: their gain is
what the machine's two cores give when nothing is shared. More cores are estimated by many_cores.c,
which the `tests` preset builds.
"""

import argparse
import contextlib
import dataclasses
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import workload
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import WORK, BenchmarkError, Command, phase_seconds, running
from workload import Population

GALAPAGOS = Path(__file__).resolve().parents[2] / "configs" / "galapagos.json"
SIDE = 256
ISLAND_TARGET, GALAPAGOS_TARGET, ESTIMATE_TARGET = 1.8, 1.9, 10
CORES = [2, 4, 8, 16]

# For each workload: the ticks of burn-in, and those that are timed.
TICKS = {
    "blocks": (2000, 1500),
    "program": (2000, 1500),
    "process_10k": (1500, 1500),
    "planner": (1500, 1000),
    "biochem": (3000, 500),
}


def loop_seconds(folder: Path, _: float) -> float:
    phases = phase_seconds((folder / "run.log").read_text())
    return sum(phases[phase] for phase in WORK)


def whole_seconds(_: Path, seconds: float) -> float:
    return seconds


Clock = Callable[[Path, float], float]


def timed(command: Command, folder: Path, clock: Clock, threads: int, copies: int = 1) -> float:
    """Runs so many copies at once, and gives the time of the slowest."""
    outs = [folder / f"copy_{copy}" for copy in range(copies)]
    start = time.perf_counter()
    with contextlib.ExitStack() as stack:
        for out in outs:
            options: Command = ["--out", out, "--force", "--threads", str(threads)]
            stack.enter_context(running([*command, *options], folder))
    seconds = time.perf_counter() - start
    return max(clock(out, seconds) for out in outs)


def compare(command: Command, folder: Path, clock: Clock, target: float, rounds: int) -> None:
    gains, ceilings = [], []
    for _ in range(rounds):
        alone = timed(command, folder, clock, 1)
        gains.append(alone / timed(command, folder, clock, 2))
        ceilings.append(2 * alone / timed(command, folder, clock, 1, copies=2))
    outcome = verdict(f"{target} x", statistics.median(gains) >= target)
    show("two threads against one", spread(gains, "x") + outcome)
    show("two runs side by side against one", spread(ceilings, "x"))


def measure_island(name: str, skerry: Path, folder: Path, rounds: int) -> None:
    burn_in, ticks = TICKS[name]
    chosen = dataclasses.replace(workload.load(name), burn_in=burn_in, ticks=ticks)
    print(f"\n{name}: one island of {SIDE} x {SIDE}", flush=True)
    settings = {"version": 2, "islands.count": 1, "world.width": SIDE, "world.height": SIDE}
    population = Population(skerry, chosen, folder / name, settings)
    command = [*population.run, "--from", "burn_in", "--ticks", str(burn_in + ticks)]
    compare(command, population.folder, loop_seconds, ISLAND_TARGET, rounds)


def estimate(skerry: Path, rounds: int) -> None:
    """Of ticks 5,000 to 7,000."""
    program = skerry.parent / "tests" / "many_cores"
    command: Command = [program, GALAPAGOS, "5000", "2000", *map(str, CORES)]
    results = [
        [float(word) for word in subprocess.check_output(command).split()] for _ in range(rounds)
    ]
    show("work over the critical path", spread([each[0] / each[1] for each in results], "x"))
    for index, cores in enumerate(CORES):
        gains = [each[0] / each[2 + index] for each in results]
        met = statistics.median(gains) >= ESTIMATE_TARGET
        outcome = verdict(f"{ESTIMATE_TARGET} x", met) if cores == CORES[-1] else ""
        show(f"ESTIMATED on {cores} cores", spread(gains, "x") + outcome)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = [*TICKS, "galapagos", "estimate"]
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--only", action="append", choices=parts, help="repeatable")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="default: 5")
    arguments = parser.parse_args()
    skerry, rounds = arguments.skerry, arguments.rounds
    for part in arguments.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            if part in TICKS:
                measure_island(part, skerry, Path(folder), rounds)
            elif part == "galapagos":
                print("\nThe Galápagos", flush=True)
                command = [skerry, "run", GALAPAGOS, "--quiet"]
                compare(command, Path(folder), whole_seconds, GALAPAGOS_TARGET, rounds)
            else:
                print("\nThe Galápagos on more cores", flush=True)
                estimate(skerry, rounds)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"threads.py: {error}")
