"""How far apart islands are."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry._one import One
from skerry.errors import NotRecordedError
from skerry.geography import EARTH_RADIUS, has_positions, route_ends

_STEPS_AT_ONCE = 2_000_000


def separations(run: One, chosen: NDArray[np.intp]) -> tuple[NDArray[np.float64], str]:
    """The distance between every two of the chosen islands, and its units."""
    islands, migration = run.islands, run.config["migration"]
    if has_positions(islands):
        return _direct(islands.iloc[chosen]), "km" if "lon" in islands else "1"
    # These need no list of routes, which a large run leaves out.
    if migration["topology"] in ("ring", "line", "grid", "torus"):
        return _lattice_steps(migration, len(islands), chosen), "routes"
    if migration["topology"] == "star":
        spokes = (chosen > 0).astype(float)
        return (spokes + spokes[:, None]) * (chosen != chosen[:, None]), "routes"
    if "route_from" not in run.stats.coords:
        raise NotRecordedError("the islands have no positions, and no routes were recorded")
    return _route_steps(run.stats, chosen), "routes"


def _lattice_steps(
    migration: dict[str, Any], count: int, chosen: NDArray[np.intp]
) -> NDArray[np.float64]:
    topology = migration["topology"]
    columns = migration["columns"] if topology in ("grid", "torus") else count
    steps = np.zeros((len(chosen), len(chosen)))
    for place, side in zip(np.divmod(chosen, columns), (count // columns, columns), strict=True):
        gaps = abs(place - place[:, None])
        steps += np.minimum(gaps, side - gaps) if topology in ("ring", "torus") else gaps
    return steps


def _route_steps(stats: xr.Dataset, chosen: NDArray[np.intp]) -> NDArray[np.float64]:
    # Importing it takes longer than opening a run does.
    from scipy.sparse import csgraph, csr_matrix

    count = stats.sizes["island"]
    start, end = (ends.astype(np.int32) for ends in route_ends(stats))
    routes = csr_matrix((np.ones(len(start)), (start, end)), (count, count))
    steps = np.empty((len(chosen), len(chosen)))
    batch = _STEPS_AT_ONCE // count
    for first in range(0, len(chosen), batch):
        sources = chosen[first : first + batch]
        found = csgraph.dijkstra(routes, directed=False, indices=sources, unweighted=True)
        steps[first : first + batch] = found[:, chosen]
    return steps


def _direct(islands: pd.DataFrame) -> NDArray[np.float64]:
    if "x" in islands:
        x, y = (islands[key].to_numpy(float) for key in "xy")
        return np.asarray(np.hypot(x - x[:, None], y - y[:, None]))
    lon, lat = (np.radians(islands[key].to_numpy(float)) for key in ("lon", "lat"))
    haversine = (
        np.sin((lat - lat[:, None]) / 2) ** 2
        + np.cos(lat) * np.cos(lat[:, None]) * np.sin((lon - lon[:, None]) / 2) ** 2
    )
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.sqrt(haversine.clip(0, 1))))
