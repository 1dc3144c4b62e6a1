"""Many runs' statistics as one lazy Dataset.

Runs may differ in their rows, islands, routes or species, so each dimension holds all the labels
that any run has, and whatever a run lacks is NaN.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry import _ending, _thinning
from skerry._lazy import lazy_variable
from skerry._stats import ROUTE_ENDS

Place = tuple[int, ...]


@dataclass(frozen=True)
class _Member:
    stats: xr.Dataset
    # For each dimension, where each of the sweep's labels lies in this run, or -1.
    places: dict[str, NDArray[np.intp]]


def stack(runs: dict[Place, xr.Dataset], levels: dict[str, list[Any]]) -> xr.Dataset:
    coords: dict[str, Any] = {name: (name, values) for name, values in levels.items()}
    if not runs:
        return xr.Dataset(coords=coords | {"tick": np.zeros(0, int)})
    own = {place: _labels(stats) for place, stats in runs.items()}
    labels = _unite(list(own.values()))
    members = {
        place: _Member(
            runs[place], {dim: own[place][dim].get_indexer(labels[dim]) for dim in labels}
        )
        for place in runs
    }
    sizes = {name: len(values) for name, values in (levels | labels).items()}
    variables = {}
    for name in dict.fromkeys(name for stats in runs.values() for name in stats.data_vars):
        holders = [stats.variables[name] for stats in runs.values() if name in stats.variables]
        dims = [*levels, *map(str, holders[0].dims)]
        shape = [sizes[dim] for dim in dims]
        read = partial(_read, members, str(name), shape, len(levels))
        attrs = _shared_attrs(holders)
        if any(_thinning.RECORDED in holder.attrs for holder in holders):
            attrs |= _thinning.united(stats[name] for stats in runs.values() if name in stats)
        variables[name] = lazy_variable(dims, shape, np.dtype(float), read, attrs)
    for name in ("marker_count", "clonal"):
        dims = [*levels, "species"]
        shape = [sizes[dim] for dim in dims]
        coords[name] = (dims, _read(members, name, shape, len(levels), (slice(None),) * len(dims)))
    stacked = xr.Dataset(variables, coords | _coordinates(labels, next(iter(runs.values()))))
    # Runs that branch at different ticks can leave a gap that no selection made.
    stacked["tick"].attrs["every"] = np.diff(labels["tick"]).max(initial=1)
    _ending.mark(stacked, (ending for stats in runs.values() for ending in _ending.marked(stats)))
    return stacked


def _labels(stats: xr.Dataset) -> dict[str, pd.Index[Any]]:
    ends: list[Any] = [
        stats.variables[name].values if name in stats.coords else [] for name in ROUTE_ENDS
    ]
    indexes = {str(dim): index for dim, index in stats.indexes.items()}
    return indexes | {"route": pd.Index(list(zip(*ends, strict=True)), tupleize_cols=False)}


def _unite(runs: list[dict[str, pd.Index[Any]]]) -> dict[str, pd.Index[Any]]:
    united = dict(runs[0])
    for run in runs[1:]:
        for dim, labels in run.items():
            if not labels.equals(united[dim]):
                united[dim] = united[dim].append(labels).unique()
    return united | {"tick": united["tick"].sort_values()}


def _coordinates(labels: dict[str, pd.Index[Any]], example: xr.Dataset) -> dict[str, Any]:
    coords: dict[str, Any] = {
        dim: (dim, np.array(index.tolist(), int if dim == "tick" else None), example[dim].attrs)
        for dim, index in labels.items()
        if dim != "route"
    }
    for end, name in enumerate(ROUTE_ENDS):
        coords[name] = ("route", np.array([route[end] for route in labels["route"]], str))
    return coords | {"route": np.arange(len(labels["route"]))}


def _shared_attrs(holders: list[xr.Variable]) -> dict[Any, Any]:
    """A histogram's edges hold for the sweep only if every run has the same."""
    return {
        name: value
        for name, value in holders[0].attrs.items()
        if isinstance(value, str)
        or all(np.array_equal(value, h.attrs.get(name, ())) for h in holders)
    }


def _read(
    members: dict[Place, _Member], name: str, shape: list[int], outer: int, key: tuple[Any, ...]
) -> NDArray[Any]:
    chosen = [np.arange(size)[part] for size, part in zip(shape, key, strict=True)]
    wanted = [np.atleast_1d(indices) for indices in chosen]
    values = np.full([len(indices) for indices in wanted], np.nan)
    for slot in product(*(range(len(indices)) for indices in wanted[:outer])):
        member = members.get(tuple(int(wanted[axis][i]) for axis, i in enumerate(slot)))
        if member and name in member.stats.variables:
            _fill(values[slot], member, name, wanted[outer:])
    return values.reshape([len(indices) for indices in chosen if np.ndim(indices)])


def _fill(values: NDArray[Any], member: _Member, name: str, wanted: list[NDArray[Any]]) -> None:
    variable = member.stats.variables[name]
    places = [member.places[str(dim)][i] for dim, i in zip(variable.dims, wanted, strict=True)]
    present = [part[part >= 0] for part in places]
    if all(map(len, present)):
        box = variable[tuple(slice(part.min(), part.max() + 1) for part in present)].values
        values[np.ix_(*(part >= 0 for part in places))] = box[
            np.ix_(*(part - part.min() for part in present))
        ]


def setting_configs(members: dict[Place, xr.Dataset]) -> list[str]:
    """The config of one replicate of each setting."""
    return list({place[:-1]: stats.attrs["config"] for place, stats in members.items()}.values())
