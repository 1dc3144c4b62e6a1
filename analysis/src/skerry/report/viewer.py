"""The map that a reader scrubs through time: a small picture for each snapshot and colouring."""

from __future__ import annotations

import base64
import io
import json
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from PIL import Image

from skerry import geography, snapshots
from skerry.plot.chart import Layout
from skerry.plot.scene import Painter
from skerry.report.page import Page, asset
from skerry.run import Run

_MOST_FRAMES, _MOST_ISLANDS, _MOST_NAMED = 50, 100, 24
_MOST_CELLS = 12_000_000  # over all frames, which keeps the page to some megabytes
_WIDEST, _GAP = 1600, 10


def add_viewer(page: Page, run: Run, traits: list[str]) -> None:
    files = run.snapshots
    if not files:
        return
    islands = range(min(len(run.islands), _MOST_ISLANDS))
    grounds = snapshots.read_cells(files[min(files)], islands)
    shapes = np.array([cells["terrain"].shape for cells in grounds])
    count = np.clip(_MOST_CELLS // shapes.prod(axis=1).sum(), 2, _MOST_FRAMES)
    ticks = np.array(list(files))[
        np.unique(np.linspace(0, len(files) - 1, count).round()).astype(int)
    ]
    examples = [
        snapshots.read_creatures(files[int(ticks[i])], len(islands))
        for i in (0, len(ticks) // 2, -1)
    ]
    if not any((table["x"] >= 0).any() for table in examples):
        return
    columns = ["species"] * (run.stats.sizes["species"] > 1) + traits[:1]
    columns += ["birth_island" if len(run.islands) > 1 else "age"]
    painters = [Painter.of(column, examples) for column in columns]
    if len(islands) < len(run.islands):
        # Over the numbers of all islands, those shown would have one shade.
        painters[-1] = replace(painters[-1], span=(0, len(islands) - 1))
    corners = _corners(run, shapes)
    size = (corners + shapes).max(axis=0) + _GAP
    size[0] += size[0] // 30  # for the names under the last islands
    frames = [_frame(run, int(tick), painters, corners, size) for tick in ticks]
    keys = [_key(painter, grounds[0].attrs["plants"]) for painter in painters]
    # "<" could end the script element; its escape means the same to JSON.
    data = json.dumps({"frames": frames, "keys": keys}).replace("<", "\\u003c")
    shown = f" The first {len(islands)} islands are shown." * (len(islands) < len(run.islands))
    options = "".join(f"<option>{escape(name.replace('_', ' '))}</option>" for name in columns)
    page.add(
        '<figure class="wide"><div class="controls"><button id="play">Play</button>'
        f'<input id="time" type="range" min="0" max="{len(frames) - 1}" aria-label="Time">'
        f'<output id="moment"></output><label>Colour by <select id="colour">{options}</select>'
        f'</label></div><div id="scene" style="max-width:{min(69, 44 * size[1] / size[0]):.1f}rem">'
        f'<img id="picture" alt="The islands">{_names(run, corners, shapes, size)}</div>'
        f'<p id="key"></p><figcaption>Every creature and plant, from the snapshots.{shown}'
        f'</figcaption><script id="frames" type="application/json">{data}</script>'
        f"<script>{asset('viewer.js')}</script></figure>"
    )


def _corners(run: Run, shapes: NDArray[Any]) -> NDArray[Any]:
    """The row and column of each island's north-west cell: in its place, or else on shelves."""
    if geography.has_positions(run.islands) and len(shapes) == len(run.islands):
        layout = Layout.of(run)
        centres = layout.points[:, ::-1] * [-1, 1] / layout.cell_size
        corners = (centres - shapes / 2).round().astype(int)
        corners += _GAP - corners.min(axis=0)
        if all(ground is not None for ground in layout.maps) and corners.max() <= _WIDEST:
            return np.asarray(corners)
    width = max(1.5 * np.sqrt((shapes + _GAP).prod(axis=1).sum()), shapes[:, 1].max() + 2 * _GAP)
    row, column, bottom, placed = _GAP, _GAP, 0, []
    for height, breadth in shapes:
        if column + breadth > width:
            row, column = bottom + _GAP, _GAP
        placed.append((row, column))
        column, bottom = column + breadth + _GAP, max(bottom, row + height)
    return np.array(placed)


def _frame(
    run: Run, tick: int, painters: list[Painter], corners: NDArray[Any], size: NDArray[Any]
) -> dict[str, object]:
    file = run.snapshots[tick]
    creatures = snapshots.read_creatures(file, len(corners))
    grounds = snapshots.read_cells(file, range(len(corners)))
    codes = creatures["island"].cat.codes
    islands = [(cells, creatures[codes == index]) for index, cells in enumerate(grounds)]
    return {
        "text": f"tick {tick:,}: {snapshots.count_creatures(file):,} creatures",
        "pictures": [_picture(painter, islands, corners, size) for painter in painters],
    }


def _picture(
    painter: Painter,
    islands: list[tuple[xr.Dataset, pd.DataFrame]],
    corners: NDArray[Any],
    size: NDArray[Any],
) -> str:
    sea = np.full(size, geography.WATER, np.uint8)
    for (cells, creatures), (row, column) in zip(islands, corners, strict=True):
        picture = painter.paint(cells, creatures)
        height, width = picture.shape
        # One island's water may lie over another's land.
        window = sea[row : row + height, column : column + width]
        np.copyto(window, picture, where=picture != geography.WATER)
    image = Image.fromarray(sea)
    image.putpalette(painter.palette.tobytes())
    file = io.BytesIO()
    image.save(file, "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def _key(painter: Painter, plants: list[str]) -> list[tuple[str, str]]:
    steps = np.linspace(0, 1, 0 if painter.names else 5)
    values = np.interp(steps, [0, 1], painter.span)
    shades = [painter.colours[round(step * (len(painter.colours) - 1))] for step in steps]
    ramp = [(f"{value:.3g}", shade) for value, shade in zip(values, shades, strict=True)]
    return ramp + list(painter.key(plants).items())


def _names(run: Run, corners: NDArray[Any], shapes: NDArray[Any], size: NDArray[Any]) -> str:
    if len(corners) > _MOST_NAMED:
        return ""
    places = 100 * (corners + shapes * [1, 0.5]) / size
    return "".join(
        f'<span style="top:{top:.1f}%;left:{left:.1f}%">{escape(name)}</span>'
        for name, (top, left) in zip(run.islands.index, places, strict=False)
    )
