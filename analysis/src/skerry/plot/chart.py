"""The map of the archipelago."""

from __future__ import annotations

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, LineCollection, PatchCollection
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from skerry import _coasts, ecology, geography
from skerry._display import counted
from skerry._one import One, only_run
from skerry._select import at_tick, only
from skerry.plot import _relief, _style
from skerry.plot._layout import Layout
from skerry.plot._style import INK, RED, SAND, SEA
from skerry.run import Run

MOST_NAMED, _MOST_ROUTES = 24, 3000
MOST_OUTLINED = 2000  # past which islands are dots that merge into a field of colour
_HABITAT_COLOURS = ("#8fbf9f", "#e9c46a", "#9db7dd", "#d9a0b5", "#b9ac70", "#94a4a2", "#92dadd")

Fills = NDArray[np.float64]  # red, green, blue and alpha for each island


def archipelago(
    run: One,
    values: xr.DataArray | None = None,
    *,
    tick: int | None = None,
    flows: bool = True,
    cell_size: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The islands with their coasts, and the landings along each route over the whole run.

    Islands are coloured by `values`, one an island, or else by habitat. A map's centre lies at its
    island's position, and a cell is `cell_size` wide: by default the largest round size at which
    no coasts overlap. Islands with elevations have the coasts and land bridges of the row at
    `tick`, by default the last.
    """
    run = only_run(run)
    layout = Layout.of(run, cell_size)
    ax = _style.axes(ax, (8, 6))
    keys: dict[str, mpl.artist.Artist] = {}
    fills = _habitat_fills(run, keys) if values is None else _value_fills(ax, run, values)
    draw_ground(ax, run, layout, fills, tick)
    if "saddles" in run.stats.attrs and "sea_level" in run.stats and run.tick is not None:
        _draw_bridges(ax, at_tick(run, run.tick if tick is None else tick), layout, keys)
    if flows and "flow" in run.stats:
        _draw_flows(ax, run, layout, keys)
    if len(layout.points) <= MOST_NAMED:
        _draw_names(ax, run.islands.index.tolist(), layout)
    frame(ax, run, layout)
    if keys:
        options = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "ncols": min(len(keys), 3)}
        _style.legend(ax, list(keys.values()), list(keys), **options)
    return ax


def draw_ground(ax: Axes, run: Run, layout: Layout, fills: Fills, tick: int | None) -> None:
    (_draw_islands if len(fills) <= MOST_OUTLINED else _draw_dots)(ax, layout, fills)
    if any(grid is not None for grid in layout.reliefs):
        _draw_reliefs(ax, run, tick, layout, fills)


def _habitat_fills(run: Run, keys: dict[str, mpl.artist.Artist]) -> Fills:
    habitats = run.islands["habitat"].dropna().unique().tolist()
    few = len(habitats) <= len(_HABITAT_COLOURS)
    colours = _HABITAT_COLOURS if few else _style.colours(len(habitats))
    fills = dict(zip(habitats, colours, strict=False))
    if len(fills) <= len(_style.PALETTE):
        keys |= {name: Patch(facecolor=fill, edgecolor=INK, lw=0.5) for name, fill in fills.items()}
    # An island with no habitat has the code -1.
    return to_rgba_array([*fills.values(), SAND])[pd.factorize(run.islands["habitat"])[0]]


def _value_fills(ax: Axes, run: Run, values: xr.DataArray) -> Fills:
    values = only(values, "island")
    numbers = np.ma.masked_invalid(values.reindex(island=run.stats["island"]).values)
    colours = mpl.colormaps["viridis"].with_extremes(bad="white")
    scale = ScalarMappable(Normalize(), colours)
    scale.set_array(numbers if numbers.count() else [0, 1])
    scale.autoscale()
    _style.colour_bar(ax, scale, _style.label_of(values), shrink=0.7)
    return np.asarray(scale.to_rgba(numbers))


def _draw_islands(ax: Axes, layout: Layout, fills: Fills) -> None:
    discs = []
    islands = zip(layout.points, layout.maps, layout.reliefs, fills, strict=True)
    for (x, y), ground, relief, fill in islands:
        if relief is not None:
            continue
        if ground is None:
            discs.append(Circle((x, y), layout.radius, facecolor=fill, edgecolor=INK, lw=0.4))
            continue
        land = np.pad(ground != geography.WATER, 1).astype(float)
        height, width = land.shape
        xs = x + (np.arange(width) - (width - 1) / 2) * layout.cell_size
        ys = y - (np.arange(height) - (height - 1) / 2) * layout.cell_size
        ax.contourf(xs, ys, land, [0.5, 2], colors=[fill], zorder=2)
        ax.contour(xs, ys, land, [0.5], colors=[INK], linewidths=0.5, zorder=2)
    ax.add_collection(PatchCollection(discs, match_original=True, zorder=2))


def _draw_reliefs(ax: Axes, run: Run, tick: int | None, layout: Layout, fills: Fills) -> None:
    above, owners, extent = _relief.together(layout, _coasts.shorelines(run, tick))
    colours = _relief.shaded(above, fills[owners, :3])
    ax.imshow(colours, extent=extent, interpolation="nearest", zorder=1.5)
    if (land := above > 0).any():
        look: dict[str, Any] = {"colors": [INK], "linewidths": 0.5, "zorder": 2}
        ax.contour(land.astype(float), [0.5], extent=extent, origin="upper", **look)
    if "sea_level" in run.stats and run.tick is not None:
        row = at_tick(run, run.tick if tick is None else tick)
        ax.set_title(
            f"tick {int(row['tick']):,}, {_coasts.level_in_words(row['sea_level'].values)}"
        )


def _draw_bridges(
    ax: Axes, row: xr.Dataset, layout: Layout, keys: dict[str, mpl.artist.Artist]
) -> None:
    routes = _coasts.saddles(row)
    dry = routes[_coasts.are_dry(row, routes)][:_MOST_ROUTES]
    if len(dry):
        lines = list(layout.points[dry[["from", "to"]]])
        ax.add_collection(LineCollection(lines, colors=RED, linewidths=1.5, zorder=3.5))
        keys["land bridge"] = Line2D([], [], color=RED, linewidth=1.5)


def _draw_dots(ax: Axes, layout: Layout, fills: Fills) -> None:
    """Dots on a grid cover it, and none is too small to see."""
    width = max(5 * layout.radius, np.ptp(layout.points, axis=0).max() / 300)
    place: dict[str, Any] = {"offsets": layout.points, "offset_transform": ax.transData}
    look: dict[str, Any] = {"facecolors": fills, "linewidths": 0, "rasterized": True, "zorder": 2}
    ax.add_collection(EllipseCollection(width, width, 0, units="xy", **place, **look))


def _draw_flows(ax: Axes, run: Run, layout: Layout, keys: dict[str, mpl.artist.Artist]) -> None:
    landings = ecology.total(run, "flow", ["tick"]).values
    busiest = np.argsort(-landings, kind="stable")[: min(_MOST_ROUTES, np.count_nonzero(landings))]
    if len(busiest) == 0:
        return
    start, end = (layout.points[ends[busiest]] for ends in geography.route_ends(run.stats))
    # Each arc bends to its right, so that the two ways of a route lie apart.
    along = np.linspace(0, 1, 21)[None, :, None]
    span = (end - start)[:, None]
    arcs = start[:, None] + along * span + 0.4 * along * (1 - along) * span[..., ::-1] * [1, -1]
    share = landings[busiest] / landings.max()
    widest = float(np.clip(40 / np.sqrt(len(busiest)), 0.8, 3.5))
    colours = np.column_stack(
        [np.tile([0.1, 0.27, 0.45], (len(share), 1)), 0.15 + 0.6 * share**0.5]
    )
    few = len(layout.points) <= MOST_NAMED
    # Over many islands, routes would hide them.
    colours[:, 3] *= 1 if few else 0.5
    widths = 0.2 + widest * share
    # But a field of dots would hide the routes.
    layer = 3 if few or len(layout.points) > MOST_OUTLINED else 1
    ax.add_collection(LineCollection(list(arcs), lw=widths, colors=colours, zorder=layer))
    if few:
        for arc, part, colour in zip(arcs[:40], share, colours, strict=False):
            if part > 0.15:
                head = {"arrowstyle": "-|>", "color": colour[:3], "lw": 0, "shrinkA": 0}
                head |= {"mutation_scale": 8 + 10 * part, "shrinkB": 0}
                ax.annotate("", arc[13], arc[12], arrowprops=head, zorder=3)
    key = Line2D([], [], color=tuple(colours[0]), linewidth=0.2 + widest)
    keys[f"busiest route: {counted(int(landings.max()), 'landing')}"] = key


def _draw_names(ax: Axes, names: list[str], layout: Layout) -> None:
    reach = np.ptp(layout.points, axis=0).max()
    halves = layout.half_sizes()[:, 1] * (not layout.is_true)
    for name, (x, y), half, ground in zip(names, layout.points, halves, layout.maps, strict=True):
        # A name fits on a large island, and goes under a small one.
        on_it = ground is not None and half > 0.15 * reach > 0
        draw_name(ax, name, (x, y - (0.62 * half if on_it else half)), 0 if on_it else -1)


def draw_name(ax: Axes, name: str, top: tuple[float, float], rise: float) -> None:
    ax.annotate(
        _style.plain(name),
        top,
        (0, rise),
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize="small",
        color=INK,
        path_effects=[withStroke(linewidth=2.5, foreground="white", alpha=0.85)],
        zorder=4,
    )


def frame(ax: Axes, run: Run, layout: Layout) -> None:
    half = layout.half_sizes()
    low, high = (layout.centres - half).min(axis=0), (layout.centres + half).max(axis=0)
    margin = 0.06 * (high - low).max()
    ax.set(xlim=(low[0] - margin, high[0] + margin), ylim=(low[1] - margin, high[1] + margin))
    ax.set(aspect="equal", facecolor=SEA, xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if geography.has_positions(run.islands) and len(layout.points) > 1:
        fifth = (high - low).max() / 5
        decade = 10 ** np.floor(np.log10(fifth))
        length = decade * max(step for step in (1, 2, 5) if step * decade <= fifth * 1.001)
        x, y = low - margin / 2
        ax.plot([x, x + length], [y, y], color=INK, linewidth=1.5, solid_capstyle="butt")
        text = f"{length:g}{' km' if 'lon' in run.islands else ''}"
        place: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "size": "small"}
        ax.annotate(text, (x + length / 2, y), (0, 3), color=INK, **place)
