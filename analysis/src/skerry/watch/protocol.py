"""What the page and a Session say to each other.

A request is a JSON object, whose "type" is one of those below. A reply is one binary message:

    uint32      the length of what follows up to the arrays; a multiple of 8, less 4
    JSON        in UTF-8, padded with spaces
    arrays      raw and little-endian, each padded to 8 bytes

The JSON lists them under "arrays" as {name: {"type", "offset", "count"}}. A type is "uint8",
"uint16", "int32", "float32" or "float64"; an offset is from the start of the message. Ids are
float64, which holds them exactly. A request that fails gets {"error": text}.

    request     reply       arrays
    world       World       island_x, island_y, island_width, island_height, hub_x, hub_y,
                            route_from, route_to
    frame       Frame       population, plant_energy, shore; cells; id, x, y, heading, activity,
                            species, value, counts; sea_id, sea_species, sea_from, sea_to,
                            sea_progress
    poke        Frame       likewise
    restore     Frame       likewise
    ground      Ground      cells, relief
    history     {}          tick, population (by tick, then species); empty if nothing is recorded
    settings    Settings
    clip        Clip        file

All islands lie in one plane, whose unit is a cell, with x to the east and y to the south.
`island_x` and `island_y` are each one's north-west corner, and `hub_x` and `hub_y` are where its
routes meet. One island's water may lie over another's land. Islands go by their numbers.

A cell is a byte: `cell & PLANT` is its plant's number plus one, or 0, and WATER and ROCK are bits.
`cells` has the rows of each island of the reply's "islands" in turn, from the north. So has
`relief`, in metres, with NaN where there is none. It never changes. `shore`, for every island, is
the height on its relief at which the sea now stands, or NaN; ground changes only when that does.

`plant_energy` is what a grown plant gives, by island, then plant; poison is below 0.
`population` is by island, then species, for every island. The creatures' arrays have `counts[i]`
creatures for the i-th of "islands", with x and y within their island. Headings run clockwise from 0
for north to 7. Creatures of a kind that has no place are counted, but not listed.

No request to go somewhere takes much longer than a fifth of a second, or one tick, or one reading
of a checkpoint. If it has not arrived, the frame has "seeking": send `seeking.request`, with the
view, to go on, or anything else to give up.
"""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

PLANT, WATER, ROCK = 0x1F, 0x20, 0x40

Arrays = dict[str, NDArray[Any]]


class Species(TypedDict):
    name: str
    kind: str
    placed: bool
    config: dict[str, Any]  # resolved, without its founders
    settings: dict[str, Any]  # the kind's own, such as the width of a grid of blocks
    names: dict[str, list[str]]  # of what the kind's JSON gives by number, such as "chemicals"


class Colouring(TypedDict):
    """`value` is a number of one of `names`, if there are any, and otherwise on a scale."""

    name: str  # "species", "ancestry", "birth_island", "age", "energy", "generation", or a trait
    group: Literal["species", "ancestry", "body", "trait"]
    names: list[str]


class World(TypedDict):
    title: str
    source: Literal["config", "run", "simulation"]
    edition: int  # rises if a watched Simulation is stepped or edited; then ask for this again
    islands: list[str]
    alone: int | None  # the one island that is loaded; the others have a place, and nothing else
    species: list[Species]
    plants: list[str]
    cues: list[str]
    labels: list[str]
    activities: list[str]
    colourings: list[Colouring]
    has_sea: bool  # whether world.sea_level moves a coast
    clip_formats: list[str]
    tick: int
    first: int
    last: int
    running: bool


class FrameRequest(TypedDict, total=False):
    """With none of `step`, `tick` and `find`, it stays where it is."""

    type: Literal["frame"]
    step: int  # forwards it goes as far as it can in the time, without "seeking"; or backwards
    tick: int
    find: int  # follows this creature, and goes to its birth unless it is alive now
    birth: bool  # with `find`: goes to its birth in any case
    islands: list[int] | None  # whose cells and creatures to send; by default all that are loaded
    cells: bool  # by default true
    colour: str  # by default "species"
    follow: int | None  # to be given in every request
    mind: bool  # by default true; false leaves "genome", "learned" and "state" out of `creature`


class PokeRequest(TypedDict, total=False):
    """It also takes the view of a FrameRequest, and goes one tick on, to show the effect.

    Going back to before a poke undoes it. A "restore" undoes them all, and stays at the tick.
    """

    type: Literal["poke"]
    event: dict[str, Any]  # "kill" or "set", with any of "islands", "species" and "ids"


class Seeking(TypedDict):
    progress: float  # from 0 to 1
    to: int | None  # None while a birth is searched for
    request: FrameRequest


class Happening(TypedDict, total=False):
    tick: int
    what: Literal[
        "born", "bore", "ate", "bit", "bitten", "sailed", "landed", "died"
    ]  # fmt: skip
    island: int  # for "sailed", where to
    plant: str
    prey: str  # the victim's species, if a bite was a meal
    energy: int
    other: int  # the young, the victim or the attacker
    cause: str  # of death, as in the statistics, or "lost_at_sea" or "turned_away"


class Relative(TypedDict):
    id: int
    alive: bool | None  # on land or at sea; None for the parents of one who is not


class Voyage(TypedDict):
    origin: int
    to: int
    progress: float
    landing: int


class Followed(TypedDict):
    id: int
    # "absent" is not yet born, dead before it was followed, or on an island that is not loaded.
    state: Literal["land", "sea", "dead", "absent"]
    # As Simulation.creature gives it, but embryos have only ids, and biochem lacks what it learned,
    # its susceptibility and all genes but its lobes. At sea it has no x and y.
    creature: dict[str, Any] | None
    senses: dict[str, Any] | None  # what is around it on land, by name
    voyage: Voyage | None
    death: Happening | None
    mother: Relative | None
    father: Relative | None
    young: list[Relative]  # all that are alive, and all that were born while it was followed
    diary: list[Happening]  # the latest, oldest first


class Chart(TypedDict):
    """Of all loaded islands at this tick. The page keeps their history."""

    population: list[int]  # by species
    energy: list[float | None]  # the mean, by species
    value: list[float | None]  # the mean of what is coloured by, by species, if that is on a scale
    plants: list[int]  # by plant
    at_sea: int
    sea_level: float | None


class Frame(TypedDict):
    tick: int
    first: int
    last: int
    running: bool  # `last` is still rising
    ended: bool  # this step has stopped at the last tick of a run; another will go on
    beyond: bool  # it is past that tick, where a resume would take the run
    edition: int
    seeking: Seeking | None
    pokes: list[dict[str, Any]]  # each with its "at"; with any, it has left the recorded run
    exact_until: int | None  # for an island alone: after this tick it lacks its immigrants
    notes: list[str]  # warnings since the last frame, to be shown
    islands: list[int]
    colour: str
    span: list[float] | None  # of `value`, if that is on a scale
    chart: Chart
    followed: Followed | None


class Ground(TypedDict):
    """The request has "islands" too, as a FrameRequest does."""

    islands: list[int]


class Settings(TypedDict):
    settings: dict[str, Any]  # each key that a poke can set, with its value in the config


class ClipRequest(TypedDict, total=False):
    """A clip from the present tick, which stays as it is."""

    type: Literal["clip"]
    format: Literal["gif", "mp4"]
    ticks: int
    every: int  # ticks a picture
    island: int | None  # by default all
    window: list[int]  # within that island: x, y, width and height
    follow: int | None  # keeps this creature in the middle, in a window of that size
    colour: str


class Clip(TypedDict):
    name: str
    media_type: str


def encode(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]] | None = None) -> bytes:
    flat = {
        name: np.ascontiguousarray(values, values.dtype.newbyteorder("<")).reshape(-1)
        for name, values in (arrays or {}).items()
    }
    # The offsets depend on the JSON's length, so it gets room for the longest that they can be.
    body = _json(header)[:-1] + (b"," if header else b"") + b'"arrays":'
    start = _padded(4 + len(body) + 3 + sum(len(name) + 80 for name in flat))
    listed, parts, offset = {}, list[Any](), start
    for name, values in flat.items():
        listed[name] = {"type": values.dtype.name, "offset": offset, "count": values.size}
        parts += [values.data, bytes(-values.nbytes % 8)]
        offset += _padded(values.nbytes)
    text = (body + _json(listed) + b"}").ljust(start - 4)
    return b"".join([struct.pack("<I", len(text)), text, *parts])


def decode(message: bytes) -> tuple[dict[str, Any], Arrays]:
    (length,) = struct.unpack_from("<I", message)
    header = json.loads(message[4 : 4 + length])
    return header, {
        name: np.frombuffer(
            message, np.dtype(at["type"]).newbyteorder("<"), at["count"], at["offset"]
        )
        for name, at in header.pop("arrays").items()
    }


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


def _padded(size: int) -> int:
    return size + -size % 8
