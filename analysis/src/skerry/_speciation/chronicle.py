"""The record of species from snapshot to snapshot, without splits and fusions that do not last."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skerry._speciation import identity, residence
from skerry._speciation.cohort import Cohort
from skerry._speciation.groups import NONE, Rows

STRAY = 0

_COLUMNS = {"parent": "Int64", "origin": "int64", "island": "object", "last": "int64"}
_COLUMNS |= {"fate": "object", "into": "Int64"}


@dataclass(frozen=True)
class _Moment:
    cohort: Cohort
    members: Rows  # each creature's place among the numbers, or NONE
    numbers: Rows


class Chronicle:
    """A split or a fusion must last for more than `brief` snapshots."""

    def __init__(self, threshold: float, smallest: int, brief: int) -> None:
        self._threshold, self._smallest, self._brief = threshold, smallest, brief
        self._records: dict[int, dict[str, Any]] = {}
        self._numbers: dict[int, Rows] = {}
        self._cells: list[pd.DataFrame] = []
        self._before: _Moment | None = None
        # The last that was seen of each that has lately fused.
        self._fused: dict[int, _Moment] = {}

    def add(self, now: Cohort) -> None:
        terms = (now, self._threshold, self._smallest)
        if before := self._before:
            step = identity.succeed(before.cohort, before.members, before.numbers, *terms)
        else:
            step = identity.first_species(*terms)
        earlier = np.append(before.numbers, STRAY) if before else np.array([STRAY])
        numbers = earlier[step.was]
        self._revive(now, step.members, numbers)
        self._begin(now, step.members, numbers, earlier[step.parents])
        for number in numbers:
            self._records[number] |= {"last": now.tick, "fate": "living", "into": None}
        if before:
            self._end(before, numbers, np.append(numbers, STRAY)[step.into])
        own = np.append(numbers, STRAY)[step.members]
        self._numbers[now.tick] = own.astype(np.min_scalar_type(len(self._records)))
        cells = residence.census(now, np.where(own == STRAY, NONE, own), self._smallest)
        self._cells.append(cells.assign(tick=now.tick))
        self._before = _Moment(now, step.members, numbers)
        recent = list(self._numbers)[-self._brief - 1 :]
        self._fused = {n: last for n, last in self._fused.items() if last.cohort.tick in recent}

    def _revive(self, now: Cohort, members: Rows, numbers: Rows) -> None:
        """Gives its old number to a group that parts again from what it fused with."""
        for number, last in list(self._fused.items()):
            if (numbers == STRAY).any():
                sources = identity.sources(last.cohort, last.members, now, members)
                fits = (numbers == STRAY) & (np.append(last.numbers, STRAY)[sources] == number)
                if fits.any():
                    numbers[fits.argmax()] = number
                    del self._fused[number]

    def _begin(self, now: Cohort, members: Rows, numbers: Rows, parents: Rows) -> None:
        sizes = np.bincount(members[members != NONE])
        for new in sorted(np.flatnonzero(numbers == STRAY), key=lambda one: -sizes[one]):
            numbers[new] = number = len(self._records) + 1
            self._records[number] = {
                "parent": parents[new] or None,
                "origin": now.tick,
                "island": now.island_names[np.bincount(now.islands[members == new]).argmax()],
            }

    def _end(self, before: _Moment, living: Rows, successors: Rows) -> None:
        for number, into in zip(before.numbers, successors, strict=True):
            if number not in living:
                self._records[number] |= {
                    "fate": "fused" if into else "extinct",
                    "into": into or None,
                }
                if into:
                    self._fused[number] = before

    def finish(self) -> tuple[pd.DataFrame, pd.DataFrame, dict[int, Rows]]:
        """The table of species, the census of every tick, and each creature's number by tick."""
        table = pd.DataFrame(list(self._records.values()), list(self._records), list(_COLUMNS))
        cells = pd.concat(self._cells)
        hosts = self._hosts(cells)
        kept = hosts == np.arange(len(hosts))
        new = (np.cumsum(kept) - 1)[hosts]
        table = table[kept[1:]].astype(_COLUMNS)
        for column in ("parent", "into"):
            table[column] = table[column].map(pd.Series(new)).astype("Int64")
        table.index = pd.RangeIndex(1, len(table) + 1, name="biospecies")
        joined = cells.assign(group=new[cells["group"]]).groupby(["tick", "group", "island"])
        cells = joined.agg({"creatures": "sum", "resident": "any"}).reset_index()
        numbers = {tick: new[own].astype(own.dtype) for tick, own in self._numbers.items()}
        return table, cells, numbers

    def _hosts(self, cells: pd.DataFrame) -> Rows:
        """What each number is counted as: itself or, if it split off and soon fused, its host."""
        seen = {number: set(ticks) for number, ticks in cells.groupby("group")["tick"]}
        hosts = np.arange(len(self._records) + 1)
        # From the last to end, so that a host's own host is known.
        for number, record in sorted(self._records.items(), key=lambda item: -item[1]["last"]):
            into = record["into"]
            is_brief_split = record["parent"] and len(seen[number]) <= self._brief
            if into and is_brief_split and seen[number] <= seen[into]:
                hosts[number] = hosts[into]
        return hosts
