"""Pictures of islands, cell by cell, from snapshots or a simulation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_hex, to_rgb, to_rgba_array
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from skerry import _coasts, geography, snapshots
from skerry._one import One, only_one, only_run
from skerry._select import find
from skerry.errors import NotRecordedError
from skerry.plot import _relief, _style
from skerry.plot._layout import Mosaic
from skerry.simulation import Simulation

_TERRAIN = ["#f3efe2", "#cfe2ef", "#8d8a82"]
# Pale, so that creatures stand out.
_PLANTS = ["#b5d6a7", "#dcc3dd", "#ead9a0", "#a9d3cf", "#e6bfae", "#c5c9e6", "#cfd39b", "#cccccc"]
_SHADES = 64
# After the creatures' colours come these many of each ground in the sun, and of shallow water.
_LIGHTS, _DEPTHS = 13, 8
_SHALLOWS = "#b0dfe4"
MOST_ISLANDS, MOST_NAMED = 100, 24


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
        grounds = colours[: len(_TERRAIN) + len(_PLANTS), None, :3]
        hills = _relief.lit(grounds, np.linspace(0.1, 0.7, _LIGHTS)).reshape(-1, 3)
        shallows = np.linspace(to_rgb(_SHALLOWS), colours[geography.WATER, :3], _DEPTHS, False)
        return np.array(np.round(255 * np.vstack([colours[:, :3], hills, shallows])), np.uint8)

    def key(self, plants: list[str]) -> dict[str, str]:
        named = dict(zip(self.names, self.colours, strict=False))
        return named | {
            f"{name} (plant)": _PLANTS[i % len(_PLANTS)] for i, name in enumerate(plants)
        }

    def ground(self, cells: xr.Dataset) -> NDArray[np.uint8]:
        plant = cells["plant"].values
        picture = np.where(plant < 0, cells["terrain"].values, len(_TERRAIN) + plant % len(_PLANTS))
        if "elevation" in cells and cells["elevation"].notnull().any():
            picture = self._in_relief(picture, cells["elevation"].values - cells.attrs["sea_level"])
        return picture.astype(np.uint8)

    def shades(self, values: NDArray[Any]) -> NDArray[np.uint8]:
        """Those that lack the trait get the colour after the last."""
        low, high = self.span
        count = len(self.colours)
        shades = np.clip((values.astype(float) - low) * count / (high - low), 0, count - 1)
        return np.asarray(len(_TERRAIN) + len(_PLANTS) + np.nan_to_num(shades, nan=count), np.uint8)

    def paint(self, cells: xr.Dataset, creatures: pd.DataFrame) -> NDArray[np.uint8]:
        picture = self.ground(cells)
        placed = creatures[creatures["x"] >= 0]
        values = placed[self.column]
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.codes
        picture[placed["y"], placed["x"]] = self.shades(values.to_numpy(float))
        return picture

    def _in_relief(self, ground: NDArray[Any], above: NDArray[Any]) -> NDArray[Any]:
        grounds = len(_TERRAIN) + len(_PLANTS)
        first = grounds + len(self.colours) + 1
        light = np.round(_relief.light(above, 0) * (_LIGHTS - 1))
        depth = np.clip(-above, 0, None) * _DEPTHS // _relief.SHELF
        water = np.where(depth < _DEPTHS, first + grounds * _LIGHTS + depth, geography.WATER)
        hills = first + ground.astype(int) * _LIGHTS + light
        return np.where(ground == geography.WATER, water, hills)

    def paint_all(
        self, mosaic: Mosaic, grounds: list[xr.Dataset], creatures: pd.DataFrame
    ) -> NDArray[np.uint8]:
        codes = creatures["island"].cat.codes
        pictures = [self.paint(cells, creatures[codes == i]) for i, cells in enumerate(grounds)]
        return mosaic.join(pictures, [c["terrain"].values == geography.WATER for c in grounds])


def island(
    run: One,
    island: str | int | None = 0,
    tick: int | None = None,
    colour: str = "species",
    *,
    ax: Axes | None = None,
) -> Axes:
    """An island in a snapshot, by default the newest. `colour` is a column of `run.snapshot()`.

    A simulation is drawn as it is now, unless `tick` names an earlier snapshot. With `island` None
    it draws all islands, up to 100.
    """
    if tick is not None and tick != only_one(run).tick:
        run = only_run(run)
    painter = Painter.of(colour, [_creatures(only_one(run), tick)])
    return _draw(run, _view(run, island, tick), tick, painter, ax)


def animation(
    run: One, island: str | int | None = 0, colour: str = "species", *, ax: Axes | None = None
) -> FuncAnimation:
    """An island, or with None all, through time. Use `.to_jshtml()` or `.save("a.gif")`."""
    run = only_run(run)
    newest = run.snapshot()
    ticks = list(run.snapshots)
    painter = Painter.of(
        colour, [run.snapshot(ticks[0]), run.snapshot(ticks[len(ticks) // 2]), newest]
    )
    view = _view(run, island, ticks[0])
    drawn = _draw(run, view, ticks[0], painter, ax)

    def show(tick: int) -> list[Artist]:
        picture, title = _frame(run, view, tick, painter)
        drawn.images[0].set_data(picture)
        return [drawn.images[0], drawn.set_title(title)]

    return FuncAnimation(drawn.figure.figure, show, ticks, interval=150)


def _creatures(run: One, tick: int | None) -> pd.DataFrame:
    return run.creatures() if isinstance(run, Simulation) else run.snapshot(tick)


def _plants(run: One) -> list[str]:
    if isinstance(run, Simulation):  # which has no statistics if it is one island alone
        return run._names("plant")
    return list(run.stats["plant"].values.tolist())


def _grounds(run: One, islands: range, tick: int | None) -> list[xr.Dataset]:
    if isinstance(run, Simulation):
        return [run.cells(number) for number in islands]
    return snapshots.read_cells(run._snapshot(tick), islands)


def _view(run: One, island: str | int | None, tick: int | None) -> int | Mosaic:
    if island is not None:
        return find(island, run.islands.index.tolist(), "island")
    grounds = _grounds(run, range(min(len(run.islands), MOST_ISLANDS)), tick)
    return Mosaic.of(only_run(run), np.array([cells["terrain"].shape for cells in grounds]))


def moment(grounds: list[xr.Dataset]) -> str:
    """The tick of a snapshot, and the sea's level if it has one."""
    levels = np.array([cells.attrs["sea_level"] for cells in grounds if "elevation" in cells])
    sea = f", {_coasts.level_in_words(levels)}" if len(levels) else ""
    return f"tick {grounds[0].attrs['tick']:,}{sea}"


def _frame(
    run: One, view: int | Mosaic, tick: int | None, painter: Painter
) -> tuple[NDArray[np.uint8], str]:
    creatures = _creatures(run, tick)
    if isinstance(view, Mosaic):
        grounds = _grounds(run, range(len(view.corners)), tick)
        return painter.palette[painter.paint_all(view, grounds, creatures)], moment(grounds)
    name, grounds = run.islands.index[view], _grounds(run, range(view, view + 1), tick)
    picture = painter.paint(grounds[0], creatures[creatures["island"] == name])
    return painter.palette[picture], f"{_style.plain(name)}, {moment(grounds)}"


def _draw(
    run: One, view: int | Mosaic, tick: int | None, painter: Painter, ax: Axes | None
) -> Axes:
    picture, title = _frame(run, view, tick, painter)
    ax = _style.axes(ax, (6.5, 5))
    ax.imshow(picture, interpolation="nearest")
    ax.set(title=title, xlabel="x (cells)", ylabel="y (cells)")
    ax.spines[:].set_visible(False)
    if isinstance(view, Mosaic) and len(view.labels) <= MOST_NAMED:
        look: dict[str, Any] = {"ha": "center", "va": "top", "size": "x-small"}
        halo = [withStroke(linewidth=2, foreground="white", alpha=0.85)]
        for name, (row, column) in zip(run.islands.index, view.labels, strict=True):
            ax.text(column, row, _style.plain(name), path_effects=halo, **look)
    key = painter.key(_plants(run))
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
