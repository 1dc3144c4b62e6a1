"""The page about a sweep, or a dict of runs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from skerry import _ending, _thinning, ecology, genetics, plot
from skerry._comparison import Comparison
from skerry._display import counted
from skerry._select import trait_names
from skerry.errors import NotRecordedError
from skerry.replicates import interval
from skerry.report.page import Page
from skerry.sweep import Sweep

_MOST_ROWS, _MOST_LINES, _MOST_TRAITS = 200, 12, 3
_ENDED = ("finished", "live")  # a simulation's end is wherever it has got to


def sweep_page(sweep: Sweep | Comparison) -> Page:
    design = " × ".join(f"{len(values)} {name}" for name, values in sweep.levels.items())
    title, what = (sweep.folder.name, "sweep") if isinstance(sweep, Sweep) else ("Runs", "set")
    page = Page(title, f"A {what} of {counted(len(sweep.runs), 'run')}: {design}")
    measures = dict(_measures(sweep))
    ends = {name: _at_the_end(sweep, values) for name, values in measures.items()}
    page.section("What happened")
    page.findings(_findings(sweep, ends))
    for name, values in measures.items():
        page.section(name[0].upper() + name[1:])
        if values.size // values.sizes["tick"] // values.sizes["replicate"] <= _MOST_LINES:
            caption = "Through time: the mean over replicates, with its 95% confidence interval."
            page.figure(partial(_draw, values), caption)
        if ends[name].ndim > 1 and ends[name].notnull().any():
            caption = "At the end of each finished run (dots), with the mean and its 95% interval."
            page.figure(partial(_draw, ends[name]), caption)
    page.section("Means at the end, with 95% intervals")
    if ends and len(sweep.levels) > 1:
        page.table(pd.DataFrame({name: _summary(end) for name, end in ends.items()}).reset_index())
    page.section("Runs")
    runs = sweep.runs.drop(columns=["folder", "seed"], errors="ignore").reset_index()
    page.table(runs.assign(tick=runs["tick"].astype(float)))
    if isinstance(sweep, Sweep):
        page.listing("The resolved sweep", json.dumps(sweep.design, indent=2, ensure_ascii=False))
    return page


def _draw(values: xr.DataArray, ax: Axes) -> None:
    plot.replicates(values, ax=ax)


def _population(stats: xr.Dataset) -> xr.DataArray:
    sums = ecology.total(stats, "population", ["island"])
    return genetics.described(sums, "population", units="creatures")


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
    for name in species:
        stats = sweep.stats.sel(species=name, tick=rows)
        prefix = f"{name}: " if len(species) > 1 else ""
        for heading, measure in measures.items():
            with suppress(NotRecordedError):
                if (values := measure(stats)).fillna(0).any() or heading == "population":
                    yield prefix + heading, values
        for values in _moving_traits(stats)[:_MOST_TRAITS]:
            yield prefix + values.attrs["long_name"], values


def _moving_traits(stats: xr.Dataset) -> list[xr.DataArray]:
    """The means of the traits that vary, the most variable first."""
    means = [ecology.trait_mean(stats, name) for name in trait_names(stats)]
    means = [mean for mean in means if mean.count() and mean.std() > 1e-6 * abs(mean).max()]
    return sorted(means, key=lambda mean: -float(mean.std() / abs(mean).max()))


def _at_the_end(sweep: Sweep | Comparison, values: xr.DataArray) -> xr.DataArray:
    ends = xr.full_like(values.isel(tick=0, drop=True), np.nan)
    for _, run in sweep.runs[sweep.runs["status"].isin(_ENDED)].dropna().iterrows():
        place = {name: run[name] for name in sweep.levels}
        ends.loc[place] = values.sel(place).reindex(tick=[run["tick"]]).item()
    return ends.reset_coords(drop=True)


def _number(value: float, digits: int = 3) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def _with_interval(row: pd.Series[float]) -> str:
    if row["count"] < 2:
        return _number(row["mean"]) if row["count"] else "–"
    return f"{_number(row['mean'])} ± {_number(row['high'] - row['mean'], 2)}"


def _summary(end: xr.DataArray) -> pd.Series[str]:
    return interval(end).to_dataframe().apply(_with_interval, axis=1)


def _findings(sweep: Sweep | Comparison, ends: dict[str, xr.DataArray]) -> Iterator[str]:
    counts = sweep.runs["status"].value_counts()
    rest = ", ".join(f"{n:,} {status}" for status, n in counts.items() if status != "finished")
    finished = f"{counts.get('finished', 0):,} of {counted(len(sweep.runs), 'run')} finished"
    advice = "; skerry sweep does what is left" if isinstance(sweep, Sweep) else ""
    yield f"{finished} ({rest}){advice}." if rest else f"{finished}."
    if missing := _ending.describe(sweep.stats):
        yield f"Warning: {missing}."
    for name, end in ends.items():
        if name.endswith("population") and (extinct := int((end == 0).sum())):
            yield (
                f"{name[0].upper()}{name[1:]} fell to nothing in {counted(extinct, 'run')}. "
                "Other measures cover only the runs in which they are defined."
            )
        summary = interval(end if end.ndim > 1 else end.expand_dims("setting")).to_dataframe()
        summary = summary.dropna(subset="mean").sort_values("mean")
        if len(summary) == 1:
            yield f"At the end, {name} was {_with_interval(summary.iloc[0])}."
        elif len(summary) > 1:
            least, most = (_setting(summary, row) for row in (0, -1))
            doubt = ""
            if summary["count"].iloc[[0, -1]].min() < 2:
                doubt = " One replicate cannot show whether that is chance."
            elif summary["high"].iloc[0] >= summary["low"].iloc[-1]:
                doubt = " Their intervals overlap."
            yield f"At the end, {name} ran from {least} to {most}.{doubt}"


def _setting(summary: pd.DataFrame, row: int) -> str:
    levels = summary.index.to_frame().astype(object).iloc[row]
    named = ", ".join(f"{name} {level}" for name, level in levels.items())
    return f"{_with_interval(summary.iloc[row])} ({named})"
