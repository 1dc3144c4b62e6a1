"""Plots of descent."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from skerry import lineage
from skerry._one import One, only_run
from skerry._select import Results, by_blocks, one_species, variable
from skerry.genetics import ratio
from skerry.lineage import NOBODY, Phylogeny, Places, children_of, only_tree
from skerry.plot import _style

_MULLER_WINDOWS, _MULLER_SHADES = 120, 64


def phylogeny(tree: Phylogeny, sample: int = 300, *, ax: Axes | None = None) -> Axes:
    """The maternal tree of a `sample` of the survivors, coloured by where each ancestor lived."""
    ax = _style.axes(ax, (7, 5))
    ax.spines["left"].set_visible(False)
    ax.set_yticks([])
    _style.time_axis(ax)
    if only_tree(tree).nodes.empty:
        return _style.note(ax, "no survivors")
    shown = tree.sample(sample)
    names = shown.nodes["island"].cat.categories.tolist()
    lines, islands = _tree_lines(shown)
    used, places = np.unique(islands, return_inverse=True)
    if len(used) <= len(_style.PALETTE) < len(names):
        names, islands = [names[island] for island in used], places.tolist()
    colours = np.array(_style.colours(len(names)))
    ax.add_collection(LineCollection(lines, colors=colours[islands].tolist(), linewidths=0.9))
    ax.autoscale()
    ax.set_ylabel(f"{len(shown.survivors):,} of {len(tree.survivors):,} survivors")
    if len(names) <= len(_style.PALETTE):
        _style.legend(ax, [Line2D([], [], color=colour) for colour in colours], names)
    else:
        _style.number_bar(ax, len(names), "island (number)")
    return ax


def _tree_lines(tree: Phylogeny) -> tuple[list[list[tuple[float, float]]], list[int]]:
    """A line to each birth from the mother's, and to the present from each survivor's."""
    nodes, tips = tree.nodes, tree.survivors
    parents = np.append(nodes["parent"], tips.index)
    ticks = np.append(nodes["tick"], np.full(len(tips), tree.tick))
    islands = np.append(nodes["island"].cat.codes, tips["alive_on"].cat.codes)
    children = children_of(parents)
    heights = np.zeros(len(parents))
    order = [node for node, entering in _walk(children) if entering]
    leaves = [node for node in order if not children[node]]
    heights[leaves] = np.arange(len(leaves))
    for node in reversed(order):
        if below := children[node]:
            heights[node] = (heights[below[0]] + heights[below[-1]]) / 2
    born = np.flatnonzero(parents != NOBODY)
    lines = [
        [(ticks[up], heights[up]), (ticks[up], heights[node]), (ticks[node], heights[node])]
        for node, up in zip(born, parents[born], strict=True)
    ]
    return lines, islands[born].tolist()


def _walk(children: list[list[int]]) -> Iterator[tuple[int, bool]]:
    """Each node on the way in (True) and on the way out, depth first."""
    pending = [(root, True) for root in reversed(children[NOBODY])]
    while pending:
        node, entering = pending.pop()
        yield node, entering
        if entering:
            pending += [(node, False), *((child, True) for child in reversed(children[node]))]


def muller(
    run: One, species: str | None = None, clades: int = 30, *, ax: Axes | None = None
) -> Axes:
    """A Muller plot: each maternal clade's share of births, drawn inside the clade it came from.

    The lineage log is cut into at most `clades` clades of like size. The rest is grey.
    """
    run = only_run(run)
    name = str(one_species(run, species)["species"].item())
    files = lineage.segments(run.folder).values()
    columns = ("id", "mother", "tick", "origin")
    rows = lineage.joined([lineage.read_segment(file, name, columns) for file in files])
    ax = _style.axes(ax)
    _share_axes(ax, "share of births")
    if len(np.unique(rows["tick"])) < 2:
        return _style.note(ax, "no births")
    members, parents = _cut_clades(lineage.Finder(rows["id"]).parents(rows), clades)
    if len(parents) == 0:
        return _style.note(ax, f"no clade has as much as 1/{clades} of all births")
    ticks, shares = _shares(rows["tick"], members, len(parents))
    bands = [NOBODY, *(clade for clade, _ in _walk(children_of(parents))), NOBODY]
    colours = [*_clade_colours(parents), _style.FAINT]
    # A clade is drawn in two halves, below and above its descendants.
    layers = shares[bands] / 2
    for area in ax.stackplot(ticks, layers, colors=[colours[band] for band in bands], lw=0.3):
        area.set_edgecolor("face")
    return ax


def _cut_clades(parents: Places, most: int) -> tuple[Places, Places]:
    """Each row's clade, or -1, and each clade's parent. A row founds a clade when it has enough
    descendants that are in no younger one."""
    enough = len(parents) / most
    sizes, members = np.ones(len(parents) + 1, np.int64), np.full(len(parents) + 1, NOBODY)
    # Python reads and writes a memoryview several times as fast as an array.
    size, parent, member = sizes.data, parents.data, members.data
    founders = []
    for row in reversed(range(len(parents))):
        if size[row] >= enough:
            founders.append(row)
        else:
            size[parent[row]] += size[row]
    founders.reverse()
    members[founders] = np.arange(len(founders))
    for row in range(len(parents)):
        if member[row] == NOBODY:
            member[row] = member[parent[row]]
    return members[:-1], members[parents[founders]]


def _shares(
    ticks: Places, members: Places, clades: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Windows of time that have births, and each clade's share in them; the rest come last."""
    span = int(ticks[-1] - ticks[0]) + 1
    count = int(np.clip(len(ticks) // 200, 2, min(_MULLER_WINDOWS, span)))
    windows = (ticks - ticks[0]).astype(np.int64) * count // span
    cells = members % (clades + 1) * count + windows
    births = np.bincount(cells, minlength=(clades + 1) * count).reshape(-1, count)
    totals = births.sum(axis=0)
    used = totals > 0
    return np.bincount(windows, ticks, count)[used] / totals[used], births[:, used] / totals[used]


def _clade_colours(parents: Places) -> list[str]:
    """Shades of one ramp, since distinct colours mean islands in the other plots. Steps of the
    golden ratio keep each far from the last, and from its parent's."""
    shades = _style.ramp(_MULLER_SHADES, "BuPu", 0.3)
    places: list[float] = []
    for clade, parent in enumerate(parents):
        place = clade * 0.618 % 1
        clashes = parent != NOBODY and abs(place - places[parent]) < 0.2
        places.append((place + 0.5) % 1 if clashes else place)
    return [shades[int(place * _MULLER_SHADES)] for place in places]


def ancestry(results: Results, species: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The share of all ancestry that comes from each labelled group, stacked."""
    stats = one_species(_style.one_run(results), species)
    stats = stats if "island" in stats.dims else stats.expand_dims("island")
    shares = by_blocks(
        stats,
        "ancestry",
        lambda rows: ratio(
            (rows["ancestry"] * variable(rows, "population")).sum("island"),
            rows["population"].sum("island"),
        ),
    )
    ax = _style.axes(ax)
    shares = shares.fillna(0).transpose("label", "tick")
    shares = shares[shares.any("tick")] if shares.any() else shares
    names, layers = shares["label"].values.tolist(), shares.values
    areas = ax.stackplot(shares["tick"].values, layers, colors=_style.colours(len(names)), lw=0)
    if len(names) <= len(_style.PALETTE):
        _style.legend(ax, areas[::-1], names[::-1])
    else:
        _style.number_bar(ax, len(names), "label (number)")
    _share_axes(ax, "share of ancestry")
    return ax


def _share_axes(ax: Axes, label: str) -> None:
    _style.time_axis(ax)
    ax.set(ylim=(0, 1), ylabel=label)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
