"""Pictures of an island, cell by cell, from snapshots or a simulation."""

from __future__ import annotations

from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex, to_rgba_array
from matplotlib.patches import Patch
from numpy.typing import NDArray

from skerry._one import One, only_one, only_run
from skerry._select import find
from skerry.errors import NotRecordedError
from skerry.plot import _style
from skerry.simulation import Simulation

_TERRAIN = ["#f3efe2", "#cfe2ef", "#8d8a82"]
# Pale, so that creatures stand out.
_PLANTS = ["#b5d6a7", "#dcc3dd", "#ead9a0", "#a9d3cf", "#e6bfae", "#c5c9e6", "#cfd39b", "#cccccc"]
_SHADES = 64


@dataclass(frozen=True)
class Painter:
    """Turns cells and creatures into numbers of `palette`, the same way in every snapshot."""

    column: str
    colours: list[str]
    names: list[str]  # of the colours; empty if they stand for a range
    span: tuple[float, float]

    @classmethod
    def of(cls, column: str, examples: list[pd.DataFrame]) -> Painter:
        if column not in examples[0]:
            known = ", ".join(examples[0].columns)
            raise NotRecordedError(f"a snapshot has no column {column!r}; it has: {known}")
        values = pd.concat([table[column] for table in examples])
        if not isinstance(values.dtype, pd.CategoricalDtype):
            low, high = values.quantile([0.01, 0.99]) if values.notna().any() else (0, 1)
        elif len(names := values.cat.categories.tolist()) <= len(_style.PALETTE):
            return cls(column, _style.colours(len(names)), names, (0, len(names)))
        else:
            low, high = 0, len(names) - 1
        shades = [to_hex(c) for c in mpl.colormaps["viridis"](np.linspace(0, 1, _SHADES))]
        return cls(column, shades, [], (float(low), float(high if high > low else low + 1)))

    @property
    def palette(self) -> NDArray[np.uint8]:
        colours = to_rgba_array([*_TERRAIN, *_PLANTS, *self.colours, _style.INK])
        return np.array(np.round(255 * colours[:, :3]), np.uint8)

    def key(self, plants: list[str]) -> dict[str, str]:
        named = dict(zip(self.names, self.colours, strict=False))
        return named | {
            f"{name} (plant)": _PLANTS[i % len(_PLANTS)] for i, name in enumerate(plants)
        }

    def paint(self, cells: xr.Dataset, creatures: pd.DataFrame) -> NDArray[np.uint8]:
        plant = cells["plant"].values
        picture = np.where(plant < 0, cells["terrain"].values, len(_TERRAIN) + plant % len(_PLANTS))
        placed = creatures[creatures["x"] >= 0]
        values = placed[self.column]
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.codes
        low, high = self.span
        count = len(self.colours)
        shades = np.clip((values.to_numpy(float) - low) * count / (high - low), 0, count - 1)
        # Those that lack the trait get the colour after the last.
        picture = picture.astype(np.uint8)
        picture[placed["y"], placed["x"]] = (
            len(_TERRAIN) + len(_PLANTS) + np.nan_to_num(shades, nan=count).astype(np.uint8)
        )
        return picture


def island(
    run: One,
    island: str | int = 0,
    tick: int | None = None,
    colour: str = "species",
    *,
    ax: Axes | None = None,
) -> Axes:
    """An island in a snapshot, by default the newest. `colour` is a column of `run.snapshot()`.

    A simulation is drawn as it is now, unless `tick` names an earlier snapshot.
    """
    if tick is not None and tick != only_one(run).tick:
        run = only_run(run)
    return _draw(run, island, tick, Painter.of(colour, [_creatures(only_one(run), tick)]), ax)


def animation(
    run: One, island: str | int = 0, colour: str = "species", *, ax: Axes | None = None
) -> FuncAnimation:
    """An island through all its snapshots. Show it with `.to_jshtml()`, or `.save("a.gif")`."""
    run = only_run(run)
    newest = run.snapshot()
    ticks = list(run.snapshots)
    painter = Painter.of(
        colour, [run.snapshot(ticks[0]), run.snapshot(ticks[len(ticks) // 2]), newest]
    )
    drawn = _draw(run, island, ticks[0], painter, ax)

    def show(tick: int) -> list[Artist]:
        picture, title = _frame(run, island, tick, painter)
        drawn.images[0].set_data(picture)
        return [drawn.images[0], drawn.set_title(title)]

    return FuncAnimation(drawn.figure.figure, show, ticks, interval=150)


def _creatures(run: One, tick: int | None) -> pd.DataFrame:
    return run.creatures() if isinstance(run, Simulation) else run.snapshot(tick)


def _frame(
    run: One, island: str | int, tick: int | None, painter: Painter
) -> tuple[NDArray[np.uint8], str]:
    name = run.islands.index[find(island, run.islands.index.tolist(), "island")]
    cells = run.cells(island) if isinstance(run, Simulation) else run.cells(island, tick)
    creatures = _creatures(run, tick)
    picture = painter.paint(cells, creatures[creatures["island"] == name])
    return painter.palette[picture], f"{_style.plain(name)}, tick {cells.attrs['tick']:,}"


def _draw(run: One, island: str | int, tick: int | None, painter: Painter, ax: Axes | None) -> Axes:
    picture, title = _frame(run, island, tick, painter)
    ax = _style.axes(ax, (6.5, 5))
    ax.imshow(picture, interpolation="nearest")
    ax.set(title=title, xlabel="x (cells)", ylabel="y (cells)")
    ax.spines[:].set_visible(False)
    key = painter.key(run.stats["plant"].values.tolist())
    patches = [Patch(facecolor=colour) for colour in key.values()]
    if painter.names:
        _style.legend(ax, patches, list(key))
    else:
        scale = ScalarMappable(Normalize(*painter.span), "viridis")
        _style.colour_bar(ax, scale, _style.words(painter.column), shrink=0.7)
        _style.legend(
            ax, patches, list(key), loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=3
        )
    return ax
