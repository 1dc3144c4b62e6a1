"""Plots of one run through time."""

from __future__ import annotations

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.ticker import ScalarFormatter

from skerry import _thinning, ecology
from skerry._select import (
    Results,
    one_species,
    only,
    recorded,
    trait_variable,
    unbroken,
    variable,
    with_islands,
)
from skerry.genetics import ratio
from skerry.plot import _style
from skerry.plot._style import BLUE, INK, PALETTE

_MEDIAN = "#1a5a96"
_CAUSES = ("starvation", "age", "poison", "crowding", "attack", "disease", "event")


def by_island(values: xr.DataArray, *, ax: Axes | None = None) -> Axes:
    """Any (tick, island) values: a line an island, or, past ten, the median and the spread."""
    values = only(with_islands(_thinning.rows_with(values, values)), "tick", "island")
    ax = _style.axes(ax)
    ticks, table = values["tick"].values, values.transpose("tick", "island").values
    if table.shape[1] <= len(PALETTE):
        marker = "o" if len(ticks) == 1 else ""
        lines = [
            ax.plot(ticks, column, color=colour, linewidth=1.3, marker=marker)[0]
            for column, colour in zip(table.T, PALETTE, strict=False)
        ]
        _style.legend(ax, lines, values["island"].values.tolist())
    else:
        least, low, median, high, most = np.array([_quartiles(row) for row in table]).T
        handles = [
            ax.plot(ticks, median, color=_MEDIAN, linewidth=1.3)[0],
            ax.fill_between(ticks, low, high, color=BLUE, alpha=0.5, linewidth=0),
            ax.fill_between(ticks, least, most, color=BLUE, alpha=0.2, linewidth=0),
        ]
        _style.legend(ax, handles, ["median", "middle half", f"all {table.shape[1]:,} islands"])
    _style.time_axis(ax)
    ax.set_ylabel(_style.label_of(values))
    return ax


def _quartiles(row: np.typing.NDArray[np.float64]) -> np.typing.NDArray[np.float64]:
    known = np.sort(row[~np.isnan(row)])
    if len(known) == 0:
        return np.full(5, np.nan)
    return np.interp(np.linspace(0, len(known) - 1, 5), np.arange(len(known)), known)


def populations(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Each island's population; or, with several species and none chosen, each one's total."""
    stats = _style.one_run(results)
    if species is None and stats.sizes.get("species", 1) > 1:
        ax = _style.axes(ax)
        totals = ecology.total(stats, "population", ["island"])
        colours = _style.colours(stats.sizes["species"])
        lines = [
            ax.plot(stats["tick"], totals.isel(species=index), color=colour)[0]
            for index, colour in enumerate(colours)
        ]
        _style.legend(ax, lines, stats["species"].values.tolist())
        _style.time_axis(ax)
    else:
        ax = by_island(variable(one_species(stats, species), "population"), ax=ax)
    ax.set_ylabel("population (creatures)")
    ax.set_ylim(bottom=0)
    return ax


def trait(
    results: Results, name: str, species: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """A trait's distribution over all islands through time, with its mean."""
    stats = one_species(_style.one_run(results), species)
    stats = stats if "island" in stats.dims else stats.expand_dims("island")
    edges = trait_variable(stats, name, "hist").attrs["bin_edges"].copy()
    edges[-1] = min(edges[-1], 2 * edges[-2] - edges[-3]) if np.isinf(edges[-1]) else edges[-1]
    counts = ecology.total(recorded(stats, f"{name}_hist"), f"{name}_hist", ["island"])
    shares = ratio(counts, counts.sum("bin")).transpose("bin", "tick").values
    ax = _style.axes(ax)
    used = np.flatnonzero((shares > 0).any(axis=1))
    if len(used) == 0:
        return _style.note(ax, "no creature has this trait")
    mesh = ax.pcolormesh(
        _style.cell_edges(counts["tick"].values),
        edges,
        np.ma.masked_where(~(shares > 0), 100 * shares),
        cmap="Blues",
        norm=PowerNorm(0.6, vmin=0),
        rasterized=True,
    )
    mean = ecology.trait_mean(stats, name)
    line = ax.plot(mean["tick"], mean, color=_style.AMBER, linewidth=2)
    _style.legend(ax, line, ["mean"], loc="upper left")
    _style.colour_bar(ax, mesh, "creatures (%)")
    _style.time_axis(ax)
    ax.set_ylim(edges[max(used[0] - 1, 0)], edges[min(used[-1] + 2, len(edges) - 1)])
    ax.set_ylabel(_style.label_of(mean).removeprefix("mean "))
    return ax


def deaths(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Deaths by cause, on land and at sea, stacked."""
    names = {cause: f"deaths_{cause}" for cause in _CAUSES}
    names |= {"lost at sea": "lost_at_sea", "turned away": "turned_away"}
    if "deaths_drowning" in _style.one_run(results):
        names["drowning"] = "deaths_drowning"
    if "deaths_inviability" in _style.one_run(results):
        names["inviability"] = "deaths_inviability"
    return _stack(results, species, names, "deaths", ax)


def migration(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """How voyages ended, stacked."""
    names = {"landed": "immigrants", "lost at sea": "lost_at_sea", "turned away": "turned_away"}
    return _stack(results, species, names, "voyages", ax)


def _stack(
    results: Results, species: str | None, names: dict[str, str], what: str, ax: Axes | None
) -> Axes:
    stats = unbroken(_style.one_run(results))
    stats = stats if species is None else one_species(stats, species)
    over = [dim for dim in ("island", "species") if dim in stats.dims]
    ticks = stats["tick"].values
    layers = {
        (label, colour): ecology.total(stats, name, over).values[1:] / np.diff(ticks)
        for (label, name), colour in zip(names.items(), (*PALETTE, INK), strict=False)
    }
    layers = {key: np.append(rates[0], rates) for key, rates in layers.items() if rates.any()}
    ax = _style.axes(ax)
    _style.time_axis(ax)
    ax.set_ylabel(f"{what} (creatures a tick)")
    if not layers:
        return _style.note(ax, f"no {what}")
    labels, colours = zip(*layers, strict=True)
    areas = ax.stackplot(ticks, *layers.values(), colors=colours, step="pre", linewidth=0)
    _style.legend(ax, areas[::-1], labels[::-1])
    return ax


def poison(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Poison's share of meals through time, over all islands and on each."""
    stats = one_species(_style.one_run(results), species)
    overall = ecology.poison_share(stats)
    if stats.sizes.get("island", 1) > 1:
        ax = by_island(ecology.poison_share(stats, "age_class"), ax=ax)
        for line in ax.lines:
            line.set(linewidth=0.8, alpha=0.8)
    ax = _style.axes(ax)
    pooled = ax.plot(overall["tick"], overall, color=INK, linewidth=2.2)
    if key := ax.get_legend():
        # The names are escaped already.
        names = [text.get_text().replace(r"\$", "$") for text in key.texts]
        _style.legend(ax, [*pooled, *filter(None, key.legend_handles)], ["pooled", *names])
    _style.time_axis(ax)
    _share_axis(ax)
    return ax


def poison_by_age(
    results: Results, species: str | None = None, periods: int = 3, *, ax: Axes | None = None
) -> Axes:
    """Poison's share of meals against the eater's age, in periods that lengthen through the run."""
    stats = one_species(_style.one_run(results), species)
    stats = recorded(stats, "meals_by_age")
    ax = _style.axes(ax)
    ticks, ages = stats["tick"].values, stats["age_class"].values
    spans = np.round((ticks[-1] - ticks[0]) * 0.2 ** np.arange(periods), 6)
    ends = np.unique(np.searchsorted(ticks - ticks[0], spans))
    middles = np.where(ages > 0, 1.5 * ages, ages[1] / 2)
    over = [dim for dim in ("tick", "island") if dim in stats.dims]
    lines, names = [], []
    for first, last, colour in zip([0, *ends], ends, _style.colours(len(ends)), strict=False):
        shares = ecology.poison_share(stats.isel(tick=slice(first + 1, last + 1)), over)
        lines += ax.plot(middles, shares, color=colour, marker="o", markersize=4)
        names.append(f"ticks {ticks[first]:,}–{ticks[last]:,}")
    _style.legend(ax, lines, names, loc="best")
    ax.set_xlabel("eater's age (ticks)")
    _share_axis(ax)
    if not any(np.isfinite(line.get_ydata()).any() for line in lines):
        return _style.note(ax, "nothing was eaten")
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter(ScalarFormatter())
    return ax


def _share_axis(ax: Axes) -> None:
    ax.set_ylabel("poison's share of meals")
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
