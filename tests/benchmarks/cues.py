"""Measures what cues cost: .venv/bin/python tests/benchmarks/cues.py

The `blocks` workload is timed as it is, and with five cues and a rule on each plant. The berry's
rule always holds and the nightshade is poison either way, so the two have the same ecology. With
--callgrind it counts instructions instead, on the AVX2 path.
"""

import argparse
import dataclasses
import re
import statistics
import tempfile
from pathlib import Path

import workload
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import cpu_seconds, pin

BLOCKS = dataclasses.replace(workload.load("blocks"), burn_in=1000, ticks=1000)
PLANTS = {
    "berry": {"energy": 60, "cues": ["a", "b", "c"], "rule": "a or not a"},
    "nightshade": {"energy": -60, "cues": ["d", "e"], "rule": "d xor e xor last(a)"},
}
TARGET = 0.1


def step_instructions(population: workload.Population) -> float:
    tool = ["valgrind", "--tool=callgrind", "--toggle-collect=sk_sim_step"]
    cpu_seconds([*tool, "--callgrind-out-file=calls", *population.onward()], population.folder)
    totals = re.findall(r"(?m)^totals: (\d+)", (population.folder / "calls").read_text())
    return int(totals[0]) / sum(population.rows("creature_steps"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--rounds", type=positive, default=15, metavar="N", help="default: 15")
    parser.add_argument("--callgrind", action="store_true", help="needs valgrind")
    options = parser.parse_args()
    print(f"core {pin(None)}; median and range of {options.rounds} rounds")
    cost = step_instructions if options.callgrind else workload.Population.step_seconds
    with tempfile.TemporaryDirectory() as folder:
        cued = workload.Population(
            options.skerry, BLOCKS, Path(folder, "cued"), {"world.plants": PLANTS}
        )
        plain = workload.Population(options.skerry, BLOCKS, Path(folder, "plain"), {})
        shares = [1 - cost(plain) / cost(cued) for _ in range(options.rounds)]
        show("creatures with cues, and without", f"{cued.mean_size():.0f}, {plain.mean_size():.0f}")
    met = verdict("under 0.1", statistics.median(shares) < TARGET)
    show("share of a step saved without cues", spread(shares, "") + met)


if __name__ == "__main__":
    main()
