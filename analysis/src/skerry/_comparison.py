"""A dict of runs or simulations, seen as a sweep whose treatments are its keys."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any

import pandas as pd
import xarray as xr

from skerry._stack import Place, setting_configs, stack
from skerry.errors import SkerryError


class Comparison:
    """Has a Sweep's `levels`, `runs` and `stats`. A value that is a list holds replicates."""

    def __init__(self, treatments: Mapping[Any, Any]) -> None:
        groups = [list(v) if isinstance(v, list | tuple) else [v] for v in treatments.values()]
        if not any(groups):
            raise SkerryError("the dict holds no runs")
        labels = _labels(list(treatments))
        self.levels = {"treatment": labels, "replicate": list(range(max(map(len, groups))))}
        members: dict[Place, xr.Dataset] = {}
        rows = []
        for place, (label, group) in enumerate(zip(labels, groups, strict=True)):
            for replicate, run in enumerate(group):
                stats = members[place, replicate] = _stats_of_one(run, label)
                tick = stats["tick"].values[-1] if stats.sizes["tick"] else None
                rows.append((label, replicate, run.status, tick))
        runs = pd.DataFrame(rows, columns=[*self.levels, "status", "tick"])
        self.runs = runs.astype({"tick": "Int64"}).rename_axis("task")
        self.stats = stack(members, self.levels)
        self._configs = setting_configs(members)


def _labels(keys: list[Any]) -> list[Any]:
    """Numbers stay numbers, so that plots join them; other keys are named by their text."""
    labels = keys if all(isinstance(key, Real) for key in keys) else list(map(str, keys))
    if len(set(labels)) < len(labels):
        raise SkerryError("two keys of the dict read the same as text")
    return labels


def _stats_of_one(run: Any, label: object) -> xr.Dataset:
    if not hasattr(run, "status") or not isinstance(stats := getattr(run, "stats", 0), xr.Dataset):
        raise SkerryError(
            "each value of the dict must be a run, a simulation or a list of them, "
            f"but {label!r} has a {type(run).__name__}"
        )
    return stats
