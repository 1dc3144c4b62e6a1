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


def rank_count(skerry: str, config: str, settings: list[str]) -> int:
    options = [word for setting in settings for word in ("--set", setting)]
    check = subprocess.run([skerry, "check", config, *options], capture_output=True, check=False)
    if check.returncode != 0:
        return 1  # the run itself will say what is wrong
    if b"islands.count is not set" in check.stderr:
        return physical_cores()
    islands = json.loads(check.stdout)["islands"]
    count: int = len(islands["table"]) if "table" in islands else islands["count"]
    return min(physical_cores(), count)


if __name__ == "__main__":
    print(rank_count(sys.argv[1], sys.argv[2], sys.argv[3:]))
