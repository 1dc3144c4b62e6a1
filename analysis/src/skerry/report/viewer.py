"""The map that a reader scrubs through time: a small picture for each snapshot and colouring."""

from __future__ import annotations

import base64
import io
import json
from dataclasses import replace
from html import escape

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from skerry import snapshots
from skerry.plot._layout import Mosaic
from skerry.plot.scene import MOST_ISLANDS, MOST_NAMED, Painter, moment
from skerry.report.page import Page, asset
from skerry.run import Run

_MOST_FRAMES = 50
_MOST_CELLS = 12_000_000  # over all frames, which keeps the page to some megabytes


def add_viewer(page: Page, run: Run, traits: list[str]) -> None:
    files = run.snapshots
    if not files:
        return
    islands = range(min(len(run.islands), MOST_ISLANDS))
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
    mosaic = Mosaic.of(run, shapes)
    size = mosaic.size
    frames = [_frame(run, int(tick), painters, mosaic) for tick in ticks]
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
        f'<img id="picture" alt="The islands">{_names(run, mosaic)}</div>'
        f'<p id="key"></p><figcaption>Every creature and plant, from the snapshots.{shown}'
        f'</figcaption><script id="frames" type="application/json">{data}</script>'
        f"<script>{asset('viewer.js')}</script></figure>"
    )


def _frame(run: Run, tick: int, painters: list[Painter], mosaic: Mosaic) -> dict[str, object]:
    file = run.snapshots[tick]
    creatures = snapshots.read_creatures(file, len(mosaic.corners))
    grounds = snapshots.read_cells(file, range(len(mosaic.corners)))
    return {
        "text": f"{moment(grounds)}: {snapshots.count_creatures(file):,} creatures",
        "pictures": [_png(each, each.paint_all(mosaic, grounds, creatures)) for each in painters],
    }


def _png(painter: Painter, picture: NDArray[np.uint8]) -> str:
    image = Image.fromarray(picture)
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


def _names(run: Run, mosaic: Mosaic) -> str:
    if len(mosaic.labels) > MOST_NAMED:
        return ""
    places = 100 * mosaic.labels / mosaic.size
    return "".join(
        f'<span style="top:{top:.1f}%;left:{left:.1f}%">{escape(name)}</span>'
        for name, (top, left) in zip(run.islands.index, places, strict=False)
    )
