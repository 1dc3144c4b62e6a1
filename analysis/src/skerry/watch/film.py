"""Filming a replay: which part of it, for how long, and into which format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from skerry._arguments import whole
from skerry._replay import NOBODY, Replay
from skerry.errors import SkerryError
from skerry.watch.atlas import Atlas

if TYPE_CHECKING:
    from PIL.Image import Image

MEDIA_TYPES = {"gif": "image/gif", "mp4": "video/mp4"}
PICTURES_A_SECOND = 10
# A GIF's pictures are all held until the last is drawn.
_MOST_PICTURES = 600
_AROUND_A_CREATURE = (0, 0, 40, 26)
_LONGEST_SIDE = 10**7
_SAMPLE = 2000


def formats() -> list[str]:
    return ["gif", "mp4"] if find_spec("av") else ["gif"]


def span_of(values: NDArray[np.float32]) -> list[float] | None:
    """All but the extremes."""
    some = values[:: len(values) // _SAMPLE + 1]
    some = np.sort(some[~np.isnan(some)])
    spare = len(some) // 100
    return [float(some[spare]), float(some[-1 - spare])] if len(some) else None


@dataclass(frozen=True)
class Shot:
    format: str
    ticks: int
    every: int
    islands: list[int]
    window: tuple[int, ...]  # in the plane: x, y, width and height
    follow: int
    colour: str

    @classmethod
    def of(cls, request: Mapping[str, Any], island: int | None, atlas: Atlas) -> Shot:
        given = {key: value for key, value in request.items() if value is not None}
        form = given.get("format", "gif")
        if not isinstance(form, str) or form not in MEDIA_TYPES:
            raise SkerryError(f"a clip is a gif or an mp4, not {form!r}")
        if form not in formats():
            raise SkerryError("an MP4 needs PyAV; run `pip install av`, or ask for a GIF")
        ticks = whole(given.get("ticks", 100), "ticks")
        every = whole(given.get("every", 1), "every")
        if ticks < 1:
            raise SkerryError("a clip needs at least one tick")
        if not 1 <= every <= ticks:
            raise SkerryError(f"every must be from 1 to the clip's {ticks:,} ticks, not {every:,}")
        if ticks // every > _MOST_PICTURES:
            least = -(-ticks // _MOST_PICTURES)
            raise SkerryError(f"a clip has up to {_MOST_PICTURES} pictures; make every {least:,}")
        if island is not None and island not in atlas.loaded:
            raise SkerryError(f"{atlas.islands[island]} is not loaded")
        if not any(species["placed"] for species in atlas.described_species()):
            raise SkerryError("no species here has a place on the map, so a clip would show nobody")
        atlas.column(colour := given.get("colour", "species"))
        follow = whole(given["follow"], "a creature's id") if "follow" in given else NOBODY
        islands = atlas.loaded if island is None or follow != NOBODY else [island]
        window = given.get("window", _AROUND_A_CREATURE if follow != NOBODY else None)
        return cls(form, ticks, every, islands, _in_plane(window, islands, atlas), follow, colour)


def _in_plane(window: object, islands: list[int], atlas: Atlas) -> tuple[int, ...]:
    corner = atlas.corners[islands].min(axis=0)
    size = (atlas.corners + atlas.sizes)[islands].max(axis=0) - corner
    if window is None:
        return (*corner.tolist(), *size.tolist())
    if isinstance(window, np.ndarray):
        window = window.tolist()
    if not isinstance(window, Sequence) or len(window) != 4:
        raise SkerryError("a window is four numbers: x, y, width and height")
    x, y, width, height = (whole(number, "each number of a window") for number in window)
    if min(width, height) < 1 or max(x, y, width, height) > _LONGEST_SIDE:
        raise SkerryError(f"a window's sides must be from 1 to {_LONGEST_SIDE:,} cells")
    if x >= size[0] or y >= size[1]:
        raise SkerryError(f"the window lies outside the map, of {size[0]:,} by {size[1]:,} cells")
    return (int(corner[0]) + x, int(corner[1]) + y, width, height)


def write(
    shot: Shot,
    replay: Replay,
    atlas: Atlas,
    poked: bool,
    file: BinaryIO,
    on_progress: Callable[[int], None],
) -> None:
    """It steps the replay. `on_progress` hears how many ticks are done, and may raise."""
    # This imports matplotlib, which the first picture in a browser should not wait for.
    from skerry.watch.camera import Camera

    camera, start = Camera(shot, replay, atlas, poked), replay.tick

    def pictures() -> Iterator[Image]:
        for tick in range(start, start + shot.ticks + 1, shot.every):
            while replay.tick < tick:
                replay.step(tick - replay.tick, 0.1)
                on_progress(replay.tick - start)
            yield camera.picture()

    (_write_gif if shot.format == "gif" else _write_mp4)(pictures(), file)


def _write_gif(pictures: Iterator[Image], file: BinaryIO) -> None:
    first, pause = next(pictures), 1000 // PICTURES_A_SECOND
    first.save(file, "GIF", save_all=True, append_images=pictures, duration=pause, loop=0)


def _write_mp4(pictures: Iterator[Image], file: BinaryIO) -> None:
    import av

    with av.open(file, "w", "mp4") as movie:
        stream = movie.add_stream("h264", PICTURES_A_SECOND, {"crf": "18"})
        for number, picture in enumerate(pictures):
            if number == 0:
                stream.width, stream.height = picture.size
            frame = av.VideoFrame.from_ndarray(np.asarray(picture.convert("RGB")), "rgb24")
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())
