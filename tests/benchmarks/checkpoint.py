"""Measures a checkpoint against dd: .venv/bin/python tests/benchmarks/checkpoint.py

The run is one large island, the worst case for memory, on one rank. Its checkpoint's time is the
one in the closing table, which includes packing, checksums, the sync and the rename. dd then writes
as many bytes beside it, with fsync. Extra memory is the run's peak over its peak up to the moment
at which the checkpoint began.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from console import BUILT_SKERRY, executable, positive, show, spread, verdict
from measure import BenchmarkError, high_water_mark, running

SETTINGS = ("islands.count=1", "world.width=800", "world.height=800", "ticks=3")


def measure_checkpoint(skerry: Path, folder: Path) -> tuple[int, float, float]:
    """Gives the checkpoint's bytes, its seconds, and the share by which it raised peak memory."""
    options = [word for setting in SETTINGS for word in ("--set", setting)]
    before = peak = 0
    with running([skerry, "run", "--out", "run", *options], folder) as process:
        while process.poll() is None:
            mark = high_water_mark(process.pid)
            peak = max(peak, mark)
            if not any(folder.glob("run/checkpoints/*")):
                before = max(before, mark)
            time.sleep(0.002)
    row = re.search(r"^checkpoints +(\S+)", (folder / "log").read_text(), re.MULTILINE)
    if not row:
        raise BenchmarkError("the run printed no time for its checkpoint")
    (checkpoint,) = folder.glob("run/checkpoints/*.h5")
    return checkpoint.stat().st_size, float(row[1]), peak / before - 1


def dd_seconds(size: int, folder: Path) -> float:
    command = ["dd", "if=/dev/zero", "of=zeros", "bs=4M", f"count={size}", "iflag=count_bytes"]
    start = time.monotonic()
    with running([*command, "conv=fsync"], folder) as process:
        process.wait()
    return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, default=BUILT_SKERRY, metavar="PATH")
    parser.add_argument("--folder", default=".", help="on the disk to measure; default: this one")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="default: 5")
    arguments = parser.parse_args()
    ours, theirs, extras = [], [], []
    for _ in range(arguments.rounds):
        os.sync()
        with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
            size, seconds, extra = measure_checkpoint(arguments.skerry, Path(folder))
            ours.append(size / seconds / 1e6)
            theirs.append(size / dd_seconds(size, Path(folder)) / 1e6)
            extras.append(100 * extra)
    ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
    print(f"a checkpoint of {size / 1e6:.0f} MB; median and range of {arguments.rounds} rounds")
    show("skerry", spread(ours, "MB/s"))
    show("dd with fsync", spread(theirs, "MB/s"))
    show("skerry / dd", spread(ratios, "x") + verdict("0.5 x", statistics.median(ratios) >= 0.5))
    show("extra memory", spread(extras, "%") + verdict("under 25 %", max(extras) < 25))


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"checkpoint.py: {error}")
