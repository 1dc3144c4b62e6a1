"""A picture of what was understood: land, each island's shelf, routes and saddles."""

from __future__ import annotations

import io
import os
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from skerry._display import counted
from skerry._raster.cut import Islands
from skerry._raster.relief import Relief
from skerry.plot import _relief, _style
from skerry.plot._style import INK, RED, SEA

_MOST_PIXELS, _MOST_NAMED, _MOST_ROUTES = 1500, 24, 2000
_LAND = ("#5aa469", "#ffa90e", "#9a5cc0", "#a96b59", "#e76300", "#b9ac70", "#d977a5")
_MAINLAND, _NO_DATA, _LEFT_OUT = "#9a9a94", "#ffffff", "#222222"
_TEXT: dict[str, Any] = {
    "ha": "center",
    "textcoords": "offset points",
    "path_effects": [withStroke(linewidth=2, foreground="white", alpha=0.85)],
}


def draw(
    relief: Relief, islands: Islands, table: pd.DataFrame, routes: pd.DataFrame, name: str
) -> bytes:
    rows, columns = relief.heights.shape
    east, north = relief.cell_size
    height = float(np.clip(9 * rows * north / (columns * east), 2, 11))
    figure = Figure((10, height + 1.2), layout="constrained")
    ax = figure.add_subplot()
    extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
    colours, key = _colours(relief, islands)
    ax.imshow(colours, extent=extent, aspect=north / east, interpolation="nearest")
    key |= _draw_routes(ax, table[["column", "row"]].to_numpy(), routes)
    for label, column, row in table[["name", "column", "row"]].to_numpy()[:_MOST_NAMED]:
        ax.annotate(_style.plain(label), (column, row), (0, 4), size=7, color=INK, **_TEXT)
    _label_axes(ax, relief)
    title = _style.plain(os.fsencode(name).decode(errors="replace"))
    ax.set_title(
        f"{title}: {counted(islands.standing, 'island')}, cells of {east:.3g} × {north:.3g} km"
    )
    figure.legend(key.values(), key, loc="outside lower center", ncols=4, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=150)
    return image.getvalue()


def _colours(relief: Relief, islands: Islands) -> tuple[NDArray[np.float64], dict[str, Any]]:
    step = -(-max(relief.heights.shape) // _MOST_PIXELS)
    heights, owners = relief.heights[::step, ::step], islands.owners[::step, ::step]
    land = heights > islands.level
    colours = to_rgba_array(_LAND)[(owners - 1) % len(_LAND), :3]
    others = {
        "sea": (owners == 0, SEA),
        "no data": (np.isnan(heights) & relief.has_depths, _NO_DATA),
        "mainland": (owners > islands.count, _MAINLAND),
        "too small, left out": (land & (owners == 0), _LEFT_OUT),
    }
    for where, colour in others.values():
        colours[where] = to_rgb(colour)
    shelf = ~land & (owners > 0)
    colours[shelf] = 0.6 + 0.4 * colours[shelf]
    colours[land] = _relief.lit(colours[land], _relief.light(heights, islands.level)[land])
    key = {"an island": Patch(color=_LAND[0])}
    if shelf.any():
        pale = tuple(0.6 + 0.4 * np.array(to_rgb(_LAND[0])))
        key[f"its shelf, to {islands.lowest:g} m"] = Patch(color=pale)
    for label, (where, colour) in others.items():
        if where.any():
            key[label] = Patch(facecolor=colour, edgecolor=INK, linewidth=0.3)
    return colours, key


def _draw_routes(ax: Axes, middles: NDArray[np.float64], routes: pd.DataFrame) -> dict[str, Any]:
    key = {}
    is_bridge = routes["saddle"].notna()
    ends = routes.melt("distance", ["from", "to"], ignore_index=False).sort_values("distance")
    is_short = routes.index.isin(ends.groupby("value").head(3).index)
    kinds: dict[str, tuple[pd.DataFrame, dict[str, Any]]] = {
        "the shortest routes": (routes[is_short & ~is_bridge], {"color": (INK, 0.4), "lw": 0.4}),
        "land bridge, and its saddle (m)": (routes[is_bridge], {"color": RED, "lw": 0.9}),
    }
    for label, (chosen, look) in kinds.items():
        if 0 < len(chosen) <= _MOST_ROUTES:
            ax.add_collection(LineCollection(list(middles[chosen[["from", "to"]]]), **look))
            key[label] = Line2D([], [], **look)
    if is_bridge.sum() <= _MOST_NAMED:
        for first, second, _, saddle in routes[is_bridge].itertuples(index=False):
            middle = middles[[first, second]].mean(axis=0)
            ax.annotate(f"{saddle:.0f}", middle, (0, -7), size=6, color=RED, **_TEXT)
    return key


def _label_axes(ax: Axes, relief: Relief) -> None:
    in_degrees = relief.crs is not None and relief.crs.is_geographic
    km = (relief.crs.units_factor[1] if relief.crs else 1) / 1000
    for axis, centres, words in (
        (ax.xaxis, relief.xs, ("longitude (°E)", "km east")),
        (ax.yaxis, relief.ys, ("latitude (°N)", "km north")),
    ):
        values = centres if in_degrees else centres * km
        low, high = values.min(), values.max()
        marks = np.array(axis.get_major_locator().tick_values(low, high))
        marks = marks[(marks >= low) & (marks <= high)]
        order = np.argsort(values)
        shown = (marks + 180) % 360 - 180 if in_degrees else marks
        axis.set_ticks(np.interp(marks, values[order], order), [f"{mark:.8g}" for mark in shown])
        axis.set_label_text(words[not in_degrees])
