"""One configured species at one tick, with all that decides who breeds with whom."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from skerry import _barriers, _genotypes, _hdf5, _library, snapshots
from skerry._one import One
from skerry._speciation.groups import Cross, Forest, Numbers, Rows, grow_forest
from skerry.creatures import trait_column
from skerry.run import Run

_CHILDREN = 4  # of each couple; the means over many couples need no more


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
        self._settings, self._attrs = config["species"][name], attrs
        kept = ("id", "species", "island", "allele_bits", "mating_choosiness")
        self._arrays = {key: arrays[key][()][rows] for key in kept if key in arrays}
        cue = mating_trait(self._settings)
        self._cues = None if cue is None else table[cue].to_numpy(np.float64)

    def _genotypes(self, *sorts: str) -> xr.DataArray | None:
        genome = json.loads(self._attrs.get("genomes", "{}")).get(self.species, {"tracks": []})
        tracks = [track for track in genome["tracks"] if track["sort"] in sorts and track["count"]]
        if not tracks:
            return None
        only = {"genomes": json.dumps({self.species: genome | {"tracks": tracks}})}
        return _genotypes.table(self._arrays, {**self._attrs, **only}, self.species)

    @cached_property
    def markers(self) -> NDArray[np.uint8]:
        """Copies of allele 1, by creature and marker."""
        if (alleles := self._genotypes("marker")) is None:
            return np.zeros((len(self.ids), 0), np.uint8)
        return np.asarray(alleles.values.sum(axis=1), np.uint8)

    @cached_property
    def _carriers(self) -> _barriers.Carriers | None:
        if not self._settings.get("incompatibilities"):
            return None
        alleles = self._genotypes("selected", "incompatibilities")
        return None if alleles is None else _barriers.Carriers(self._settings, alleles)

    @cached_property
    def _vigour(self) -> Numbers:
        """What each counts for as a parent. A generation has yet to be culled of its inviable."""
        assert self._carriers
        is_culled = self._settings["kind"] != "wright_fisher"
        return self._carriers.own("fertility") * (is_culled or self._carriers.own("viability"))

    def mating(self, rows: Rows, other: Cohort, others: Rows) -> Numbers:
        """The chance that each pair would mate: the mean of the two ways round."""
        kin = self.taxa[rows, None] == other.taxa[others]
        if self._cues is None or other._cues is None:
            return np.asarray(kin, np.float64)
        ours, theirs = self._cues[rows], other._cues[others]
        hers, his = (
            self._arrays["mating_choosiness"][rows],
            other._arrays["mating_choosiness"][others],
        )
        chances = _barriers.mate_chance(hers, ours, theirs)
        if len(np.union1d(hers, his)) > 1:
            chances = (chances + _barriers.mate_chance(his, theirs, ours).T) / 2
        return np.asarray(chances * kin)

    def young(self, rows: Rows, other: Cohort, others: Rows) -> Numbers:
        """The fertile young that each pair's mating would give, where 1 is the usual."""
        if self._carriers is None or other._carriers is None:
            return np.ones((len(rows), len(others)))
        young = self._carriers.young(rows, other._carriers, others, _CHILDREN)
        return np.asarray(young * self._vigour[rows, None] * other._vigour[others])

    def cross_with(self, other: Cohort) -> Cross:
        return lambda some, others: (
            self.mating(some, other, others) * self.young(some, other, others)
        )

    @cached_property
    def forest(self) -> Forest:
        return grow_forest(self.taxa, self.cross_with(self))


def mating_trait(settings: dict[str, Any]) -> str | None:
    """The trait by which a species chooses mates, named as in tables."""
    name: str | None = (settings.get("mating") or {}).get("trait")
    return name and trait_column(settings, name)


def read_cohort(one: One, name: str, tick: int | None) -> Cohort:
    """From a snapshot, by default the newest; or from a simulation as it is."""
    if not isinstance(one, Run):
        if tick in (None, one.tick):
            with one._handle.lock:
                arrays, attrs = one._table(
                    one._engine.sk_simulation_creatures, _library.ALL_ISLANDS
                )
                genes, more = one._table(one._engine.sk_simulation_genes, _library.ALL_ISLANDS)
            return Cohort(arrays | genes, attrs | more, name, one.config)
        one = one._saved()
    with _hdf5.opened(one._snapshot(tick)) as file:
        return Cohort(file, _hdf5.attributes(file), name, one.config)
