"""Biospecies through time: their origins, their ends and their islands."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from skerry._arguments import whole
from skerry._one import One, only_one, only_run
from skerry._speciation.cohort import Cohort, read_cohort
from skerry._speciation.groups import NONE, Rows
from skerry._speciation.identity import Succession, first_species, succeed
from skerry.biospecies import (
    SMALLEST,
    STRAY,
    THRESHOLD,
    Biospecies,
    checked_threshold,
    sexual_species,
)
from skerry.errors import NotRecordedError
from skerry.run import Run


class Speciation:
    """The biospecies of one configured `species` at all its `ticks`, numbered as they arose.

    `table` has a row for each: its `parent`, the tick of its `origin` and its commonest `island`
    then, its `last` tick, its `fate` (living, extinct or fused), and what it fused `into`.
    `populations` is as in `Biospecies`, with a `tick`. `stats` has the `count` at each tick, and
    each island's `richness` and `endemics`.
    """

    def __init__(self, run: Run, species: str, threshold: float, smallest: int) -> None:
        self.species, self.threshold, self.smallest = species, threshold, smallest
        self._run = run
        self._records: list[dict[str, Any]] = []
        self._numbers: dict[int, Rows] = {}
        self._present: Cohort | None = None

    def _follow(self, cohorts: Iterator[Cohort]) -> None:
        before, members, numbers = None, np.zeros(0, np.intp), np.zeros(0, np.intp)
        populations, islands, counts = {}, [], []
        for now in cohorts:
            if before is None:
                step = first_species(now, self.threshold, self.smallest)
            else:
                step = succeed(before, members, numbers, now, self.threshold, self.smallest)
            before, members, numbers = now, step.members, self._record(now, step, numbers)
            own = np.append(numbers, STRAY)[members]
            self._numbers[now.tick] = own.astype(np.min_scalar_type(len(self._records)))
            found = Biospecies(self._run, now, own, self.threshold, self.smallest)
            populations[now.tick] = found.populations
            islands.append(xr.Dataset.from_dataframe(found.islands.astype(np.int32)))
            counts.append(found.count)
        self._present = before
        self.ticks = list(populations)
        self.table = _as_table(self._records)
        joined = pd.concat(populations, names=["tick", None])
        self.populations = joined.reset_index("tick").reset_index(drop=True)
        self.stats = xr.concat(islands, pd.Index(self.ticks, name="tick"))
        self.stats["count"] = ("tick", counts)
        for name, words in _LONG_NAMES.items():
            self.stats[name].attrs = {"long_name": words, "units": "1"}

    def _record(self, now: Cohort, step: Succession, earlier: Rows) -> Rows:
        """Writes down what began and what ended, and gives each present one its number."""
        earlier = np.append(earlier, STRAY)
        numbers = earlier[step.was]
        sizes = np.bincount(step.members[step.members != NONE])
        for new in sorted(np.flatnonzero(step.was == NONE), key=lambda one: -sizes[one]):
            island = now.island_names[np.bincount(now.islands[step.members == new]).argmax()]
            parent = earlier[step.parents[new]] or None
            self._records.append({"parent": parent, "origin": now.tick, "island": island})
            numbers[new] = len(self._records)
        for number in numbers:
            self._records[number - 1] |= {"last": now.tick, "fate": "living"}
        for number, into in zip(earlier[:-1], step.into, strict=True):
            if number not in numbers:
                end = {"fate": "fused", "into": numbers[into]} if into != NONE else {}
                self._records[number - 1] |= end or {"fate": "extinct"}
        return numbers

    def at(self, tick: int | None = None) -> Biospecies:
        """Those at one of the `ticks`, by default the last, with the same numbers."""
        cohort = self._present
        if cohort is None or tick not in (None, cohort.tick):
            cohort = read_cohort(self._run, self.species, tick)
        numbers = self._numbers.get(cohort.tick)
        if numbers is None or len(numbers) != len(cohort.ids):
            raise NotRecordedError("the run has changed since it was followed; follow it again")
        return Biospecies(self._run, cohort, numbers.astype(np.intp), self.threshold, self.smallest)

    def newick(self) -> str:
        """The tree, with lengths in ticks. Each tip is `B` and a number, and ends at its `last`.

        Those with no parent meet at a root at the first tick.
        """
        rows = self.table.to_dict("index")
        # Each line as text, and the tick of its earliest fork so far. Later ones are done first.
        lines = {number: (f"B{number}", row["last"]) for number, row in rows.items()}
        roots = []
        for number, row in reversed(rows.items()):
            text, tick = lines[number]
            if pd.isna(parent := row["parent"]):
                roots.append(f"{text}:{tick - self.ticks[0]}")
                continue
            elder, elder_tick = lines[parent]
            fork = min(row["origin"], elder_tick)
            lines[parent] = (f"({elder}:{elder_tick - fork},{text}:{tick - fork})", fork)
        return f"({','.join(reversed(roots))});"

    def __repr__(self) -> str:
        span = f"from tick {self.ticks[0]:,} to {self.ticks[-1]:,}"
        return f"{len(self.table)} biospecies of {self.species} {span}\n{self.table}"


_LONG_NAMES = {
    "count": "biospecies",
    "richness": "resident biospecies",
    "endemics": "endemic biospecies",
}


def follow_biospecies(
    run: One, species: str | None = None, threshold: float = THRESHOLD, smallest: int = SMALLEST
) -> Speciation:
    """Finds the biospecies in every snapshot, and in a simulation as it is, and links them."""
    threshold, smallest = checked_threshold(threshold), whole(smallest, "smallest")
    name, saved = sexual_species(only_one(run), species), only_run(run)
    saved._snapshot(None)
    history = Speciation(saved, name, threshold, smallest)
    history._follow(_cohorts(run, saved, name))
    return history


def _cohorts(run: One, saved: Run, name: str) -> Iterator[Cohort]:
    ticks = list(saved.snapshots)
    yield from (read_cohort(saved, name, tick) for tick in ticks)
    if not isinstance(run, Run) and run.tick > ticks[-1]:
        yield read_cohort(run, name, None)


def _as_table(records: list[dict[str, Any]]) -> pd.DataFrame:
    types = {"parent": "Int64", "origin": "int64", "island": "object", "last": "int64"}
    types |= {"fate": "object", "into": "Int64"}
    numbers = pd.RangeIndex(1, len(records) + 1, name="biospecies")
    return pd.DataFrame(records, numbers, list(types)).astype(types)
