"""A run folder."""

from __future__ import annotations

import json
import os
import struct
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from skerry import _display, geography
from skerry._stats import open_stats
from skerry.errors import SkerryError


class Run:
    """A run as it stood when it was opened. Open it again to see what a live run has added."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = _run_folder(Path(folder))
        # Asked first, so that a run that ends while we read is not taken for a dead one.
        running = _is_locked(self.folder)
        checkpoints = self.checkpoints
        self.stats = open_stats(self.folder / "stats.h5")
        self.config: dict[str, Any] = json.loads(self.stats.attrs["config"])
        self.status = "running" if running else self._resting_status(checkpoints)

    def _resting_status(self, checkpoints: dict[int, Path]) -> str:
        end, every = self.config["ticks"], self.config["output"]["every"]
        # Checkpoints are large, and often left behind when results are copied.
        has_every_row = self.tick is not None and self.tick + every > end
        if max(checkpoints) >= end if checkpoints else has_every_row:
            return "finished"
        return "stopped" if (self.folder / ".stopped").exists() else "interrupted"

    @property
    def tick(self) -> int | None:
        """The tick of the last complete row, if there is one."""
        ticks = self.stats["tick"].values
        return int(ticks[-1]) if len(ticks) else None

    @property
    def checkpoints(self) -> dict[int, Path]:
        """The checkpoint files by tick, oldest first."""
        files = sorted((self.folder / "checkpoints").glob("tick-" + "[0-9]" * 10 + ".h5"))
        return {int(file.stem.removeprefix("tick-")): file for file in files}

    @cached_property
    def islands(self) -> pd.DataFrame:
        """Each island's position, if it has one, and its habitat and map as the run starts."""
        return geography.island_table(self.config, self.stats["island"].values.tolist())

    def _facts(self) -> dict[str, str]:
        kinds = (f"{name} ({one['kind']})" for name, one in self.config["species"].items())
        end = self.config["ticks"]
        facts = {
            "status": self.status,
            "tick": f"{self.tick:,} of {end:,}" if self.tick is not None else "no rows yet",
            "islands": _display.some(self.islands.index.tolist()),
            "species": ", ".join(kinds),
            "topology": self.config["migration"]["topology"],
        }
        if self.tick is not None and "population" in self.stats:
            facts["population"] = f"{int(self.stats['population'][-1].sum()):,}"
        return facts

    def __repr__(self) -> str:
        return _display.as_text(f"Run {self.folder}", self._facts())

    def _repr_html_(self) -> str:
        return _display.as_html(f"Run {self.folder}", self._facts(), self.stats)


def _run_folder(path: Path) -> Path:
    if path.name == "stats.h5":
        path = path.parent
    if (path / "stats.h5").is_file():
        return path.resolve()
    if (path / "runs.csv").is_file():
        raise SkerryError(f"{path} is a sweep; use skerry.open_sweep")
    if (path / "config.json").is_file():
        raise SkerryError(f"{path} has no stats.h5 yet; if it is not running, use skerry resume")
    if not path.exists():
        raise SkerryError(f"there is no folder {path}")
    raise SkerryError(f"{path} is not a run folder: it has no stats.h5")


def _is_locked(folder: Path) -> bool:
    """Asks about the ranks' lock without taking it, which would turn a starting run away."""
    if sys.platform != "linux":
        return False
    import fcntl

    flock = struct.Struct("hhqqi4x")
    try:
        with (folder / ".lock").open("rb") as file:
            holder = fcntl.fcntl(file, fcntl.F_GETLK, flock.pack(fcntl.F_WRLCK, 0, 0, 0, 0))
    except OSError:
        return False
    return bool(flock.unpack(holder)[0] != fcntl.F_UNLCK)
