"""A run's relief, its sea through time, and its land bridges."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry import geography, snapshots
from skerry._files import native
from skerry._select import at_tick, thinned, variable
from skerry.errors import NotRecordedError
from skerry.run import Run

Heights = NDArray[np.float32]
Numbers = NDArray[np.float64]

MOST_RELIEFS = 2000
_MOST_BYTES = 500_000_000  # of the grids' files
_KM_A_DEGREE = np.radians(geography.EARTH_RADIUS)


@dataclass(frozen=True)
class Frame:
    """Where grids that were cut from one raster lay in it."""

    corners: NDArray[np.int64]  # the row and column of each one's north-west cell
    cell: tuple[float, float]  # its width and height, in the unit of the islands' distances


@dataclass(frozen=True)
class Reliefs:
    grids: list[Heights | None]  # before any uplift
    frame: Frame | None

    @classmethod
    def of(cls, run: Run) -> Reliefs:
        """From the run's files; for generated terrain, from a snapshot if there is one."""
        if run not in _READ:
            _READ[run] = cls._read(run)
        return _READ[run]

    @classmethod
    def _read(cls, run: Run) -> Reliefs:
        names = run.islands["elevation"]
        paths = {name: run.folder / native(name) for name in names.dropna()[: MOST_RELIEFS + 1]}
        paths = {name: path for name, path in paths.items() if path.exists()}
        size = sum(path.stat().st_size for path in paths.values())
        if len(names) > MOST_RELIEFS or size > _MOST_BYTES:
            return cls([None] * len(names), None)
        read = {name: geography.read_grid(path) for name, path in paths.items()}
        grids = [read[name][1] if name in read else None for name in names]
        if len(read) == len(names):
            return cls(grids, _frame(run.islands, *zip(*read.values(), strict=True)))
        if run.snapshots and "uplift" in run.stats:
            lacking = [number for number, grid in enumerate(grids) if grid is None]
            found = snapshots.read_cells(run.snapshots[max(run.snapshots)], lacking)
            for number, cells in zip(lacking, found, strict=True):
                if "elevation" in cells and cells["elevation"].notnull().any():
                    grids[number] = cells["elevation"].values - np.float32(cells.attrs["uplift"])
        return cls(grids, None)


# A report draws several maps, and large grids are slow to read.
_READ: WeakKeyDictionary[Run, Reliefs] = WeakKeyDictionary()


def middle(heights: Heights) -> Numbers:
    """The row and column at the middle of a grid's land, or of a bank's cells, from its corner."""
    land = heights > 0
    return np.asarray(np.argwhere(land if land.any() else ~np.isnan(heights)).mean(axis=0) + 0.5)


def _frame(
    islands: pd.DataFrame, headers: tuple[dict[str, float], ...], grids: tuple[Heights, ...]
) -> Frame | None:
    places = np.array([_place(header) for header in headers])
    step, north_west = places[0, :2], places[:, 2:]
    if not (np.isfinite(places).all() and (step > 0).all() and np.allclose(places[:, :2], step)):
        return None
    corners = ((north_west - north_west[0]) / step * [1, -1])[:, ::-1].round().astype(np.int64)
    # Grids that lie nowhere are given one corner, mostly the south-west.
    south_west = corners + [(len(grid), 0) for grid in grids]
    if len(grids) > 1 and not (corners.any() and (south_west != south_west[0]).any()):
        return None
    middles = (np.array([middle(grid) for grid in grids]) + corners)[:, ::-1] * step * [1, -1]
    return Frame(corners, _cell(islands, middles + north_west[0], step))


def _place(header: dict[str, float]) -> list[float]:
    """A cell's width and height, and the grid's west and north edges; NaN for what is not given."""
    east, north = (header.get(key, header.get("cellsize", np.nan)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", np.nan) - east / 2)
    south = header.get("yllcorner", header.get("yllcenter", np.nan) - north / 2)
    return [east, north, west, south + north * header["nrows"]]


def _cell(islands: pd.DataFrame, middles: Numbers, step: Numbers) -> tuple[float, float]:
    """A header names no unit, so the islands' positions have to show it."""
    scale = np.ones(2)
    if geography.has_positions(islands):
        given = geography.positions(islands, {})
        spread, own = (np.linalg.norm(at - at[0], axis=1).sum() for at in (given, middles))
        scale *= spread / own if spread and own else 1
    if "lon" in islands:
        gaps = (islands[["lon", "lat"]].to_numpy(float) - middles + 180) % 360 - 180
        if abs(middles[:, 1]).max() <= 90 and abs(gaps).max() < 5:
            scale = _KM_A_DEGREE * np.array([np.cos(np.radians(middles[:, 1].mean())), 1])
    return float(step[0] * scale[0]), float(step[1] * scale[1])


def shorelines(run: Run, tick: int | None) -> Heights:
    """The height on each island's grid at which the sea stands; by default in the last row."""
    if "sea_level" not in run.stats or run.tick is None:
        return np.full(len(run.islands), run.config["world"].get("sea_level", 0), np.float32)
    row = at_tick(run, run.tick if tick is None else tick)
    return np.asarray((row["sea_level"] - row.get("uplift", 0)).values, np.float32)


def lowest_shorelines(run: Run) -> Heights:
    if "sea_level" not in run.stats or run.tick is None:
        return shorelines(run, None)
    stats = thinned(run.stats)
    return np.asarray((stats["sea_level"] - stats.get("uplift", 0)).min("tick").values, np.float32)


def saddles(stats: xr.Dataset) -> pd.DataFrame:
    """The routes that can be bridges, highest first: their ends' numbers, and `saddle`."""
    if "saddles" not in stats.attrs:
        raise NotRecordedError("no route has a saddle")
    routes = pd.DataFrame(json.loads(stats.attrs["saddles"]), columns=["from", "to", "saddle"])
    # The statistics may be a selection of the islands.
    numbers = stats.indexes["island"].get_indexer(json.loads(stats.attrs["island_names"]))
    routes[["from", "to"]] = numbers[routes[["from", "to"]]]
    routes = routes[(routes["from"] >= 0) & (routes["to"] >= 0)].sort_values(["from", "to"])
    # One way stands for both.
    ends = pd.DataFrame(np.sort(routes[["from", "to"]]), routes.index)
    return routes[~ends.duplicated()].sort_values("saddle", ascending=False, kind="stable")


def are_dry(stats: xr.Dataset, routes: pd.DataFrame) -> NDArray[Any]:
    """Whether each of those routes is a bridge, for one row or for each."""
    levels = variable(stats, "sea_level").transpose(..., "island").values
    return np.asarray(levels[..., routes["from"]] < routes["saddle"].to_numpy())


def level_in_words(levels: NDArray[Any]) -> str:
    low, high = (f"{level + 0:,.4g}".replace("-", "−") for level in (levels.min(), levels.max()))
    return f"sea at {low} m" if low == high else f"sea at {low} to {high} m"
