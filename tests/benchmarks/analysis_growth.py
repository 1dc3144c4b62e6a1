"""Measures how the Python package grows: .venv/bin/python tests/benchmarks/analysis_growth.py

It makes real runs of 1,000, 10,000 and 100,000 islands, the largest of which takes over 1 GB of
disk, and measures each job in a fresh Python process. Time is CPU time without the imports. Memory
is the process's peak, imports included.

  ring    islands on a ring, with snapshots and a lineage log
  placed  the same, with a table of positions and two habitats
  sweep   four small runs of the ring
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
from pathlib import Path

from console import BUILT_SKERRY, executable, positive, show, verdict
from measure import BenchmarkError, cpu_seconds

FRAME = """
import os, time
import skerry, skerry.report, xarray
from measure import high_water_mark
xarray.DataArray([0])  # the first array makes xarray import dask, if that is installed
started = time.process_time()
{job}
print(time.process_time() - started, high_water_mark(os.getpid()) / 1e6)
"""
REPORT = 'assert "Fst" in skerry.report.write("out").read_text(encoding="utf-8")'
ISOLATION = 'assert len(skerry.isolation_by_distance(skerry.open("out")).pairs) > 400_000'
JOBS = {
    "ring": {"report": REPORT, "isolation_by_distance": ISOLATION},
    "placed": {"report": REPORT, "isolation_by_distance": ISOLATION},
    "sweep": {"report": REPORT},
}
MOST_GROWTH, MOST_MEGABYTES = 12, 1000

Figures = tuple[float, float]


def make(workload: str, islands: int, folder: Path, skerry: Path) -> None:
    config: dict[str, object] = {
        "ticks": 10,
        "islands": {"count": islands},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"neutral": {"kind": "wright_fisher", "wright_fisher": {"size": 4}}},
        "migration": {"topology": "ring", "probability": 0.1},
        "output": {"every": 2, "snapshots": 10, "lineage": True},
    }
    command = ["run", "config.json"]
    if workload == "placed":
        draw = random.Random(1).uniform
        rows = (f"i{i},{draw(0, 40):.4f},{draw(0, 30):.4f}\n" for i in range(islands))
        (folder / "islands.csv").write_text("name,lon,lat\n" + "".join(rows))
        config["islands"] = {"table": "islands.csv", "habitats": ["dry", "wet"]}
        config["habitats"] = {"dry": {}, "wet": {}}
    elif workload == "sweep":
        config |= {"ticks": 2, "output": {"every": 2}}
        design = {"base": "config.json", "replicates": 2, "grid": {"migration.probability": [0, 1]}}
        (folder / "sweep.json").write_text(json.dumps(design))
        command = ["sweep", "sweep.json"]
    (folder / "config.json").write_text(json.dumps(config))
    cpu_seconds([skerry, *command, "--out", "out", "--quiet"], folder)


def measure(job: str, folder: Path, rounds: int) -> Figures:
    """The median time and the highest peak."""
    seconds, peaks = [], []
    for _ in range(rounds):
        cpu_seconds([sys.executable, "-c", FRAME.format(job=job)], folder)
        took, peak = (folder / "log").read_text().splitlines()[-1].split()
        seconds.append(float(took))
        peaks.append(float(peak))
    return statistics.median(seconds), max(peaks)


def describe(figures: Figures, smaller: Figures | None) -> str:
    text = f"{figures[0]:7.1f} s {figures[1]:6.0f} MB"
    if smaller is None:
        return text
    time, memory = (now / before for now, before in zip(figures, smaller, strict=True))
    met = max(time, memory) <= MOST_GROWTH and figures[1] <= MOST_MEGABYTES
    return f"{text}   x{time:.1f}, x{memory:.1f}{verdict(f'x{MOST_GROWTH} and 1 GB', met)}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--folder", default=".", help="where to make the runs; default: this one")
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: 3")
    parser.add_argument("--only", choices=JOBS, help="one workload; default: all")
    arguments = parser.parse_args()
    here = str(Path(__file__).resolve().parent)
    paths = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
    os.environ.update(SKERRY=str(arguments.skerry), MPLBACKEND="agg", PYTHONPATH=paths)
    # Threads that wait for work would count as CPU time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"

    for workload in [arguments.only] if arguments.only else JOBS:
        print(workload)
        smaller: dict[str, Figures] = {}
        for islands in (1000, 10_000, 100_000):
            with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
                make(workload, islands, Path(folder), arguments.skerry)
                for name, job in JOBS[workload].items():
                    figures = measure(job, Path(folder), arguments.rounds)
                    show(f"{name}, {islands:,} islands", describe(figures, smaller.get(name)))
                    smaller[name] = figures


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"analysis_growth.py: {error}")
