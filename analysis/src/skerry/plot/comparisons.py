"""Plots that compare settings, or islands."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from skerry.errors import SkerryError
from skerry.isolation import IsolationByDistance
from skerry.plot import _style
from skerry.replicates import interval

_MOST_NAMED, _MOST_LEVELS = 31, 16  # which fill two columns of a legend, and an axis
_HUES = ("Blues", "Oranges", "Greys", "RdPu")


def replicates(
    values: xr.DataArray, x: str | None = None, level: float = 0.95, *, ax: Axes | None = None
) -> Axes:
    """A sweep's mean over replicates, with its confidence interval, against the dimension `x`.

    That is by default `tick` or else the first. Every other dimension gives a line for each level.
    Levels that are numbers have colours in their order.
    Unless `x` is `tick`, the levels are evenly spaced, and each replicate is a dot.
    """
    if "replicate" not in values.dims:
        raise SkerryError("the values have no dimension 'replicate'; this plot shows a sweep")
    dims = [str(dim) for dim in values.dims if dim != "replicate"]
    x = x or ("tick" if "tick" in dims else next(iter(dims), None))
    if x not in dims:
        raise SkerryError(f"choose x among the values' dimensions: {', '.join(dims) or 'none'}")
    values = values.compute().squeeze([d for d in dims if d != x and values.sizes[d] == 1])
    others = [dim for dim in dims if dim != x and dim in values.dims]
    groups = list(product(*(values[dim].values.tolist() for dim in others)))
    ax = _style.axes(ax)
    colours = _colours([values[dim] for dim in others])
    handles = []
    for index, (group, colour) in enumerate(zip(groups, colours, strict=True)):
        part = values.sel(dict(zip(others, group, strict=True))).transpose(x, "replicate")
        shift = (index - (len(groups) - 1) / 2) * min(0.12, 0.6 / len(groups))
        draw = _band if x == "tick" else _points
        handles.append(draw(ax, part, interval(part, level), colour, shift))
    if len(groups) > _MOST_NAMED:
        _style.number_bar(ax, len(groups), _style.plain(f"{' × '.join(others)} (number)"))
    elif others:
        names = [", ".join(map(str, group)) for group in groups]
        title = _style.plain("\n".join(others))
        columns = len(names) // 16 + 1
        _style.legend(ax, handles, names, title=title, title_fontsize="small", ncols=columns)
    if x == "tick":
        _style.time_axis(ax)
    else:
        step = 1 if values.sizes[x] <= _MOST_LEVELS else -(-values.sizes[x] // 8)
        levels = values[x].values[::step].tolist()
        ax.set_xticks(range(0, values.sizes[x], step), map(_style.plain, levels))
        ax.set(xlabel=_style.plain(x), xlim=(-0.5, values.sizes[x] - 0.5))
    ax.set_ylabel(_style.label_of(values))
    _keep_near(ax, values)
    return ax


def _colours(factors: list[xr.DataArray]) -> list[str]:
    """For each combination of levels. Of two factors, one has the hue and the other the shade."""
    count = int(np.prod([len(factor) for factor in factors]))
    if count > _MOST_NAMED:
        return _style.colours(count)
    if len(factors) == 1 and _is_ordered(factors[0]):
        return _in_order(_style.ramp(count, high=0.85), factors[0])
    if len(factors) == 2:
        place = min((0, 1), key=lambda i: (_is_ordered(factors[i]), len(factors[i])))
        hues, shades = factors[place], factors[1 - place]
        if len(hues) <= len(_HUES):
            ramps = [_style.ramp(len(shades), hue, 0.35) for hue in _HUES[: len(hues)]]
            table = np.array([_in_order(ramp, shades) for ramp in ramps])
            return [str(colour) for colour in (table.T if place else table).flat]
    return _style.colours(count)


def _is_ordered(factor: xr.DataArray) -> bool:
    return factor.dtype.kind in "if"


def _in_order(ramp: list[str], factor: xr.DataArray) -> list[str]:
    return (
        [ramp[rank] for rank in factor.values.argsort().argsort()] if _is_ordered(factor) else ramp
    )


def _keep_near(ax: Axes, values: xr.DataArray) -> None:
    """An interval from two or three replicates can be so wide that it would flatten the rest."""
    if values.count() and (span := float(values.max() - values.min())) > 0:
        low, high = ax.get_ylim()
        ax.set_ylim(
            max(low, float(values.min()) - span / 4), min(high, float(values.max()) + span / 4)
        )


def _band(ax: Axes, part: xr.DataArray, summary: xr.Dataset, colour: str, _: float) -> Artist:
    known = summary.dropna("tick", subset=["mean"])
    ax.fill_between(known["tick"], known["low"], known["high"], color=colour, alpha=0.2, lw=0)
    return ax.plot(known["tick"], known["mean"], color=colour)[0]


def _points(ax: Axes, part: xr.DataArray, summary: xr.Dataset, colour: str, shift: float) -> Artist:
    places = np.arange(part.shape[0]) + shift
    ax.plot(places + 0.04, part.values, ".", color=colour, alpha=0.35, markeredgewidth=0)
    ax.vlines(places, summary["low"], summary["high"], color=colour, linewidth=1.5)
    line = "-" if part[part.dims[0]].dtype.kind in "if" else ""
    return ax.plot(places, summary["mean"], color=colour, marker="o", linestyle=line)[0]


def isolation_by_distance(result: IsolationByDistance, *, ax: Axes | None = None) -> Axes:
    """Each pair of islands, with the fitted line."""
    ax = _style.axes(ax)
    x, y = result.pairs["distance"], result.pairs["linearised"]
    many = len(x) > 1000
    dots: dict[str, Any] = {"s": 3 if many else 18, "alpha": 0.1 if many else 0.7, "linewidths": 0}
    ax.scatter(x, y, color=_style.BLUE, rasterized=many, **dots)
    ends = np.array([x.min(), x.max()])
    line = ax.plot(ends, result.intercept + result.slope * ends, color=_style.INK)
    fit = f"r = {result.correlation:.2f}, Mantel p = {result.p_value:.3f}"
    _style.legend(ax, line, [fit], loc="lower left", bbox_to_anchor=(0, 1))
    ax.set(xlabel=_style.axis_label("distance", result.units), ylabel="Fst / (1 − Fst)")
    return ax
