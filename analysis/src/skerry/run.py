"""A run folder."""

from __future__ import annotations

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from skerry import _display, _ending, _genotypes, assays, creatures, geography, lineage, snapshots
from skerry._arguments import whole
from skerry._files import PathLike
from skerry._live import is_live
from skerry._select import find, one_species
from skerry._stats import Layout, open_stats
from skerry.errors import NotRecordedError, SkerryError
from skerry.lineage import Phylogeny


class Run:
    """A run as it stood when it was opened. Open it again to see what a live run has added."""

    def __init__(self, folder: PathLike, *, _layout: Layout | None = None) -> None:
        self.folder = _run_folder(Path(folder))
        # Asked first, so that a run that ends while we read is not taken for a dead one.
        running = is_live(self.folder)
        checkpoints = self.checkpoints
        self.stats = open_stats(self._stats_file, _layout)
        self.config: dict[str, Any] = json.loads(self.stats.attrs["config"])
        self.status = "running" if running else self._resting_status(checkpoints)
        if self.tick is not None and not running:
            finished = self.status == "finished"
            reached = self.config["ticks"] if finished else max(checkpoints, default=0)
            _ending.mark(self.stats, [(self.tick, reached)])

    def _resting_status(self, checkpoints: dict[int, Path]) -> str:
        end, output = self.config["ticks"], self.config["output"]
        # An interval of 0 records nothing.
        last_row = end if output.get("last_tick") else end - end % (output["every"] or 1)
        # Checkpoints are large, and often left behind when results are copied.
        has_every_row = self.tick is not None and self.tick >= last_row
        if max(checkpoints) >= end if checkpoints else has_every_row:
            return "finished"
        return "stopped" if (self.folder / ".stopped").exists() else "interrupted"

    @property
    def _stats_file(self) -> Path:
        return self.folder if self.folder.is_file() else self.folder / "stats.h5"

    @property
    def tick(self) -> int | None:
        """The tick of the last complete row, if there is one."""
        ticks = self.stats["tick"].values
        return int(ticks[-1]) if len(ticks) else None

    @property
    def checkpoints(self) -> dict[int, Path]:
        """The checkpoint files by tick, oldest first."""
        return _by_tick(self.folder / "checkpoints")

    @property
    def snapshots(self) -> dict[int, Path]:
        """The snapshot files by tick, oldest first."""
        return _by_tick(self.folder / "snapshots")

    @cached_property
    def islands(self) -> pd.DataFrame:
        """Each island's position, if it has one, and its habitat and map as the run starts."""
        return geography.island_table(self.config, self.stats["island"].values.tolist())

    def creatures(
        self,
        island: str | int | None = None,
        species: str | None = None,
        tick: int | None = None,
    ) -> pd.DataFrame:
        """The creatures in a checkpoint, by default the newest, with their minds, by id.

        This runs the skerry program, which alone can read a checkpoint.
        """
        records = creatures.records(self._checkpoint(tick), self.stats, island, species)
        expected = self.config["species"] if species is None else [species]
        return creatures.table(records, self.config, self.islands.index.tolist(), expected)

    def snapshot(self, tick: int | None = None) -> pd.DataFrame:
        """The creatures in a snapshot, by default the newest, by id."""
        return snapshots.read_creatures(self._snapshot(tick))

    def genotypes(self, species: str | None = None, tick: int | None = None) -> xr.DataArray:
        """One species' alleles by id, side and locus, at the newest snapshot or checkpoint.

        For a `tick` whose genes are in no snapshot, the run is loaded as `Simulation.load` does.
        """
        from skerry.simulation import Simulation

        snapshot_files = self.snapshots
        if tick is None:
            tick = _tick_of(_pick(self.checkpoints | snapshot_files, None, "checkpoint"))
        found = _genotypes.read(snapshot_files[tick], species) if tick in snapshot_files else None
        if found is not None:
            return found
        if tick in self.checkpoints:
            return _genotypes.read_checkpoint(self._checkpoint(tick), species)
        reached = max(self.tick or 0, *self.checkpoints, *snapshot_files, 0)
        if whole(tick, "the tick") > reached:
            raise NotRecordedError(f"the run has reached only tick {reached:,}, not tick {tick:,}")
        with Simulation.load(self.folder, tick, progress=False) as simulation:
            return simulation.genotypes(species)

    def cells(self, island: str | int, tick: int | None = None) -> xr.Dataset:
        """An island's `terrain`, `plant` and any `elevation` in a snapshot, by default the last."""
        number = find(island, self.islands.index.tolist(), "island")
        return snapshots.read_cells(self._snapshot(tick), [number])[0]

    def lineage(self) -> pd.DataFrame:
        """The whole lineage log, in order of time."""
        return lineage.read_log(self.folder)

    def phylogeny(self, species: str | None = None, tick: int | None = None) -> Phylogeny:
        """The maternal lines of those alive at a checkpoint or snapshot, by default the newest."""
        return self._phylogeny(species, tick, None)

    def _phylogeny(
        self, species: str | None, tick: int | None, first_islands: int | None
    ) -> Phylogeny:
        name = str(one_species(self, species)["species"].item())
        logged = max(lineage.segments(self.folder))
        known = self.checkpoints | self.snapshots
        covered = {at: file for at, file in known.items() if at <= logged}
        file = _pick(covered, tick, "checkpoint or snapshot within the lineage log")
        if _tick_of(file) in self.snapshots:
            table = snapshots.read_creatures(file, first_islands)
            alive = table["island"].cat.codes[table["species"] == name]
        else:
            islands = [None] if first_islands is None else range(first_islands)
            found = (one for i in islands for one in creatures.records(file, self.stats, i, name))
            alive = pd.Series({one["id"]: one["island"] for one in found}, dtype="int32")
        return lineage.trace(self.folder, alive, _tick_of(file), name)

    def assay(self, archived: bool = False, **options: object) -> pd.DataFrame:
        """Runs `skerry assay` on the newest checkpoint or, if `archived`, on every one."""
        newest = self._checkpoint()
        table = assays.assay(self.checkpoints.values() if archived else [newest], **options)
        return table.assign(run=self.folder.name)

    def _checkpoint(self, tick: int | None = None) -> Path:
        """The file of a checkpoint, by default the newest."""
        return _pick(self.checkpoints, tick, "checkpoint")

    def _snapshot(self, tick: int | None) -> Path:
        if not self.config["output"].get("snapshots"):
            raise NotRecordedError("the run took no snapshots; set output.snapshots to an interval")
        return _pick(self.snapshots, tick, "snapshot")

    def _facts(self) -> dict[str, str]:
        end = self.config["ticks"]
        facts = {
            "status": self.status,
            "tick": f"{self.tick:,} of {end:,}" if self.tick is not None else "no rows yet",
            **_display.setting(self.config, self.islands.index.tolist()),
        }
        if self.tick is not None and "population" in self.stats:
            total = self.stats["population"][-1].sum(skipna=False)
            facts["population"] = "not recorded" if total.isnull() else f"{int(total):,}"
        if self.snapshots:
            facts["snapshots"] = f"{len(self.snapshots):,}"
        return facts

    def __repr__(self) -> str:
        return _display.as_text(f"Run {self.folder}", self._facts())

    def _repr_html_(self) -> str:
        return _display.as_html(f"Run {self.folder}", self._facts(), self.stats)


def _tick_of(file: Path) -> int:
    return int(file.stem.removeprefix("tick-"))


def _by_tick(folder: Path) -> dict[int, Path]:
    return {_tick_of(file): file for file in sorted(folder.glob(f"tick-{'[0-9]' * 10}.h5"))}


def _pick(files: dict[int, Path], tick: int | None, what: str) -> Path:
    if not files:
        raise NotRecordedError(f"the run has no {what}")
    if tick is not None and tick not in files:
        nearest = min(files, key=lambda at: abs(at - tick))
        raise NotRecordedError(f"there is no {what} at tick {tick}; the nearest is at {nearest}")
    return files[max(files) if tick is None else tick]


def _run_folder(path: Path) -> Path:
    if path.name == "stats.h5":
        path = path.parent
    # An archived copy of the statistics stands for a folder that holds nothing else.
    if (path / "stats.h5").is_file() or path.is_file():
        return path.resolve()
    if (path / "runs.csv").is_file():
        raise SkerryError(f"{path} is a sweep; use skerry.open_sweep")
    if (path / "config.json").is_file():
        raise SkerryError(f"{path} has no stats.h5 yet; if it is not running, use skerry resume")
    if not path.exists():
        raise SkerryError(f"there is no folder {path}")
    raise SkerryError(f"{path} is not a run folder: it has no stats.h5")
