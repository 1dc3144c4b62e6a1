"""xarray variables that read only the part that is asked for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

# Takes an integer, a rising slice or rising integers for each axis; at most one is an array.
Reader = Callable[[tuple[Any, ...]], NDArray[Any]]


class _Array(BackendArray):
    def __init__(self, shape: tuple[int, ...], dtype: np.dtype[Any], read: Reader) -> None:
        self.shape = shape
        self.dtype = dtype
        self.read = read

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read_within)

    def _read_within(self, key: tuple[Any, ...]) -> NDArray[Any]:
        # What is stored may be longer than our shape, so open ends are closed here.
        closed = tuple(
            slice(*part.indices(size)) if isinstance(part, slice) else part
            for part, size in zip(key, self.shape, strict=True)
        )
        return np.asarray(self.read(closed))


def lazy_variable(
    dims: Sequence[Hashable],
    shape: Sequence[int],
    dtype: np.dtype[Any],
    read: Reader,
    attrs: Mapping[Any, Any],
) -> xr.Variable:
    data = indexing.LazilyIndexedArray(_Array(tuple(shape), dtype, read))
    return xr.Variable(dims, data, attrs)
