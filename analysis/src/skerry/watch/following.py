"""The creature that is followed: its diary and its family, and the search for a birth."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from typing import Any, Literal

from skerry._replay import NOBODY, Replay
from skerry.errors import SkerryError
from skerry.watch.protocol import Followed, Happening, Relative, Voyage
from skerry.watch.timeline import Timeline

_MOST_HAPPENINGS, _MOST_YOUNG = 40, 500


class Follower:
    def __init__(self) -> None:
        self._start(NOBODY)

    def _start(self, id: int) -> None:
        self.id = id
        self._diary: deque[Happening] = deque(maxlen=_MOST_HAPPENINGS)
        self._births: deque[Happening] = deque(maxlen=_MOST_YOUNG)
        self._parents: dict[str, int | None] = {}

    def choose(self, id: int, replay: Replay) -> None:
        if id != self.id:
            self._start(id)
            replay.follow(id)

    def jump(self, replay: Replay) -> None:
        """What comes after this replay's tick will be told again, and may be otherwise."""
        for entries in (self._diary, self._births):
            while entries and entries[-1]["tick"] > replay.tick:
                entries.pop()
        if self.id != NOBODY:
            replay.follow(self.id)

    def look(self, replay: Replay) -> dict[str, Any]:
        report = replay.follow(self.id)
        # Births are entered last, though one's own comes before all else.
        news = sorted(report["diary"], key=lambda one: (one["tick"], _ORDER.get(one["what"], 0)))
        self._diary += news
        self._births += (entry for entry in news if entry["what"] == "bore")
        if creature := report.get("creature"):
            self._parents = {key: creature[key] for key in ("mother", "father")}
        return report

    def describe(self, replay: Replay, travel_time: int, mind: bool) -> Followed | None:
        if self.id == NOBODY:
            return None
        report = self.look(replay)
        creature, living = report.get("creature"), report["living"]
        death = next((entry for entry in self._diary if entry["what"] == "died"), None)
        state: Literal["land", "sea", "dead", "absent"] = "dead" if death else "absent"
        if creature:
            state = "sea" if "voyage" in report else "land"
        alive = set(living["young"])
        young = sorted(alive | {entry["other"] for entry in self._births})[-_MOST_YOUNG:]
        return {
            "id": self.id,
            "state": state,
            "creature": creature and _trimmed(creature, mind),
            "senses": report.get("senses"),
            "voyage": _voyage(report.get("voyage"), replay.tick, travel_time),
            "death": death,
            "mother": self._parent("mother", living["parents"] if creature else None),
            "father": self._parent("father", living["parents"] if creature else None),
            "young": [{"id": id, "alive": id in alive} for id in young],
            "diary": list(self._diary),
        }

    def _parent(self, which: str, living: list[int] | None) -> Relative | None:
        id = self._parents.get(which)
        return None if id is None else {"id": id, "alive": None if living is None else id in living}


_ORDER = {"born": -1, "sailed": 1, "landed": 2, "died": 3}


def progress_at_sea(landing: Any, tick: int, travel_time: int) -> Any:
    """A branch may have inherited travellers on a longer voyage than its own."""
    left = landing - tick
    return (travel_time - left) * (left < travel_time) / max(1, travel_time)


def _voyage(given: dict[str, int] | None, tick: int, travel_time: int) -> Voyage | None:
    if given is None:
        return None
    landing = given["landing"]
    progress = progress_at_sea(landing, tick, travel_time)
    return {"origin": given["origin"], "to": given["to"], "progress": progress, "landing": landing}


def _trimmed(creature: dict[str, Any], mind: bool) -> dict[str, Any]:
    """Without what is large and is not drawn."""
    creature["embryos"] = [{"id": embryo["id"]} for embryo in creature["embryos"]]
    if not mind:
        return {k: v for k, v in creature.items() if k not in ("genome", "learned", "state")}
    if "susceptibility" in creature["state"] and "genes" in creature["genome"]:
        lobes = [gene for gene in creature["genome"]["genes"] if gene.get("gene") == "lobe"]
        creature |= {"genome": {"genes": lobes}, "learned": {}}
        del creature["state"]["susceptibility"]
    return creature


def go_to_birth(
    timeline: Timeline, follower: Follower, last: int, seconds: float
) -> Iterator[float]:
    """Yields its progress about so often. It needs no lineage log.

    An island gives out ids in rising order, so any state shows whether a birth lies before it.
    """
    id = follower.id

    def is_past() -> bool:
        serials = timeline.replay.scene()["serial"]
        return bool(serials[id % len(serials)] > id // len(serials))

    for start in timeline.earlier_starts():
        if not is_past():
            break
        last = timeline.tick
        timeline.start_before(start)
        yield 0
    if is_past():
        if "creature" not in follower.look(timeline.replay):
            raise SkerryError(f"creature {id} was not alive at tick {timeline.tick:,} or later")
        return
    first = timeline.tick
    while timeline.tick < last and not is_past():
        end = time.monotonic() + seconds
        while timeline.tick < last:
            timeline.live(timeline.tick + 1, 0)
            if any(entry["what"] == "born" for entry in follower.look(timeline.replay)["diary"]):
                return
            if time.monotonic() >= end:
                break
        yield (timeline.tick - first) / (last - first)
    raise SkerryError(f"no creature with id {id} was born by tick {last:,}")
