"""Creatures and cells, from a snapshot's file or from the engine's table of the same arrays."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from skerry import _hdf5
from skerry.creatures import named

_NUMBERS = ("x", "y", "age", "energy", "generation")

Named = Mapping[str, Any]


def count_creatures(path: Path) -> int:
    with _hdf5.opened(path) as file:
        return len(file["id"])


def trait_names(path: Path) -> list[str]:
    with _hdf5.opened(path) as file:
        return _hdf5.names(file, "trait")


def read_creatures(path: Path, first_islands: int | None = None) -> pd.DataFrame:
    """Those of all islands, or of the first few."""
    with _hdf5.opened(path) as file:
        count = None if first_islands is None else bisect_left(file["island"], first_islands)
        return creature_table(file, _hdf5.attributes(file), count)


def read_cells(path: Path, islands: Iterable[int]) -> list[xr.Dataset]:
    with _hdf5.opened(path) as file:
        return cell_grids(file, _hdf5.attributes(file), islands)


def names(attrs: Named, what: str) -> list[str]:
    return list(json.loads(attrs[f"{what}_names"]))


def creature_table(arrays: Named, attrs: Named, count: int | None = None) -> pd.DataFrame:
    """The first `count` creatures, or all."""
    islands = names(attrs, "island")
    columns = {
        "species": named(arrays["species"][:count], names(attrs, "species")),
        "island": named(arrays["island"][:count], islands),
        "birth_island": named(arrays["birth_island"][:count], islands),
    }
    columns |= {name: arrays[name][:count] for name in (*_NUMBERS, *names(attrs, "trait"))}
    if "taxon" in arrays:
        columns["taxon"] = arrays["taxon"][:count]
    shares = zip(names(attrs, "label"), arrays["ancestry"][:count].T, strict=True)
    columns |= {f"ancestry_{label}": share for label, share in shares}
    return pd.DataFrame(columns, index=pd.Index(arrays["id"][:count], name="id"))


def cell_grids(arrays: Named, attrs: Named, islands: Iterable[int]) -> list[xr.Dataset]:
    """For each island, `terrain` (0 land, 1 water, 2 rock), `plant` (its number, or -1) and, if any
    island has one, `elevation` (metres with uplift, or NaN) with the level of the sea. A run with
    niches also has `niche` (the plant's value, or NaN), and one with cues has `cues` (a bit for
    each that is on, in the order of their names)."""
    shapes = np.column_stack([arrays["height"][()], arrays["width"][()]]).astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(shapes.prod(axis=1))])
    levels = {name: arrays[name][()] for name in ("sea_level", "uplift") if name in arrays}
    return [
        xr.Dataset(
            {
                name: (("y", "x"), arrays[name][starts[i] : starts[i + 1]].reshape(shapes[i]))
                for name in ("terrain", "plant", "elevation", "niche", "cues")
                if name in arrays
            },
            attrs={"tick": attrs["tick"], "plants": names(attrs, "plant")}
            | {name: float(values[i]) for name, values in levels.items()},
        )
        for i in islands
    ]
