"""Runs that went on past their last row of statistics.

The fact is kept among the attributes of `tick`, where any selection of rows carries it along.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import xarray as xr

from skerry import errors

# Two lists of the same length: the ticks of such runs' last rows, and the ticks that they reached.
_LAST_ROW, _REACHED = "last_row", "ran_until"

Ending = tuple[int, int]


def mark(stats: xr.Dataset, endings: Iterable[Ending]) -> None:
    attrs = stats.variables["tick"].attrs
    for name in (_LAST_ROW, _REACHED):
        attrs.pop(name, None)
    if early := sorted({(row, reached) for row, reached in endings if row < reached}):
        attrs[_LAST_ROW], attrs[_REACHED] = np.transpose(early).tolist()


def marked(stats: xr.Dataset) -> list[Ending]:
    attrs = stats["tick"].attrs if "tick" in stats.coords else {}
    rows, reached = (np.ravel(attrs.get(name, [])).tolist() for name in (_LAST_ROW, _REACHED))
    return list(zip(rows, reached, strict=True))


def describe(stats: xr.Dataset) -> str | None:
    """What is missing, if these rows hold the last of a run that went further."""
    endings = [ending for ending in marked(stats) if ending[0] in stats["tick"].values]
    if not endings:
        return None
    row, reached = max(endings, key=lambda ending: ending[1] - ending[0])
    return (
        f"{'a' if 'replicate' in stats.coords else 'the'} run went on to tick {reached:,}, but its "
        f"last row of statistics is at tick {row:,}, so measures miss whatever happened after "
        "that. With output.last_tick, a run that finishes records its last tick"
    )


def warn(stats: xr.Dataset) -> None:
    if message := describe(stats):
        errors.warn(message, errors.UnrecordedEndWarning)
