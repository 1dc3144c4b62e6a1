"""A measure between every two islands, which grows as the square of their number."""

from __future__ import annotations

import os
from collections.abc import Callable

import numpy as np
import xarray as xr

from skerry._select import variable
from skerry.errors import SkerryError

_PAIRS_AT_ONCE = 4_000_000

# What a measure needs to know of each island.
Parts = tuple[xr.DataArray, ...]


def all_pairs(
    stats: xr.Dataset,
    summarise: Callable[[xr.Dataset], Parts],
    compare: Callable[[Parts, Parts], xr.DataArray],
) -> xr.DataArray:
    """A matrix of `island` by `other`, made in strips so that only the result is held whole."""
    count = stats.sizes["island"]
    each = variable(stats, "population").size
    _check_room(count, 8 * each * count)
    parts = summarise(stats)
    others = tuple(part.rename(island="other") for part in parts)

    def strip(rows: slice) -> xr.DataArray:
        values = compare(tuple(part.isel(island=rows) for part in parts), others)
        itself = (values["island"] == values["other"]) & np.isfinite(values)
        return values.where(~itself, 0).transpose(..., "island", "other")

    step = max(1, _PAIRS_AT_ONCE // max(1, each))
    top = strip(slice(step))
    if count <= step:
        return top
    matrix = np.empty((*top.shape[:-2], count, count))
    matrix[..., :step, :] = top
    for first in range(step, count, step):
        matrix[..., first : first + step, :] = strip(slice(first, first + step))
    coords = dict(top.drop_vars("island").coords) | {"island": stats["island"].variable}
    return xr.DataArray(matrix, coords, top.dims)


def _check_room(islands: int, size: int) -> None:
    if not hasattr(os, "sysconf"):
        return
    if size > (memory := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) / 2:
        raise SkerryError(
            f"all pairs of {islands:,} islands take {size / 1e9:,.1f} GB, which is over half of "
            f"this machine's {memory / 1e9:,.1f} GB; choose fewer, as in "
            f"stats.isel(island=slice(None, None, {islands // 1000 + 1}))"
        )
