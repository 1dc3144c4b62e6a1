"""Diversity within islands and differentiation among them.

Each measure takes a run, a sweep, or a selection from their `.stats`, and keeps every dimension
that it does not sum over. Empty islands are left out, and what is undefined is NaN.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry import geography
from skerry._select import (
    Results,
    at_tick,
    by_blocks,
    measured,
    one_species,
    spanning,
    trait_variable,
    variable,
)
from skerry.errors import LinkedMarkersWarning, SkerryError
from skerry.run import Run, only_run


def heterozygosity(results: Results) -> xr.DataArray:
    """The chance that two different copies of a marker on one island differ, over all markers."""

    def compute(stats: xr.Dataset) -> xr.DataArray:
        markers = (stats["marker"] < stats["marker_count"]).sum("marker")
        return ratio(_differing_within(*_frequencies(stats)), markers)

    return described(by_blocks(measured(results), "allele_count", compute), "heterozygosity")


def fst(results: Results) -> xr.DataArray:
    """Hudson's Fst over all inhabited islands, as a ratio of sums over markers.

    That is 1 - Hw/Hb, where Hw is the mean heterozygosity of an island, and Hb the chance that
    copies from two different islands differ. Islands count equally, whatever their populations.
    """
    stats = measured(spanning(results, "island"))
    _warn_if_clonal(stats)
    return described(by_blocks(stats, "allele_count", _fst), "fst", "Fst")


def pairwise_fst(results: Results, tick: int | None = None) -> xr.DataArray:
    """Hudson's Fst between each `island` and each `other` at one tick, by default the last."""
    stats = at_tick(spanning(results, "island"), tick)
    _warn_if_clonal(stats)
    frequency, copies = _frequencies(stats)
    within = _differing_within(frequency, copies)
    one_way = xr.dot(frequency, 1 - _as_other(frequency), dim="marker", optimize=True)
    between = one_way + one_way.rename(island="other", other="island")
    values = 1 - ratio((within + _as_other(within)) / 2, between)
    return described(_as_matrix(values), "fst", "Fst")


def qst(results: Results, trait: str) -> xr.DataArray:
    """A trait's differentiation: Vb / (Vb + 2 Vw) if sexual, and Vb / (Vb + Vw) if clonal.

    Like Hudson's Fst it is corrected for the islands' sizes, so it needs two creatures on each, and
    can be slightly negative. A neutral trait has two parents to come from where a marker has four
    copies, so it drifts twice as fast; the factor 2 makes the two comparable.
    """
    stats = measured(spanning(results, "island"))
    _warn_if_clonal(stats)
    mean, within, error = _moments(stats, trait)
    islands = mean.count("island")
    centre, within, error = (ratio(part.sum("island"), islands) for part in (mean, within, error))
    among = ratio(((mean - centre) ** 2).sum("island"), islands - 1) - error
    values = _qst(stats, among, within)
    return described(values, "qst", f"Qst of {trait}")


def pairwise_qst(results: Results, trait: str, tick: int | None = None) -> xr.DataArray:
    """Qst between each `island` and each `other` at one tick, by default the last."""
    stats = at_tick(spanning(results, "island"), tick)
    _warn_if_clonal(stats)
    mean, within, error = _moments(stats, trait)
    among = ((mean - _as_other(mean)) ** 2 - error - _as_other(error)) / 2
    values = _qst(stats, among, (within + _as_other(within)) / 2)
    return described(_as_matrix(values), "qst", f"Qst of {trait}")


@dataclass(frozen=True)
class IsolationByDistance:
    """`pairs` has a row for each two islands. The rest relate Fst / (1 - Fst) to their distance."""

    pairs: pd.DataFrame = field(repr=False)
    units: str
    slope: float
    intercept: float
    correlation: float
    p_value: float


def isolation_by_distance(
    run: Run, species: str | None = None, tick: int | None = None, permutations: int = 999
) -> IsolationByDistance:
    """Rousset's regression, with a one-sided Mantel test, at one tick, by default the last.

    Distance is between the islands' positions or, if they have none, the fewest routes travelled.
    """
    matrix = pairwise_fst(one_species(only_run(run), species), tick).values
    apart, units = geography.separations(run.islands, run.stats)
    inhabited = np.flatnonzero(np.isfinite(matrix).any(axis=0))
    matrix, apart = (table[np.ix_(inhabited, inhabited)] for table in (matrix, apart))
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
    shuffled = (_correlation(x, linear[order[first], order[second]]) for order in orders)
    p_value = (1 + sum(r >= correlation - 1e-12 for r in shuffled)) / (1 + permutations)
    return IsolationByDistance(pd.DataFrame(pairs), units, slope, intercept, correlation, p_value)


def _correlation(x: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    known = np.isfinite(y)
    return float(np.corrcoef(x[known], y[known])[0, 1])


def ratio(top: xr.DataArray, bottom: xr.DataArray) -> xr.DataArray:
    return top / bottom.where(bottom > 0)


def described(
    values: xr.DataArray, name: str, long_name: str | None = None, units: str = "1"
) -> xr.DataArray:
    values = values.drop_vars(["marker_count", "clonal"], errors="ignore").rename(name)
    values.attrs = {"long_name": long_name or name.replace("_", " "), "units": units}
    return values


def _frequencies(stats: xr.Dataset) -> tuple[xr.DataArray, xr.DataArray]:
    copies = 2 * variable(stats, "population")
    # In a sweep, a run with fewer markers than another has NaN for the rest.
    return ratio(variable(stats, "allele_count").fillna(0), copies), copies


def _differing_within(frequency: xr.DataArray, copies: xr.DataArray) -> xr.DataArray:
    differing = 2 * (frequency * (1 - frequency)).sum("marker", skipna=False)
    return differing * ratio(copies, copies - 1)


def _fst(stats: xr.Dataset) -> xr.DataArray:
    frequency, copies = _frequencies(stats)
    islands = (copies > 0).sum("island")
    within = ratio(_differing_within(frequency, copies).sum("island"), islands)
    # The sum of p(1 - q) over all pairs of islands, less each island paired with itself.
    total = frequency.sum("island")
    pairs = total * (islands - total) - (frequency * (1 - frequency)).sum("island")
    return 1 - ratio(within, ratio(2 * pairs.sum("marker"), islands * (islands - 1)))


def _moments(stats: xr.Dataset, trait: str) -> tuple[xr.DataArray, xr.DataArray, xr.DataArray]:
    """Each island's mean, its unbiased variance, and the sampling variance of that mean."""
    mean, variance = (trait_variable(stats, trait, part).compute() for part in ("mean", "var"))
    size = variable(stats, "population").compute()
    error = ratio(variance, size - 1)
    return mean.where(size > 1), error * size, error


def _qst(stats: xr.Dataset, among: xr.DataArray, within: xr.DataArray) -> xr.DataArray:
    return ratio(among, among + within * (2 - stats["clonal"]))


def _as_other(values: xr.DataArray) -> xr.DataArray:
    return values.rename(island="other")


def _as_matrix(values: xr.DataArray) -> xr.DataArray:
    itself = (values["island"] == values["other"]) & np.isfinite(values)
    return values.where(~itself, 0).transpose(..., "island", "other")


def _warn_if_clonal(stats: xr.Dataset) -> None:
    if "clonal" in stats.coords and (stats["clonal"] == 1).any():
        warnings.warn(
            "a clonal species inherits its markers and traits as one, so selection on any of them "
            "moves them all: Fst is no neutral baseline for Qst, and is as noisy as one locus",
            LinkedMarkersWarning,
            stacklevel=3,
        )
