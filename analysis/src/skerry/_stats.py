"""Statistics as a labelled Dataset: lazily from stats.h5, or from the engine's table."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from skerry import _hdf5, _thinning
from skerry._handle import Table
from skerry._lazy import Reader, lazy_variable
from skerry.errors import SkerryError

_NAMED_DIMENSIONS = ("island", "species", "plant", "label")
ROUTE_ENDS = ("route_from", "route_to")
# Marks the rows of an integer variable that date from before the program recorded it.
FILL = "_FillValue"
_SCALARS = {"rows_done", _thinning.ROWS_DONE}
_MISSING = "missing_rows"  # how many such rows a variable of any type has


@dataclass(frozen=True)
class _Source:
    """The rows that were complete at opening. No file stays open, so nothing can go stale."""

    path: Path
    ticks: NDArray[np.int64]
    config: str
    dimension: str = "tick"
    rows_done: str = "rows_done"

    def read(self, name: str, fill: int | None, key: tuple[Any, ...]) -> NDArray[Any]:
        with _hdf5.opened(self.path) as file:
            values: NDArray[Any] = file[name][key]
            # Asked afterwards, because a resume may lower rows_done while we read.
            if not self._has_same_rows(file) or not self._is_same_run(file):
                raise SkerryError(
                    f"{self.path.parent} was rewound or replaced after it was opened; open it again"
                )
        return _unfilled(values, fill)

    def _has_same_rows(self, file: h5py.File) -> bool:
        rows = len(self.ticks)
        if self.rows_done not in file or int(file[self.rows_done][()]) < rows:
            return False
        # A resume to a later tick puts an ordinary row in the place of the closing one.
        return rows == 0 or bool(file[self.dimension][rows - 1] == self.ticks[-1])

    def _is_same_run(self, file: h5py.File) -> bool:
        config = _hdf5.attribute(file, "config")
        if config == self.config:
            return True
        # A resume may move the end.
        return bool(json.loads(config) | {"ticks": 0} == json.loads(self.config) | {"ticks": 0})


class _Form(NamedTuple):
    dims: list[str]
    dtype: np.dtype[Any]
    attrs: dict[str, Any]
    fill: int | None


# The form of each dataset. Reading it is most of the cost of opening, and replicates share it.
Layout = dict[str, _Form]


def open_stats(path: Path, layout: Layout | None = None) -> xr.Dataset:
    """An empty `layout` is filled in, and can then be given for other runs of the same settings."""
    layout = {} if layout is None else layout
    with _hdf5.opened(path) as file:
        if "rows_done" not in file:
            raise SkerryError(f"{path} does not hold a run's statistics")
        attrs = _hdf5.attributes(file)
        rows = int(file["rows_done"][()])
        if not _fits(layout, file):
            layout.clear()
            layout.update(_read_layout(file))
        coords = _coordinates(file, layout, attrs, rows)
        ticks = thinned = coords["tick"].values
        if _thinning.DIMENSION in layout:
            thinned = file[_thinning.DIMENSION][: int(file[_thinning.ROWS_DONE][()])]
            thinned = thinned[thinned <= ticks.max(initial=-1)]
    source = _Source(path.resolve(), ticks, attrs["config"])
    sparse = _Source(source.path, thinned, source.config, _thinning.DIMENSION, _thinning.ROWS_DONE)
    places = _thinning.places(ticks, thinned) if len(thinned) < len(ticks) else None
    variables = {}
    for name, form in layout.items():
        if name in coords or name == _thinning.DIMENSION:
            continue
        is_thinned = form.dims[0] == _thinning.DIMENSION
        read: Reader = partial((sparse if is_thinned else source).read, name, form.fill)
        dtype, described = form.dtype if form.fill is None else np.dtype(float), form.attrs
        if is_thinned and places is not None:
            read = partial(_thinning.read_spread, read, places)
            dtype, described = np.dtype(float), form.attrs | {_thinning.RECORDED: thinned}
        dims = _along_tick(form.dims)
        variables[name] = lazy_variable(
            dims, [coords[dim].size for dim in dims], dtype, read, described
        )
    return xr.Dataset(variables, coords | _species_facts(attrs), attrs)


def table_stats(table: Table) -> xr.Dataset:
    """What `open_stats` gives for a file that holds these arrays."""
    values = {name: array.values for name, array in table.arrays.items()}
    layout = {
        name: _form(array.dims, array.values.dtype, array.attrs)
        for name, array in table.arrays.items()
    }
    coords = _coordinates(values, layout, table.attrs, len(values["tick"]))
    variables = {}
    for name, form in layout.items():
        if name in coords or name == _thinning.DIMENSION:
            continue
        data, described = _unfilled(values[name], form.fill), form.attrs
        if form.dims[0] == _thinning.DIMENSION and len(data) < len(values["tick"]):
            thinned = values[_thinning.DIMENSION]
            places = _thinning.places(values["tick"], thinned)
            data = _thinning.read_spread(data.__getitem__, places, (slice(None),))
            described = form.attrs | {_thinning.RECORDED: thinned}
        variables[name] = xr.Variable(_along_tick(form.dims), data, described)
    return xr.Dataset(variables, coords | _species_facts(table.attrs), table.attrs)


def _along_tick(dims: list[str]) -> list[str]:
    return ["tick" if dim == _thinning.DIMENSION else dim for dim in dims]


def _unfilled(values: NDArray[Any], fill: int | None) -> NDArray[Any]:
    return values if fill is None else np.where(values == fill, np.nan, values)


def _fits(layout: Layout, file: h5py.File) -> bool:
    """Replicates differ in their missing rows if an older release began some of them."""
    return layout.keys() == set(file) - _SCALARS and not any(
        _MISSING in form.attrs or _hdf5.has_attribute(file, name, _MISSING)
        for name, form in layout.items()
    )


def _read_layout(file: h5py.File) -> Layout:
    datasets = {name: data for name, data in file.items() if name not in _SCALARS}
    scales = {data.id: name for name, data in datasets.items() if data.is_scale}
    layout = {}
    for name, data in datasets.items():
        dims = [name] if data.id in scales else [scales[axis[0].id] for axis in data.dims]
        layout[name] = _form(dims, data.dtype, _hdf5.attributes(data))
    return layout


def _form(dims: list[str], dtype: np.dtype[Any], stored: dict[str, Any]) -> _Form:
    attrs = {
        name: np.array(value, float) if isinstance(value, list) else value
        for name, value in stored.items()
    }
    fill: Any = attrs.pop(FILL, None)
    return _Form(dims, dtype, attrs, fill if dtype.kind == "i" else None)


def _names(attrs: dict[str, Any], dimension: str) -> NDArray[np.str_]:
    return np.array(json.loads(attrs[f"{dimension}_names"]), dtype=str)


def _coordinates(
    arrays: Mapping[str, Any], layout: Layout, attrs: dict[str, Any], rows: int
) -> dict[str, xr.Variable]:
    coords = {name: xr.Variable(name, _names(attrs, name)) for name in _NAMED_DIMENSIONS}
    for name, form in layout.items():
        if name in ROUTE_ENDS:
            coords[name] = xr.Variable("route", coords["island"].values[arrays[name][()]])
        elif form.dims == [name] and name not in (*coords, _thinning.DIMENSION):
            values = arrays[name][: rows if name == "tick" else None]
            coords[name] = xr.Variable(name, values, form.attrs)
    coords["tick"].attrs["every"] = json.loads(attrs["config"])["output"]["every"]
    return coords


def _species_facts(attrs: dict[str, Any]) -> dict[str, xr.Variable]:
    """What the measures need to know of a species, kept where a selection carries it along."""
    settings = json.loads(attrs["config"])["species"]
    species = [settings[name] for name in _names(attrs, "species")]
    return {
        "marker_count": xr.Variable("species", [one["markers"]["count"] for one in species]),
        "clonal": xr.Variable("species", [one["reproduction"] == "clonal" for one in species]),
    }
