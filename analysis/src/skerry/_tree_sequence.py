"""A run's genealogy as a tree sequence. The engine finds the edges, and tskit holds them."""

from __future__ import annotations

import ctypes
import importlib
import json
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

import skerry
from skerry import _arguments, _library, lineage
from skerry._files import PathLike, replacing
from skerry._handle import Handle
from skerry._one import One, only_run
from skerry._select import one_species
from skerry.creatures import GENERATIONAL_KINDS
from skerry.errors import NotRecordedError, SkerryError
from skerry.run import Run, _pick, _tick_of

if TYPE_CHECKING:
    import tskit

Arrays = dict[str, NDArray[Any]]
Parents = Sequence[Run | PathLike] | Run | PathLike

# An individual's metadata: each field's format, for both `struct` and NumPy, and its meaning.
_INDIVIDUAL = {
    "id": ("q", "Its id in the run."),
    "mother": ("q", "Her id; -1 for none."),
    "father": ("q", "His id; -1 for none."),
    "tick": ("i", "When it entered the world."),
    "birth_island": ("i", "The population where it did."),
    "origin": ("B", "0 born; 1 introduced; 3 taken over from a parent run, at that tick."),
}


def trees(
    run: One,
    path: PathLike,
    species: str | None = None,
    tick: int | None = None,
    *,
    parents: Parents = (),
) -> Path:
    """Writes `tree_sequence` of the same arguments, as a file that `tskit.load` opens."""
    sequence = tree_sequence(run, species, tick, parents=parents)
    with replacing(path) as partial, partial.open("wb") as file:
        sequence.dump(file)
    return Path(path)


def tree_sequence(
    run: One, species: str | None = None, tick: int | None = None, *, parents: Parents = ()
) -> tskit.TreeSequence:
    """The genealogy of those on land at a checkpoint or snapshot, by default the newest.

    The run needs `output.trees`, and the species `chromosomes`. It goes back to the founders, or to
    the start of a branch. To go on from there, `parents` gives the run that it branched from, then
    that one's parent, and so on.
    """
    run = only_run(run)
    name = str(one_species(run, species)["species"].item())
    if not run.config["output"].get("trees"):
        raise NotRecordedError("the run did not log its breakpoints; output.trees asks for them")
    if not run.config["species"][name].get("chromosomes"):
        raise NotRecordedError(f"{name} has no `chromosomes`, so it has no tree sequence")
    tick = _sample_tick(run, tick)
    library = _import_tskit()
    arrays, samples = _trace(run, name, tick, parents)
    if samples == 0:
        raise NotRecordedError(f"no {name} is alive at tick {tick}, so there is no tree sequence")

    tables: tskit.TableCollection = library.TableCollection(arrays["length"].sum(dtype=np.int64))
    _describe(tables, run, name, tick, arrays)
    _add_populations(tables, run.islands.index.tolist())
    _add_individuals(tables, arrays)
    tables.nodes.set_columns(
        flags=(np.arange(2 * len(arrays["id"])) < 2 * samples).astype(np.uint32),
        time=arrays["time"].repeat(2),
        population=arrays["island"].repeat(2),
        individual=np.arange(len(arrays["id"]), dtype=np.int32).repeat(2),
    )
    edges = {column: arrays.pop(column) for column in ("left", "right", "parent", "child")}
    tables.edges.set_columns(**edges)
    del arrays, edges
    return tables.tree_sequence()


def _import_tskit() -> ModuleType:
    try:
        return importlib.import_module("tskit")
    except ModuleNotFoundError as error:
        raise SkerryError(
            'a tree sequence needs the package\'s extra, "trees". To add it, run: '
            "pip install tskit msprime"
        ) from error


def _sample_tick(run: Run, tick: int | None) -> int:
    """A snapshot may be ahead of the log. A checkpoint never is, unless some of the log is lost."""
    logged = max((last for _, last in lineage.spans(run.folder).values()), default=-1)
    covered = {at: file for at, file in run.snapshots.items() if at <= logged}
    wanted = None if tick is None else _arguments.whole(tick, "the tick")
    what = "checkpoint or snapshot within the lineage log"
    return _tick_of(_pick(covered | run.checkpoints, wanted, what))


def _trace(run: Run, species: str, tick: int, parents: Parents) -> tuple[Arrays, int]:
    """The arrays of sk_tree_sequence, and how many of their individuals are samples."""
    listed = [parents] if isinstance(parents, Run | str | os.PathLike) else parents
    folders = [
        _arguments.path(parent.folder if isinstance(parent, Run) else parent, "a parent")
        for parent in listed
    ]
    options = _library.TreeOptions(
        run=os.fsencode(run.folder),
        species=_arguments.text(species, "the species"),
        tick=tick,
        parents=(ctypes.c_char_p * len(folders))(*folders),
        parent_count=len(folders),
    )
    table = Handle().tree_sequence(options)
    return {name: array.values for name, array in table.arrays.items()}, table.attrs["samples"]


def _describe(
    tables: tskit.TableCollection, run: Run, species: str, tick: int, arrays: Arrays
) -> None:
    by_generations = run.config["species"][species]["kind"] in GENERATIONAL_KINDS
    tables.time_units = "generations" if by_generations else "ticks"
    tables.metadata_schema = _import_tskit().MetadataSchema.permissive_json()
    lengths, morgans = arrays["length"].tolist(), arrays["morgans"].tolist()
    ends = np.cumsum(lengths, dtype=np.int64).tolist()
    chromosomes = [
        {"start": end - length, "end": end, "morgans": map_length}
        for end, length, map_length in zip(ends, lengths, morgans, strict=True)
    ]
    tables.metadata = {
        "species": species,
        "tick": tick,
        "chromosomes": chromosomes,
        "recombination_map": _rate_map(chromosomes),
    }
    record = {
        "schema_version": "1.0.0",
        "software": {"name": "skerry", "version": skerry.__version__},
        "parameters": {"command": "export trees", "species": species, "tick": tick},
        "environment": {
            key: run.stats.attrs[key] for key in ("skerry_version", "skerry_commit", "compiler")
        },
    }
    tables.provenances.add_row(json.dumps(record | {"config": run.config}))


def _rate_map(chromosomes: list[dict[str, Any]]) -> dict[str, list[float]]:
    """For msprime.RateMap, in which a rate over one base is that of a break just before it.

    At a rate of log 2 there, msprime parts two chromosomes half of the time.
    """
    position, rate = [], []
    for chromosome in chromosomes:
        start, end = chromosome["start"], chromosome["end"]
        if start > 0:
            position.append(start)
            rate.append(math.log(2))
        if (rest := start + (start > 0)) < end:
            position.append(rest)
            rate.append(chromosome["morgans"] / (end - start))
    return {"position": [*position, chromosomes[-1]["end"]], "rate": rate}


def _add_populations(tables: tskit.TableCollection, islands: list[str]) -> None:
    """msprime takes only a Python identifier for a name, so `description` has the island's own."""
    names = [re.sub(r"\W", "_", island) for island in islands]
    names = [name if name.isidentifier() else f"island_{name}" for name in names]
    if len(set(names)) < len(names) or not all(name.isidentifier() for name in names):
        names = [f"island_{number}" for number in range(len(names))]
    tables.populations.metadata_schema = _import_tskit().MetadataSchema.permissive_json()
    for name, island in zip(names, islands, strict=True):
        tables.populations.add_row(metadata={"name": name, "description": island})


def _add_individuals(tables: tskit.TableCollection, arrays: Arrays) -> None:
    properties = {
        name: {"type": "integer", "binaryFormat": form, "index": index, "description": meaning}
        for index, (name, (form, meaning)) in enumerate(_INDIVIDUAL.items())
    }
    schema = {"codec": "struct", "type": "object", "properties": properties}
    layout = np.dtype([(name, f"<{form}") for name, (form, _) in _INDIVIDUAL.items()])
    packed = np.empty(len(arrays["id"]), layout)
    for name in _INDIVIDUAL:
        packed[name] = arrays[name]
    ends = np.arange(len(packed) + 1, dtype=np.uint64)
    parents = np.column_stack([arrays["mother"], arrays["father"]]).ravel()
    tables.individuals.set_columns(
        flags=np.zeros(len(packed), np.uint32),
        parents=lineage.Finder(arrays["id"]).latest(parents).astype(np.int32),
        parents_offset=2 * ends,
        metadata=packed.view(np.int8),
        metadata_offset=layout.itemsize * ends,
    )
    tables.individuals.metadata_schema = _import_tskit().MetadataSchema(schema)
