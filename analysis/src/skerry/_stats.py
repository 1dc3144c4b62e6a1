"""stats.h5 as a lazy, labelled Dataset."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from skerry import _hdf5
from skerry._lazy import lazy_variable
from skerry.errors import SkerryError

_NAMED_DIMENSIONS = ("island", "species", "plant", "label")
_ROUTE_ENDS = ("route_from", "route_to")


@dataclass(frozen=True)
class _Source:
    """The rows that were complete at opening. No file stays open, so nothing can go stale."""

    path: Path
    rows: int
    config: str

    def read(self, name: str, key: tuple[Any, ...]) -> NDArray[Any]:
        with _hdf5.opened(self.path) as file:
            values: NDArray[Any] = file[name][key]
            # Asked afterwards, because a resume may lower rows_done while we read.
            if int(file["rows_done"][()]) < self.rows or not self._is_same_run(file):
                raise SkerryError(
                    f"{self.path.parent} was rewound or replaced after it was opened; open it again"
                )
            return values

    def _is_same_run(self, file: h5py.File) -> bool:
        config = _hdf5.attribute(file, "config")
        if config == self.config:
            return True
        # A resume may move the end.
        return bool(json.loads(config) | {"ticks": 0} == json.loads(self.config) | {"ticks": 0})


def open_stats(path: Path) -> xr.Dataset:
    with _hdf5.opened(path) as file:
        if "rows_done" not in file:
            raise SkerryError(f"{path} does not hold a run's statistics")
        attrs = _hdf5.attributes(file)
        source = _Source(path.resolve(), int(file["rows_done"][()]), attrs["config"])
        datasets = dict(file.items())
        scales = {data.id: name for name, data in datasets.items() if data.is_scale}
        coords = _coordinates(datasets, list(scales.values()), attrs, source.rows)
        variables = {
            name: _variable(source, name, data, [scales[axis[0].id] for axis in data.dims])
            for name, data in datasets.items()
            if name not in coords and name != "rows_done"
        }
    return xr.Dataset(variables, coords | _species_facts(attrs), attrs)


def _variable(source: _Source, name: str, data: h5py.Dataset, dims: list[str]) -> xr.Variable:
    shape = [source.rows, *data.shape[1:]]
    read = partial(source.read, name)
    return lazy_variable(dims, shape, data.dtype, read, _hdf5.attributes(data))


def _names(attrs: dict[str, Any], dimension: str) -> NDArray[np.str_]:
    return np.array(json.loads(attrs[f"{dimension}_names"]), dtype=str)


def _coordinates(
    datasets: dict[str, h5py.Dataset], dims: list[str], attrs: dict[str, Any], rows: int
) -> dict[str, xr.Variable]:
    coords = {}
    for name in dims:
        if name in _NAMED_DIMENSIONS:
            coords[name] = xr.Variable(name, _names(attrs, name))
        else:
            values = datasets[name][: rows if name == "tick" else None]
            coords[name] = xr.Variable(name, values, _hdf5.attributes(datasets[name]))
    for name in _ROUTE_ENDS:
        if name in datasets:
            coords[name] = xr.Variable("route", coords["island"].values[datasets[name][()]])
    return coords


def _species_facts(attrs: dict[str, Any]) -> dict[str, xr.Variable]:
    """What the measures need to know of a species, kept where a selection carries it along."""
    settings = json.loads(attrs["config"])["species"]
    species = [settings[name] for name in _names(attrs, "species")]
    return {
        "marker_count": xr.Variable("species", [one["markers"]["count"] for one in species]),
        "clonal": xr.Variable("species", [one["reproduction"] == "clonal" for one in species]),
    }
