"""Measures how soon Ctrl-C ends a long set-up: .venv/bin/python tests/benchmarks/interrupt.py

The signal comes as the run folder appears, which is the worst time: the run first makes the folder
fit to resume. It goes to the ranks themselves, since mpirun waits a second before it passes one on.
A figure is the median of the rounds, with their range.
"""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from console import show, spread, verdict
from measure import BenchmarkError
from phases import of_kind, parse_arguments

ISLAND_COUNTS = (4000, 40000)
SMALL = {"width": 12, "height": 12}


def seconds_to_quit(skerry: Path, islands: int, ranks: int) -> float:
    launcher = ["mpirun", "--oversubscribe", "-n", str(ranks)] if ranks > 1 else []
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        config = of_kind("blocks", islands, world=SMALL, ticks=10, output={"every": 0})
        (place / "config.json").write_text(json.dumps(config))
        with subprocess.Popen(
            [*launcher, str(skerry), "run", "config.json", "--out", "run"],
            cwd=place,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as job:
            while job.poll() is None and not (place / "run").exists():
                time.sleep(0.001)
            children = Path(f"/proc/{job.pid}/task").glob("*/children")
            pids = [int(pid) for listing in children for pid in listing.read_text().split()]
            start = time.monotonic()
            for pid in pids or [job.pid]:
                os.kill(pid, signal.SIGINT)
            said, _ = job.communicate()
        if job.returncode != 75:
            raise BenchmarkError(f"the run ended with status {job.returncode}:\n{said}")
        return time.monotonic() - start


def main() -> None:
    arguments = parse_arguments(__doc__, rounds=3)
    for ranks in (1, 2):
        print(f"\nfrom the signal to the exit, {'under mpirun' if ranks > 1 else 'alone'}")
        medians = []
        for islands in ISLAND_COUNTS:
            rounds = range(arguments.rounds)
            times = [seconds_to_quit(arguments.skerry, islands, ranks) for _ in rounds]
            show(f"{islands} islands", spread(times, "s"))
            medians.append(statistics.median(times))
        ratio = medians[1] / medians[0]
        show("10 times the islands", f"{ratio:8.3f} x" + verdict("at most 12 x", ratio <= 12))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"interrupt.py: {error}")
