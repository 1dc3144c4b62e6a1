"""Cuts a relief into islands, along the lowest ground between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.segmentation import watershed

from skerry._raster.formats import Heights
from skerry._raster.relief import Cells, Relief
from skerry.errors import SkerryError

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]
Window = tuple[slice, slice]

MOST_ISLANDS, LONGEST_SIDE = 50_000, 8192
_MOST_GRID_CELLS = 400_000_000
# Creatures step to all eight neighbours.
_AROUND = np.ones((3, 3), bool)


@dataclass(frozen=True)
class Islands:
    """Those that stand above `level` come first, the largest first; then the banks."""

    owners: Labels  # each cell's island, counted from 1; 0 for none; `count + 1` for the mainland
    cores: Mask  # each island's main landmass at `level`; all of a bank
    windows: list[Window]
    standing: int
    level: float
    lowest: float
    cut_off: bool  # whether any land touches the edge
    has_mainland: bool

    @property
    def count(self) -> int:
        return len(self.windows)

    def coasts(self) -> list[tuple[Cells, Cells]]:
        """The rows and columns round each core; the mainland's, if any, last."""
        rows, columns = np.nonzero(_edge(self.cores))
        owners = self.owners[rows, columns]
        order = np.argsort(owners, kind="stable")
        starts = np.flatnonzero(np.diff(owners[order])) + 1
        return list(zip(*(np.split(part[order], starts) for part in (rows, columns)), strict=True))


def _edge(mask: Mask) -> Mask:
    return np.asarray(mask & ~ndimage.minimum_filter(mask, 3, mode="constant"))


def cut(relief: Relief, lowest: float, smallest: int, mainland: bool) -> Islands:
    heights, level = relief.heights, max(lowest, 0)
    land, bared = heights > np.float32(level), heights > np.float32(lowest)
    if not land.any():
        highest = np.nanmax(heights, initial=-np.inf)
        found = f"its highest cell is at {highest:g} m" if np.isfinite(highest) else "all is sea"
        raise SkerryError(f"it has no land above {level:g} m: {found}")
    owners = _masses(land, smallest)
    at_edge = np.setdiff1d(owners[relief.rim], [0])
    if mainland:
        if len(at_edge) == 0:
            raise SkerryError("no land runs off its edge, so it has no mainland")
        owners[np.isin(owners, at_edge)] = at_edge[0]
    cores = owners > 0
    owners = _share_shelves(heights, owners, bared & ~cores)
    banks = _masses(bared & (owners == 0), smallest)
    cores |= banks > 0
    np.add(banks, owners.max(), out=owners, where=banks > 0)
    del banks
    owners, count, standing = _ranked(owners, land, int(at_edge[0]) if mainland else 0)
    if standing == 0:
        which = f" of {smallest:,} cells" * (smallest > 1) + " beside the mainland" * mainland
        raise SkerryError(f"it has no island{which}")
    windows = ndimage.find_objects(owners, count)
    _check_limits(windows)
    return Islands(owners, cores, windows, standing, level, lowest, len(at_edge) > 0, mainland)


def _masses(mask: Mask, smallest: int) -> Labels:
    labels: Labels = ndimage.label(mask, _AROUND)[0]
    if smallest > 1:
        labels[(np.bincount(labels[mask], minlength=1) < smallest)[labels]] = 0
    return labels


def _share_shelves(heights: Heights, owners: Labels, shelf: Mask) -> Labels:
    """Gives each cell of the shelf to the landmass that a falling sea joins it to first."""
    if not shelf.any():
        return owners
    cores = owners > 0
    # Only coasts start the flood, which spares it every cell inland.
    flooded = shelf | _edge(cores)
    order = _flood_order(heights, cores, shelf)
    shared: Labels = watershed(order, owners, 2, mask=flooded)  # type: ignore[no-untyped-call]
    np.copyto(shared, owners, where=cores)
    return shared


def _flood_order(heights: Heights, cores: Mask, shelf: Mask) -> NDArray[np.float64]:
    """By depth, in mm; on a flat, by distance from land, so that neighbours share it evenly.

    The cell's place breaks any tie that is left. Otherwise a shoal that two islands reach at one
    level would be split between them, and its top would pass for their saddle.
    """
    order = np.zeros(heights.shape)
    np.multiply(heights, -1000, out=order, where=shelf & (heights < 0), dtype=float)
    np.ceil(order, out=order)
    order *= 2**12
    order += ndimage.distance_transform_cdt(~cores).clip(max=2**12 - 1)
    order *= 2**16
    order += np.resize(np.arange(65521, dtype=np.uint16), order.shape)
    return order


def _ranked(owners: Labels, land: Mask, mainland: int) -> tuple[Labels, int, int]:
    """Numbers the islands by land, then by cells. Also counts them, and those that stand."""
    cells = np.bincount(owners[owners > 0], minlength=1)
    dry = np.bincount(owners[land], minlength=len(cells))
    order = np.lexsort((-cells, -dry))
    order = order[(cells[order] > 0) & (order != mainland)]
    numbers = np.zeros(len(cells), np.int32)
    numbers[mainland] = (len(order) + 1) * (mainland > 0)
    numbers[order] = np.arange(1, len(order) + 1)
    return numbers[owners], len(order), int(np.count_nonzero(dry[order]))


def _check_limits(windows: list[Window]) -> None:
    if len(windows) > MOST_ISLANDS:
        raise SkerryError(
            f"its {len(windows):,} islands and banks are past the limit of {MOST_ISLANDS:,}; "
            "leave out specks with --smallest CELLS, or use --cell or --box"
        )
    sides = np.array([[part.stop - part.start for part in window] for window in windows])
    if sides.max() > LONGEST_SIDE:
        raise SkerryError(
            f"an island is {sides.max():,} cells long with its shelf, past the limit of "
            f"{LONGEST_SIDE:,}; use --cell, --box or --mainland"
        )
    if (cells := sides.prod(axis=1).sum()) > _MOST_GRID_CELLS:
        raise SkerryError(
            f"its islands' grids would have {cells:,} cells, past the limit of "
            f"{_MOST_GRID_CELLS:,}; use --cell or --box"
        )


def borders(owners: Labels) -> Iterator[tuple[tuple[Cells, Cells], tuple[Cells, Cells]]]:
    """The pairs of touching cells that have different owners, for one direction at a time."""
    height, width = owners.shape
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        left, right = max(-across, 0), max(across, 0)
        here = owners[: height - down, left : width - right]
        there = owners[down:, right : width - left]
        rows, columns = np.nonzero((here != there) & (here > 0) & (there > 0))
        yield (rows, columns + left), (rows + down, columns + right)
