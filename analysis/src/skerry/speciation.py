"""Biospecies through time: their origins, their ends and their islands."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from skerry._arguments import whole
from skerry._one import One, only_one, only_run
from skerry._speciation import residence
from skerry._speciation.chronicle import Chronicle
from skerry._speciation.cohort import Cohort, read_cohort
from skerry.biospecies import SMALLEST, THRESHOLD, Biospecies, checked_threshold, sexual_species
from skerry.errors import NotRecordedError
from skerry.run import Run

_BRIEF = 30  # a split or a fusion must last for more than one in so many of the snapshots


class Speciation:
    """The biospecies of one configured `species` at all its `ticks`, numbered as they arose.

    `table` has a row for each: its `parent`, the tick of its `origin` and its commonest `island`
    then, its `last` tick, its `fate` (living, extinct or fused), and what it fused `into`.
    `populations` is as in `Biospecies`, with a `tick`. `stats` has the `count` at each tick, and
    each island's `richness` and `endemics`.
    """

    def __init__(
        self, run: Run, chronicle: Chronicle, last: Cohort, threshold: float, smallest: int
    ) -> None:
        self.species, self.threshold, self.smallest = last.species, threshold, smallest
        self._run, self._last = run, last
        self.table, cells, self._numbers = chronicle.finish()
        self.ticks = list(self._numbers)
        self.populations = residence.named(cells, last.island_names)
        self.stats = _stats(self.populations, self.ticks)

    def at(self, tick: int | None = None) -> Biospecies:
        """Those at one of the `ticks`, by default the last, with the same numbers."""
        cohort = self._last
        if tick not in (None, cohort.tick):
            cohort = read_cohort(self._run, self.species, tick)
        numbers = self._numbers.get(cohort.tick)
        if numbers is None or len(numbers) != len(cohort.ids):
            raise NotRecordedError("the run has changed since it was followed; follow it again")
        found = Biospecies(
            self._run, cohort, numbers.astype(np.intp), self.threshold, self.smallest
        )
        found._is_followed = True
        return found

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


def follow_biospecies(
    run: One, species: str | None = None, threshold: float = THRESHOLD, smallest: int = SMALLEST
) -> Speciation:
    """Finds the biospecies in every snapshot, and in a simulation as it is, and links them."""
    threshold, smallest = checked_threshold(threshold), whole(smallest, "smallest")
    name, saved = sexual_species(only_one(run), species), only_run(run)
    saved._snapshot(None)
    cohorts = [partial(read_cohort, saved, name, tick) for tick in saved.snapshots]
    if not isinstance(run, Run) and run.tick not in saved.snapshots:
        cohorts.append(partial(read_cohort, run, name, None))
    chronicle = Chronicle(threshold, smallest, len(cohorts) // _BRIEF)
    for read in cohorts:
        chronicle.add(last := read())
    return Speciation(saved, chronicle, last, threshold, smallest)


def _stats(populations: pd.DataFrame, ticks: list[int]) -> xr.Dataset:
    rows = populations.groupby("tick").indices
    cells = [populations.iloc[rows.get(tick, np.zeros(0, int))] for tick in ticks]
    islands = [xr.Dataset.from_dataframe(residence.by_island(own)) for own in cells]
    stats = xr.concat(islands, pd.Index(ticks, name="tick"))
    stats["count"] = ("tick", [own["biospecies"].nunique() for own in cells])
    for name, which in {"count": "", "richness": "resident ", "endemics": "endemic "}.items():
        stats[name].attrs = {"long_name": f"{which}biospecies", "units": "1"}
    return stats
