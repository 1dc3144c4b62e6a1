"""Each island's name, position and size."""

from __future__ import annotations

import numpy as np
import pandas as pd

from skerry._raster.cut import Islands
from skerry._raster.relief import Relief
from skerry._raster.routes import coast_points, gaps
from skerry.errors import SkerryError

Name = tuple[str, float, float]  # with a position on its island, or near it


def island_table(relief: Relief, islands: Islands, names: list[Name]) -> pd.DataFrame:
    """The columns of `islands.table`; `cells` of land; and the middle, as `row` and `column`."""
    middles, cells = [], []
    for number, window in enumerate(islands.windows, 1):
        own = islands.owners[window] == number
        core = own & islands.cores[window]
        middles.append(
            [
                part.start + np.average(np.arange(len(counts)), weights=counts)
                for part, counts in zip(window, (core.sum(axis=1), core.sum(axis=0)), strict=True)
            ]
        )
        cells.append(np.count_nonzero(own & (relief.heights[window] > np.float32(islands.level))))
    rows, columns = np.array(middles).T
    xs = np.asarray(np.interp(columns, np.arange(len(relief.xs)), relief.xs))
    ys = np.asarray(np.interp(rows, np.arange(len(relief.ys)), relief.ys))
    stems = [f"{'island' if i < islands.standing else 'bank'}_{i}" for i in range(islands.count)]
    table = pd.DataFrame({"name": _named(relief, islands, stems, names)})
    east, north = ("lon", "lat") if relief.crs else ("x", "y")
    table[east], table[north] = np.round(relief.positions(xs, ys), 5)
    table["elevation"] = [f"{stem}.asc" for stem in stems]
    if islands.has_mainland:
        *coasts, shore = coast_points(relief, islands)
        table["mainland_distance"] = gaps(relief, shore, coasts)
    return table.assign(cells=cells, row=rows, column=columns)


def _named(relief: Relief, islands: Islands, defaults: list[str], names: list[Name]) -> list[str]:
    chosen = list(defaults)
    coasts = coast_points(relief, islands)[: islands.count] if names else []
    for name, east, north in names:
        point = relief.in_space(np.array([east]), np.array([north]))
        distances = gaps(relief, point, coasts)
        number = int(distances.argmin())
        if distances[number] > np.hypot(*np.multiply(relief.heights.shape, relief.cell_size[::-1])):
            raise SkerryError(f"--name {name} is at {east:g} {north:g}, far from every island")
        if chosen[number] != defaults[number]:
            raise SkerryError(f"--name {chosen[number]} and --name {name} are the same island")
        if name in chosen:
            raise SkerryError(f"--name {name} would be the name of two islands")
        chosen[number] = name
    return chosen
