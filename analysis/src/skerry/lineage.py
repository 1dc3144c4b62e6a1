"""The lineage log, and the tree of those alive.

A node of the tree is a row of the log, not a creature: one whose genome was rewritten has a row
for each genome that it held, and the donor counts as that row's parent.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry import _hdf5
from skerry.creatures import named
from skerry.errors import NotRecordedError, SkerryError

ORIGINS = ["born", "introduced", "rewritten"]
NOBODY = -1

_COLUMNS = ("id", "mother", "father", "tick", "island", "species", "origin")
_INTRODUCED = ORIGINS.index("introduced")

Rows = dict[str, NDArray[Any]]
Places = NDArray[np.int64]


@dataclass(frozen=True)
class Phylogeny:
    """The maternal lines of one species' survivors at `tick`.

    `nodes` has a row for each survivor and each ancestor, parents first: `parent` (a row, or -1),
    `id`, `tick` and `island` of birth, `origin`, and `alive_on`, the island of a survivor.
    """

    nodes: pd.DataFrame = field(repr=False)
    tick: int
    species: str

    @property
    def survivors(self) -> pd.DataFrame:
        return self.nodes[self.nodes["alive_on"].notna()]

    def sample(self, count: int, seed: int = 0) -> Phylogeny:
        """The tree of at most `count` survivors, drawn at random."""
        alive = self.survivors.index.to_numpy()
        chosen = np.random.default_rng(seed).permutation(alive)[:count]
        parents = self.nodes["parent"].to_numpy()
        kept = _with_ancestors(chosen, parents)
        renumbered = np.append(np.cumsum(kept) - 1, NOBODY)
        nodes = self.nodes.assign(
            parent=renumbered[parents],
            alive_on=self.nodes["alive_on"].where(self.nodes.index.isin(chosen)),
        )
        return replace(self, nodes=nodes[kept].reset_index(drop=True))

    def branches(self) -> pd.DataFrame:
        """The tree with a tip at `tick` for each survivor, and without nodes that do not fork.

        It has `parent` (a row, or -1), `id`, `tick`, `island` and `tip`, parents first.
        """
        tips = self.survivors
        tips = tips.assign(parent=tips.index, tick=self.tick, island=tips["alive_on"], tip=True)
        table = pd.concat([self.nodes.assign(tip=False), tips], ignore_index=True)
        parents = table["parent"].to_numpy()
        children = np.bincount(parents[parents >= 0], minlength=len(table))
        kept = np.append((children != 1) | (parents == NOBODY), True)
        # Each round doubles the length of the unforked chains that are skipped.
        parents = np.append(parents, NOBODY)
        while not kept[parents].all():
            parents = np.where(kept[parents], parents, parents[parents])
        renumbered = np.append(np.cumsum(kept[:-1]) - 1, NOBODY)
        table = table.assign(parent=renumbered[parents[:-1]])[kept[:-1]]
        return table[["parent", "id", "tick", "island", "tip"]].reset_index(drop=True)


def only_tree(tree: object) -> Phylogeny:
    if not isinstance(tree, Phylogeny):
        raise SkerryError(f"this needs a tree, from run.phylogeny(), not {type(tree).__name__}")
    return tree


def children_of(parents: NDArray[Any]) -> list[list[int]]:
    """Each node's children. The roots come last, so that they are found at -1."""
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for node, parent in enumerate(parents.tolist()):
        children[parent].append(node)
    return children


def spans(folder: Path) -> dict[Path, tuple[int, int]]:
    """The first and last tick of each of the log's files, oldest first."""
    digits = "[0-9]" * 10
    files = sorted((folder / "lineage").glob(f"ticks-{digits}-{digits}.h5"))
    return {file: (int(file.stem.split("-")[1]), int(file.stem.split("-")[2])) for file in files}


def segments(folder: Path) -> dict[int, Path]:
    """The log's files by their last tick, oldest first."""
    if not (found := spans(folder)):
        raise NotRecordedError("the run has no lineage log; output.lineage asks for one")
    for (_, last), (first, _) in pairwise(found.values()):
        if first != last + 1:
            raise SkerryError(f"the lineage log of {folder} is broken after tick {last}")
    return {last: file for file, (_, last) in found.items()}


def length(folder: Path) -> int:
    """The number of rows in the log."""
    rows = 0
    for path in segments(folder).values():
        with _hdf5.opened(path) as file:
            rows += len(file["id"])
    return rows


def read_segment(path: Path, species: str | None, columns: tuple[str, ...] = _COLUMNS) -> Rows:
    """One species' rows, or all, in order of time."""
    with _hdf5.opened(path) as file:
        order = np.argsort(file["tick"][()], kind="stable")
        if species is not None:
            order = order[file["species"][()][order] == _hdf5.names(file, "species").index(species)]
        return {name: file[name][()][order] for name in columns}


def joined(parts: list[Rows]) -> Rows:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def read_log(folder: Path) -> pd.DataFrame:
    files = list(segments(folder).values())
    rows = joined([read_segment(file, None) for file in files])
    with _hdf5.opened(files[0]) as file:
        names = {what: _hdf5.names(file, what) for what in ("island", "species")}
    labelled = {name: named(rows[name], by) for name, by in (names | {"origin": ORIGINS}).items()}
    return pd.DataFrame(rows | labelled, copy=False)


class Finder:
    """Finds the row that held a creature's genome at some moment."""

    def __init__(self, ids: Places) -> None:
        self.order = np.argsort(ids, kind="stable")
        self.ids = ids[self.order]

    def latest(self, ids: Places, before: Places | None = None) -> Places:
        """For each id its last row, or its last before a given row; -1 if there is none."""
        if len(self.ids) == 0:
            return np.full(len(ids), NOBODY)
        place = np.searchsorted(self.ids, ids, "right") - 1
        pending = np.arange(len(ids) if before is not None else 0)
        while before is not None and len(pending):
            at = place[pending]
            late = (at >= 0) & (self.ids[at] == ids[pending]) & (self.order[at] >= before[pending])
            pending = pending[late]
            place[pending] -= 1
        return np.where((place >= 0) & (self.ids[place] == ids), self.order[place], NOBODY)

    def parents(self, rows: Rows) -> Places:
        return self.latest(_mothers(rows), np.arange(len(rows["id"])))


def _mothers(rows: Rows) -> Places:
    return np.where(rows["origin"] == _INTRODUCED, NOBODY, rows["mother"])


def _with_ancestors(start: Places, parents: Places) -> NDArray[np.bool_]:
    kept = np.zeros(len(parents) + 1, bool)
    kept[NOBODY] = True
    while len(start := np.unique(start[~kept[start]])):
        kept[start] = True
        start = parents[start]
    return kept[:-1]


def _ancestors_within(rows: Rows, wanted: Places) -> tuple[Rows, Places]:
    """The rows of the wanted and of their ancestors, and who must be sought earlier."""
    finder = Finder(rows["id"])
    found, parents = finder.latest(wanted), finder.parents(rows)
    kept = _with_ancestors(found, parents)
    earlier = np.union1d(wanted[found == NOBODY], _mothers(rows)[kept & (parents == NOBODY)])
    return {name: column[kept] for name, column in rows.items()}, earlier[earlier != NOBODY]


def trace(folder: Path, alive: pd.Series[Any], tick: int, species: str) -> Phylogeny:
    """Follows creatures back, given each one's island by id, holding one segment at a time."""
    files = list(segments(folder).values())
    with _hdf5.opened(files[0]) as file:
        islands, start = _hdf5.names(file, "island"), _hdf5.attribute(file, "first_tick")
    ids = alive.index.to_numpy(np.int64)
    wanted, parts = ids, []
    for path in reversed(files):
        rows = read_segment(path, species, ("id", "mother", "tick", "island", "origin"))
        end = np.searchsorted(rows["tick"], tick, "right")
        kept, wanted = _ancestors_within({k: column[:end] for k, column in rows.items()}, wanted)
        parts.append(kept)
    parts.append(_taken_over(wanted, start - 1, len(islands)))
    rows = joined(parts[::-1])
    finder = Finder(rows["id"])
    alive_on = np.full(len(rows["id"]), NOBODY)
    alive_on[finder.latest(ids)] = alive.to_numpy()
    nodes = {"parent": finder.parents(rows), "id": rows["id"], "tick": rows["tick"]}
    labels = {"island": named(rows["island"], islands), "origin": named(rows["origin"], ORIGINS)}
    labels["alive_on"] = named(alive_on, islands)
    return Phylogeny(pd.DataFrame(nodes | labels), tick, species)


def _taken_over(ids: Places, tick: int, island_count: int) -> Rows:
    """Rows for those that a branch got from its parent run. An id tells its island of birth."""
    same = {"mother": NOBODY, "tick": tick, "origin": _INTRODUCED}
    rows = {name: np.full(len(ids), value, np.int32) for name, value in same.items()}
    return rows | {"id": ids, "island": (ids % island_count).astype(np.int32)}
