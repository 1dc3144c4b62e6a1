"""A line of descent, and the MODES measures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from skerry._display import counted
from skerry.descent import LineOfDescent
from skerry.errors import SkerryError
from skerry.open_ended import MEASURES
from skerry.plot import _style

_MARKS = {
    "changed": (_style.INK, "o"),
    "inserted": (_style.BLUE, "^"),
    "deleted": (_style.RED, "v"),
}
_MOST_ISLANDS_NAMED = 12
_MOST_MARKS_AS_SHAPES = 5000


def line_of_descent(line: LineOfDescent, ax: Axes | None = None) -> Axes:
    """When each place in the genome changed along the line, below where its ancestors were born."""
    if not isinstance(line, LineOfDescent):
        raise SkerryError(
            f"this needs a line, from skerry.line_of_descent, not {type(line).__name__}"
        )
    ax = _style.axes(ax, (8, 5))
    changes = line.changes().query("part != 'markers'")
    changes["part"] = changes["part"].str.replace(r"^(trait\w*)\..*", r"\1", regex=True)
    heights, labels, bottom = _bands(ax, changes)
    changes["size"] = np.clip(1000 / changes.groupby("part")["path"].transform("size"), 2, 24)
    marks = {
        change: ax.scatter(
            rows["tick"],
            rows["path"].map(heights),
            rows["size"] * (1 if change == "changed" else 2),
            color=colour,
            marker=marker,
            linewidths=0,
            rasterized=len(rows) > _MOST_MARKS_AS_SHAPES,
        )
        for change, (colour, marker) in _MARKS.items()
        if len(rows := changes[changes["change"] == change])
    }
    top = _births(ax, line, labels, bottom)
    ax.set_yticks(list(labels), [_style.plain(name) for name in labels.values()], fontsize="small")
    ax.tick_params(axis="y", length=0)
    start = line.ancestors["tick"].iloc[0]
    ax.set(xlim=(start, max(line.tick, start + 1)), ylim=(bottom, top))
    _style.time_axis(ax)
    survivor = line.ancestors["id"].iloc[-1]
    ax.set_title(
        f"{_style.plain(line.species)} {survivor} and its {counted(len(line) - 1, 'ancestor')}"
    )
    if not marks:
        return _style.note(ax, "nothing changed")
    keys = [Line2D([], [], color=_MARKS[it][0], marker=_MARKS[it][1], ls="") for it in marks]
    _style.legend(ax, keys, list(marks))
    return ax


def _bands(ax: Axes, changes: pd.DataFrame) -> tuple[dict[str, float], dict[float, str], float]:
    """A band for each part, in which the places that changed are in their order."""
    heights, labels, top = {}, {}, 0.0
    for number, (part, paths) in enumerate(changes.groupby("part")["path"]):
        places = sorted(set(paths), key=_in_order)
        depth = 1 + np.log2(len(places))
        for rank, path in enumerate(places):
            heights[path] = top + depth * (rank + 1) / (len(places) + 1)
        labels[top + depth / 2] = str(part).removeprefix("genome.")
        if number % 2 == 0:
            ax.axhspan(top, top + depth, color=_style.SEA, linewidth=0, zorder=0)
        top += depth
    return heights, labels, top or 1


def _in_order(path: str) -> list[str | int]:
    pieces = re.split(r"\[(\d+)\]", path)
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]


def _births(ax: Axes, line: LineOfDescent, labels: dict[float, str], below: float) -> float:
    """Draws above the bands, with a row for each island that the line was on. Returns the top."""
    islands = line.ancestors["island"].cat.remove_unused_categories()
    names = islands.cat.categories
    depth = below * min(0.5, 0.06 * (len(names) + 1))
    rows = -depth + depth * (np.arange(len(names)) + 1) / (len(names) + 1)
    heights = rows[islands.cat.codes.to_numpy()]
    ticks = [*line.ancestors["tick"], line.tick]
    ax.step(ticks, [*heights, heights[-1]], where="post", color=_style.AMBER, linewidth=1.5)
    if len(names) <= _MOST_ISLANDS_NAMED:
        labels.update(zip(rows, names, strict=True))
    else:
        labels[-depth / 2] = f"{len(names):,} islands"
    return -depth


def modes(tables: pd.DataFrame | Mapping[object, pd.DataFrame], ax: Axes | None = None) -> Axes:
    """The four measures through time, one above another. A dict of tables gives a line for each."""
    named = dict(tables) if isinstance(tables, Mapping) else {"": tables}
    if not named or not all(
        isinstance(it, pd.DataFrame) and set(MEASURES) <= set(it) for it in named.values()
    ):
        raise SkerryError("this needs a table from skerry.modes, or a dict of them")
    ax = _style.axes(ax, (7, 6))
    ax.set_axis_off()
    counted = {table.attrs.get("parts", "parts") for table in named.values()}
    units = ("components", "components", counted.pop() if len(counted) == 1 else "parts", "bits")
    for row, (measure, unit) in enumerate(zip(MEASURES, units, strict=True)):
        panel = _style.axes(ax.inset_axes((0, 0.78 - 0.26 * row, 1, 0.22)))
        lines = [
            panel.plot(table.index, table[measure], ".-", color=colour, linewidth=1, markersize=3)[
                0
            ]
            for table, colour in zip(named.values(), _style.colours(len(named)), strict=True)
        ]
        top = max(1, panel.get_ylim()[1])
        panel.set(ylabel=f"{measure}\n({unit})", ylim=(-0.04 * top, top))
        panel.yaxis.set_major_locator(MaxNLocator(4, integer=measure != "ecology"))
        panel.yaxis.set_label_coords(-0.07, 0.5)
        _style.time_axis(panel)
        if measure != MEASURES[-1]:
            panel.set_xlabel("")
            panel.tick_params(labelbottom=False)
    ax.set_title(_filter_of(named.values()))
    if isinstance(tables, Mapping):
        _style.legend(ax, lines, list(named))
    return ax


def _filter_of(tables: Iterable[pd.DataFrame]) -> str:
    """The measures mean little without it: a short filter lets drift through."""
    means = [it["generations"].mean() for it in tables if "generations" in it]
    spans = [f"{mean:,.1f}" for mean in sorted(mean for mean in means if np.isfinite(mean))]
    if not spans:
        return ""
    span = spans[0] if spans[0] == spans[-1] else f"{spans[0]} to {spans[-1]}"
    return f"lineages that persist for {span} generations"
