"""Measures the finding of species: .venv/bin/python tests/benchmarks/biospecies.py

It makes real runs of 10,000 and 100,000 creatures with 11 snapshots, and measures each job in a
fresh Python process. Time is CPU time without the imports. Memory is the process's peak.

  choice    islands of 100 creatures, whose beaks fall into six groups
  clashes   the same, with 128 loci at which incompatibilities arise
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from analysis_growth import describe, measure
from console import BUILT_SKERRY, executable, positive, show
from measure import BenchmarkError, cpu_seconds

GROUPS = 6
JOBS = {
    "find": f'assert skerry.find_biospecies(skerry.open("out")).count == {GROUPS}',
    "follow": f'assert len(skerry.follow_biospecies(skerry.open("out")).table) == {GROUPS}',
}
WORKLOADS: dict[str, dict[str, object]] = {
    "choice": {},
    "clashes": {"incompatibilities": {"loci": 128, "mutation": 0.0005, "chance": 0.01}},
}


def make(workload: str, islands: int, folder: Path, skerry: Path) -> None:
    finch = {
        "kind": "wright_fisher",
        "wright_fisher": {"size": 100},
        "own_traits": {"beak": {"mutation": 0.02, "min": -20, "max": 20}},
        "mating": {"trait": "beak", "choosiness": 4},
        "founders": [
            {
                "islands": list(range(group, islands, GROUPS)),
                "creatures": [{"traits": {"beak": 2 * group}}] * 100,
            }
            for group in range(GROUPS)
        ],
    }
    config = {
        "version": 2,
        "ticks": 20,
        "islands": {"count": islands},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"finch": finch | WORKLOADS[workload]},
        "migration": {"topology": "ring", "probability": 0.01},
        "output": {"every": 20, "snapshots": 2},
    }
    (folder / "config.json").write_text(json.dumps(config))
    cpu_seconds([skerry, "run", "config.json", "--out", "out", "--quiet"], folder)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: 3")
    arguments = parser.parse_args()
    here = str(Path(__file__).resolve().parent)
    paths = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
    os.environ.update(PYTHONPATH=paths, OPENBLAS_NUM_THREADS="1")

    for workload in WORKLOADS:
        print(workload)
        for islands in (100, 1000):
            with tempfile.TemporaryDirectory() as folder:
                make(workload, islands, Path(folder), arguments.skerry)
                for name, job in JOBS.items():
                    figures = measure(job, Path(folder), arguments.rounds)
                    show(f"{name}, {100 * islands:,} creatures", describe(figures, None))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"biospecies.py: {error}")
