"""The line of descent of a survivor, with each ancestor's genome, recovered by replay."""

from __future__ import annotations

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skerry import _edits, snapshots
from skerry._differences import Difference, as_text, differences
from skerry._files import PathLike, replacing
from skerry._handle import Table
from skerry._history import History, Parents, Rerun
from skerry._one import One
from skerry._select import one_species
from skerry.creatures import named, trait_column
from skerry.errors import SkerryError
from skerry.lineage import NOBODY, ORIGINS

Creature = dict[str, Any]

_ORIGINS = [*ORIGINS, "taken_over"]
# A meiosis's seed is new in every gamete, and no mutation.
_NOT_INHERITED = ("species", "id", "mother", "father", "generation", "meioses")
_COUNTS = ("genome_changes", "trait_changes", "gene_changes")
_ANCESTORS_AT_ONCE = 128


@dataclass(frozen=True)
class LineOfDescent:
    """One survivor at `tick`, and its ancestors.

    `ancestors` has a row for each, by `step`, from the oldest to the survivor itself.
    """

    ancestors: pd.DataFrame = field(repr=False)
    tick: int
    species: str
    _packed: list[bytes] = field(repr=False)

    def __len__(self) -> int:
        return len(self._packed)

    def creature(self, step: int = -1) -> Creature:
        """What an ancestor could pass on, in the form of `Simulation.creature`."""
        return dict(json.loads(zlib.decompress(self._packed[self._step(step)])))

    def changes(self, steps: int | Iterable[int] | None = None) -> pd.DataFrame:
        """A row for each way in which an ancestor differs from the one before it."""
        ticks, rows = self.ancestors["tick"].tolist(), []
        for step in self._steps(steps):
            found = _inherited_changes(self.creature(step - 1), self.creature(step)) if step else []
            rows += [(step, ticks[step], _part(it), as_text(it.path), *it[1:]) for it in found]
        columns = ["step", "tick", "part", "path", "change", "before", "after"]
        table = pd.DataFrame(rows, columns=columns, dtype=object)
        return table.astype({"step": "int64", "tick": "int64"})

    def save(self, path: PathLike, steps: int | Iterable[int] | None = None) -> Path:
        """Writes ancestors one to a line, as a file of founders."""
        chosen = self._steps(steps)
        with replacing(path) as partial, partial.open("wb") as file:
            file.writelines(zlib.decompress(self._packed[step]) + b"\n" for step in chosen)
        return Path(path)

    def _step(self, step: object) -> int:
        count = len(self)
        if not isinstance(step, int | np.integer) or not -count <= step < count:
            raise SkerryError(f"the line has steps 0 to {count - 1}, not {step!r}")
        return int(step) % count

    def _steps(self, steps: int | Iterable[int] | None) -> list[int]:
        if steps is None:
            return list(range(len(self)))
        return [self._step(step) for step in (steps if isinstance(steps, Iterable) else [steps])]


def line_of_descent(
    run: One,
    id: int | pd.Series[Any] | None = None,
    species: str | None = None,
    tick: int | None = None,
    *,
    parents: Parents = (),
    progress: bool = True,
) -> LineOfDescent:
    """The ancestors of a creature that is alive at `tick`, by default the newest checkpoint's.

    Without an `id`, it is the survivor of the highest generation. The line goes through mothers,
    and through the donors of genomes that were replaced. The run is lived twice more, so it needs
    no lineage log. For a branch, `parents` gives the run that it branched from, and so on.
    """
    history = History(run, tick, parents)
    wanted = NOBODY if id is None else _edits.id_of(id)
    name = _species_of(history, wanted, species)
    history.warn_if_partial()
    with history.replays(progress) as (first, second):
        first.replay.keep_pedigree(name)
        replay = first.go_to(history.end)
        islands = snapshots.names(replay.map().attrs, "island")
        found = replay.line(wanted)
        first.close()
        rows, packed, before = [], [], None
        for row, creature in _ancestors(second, found):
            rows.append(row | _describe(creature, before, history.config))
            packed.append(zlib.compress(json.dumps(creature).encode(), 1))
            before = creature
    table = pd.DataFrame(rows).rename_axis("step")
    table["island"] = named(table["island"], islands)
    table["origin"] = named(table["origin"], _ORIGINS)
    return LineOfDescent(table, history.end, name, packed)


def _species_of(history: History, id: int, species: str | None) -> str:
    """A wrong id is refused before the replays, if there is a state to look in."""
    living = history.look_at_end([] if id == NOBODY else [id])
    if id != NOBODY and living == []:
        raise SkerryError(f"no creature with id {id} is alive at tick {history.end:,}")
    own = living[0]["creature"]["species"] if living else None
    name = str(one_species(history.run, own if species is None else species)["species"].item())
    if own not in (None, name):
        raise SkerryError(f"creature {id} is of the species {own}, not {name}")
    return name


def _ancestors(rerun: Rerun, line: Table) -> Iterator[tuple[dict[str, int], Creature]]:
    replay = rerun.replay
    if (oldest := line.attrs["start"]) != NOBODY:
        (found,) = replay.genomes([oldest])["living"]
        origin = _ORIGINS.index("taken_over" if "parent" in replay.config else "introduced")
        row = {"id": oldest, "tick": replay.tick, "island": found["island"], "origin": origin}
        yield row, found["creature"]
    entries = pd.DataFrame({name: array.values for name, array in line.arrays.items()})
    ticks, first = entries["tick"].to_numpy(), 0
    while first < len(ticks):
        until = int(ticks[min(first + _ANCESTORS_AT_ONCE, len(ticks)) - 1])
        end = int(np.searchsorted(ticks, until, "right"))
        batch = entries[first:end]
        replay.genomes(batch["id"].tolist())
        logged = rerun.go_to(until).genomes([])["logged"]
        rows = batch[["id", "tick", "island", "origin"]].to_dict("records")
        for step, creature in zip(rows, _matched(batch, logged), strict=True):
            yield {str(name): int(value) for name, value in step.items()}, creature
        first = end


def _matched(batch: pd.DataFrame, logged: list[dict[str, Any]]) -> list[Creature]:
    """A creature may be rewritten twice in a tick, and then passes on the later genome."""
    genomes = defaultdict(list)
    for entry in logged:
        genomes[entry["creature"]["id"], entry["tick"], entry["parent"]].append(entry["creature"])
    keys = list(zip(batch["id"], batch["tick"], batch["parent"], strict=True))
    if not all(key in genomes for key in keys):
        raise SkerryError("two replays of the run differ, so a plugin's code is not repeatable")
    return [genomes[key].pop() for key in reversed(keys)][::-1]


def _describe(
    creature: Creature, before: Creature | None, config: dict[str, Any]
) -> dict[str, Any]:
    father = NOBODY if creature["father"] is None else creature["father"]
    sorts = Counter(it.path[0] for it in _inherited_changes(before or creature, creature))
    counts = sorts.pop("genome", 0), sorts.pop("traits", 0), sorts.total()
    species = config["species"][creature["species"]]
    traits = {trait_column(species, name): value for name, value in creature["traits"].items()}
    row = {"species": creature["species"], "generation": creature["generation"], "father": father}
    row |= zip(_COUNTS, counts, strict=True)
    return row | {name: float(value) for name, value in traits.items()}


def _inherited_changes(before: Creature, after: Creature) -> Iterator[Difference]:
    old, new = ({k: v for k, v in it.items() if k not in _NOT_INHERITED} for it in (before, after))
    return differences(old, new)


def _part(difference: Difference) -> str:
    return ".".join(key for key in difference.path[:2] if isinstance(key, str))
