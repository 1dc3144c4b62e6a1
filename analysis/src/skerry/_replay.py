"""A simulation that keeps no records, with the calls of skerry/replay.h and descent.h."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from skerry import _arguments, _library
from skerry._handle import Handle, Table

NOBODY = -1
LATEST = -1


class Replay:
    def __init__(self, handle: Handle) -> None:
        self.handle, self._engine = handle, handle.engine

    @classmethod
    def open(
        cls,
        source: _library.Options | bytes | Handle,
        tick: int = LATEST,
        island: str | int | None = None,
        notes: list[str] | None = None,
        *,
        empty: bool = False,
    ) -> Replay:
        """At the latest state of a config, a run or a simulation that is not after `tick`.

        Warnings go to `notes`, if that is given. An `empty` one has only the config.
        """
        options = _library.ReplayOptions(tick=tick, island=_island_text(island), empty=empty)
        handle = Handle()
        if isinstance(source, Handle):
            source.replay_to(handle, options)
            return cls(handle)
        if isinstance(source, bytes):
            options.run = source
        else:
            options.config = ctypes.pointer(source)
        handle.start(handle.engine.sk_replay_open, options, notes=notes)
        return cls(handle)

    def copy(self) -> Replay:
        return Replay.open(self.handle)

    def close(self) -> None:
        self.handle.close()

    @property
    def tick(self) -> int:
        return self.handle.number(self._engine.sk_simulation_tick)

    @property
    def population(self) -> int:
        return self.handle.number(self._engine.sk_simulation_population)

    @property
    def exact_until(self) -> int | None:
        tick = self.handle.number(self._engine.sk_replay_exact_until)
        return None if tick < 0 else tick

    @property
    def config(self) -> dict[str, Any]:
        return self.handle.json(self._engine.sk_simulation_config)

    def step(self, ticks: int, seconds: float = 0) -> None:
        """It stops short after about that long, unless that is 0."""
        self.handle.step(ticks, seconds)

    def map(self) -> Table:
        return self.handle.table(self._engine.sk_replay_map)

    def scene(
        self,
        islands: Sequence[int] = (),
        column: str | None = None,
        label: int = -1,
        *,
        cells: bool = False,
        relief: bool = False,
    ) -> dict[str, NDArray[Any]]:
        numbers = (ctypes.c_int32 * len(islands))(*islands)
        name = column.encode() if column else None
        options = _library.SceneOptions(numbers, len(islands), name, label, cells, relief)
        table = self.handle.table(self._engine.sk_replay_scene, options)
        return {name: array.values for name, array in table.arrays.items()}

    def follow(self, id: int) -> dict[str, Any]:
        return self.handle.json(self._engine.sk_replay_follow, id)

    def keep_pedigree(self, species: str) -> None:
        name = _arguments.text(species, "the species")
        self.handle.call(self._engine.sk_replay_keep_pedigree, name)

    def line(self, id: int) -> Table:
        return self.handle.table(self._engine.sk_replay_line, id)

    def ancestors(self, tick: int) -> Table:
        return self.handle.table(self._engine.sk_replay_ancestors, tick)

    def genomes(self, ids: Sequence[int]) -> dict[str, Any]:
        numbers = (ctypes.c_int64 * len(ids))(*ids)
        return self.handle.json(self._engine.sk_replay_genomes, numbers, len(ids))

    def knockouts(self, species: str, id: int, options: dict[str, int]) -> dict[str, Any]:
        given = _library.KnockoutOptions(_arguments.text(species, "the species"), id, **options)
        return self.handle.json(self._engine.sk_replay_knockouts, given)

    def branch(self, other: Replay) -> None:
        """No other thread may have `other`, since its lock is not taken."""
        self.handle.call(self._engine.sk_replay_branch, other.handle._open())


def _island_text(island: str | int | None) -> bytes | None:
    if island is None:
        return None
    name = island if isinstance(island, str) else str(_arguments.whole(island, "the island"))
    return _arguments.text(name, "the island")
