"""Saving a clip as a file."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from pathlib import Path

from skerry import _arguments
from skerry._files import PathLike, replacing
from skerry.errors import SkerryError, SkerryWarning, warn
from skerry.watch.session import Session
from skerry.watch.sources import Island, Watchable


def clip(
    source: Watchable,
    out: PathLike,
    ticks: int = 100,
    *,
    tick: int | None = None,
    every: int = 1,
    show: Island = None,
    window: Sequence[int] | None = None,
    follow: int | None = None,
    colour: str = "species",
    island: Island = None,
    progress: bool = True,
) -> Path:
    """Writes `ticks` ticks of a config, a run or a Simulation as a .gif or an .mp4.

    `tick` and `island` are as for a Session. It takes a picture `every` so many ticks: of all
    islands, of the one to `show`, or around the creature to `follow`. `window` is x, y, width and
    height, in cells.
    """
    path = Path(os.fsdecode(_arguments.path(out, "the clip's file")))
    if (form := path.suffix.lower()[1:]) not in ("gif", "mp4"):
        raise SkerryError(f"a clip's name ends in .gif or .mp4, which {path} does not")
    if not path.parent.is_dir():
        raise SkerryError(f"there is no folder {path.parent}")
    request = {"format": form, "ticks": ticks, "every": every, "island": show}
    request |= {"window": window, "follow": follow, "colour": colour}
    file = io.BytesIO()
    with Session(source, tick, island, progress=progress) as session:
        session._film(session._shot(request), file, progress)
        for note in session.notes:
            warn(note, SkerryWarning)
    with replacing(path) as partial:
        partial.write_bytes(file.getbuffer())
    return path
