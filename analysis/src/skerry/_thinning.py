"""Variables that a long run has in only some rows, as `output.thin` asks.

The file gives them a dimension of their own. Here they lie along `tick` like the rest, with NaN in
the other rows, and an attribute lists the ticks that have them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from skerry._lazy import Reader
from skerry.errors import NotRecordedError

DIMENSION, ROWS_DONE = "thinned_tick", "thinned_rows_done"
RECORDED = "recorded_ticks"

_Values = TypeVar("_Values", xr.Dataset, xr.DataArray)


def places(ticks: NDArray[np.int64], recorded: NDArray[np.int64]) -> NDArray[np.intp]:
    """For each tick, its row among those recorded, or -1."""
    return np.where(np.isin(ticks, recorded), np.searchsorted(recorded, ticks), -1)


def read_spread(read: Reader, rows: NDArray[np.intp], key: tuple[Any, ...]) -> NDArray[Any]:
    """What `read` would give if it had every row. `rows` is from `places`."""
    wanted = np.atleast_1d(rows[key[0]])
    stored = wanted[wanted >= 0]
    first, end = (stored[0], stored[-1] + 1) if len(stored) else (0, 0)
    if end - first == len(stored) or any(isinstance(part, np.ndarray) for part in key[1:]):
        found = read((slice(first, end), *key[1:]))[stored - first]
    else:
        found = read((stored, *key[1:]))
    values = np.full((len(wanted), *found.shape[1:]), np.nan)
    values[wanted >= 0] = found
    return values if np.ndim(rows[key[0]]) else values[0]


def united(variables: Iterable[xr.DataArray]) -> dict[str, Any]:
    """The attribute that lists the ticks which any of these has."""
    ticks = [values.attrs.get(RECORDED, values["tick"].values) for values in variables]
    return {RECORDED: np.unique(np.concatenate(ticks))}


def rows_with(values: _Values, variable: xr.DataArray) -> _Values:
    """The rows in which a variable was recorded."""
    recorded = variable.attrs.get(RECORDED)
    if recorded is None or "tick" not in values.coords or values["tick"].size == 0:
        return values
    ticks = np.atleast_1d(values["tick"].values)
    kept = np.isin(ticks, recorded)
    if not kept.any():
        span = f"at tick {ticks[0]}" if len(ticks) == 1 else "in any of these rows"
        message = f"{variable.name} was not recorded {span}, because of output.thin"
        if len(recorded):
            message += f"; the nearest is at {recorded[abs(recorded - ticks[-1]).argmin()]}"
        raise NotRecordedError(message)
    return values if kept.all() else values.isel(tick=kept)
