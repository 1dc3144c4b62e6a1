"""Measures what must not grow with a run: .venv/bin/python tests/benchmarks/growth.py

Runs are on one core, with output on. Their time is the wall time in the closing table, without
start-up and the closing checkpoint, so the machine must be quiet. A figure is the median of the
rounds, with their range; a ratio is taken within each round.
"""

import statistics
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from console import show, spread, verdict
from measure import BenchmarkError, cpu_seconds, peak_bytes, pin
from phases import Config, Job, Outcome, of_kind, parse_arguments

SMALL = {"width": 16, "height": 16}
ISLAND_COUNTS, TICKS_FOR_ISLANDS = (100, 1000, 10000), 100

BURN_IN, TICKS = 3000, 4000

# Ticks of burn-in, and timed. Each takes about a second.
KINDS = {
    "blocks": (2000, 3000),
    "program": (1000, 5000),
    "process": (2000, 10000),
    "planner": (1000, 2000),
    "biochem": (1000, 2000),
    "wright_fisher": (100, 20000),
}


def cost(outcome: Outcome) -> float:
    return 1e9 * outcome.seconds / outcome.steps


def show_ratio(label: str, tops: list[float], bottoms: list[float], most: float) -> None:
    ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
    met = statistics.median(ratios) <= most
    show(label, spread(ratios, "x") + verdict(f"at most {most:g} x", met))


def evolved_founders(skerry: Path, folder: Path) -> Config:
    """Evolves a few small islands, and gives founders drawn from them, at their density."""
    islands = 16
    job = Job(skerry, folder, of_kind("blocks", islands, world=SMALL))
    job.burn_in(BURN_IN)
    cpu_seconds([skerry, "creatures", "burn_in"], folder)
    file = (folder / "log").rename(folder / "evolved.jsonl")
    return {"file": str(file), "count": len(file.read_text().splitlines()) // islands}


def more_islands(skerry: Path, folder: Path, rounds: int) -> None:
    print(f"\nevolved blocks on islands of 16 x 16, for {TICKS_FOR_ISLANDS} ticks", flush=True)
    species = {"a": {"kind": "blocks", "founders": evolved_founders(skerry, folder / "evolved")}}
    costs: dict[int, list[float]] = {count: [] for count in ISLAND_COUNTS}
    for _ in range(rounds):
        for count, each in costs.items():
            job = Job(
                skerry, folder / "islands", of_kind("blocks", count, world=SMALL, species=species)
            )
            each.append(cost(job.run(TICKS_FOR_ISLANDS)))
    for count, each in costs.items():
        show(f"{count} islands, a creature-step", spread(each, "ns"))
    for few, many in pairwise(costs):
        show_ratio(f"{many} / {few} islands", costs[many], costs[few], 1.1)


def more_ticks(skerry: Path, folder: Path, rounds: int) -> None:
    print(f"\nblocks on one default island, after {BURN_IN} ticks", flush=True)
    job = Job(skerry, folder / "ticks", of_kind("blocks", 1))
    job.burn_in(BURN_IN)
    costs: dict[int, list[float]] = {TICKS: [], 10 * TICKS: []}
    peaks: dict[int, list[float]] = {ticks: [] for ticks in costs}
    for _ in range(rounds):
        for ticks, each in costs.items():
            peaks[ticks].append(peak_bytes(job.command(BURN_IN + ticks), job.folder) / 1e6)
            each.append(cost(job.outcome()))
    for ticks, each in costs.items():
        show(f"{ticks} ticks, a creature-step", spread(each, "ns"))
        show(f"{ticks} ticks, peak memory", spread(peaks[ticks], "MB"))
    show_ratio("10 times the ticks, cost", costs[10 * TICKS], costs[TICKS], 1.1)
    # The peak follows the population's, and a longer run meets a higher one.
    show_ratio("10 times the ticks, memory", peaks[10 * TICKS], peaks[TICKS], 1.05)


def overheads(skerry: Path, folder: Path, rounds: int) -> None:
    print("\nmigration plus statistics, on 2 islands with every default", flush=True)
    for kind, (burn_in, ticks) in KINDS.items():
        job = Job(skerry, folder / kind, of_kind(kind, 2))
        job.burn_in(burn_in)
        runs = [job.run(burn_in + ticks) for _ in range(rounds)]
        shares = [100 * (1 - run.phases["islands"] / run.seconds) for run in runs]
        most = 12 if kind == "wright_fisher" else 5  # its migrants leave at every tick
        outcome = verdict(f"under {most} %", statistics.median(shares) < most)
        show(kind, spread(shares, "%") + outcome)


def main() -> None:
    arguments = parse_arguments(__doc__, rounds=3)
    print(f"core {pin(None)}; median and range of {arguments.rounds} rounds")
    with tempfile.TemporaryDirectory() as folder:
        for part in (more_islands, more_ticks, overheads):
            part(arguments.skerry, Path(folder), arguments.rounds)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"growth.py: {error}")
