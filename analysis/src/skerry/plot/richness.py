"""Plots of the taxa that a mainland sends."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from skerry._select import Results, unbroken, variable, with_islands
from skerry.biogeography import RichnessFit, with_taxa
from skerry.errors import SkerryError
from skerry.plot import _style

_MOST_POINTS = 60


def species_area(fit: RichnessFit, *, ax: Axes | None = None) -> Axes:
    """Each island's richness against its area, coloured by its distance, with the fitted line."""
    ax = _fitted(fit, "area", _style.axes(ax), f"z = {fit.slope:.2f} ± {fit.error:.2f}")
    ax.set_xscale("log")
    _plain_numbers(ax, "x")
    return ax


def species_isolation(fit: RichnessFit, *, ax: Axes | None = None) -> Axes:
    """Each island's richness against its distance, coloured by its area, with the fitted line."""
    words = f"slope = {fit.slope:.2g} ± {fit.error:.1g} per {fit.units}"
    return _fitted(fit, "distance", _style.axes(ax), words)


def _fitted(fit: RichnessFit, against: str, ax: Axes, words: str) -> Axes:
    if fit.against != against:
        raise SkerryError(f"this plot is of a fit against {against}, not against {fit.against}")
    shown = fit.islands[(fit.islands["richness"] > 0) & (fit.islands["area"] > 0)]
    x, other = shown[against], "distance" if against == "area" else "area"
    size = 6 if len(shown) > 1000 else 30
    if other in shown and shown[other].nunique() > 1:
        scale = "log" if other == "area" else "linear"
        dots = ax.scatter(x, shown["richness"], size, shown[other], norm=scale, linewidths=0)
        _style.colour_bar(ax, dots, "area" if other == "area" else "distance (km)")
    else:
        ax.scatter(x, shown["richness"], size, color=_style.BLUE, linewidths=0)
    ends = np.array([x.min(), x.max()])
    heights = np.exp(fit.intercept + fit.slope * (np.log(ends) if against == "area" else ends))
    line = ax.plot(ends, heights, color=_style.INK)
    if empty := len(fit.islands) - len(shown):
        words += f", without {empty} empty"
    _style.legend(ax, line, [words], loc="lower left", bbox_to_anchor=(0, 1))
    name = "area" if against == "area" else "distance from the mainland"
    ax.set(xlabel=_style.axis_label(name, fit.units), ylabel="richness (taxa)", yscale="log")
    _plain_numbers(ax, "y")
    return ax


def _plain_numbers(ax: Axes, side: str) -> None:
    axis = ax.xaxis if side == "x" else ax.yaxis
    low, high = axis.get_view_interval()
    steps = (1, 2, 5) if high < 1000 * low else (1,)
    axis.set_major_locator(LogLocator(subs=steps) if high > 5 * low else MaxNLocator(5))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def turnover(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Colonisations and extinctions through time. They meet at equilibrium."""
    stats = unbroken(with_taxa(_style.one_run(results), species))
    ax = _style.axes(ax)
    ticks = stats["tick"].values
    if len(ticks) < 2:
        return _style.note(ax, "rates need two rows")
    rows = np.unique(np.linspace(0, len(ticks) - 1, _MOST_POINTS + 1).round().astype(int))
    names = ("colonisations", "extinctions")
    lines = []
    for name, colour in zip(names, (_style.BLUE, _style.RED), strict=True):
        so_far = np.nancumsum(with_islands(variable(stats, name)).mean("island").values)
        rates = np.diff(so_far[rows]) / np.diff(ticks[rows])
        lines += ax.plot(ticks[rows[1:]], rates, color=colour)
    _style.legend(ax, lines, names)
    _style.time_axis(ax)
    ax.set(ylabel="rate on an island (taxa per tick)", ylim=(0, None))
    return ax
