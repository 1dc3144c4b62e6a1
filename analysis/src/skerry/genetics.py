"""Diversity within islands and differentiation among them.

Each measure takes a run, a sweep, or a selection from their `.stats`, and keeps every dimension
that it does not sum over. Empty islands are left out, and what is undefined is NaN.
"""

from __future__ import annotations

import warnings
from functools import partial

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from skerry._pairs import Parts, all_pairs
from skerry._select import (
    Results,
    at_tick,
    by_blocks,
    measured,
    recorded,
    spanning,
    trait_variable,
    variable,
)
from skerry.errors import LinkedMarkersWarning


def heterozygosity(results: Results) -> xr.DataArray:
    """The chance that two different copies of a marker on one island differ, over all markers."""

    def compute(stats: xr.Dataset) -> xr.DataArray:
        markers = (stats["marker"] < stats["marker_count"]).sum("marker")
        return ratio(_differing_within(*_frequencies(stats)), markers)

    stats = recorded(measured(results), "allele_count")
    return described(by_blocks(stats, "allele_count", compute), "heterozygosity")


def fst(results: Results) -> xr.DataArray:
    """Hudson's Fst over all inhabited islands, as a ratio of sums over markers.

    That is 1 - Hw/Hb, where Hw is the mean heterozygosity of an island, and Hb the chance that
    copies from two different islands differ. Islands count equally, whatever their populations.
    """
    stats = recorded(measured(spanning(results, "island")), "allele_count")
    _warn_if_clonal(stats)
    return described(by_blocks(stats, "allele_count", _fst), "fst", "Fst")


def pairwise_fst(results: Results, tick: int | None = None) -> xr.DataArray:
    """Hudson's Fst between each `island` and each `other` at one tick, by default the last."""
    stats = at_tick(spanning(results, "island"), tick, "allele_count")
    _warn_if_clonal(stats)
    return described(all_pairs(stats, _fst_parts, _fst_between), "fst", "Fst")


def fst_of_pairs(alleles: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """The same for any two groups: their copies of allele 1 by pair, side and marker."""
    markers = alleles.shape[-1]
    stats = xr.Dataset(
        {
            "allele_count": (("pair", "island", "marker"), alleles),
            "population": (("pair", "island"), sizes),
        },
        {"marker": np.arange(markers), "marker_count": markers},
    )
    return _fst(stats).values


def qst(results: Results, trait: str) -> xr.DataArray:
    """A trait's differentiation: Vb / (Vb + 2 Vw) if sexual, and Vb / (Vb + Vw) if clonal.

    Like Hudson's Fst it is corrected for the islands' sizes, so it needs two creatures on each, and
    can be slightly negative. A neutral trait has two parents to come from where a marker has four
    copies, so it drifts twice as fast; the factor 2 makes the two comparable.
    """
    stats = measured(spanning(results, "island"))
    stats = recorded(stats, *_moment_names(stats, trait))
    _warn_if_clonal(stats)
    mean, within, error = _moments(stats, trait)
    islands = mean.count("island")
    centre, within, error = (ratio(part.sum("island"), islands) for part in (mean, within, error))
    among = ratio(((mean - centre) ** 2).sum("island"), islands - 1) - error
    values = _qst(stats, among, within)
    return described(values, "qst", f"Qst of {trait}")


def pairwise_qst(results: Results, trait: str, tick: int | None = None) -> xr.DataArray:
    """Qst between each `island` and each `other` at one tick, by default the last."""
    stats = spanning(results, "island")
    stats = at_tick(stats, tick, *_moment_names(stats, trait))
    _warn_if_clonal(stats)
    values = all_pairs(stats, partial(_moments, trait=trait), partial(_qst_between, stats))
    return described(values, "qst", f"Qst of {trait}")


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
    counts = variable(stats, "allele_count").where(stats["marker"] < stats["marker_count"], 0)
    return ratio(counts, copies), copies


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


def _moment_names(stats: xr.Dataset, trait: str) -> list[str]:
    return [str(trait_variable(stats, trait, part).name) for part in ("mean", "var")]


def _moments(stats: xr.Dataset, trait: str) -> tuple[xr.DataArray, xr.DataArray, xr.DataArray]:
    """Each island's mean, its unbiased variance, and the sampling variance of that mean."""
    mean, variance = (trait_variable(stats, trait, part).compute() for part in ("mean", "var"))
    size = variable(stats, "population").compute()
    error = ratio(variance, size - 1)
    return mean.where(size > 1), error * size, error


def _qst(stats: xr.Dataset, among: xr.DataArray, within: xr.DataArray) -> xr.DataArray:
    return ratio(among, among + within * (2 - stats["clonal"]))


def _fst_parts(stats: xr.Dataset) -> Parts:
    frequency, copies = _frequencies(stats)
    return frequency, _differing_within(frequency, copies)


def _fst_between(one: Parts, other: Parts) -> xr.DataArray:
    (p, within), (q, other_within) = one, other
    between = xr.dot(p, 1 - q, dim="marker", optimize=True)
    between = between + xr.dot(1 - p, q, dim="marker", optimize=True)
    return 1 - ratio((within + other_within) / 2, between)


def _qst_between(stats: xr.Dataset, one: Parts, other: Parts) -> xr.DataArray:
    (mean, within, error), (other_mean, other_within, other_error) = one, other
    among = ((mean - other_mean) ** 2 - error - other_error) / 2
    return _qst(stats, among, (within + other_within) / 2)


def _warn_if_clonal(stats: xr.Dataset) -> None:
    if "clonal" in stats.coords and (stats["clonal"] == 1).any():
        warnings.warn(
            "a clonal species inherits its markers and traits as one, so selection on any of them "
            "moves them all: Fst is no neutral baseline for Qst, and is as noisy as one locus",
            LinkedMarkersWarning,
            stacklevel=3,
        )
