"""Plots of the sea's level and of land bridges through time."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from skerry import _coasts
from skerry._select import Results, spanning, thinned, variable, with_islands
from skerry.plot import _style
from skerry.plot._style import BLUE, RED
from skerry.plot.series import by_island

_MOST_BRIDGES = 30


def sea_level(results: Results, *, ax: Axes | None = None) -> Axes:
    """The sea's level; or, if islands differ or rise and sink, its height on each one's grid."""
    stats = _style.one_run(results)
    levels = with_islands(variable(stats, "sea_level")).load()
    label = "sea level (m)"
    if "uplift" in stats and stats["uplift"].any():
        levels, label = levels - stats["uplift"], "sea level less uplift (m)"
    if (levels == levels.isel(island=0)).all():
        ax = _style.axes(ax)
        ax.plot(stats["tick"], levels.isel(island=0), color=BLUE, linewidth=1.8)
        _style.time_axis(ax)
    else:
        ax = by_island(levels, ax=ax)
    ax.set_ylabel(label)
    return ax


def bridges(results: Results, *, ax: Axes | None = None) -> Axes:
    """When each pair of islands is joined by land; past 30 pairs, how many are."""
    stats = thinned(spanning(_style.one_run(results), "island"))
    routes = _coasts.saddles(stats)
    dry, ticks = _coasts.are_dry(stats, routes), stats["tick"].values
    routes, dry = routes.iloc[np.flatnonzero(dry.any(axis=0))], dry[:, dry.any(axis=0)]
    ax = _style.axes(ax)
    _style.time_axis(ax)
    if routes.empty:
        return _style.note(ax, "no islands were joined")
    if len(routes) > _MOST_BRIDGES:
        ax.plot(ticks, dry.sum(axis=1), color=RED, drawstyle="steps-mid")
        ax.set(ylabel="land bridges", ylim=(0, None))
        return ax
    edges = np.concatenate([ticks[:1], (ticks[1:] + ticks[:-1]) / 2, ticks[-1:]])
    for place, column in enumerate(dry.T):
        spans = edges[np.flatnonzero(np.diff(column, prepend=False, append=False))].reshape(-1, 2)
        bars = [(start, end - start) for start, end in spans]
        ax.broken_barh(bars, (place - 0.3, 0.6), color=RED)
    names = stats["island"].values
    labels = [
        _style.plain(f"{names[first]} – {names[second]} ({saddle:.0f} m)")
        for first, second, saddle in routes.itertuples(index=False)
    ]
    ax.set_yticks(range(len(labels)), labels, fontsize="small")
    ax.set(xlim=(ticks[0], max(ticks[-1], ticks[0] + 1)), ylim=(len(labels) - 0.5, -0.5))
    return ax
