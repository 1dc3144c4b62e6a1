"""Opening the program's HDF5 files, which a run may be writing."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from skerry.errors import SkerryError

FORMAT_VERSION = 2

_DIMENSION_SCALE_ATTRIBUTES = {"CLASS", "DIMENSION_LIST", "NAME", "REFERENCE_LIST"}


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    """Opens a file afresh.

    HDF5 shares its caches among all handles that it has on one path, so a handle that the user
    keeps would make ours stale. Through a Python file it shares nothing, and takes no lock.
    """
    try:
        with path.open("rb", buffering=0) as raw, h5py.File(raw, "r") as file:
            _check_version(path, file)
            yield file
    except OSError as error:
        raise SkerryError(f"cannot read {path}: {error.strerror or error}") from error


def _check_version(path: Path, file: h5py.File) -> None:
    if "format_version" not in file.attrs:
        raise SkerryError(f"{path} was not written by Skerry")
    version = attribute(file, "format_version")
    if version > FORMAT_VERSION:
        raise SkerryError(
            f"{path} has format version {version}, but this package reads up to "
            f"{FORMAT_VERSION}; install the package that came with the program that wrote it"
        )


def attribute(item: h5py.HLObject, name: str) -> Any:
    value = item.attrs[name]
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    # A config holds the names of files, which need not be UTF-8.
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else value


def names(file: h5py.File, what: str) -> list[str]:
    """The name for each number of an island, species, plant, label or trait."""
    return list(json.loads(attribute(file, f"{what}_names")))


def has_attribute(file: h5py.File, dataset: str, name: str) -> bool:
    """Asks without opening the dataset, which costs several times as much."""
    return bool(h5py.h5a.exists(file.id, name.encode(), obj_name=dataset.encode()))


def attributes(item: h5py.HLObject) -> dict[str, Any]:
    wanted = (name for name in item.attrs if name not in _DIMENSION_SCALE_ATTRIBUTES)
    return {name: attribute(item, name) for name in wanted}
