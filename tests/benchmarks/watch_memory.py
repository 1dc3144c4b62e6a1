"""Measures whether watching stays flat in memory: .venv/bin/python tests/benchmarks/watch_memory.py

It starts `python -m skerry watch` on the Galápagos, set to record everything at every tick, and
asks for frames as a page does, but as fast as they come. It follows one creature after another, and
now and then goes back a little. Memory is the server's resident set. It is flat if its peak in the
last third of the time is within a tenth of that in the middle third.
"""

import argparse
import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from console import BUILT_SKERRY, executable, positive, show, verdict
from measure import BenchmarkError
from skerry.watch import protocol

CONFIG = Path(__file__).resolve().parents[2] / "configs" / "galapagos.json"
PARTS, MOST_GROWTH, FRAMES_BETWEEN_RETURNS = 9, 1.1, 500


def recording_everything(program: Path, folder: Path) -> Path:
    everything = ["output.every=1", "output.snapshots=1", "output.lineage=true", "ticks=10"]
    settings = [word for setting in everything for word in ("--set", setting)]
    resolved = subprocess.run(
        [program, "check", CONFIG, *settings], capture_output=True, check=True
    )
    (path := folder / "galapagos.json").write_bytes(resolved.stdout)
    return path


def resident_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


class Page:
    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self.link, self.path = http.client.HTTPConnection(address.netloc), address.path + "api"
        self.frames = self.tick = self.population = 0
        self.follow: int | None = None

    def next_frame(self) -> None:
        self.frames += 1
        move: Any = {"type": "frame", "step": 1 if self.frames % FRAMES_BETWEEN_RETURNS else -20}
        while move:
            self.link.request("POST", self.path, json.dumps(move | {"follow": self.follow}))
            frame, arrays = protocol.decode(self.link.getresponse().read())
            if "error" in frame or len(arrays["id"]) == 0:
                raise BenchmarkError(frame.get("error", "everyone has died"))
            move = frame["seeking"] and frame["seeking"]["request"]
        self.tick, self.population = frame["tick"], len(arrays["id"])
        if not frame["followed"] or not frame["followed"]["creature"]:
            self.follow = int(arrays["id"].max())


def play(url: str, pid: int, seconds: float) -> None:
    page, start, peaks = Page(url), time.monotonic(), []
    for part in range(1, PARTS + 1):
        peak = resident_megabytes(pid)
        while time.monotonic() < start + seconds * part / PARTS:
            page.next_frame()
            peak = max(peak, resident_megabytes(pid))
        peaks.append(peak)
        state = f"tick {page.tick:,}, {page.population:,} creatures"
        show(f"peak by {time.monotonic() - start:.0f} s", f"{peak:8.0f} MB   {state}")
    growth = max(peaks[2 * PARTS // 3 :]) / max(peaks[PARTS // 3 : 2 * PARTS // 3])
    met = verdict(f"{MOST_GROWTH} x", growth <= MOST_GROWTH)
    show("last third / middle third", f"{growth:8.3f} x{met}")


def measure_memory(program: Path, seconds: float) -> None:
    print("\nwatch: memory while the Galápagos play", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        config = recording_everything(program, Path(folder))
        command = [sys.executable, "-m", "skerry", "watch", str(config), "--no-browser"]
        environment = os.environ | {"SKERRY": str(program)}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
            try:
                url = re.search(rb"http://\S+", server.stdout.readline() if server.stdout else b"")
                if not url:
                    raise BenchmarkError("the server did not start")
                play(url[0].decode(), server.pid, seconds)
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--skerry", type=executable, metavar="PATH", help="default: build/skerry")
    parser.add_argument("--seconds", type=positive, default=600, metavar="N", help="default: 600")
    arguments = parser.parse_args()
    try:
        measure_memory(arguments.skerry or BUILT_SKERRY, arguments.seconds)
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        parser.exit(1, f"watch_memory.py: {error}\n")


if __name__ == "__main__":
    main()
