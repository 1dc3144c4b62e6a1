"""A short clip of founders beside their descendants, and the mind of one of those.

One island is lived again from each end of the run. The page of skerry.watch plays the replies.
"""

from __future__ import annotations

import base64
import gzip
import json
from collections import Counter
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skerry.creatures import GENERATIONAL_KINDS
from skerry.errors import SkerryError
from skerry.report.page import Page
from skerry.run import Run
from skerry.watch import assets, protocol
from skerry.watch.protocol import Arrays
from skerry.watch.session import Session

_FRAMES = 80
_WINDOW = (44, 34)  # cells
_BEST_POPULATION = 400
_MOST_BYTES, _MOST_CELLS = 100e6, 1e6  # of the island that is loaded
_TOO_LARGE = "the islands are too large; skerry watch shows them"
_OF_CREATURES = ("id", "x", "y", "heading", "activity", "species", "value")

Reply = tuple[dict[str, Any], Arrays]


def add_clip(page: Page, run: Run) -> None:
    page.section("Founders and descendants")
    try:
        if (island := _island_to_show(run)) is None:
            return
        with Session(run, island=island, progress=False) as session:
            recording, caption = _record(session, island)
    except SkerryError as error:
        page.text(f"The clip is left out: {error}")
        return
    data = base64.b64encode(gzip.compress(recording, 6, mtime=0)).decode()
    page.add(
        f'<figure class="wide"><style>{assets.text("page.css")}</style>'
        f'<div id="clip" class="sk-page sk-clip"><script type="text/plain">{data}</script></div>'
        f"<figcaption>{escape(caption)}</figcaption>"
        f'<script type="module">{assets.module("recording.js")}'
        'main(document.getElementById("clip"));</script></figure>'
    )


def _island_to_show(run: Run) -> int | None:
    """A peopled island of middling size, and if it can be, one that had founders."""
    species = run.config["species"]
    placed = [name for name, one in species.items() if one["kind"] not in GENERATIONAL_KINDS]
    if not placed or not run.tick or not run.checkpoints or "population" not in run.stats:
        return None
    counts = run.stats["population"].isel(tick=[0, -1]).sel(species=placed)
    first, last = np.nan_to_num(counts.sum("species").values)
    if not last.any():
        return None
    missing = (counts.isel(tick=-1) == 0).sum("species").values
    oddness = abs(np.log(np.maximum(last, 1) / _BEST_POPULATION))
    island = int(np.lexsort([oddness, missing, first == 0, last == 0])[0])
    try:
        size = run.checkpoints[max(run.checkpoints)].stat().st_size
    except OSError as error:
        raise SkerryError(f"cannot read {error.filename}: {error.strerror}") from error
    if size * last[island] / last.sum() > _MOST_BYTES:
        raise SkerryError(_TOO_LARGE)
    return island


def _ask(session: Session, **request: object) -> Reply:
    header, arrays = protocol.decode(session.reply(request))
    if "error" in header:
        raise SkerryError(header["error"])
    return (
        _ask(session, **header["seeking"]["request"]) if header.get("seeking") else (header, arrays)
    )


def _record(session: Session, island: int) -> tuple[bytes, str]:
    world, places = _ask(session, type="world")
    first, last, name = world["first"], world["tick"], world["islands"][island]
    shape = (int(places["island_height"][island]), int(places["island_width"][island]))
    if shape[0] * shape[1] > _MOST_CELLS:
        raise SkerryError(_TOO_LARGE)
    if first == last:
        raise SkerryError(f"the run has no checkpoint after tick {first:,}")
    window = _Window.around(_ask(session, type="frame")[1], island, shape)
    followed = _longest_seen(_film(session, window, last, None))
    replies = {}
    for side, tick, follow in ((1, last, followed), (0, first, None)):
        frames = _film(session, window, tick, follow)
        replies[f"{side} world"] = window.world(world)
        replies[f"{side} ground"] = window.ground(_ask(session, type="ground")[1])
        replies |= {f"{side} {place}": frame for place, frame in enumerate(frames)}
    header = {"titles": ["Ancestors" if first else "Founders", "Descendants"], "length": _FRAMES}
    messages = {key: np.frombuffer(protocol.encode(*one), np.uint8) for key, one in replies.items()}
    where = name if (window.height, window.width) == shape else f"part of {name}"
    alone = " The island is lived alone, so no more migrants set out for it."
    return protocol.encode(header, messages), (
        f"{_FRAMES} ticks on {where}, from tick {first:,} and from the newest checkpoint, at tick "
        f"{last:,}.{alone * (len(world['islands']) > 1)} skerry watch shows any tick."
    )


def _film(session: Session, window: _Window, tick: int, follow: int | None) -> list[Reply]:
    _ask(session, type="frame", tick=tick)
    return [
        window.frame(*_ask(session, type="frame", step=min(place, 1), follow=follow))
        for place in range(_FRAMES)
    ]


def _longest_seen(frames: list[Reply]) -> int | None:
    """Of those there from the start; of equals, the one that was most often active."""
    seen = Counter(id for _, arrays in frames for id in arrays["id"].tolist())
    active = Counter(
        id for _, arrays in frames for id in arrays["id"][arrays["activity"] > 0].tolist()
    )
    best = max(frames[0][1]["id"].tolist(), key=lambda id: (seen[id], active[id]), default=None)
    return None if best is None else int(best)


@dataclass(frozen=True)
class _Window:
    """A part of an island. It cuts replies down to those of a world that has nothing else."""

    island: int
    shape: tuple[int, int]  # of the island's grid
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, arrays: Arrays, island: int, shape: tuple[int, int]) -> _Window:
        """About the creature that is nearest to the middle of them all."""
        sides = np.array(shape[::-1])
        places = np.column_stack([arrays["x"], arrays["y"]]).astype(int)
        middle = sides // 2
        if len(places):
            middle = places[abs(places - np.median(places, axis=0)).sum(axis=1).argmin()]
        size = np.minimum(_WINDOW, sides)
        corner = np.clip(middle - size // 2, 0, sides - size)
        return cls(island, shape, *corner.tolist(), *size.tolist())

    def _cut(self, cells: NDArray[Any]) -> NDArray[Any]:
        rows = cells.reshape(self.shape)[self.y : self.y + self.height]
        return rows[:, self.x : self.x + self.width].copy()

    def world(self, world: dict[str, Any]) -> Reply:
        sizes = {"island_width": self.width, "island_height": self.height}
        sizes |= dict.fromkeys(("island_x", "island_y", "hub_x", "hub_y"), 0)
        arrays = {name: np.array([value], np.int32) for name, value in sizes.items()}
        arrays |= dict.fromkeys(("route_from", "route_to"), np.zeros(0, np.int32))
        only = {"islands": [world["islands"][self.island]], "colourings": world["colourings"][:1]}
        return world | only | {"alone": None}, arrays

    def ground(self, arrays: Arrays) -> Reply:
        return {"islands": [0]}, {"relief": self._cut(arrays["relief"])}

    def frame(self, frame: dict[str, Any], arrays: Arrays) -> Reply:
        x, y = arrays["x"].astype(np.int32) - self.x, arrays["y"].astype(np.int32) - self.y
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        cut = {name: (arrays | {"x": x, "y": y})[name][inside] for name in _OF_CREATURES}
        cut |= {
            name: values[:0].copy() for name, values in arrays.items() if name.startswith("sea_")
        }
        plants = len(frame["chart"]["plants"])
        cut |= {
            "counts": np.array([inside.sum()], np.int32),
            "cells": self._cut(arrays["cells"]),
            "shore": arrays["shore"][[self.island]],
            "plant_energy": arrays["plant_energy"][self.island * plants :][:plants].copy(),
            "population": np.zeros(len(frame["chart"]["population"]), np.int32),
        }
        return frame | {"islands": [0], "followed": self._followed(frame["followed"])}, cut

    def _followed(self, followed: dict[str, Any] | None) -> dict[str, Any] | None:
        if not followed or followed["state"] != "land":
            return None
        # A large grid's weights would be most of the page, at their full length.
        text = json.dumps(followed["creature"])
        creature = json.loads(text, parse_float=lambda number: round(float(number), 3))
        creature["genome"].pop("weights", None)
        place = {"island": 0, "x": creature["x"] - self.x, "y": creature["y"] - self.y}
        return followed | {"creature": creature | place, "diary": []}
