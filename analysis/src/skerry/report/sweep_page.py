"""The page about a sweep, or a dict of runs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from skerry import _thinning, ecology, genetics, plot
from skerry._comparison import Comparison
from skerry._display import counted
from skerry._select import trait_names
from skerry.errors import NotRecordedError
from skerry.replicates import interval
from skerry.report.idle import idle_traits
from skerry.report.page import Page
from skerry.report.sweep_findings import capital, factors, findings, with_interval
from skerry.sweep import Sweep

_MOST_ROWS, _MOST_LINES, _MOST_PANELS, _MOST_TRAITS = 200, 12, 4, 3
_ENDED = ("finished", "live")  # a simulation's end is wherever it has got to


def sweep_page(sweep: Sweep | Comparison) -> Page:
    design = " × ".join(f"{name} ({len(values)})" for name, values in sweep.levels.items())
    title, what = (sweep.folder.name, "sweep") if isinstance(sweep, Sweep) else ("Runs", "set")
    page = Page(title, f"A {what} of {counted(len(sweep.runs), 'run')}: {design}")
    measures = dict(_measures(sweep))
    ends = {name: _at_the_end(sweep, values) for name, values in measures.items()}
    page.section("What happened")
    page.findings(findings(sweep, ends))
    for name, values in measures.items():
        page.section(capital(name))
        _through_time(page, values)
        if ends[name].ndim > 1 and ends[name].notnull().any():
            caption = "At the end of each finished run (dots), with the mean and its 95% interval."
            page.figure(partial(_draw, ends[name]), caption)
    page.section("Tables")
    if ends and len(sweep.levels) > 1:
        means = pd.DataFrame({name: _summary(end) for name, end in ends.items()}).reset_index()
        page.table(means, folded="Means at the end, with 95% intervals")
    runs = sweep.runs.drop(columns=["folder", "seed"], errors="ignore").reset_index()
    page.table(runs.assign(tick=runs["tick"].astype(float)), folded="Runs")
    if isinstance(sweep, Sweep):
        page.listing("The resolved sweep", json.dumps(sweep.design, indent=2, ensure_ascii=False))
    return page


def _through_time(page: Page, values: xr.DataArray) -> None:
    if values.dropna("tick", how="all").sizes["tick"] < 2:
        return
    caption = "Through time: the mean over replicates, with its 95% confidence interval."
    lines = values.size // values.sizes["tick"] // values.sizes["replicate"]
    # A factor of names takes the panels, so that one of numbers keeps its ordered colours.
    few = [dim for dim in factors(values) if values.sizes[dim] <= _MOST_PANELS]
    few.sort(key=lambda dim: (values[dim].dtype.kind in "if", values.sizes[dim]))
    if few and len(factors(values)) > 1 and lines // values.sizes[few[0]] <= _MOST_LINES:
        draws = {
            f"{few[0]}: {level}": partial(_draw, values.sel({few[0]: level}, drop=True))
            for level in values[few[0]].values.tolist()
        }
        page.panels(draws, caption)
    elif lines <= _MOST_LINES:
        page.figure(partial(_draw, values), caption)


def _draw(values: xr.DataArray, ax: Axes) -> None:
    ranks = {dim: (values[dim].dtype.kind in "if", values.sizes[dim]) for dim in factors(values)}
    x = "tick" if "tick" in values.dims else max(ranks, key=lambda dim: ranks[dim], default=None)
    plot.replicates(values, x, ax=ax)


def _population(stats: xr.Dataset) -> xr.DataArray:
    sums = ecology.total(stats, "population", ["island"])
    return genetics.described(sums, "population", units="creatures")


def _best_fitness(stats: xr.Dataset, species: list[dict[str, Any]]) -> Iterator[xr.DataArray]:
    """Of any island, if the runs agree on which way is better."""
    goals = {one["optimiser"]["goal"] for one in species if one.get("kind") == "optimiser"}
    if len(goals) == 1 and (each := stats.get("optimiser_best_fitness")) is not None:
        best = each.min("island") if "minimise" in goals else each.max("island")
        yield genetics.described(best, "best fitness")


def _measures(sweep: Sweep | Comparison) -> Iterator[tuple[str, xr.DataArray]]:
    """Series that are worth a figure, by heading. Long ones are thinned."""
    ticks = sweep.stats["tick"].values
    if len(ticks) == 0:
        return
    rows = np.union1d(ticks[:: len(ticks) // _MOST_ROWS + 1], sweep.runs["tick"].dropna().tolist())
    for values in sweep.stats.data_vars.values():
        few = values.attrs.get(_thinning.RECORDED, ticks)
        rows = np.union1d(rows, few[:: len(few) // _MOST_ROWS + 1])
    species = sweep.stats["species"].values.tolist()
    measures: dict[str, Callable[[xr.Dataset], xr.DataArray]] = {
        "population": _population,
        "poison's share of meals (immigrants included)": ecology.poison_share,
        "Fst": genetics.fst,
    }
    configs = [json.loads(config) for config in sweep._configs]
    for name in species:
        stats = sweep.stats.sel(species=name, tick=rows)
        prefix = f"{name}: " if len(species) > 1 else ""
        for values in _best_fitness(stats, [one["species"].get(name, {}) for one in configs]):
            yield prefix + "best fitness", values
        for heading, measure in measures.items():
            with suppress(NotRecordedError):
                if (values := measure(stats)).fillna(0).any() or heading == "population":
                    yield prefix + heading, values
        idle = idle_traits(configs, name)
        for values in _moving_traits(stats, idle)[:_MOST_TRAITS]:
            yield prefix + values.attrs["long_name"], values


def _moving_traits(stats: xr.Dataset, idle: set[str]) -> list[xr.DataArray]:
    """The means of the traits that vary and have an effect, the most variable first."""
    means = [ecology.trait_mean(stats, name) for name in trait_names(stats) if name not in idle]
    means = [mean for mean in means if mean.count() and mean.std() > 1e-6 * abs(mean).max()]
    return sorted(means, key=lambda mean: -float(mean.std() / abs(mean).max()))


def _at_the_end(sweep: Sweep | Comparison, values: xr.DataArray) -> xr.DataArray:
    ends = xr.full_like(values.isel(tick=0, drop=True), np.nan)
    for _, run in sweep.runs[sweep.runs["status"].isin(_ENDED)].dropna().iterrows():
        place = {name: run[name] for name in sweep.levels}
        ends.loc[place] = values.sel(place).reindex(tick=[run["tick"]]).item()
    return ends.reset_coords(drop=True)


def _summary(end: xr.DataArray) -> pd.Series[str]:
    return interval(end).to_dataframe().apply(with_interval, axis=1)
