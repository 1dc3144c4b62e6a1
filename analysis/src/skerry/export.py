"""Results in the formats that other software reads. Each function returns the path it wrote."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
import xarray as xr

from skerry import _hdf5, _thinning
from skerry._files import PathLike, replacing, writing
from skerry._names import inert, sample_name
from skerry._one import One, only_run
from skerry._select import Results, blocks, stats_of, variable
from skerry._stats import FILL
from skerry._tree_sequence import tree_sequence, trees
from skerry._vcf import vcf
from skerry.errors import NotRecordedError, SkerryError
from skerry.lineage import NOBODY, Phylogeny, children_of, only_tree

__all__ = ["archive", "newick", "phylogeny_csv", "tidy_csv", "tree_sequence", "trees", "vcf"]

_FINER_DIMENSIONS = {"plant", "marker", "route", "label", "age_class", "bin"}
_CSV_ROWS_AT_ONCE = 100_000
_CHUNK_VALUES = 100_000


def phylogeny_csv(tree: Phylogeny, path: PathLike) -> Path:
    """The ALife standard phylogeny. Its `id` numbers the rows; `creature` is Skerry's id."""
    nodes = only_tree(tree).nodes
    parents = nodes["parent"].astype(str).where(nodes["parent"] != NOBODY, "none")
    table = pd.DataFrame(
        {
            "id": nodes.index,
            "ancestor_list": "[" + parents + "]",
            "origin_time": nodes["tick"],
            "extant": nodes["alive_on"].notna(),
            "creature": nodes["id"],
            "birth_island": nodes["island"].cat.rename_categories(inert),
            "island": nodes["alive_on"].cat.rename_categories(inert),
        }
    )
    with writing(path) as file:
        table.to_csv(file, index=False)
    return Path(path)


def newick(tree: Phylogeny, path: PathLike) -> Path:
    """The survivors' maternal tree, with lengths in ticks and tips named ISLAND_ID.

    Lines from different founders meet at a root, at the time of the first founder.
    """
    if only_tree(tree).nodes.empty:
        raise NotRecordedError(
            f"no {tree.species} is alive at tick {tree.tick}, so there is no tree"
        )
    with writing(path) as file:
        file.writelines(_newick_text(tree.branches()))
    return Path(path)


def _newick_text(branches: pd.DataFrame) -> Iterator[str]:
    children = children_of(branches["parent"].to_numpy())
    ticks = np.append(branches["tick"], branches["tick"].min())
    lengths = [f":{length}" for length in ticks[:-1] - ticks[branches["parent"]]] + [";\n"]
    islands, ids = branches["island"].tolist(), branches["id"].tolist()
    # A stack, because a tree can be deeper than Python's recursion allows.
    pending: list[int | str] = [NOBODY]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif children[item]:
            yield "("
            listed = [part for child in children[item] for part in (",", child)][1:]
            pending += [f"){lengths[item]}", *reversed(listed)]
        else:
            name = sample_name(islands[item], ids[item]).replace("'", "''")
            yield f"'{name}'{lengths[item]}"


def tidy_csv(results: Results, path: PathLike, variables: Sequence[str] | None = None) -> Path:
    """A row for each run, tick, island and species, and a column for each variable.

    Variables with other dimensions, such as `meals` or `flow`, are written only if named. One of a
    whole island, such as `land`, is repeated for each species.
    """
    stats = stats_of(results)
    if variables is None:
        variables = [str(name) for name, v in stats.items() if not _FINER_DIMENSIONS & set(v.dims)]
    shapes = {frozenset(variable(stats, name).dims) - {"species"} for name in variables}
    if not shapes:
        raise NotRecordedError("there are no statistics to export yet")
    if len(shapes) > 1:
        raise SkerryError("the variables of one table must have the same dimensions")
    finest = [name for name in variables if "species" in stats[name].dims] or list(variables)
    chosen = stats[list(variables)].drop_vars(["marker_count", "clonal"], errors="ignore")
    with writing(path) as file:
        for index, block in enumerate(blocks(chosen, finest[0], _CSV_ROWS_AT_ONCE)):
            _tidy(block, variables, finest).to_csv(file, index=False, header=index == 0)
    return Path(path)


def _tidy(stats: xr.Dataset, variables: Sequence[str], finest: list[str]) -> pd.DataFrame:
    text = {
        name: coord.variable.to_base_variable().copy(data=_inert_all(coord.values))
        for name, coord in stats.coords.items()
        if coord.dtype.kind in "UO"
    }
    dims = stats[finest[0]].dims
    stats = stats.assign_coords(text)
    frame = stats.to_dataframe(dims) if dims else stats.expand_dims("row").to_dataframe()
    frame = frame.dropna(how="all", subset=finest).reset_index(drop=not dims)
    return frame[[name for name in frame if name not in variables] + list(variables)]


def _inert_all(names: Any) -> Any:
    return np.array([inert(name) for name in names.ravel()], object).reshape(names.shape)


def archive(run: One, path: PathLike) -> Path:
    """A compressed copy of the complete rows, which `skerry.open` and netCDF tools can read."""
    run = only_run(run)
    if Path(path).resolve() == run._stats_file:
        raise SkerryError("the archive would replace the statistics that it copies")
    stats = run.stats
    with (
        _hdf5.opened(run._stats_file) as old,
        replacing(path) as partial,
        partial.open("w+b") as raw,
        h5py.File(raw, "w", track_order=True) as new,
    ):
        _copy_attributes(old, new)
        lengths = _complete_lengths(stats, old)
        scalars = {"rows_done": "tick", _thinning.ROWS_DONE: _thinning.DIMENSION}
        scales = {old[dim].id: dim for dim in lengths}
        along = {}
        for name, data in old.items():
            if name in scalars:
                new[name] = lengths[scalars[name]]
            elif name in lengths:
                new[name] = data[: lengths[name]]
            else:
                along[name] = [scales[axis[0].id] for axis in data.dims]
                _copy_values(stats[name], data, new)
            _copy_attributes(data, new[name])
        for dim in lengths:
            new[dim].make_scale(dim)
        for name, dims in along.items():
            for axis, dim in zip(new[name].dims, dims, strict=True):
                axis.attach_scale(new[dim])
    return Path(path)


def _complete_lengths(stats: xr.Dataset, file: h5py.File) -> dict[str, int]:
    """The length of each dimension, as far as its rows were complete when the run was opened."""
    lengths = {str(dim): size for dim, size in stats.sizes.items()}
    if _thinning.DIMENSION in file:
        marked = (values.attrs.get(_thinning.RECORDED) for values in stats.data_vars.values())
        ticks = next((ticks for ticks in marked if ticks is not None), stats["tick"].values)
        lengths[_thinning.DIMENSION] = int(np.isin(file[_thinning.DIMENSION][()], ticks).sum())
    return lengths


def _copy_values(values: xr.DataArray, old: h5py.Dataset, new: h5py.File) -> None:
    if "tick" in values.dims:
        _copy_compressed(_thinning.rows_with(values, values), old, new)
    else:
        new[old.name] = old[()]


def _copy_attributes(old: h5py.HLObject, new: h5py.HLObject) -> None:
    for name in _hdf5.attributes(old):
        new.attrs.create(name, old.attrs[name], dtype=old.attrs.get_id(name).dtype)


def _copy_compressed(values: xr.DataArray, old: h5py.Dataset, new: h5py.File) -> None:
    shape = values.shape
    if 0 in shape:
        new.create_dataset(old.name, shape, old.dtype)
        return
    rows = min(shape[0], max(1, _CHUNK_VALUES * shape[0] // values.size))
    packing = {"chunks": (rows, *shape[1:]), "compression": "gzip", "shuffle": True}
    data = new.create_dataset(old.name, shape, old.dtype, fletcher32=True, **packing)
    for first in range(0, shape[0], 16 * rows):
        part = values[first : first + 16 * rows]
        if FILL in old.attrs:
            part = part.fillna(_hdf5.attribute(old, FILL))
        data[first : first + 16 * rows] = part.values
