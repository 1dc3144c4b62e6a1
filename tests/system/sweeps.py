"""A small sweep, and running and comparing it."""

import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import Run, command_line, environment, skerry

BASE = {
    "ticks": 60,
    "islands": {"count": 2},
    "world": {"width": 10, "height": 10},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 10},
    "output": {"every": 20, "omit": ["*_hist", "*_m??", "*_var"]},
}
LAMARCK = {"species.grazer.learning.inherit_acquired": 1}
DESIGN = {
    "replicates": 2,
    "grid": {"migration.probability": [0, 0.1]},
    "treatments": {"darwin": {}, "lamarck": LAMARCK},
}
ENDLESS = {**BASE, "ticks": 10**9, "output": {"every": 0}}


@dataclass
class Study:
    place: Path

    @property
    def out(self):
        return self.place / "out"

    def write(self, design, base=BASE):
        self.place.mkdir(exist_ok=True)
        (self.place / "base.json").write_text(json.dumps(base))
        (self.place / "sweep.json").write_text(json.dumps({"base": "base.json", **design}))
        return self

    def arguments(self, *options):
        return ["sweep", self.place / "sweep.json", "--out", self.out, *options]

    def sweep(self, *options, **how):
        return skerry(*self.arguments(*options), **how)

    def start(self, *options, ranks=None):
        command = command_line(self.arguments(*options), ranks)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, env=environment(), stdin=subprocess.DEVNULL, **pipes)

    def rows(self):
        return list(csv.DictReader((self.out / "runs.csv").read_text().splitlines()))

    def runs(self):
        return [Run(self.out / row["folder"]) for row in self.rows()]

    def started(self):
        return sorted(path.parent for path in self.out.glob("*/replicate-*/stats.h5"))

    def stamps(self):
        return {path: path.stat().st_mtime_ns for path in self.out.rglob("*") if path.is_file()}


def assert_same_sweep(ours, theirs):
    assert ours.rows() == theirs.rows()
    for our, their in zip(ours.runs(), theirs.runs(), strict=True):
        assert our.stats.keys() == their.stats.keys()
        assert all(v.tobytes() == their.stats[k].tobytes() for k, v in our.stats.items())
