"""Runs a program to find its CPU time, its peak memory or the time of its phases."""

import contextlib
import os
import re
import resource
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

Command = Sequence[str | Path]

# The phases of a run in which its loop is at work.
WORK = ("islands", "migration", "statistics", "records")

# A figure is for one core a rank, unless its command asks for more.
os.environ.setdefault("SKERRY_THREADS", "1")


class BenchmarkError(Exception):
    """A measurement could not be made, or would mislead."""


def children_cpu_seconds() -> float:
    """Gives the user and system time of all the programs that have been waited for so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def pin(core: int | None) -> int:
    """Confines this process, and so every program that it starts, to one core."""
    allowed = os.sched_getaffinity(0)
    core = max(allowed) if core is None else core
    if core not in allowed:
        raise BenchmarkError(f"core {core} is not one of {sorted(allowed)}")
    os.sched_setaffinity(0, {core})
    return core


@contextlib.contextmanager
def running(command: Command, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a program with its output going to folder/log, and at the end demands success."""
    log = folder / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process,
    ):
        yield process
    if process.returncode != 0:
        words = " ".join(map(str, command))
        ending = log.read_text(errors="replace")[-2000:]
        raise BenchmarkError(f"{words} ended with status {process.returncode}:\n{ending}")


def cpu_seconds(command: Command, folder: Path) -> float:
    before = children_cpu_seconds()
    with running(command, folder) as process:
        process.wait()
    return children_cpu_seconds() - before


def phase_seconds(log: str) -> dict[str, float]:
    """Reads the table that a run ends with: each phase's mean over the ranks."""
    rows = re.findall(r"(\w+) +[-\d.]+ +([-\d.]+) +[-\d.]+ +[-\d.]+%$", log, re.MULTILINE)
    if not rows:
        raise BenchmarkError(f"the run printed no table of phases:\n{log[-2000:]}")
    return {phase: float(seconds) for phase, seconds in rows}


def high_water_mark(pid: int) -> int:
    """A process's peak memory so far, or 0 once it has ended. ru_maxrss would include our own."""
    mark = re.search(r"^VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)
    return int(mark[1]) * 1024 if mark else 0


def peak_bytes(command: Command, folder: Path) -> int:
    peak = 0
    with running(command, folder) as process:
        while process.poll() is None:
            peak = max(peak, high_water_mark(process.pid))
            time.sleep(0.001)
    return peak
