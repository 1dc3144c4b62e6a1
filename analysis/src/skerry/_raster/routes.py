"""Which islands have a route between them, how long it is, and when it is a land bridge."""

from __future__ import annotations

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree

from skerry._raster.cut import Islands, Labels, borders
from skerry._raster.formats import Heights, Numbers
from skerry._raster.relief import Relief

ALL_PAIRS_UP_TO = 50
_ENDS = ["from", "to"]


def find_routes(relief: Relief, islands: Islands) -> pd.DataFrame:
    """A row for each pair, by the islands' numbers from 0: `distance` in km, `saddle` in metres."""
    if islands.count <= ALL_PAIRS_UP_TO:
        pairs = [pd.DataFrame(combinations(range(islands.count), 2), columns=_ENDS, dtype=int)]
    else:
        # A drowned bank is no stepping stone, so it must not part the islands on either side.
        pairs = [_facing(relief, islands, last) for last in {islands.standing, islands.count}]
    saddles = _saddles(relief.heights, islands.owners)
    routes = pd.concat([*pairs, saddles[saddles["to"] < islands.count]])
    routes = routes.groupby(_ENDS, as_index=False).max()
    coasts = coast_points(relief, islands)
    distances = np.zeros(len(routes))
    # The larger island comes first, so the fewer points are looked up.
    for first, rows in routes.groupby("from").indices.items():
        others = [coasts[other] for other in routes["to"].to_numpy()[rows]]
        distances[rows] = gaps(relief, coasts[int(str(first))], others)
    return routes.assign(distance=distances)[[*_ENDS, "distance", "saddle"]]


def coast_points(relief: Relief, islands: Islands) -> list[Numbers]:
    rows, columns = zip(*islands.coasts(), strict=True)
    points = relief.points(np.concatenate(rows), np.concatenate(columns))
    return np.split(points, np.cumsum([len(part) for part in rows])[:-1])


def gaps(relief: Relief, coast: Numbers, others: list[Numbers]) -> Numbers:
    """The km from a coast to each of the others, between the centres of their nearest cells."""
    straight = KDTree(coast).query(np.concatenate(others))[0]
    starts = np.cumsum([0, *map(len, others[:-1])])
    return relief.distance(np.minimum.reduceat(straight, starts))


def _pairs(first: Labels, second: Labels) -> pd.DataFrame:
    return pd.DataFrame(
        {"from": np.minimum(first, second) - 1, "to": np.maximum(first, second) - 1}
    )


def _saddles(heights: Heights, owners: Labels) -> pd.DataFrame:
    """The highest step across each border: a sea below it leaves the way dry."""
    steps = (
        _pairs(owners[here], owners[there]).assign(saddle=np.minimum(heights[here], heights[there]))
        for here, there in borders(owners)
    )
    return pd.concat(steps).groupby(_ENDS, as_index=False).max()


def _facing(relief: Relief, islands: Islands, last: int) -> pd.DataFrame:
    """Among the first islands, the pairs that are the two nearest to some point of the sea."""
    at_sea = ~islands.cores | (islands.owners > last)
    nearest = ndimage.distance_transform_edt(
        at_sea, relief.cell_size[::-1], return_distances=False, return_indices=True
    )
    waters = np.empty_like(islands.owners)
    for row, (rows, columns) in enumerate(zip(*nearest, strict=True)):
        waters[row] = islands.owners[rows, columns]
    touching = (_pairs(waters[here], waters[there]) for here, there in borders(waters))
    return pd.concat(pairs.drop_duplicates() for pairs in touching)
