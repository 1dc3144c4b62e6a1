"""A reaction network, laid out from left to right."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from skerry.plot import _style
from skerry.plot._style import AMBER, BLUE, INK

# A chemical is its name, and a reaction its number.
Node = str | int
Edge = tuple[Node, Node]


def draw_reactions(ax: Axes, reactions: list[dict[str, Any]]) -> None:
    ax.set_axis_off()
    edges: list[Edge] = []
    for number, reaction in enumerate(reactions):
        edges += [(name, number) for name in _chemicals(reaction, "reactants")]
        edges += [(number, name) for name in _chemicals(reaction, "products")]
    if not edges:
        _style.note(ax, "no reactions")
        return
    places = _places(edges)
    # Each link leaves and arrives level, so that a bundle of them stays easy to follow.
    along = np.linspace(0, 1, 24)
    shape = np.column_stack([along, along**2 * (3 - 2 * along)])
    curves = [places[a] + shape * (places[b] - places[a]) for a, b in edges]
    colours = [BLUE if isinstance(a, str) else AMBER for a, _ in edges]
    ax.add_collection(LineCollection(curves, colors=colours, linewidths=0.9, alpha=0.8))
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": _style.FAINT}
    for node, (x, y) in places.items():
        if isinstance(node, str):
            ax.text(x, y, _style.words(node), ha="center", va="center", size=7, bbox=box)
    dots = np.array([place for node, place in places.items() if isinstance(node, int)])
    marks = ax.plot(*dots.T, "o", color=INK, markersize=3)
    ax.set(xlim=(-0.6, max(x for x, _ in places.values()) + 0.6), ylim=(1.01, -0.01))
    keys = [Line2D([], [], color=BLUE), *marks, Line2D([], [], color=AMBER)]
    _style.legend(ax, keys, ["is used by", "reaction", "makes"], loc="lower right")


def _chemicals(reaction: dict[str, Any], side: str) -> list[str]:
    """One that has no name is given by its number."""
    return [str(name) for name, _ in reaction.get(side, []) if name != "none"]


def _columns(edges: list[Edge]) -> dict[Node, int]:
    """Each node goes right of all that lead to it, but for links that would close a loop."""
    sources: dict[Node, list[Node]] = {node: [] for edge in edges for node in edge}
    for source, target in edges:
        sources[target].append(source)
    columns: dict[Node, int] = {}

    def column(node: Node) -> int:
        if node not in columns:
            columns[node] = -1
            columns[node] = 1 + max(map(column, sources[node]), default=-1)
        return columns[node]

    placed = {node: column(node) for node in sources}
    # What nothing leads to can wait until just before it is first used.
    for node in (node for node in sources if not sources[node]):
        placed[node] = min(placed[target] for source, target in edges if source == node) - 1
    return placed


def _places(edges: list[Edge]) -> dict[Node, np.typing.NDArray[np.float64]]:
    columns = _columns(edges)
    neighbours, stacks = defaultdict(list), defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    for node, column in columns.items():
        stacks[column].append(node)
    heights = {node: i / len(columns) for i, node in enumerate(columns)}
    # Sorting each column by the height of its neighbours undoes most crossings.
    for _ in range(8):
        for column, stack in sorted(stacks.items()):
            # Staggered, or a long link would run through the lone nodes that it passes.
            offset = 0.35 + 0.15 * (column % 3)
            stack.sort(key=lambda node: float(np.mean([heights[n] for n in neighbours[node]])))
            heights |= {node: (i + offset) / len(stack) for i, node in enumerate(stack)}
    return {node: np.array([columns[node], heights[node]], float) for node in columns}
