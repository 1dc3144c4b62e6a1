"""One configured species at one tick, with all that decides who breeds with whom."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry import _hdf5, _library, snapshots
from skerry._one import One
from skerry._speciation.groups import Cross, Forest, Numbers, Rows, grow_forest
from skerry.run import Run


class Cohort:
    """Its creatures are in the order of a hash of their ids, so the first are a fair sample."""

    def __init__(
        self, arrays: snapshots.Named, attrs: snapshots.Named, name: str, config: Mapping[str, Any]
    ) -> None:
        table = snapshots.creature_table(arrays, attrs)
        rows = np.flatnonzero(table["species"] == name)
        rows = rows[np.argsort(pd.util.hash_array(table.index.to_numpy()[rows]))]
        self.table = table = table.iloc[rows]
        self.tick, self.species = int(attrs["tick"]), name
        self.ids = table.index
        self.island_names = snapshots.names(attrs, "island")
        self.islands: Rows = np.asarray(table["island"].cat.codes, np.intp)
        self.generations = table["generation"].to_numpy()
        taxa = table["taxon"].to_numpy() if "taxon" in table else np.zeros(len(table))
        self.taxa: Rows = np.maximum(taxa, 0).astype(np.intp)
        self.traits = [one for one in snapshots.names(attrs, "trait") if table[one].notna().any()]
        self.markers: NDArray[np.uint8] = np.zeros((len(rows), 0), np.uint8)
        mating = config["species"][name].get("mating") or {}
        self._cue = self._column(mating.get("trait") or 0)
        self._choosiness = np.maximum(self._column(mating.get("choosiness", 0)), 0)

    def _column(self, given: str | float) -> Numbers:
        if isinstance(given, str):
            return self.table[given].to_numpy(np.float64)
        return np.full(len(self.table), float(given))

    def mating(self, rows: Rows, other: Cohort, others: Rows) -> Numbers:
        """The chance that each pair would mate: the mean of the two ways round."""
        gaps = self._cue[rows, None] - other._cue[others]
        hers = np.exp(-((self._choosiness[rows, None] * gaps) ** 2) / 2)
        his = np.exp(-((other._choosiness[others] * gaps) ** 2) / 2)
        return np.asarray((hers + his) / 2 * (self.taxa[rows, None] == other.taxa[others]))

    def young(self, rows: Rows, other: Cohort, others: Rows) -> Numbers:
        """What would come of each pair's mating."""
        return np.ones((len(rows), len(others)))

    def cross_with(self, other: Cohort) -> Cross:
        return lambda some, others: (
            self.mating(some, other, others) * self.young(some, other, others)
        )

    @cached_property
    def forest(self) -> Forest:
        return grow_forest(self.taxa, self.cross_with(self))


def read_cohort(one: One, name: str, tick: int | None) -> Cohort:
    """From a snapshot, by default the newest; or from a simulation as it is."""
    if not isinstance(one, Run):
        if tick in (None, one.tick):
            table = one._table(one._engine.sk_simulation_creatures, _library.ALL_ISLANDS)
            return Cohort(*table, name, one.config)
        one = one._saved()
    with _hdf5.opened(one._snapshot(tick)) as file:
        return Cohort(file, _hdf5.attributes(file), name, one.config)
