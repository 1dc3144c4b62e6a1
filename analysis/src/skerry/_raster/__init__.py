"""The `geography` command: from a relief map to a folder of islands, routes and a config.

Only this package imports rasterio, netCDF4 and scikit-image, which are an extra.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from skerry._display import counted
from skerry._raster import folder, picture
from skerry._raster.cut import cut
from skerry._raster.formats import opened
from skerry._raster.relief import Box, read, resampled
from skerry._raster.routes import find_routes
from skerry._raster.table import Name, island_table
from skerry.errors import SkerryError, SkerryWarning, warn

GLACIAL_SEA = -130.0


@dataclass(frozen=True)
class Options:
    lowest: float | None = None
    box: Box | None = None
    cell: float | None = None
    mainland: bool = False
    smallest: int = 1
    feet: bool = False
    variable: str | None = None
    names: list[Name] = field(default_factory=list)


def convert(raster: Path, out: Path, options: Options) -> str:
    """Fills `out`, and says what was found."""
    folder.check_free(out, folder.FIXED_NAMES)
    try:
        with opened(raster, options.variable) as source:
            relief = read(source, options.box, options.cell, options.feet)
        if options.cell and source.has_scale(options.box):
            relief = resampled(relief, options.cell)
        lowest = GLACIAL_SEA if options.lowest is None else options.lowest
        if lowest < 0 and not relief.has_depths:
            if options.lowest is not None:
                warn(f"{raster} has no depths, so a falling sea will bare no land", SkerryWarning)
            lowest = 0
        islands = cut(relief, lowest, options.smallest, options.mainland)
        table = island_table(relief, islands, options.names)
    except SkerryError as error:
        raise SkerryError(f"{raster}: {error}") from error
    routes = find_routes(relief, islands)
    drawn = picture.draw(relief, islands, table, routes, raster.name)
    folder.write(out, relief, islands, table, routes, drawn)
    rows, columns = relief.heights.shape
    east, north = relief.cell_size
    lines = [
        f"Read {columns:,} x {rows:,} cells of {east:.3g} x {north:.3g} km, {relief.frame}.",
        *relief.remarks,
        f"Found {counted(islands.standing, 'island')}, with {table['cells'].sum():,} cells of land"
        f"{' beside the mainland' * options.mainland}.",
    ]
    if banks := len(table) - islands.standing:
        lines.append(f"A sea at {lowest:g} m also bares {counted(banks, 'separate bank')}.")
    if islands.cut_off and not options.mainland:
        lines.append("Some land runs off the edge; --mainland would make it the mainland.")
    bridges = int(np.isfinite(routes["saddle"]).sum())
    if len(routes):
        lines.append(
            f"Routes join {counted(len(routes), 'pair')} of islands"
            + (f", and {bridges:,} can become land bridges." if lowest < 0 else ".")
        )
    return "\n".join([*lines, f"Wrote {out / folder.CONFIG}; {out / folder.PICTURE} shows it."])
