"""Measures the loading of a long series: .venv/bin/python tests/benchmarks/series.py

A figure is the least CPU time of the rounds, for the whole process.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from console import BUILT_SKERRY, executable, positive, show, verdict
from measure import children_cpu_seconds

MOST_SECONDS = 1.0
KEYS = ("world.climate.temperature", "species.a.energy.upkeep")


def write_config(folder: Path, rows: int, key: str) -> Path:
    lines = (f"{i / 1000:.3f}\t{2 + math.sin(i / 977):.4f}\n" for i in range(rows))
    (folder / "curve.txt").write_text("age_ka\tvalue\n" + "".join(lines))
    series = {"file": "curve.txt", "set": key, "ticks_per_unit": 1000}
    config = {
        "ticks": rows,
        "islands": {"count": 8},
        "species": {"a": {"kind": "blocks"}},
        "events": [{"at": 0, "series": series}],
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder / "config.json"


def seconds_to_check(skerry: Path, config: Path) -> float:
    before = children_cpu_seconds()
    subprocess.run([skerry, "check", config], check=True, capture_output=True)
    return children_cpu_seconds() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY)
    parser.add_argument("--rows", type=positive, default=1_000_000)
    parser.add_argument("--rounds", type=positive, default=3)
    options = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as folder:
        for key in KEYS:
            config = write_config(Path(folder), options.rows, key)
            seconds = min(seconds_to_check(options.skerry, config) for _ in range(options.rounds))
            in_time = seconds <= MOST_SECONDS
            show(key, f"{seconds:8.3f} s" + verdict(f"{MOST_SECONDS:g} s", in_time))
            met &= in_time
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
