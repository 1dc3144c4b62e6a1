"""Driving the real program from tests, and reading what it wrote."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SKERRY", ROOT / "build" / "skerry")).resolve()

# Tests run side by side, so whatever they start has one thread unless it asks for more.
os.environ.setdefault("SKERRY_THREADS", "1")
# Looking for network cards and GPUs can take a third of a short run's time.
os.environ.setdefault("HWLOC_COMPONENTS", "-linuxio,-pci,-opencl,-gl")

# Every file here joins the tests of rank counts, kernels, compilers, ledgers, migration and resume.
SCENARIOS = sorted((ROOT / "tests" / "scenarios").glob("*.json"))

# A shell's background job starts with Ctrl-C ignored, and so would all that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_execute_quiet": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
}
# Open MPI 5's mpirun ignores orte_execute_quiet, and at times adds these to a failed run's stderr.
EXIT_NOTICE = re.compile(
    r"^-+\nprterun detected that one or more processes exited with non-zero status,\n"
    r"thus causing .*\n\n +Process name: .*\n +Exit code: .*\n-+\n"
    r"|^\[\S+\] PMIX ERROR: PMIX_ERR_UNREACH in file \S*pmix_server\.c at line \d+\n",
    re.MULTILINE,
)


def need(present, what):
    """Skips a test that lacks a tool, except in CI, which must run everything."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def command_line(arguments, ranks=None, program=PROGRAM):
    launcher = ["mpirun", "-n", str(ranks)] if ranks else []
    return [*launcher, str(program), *map(str, arguments)]


def environment(extra=None):
    return {**os.environ, **MPI_SETTINGS, **(extra or {})}


def skerry(*arguments, ranks=None, status=0, env=None, cwd=None, program=PROGRAM, timeout=600):
    """Runs a command, under mpirun if `ranks` is given. Checks its status, unless that is None."""
    result = subprocess.run(
        command_line(arguments, ranks, program),
        env=environment(env),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        check=False,
    )
    assert status is None or result.returncode == status, result.stdout + result.stderr
    result.stderr = EXIT_NOTICE.sub("", result.stderr)
    return result


def call(*command, **how):
    """Runs any program, which must succeed, and returns all that it printed."""
    result = skerry(*command[1:], program=command[0], **how)
    return result.stdout + result.stderr


def with_empty_folder(folder, size="1m"):
    """Words to put before a command, so that it alone sees a new file system at `folder`."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    script = f'mount -t tmpfs -o size={size} none "$0" && exec "$@"'
    words = ["unshare", *as_root, "--mount", "sh", "-c", script, str(folder)]
    tried = subprocess.run([*words, "true"], capture_output=True, check=False)
    need(tried.returncode == 0, "root or user namespaces, to mount a file system")
    return words


def settings(changes):
    """--set options for a dict of paths and values."""
    pairs = (f"{path}={json.dumps(value)}" for path, value in (changes or {}).items())
    return [word for pair in pairs for word in ("--set", pair)]


def read_stats(folder):
    """Every variable of stats.h5, cut at rows_done."""
    with h5py.File(Path(folder) / "stats.h5", "r", locking=False) as file:
        done = {
            file[f"{prefix}tick"].id: int(file[f"{prefix}rows_done"][()])
            for prefix in ("", "thinned_")
            if f"{prefix}tick" in file
        }
        if len(done) == 1:  # asking each dataset for its dimension is slow
            done |= {data.id: done[file["tick"].id] for data in file.values() if data.ndim > 1}

        def read(data):
            is_series = data.ndim > 1 and data.id not in done
            rows = done.get(data.dims[0][0].id if is_series else data.id)
            return data[()] if rows is None else data[:rows]

        return {name: read(data) for name, data in file.items()}


@dataclass
class Run:
    folder: Path

    @cached_property
    def stats(self):
        return read_stats(self.folder)

    @property
    def config(self):
        return json.loads((self.folder / "config.json").read_text())

    def inspect(self):
        return json.loads(skerry("inspect", self.folder, "--json").stdout)

    @property
    def digest(self):
        return self.inspect()["digest"]

    def creatures(self, *options):
        lines = skerry("creatures", self.folder, *options).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def resume(self, *options, **how):
        skerry("resume", self.folder, "--quiet", *options, **how)
        return Run(self.folder)


def simulate(config, folder, *options, changes=None, **how):
    """Runs a config, given as a path or a dict, into `folder`. `how` is passed on to `skerry`."""
    folder = Path(folder)
    if isinstance(config, dict):
        path = folder.with_name(folder.name + ".json")
        path.write_text(json.dumps(config))
        config = path
    skerry("run", config, "--out", folder, "--quiet", *settings(changes), *options, **how)
    return Run(folder)


def assert_same_stats(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name, values in ours.items():
        assert values.shape == theirs[name].shape, name
        assert values.tobytes() == theirs[name].tobytes(), name


def assert_same_run(ours, theirs):
    assert_same_stats(ours.stats, theirs.stats)
    assert ours.digest == theirs.digest


def assert_ledgers_balance(stats):
    gained = stats["births"] + stats["immigrants"] + stats["introduced"]
    lost = stats["deaths"] + stats["emigrants"]
    np.testing.assert_array_equal(np.diff(stats["population"], axis=0, prepend=0), gained - lost)
    ended = stats["lost_at_sea"] + stats["immigrants"] + stats["turned_away"]
    np.testing.assert_array_equal(
        np.diff(stats["at_sea"].sum(axis=1), axis=0, prepend=0),
        (stats["emigrants"] - ended).sum(axis=1),
    )
    if "richness" in stats:
        change = stats["colonisations"] - stats["extinctions"]
        np.testing.assert_array_equal(np.diff(stats["richness"], axis=0, prepend=0), change)
    causes = sum(values for name, values in stats.items() if name.startswith("deaths_"))
    np.testing.assert_array_equal(causes, stats["deaths"])


def start(*arguments, ranks=None, env=None, program=PROGRAM):
    """Starts a command in the background, with both its outputs on one pipe."""
    return subprocess.Popen(
        command_line(arguments, ranks, program),
        env=environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def wait_until(condition, what, timeout=120, pause=0.02):
    """Polls until `condition` is true, and returns its value. The limit only ends a hang."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def checkpoints(folder):
    """A run folder's checkpoints, oldest first."""
    return sorted((Path(folder) / "checkpoints").glob("tick-*.h5"))


def contents(folder):
    """Every file below a folder, with its bytes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_rows_are_right(folder, reference):
    """Whatever rows a live or broken run marks as done are the reference's. Returns how many."""
    if not (Path(folder) / "stats.h5").exists():
        return 0
    stats = read_stats(folder)
    rows = int(stats.pop("rows_done"))
    stats.pop("thinned_rows_done", None)
    for name, values in stats.items():
        assert values.tobytes() == reference.stats[name][: len(values)].tobytes(), name
    return rows


def descendants(pid):
    """The ids of the living processes that `pid` started, and that those started."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


@contextlib.contextmanager
def small_disk(mount_point):
    """A real file system of 16 MB, in a namespace of its own."""
    command = [*with_empty_folder(mount_point, "16m"), "sh", "-c", "echo ready && cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"ready\n"
        yield Path(f"/proc/{holder.pid}/root{mount_point}")


def stated(text, pattern):
    """The sizes in bytes that a message gives where the pattern has {}."""
    found = re.search(pattern.replace("{}", r"([\d.]+) ([kMGTPE]?)B"), text)
    assert found, text
    parts = found.groups()
    powers = [" kMGTPE".index(unit or " ") for unit in parts[1::2]]
    return [float(number) * 1000**power for number, power in zip(parts[::2], powers, strict=True)]
