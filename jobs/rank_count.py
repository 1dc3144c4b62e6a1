"""Prints how many ranks suit a local run: one a physical core, but no more than islands.

Usage: rank_count.py SKERRY CONFIG [PATH=VALUE]...
"""

import json
import os
import subprocess
import sys
from pathlib import Path


def physical_cores() -> int:
    """Counts the cores that this process may use, with the threads of one core as one."""
    if not hasattr(os, "sched_getaffinity"):
        return os.cpu_count() or 1
    cpus = os.sched_getaffinity(0)
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    try:
        return len({Path(siblings.format(cpu)).read_text() for cpu in cpus})
    except OSError:
        return len(cpus)


def fixes_islands(config: str, settings: list[str]) -> bool:
    """Tells whether the islands are given; the resolved config cannot, as it fills them in."""
    given = set(json.loads(Path(config).read_bytes()).get("islands", {}))
    for setting in settings:
        path, _, value = setting.partition("=")
        if path == "islands":
            given = set(json.loads(value))
        elif path.startswith("islands."):
            given.add(path.split(".")[1])
    return bool(given & {"count", "table"})


def island_count(skerry: str, config: str, settings: list[str]) -> int:
    options = [word for setting in settings for word in ("--set", setting)]
    check = subprocess.run([skerry, "check", config, *options], capture_output=True, check=True)
    islands = json.loads(check.stdout)["islands"]
    return len(islands["table"]) if islands.get("table") else int(islands["count"])


def rank_count(skerry: str, config: str, settings: list[str]) -> int:
    try:
        if not fixes_islands(config, settings):
            return physical_cores()
        return min(physical_cores(), island_count(skerry, config, settings))
    except (OSError, ValueError, TypeError, AttributeError, subprocess.CalledProcessError):
        # The config is bad, and the run itself says why far better than we could.
        return 1


if __name__ == "__main__":
    print(rank_count(sys.argv[1], sys.argv[2], sys.argv[3:]))
