"""Whether islands that lie further apart differ more."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry import distances
from skerry._one import One, only_one
from skerry._select import at_tick, one_species, variable
from skerry.errors import SkerryError
from skerry.genetics import pairwise_fst

_MOST_REGRESSED = 1000  # islands, which make half a million pairs


@dataclass(frozen=True)
class IsolationByDistance:
    """`pairs` has a row for each two islands used. The rest relate Fst / (1 - Fst) to distance."""

    pairs: pd.DataFrame = field(repr=False)
    units: str
    slope: float
    intercept: float
    correlation: float
    p_value: float


def isolation_by_distance(
    run: One, species: str | None = None, tick: int | None = None, permutations: int = 999
) -> IsolationByDistance:
    """Rousset's regression, with a one-sided Mantel test, at one tick, by default the last.

    Distance is between the islands' positions or, if they have none, the fewest routes travelled.
    Of more than 1,000 inhabited islands, it takes all the pairs among a fixed random 1,000.
    """
    stats = one_species(only_one(run), species)
    chosen = np.flatnonzero(variable(at_tick(stats, tick, "allele_count"), "population").values > 0)
    if len(chosen) > _MOST_REGRESSED:
        chosen = np.sort(np.random.default_rng(0).choice(chosen, _MOST_REGRESSED, replace=False))
    matrix = pairwise_fst(stats.isel(island=chosen), tick).values
    defined = np.isfinite(matrix).any(axis=0)
    inhabited, matrix = chosen[defined], matrix[np.ix_(defined, defined)]
    apart, units = distances.separations(run, inhabited)
    linear = matrix / np.where(matrix < 1, 1 - matrix, np.nan)
    first, second = np.nonzero(np.triu(np.isfinite(linear + apart), 1))
    x, y = apart[first, second], linear[first, second]
    if len(np.unique(x)) < 2 or len(np.unique(y)) < 2:
        raise SkerryError("isolation by distance needs pairs of inhabited islands that differ")
    names = run.islands.index[inhabited]
    pairs = {"island": names[first], "other": names[second], "distance": x}
    pairs |= {"fst": matrix[first, second], "linearised": y}
    slope, intercept = map(float, np.polyfit(x, y, 1))
    correlation = _correlation(x, y)
    random = np.random.default_rng(0)
    orders = (random.permutation(len(inhabited)) for _ in range(permutations))
    if len(x) == len(inhabited) * (len(inhabited) - 1) // 2:
        shuffled = _correlations_of_all_pairs(apart, linear, orders)
    else:
        shuffled = (_correlation(x, linear[order[first], order[second]]) for order in orders)
    p_value = (1 + sum(r >= correlation - 1e-12 for r in shuffled)) / (1 + permutations)
    return IsolationByDistance(pd.DataFrame(pairs), units, slope, intercept, correlation, p_value)


def _correlation(x: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    known = np.isfinite(y)
    return float(np.corrcoef(x[known], y[known])[0, 1])


def _correlations_of_all_pairs(
    x: NDArray[np.float64], y: NDArray[np.float64], orders: Iterator[NDArray[np.int64]]
) -> Iterator[float]:
    """With no pair missing, a shuffle changes no mean or variance, so one product is enough."""
    pairs = ~np.eye(len(x), dtype=bool)
    x, y = (np.where(pairs, table - table[pairs].mean(), 0) for table in (x, y))
    x, y = x / np.linalg.norm(x), y / np.linalg.norm(y)
    for order in orders:
        yield sum(
            float(np.einsum("ij,ij", x[rows], y[order[rows]].take(order, axis=1)))
            # Strips stay in the cache.
            for rows in (slice(first, first + 64) for first in range(0, len(x), 64))
        )
