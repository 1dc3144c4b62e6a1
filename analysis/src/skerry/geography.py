"""Where a run's islands lie, and what their coasts look like."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry.errors import SkerryError

EARTH_RADIUS = 6371.0
LAND, WATER, ROCK = 0, 1, 2

_GRID_KEY = re.compile("ncols|nrows|nodata_value|[xy]llc|cellsize|d[xy]")
# A no-break space in Windows-1252 is all that a grid's rows can hold that UTF-8 cannot decode.
_PLAIN_NUMBERS = str.maketrans(",\u2212\ufffd\x1a", ".-  ")


def island_table(config: dict[str, Any], names: list[str]) -> pd.DataFrame:
    """Each island's position, if given, and its habitat and map or elevation as the run starts."""
    islands = config["islands"]
    dealt = cycle(islands.get("habitats") or [None])
    files = ("map", "elevation")
    rows = []
    for given in islands.get("table") or [{}] * len(names):
        habitat = given.get("habitat") or next(dealt)
        owners = (given, config["habitats"].get(habitat, {}), config["world"])
        owner = next((one for one in owners if one.keys() & files), given)
        place = {
            key: float(given[key])
            for key in ("lon", "lat", "x", "y", "mainland_distance")
            if key in given
        }
        rows.append(place | {"habitat": habitat} | {key: owner.get(key) for key in files})
    return pd.DataFrame(rows, index=pd.Index(names, name="island"))


def read_map(path: Path) -> NDArray[np.uint8]:
    """LAND, WATER or ROCK for each cell of a map that the program took, with north in row 0."""
    try:
        text = _map_text(path.read_bytes())
    except OSError as error:
        raise SkerryError(f"cannot read the map {path}: {error.strerror}") from error
    # Only comments hold anything but ASCII, and only these two characters end a line.
    lines = (line.rstrip(" \t\x1a") for line in re.split("[\r\n]", text))
    rows = [line for line in lines if line and not line.startswith("//")]
    if len({len(row) for row in rows}) != 1 or set("".join(rows)) - set(".~#"):
        raise SkerryError(f"{path} is not the map that the run read")
    cells = np.frombuffer("".join(rows).encode(), "S1").reshape(len(rows), -1)
    return np.select([cells == b"~", cells == b"#"], [WATER, ROCK], LAND).astype(np.uint8)


def read_header(opening: bytes) -> dict[str, float]:
    """From the first bytes of a grid that the program took. The last line may have been cut."""
    lines = list(_grid_lines(opening))[:-1]
    return {words[0]: float(words[-1]) for words in lines if words and _GRID_KEY.match(words[0])}


def _grid_lines(stored: bytes) -> Iterator[list[str]]:
    """A line at a time, since a word takes many times the memory of its number."""
    text = _map_text(stored).translate(_PLAIN_NUMBERS).lower()
    return (line.split() for line in re.split("[\r\n]", re.sub(r"\bna\b", "nan", text)))


def read_grid(path: Path) -> tuple[dict[str, float], NDArray[np.float32]]:
    """The header, by keys in lower case, and the metres or NaN of each cell; north is row 0."""
    try:
        lines = _grid_lines(path.read_bytes())
    except OSError as error:
        raise SkerryError(f"cannot read the grid {path}: {error.strerror}") from error
    header, rows = {}, []
    try:
        for words in lines:
            if words and _GRID_KEY.match(words[0]):
                header[words[0]] = float(words[-1])
            elif words and not words[0].startswith(("#", "//")):
                rows.append(np.array(words, float))
        heights = np.concatenate(rows)
        heights = heights.reshape(int(header["nrows"]), int(header["ncols"]))
    except (KeyError, ValueError, OverflowError) as error:
        raise SkerryError(f"{path} is not the grid that the run read") from error
    mark = header.get("nodata_value", -9999)
    missing = (abs(heights) > 1e30) | (abs(heights - mark) <= 1e-7 * abs(mark))
    return header, np.where(missing, np.nan, heights).astype(np.float32)


def _map_text(stored: bytes) -> str:
    """A run keeps a map's bytes as they came. Only in UTF-16 does the program allow a zero."""
    encoding = "utf-8"
    if b"\0" in stored:
        # A map has a dot and a grid has spaces or tabs, whose zeros lie on the high byte's side.
        pairs = np.frombuffer(stored, "<u2", len(stored) // 2)
        encoding = "utf-16-le" if np.isin(pairs, list(b". \t")).any() else "utf-16-be"
    return stored.decode(encoding, "replace").removeprefix("\ufeff")


def has_positions(islands: pd.DataFrame) -> bool:
    return "lon" in islands or "x" in islands


def positions(islands: pd.DataFrame, migration: dict[str, Any]) -> NDArray[np.float64]:
    """A point on a plane for each island: in km for lon and lat, else as given, else made up."""
    if "x" in islands:
        return islands[["x", "y"]].to_numpy(float)
    if "lon" in islands:
        lon = np.unwrap(np.radians(islands["lon"].to_numpy(float)))
        lat = np.radians(islands["lat"].to_numpy(float))
        east = (lon - lon.mean()) * np.cos(lat.mean())
        return np.asarray(EARTH_RADIUS * np.column_stack([east, lat - lat.mean()]))
    if migration["topology"] in ("grid", "torus"):
        row, column = np.divmod(np.arange(len(islands), dtype=float), migration["columns"])
        return np.column_stack([column, -row])
    return _arrangement(len(islands), migration["topology"])


def _arrangement(count: int, topology: str) -> NDArray[np.float64]:
    index = np.arange(count, dtype=float)
    if topology == "star" and count > 3:
        return np.vstack([[0, 0], _arrangement(count - 1, "ring")])
    if topology != "line" and 2 < count <= 60:
        angle = 2 * np.pi * index / count
        return np.column_stack([np.sin(angle), np.cos(angle)])
    columns = count if topology == "line" and count <= 12 else int(np.ceil(np.sqrt(count)))
    row, column = np.divmod(index, columns)
    # Winding to and fro keeps the neighbours in a line or a ring together.
    return np.column_stack([np.where(row % 2, columns - 1 - column, column), -row])


def route_ends(stats: xr.Dataset) -> list[NDArray[np.intp]]:
    """The numbers of the islands where the routes start, and of those where they end."""
    islands = stats.indexes["island"]
    return [
        islands.get_indexer(pd.Index(stats[name].values)) for name in ("route_from", "route_to")
    ]


def fitting_cell_size(points: NDArray[np.float64], maps: list[NDArray[np.uint8]]) -> float:
    """The largest of 1, 2 or 5 times a power of ten at which no two coasts overlap.

    A map has no scale of its own. Real coasts that nearly touch get their true one back this way.
    """
    sides = np.array([max(ground.shape) for ground in maps])
    gaps = abs(points - points[:, None]).max(axis=2)
    apart = gaps > 0
    if not apart.any():
        return 1.0
    safe = (2 * gaps / (sides + sides[:, None]))[apart].min()
    decade = 10.0 ** np.floor(np.log10(safe))
    sizes = decade * np.array([1, 2, 5, 10, 20, 50])
    fitting = (size for size in sizes[::-1] if size <= safe or not _overlap(points / size, maps))
    return float(next(fitting))


def _overlap(centres: NDArray[np.float64], maps: list[NDArray[np.uint8]]) -> bool:
    cells = []
    for (x, y), ground in zip(centres, maps, strict=True):
        row, column = np.nonzero(ground != WATER)
        height, width = ground.shape
        cells.append(column + round(x - width / 2) + 1j * (round(y + height / 2) - row))
    taken = np.concatenate(cells)
    return len(np.unique(taken)) < len(taken)
