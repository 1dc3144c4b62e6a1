"""Reading snapshots."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from skerry import _hdf5
from skerry.creatures import named

_NUMBERS = ("x", "y", "age", "energy", "generation")


def count_creatures(path: Path) -> int:
    with _hdf5.opened(path) as file:
        return len(file["id"])


def read_creatures(path: Path, first_islands: int | None = None) -> pd.DataFrame:
    """Those of all islands, or of the first few."""
    with _hdf5.opened(path) as file:
        islands = _hdf5.names(file, "island")
        rows = slice(None if first_islands is None else bisect_left(file["island"], first_islands))
        columns = {
            "species": named(file["species"][rows], _hdf5.names(file, "species")),
            "island": named(file["island"][rows], islands),
            "birth_island": named(file["birth_island"][rows], islands),
        }
        columns |= {name: file[name][rows] for name in (*_NUMBERS, *_hdf5.names(file, "trait"))}
        shares = zip(_hdf5.names(file, "label"), file["ancestry"][rows].T, strict=True)
        columns |= {f"ancestry_{label}": share for label, share in shares}
        return pd.DataFrame(columns, index=pd.Index(file["id"][rows], name="id"))


def read_cells(path: Path, islands: Iterable[int]) -> list[xr.Dataset]:
    """For each island, `terrain` (0 land, 1 water, 2 rock) and `plant` (its number, or -1)."""
    with _hdf5.opened(path) as file:
        shapes = np.column_stack([file["height"][()], file["width"][()]]).astype(np.int64)
        starts = np.concatenate([[0], np.cumsum(shapes.prod(axis=1))])
        attrs = {"tick": _hdf5.attribute(file, "tick"), "plants": _hdf5.names(file, "plant")}
        return [
            xr.Dataset(
                {
                    name: (("y", "x"), file[name][starts[i] : starts[i + 1]].reshape(shapes[i]))
                    for name in ("terrain", "plant")
                },
                attrs=attrs,
            )
            for i in islands
        ]
