"""Taking what a measure or a plot needs from runs, simulations, sweeps or their statistics."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any, Protocol

import numpy as np
import xarray as xr

from skerry import _comparison, _ending, _thinning
from skerry.errors import NotRecordedError, SkerryError

_VALUES_AT_ONCE = 4_000_000
_OF_A_RUN = ("tick", "island", "species", "route")  # a sweep's own dimensions come before these


class _HasStats(Protocol):
    @property
    def stats(self) -> xr.Dataset: ...


Results = _HasStats | xr.Dataset | Mapping[Any, _HasStats | Sequence[_HasStats]]


def stats_of(results: Results) -> xr.Dataset:
    if isinstance(results, xr.Dataset):
        return results
    if isinstance(results, Mapping):
        return _comparison.Comparison(results).stats
    if not hasattr(results, "stats"):
        raise SkerryError(
            "this needs a run, a simulation, a sweep, a dict of runs, or their stats, "
            f"not {type(results).__name__}"
        )
    return results.stats


def measured(results: Results) -> xr.Dataset:
    """The statistics for a measure, with a warning if their end is not that of the run."""
    stats = stats_of(results)
    _ending.warn(stats)
    return stats


def spanning(results: Results, dim: str) -> xr.Dataset:
    stats = stats_of(results)
    if dim not in stats.dims:
        raise SkerryError(f"this needs the dimension {dim}; select a list or a slice of it")
    return stats


def unbroken(results: Results) -> xr.Dataset:
    """Rows whose counts cover all the time between them, as a rate needs."""
    stats = spanning(results, "tick")
    gaps = np.diff(stats["tick"].values)
    if ((gaps <= 0) | (gaps > stats["tick"].attrs.get("every", np.inf))).any():
        raise SkerryError("this needs consecutive rows: a count covers only the ticks of its row")
    return stats


def with_islands(values: xr.DataArray) -> xr.DataArray:
    """Gives back the dimension that choosing one island takes away."""
    return values if "island" in values.dims else values.expand_dims("island")


def only(values: xr.DataArray, *dims: str) -> xr.DataArray:
    """The values along `dims`, if there is nothing else to choose."""
    others = [str(dim) for dim in values.dims if dim not in dims]
    if several := [dim for dim in others if values.sizes[dim] != 1]:
        raise SkerryError(f"choose one {' and one '.join(several)} first, with sel or isel")
    return values.squeeze(others)


def variable(results: Results, name: str) -> xr.DataArray:
    stats = stats_of(results)
    if name not in stats:
        raise NotRecordedError(f"the statistics have no {name}; is it listed in output.omit?")
    return stats[name]


def recorded(results: Results, *names: str) -> xr.Dataset:
    """The rows that have these variables, which in a long run may be thinned."""
    stats = stats_of(results)
    for name in names:
        stats = _thinning.rows_with(stats, variable(stats, name))
    return stats


def find(name: str | int, names: Sequence[str], what: str) -> int:
    """The place of something that is given by name or by number."""
    if name in names:
        return names.index(str(name))
    if not isinstance(name, str) and 0 <= name < len(names):
        return int(name)
    known = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    raise SkerryError(f"there is no {what} {name!r}; there are: {known}")


def one_species(results: Results, species: str | None) -> xr.Dataset:
    stats = stats_of(results)
    if "species" not in stats.dims:
        return stats
    names = stats["species"].values.tolist()
    if species is None and len(names) > 1:
        raise SkerryError(f"choose one with species=; there are: {', '.join(names)}")
    return stats.isel(species=find(0 if species is None else species, names, "species"))


def with_rows(results: Results) -> xr.Dataset:
    stats = stats_of(results)
    if stats.sizes.get("tick") == 0:
        raise NotRecordedError("no row of statistics is complete yet")
    return stats


def at_tick(results: Results, tick: int | None, *names: str) -> xr.Dataset:
    """One row with these variables; by default the last, which should be the run's end."""
    stats = with_rows(results)
    if "tick" not in stats.dims:
        return recorded(measured(stats), *names)
    if tick is None:
        measured(stats.isel(tick=-1))
        return recorded(stats, *names).isel(tick=-1)
    ticks = stats["tick"].values
    if tick not in ticks:
        nearest = ticks[abs(ticks - tick).argmin()]
        raise NotRecordedError(f"there is no row at tick {tick}; the nearest is at {nearest}")
    return recorded(stats.sel(tick=tick), *names)


def blocks(stats: xr.Dataset, largest: str, most: int) -> list[xr.Dataset]:
    """The rows in parts, each small enough that `largest` can be loaded."""
    rows = stats.sizes.get("tick", 0)
    size = variable(stats, largest).size
    if rows == 0 or size <= most:
        return [stats]
    step = max(1, rows * most // size)
    return [stats.isel(tick=slice(first, first + step)) for first in range(0, rows, step)]


def by_blocks(
    stats: xr.Dataset,
    largest: str,
    compute: Callable[[xr.Dataset], xr.DataArray],
    together: Sequence[str] = (),
) -> xr.DataArray:
    """Computes a block of rows at a time; in a sweep with large rows, also a setting at a time.

    The dimensions in `together` are not split, except for `tick`.
    """
    values = variable(stats, largest)
    settings = takewhile(lambda dim: dim not in _OF_A_RUN, values.dims)
    dim = next((d for d in settings if values.sizes[d] > 1 and d not in together), None)
    if dim is not None and values.size > _VALUES_AT_ONCE * stats.sizes.get("tick", 1):
        levels = (stats.isel({dim: slice(i, i + 1)}) for i in range(values.sizes[dim]))
        parts = [by_blocks(level, largest, compute, together) for level in levels]
    else:
        dim, parts = "tick", [compute(block) for block in blocks(stats, largest, _VALUES_AT_ONCE)]
    if len(parts) == 1:
        return parts[0]
    return xr.concat(parts, dim, coords="minimal", compat="override", join="exact")


def thinned(stats: xr.Dataset) -> xr.Dataset:
    """Evenly spread rows, with the first and last, few enough to hold a value for each island."""
    rows, most = stats.sizes["tick"], max(20, _VALUES_AT_ONCE // stats.sizes["island"])
    if rows <= most:
        return stats
    return stats.isel(tick=np.linspace(0, rows - 1, most).round().astype(int))


def trait_names(results: Results) -> list[str]:
    """The heritable traits, without the measures of a life that are summarised like them."""
    names = [
        str(name)[: -len("_mean")] for name in stats_of(results) if str(name).endswith("_mean")
    ]
    return [name for name in names if name not in ("age", "generation", "parent_age")]


def trait_variable(results: Results, trait: str, part: str) -> xr.DataArray:
    stats = stats_of(results)
    if not any(f"{trait}_{other}" in stats for other in ("mean", "var", "hist")):
        known = ", ".join(trait_names(stats))
        raise NotRecordedError(f"there is no trait {trait!r}; there are: {known}")
    return variable(stats, f"{trait}_{part}")
