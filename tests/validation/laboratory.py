"""Running the validation's sweeps as a researcher would, and reading them with the package."""

import fcntl
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import harness
import pytest

import skerry


def tiers(quick, full):
    """Cases to parametrize by: those for CI, and those for `tests/run.sh --long`."""
    return [pytest.param(*case) for case in quick] + [
        pytest.param(*case, marks=pytest.mark.long) for case in full
    ]


def wright_fisher(size, islands, ticks, *, every, markers=0, mutation=0, loci=None, **migration):
    """A config that records only what the checks read."""
    species = {
        "kind": "wright_fisher",
        "markers": {"count": markers, "mutation": mutation},
        "wright_fisher": {"size": size, "loci": loci or {}},
    }
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 1, "height": 1, "plants": {}},
        "species": {"moth": species},
        "migration": {"probability": 0, **migration},
        "output": {"every": every, "omit": ["*_hist", "*_m*", "*_var", "deaths*", "flow"]},
    }


@dataclass(frozen=True)
class Laboratory:
    """A sweep's folder is named after its design, so one that is asked for twice runs once."""

    folder: Path

    def sweep(self, path, name):
        # Workers share a kept folder, and a sweep does not wait for tasks that another has begun.
        with (self.folder / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            harness.skerry("sweep", path, "--out", self.folder / name, timeout=7200)
        return skerry.open_sweep(self.folder / name)

    def write(self, text, suffix):
        path = self.folder / (hashlib.sha256(text.encode()).hexdigest()[:12] + suffix)
        if not path.exists():
            path.write_text(text)
        return path

    def design(self, design):
        path = self.write(json.dumps(design), ".json")
        return self.sweep(path, path.stem)

    def replicates(self, config, count):
        """The statistics of the config's one species. No two configs share their seeds."""
        base = self.write(json.dumps(config), ".json")
        design = {"base": base.name, "replicates": count, "seed": int(base.stem, 16)}
        return self.design(design).stats.isel(species=0)
