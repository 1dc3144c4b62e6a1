"""Hashes of a run's results, one for each variable, which hold a later build to an earlier one.

A digest changes whenever a creature gains a field. These do not, and they name what differs.
As a script, this prints the hashes of all that a run folder holds: pinned.py RUN
"""

import hashlib
import json
import sys
from collections import defaultdict
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import ROOT, Run


def stored_runs(*everyday):
    """Those that need no plugin, as parameters. After format 1, those not named are long."""
    folders = sorted(path.parent for path in ROOT.glob("tests/stored/format-*/*/config.json"))
    runs = []
    for folder in folders:
        form, name = folder.parts[-2:]
        marks = [] if form == "format-1" or name in everyday else [pytest.mark.long]
        if name != "plugins":
            runs.append(pytest.param(folder, id=f"{form}-{name}", marks=marks))
    return runs


def short_hash(data):
    return hashlib.sha256(data).hexdigest()[:12]


def hash_array(values):
    """Covers type, shape and values. The bits of a NaN depend on the processor, so all are one."""
    values = np.asarray(values)
    if values.dtype.kind == "f":
        values = np.where(np.isnan(values), values.dtype.type("nan"), values)
    return short_hash(f"{values.dtype.str} {values.shape} ".encode() + values.tobytes())


def hash_statistics(run):
    return {name: hash_array(values) for name, values in run.stats.items()}


def read_datasets(path):
    with h5py.File(path, "r", locking=False) as file:
        return {name: data[()] for name, data in file.items()}


def join_files(paths):
    """Each dataset, with the files end to end."""
    files = [read_datasets(path) for path in sorted(paths)]
    names = files[0] if files else []
    return {name: np.concatenate([file[name] for file in files]) for name in names}


def hash_lineage(run):
    """Sorted by tick, since where the segments are cut differs from run to run."""
    log = join_files(run.folder.glob("lineage/*.h5"))
    ticks = dict.fromkeys(log, log.get("tick"))
    if "breakpoints" in log:
        ticks["breakpoints"] = np.repeat(log["tick"], log["breakpoint_counts"].sum(axis=1))
    return {name: hash_array(log[name][np.argsort(ticks[name], kind="stable")]) for name in log}


def hash_snapshots(run):
    columns = join_files(run.folder.glob("snapshots/*.h5"))
    return {name: hash_array(values) for name, values in columns.items()}


def leaves(value, path):
    """Each value that holds no object, with the keys that lead to it."""
    if isinstance(value, dict):
        for key, part in value.items():
            if key not in {"body", "state"}:  # a release may change what is in these
                yield from leaves(part, f"{path}.{key}")
    elif isinstance(value, list) and any(isinstance(part, dict) for part in value):
        yield path, len(value)
        for part in value:
            yield from leaves(part, f"{path}[]")
    else:
        yield path, value


def hash_creatures(run):
    """By species and key, so that a creature may gain keys."""
    columns = defaultdict(list)
    for creature in run.creatures():
        for path, value in leaves(creature, creature["species"]):
            columns[path].append(value)
    return {path: short_hash(json.dumps(values).encode()) for path, values in columns.items()}


PARTS = {
    "statistics": hash_statistics,
    "lineage": hash_lineage,
    "snapshots": hash_snapshots,
    "creatures": hash_creatures,
}


def assert_same_hashes(found, recorded, what):
    """A build may add names, but not lose or change one."""
    missing = sorted(recorded.keys() - found.keys())
    changed = sorted(name for name in recorded.keys() & found if found[name] != recorded[name])
    assert not missing, f"{what} lost: {', '.join(missing)}"
    assert not changed, f"{what} changed: {', '.join(changed)}"


def assert_as_recorded(run, path, parts=PARTS):
    """Compares a run with a file that this script printed."""
    for part, recorded in json.loads(Path(path).read_text()).items():
        if part in parts:
            assert_same_hashes(PARTS[part](run), recorded, part)


if __name__ == "__main__":
    hashes = {part: hash_part(Run(Path(sys.argv[1]))) for part, hash_part in PARTS.items()}
    print(json.dumps(hashes, indent=0, sort_keys=True))
