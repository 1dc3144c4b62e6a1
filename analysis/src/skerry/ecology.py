"""Meals, migration and extinction, for a run, a sweep or a selection from their `.stats`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import xarray as xr

from skerry._select import (
    Results,
    by_blocks,
    measured,
    recorded,
    stats_of,
    trait_variable,
    unbroken,
    variable,
    with_islands,
    with_rows,
)
from skerry.errors import NotRecordedError
from skerry.genetics import described, ratio


def poison_share(
    results: Results, over: str | Sequence[str] = ("island", "age_class")
) -> xr.DataArray:
    """Poison's share of meals, pooled `over` some dimensions; NaN where nothing was eaten."""
    names = ("poison_meals_by_age", "meals_by_age")
    stats = recorded(measured(results), *names)
    dims = [over] if isinstance(over, str) else list(over)
    dims = [dim for dim in dims if dim in stats.dims or dim not in stats.coords]
    poison, meals = (total(stats, name, dims) for name in names)
    return described(ratio(poison, meals), "poison_share", "poison's share of meals")


def total(results: Results, name: str, over: Sequence[str]) -> xr.DataArray:
    """A variable's sum, read a part at a time. In a sweep it is NaN if no part is known."""

    def compute(stats: xr.Dataset) -> xr.DataArray:
        sums = stats[name].sum(over, min_count=1)
        return sums.expand_dims("tick") if "tick" in over else sums

    sums = by_blocks(stats_of(results), name, compute, over)
    return sums.sum("tick", min_count=1) if "tick" in over else sums


def trait_mean(results: Results, trait: str) -> xr.DataArray:
    """A trait's mean over the creatures of all islands."""

    def compute(stats: xr.Dataset) -> xr.DataArray:
        mean = with_islands(stats[f"{trait}_mean"]).compute()
        weight = variable(stats, "population").where(mean.notnull())
        return ratio((mean * weight).sum("island"), weight.sum("island"))

    attrs = trait_variable(results, trait, "mean").attrs
    values = by_blocks(recorded(measured(results), f"{trait}_mean"), f"{trait}_mean", compute)
    return described(values, f"{trait}_mean", attrs["long_name"], attrs["units"])


def realised_migration(results: Results) -> xr.Dataset:
    """Migration into each island in the units of population genetics, over all rows given.

    `generation_time` is the mean age of mothers at birth. `migrants` is landings a generation
    (Nm), and `rate` is that over the mean population (m). `gene_flow` is the share of births
    whose mother was born elsewhere, which also counts how well migrants breed.
    """
    stats = measured(unbroken(results))
    if stats.sizes["tick"] < 2:
        raise NotRecordedError("realised migration needs at least two rows")
    # A run's first row counts what came before it. In a sweep, runs may start at different rows.
    known = stats["tick"].where(variable(stats, "population").notnull())
    ages = recorded(stats, "parent_age_mean")["parent_age_mean"]
    if ages.sizes["tick"] < stats.sizes["tick"]:
        stats = stats.assign(parent_age_mean=ages.reindex(tick=stats["tick"], method="nearest"))
    population, births, age, landed, to_immigrants = (
        variable(stats, name).where(known > known.min("tick"))
        for name in (
            "population",
            "births",
            "parent_age_mean",
            "immigrants",
            "births_to_immigrants",
        )
    )
    weight = _row_weights(known).where(population.notnull())
    present = population * weight
    time = ratio((age * present).sum("tick"), present.where(age.notnull()).sum("tick"))
    migrants = ratio(landed.sum("tick"), known.max("tick") - known.min("tick")) * time
    rate = ratio(migrants, ratio(present.sum("tick"), weight.sum("tick")))
    flow = ratio(to_immigrants.sum("tick"), births.sum("tick"))
    measures = [
        described(time, "generation_time", units="ticks"),
        described(migrants, "migrants", "landings a generation", "creatures"),
        described(rate, "rate", "share of the population that lands in a generation"),
        described(flow, "gene_flow", "share of births to mothers born elsewhere"),
    ]
    return xr.Dataset({measure.name: measure for measure in measures})


def _row_weights(known: xr.DataArray) -> xr.DataArray:
    """The time that each row covers, over the longest: 1 for all but a closing row."""
    latest = known.copy(data=np.fmax.accumulate(known.values, known.get_axis_num("tick")))
    spans = known - latest.shift(tick=1)
    return spans / spans.max("tick")


def last_known(counts: xr.DataArray) -> xr.DataArray:
    """The last row; in a sweep, the last that each run has reached."""
    if "tick" not in counts.dims:
        return counts
    if counts.dtype.kind == "i":
        return counts.isel(tick=-1, drop=True)
    counts = counts.compute()
    row = (counts.notnull() * xr.Variable("tick", range(counts.sizes["tick"]))).max("tick")
    return counts.isel(tick=row).drop_vars("tick")


def extinction_time(results: Results, by_island: bool = False) -> xr.DataArray:
    """The last tick at which a species lived, if it is gone by the last row; otherwise NaN.

    Survivors are censored, not missing: a mean that skips them understates the time.
    """
    stats = measured(with_rows(results))
    when, left = (last_known(variable(stats, name)) for name in ("last_alive", "population"))
    if not by_island and "island" in stats.dims:
        left = left + last_known(variable(stats, "at_sea"))
        when, left = when.max("island"), left.sum("island", min_count=1)
    values = when.where((left == 0) & (when >= 0))
    return described(values, "extinction_time", "last tick alive", "ticks")
