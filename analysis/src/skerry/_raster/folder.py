"""Writes the grids, the tables and the config: all of them or none, and over nothing."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skerry._raster.cut import Islands
from skerry._raster.formats import Heights
from skerry._raster.relief import Relief
from skerry.errors import SkerryError

CONFIG, PICTURE, ISLANDS, ROUTES = "config.json", "map.png", "islands.csv", "routes.csv"
FIXED_NAMES = (CONFIG, PICTURE, ISLANDS, ROUTES)
_NO_DATA = "-32768"


def check_free(out: Path, names: Iterable[str]) -> None:
    if os.path.lexists(out) and not out.is_dir():
        raise SkerryError(f"{out} is a file, but --out needs a folder")
    for name in names:
        if os.path.lexists(out / name):
            raise SkerryError(
                f"{out / name} is in the way, so nothing was written; choose another --out"
            )


def write(
    out: Path,
    relief: Relief,
    islands: Islands,
    table: pd.DataFrame,
    routes: pd.DataFrame,
    picture: bytes,
) -> None:
    check_free(out, [*FIXED_NAMES, *table["elevation"]])
    grids = ((name, _grid(relief, islands, i)) for i, name in enumerate(table["elevation"]))
    # The config is last, so a folder that has one is whole.
    rest = {
        ISLANDS: _csv(table.drop(columns=["cells", "row", "column"]), "mainland_distance"),
        ROUTES: _csv(_both_ways(routes, table["name"]), "distance"),
        PICTURE: picture,
        CONFIG: (json.dumps(_config(islands, routes), indent=2) + "\n").encode(),
    }
    out.mkdir(parents=True, exist_ok=True)
    written: list[Path] = []
    try:
        for name, parts in chain(grids, ((name, [whole]) for name, whole in rest.items())):
            with (out / name).open("xb") as file:
                written.append(out / name)
                file.writelines(parts)
    except BaseException as error:
        for path in written:
            path.unlink()
        if isinstance(error, OSError):
            error.filename = str(out / name)
        raise


def _grid(relief: Relief, islands: Islands, index: int) -> Iterator[bytes]:
    """An ESRI ASCII grid of one island's cells, which says where it lay in the raster."""
    rows, columns = window = islands.windows[index]
    heights = np.where(islands.owners[window] == index + 1, relief.heights[window], np.nan)
    east, _, west, _, south, north = relief.transform[:6]
    is_square = np.isclose(east, -south, rtol=1e-6, atol=0)
    header = {
        "ncols": heights.shape[1],
        "nrows": heights.shape[0],
        "xllcorner": west + east * columns.start,
        "yllcorner": north + south * rows.stop,
        **({"cellsize": east} if is_square else {"dx": east, "dy": -south}),
        "NODATA_value": int(_NO_DATA),
    }
    yield "".join(f"{key} {value:.12g}\n" for key, value in header.items()).encode()
    yield from _rows(heights + np.float32(0))  # which makes -0 plain 0


def _rows(heights: Heights) -> Iterator[bytes]:
    known = ~np.isnan(heights)
    values = heights[known]
    # Nine digits keep every bit, and seven are enough for whole centimetres.
    is_round = np.array_equal(values.astype(float).round(2).astype(np.float32), values)
    # Both forms have one width, so that a row's forms can be joined as bytes.
    forms = np.array([f"{_NO_DATA} ", "%1.07g " if is_round else "%1.09g "], "S7")
    for row, has_data in zip(heights, known, strict=True):
        line = forms[has_data.view(np.uint8)].tobytes()[:-1] + b"\n"
        yield line % tuple(row[has_data].tolist())


def _both_ways(routes: pd.DataFrame, names: pd.Series[Any]) -> pd.DataFrame:
    back = routes.rename(columns={"from": "to", "to": "from"})
    rows = pd.concat([routes, back]).sort_values(["from", "to"])
    return rows.assign(**{end: names.to_numpy()[rows[end]] for end in ("from", "to")})


def _csv(table: pd.DataFrame, distance: str) -> bytes:
    if distance in table:
        table = table.assign(**{distance: table[distance].map("{:.4g}".format).astype(float)})
    # Bare, a name that starts with # would make its row a comment.
    text = table.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    return text.encode(errors="surrogateescape")


def _config(islands: Islands, routes: pd.DataFrame) -> dict[str, Any]:
    config: dict[str, Any] = {
        "version": 2,
        "ticks": 2000,
        "islands": {"table": ISLANDS},
        "world": {"edges": "sea", "sea_level": islands.level},
        "species": {
            "grazer": {"kind": "blocks"} | ({"mainland": {}} if islands.has_mainland else {})
        },
    }
    if routes.empty:
        return config
    nearest = routes.melt("distance", ["from", "to"]).groupby("value")["distance"].min()
    longest = routes["distance"].max()
    config["migration"] = {
        "file": ROUTES,
        "values": "distances",
        # No route is closed, and no weight is so small that it rounds to nothing.
        "distance_scale": float(f"{max(nearest.mean(), longest / 100):.2g}"),
        "max_distance": float(f"{longest * 1.1:.2g}"),
        "hazard": 0.01,
    }
    if routes["saddle"].notna().any():
        config["migration"]["bridge_rate"] = 0.05
    return config
