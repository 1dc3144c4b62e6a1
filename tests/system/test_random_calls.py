"""No sequence of calls on a Simulation crashes the interpreter, or leaks. See random_calls.py."""

import json
import re
import sys
from pathlib import Path

import pytest
import random_calls
from harness import skerry, small_disk
from sanitized import sanitizer_settings

SEEDS = 10
# Not Python's memory, nor HDF5's: 1.10 loses an object header whose checksum is wrong. Whatever we
# left open in HDF5 would show as an open file.
OURS = re.compile(r"libskerry_engine|libcjson")


def our_leaks(report):
    return [leak for leak in report.split("\n\n") if "leak of" in leak and OURS.search(leak)]


@pytest.mark.parametrize(
    "first",
    [
        pytest.param(0, marks=pytest.mark.sanitize),
        *(pytest.param(first, marks=pytest.mark.long) for first in range(SEEDS, 30 * SEEDS, SEEDS)),
    ],
)
def test_random_calls_neither_crash_nor_leak(first, tmp_path):
    sanitizing = sanitizer_settings()
    (tmp_path / "disk").mkdir()
    with small_disk(tmp_path / "disk") as disk:
        (disk / "filler").write_bytes(bytes(2**24 - 2**15))
        script = Path(random_calls.__file__)
        done = skerry(
            script,
            disk,
            first,
            SEEDS,
            program=sys.executable,
            env=sanitizing,
            cwd=tmp_path,
            status=None,
        )
    assert done.returncode == 0, done.stdout[-300:] + done.stderr
    outcomes = json.loads(done.stdout.splitlines()[-1])
    for name in ("create", "step", "apply", "alter", "add", "remove", "save", "load"):
        assert f"{name} done" in outcomes
        assert f"{name} refused" in outcomes
    if sanitizing:
        after_calls, after_planting = done.stderr.split(random_calls.PLANTED)
        assert our_leaks(after_calls) == []
        assert our_leaks(after_planting)
    else:
        assert done.stderr == ""
