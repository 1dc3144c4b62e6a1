"""One world that is being watched, and the answers to the page's requests about it."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skerry._arguments import flag, whole
from skerry._cues import cue_names
from skerry._progress import Progress
from skerry._replay import NOBODY
from skerry._select import find
from skerry.errors import SkerryError
from skerry.watch import film, protocol, settings
from skerry.watch.atlas import Atlas
from skerry.watch.following import Follower, go_to_birth, progress_at_sea
from skerry.watch.protocol import Arrays, Chart, Frame, FrameRequest, Seeking, World
from skerry.watch.sources import Island, Watchable, source_of
from skerry.watch.timeline import Timeline

Request = Mapping[str, Any]
Reply = tuple[Mapping[str, Any], Arrays]

_SEEK_SECONDS, _STEP_SECONDS = 0.15, 0.05
_MOST_TICKS = 2_000_000_000
_HISTORY_ROWS = 400
# The other events can name files, and a page may not have any read.
_POKES, _NARROWERS = {"kill", "set"}, {"islands", "species", "ids"}
_OF_CREATURES = ("x", "y", "heading", "activity", "species", "value", "counts")
_OF_THE_REST = ("population", "shore", "plant_energy", "sea_species", "sea_from", "sea_to", "cells")


class _View(NamedTuple):
    islands: list[int]
    cells: bool
    colour: str
    follow: int
    mind: bool


class Session:
    """Watches a config, a run, a checkpoint or a Simulation, and changes none of them.

    It starts at `tick`, or by default at the latest state that there is. With `island` it loads
    only that one. watch/protocol.py describes the requests.
    """

    def __init__(
        self,
        source: Watchable,
        tick: int | None = None,
        island: Island = None,
        *,
        progress: bool = True,
    ) -> None:
        wanted = None if tick is None else _tick(tick)
        self.notes: list[str] = []
        self._lock, self._closed = threading.Lock(), False
        self._source = source_of(source, island, self.notes)
        if wanted is not None and wanted < (first := self._source.starts()[0]):
            raise SkerryError(f"{self._source.title} starts at tick {first:,}, after {wanted:,}")
        self._follower = Follower()
        self._timeline = Timeline(self._source, wanted, self._follower.jump)
        self._atlas = Atlas(self._timeline.replay)
        self._edition = self._furthest = 0
        self._spans: dict[str, list[float]] = {}
        self._seek = (-1, -1)  # the ticks to which it last went, and from which
        self._search: tuple[int, Iterator[float], int] | None = None
        with Progress(progress) as bar:
            start = self._timeline.tick
            while wanted is not None and not self._timeline.go(wanted, _SEEK_SECONDS):
                done = self._timeline.tick - start
                bar.show(done, wanted - start, self._timeline.replay.population)

    def reply(self, request: Request) -> bytes:
        """Any thread may ask. A request that cannot be met gets an error, and is not raised."""
        handlers: dict[str, Callable[[Request], Reply]] = {
            "world": self._world,
            "frame": self._frame,
            "poke": self._poke,
            "restore": self._restore,
            "ground": self._ground,
            "history": self._history,
            "settings": self._settings,
            "clip": self._clip,
        }
        try:
            kind = request.get("type") if isinstance(request, Mapping) else None
            if not isinstance(kind, str) or kind not in handlers:
                raise SkerryError(f'a request is an object whose "type" is {", ".join(handlers)}')
            with self._lock:
                self._catch_up()
                return protocol.encode(*handlers[kind](request))
        except SkerryError as error:
            return protocol.encode({"error": str(error)})

    def close(self) -> None:
        """Frees its memory, and ends a clip that another thread is making."""
        self._closed = True
        with self._lock:
            self._timeline.close()

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _limits(self) -> list[str]:
        """In words, for how long what is shown is exact."""
        if (alone := self._atlas.alone) is None:
            return []
        name, limit = self._atlas.islands[alone], self._timeline.replay.exact_until
        if limit is None:
            return [f"{name} is alone. No route leads to it, so it is exact at every tick."]
        return [
            f"{name} is alone. It is exact up to tick {limit:,}, and then lacks its immigrants."
        ]

    def _require_open(self) -> None:
        if self._closed:
            raise SkerryError("it is no longer being watched")

    def _catch_up(self) -> None:
        self._require_open()
        if self._source.has_changed():
            self._timeline.start_over()
            self._atlas = Atlas(self._timeline.replay)
            self._edition += 1
            self._search = None

    @property
    def _last(self) -> int:
        self._furthest = max(self._furthest, self._timeline.tick)
        return max(self._source.last, self._furthest)

    def _world(self, _: Request) -> Reply:
        atlas = self._atlas
        world: World = {
            "title": self._source.title,
            "source": self._source.kind,
            "edition": self._edition,
            "islands": atlas.islands,
            "alone": atlas.alone,
            "species": atlas.described_species(),
            "plants": atlas.plants,
            "cues": cue_names(atlas.config),
            "labels": atlas.labels,
            "activities": atlas.activities,
            "colourings": list(atlas.colourings.values()),
            "has_sea": atlas.has_relief,
            "clip_formats": film.formats(),
            "tick": self._timeline.tick,
            "first": self._timeline.first,
            "last": self._last,
            "running": self._source.running,
        }
        return world, atlas.arrays()

    def _islands(self, request: Request) -> list[int]:
        given = request.get("islands")
        if given is None:
            return self._atlas.loaded
        if not isinstance(given, list):
            raise SkerryError("islands must be a list of numbers")
        numbers = dict.fromkeys(self._island(one) for one in given)
        return [number for number in numbers if self._atlas.sizes[number, 0] > 0]

    def _island(self, given: object) -> int:
        names = self._atlas.islands
        if isinstance(given, str):
            is_number = given not in names and given.isascii() and given.isdigit()
            return find(int(given[:18]) if is_number else given, names, "island")
        if (number := whole(given, "an island")) >= len(names):
            raise SkerryError(f"there is no island {number}; they are 0 to {len(names) - 1}")
        return number

    def _view(self, request: Request) -> _View:
        """It is checked before anything moves."""
        colour = request.get("colour", "species")
        self._atlas.column(colour)
        follow = request.get("find", request.get("follow"))
        view = _View(
            self._islands(request),
            flag(request.get("cells", True), "cells"),
            colour,
            NOBODY if follow is None else whole(follow, "a creature's id"),
            flag(request.get("mind", True), "mind"),
        )
        self._follower.choose(view.follow, self._timeline.replay)
        return view

    def _frame(self, request: Request) -> Reply:
        request = {key: value for key, value in request.items() if value is not None}
        if len(request.keys() & {"step", "tick", "find"}) > 1:
            raise SkerryError("a frame takes only one of step, tick and find")
        view = self._view(request)
        if "find" in request:
            birth = flag(request.get("birth", False), "birth")
            return self._picture(view, self._find(view.follow, birth))
        if "tick" in request:
            return self._picture(view, self._go(_tick(request["tick"])))
        step = request.get("step", 0)
        if isinstance(step, int | float) and step < 0:
            return self._picture(view, self._go(self._timeline.tick - whole(-step, "step")))
        ticks = whole(step, "step")
        return self._picture(view, ended=ticks > 0 and self._step(ticks))

    def _step(self, ticks: int) -> bool:
        """Says whether it has come to the end of a run."""
        timeline, source = self._timeline, self._source
        self._search = None
        now = timeline.tick
        target = min(now + ticks, _MOST_TICKS)
        on_record = source.kind == "run" and not timeline.pokes
        if on_record and (now < source.last or source.running):
            target = max(now, min(target, source.last))
        timeline.play(target, _STEP_SECONDS)
        return on_record and not source.running and now < source.last == timeline.tick

    def _go(self, target: int) -> Seeking | None:
        timeline = self._timeline
        self._search = None
        target = max(target, timeline.first)
        if self._source.running and not timeline.pokes:
            target = min(target, self._last)
        timeline.undo_pokes(target)
        timeline.start_before(target)
        start = min(self._seek[1], timeline.tick) if self._seek[0] == target else timeline.tick
        self._seek = (target, start)
        if timeline.go(target, _SEEK_SECONDS):
            self._seek = (-1, -1)
            return None
        progress = (timeline.tick - start) / (target - start)
        return {"progress": progress, "to": target, "request": {"type": "frame", "tick": target}}

    def _find(self, id: int, birth: bool) -> Seeking | None:
        timeline, atlas = self._timeline, self._atlas
        if not self._search or self._search[0] != id:
            if not birth and "creature" in self._follower.look(timeline.replay):
                return None
            if atlas.alone not in (None, home := id % len(atlas.islands)):
                name = atlas.islands[home]
                raise SkerryError(f"creature {id} was born on {name}, which is not loaded")
            steps = go_to_birth(timeline, self._follower, self._last, _SEEK_SECONDS)
            self._search = (id, steps, timeline.tick)
        _, steps, start = self._search
        try:
            progress = next(steps, None)
        except SkerryError as error:
            self.notes.append(str(error))
            return self._go(start)
        if progress is None:
            return self._go(timeline.tick)
        again: FrameRequest = {"type": "frame", "find": id, "birth": True}
        return {"progress": progress, "to": None, "request": again}

    def _poke(self, request: Request) -> Reply:
        event = request.get("event")
        if not isinstance(event, dict) or len(event.keys() & _POKES) != 1:
            raise SkerryError('a poke is an event with "kill" or "set"')
        if others := event.keys() - _POKES - _NARROWERS:
            raise SkerryError(f"a poke cannot have {', '.join(sorted(map(repr, others)))}")
        view = self._view(request)
        self._timeline.poke(event, self.notes)
        self._step(1)
        return self._picture(view)

    def _restore(self, request: Request) -> Reply:
        view = self._view(request)
        self._timeline.undo_pokes(0)
        return self._picture(view, self._go(self._timeline.tick))

    def _picture(self, view: _View, seeking: Seeking | None = None, ended: bool = False) -> Reply:
        timeline, atlas, source = self._timeline, self._atlas, self._source
        replay, tick = timeline.replay, timeline.tick
        scene = replay.scene(view.islands, *atlas.column(view.colour), cells=view.cells)
        travel_time = atlas.config["migration"]["travel_time"]
        on_a_scale = not atlas.colourings[view.colour]["names"]
        frame: Frame = {
            "tick": tick,
            "first": timeline.first,
            "last": self._last,
            "running": source.running,
            "ended": ended,
            "beyond": source.kind == "run" and tick > source.last,
            "edition": self._edition,
            "seeking": seeking,
            "pokes": [{"at": poke.tick + 1} | poke.event for poke in timeline.pokes],
            "exact_until": replay.exact_until,
            "notes": list(dict.fromkeys(self.notes)),
            "islands": view.islands,
            "colour": view.colour,
            "span": self._span(view.colour, scene["value"]) if on_a_scale else None,
            "chart": _chart(scene, on_a_scale),
            "followed": self._follower.describe(replay, travel_time, view.mind),
        }
        self.notes.clear()
        arrays = {name: scene[name] for name in _OF_CREATURES + _OF_THE_REST if name in scene}
        arrays |= {name: scene[name].astype(np.float64) for name in ("id", "sea_id")}
        sailed = progress_at_sea(scene["sea_landing"], tick, travel_time)
        return frame, arrays | {"sea_progress": sailed.astype(np.float32)}

    def _span(self, colour: str, values: NDArray[np.float32]) -> list[float]:
        """It only widens, so that colours do not flicker, until another colouring is chosen."""
        if colour.startswith("ancestry_"):
            return [0, 1]
        spans = [span for span in (self._spans.get(colour), film.span_of(values)) if span]
        if not spans:
            return [0, 1]
        low, high = min(span[0] for span in spans), max(span[1] for span in spans)
        self._spans = {colour: [low, high]}
        return [low, high if high > low else low + 1]

    def _ground(self, request: Request) -> Reply:
        islands = self._islands(request)
        scene = self._timeline.replay.scene(islands, cells=True, relief=True)
        return {"islands": islands}, {name: scene[name] for name in ("cells", "relief")}

    def _history(self, _: Request) -> Reply:
        stats = self._source.stats()
        if stats is None or "population" not in stats or not stats["population"].size:
            return {}, {"tick": np.zeros(0), "population": np.zeros(0, np.float32)}
        counts = stats["population"]
        rows = len(counts) // _HISTORY_ROWS + 1
        islands = slice(None) if self._atlas.alone is None else [self._atlas.alone]
        counts = counts[::rows].isel(island=islands).sum("island", skipna=False)
        ticks = counts[counts.dims[0]].values.astype(np.float64)
        return {}, {"tick": ticks, "population": counts.values.astype(np.float32)}

    def _settings(self, _: Request) -> Reply:
        return {"settings": settings.live_settings(self._atlas.config)}, {}

    def _clip(self, request: Request) -> Reply:
        file = io.BytesIO()
        shot = self._shot(request)
        self._film(shot, file, progress=False)
        name = f"skerry-{self._timeline.tick}.{shot.format}"
        clip: protocol.Clip = {"name": name, "media_type": film.MEDIA_TYPES[shot.format]}
        return clip, {"file": np.frombuffer(file.getbuffer(), np.uint8)}

    def _shot(self, request: Request) -> film.Shot:
        island = request.get("island")
        return film.Shot.of(request, None if island is None else self._island(island), self._atlas)

    def _film(self, shot: film.Shot, file: io.BytesIO, progress: bool) -> None:
        with closing(self._timeline.replay.copy()) as replay, Progress(progress) as bar:

            def on_progress(done: int) -> None:
                self._require_open()
                bar.show(done, shot.ticks, replay.population)

            film.write(shot, replay, self._atlas, bool(self._timeline.pokes), file, on_progress)
            if (limit := replay.exact_until) is not None and replay.tick > limit:
                self.notes.append(f"the island is alone, so the clip is exact only to tick {limit}")


def _tick(value: object) -> int:
    if (tick := whole(value, "the tick")) > _MOST_TICKS:
        raise SkerryError(f"the tick cannot be above {_MOST_TICKS:,}")
    return tick


def _chart(scene: Arrays, on_a_scale: bool) -> Chart:
    def means(totals: NDArray[Any], counts: NDArray[Any]) -> list[float | None]:
        pairs = zip(totals.tolist(), counts.tolist(), strict=True)
        return [total / count if count else None for total, count in pairs]

    population = scene["population"].reshape(-1, len(scene["energy_total"])).sum(axis=0)
    levels = scene["sea_level"][~np.isnan(scene["sea_level"])]
    return {
        "population": population.tolist(),
        "energy": means(scene["energy_total"], population),
        "value": means(scene["value_total"], scene["value_count"] * on_a_scale),
        "plants": scene["plants"].tolist(),
        "at_sea": len(scene["sea_id"]),
        "sea_level": float(np.median(levels)) if len(levels) else None,
    }
