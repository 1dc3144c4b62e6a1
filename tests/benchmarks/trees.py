"""Measures the export of a tree sequence: .venv/bin/python tests/benchmarks/trees.py

The run is `wright_fisher` on ten islands with one chromosome, and everyone alive at its end is a
sample. The export is the whole command, with the start of Python. What a command takes to start is
found by exporting a run of one generation.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from console import BUILT_SKERRY, executable, positive, show, verdict
from measure import BenchmarkError, children_cpu_seconds, cpu_seconds, peak_bytes

ISLANDS = 10


def config(size: int, ticks: int, morgans: float, trees: bool) -> dict[str, Any]:
    species = {
        "kind": "wright_fisher",
        "chromosomes": [{"morgans": morgans}],
        "wright_fisher": {"size": size},
    }
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": ISLANDS},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"moth": species},
        "migration": {"topology": "complete", "probability": 0.01},
        "output": {"trees": trees},
    }


def run(skerry: Path, settings: dict[str, Any], folder: Path) -> float:
    (folder / "config.json").write_text(json.dumps(settings))
    return cpu_seconds([skerry, "run", "config.json", "--out", "run", "--force"], folder)


def export(folder: Path) -> tuple[float, int]:
    """Gives its CPU seconds and its peak memory."""
    before = children_cpu_seconds()
    command = [sys.executable, "-m", "skerry", "export", "trees", "run", "--out", "moth.trees"]
    peak = peak_bytes(command, folder)
    return children_cpu_seconds() - before, peak


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--size", type=positive, default=1000, help="of an island; default: 1000")
    parser.add_argument("--ticks", type=positive, default=1000, help="default: 1000")
    parser.add_argument("--morgans", type=float, default=1.0, help="default: 1")
    given = parser.parse_args()
    os.environ["SKERRY"] = str(given.skerry)
    births = ISLANDS * given.size * given.ticks
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(given.skerry, config(1, 1, given.morgans, True), folder)
        start, _ = export(folder)
        plain = run(given.skerry, config(given.size, given.ticks, given.morgans, False), folder)
        logged = run(given.skerry, config(given.size, given.ticks, given.morgans, True), folder)
        log = sum(file.stat().st_size for file in folder.glob("run/lineage/*"))
        seconds, peak = export(folder)
        size = (folder / "moth.trees").stat().st_size
    print(f"{births:,} births, {ISLANDS * given.size:,} samples, {given.morgans:g} morgans")
    show("the run without output.trees", f"{plain:8.2f} s of CPU")
    show("the run with it", f"{logged:8.2f} s of CPU")
    show("the export", f"{seconds:8.2f} s of CPU, of which {start:.2f} s to start")
    show("the log, and the tree sequence", f"{log / 1e6:8.0f} MB and {size / 1e6:.0f} MB")
    show("the export's peak memory", f"{peak / 1e6:8.0f} MB" + verdict("2 GB", peak <= 2e9))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"trees.py: {error}")
