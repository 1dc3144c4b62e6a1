"""Intervals over replicates."""

from __future__ import annotations

import numpy as np
import xarray as xr

from skerry.errors import SkerryError
from skerry.genetics import ratio


def interval(values: xr.DataArray, level: float = 0.95, over: str = "replicate") -> xr.Dataset:
    """The `mean` over replicates, with Student's confidence interval from `low` to `high`.

    NaN is skipped, and `count` says how many remained. One replicate gives no interval.
    """
    if not 0 < level < 1:
        raise SkerryError(f"level must lie between 0 and 1, not {level}")
    if over not in values.dims:
        raise SkerryError(f"the values have no dimension {over!r}")
    values = values.compute()
    count = values.count(over)
    mean = ratio(values.sum(over), count)
    error = ratio(ratio(((values - mean) ** 2).sum(over), count - 1), count) ** 0.5
    table = np.full(values.sizes[over] + 1, np.nan)
    for size in np.unique(count.values[count.values > 1]):
        table[size] = _student(size - 1, level)
    reach = error * count.copy(data=table[count.values])
    parts = {"mean": mean, "low": mean - reach, "high": mean + reach}
    parts = {name: part.assign_attrs(values.attrs) for name, part in parts.items()}
    return xr.Dataset(
        parts | {"count": count.assign_attrs(long_name="replicates", units="1")},
        attrs={"level": level},
    )


def _student(freedom: int, level: float) -> float:
    """The critical t. Put as sqrt(freedom) tan(angle), its density is a power of the cosine."""
    angles = np.linspace(0, min(np.pi / 2, 12 / np.sqrt(freedom)), 20_001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (freedom - 1)
    cumulative = np.concatenate([[0], np.cumsum(density)])
    return float(np.sqrt(freedom) * np.tan(np.interp(level * cumulative[-1], cumulative, angles)))
