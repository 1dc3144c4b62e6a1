"""Reading snapshots and the lineage log, as docs/output.md describes them."""

import h5py
import numpy as np
from harness import ROOT

RECORDED = ROOT / "tests" / "scenarios" / "recorded.json"


def read_file(path):
    with h5py.File(path, "r", locking=False) as file:
        return {name: data[()] for name, data in file.items()}, dict(file.attrs)


def read_snapshots(run):
    """Each snapshot's datasets, by tick."""
    files = [read_file(path) for path in sorted(run.folder.glob("snapshots/*.h5"))]
    return {int(attributes["tick"]): columns for columns, attributes in files}


def segments(run):
    paths = sorted(run.folder.glob("lineage/*.h5"))
    return [tuple(int(tick) for tick in path.stem.split("-")[1:]) for path in paths]


def read_lineage(run):
    """The whole log, after checking that its segments follow on and keep to their ticks."""
    parts = [read_file(path) for path in sorted(run.folder.glob("lineage/*.h5"))]
    spans = segments(run)
    assert [first for first, _ in spans[1:]] == [last + 1 for _, last in spans[:-1]]
    for (columns, attributes), (first, last) in zip(parts, spans, strict=True):
        assert (attributes["first_tick"], attributes["last_tick"]) == (first, last)
        assert ((first <= columns["tick"]) & (columns["tick"] <= last)).all()
    joined = {name: np.concatenate([part[name] for part, _ in parts]) for name in parts[0][0]}
    order = np.argsort(joined["tick"], kind="stable")
    return {name: values[order] for name, values in joined.items()}


def damage(path):
    path.write_bytes(path.read_bytes()[:3000])
