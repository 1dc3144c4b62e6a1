"""One creature's mind, drawn in the way that suits its kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle

from skerry import creatures
from skerry._cues import cue_names
from skerry._one import One, only_one
from skerry.errors import NotRecordedError, SkerryError
from skerry.plot import _style
from skerry.plot._style import AMBER, BLUE, GREY, INK, RED
from skerry.plot.matrices import draw_table
from skerry.plot.network import draw_reactions
from skerry.simulation import Simulation

_BLOCK_ACTIONS = {
    "mouth", "eat", "move", "turn", "bite", "push", "eject_energy", "eject_mark", "change_colour",
    "mate",
}  # fmt: skip
_COMMAND_GROUPS = {
    "acts": (AMBER, ("ENE", "MOV", "ATK", "REP", "VIR", "IMM", "WSI")),
    "senses": (BLUE, ("L", "C", "INF", "RSI")),
    "controls": (RED, ("IF", "GO", "EOT")),
    "registers, other": (GREY, ("",)),
}
_SEVERITIES = ["debug", "info", "notice", "warning", "danger", "critical", "alert", "emergency"]


def mind(
    run: One, creature: pd.Series[Any] | dict[str, Any] | int, *, ax: Axes | None = None
) -> Axes:
    """What a creature, a row of `run.creatures()`, was born with and what it has learned.

    Of a simulation, it may also be an id, or what `creature` gave.
    """
    creature = _with_mind(only_one(run), creature)
    if creature["kind"] not in _KINDS:
        raise NotRecordedError(f"a {creature['kind']} creature has no mind to draw")
    draw, size = _KINDS[creature["kind"]]
    ax = _style.axes(ax, size)
    draw(ax, run, creature)
    who = f"{creature['species']} {creature.name} on {creature['island']}"
    life = f"age {creature['age']:,}, generation {creature['generation']:,}"
    ax.set_title(_style.plain(f"{who}: {life}"), fontsize="medium", loc="left")
    return ax


def _with_mind(run: One, creature: Any) -> pd.Series[Any]:
    has_mind = isinstance(creature, pd.Series | dict) and "genome" in creature
    if not has_mind:
        if not isinstance(run, Simulation):
            raise SkerryError(
                "a mind is drawn from a row of run.creatures(); snapshots hold no minds"
            )
        creature = run.creature(creature)
    if isinstance(creature, pd.Series):
        return creature
    return creatures.table([dict(creature)], run.config, run.islands.index.tolist()).iloc[0]


def _blocks(ax: Axes, run: One, creature: pd.Series[Any]) -> None:
    settings = run.config["species"][creature["species"]]["blocks"]
    width, height = settings["width"], settings["height"]
    innate, live = (np.array(creature[part]["weights"], float) for part in ("genome", "learned"))
    _block_types(ax, creature["genome"], width, run)
    # An empty block's weights do nothing until a mutation fills it, so they are drawn faint.
    empty = np.reshape(creature["genome"]["types"], (height, width)) == "nothing"
    opacity = np.kron(np.where(empty, 0.25, 1), np.ones((3, 3)))
    for panel, weights in enumerate([innate, live - innate], 1):
        # Each block is three by three: a weight lies on the side that its signal comes from.
        tiles = weights.reshape(3, 3, height, width).transpose(2, 0, 3, 1).reshape(3 * height, -1)
        left = panel * (width + 0.5)
        extent = (left, left + width, height, 0)
        image = ax.imshow(tiles, "RdBu", vmin=-1, vmax=1, extent=extent, interpolation="nearest")
        image.set_alpha(opacity)
        ax.vlines(left + np.arange(width + 1), 0, height, color=GREY, linewidth=0.6)
        ax.hlines(np.arange(height + 1), left, left + width, color=GREY, linewidth=0.6)
    _style.colour_bar(ax, ScalarMappable(image.norm, image.cmap), "weight", shrink=0.7)
    names = ["sensors (blue), actions (amber), neurons", "innate weights", "change by learning"]
    ax.set_xticks([width / 2 + panel * (width + 0.5) for panel in range(3)], names)
    ax.set(xlim=(-0.1, 3 * width + 1.1), ylim=(height + 0.1, -0.1), yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _block_types(ax: Axes, genome: dict[str, Any], width: int, run: One) -> None:
    plants, cues = run.stats["plant"].values.tolist(), cue_names(run.config)
    for block, (name, plant) in enumerate(zip(genome["types"], genome["plants"], strict=True)):
        y, x = divmod(block, width)
        colour = AMBER if name in _BLOCK_ACTIONS else GREY if name == "neuron" else BLUE
        fill = to_rgba(colour, 0.45 * (name != "nothing"))
        ax.add_patch(Rectangle((x, y), 1, 1, facecolor=fill, edgecolor=GREY, linewidth=0.6))
        parts = name.split("_")
        if parts[0] == "plant" and plant < len(plants):
            parts[0] = plants[plant]
        elif name == "cue" and plant < len(cues):
            parts.insert(0, cues[plant])
        if name != "nothing" and width <= 16:
            text = _style.plain("\n".join(p if len(p) <= 8 else f"{p[:6]}." for p in parts))
            ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=min(9, 52 / width))


def _program(ax: Axes, run: One, creature: pd.Series[Any]) -> None:
    code, learned = creature["genome"]["code"].split(), creature["learned"]
    rows = max(8, int(np.ceil(np.sqrt(2.5 * len(code)))))
    columns = max(3, -(-len(code) // rows))
    for place, command in enumerate(code):
        x, y = divmod(place, rows)
        colour = next(c for c, starts in _COMMAND_GROUPS.values() if command.startswith(starts))
        edge = INK if place == learned["position"] else "none"
        ax.add_patch(Rectangle((x, y), 0.92, 0.88, fc=to_rgba(colour, 0.4), ec=edge, linewidth=1.5))
        size = min(10, 50 / columns)
        ax.text(
            x + 0.05, y + 0.47, f"{place:>3} {command}", va="center", family="monospace", size=size
        )
    keys = {name: Patch(fc=to_rgba(colour, 0.4)) for name, (colour, _) in _COMMAND_GROUPS.items()}
    keys[f"next (reg {learned['reg']}, mem {learned['mem']})"] = Patch(fc="none", ec=INK)
    _style.legend(ax, list(keys.values()), list(keys))
    ax.set(xlim=(-0.05, columns), ylim=(rows, -0.1))
    ax.set_axis_off()


def _process(ax: Axes, run: One, creature: pd.Series[Any]) -> None:
    innate, live = (
        {_style.words(name): value for name, value in creature[part]["priorities"].items()}
        | {f"taste for {_style.plain(name)}": v for name, v in creature[part]["tastes"].items()}
        for part in ("genome", "learned")
    )
    places = np.arange(len(innate))
    bars = [
        ax.barh(places + shift, list(values.values()), 0.38, color=colour)[0]
        for shift, values, colour in ((-0.2, innate, BLUE), (0.2, live, AMBER))
    ]
    running = _style.words(creature["state"]["process"])
    ax.set_yticks(places, [f"(running) {name}" if name == running else name for name in innate])
    ax.invert_yaxis()
    ax.axvline(0, color=INK, linewidth=0.6)
    ax.set_xlabel("priority multiplier, or taste")
    _style.legend(ax, bars, ["innate", "after learning"], loc="best")


def _planner(ax: Axes, run: One, creature: pd.Series[Any]) -> None:
    innate, live = (creature[part]["weights"] for part in ("genome", "learned"))
    needs = [name for name in live if any(live[name]) or not name.startswith("reserved")]
    born, now = (np.array([table[need] for need in needs], float) for table in (innate, live))
    draw_table(ax, now, needs, _SEVERITIES, "weight", ".2f", vmin=0, cmap="Blues")
    for text in ax.texts:
        column, row = map(round, text.get_position())
        if abs(change := now[row, column] - born[row, column]) >= 0.005:
            text.set_text(f"{text.get_text()}\n({change:+.2f})")
    intention = creature["state"]["intention"]
    plan = " → ".join(map(_style.words, intention["steps"])) or "none"
    ax.set(xlabel=f"severity (change by learning in brackets)\nplan: {plan}", ylabel="need")


def _biochem(ax: Axes, run: One, creature: pd.Series[Any]) -> None:
    draw_reactions(ax, [gene for gene in creature["genome"]["genes"] if gene["gene"] == "reaction"])


_Draw = Callable[[Axes, One, "pd.Series[Any]"], None]
_KINDS: dict[str, tuple[_Draw, tuple[float, float]]] = {
    "blocks": (_blocks, (12, 4.3)),
    "program": (_program, (6.5, 3.5)),
    "process": (_process, (6.5, 4.5)),
    "planner": (_planner, (7.5, 4.5)),
    "biochem": (_biochem, (13, 8.5)),
}
