"""Measures two ranks on two cores: .venv/bin/python tests/benchmarks/ranks.py

Times are wall times from the closing table, without start-up, so the machine must be quiet. A
figure is the median of the rounds, with their range. Migration and output have their defaults.

Equal islands are compared with two independent runs of half as many, side by side. Unequal and
changing islands are compared with the best of all placements of their measured costs, which is
taken to do the same work with no other waiting, and to move islands for free.
"""

import itertools
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

import h5py

from console import show, spread, verdict
from measure import BenchmarkError, running
from phases import Job, of_kind, parse_arguments

BURN_IN, TICKS = 2000, 3000
SIDES = (96, 24, 80, 32, 64, 48, 40)

# Three islands of the eight are rich, and half way through it is the turn of three others.
RICH, POOR = {"plants": {"berry": {"rate": 0.03}}}, {"plants": {"berry": {"rate": 0.004}}}
EPOCH = 20000
CHANGING = {
    "islands": {"count": 8, "habitats": ["rich"] * 3 + ["poor"] * 5},
    "habitats": {"rich": RICH, "poor": POOR},
    "species": {"a": {"kind": "process"}},
    "events": [
        {"at": EPOCH, "islands": [0, 1, 2], "cycle": ["poor"]},
        {"at": EPOCH, "islands": [5, 6, 7], "cycle": ["rich"]},
    ],
    "checkpoint": {"every": EPOCH // 10, "archive": EPOCH // 10},
}


def side_by_side(halves: list[Job]) -> list[float]:
    """Gives the creature-steps a second of two runs at once, each on a core of its own."""
    first, second = (
        running(["taskset", "-c", str(core), *job.command(BURN_IN + TICKS)], job.folder)
        for job, core in zip(halves, sorted(os.sched_getaffinity(0)), strict=False)
    )
    with first as one, second as other:
        one.wait()
        other.wait()
    return [run.steps / run.seconds for run in (job.outcome() for job in halves)]


def equal(skerry: Path, folder: Path, rounds: int) -> None:
    print("\nequal: blocks on 8 default islands", flush=True)
    whole = Job(skerry, folder / "whole", of_kind("blocks", 8))
    halves = [Job(skerry, folder / f"half{n}", of_kind("blocks", 4, seed=n)) for n in (1, 2)]
    whole.burn_in(BURN_IN, ranks=2)
    for half in halves:
        half.burn_in(BURN_IN)
    ours, theirs, evenness = [], [], []
    for _ in range(rounds):
        run = whole.run(BURN_IN + TICKS, ranks=2)
        ours.append(run.steps / run.seconds / 1e6)
        rates = side_by_side(halves)
        theirs.append(sum(rates) / 1e6)
        evenness.append(100 * min(rates) / statistics.mean(rates))
    shares = [100 * our / their for our, their in zip(ours, theirs, strict=True)]
    show("2 ranks", spread(ours, "M steps/s"))
    show("2 independent runs", spread(theirs, "M steps/s"))
    # Ranks that meet at each departure go at the pace of whichever core is slower just then.
    show("the slower of those, over their mean", spread(evenness, "%"))
    show("their ratio", spread(shares, "%") + verdict("95 %", statistics.median(shares) >= 95))


def best_share(job: Job) -> float:
    """Gives the least share of the last run's work that its busier rank could have had.

    It tries every placement of the costs in each checkpoint but the one that the run began at.
    """
    total = busier = 0.0
    for path in sorted(job.folder.glob("run/checkpoints/*.h5"))[1:]:
        with h5py.File(path, "r") as checkpoint:
            costs = [float(cost) for cost in checkpoint["costs"]]
        ways = itertools.product((False, True), repeat=len(costs))
        loads = (sum(itertools.compress(costs, way)) for way in ways)
        busier += min(max(load, sum(costs) - load) for load in loads)
        total += sum(costs)
    return busier / total


def show_excess(ratios: list[float]) -> None:
    excess = [100 * (ratio - 1) for ratio in ratios]
    outcome = verdict("within 10 %", statistics.median(excess) <= 10)
    show("time over the best placement's", spread(excess, "%") + outcome)


def unequal(skerry: Path, folder: Path, rounds: int) -> None:
    print(f"\nunequal: blocks on square islands of sides {SIDES}", flush=True)
    habitats = {f"side{side}": {"width": side, "height": side} for side in SIDES}
    config = of_kind("blocks", len(SIDES), habitats=habitats)
    config["islands"]["habitats"] = list(habitats)
    job = Job(skerry, folder / "unequal", config)
    job.burn_in(BURN_IN, ranks=2)
    runs = (job.run(BURN_IN + TICKS, ranks=2) for _ in range(rounds))
    show_excess([run.seconds / (2 * run.work * best_share(job)) for run in runs])


def changing(skerry: Path, folder: Path, rounds: int) -> None:
    print("\nchanging: process on 8 islands, of which 3 are rich, and later 3 others", flush=True)
    job = Job(skerry, folder / "changing", CHANGING)
    counts, ratios = [], []
    for _ in range(rounds):
        run = job.run(2 * EPOCH, ranks=2)
        moves = [float(seconds) for seconds in re.findall(r"moved .* in (\S+) s,", run.log)]
        counts.append(float(len(moves)))
        ratios.append((run.seconds + sum(moves)) / (2 * run.work * best_share(job)))
    show("times that islands moved", spread(counts, ""))
    show_excess(ratios)
    still = Job(skerry, folder / "still", {**CHANGING, "checkpoint": {}}).run(2 * EPOCH, ranks=2)
    excess = still.seconds / (2 * still.work * best_share(job)) - 1
    show("the same, if they never move", f"{100 * excess:8.3f} %")


def main() -> None:
    arguments = parse_arguments(__doc__, rounds=3)
    if len(os.sched_getaffinity(0)) < 2:
        raise BenchmarkError("this needs two cores")
    print(f"wall time; median and range of {arguments.rounds} rounds")
    with tempfile.TemporaryDirectory() as folder:
        for part in (equal, unequal, changing):
            part(arguments.skerry, Path(folder), arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"ranks.py: {error}")
