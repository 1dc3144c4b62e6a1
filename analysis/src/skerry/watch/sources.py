"""What is watched: the states from which it can be lived again, and how far it has gone."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import h5py
import xarray as xr

from skerry import _arguments
from skerry._arguments import Config
from skerry._live import is_live
from skerry._replay import LATEST, Replay
from skerry.errors import SkerryError
from skerry.run import Run, _by_tick
from skerry.simulation import Simulation

Watchable = Config | Run | Simulation
Island = str | int | None
Kind = Literal["config", "run", "simulation"]

_SECONDS_BETWEEN_LOOKS = 1.0


class Source:
    kind: Kind
    title: str
    last = 0  # of those recorded
    running = False

    def __init__(self, island: Island, notes: list[str]) -> None:
        self.island, self.notes = island, notes

    def starts(self) -> list[int]:
        """The ticks at which it has a state, in order."""
        raise NotImplementedError

    def open(self, tick: int) -> Replay:
        """At the latest of those that is not after `tick`."""
        raise NotImplementedError

    def has_changed(self) -> bool:
        """Looks at it again, and says whether what was opened before is now out of date."""
        return False

    def stats(self) -> xr.Dataset | None:
        return None


def source_of(watched: Watchable, island: Island, notes: list[str]) -> Source:
    if isinstance(watched, Simulation):
        return _OfSimulation(watched, island, notes)
    if isinstance(watched, Mapping):
        return _OfConfig(watched, island, notes)
    given = watched.folder if isinstance(watched, Run) else watched
    path = Path(os.fsdecode(_arguments.path(given, "what is watched")))
    if not path.exists():
        raise SkerryError(f"there is no run or config {path}")
    if (path / "runs.csv").is_file() and not (path / "config.json").is_file():
        raise SkerryError(f"{path} is a sweep; watch one of the runs in it, which runs.csv lists")
    if path.is_dir() or path.name == "stats.h5":
        return _OfRun(path if path.is_dir() else path.parent, island, notes)
    if path.suffix == ".h5" or (path.is_file() and os.access(path, os.R_OK) and h5py.is_hdf5(path)):
        return _OfCheckpoint(path, island, notes)
    return _OfConfig(path, island, notes)


class _OfConfig(Source):
    """Its files may change or go while it is watched, so it is read once."""

    kind: Kind = "config"

    def __init__(self, config: Config, island: Island, notes: list[str]) -> None:
        super().__init__(island, notes)
        self.title = "a config" if isinstance(config, Mapping) else Path(config).name
        self._hold(Replay.open(_arguments.options(config, None), notes=notes, empty=True))

    def _hold(self, empty: Replay) -> None:
        self._empty, config = empty, empty.config
        self._founders = set() if "parent" in config else {0}
        self.last = max(config["ticks"], empty.tick)

    def starts(self) -> list[int]:
        return sorted(self._founders | {self._empty.tick})

    def open(self, tick: int) -> Replay:
        return Replay.open(self._empty.handle, 0, self.island)


class _OfCheckpoint(_OfConfig):
    kind = "run"

    def __init__(self, path: Path, island: Island, notes: list[str]) -> None:
        Source.__init__(self, island, notes)
        self.title, self._path = path.name, os.fsencode(path.resolve())
        self._hold(Replay.open(self._path, notes=notes, empty=True))
        self.last = self._empty.tick

    def open(self, tick: int) -> Replay:
        if 0 <= tick < self._empty.tick:
            return super().open(tick)
        return Replay.open(self._path, LATEST, self.island, self.notes)


class _OfSimulation(_OfConfig):
    """Its config has all its edits, so its past can be lived again too."""

    kind, title = "simulation", "a simulation"

    def __init__(self, simulation: Simulation, island: Island, notes: list[str]) -> None:
        widths = Replay(simulation._handle).map().arrays["width"].values
        is_alone = island is None and not widths.all()
        Source.__init__(self, int(widths.argmax()) if is_alone else island, notes)
        self._simulation = simulation
        self._take()

    def _take(self) -> None:
        with self._simulation._handle.lock:
            self._edition = self._simulation._edition()
            self._hold(Replay.open(self._simulation._handle, empty=True))

    @property
    def _is_closed(self) -> bool:
        return self._simulation.status == "closed"

    def starts(self) -> list[int]:
        return sorted(self._founders) if self._is_closed else super().starts()

    def open(self, tick: int) -> Replay:
        if self._is_closed or 0 <= tick < self._empty.tick:
            return super().open(tick)
        return Replay.open(self._simulation._handle, tick, self.island)

    def has_changed(self) -> bool:
        if self._is_closed or self._simulation._edition() is self._edition:
            return False
        self._take()
        return True

    def stats(self) -> xr.Dataset | None:
        try:
            return self._simulation.stats
        except SkerryError:  # it is closed, or is one island alone
            return None


class _OfRun(Source):
    kind = "run"

    def __init__(self, folder: Path, island: Island, notes: list[str]) -> None:
        super().__init__(island, notes)
        self._folder = folder.resolve()
        self.title = self._folder.name
        self._config: dict[str, Any] | None = None
        self._unsound: set[int] = set()
        self._run: Run | None = None
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if not (folder / "config.json").is_file():
            Run(folder)  # which knows what else it might be
            raise SkerryError(f"{folder} has no config.json, so it cannot be lived again")
        if fault := self._look():
            notes.append(f"{fault}; it can be watched without its statistics")

    def _look(self) -> SkerryError | None:
        self.running = is_live(self._folder)
        self._checkpoints = _by_tick(self._folder / "checkpoints")
        self.last = max(self._checkpoints, default=0)
        try:
            self._run = Run(self._folder)
        except SkerryError as error:
            return error
        self.last = max(self.last, self._run.tick or 0)
        if self._run.status == "finished":
            self.last = self._run.config["ticks"]
        return None

    def has_changed(self) -> bool:
        if (began := time.monotonic()) > self._next_look:
            checkpoints = _by_tick(self._folder / "checkpoints")
            if self.running or is_live(self._folder) or checkpoints != self._checkpoints:
                self._look()
            # A run of many islands, or on a slow disk, is looked at less often.
            spent = time.monotonic() - began
            self._next_look = began + max(_SECONDS_BETWEEN_LOOKS, 20 * spent)
        return False

    def starts(self) -> list[int]:
        founders = set() if self._config and "parent" in self._config else {0}
        return sorted(self._checkpoints.keys() - self._unsound | founders)

    def open(self, tick: int) -> Replay:
        replay = Replay.open(os.fsencode(self._folder), tick, self.island, self.notes)
        config = replay.config | {"ticks": 0}
        self._config = self._config or config
        if config != self._config:
            raise SkerryError(f"{self._folder} now holds another run; start watching it again")
        # Those passed over are damaged, or a live run has just removed them.
        end = tick if tick != LATEST else max(self._checkpoints, default=0)
        self._unsound |= {at for at in self._checkpoints if replay.tick < at <= end}
        return replay

    def stats(self) -> xr.Dataset | None:
        return self._run.stats if self._run else None
