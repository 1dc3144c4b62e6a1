"""Measures what the finches' genetics cost: .venv/bin/python tests/benchmarks/finches.py

The time of a creature-step in configs/finches.json is set against that with no chromosomes, beak,
niche or mate choice. The two differ a little in ecology too, so their sizes and births are shown.
With --callgrind it also counts the share of a step's instructions that those parts take. Valgrind
has no AVX-512, so that share is of the AVX2 path.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import workload
from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, cpu_seconds, pin

FINCHES = workload.Workload("finches", "../../../configs/finches.json", 12000, 1000, {})
WITH: dict[str, object] = {"output.snapshots": 0}
WITHOUT: dict[str, object] = (
    WITH
    | {f"species.finch.{key}": {} for key in ("own_traits", "feeding", "mating")}
    | {"species.finch.chromosomes": []}
    | {f"{place}.plants.seed.niche": {} for place in ("world", "habitats.dry", "habitats.lava")}
)
# Each counts whole, with what it calls, though the first two replace work that is done anyway.
PARTS = {
    "meiosis, loci and traits": ["sk_inherit_one"],
    "mate choice": ["chosen_mate"],
    "niches": ["sk_blocks_sense_niches", "sk_feeding_cracks", "sk_niche_draw"],
}
TARGET = 0.15


def instructions(population: workload.Population) -> dict[str, int]:
    """Gives each function's instructions within the steps, with those of what it calls."""
    tool = ["valgrind", "--tool=callgrind", "--toggle-collect=sk_sim_step"]
    cpu_seconds([*tool, "--callgrind-out-file=calls", *population.onward()], population.folder)
    command = ["callgrind_annotate", "--inclusive=yes", "--threshold=100", "calls"]
    table = subprocess.check_output(command, cwd=population.folder, text=True)
    rows = re.findall(r"(?m)^ *([\d,]+) \(.*?\) +\S*:(\w+)\s", table)
    return {name: int(count.replace(",", "")) for count, name in reversed(rows)}


def show_instructions(population: workload.Population) -> None:
    counts = instructions(population)
    total = 0.0
    for part, functions in PARTS.items():
        if missing := set(functions) - counts.keys():
            raise BenchmarkError(f"callgrind saw no function {min(missing)}")
        share = sum(counts[name] for name in functions) / counts["sk_sim_step"]
        show(f"instructions in {part}", f"{share:8.1%}")
        total += share
    show("instructions in all three", f"{total:8.1%}" + verdict("under 15%", total < TARGET))


def show_times(full: workload.Population, bare: workload.Population, rounds: int) -> None:
    shares = [1 - bare.step_seconds() / full.step_seconds() for _ in range(rounds)]
    for name, each in (("with genetics", full), ("without", bare)):
        births = 1000 * sum(each.rows("births")) / sum(each.rows("creature_steps"))
        show(name, f"{each.mean_size():8.0f} creatures, {births:.1f} births in 1,000 steps")
    met = verdict("under 0.15", statistics.median(shares) < TARGET)
    show("share of a step's time saved without", spread(shares, "") + met)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--rounds", type=positive, default=9, metavar="N", help="default: 9")
    parser.add_argument("--callgrind", action="store_true", help="needs valgrind")
    options = parser.parse_args()
    print(f"core {pin(None)}; median and range of {options.rounds} rounds")
    with tempfile.TemporaryDirectory() as folder:
        full, bare = (
            workload.Population(options.skerry, FINCHES, Path(folder, name), settings)
            for name, settings in (("with", WITH), ("without", WITHOUT))
        )
        show_times(full, bare, options.rounds)
        if options.callgrind:
            show_instructions(full)


if __name__ == "__main__":
    main()
