"""The pictures of a clip: the plots' ground and colours, enlarged, with creatures drawn on."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.font_manager import FontProperties, findfont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from skerry import geography
from skerry._replay import NOBODY, Replay
from skerry.errors import SkerryError
from skerry.plot.scene import Painter
from skerry.watch.atlas import Atlas
from skerry.watch.film import Shot, span_of
from skerry.watch.following import progress_at_sea
from skerry.watch.protocol import PLANT, ROCK, WATER, Arrays

_WIDTH, _HEIGHT, _LARGEST_CELL = 720, 720, 20  # pixels
_LEAST_WIDTH, _LINE = 400, 20  # of the caption
_LEAST_SHAPED = 6  # pixels a cell, below which a creature is a square
_CLEAR, _BODY, _EDGE = 0, 1, 2
_SWATCH, _GAP, _MARGIN = 15, 13, 6  # of the key
_MOUTHS = ("eating", "attacking")


class Camera:
    def __init__(self, shot: Shot, replay: Replay, atlas: Atlas, poked: bool) -> None:
        self._shot, self._replay, self._atlas, self._poked = shot, replay, atlas, poked
        self._corner, self._size = np.array(shot.window[:2]), np.array(shot.window[2:])
        fit = min(_WIDTH / self._size[0], _HEIGHT / self._size[1])
        self._scale = int(min(fit, _LARGEST_CELL)) or fit
        self._painter = self._choose_colours()
        self._span: list[float] = []
        self._palette = np.vstack([self._painter.palette, [255, 255, 255]]).astype(np.uint8)
        self._ink = int(self._painter.shades(np.array([np.nan]))[0])
        self._white = len(self._palette) - 1
        self._font = ImageFont.truetype(findfont(FontProperties(family="DejaVu Sans")), 12)
        self._shapes = _shapes(int(self._scale)) if self._scale >= _LEAST_SHAPED else None
        self._width = max(int(self._size[0] * self._scale), _LEAST_WIDTH)
        self._key_places = self._lay_out_key()
        self._fate = ""
        if shot.follow != NOBODY and self._followed() is None:
            raise SkerryError(f"no creature with id {shot.follow} has a place at this tick")

    def _choose_colours(self) -> Painter:
        colour = self._shot.colour
        names = self._atlas.colourings[colour]["names"]
        values: Any = pd.Categorical([], names) if names else [np.nan]
        return Painter.of(colour, [pd.DataFrame({colour: values})])

    def _widen_scale(self, values: NDArray[np.float32]) -> None:
        """Founders are all of one age and generation, so the first picture cannot set it."""
        colouring = self._atlas.colourings[self._shot.colour]
        if colouring["group"] in ("body", "trait") and (span := span_of(values)):
            low, high = self._span = [min(self._span + span), max(self._span + span)]
            self._painter = replace(self._painter, span=(low, high if high > low else low + 1))

    def _followed(self) -> NDArray[Any] | None:
        """Where it is in the plane."""
        report, atlas = self._replay.follow(self._shot.follow), self._atlas
        for entry in report["diary"]:
            if entry["what"] == "died":
                self._fate = f"died: {entry['cause'].replace('_', ' ')}"
        if voyage := report.get("voyage"):
            return self._at_sea(voyage["origin"], voyage["to"], np.array(voyage["landing"]))
        creature = report.get("creature", {})
        if "x" not in creature:
            return None
        return np.asarray(atlas.corners[creature["island"]] + [creature["x"], creature["y"]])

    def _at_sea(self, origin: Any, to: Any, landing: NDArray[Any]) -> NDArray[np.int64]:
        hubs, travel_time = self._atlas.hubs, self._atlas.config["migration"]["travel_time"]
        share = progress_at_sea(landing, self._replay.tick, travel_time)[..., None]
        return np.asarray(hubs[origin] + share * (hubs[to] - hubs[origin]), np.int64)

    def picture(self) -> Image.Image:
        followed = self._followed() if self._shot.follow != NOBODY else None
        if followed is not None:
            # The ground stays still until the creature nears an edge.
            astray = abs(followed - self._corner - self._size // 2) > self._size * 0.35
            self._corner = np.where(astray, followed - self._size // 2, self._corner)
        atlas, islands = self._atlas, np.array(self._shot.islands)
        near = atlas.corners[islands] - self._corner
        seen = islands[((near < self._size) & (near + atlas.sizes[islands] > 0)).all(axis=1)]
        column = atlas.column(self._shot.colour)
        scene = self._replay.scene(seen.tolist(), *column, cells=True, relief=atlas.has_relief)
        self._widen_scale(scene["value"])
        pixels = self._ground(scene, seen.tolist())
        self._add_creatures(pixels, scene, seen)
        return self._captioned(pixels, followed)

    def _ground(self, scene: Arrays, islands: list[int]) -> NDArray[np.uint8]:
        atlas = self._atlas
        width, height = np.maximum(1, self._size * self._scale).astype(int)
        columns = self._corner[0] + (np.arange(width) / self._scale).astype(int)
        rows = self._corner[1] + (np.arange(height) / self._scale).astype(int)
        pixels = np.full((height, width), geography.WATER, np.uint8)
        reliefs = atlas.grids(scene["relief"], islands) if atlas.has_relief else None
        for i, cells in enumerate(atlas.grids(scene["cells"], islands)):
            terrain = np.select(
                [cells & WATER > 0, cells & ROCK > 0], [geography.WATER, geography.ROCK]
            )
            layers = {"terrain": terrain, "plant": (cells & PLANT).astype(int) - 1}
            layers |= {"elevation": reliefs[i]} if reliefs else {}
            grid = xr.Dataset({name: (("y", "x"), layer) for name, layer in layers.items()})
            painted = self._painter.ground(grid.assign_attrs(sea_level=scene["shore"][islands[i]]))
            x, y = columns - atlas.corners[islands[i], 0], rows - atlas.corners[islands[i], 1]
            across, down = (x >= 0) & (x < cells.shape[1]), (y >= 0) & (y < cells.shape[0])
            there, within = np.ix_(down, across), np.ix_(y[down], x[across])
            # One island's water may lie over another's land.
            shows = (terrain[within] != geography.WATER) | (pixels[there] == geography.WATER)
            pixels[there] = np.where(shows, painted[within], pixels[there])
        return pixels

    def _add_creatures(self, pixels: NDArray[np.uint8], scene: Arrays, seen: NDArray[Any]) -> None:
        places = np.column_stack([scene["x"], scene["y"]]).astype(int)
        places += np.repeat(self._atlas.corners[seen], scene["counts"], axis=0)
        mouths = [self._atlas.activities.index(name) for name in _MOUTHS]
        shapes = scene["heading"] + 8 * np.isin(scene["activity"], mouths)
        if len(self._shot.islands) > 1:
            sailors = self._at_sea(scene["sea_from"], scene["sea_to"], scene["sea_landing"])
            inks = np.full(len(sailors), self._ink, np.uint8)
            self._stamp(pixels, sailors, inks, np.full(len(sailors), 16))
        self._stamp(pixels, places, self._painter.shades(scene["value"]), shapes)

    def _stamp(
        self,
        pixels: NDArray[np.uint8],
        places: NDArray[Any],
        shades: NDArray[np.uint8],
        shapes: NDArray[Any],
    ) -> None:
        side = max(1, int(self._scale))
        at = np.floor((places - self._corner) * self._scale).astype(int)
        inside = ((at >= 0) & (at + side <= pixels.shape[::-1])).all(axis=1)
        x, y = (at[inside, axis, None, None] for axis in (0, 1))
        where = (y + np.arange(side)[:, None], x + np.arange(side))
        shade = shades[inside, None, None]
        if self._shapes is None:
            pixels[where] = shade
        else:
            pixels[where] = np.choose(
                self._shapes[shapes[inside]], [pixels[where], shade, self._ink]
            )

    def _captioned(self, pixels: NDArray[np.uint8], followed: NDArray[Any] | None) -> Image.Image:
        height, width = pixels.shape
        caption = 2 * _LINE + 4 + self._key_places[-1][1]
        # Video needs even sides.
        size = [side + side % 2 for side in (self._width, height + caption)]
        picture = Image.new("P", (size[0], size[1]), self._white)
        picture.putpalette(self._palette.tobytes())
        left = (size[0] - width) // 2
        picture.paste(Image.frombytes("P", (width, height), pixels.tobytes()), (left, 0))
        pen = ImageDraw.Draw(picture)
        if followed is not None:
            x, y = (followed - self._corner + 0.5) * self._scale + [left, 0]
            reach = max(self._scale, 5)
            pen.ellipse((x - reach, y - reach, x + reach, y + reach), outline=self._ink, width=2)
        pen.text((_MARGIN, height + 5), self._words(), self._ink, self._font)
        self._add_key(pen, height + _LINE + 4)
        return picture

    def _words(self) -> str:
        shot, tick, limit = self._shot, self._replay.tick, self._replay.exact_until
        words = [self._atlas.islands[shot.islands[0]]] if len(shot.islands) == 1 else []
        words += [f"tick {tick:,}", self._fate, "poked" * self._poked]
        words += ["without its immigrants" * (limit is not None and tick > limit)]
        return ", ".join(filter(None, words))

    def _key_names(self, span: tuple[float, float]) -> list[str]:
        ends = (f"{end:,.0f}" if abs(end) >= 100 else f"{end:.3g}" for end in span)
        named = self._painter.names or [f"{self._painter.column} {end}" for end in ends]
        return [" ".join(name.split()) for name in (*named, *self._atlas.plants)]

    def _lay_out_key(self) -> list[tuple[int, int]]:
        """In as many lines as it takes, and with room for a scale to widen."""
        places: list[tuple[int, int]] = []
        left, top = _MARGIN, 0
        for name in self._key_names((-1e5, -1e5)):
            length = _SWATCH + int(self._font.getlength(name))
            if places and left + length > self._width:
                left, top = _MARGIN, top + _LINE
            places.append((left, top))
            left += length + _GAP
        return places

    def _add_key(self, pen: ImageDraw.ImageDraw, top: int) -> None:
        painter = self._painter
        values = np.arange(len(painter.names)) if painter.names else np.array(painter.span)
        plants = np.arange(len(self._atlas.plants))[None]
        bed = xr.Dataset({"terrain": (("y", "x"), 0 * plants), "plant": (("y", "x"), plants)})
        shades = [*painter.shades(values), *painter.ground(bed)[0]]
        names = self._key_names(painter.span)
        for name, shade, (x, y) in zip(names, shades, self._key_places, strict=True):
            pen.rectangle((x, top + y + 2, x + 10, top + y + 12), int(shade))
            pen.text((x + _SWATCH, top + y), name, self._ink, self._font)


def _shapes(side: int) -> NDArray[np.uint8]:
    """A dart for each heading; then, for each, a round head with its mouth open; then a dot."""
    y, x = (np.mgrid[-1 : side + 1, -1 : side + 1] + 0.5) * 2 / side - 1
    angles = np.arange(8)[:, None, None] * np.pi / 4
    ahead = x * np.sin(angles) - y * np.cos(angles)
    aside = abs(x * np.cos(angles) + y * np.sin(angles))
    darts = (aside < (1.1 - ahead) * 0.5) & (np.hypot(ahead, aside) < 1.15)
    darts &= ahead > -0.4 - 0.7 * aside
    heads = (np.hypot(x, y) < 1) & (aside > 0.7 * ahead)
    bodies = np.concatenate([darts, heads, [np.hypot(x, y) < 0.6]])
    bodies[:, [0, -1]] = bodies[:, :, [0, -1]] = False
    core = bodies[:, 1:-1, 1:-1]
    inner = bodies[:, :-2, 1:-1] & bodies[:, 2:, 1:-1] & bodies[:, 1:-1, :-2] & bodies[:, 1:-1, 2:]
    return np.select([core & (inner | (side < 10)), core], [_BODY, _EDGE], _CLEAR).astype(np.uint8)
