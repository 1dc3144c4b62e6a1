"""Where a run's islands are drawn: on a chart, and cell by cell in one picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skerry import _coasts, geography
from skerry._coasts import Heights, Numbers, Reliefs
from skerry._files import native
from skerry.run import Run

_MOST_COASTS = 100
_WIDEST, _GAP = 1600, 10


@dataclass(frozen=True)
class Layout:
    """An island with neither a map nor a relief is a disc."""

    points: Numbers  # where routes meet
    maps: list[NDArray[np.uint8] | None]
    cell_size: float
    radius: float
    reliefs: list[Heights | None]
    centres: Numbers  # of the maps
    stretch: float = 1  # a cell's height over its width
    is_true: bool = False  # whether the grids say where they lie

    @classmethod
    def of(cls, run: Run, cell_size: float | None = None) -> Layout:
        reliefs = Reliefs.of(run)
        maps = _maps(run, reliefs)
        drawn = [ground for ground in maps if ground is not None]
        if reliefs.frame and cell_size is None:
            width, height = reliefs.frame.cell
            middles = [_coasts.middle(grid) for grid in reliefs.grids if grid is not None]
            points, centres = (
                (reliefs.frame.corners + within)[:, ::-1] * [width, -height]
                for within in (np.array(middles), np.array([g.shape for g in drawn]) / 2)
            )
            return cls(points, maps, width, 0, reliefs.grids, centres, height / width, True)
        points = geography.positions(run.islands, run.config["migration"])
        spacing = _spacing(points)
        can_fit = len(drawn) == len(maps) <= _MOST_COASTS and geography.has_positions(run.islands)
        if cell_size is None and can_fit:
            cell_size = geography.fitting_cell_size(points, drawn)
        longest = max((max(ground.shape) for ground in drawn), default=1)
        cell_size = cell_size or 0.7 * spacing / longest
        return cls(points, maps, cell_size, 0.28 * spacing, reliefs.grids, points)

    @property
    def cell(self) -> Numbers:
        return np.array([self.cell_size, self.cell_size * self.stretch])

    def half_sizes(self) -> Numbers:
        return np.array(
            [[self.radius] * 2 if g is None else g.shape[::-1] * self.cell / 2 for g in self.maps]
        )

    def in_cells(self, points: Numbers) -> Numbers:
        """Rows and columns, in which the corners of true grids are whole."""
        return np.asarray((points / self.cell)[:, ::-1] * [-1, 1])


def _maps(run: Run, reliefs: Reliefs) -> list[NDArray[np.uint8] | None]:
    """For a relief, all that the sea ever bares is land."""
    names = run.islands["map"]
    few = len(names) <= _MOST_COASTS
    files = {name: run.folder / native(name) for name in names.dropna() if few}
    read = {name: geography.read_map(file) for name, file in files.items() if file.exists()}
    maps = [read.get(name) for name in names]
    if any(grid is not None for grid in reliefs.grids):
        for number, lowest in enumerate(_coasts.lowest_shorelines(run)):
            if (grid := reliefs.grids[number]) is not None:
                ground = np.where(grid > lowest, geography.LAND, geography.WATER)
                maps[number] = ground.astype(np.uint8)
    return maps


def _spacing(points: Numbers) -> float:
    nearest = []
    for point in points[:: len(points) // 200 + 1]:
        gaps = np.hypot(*(points - point).T)
        nearest.append(gaps[gaps > 0].min(initial=np.inf))
    spacing = float(np.median(nearest))
    return spacing if np.isfinite(spacing) else 1.0


@dataclass(frozen=True)
class Mosaic:
    """The first islands in one picture, a pixel to a cell: in their places, or else on shelves."""

    corners: NDArray[Any]  # the row and column of each one's north-west cell
    size: NDArray[Any]
    labels: Numbers  # where the top of each one's name goes

    @classmethod
    def of(cls, run: Run, shapes: NDArray[Any]) -> Mosaic:
        corners, labels = _in_place(run, shapes) or _on_shelves(shapes)
        size = (corners + shapes).max(axis=0) + _GAP
        size[0] += size[0] // 30  # for the names under the last islands
        return cls(corners, size, labels)

    def join(self, pictures: list[NDArray[np.uint8]], wet: list[NDArray[Any]]) -> NDArray[np.uint8]:
        sea = np.full(self.size, geography.WATER, np.uint8)
        for picture, water, (row, column) in zip(pictures, wet, self.corners, strict=True):
            height, width = picture.shape
            # One island's water may lie over another's land.
            window = sea[row : row + height, column : column + width]
            np.copyto(window, picture, where=~water | (window == geography.WATER))
        return sea


def _in_place(run: Run, shapes: NDArray[Any]) -> tuple[NDArray[Any], Numbers] | None:
    if not geography.has_positions(run.islands) or len(run.islands) > _coasts.MOST_RELIEFS:
        return None
    layout = Layout.of(run)
    corners = (layout.in_cells(layout.centres[: len(shapes)]) - shapes / 2).round().astype(int)
    shift = _GAP - corners.min(axis=0)
    corners += shift
    if any(ground is None for ground in layout.maps) or corners.max() > _WIDEST:
        return None
    if layout.is_true:
        return corners, layout.in_cells(layout.points[: len(shapes)]) + shift
    return corners, corners + shapes * [1, 0.5]


def _on_shelves(shapes: NDArray[Any]) -> tuple[NDArray[Any], Numbers]:
    width = max(1.5 * np.sqrt((shapes + _GAP).prod(axis=1).sum()), shapes[:, 1].max() + 2 * _GAP)
    row, column, bottom, placed = _GAP, _GAP, 0, []
    for height, breadth in shapes:
        if column + breadth > width:
            row, column = bottom + _GAP, _GAP
        placed.append((row, column))
        column, bottom = column + breadth + _GAP, max(bottom, row + height)
    return np.array(placed), np.array(placed) + shapes * [1, 0.5]
