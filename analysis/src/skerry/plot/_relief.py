"""Pictures of heights: hills in sunlight, and pale shallows."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from skerry.plot._layout import Layout

_MOST_PIXELS = 2000
SHELF = 150  # metres of water, through which the bottom shows
_SHALLOWS = "#a9d6e0"


def light(heights: NDArray[Any], sea_level: float) -> NDArray[np.float64]:
    """From 0 to 1, and 0.5 on the flat, with the sun in the north-west.

    A cell has no size, so slopes count against the steepest of the land.
    """
    ground = np.pad(np.fmax(heights.astype(float), sea_level), 1, "edge")
    facing = ground[2:, 1:-1] + ground[1:-1, 2:] - ground[:-2, 1:-1] - ground[1:-1, :-2]
    slopes = abs(facing[heights > sea_level])
    steep = np.quantile(slopes, 0.9) if slopes.size else 0
    return np.asarray(0.5 + 0.5 * np.tanh(facing / (steep or 1)))


def lit(colours: NDArray[Any], brightness: NDArray[Any]) -> NDArray[np.float64]:
    """The flat keeps its colour."""
    return np.asarray(np.clip(colours * (0.7 + 0.6 * brightness[..., None]), 0, 1))


def shaded(above: NDArray[Any], colours: NDArray[Any]) -> NDArray[np.float64]:
    """Red, green, blue and alpha, for heights above the sea and the colours of their islands."""
    land = above > 0
    rgb = np.where(land[..., None], lit(colours, light(above, 0)), to_rgb(_SHALLOWS))
    return np.dstack([rgb, np.where(land, 1, 0.8 * np.nan_to_num(1 + above / SHELF).clip(0, 1))])


def together(
    layout: Layout, shorelines: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.int32], tuple[float, float, float, float]]:
    """All reliefs on one grid: heights above their seas, each cell's island, and its extent."""
    grids = {number: grid for number, grid in enumerate(layout.reliefs) if grid is not None}
    shapes = np.array([grid.shape for grid in grids.values()])
    corners = (layout.in_cells(layout.centres[list(grids)]) - shapes / 2).round().astype(int)
    span = (corners + shapes).max(axis=0) - corners.min(axis=0)
    step = int(span.max() // _MOST_PIXELS + 1)
    # A margin of sea closes the coasts.
    origin = corners.min(axis=0) - step
    above = np.full(span // step + 3, np.nan, np.float32)
    owners = np.zeros(above.shape, np.int32)
    for (number, grid), (row, column) in zip(
        grids.items(), (corners - origin) // step, strict=True
    ):
        part = grid[::step, ::step] - shorelines[number]
        window = np.s_[row : row + part.shape[0], column : column + part.shape[1]]
        higher = ~np.isnan(part) & ~(above[window] > part)
        above[window][higher], owners[window][higher] = part[higher], number
    (north, west), (south, east) = origin, origin + step * np.array(above.shape)
    width, height = layout.cell
    return above, owners, (west * width, east * width, -south * height, -north * height)
