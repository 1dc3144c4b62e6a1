"""Species as an observation: the groups, within a configured species, that do not exchange genes.

They are called *biospecies*, for biological species, since `species` are those of the config.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from skerry import _display, genetics
from skerry._arguments import whole
from skerry._one import One, only_one
from skerry._select import find
from skerry._speciation import groups, residence
from skerry._speciation.chronicle import STRAY
from skerry._speciation.cohort import Cohort, read_cohort
from skerry._speciation.groups import NONE, Cross, Numbers, Rows
from skerry.errors import NotRecordedError, SkerryError

THRESHOLD, SMALLEST = 0.95, 10

_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.998, 0.999)
_COMPARED = 2000  # creatures, shared among the biospecies


class Biospecies:
    """The biospecies of one configured `species` at one `tick`, numbered from 1."""

    _is_followed = False

    def __init__(
        self, run: One, cohort: Cohort, numbers: Rows, threshold: float, smallest: int
    ) -> None:
        self.species, self.tick = cohort.species, cohort.tick
        self.threshold, self.smallest = threshold, smallest
        self._run, self._cohort = run, cohort
        self._labels = np.where(numbers == STRAY, NONE, numbers)
        self._numbers = pd.Index(np.unique(numbers[numbers != STRAY]), name="biospecies")

    @property
    def count(self) -> int:
        return len(self._numbers)

    @property
    def members(self) -> pd.Series[int]:
        """Each creature's biospecies, by id. A stray has 0."""
        numbers = np.maximum(self._labels, STRAY)
        return pd.Series(numbers, self._cohort.ids, int, "biospecies").sort_index()

    @cached_property
    def populations(self) -> pd.DataFrame:
        """The `creatures` of each `biospecies` on each `island`, and whether it is `resident`."""
        cells = residence.census(self._cohort, self._labels, self.smallest)
        return residence.named(cells, self._cohort.island_names)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each one's `creatures`, its `islands`, any that it is `endemic_to`, and mean traits."""
        homes = self.populations[self.populations["resident"]].groupby("biospecies")["island"]
        table = pd.DataFrame(index=self._numbers)
        table["creatures"] = self.populations.groupby("biospecies")["creatures"].sum()
        table["islands"] = homes.size().reindex(self._numbers, fill_value=0)
        table["endemic_to"] = homes.first()[homes.size() == 1]
        creatures = self._cohort.table.groupby(self._labels)
        if "taxon" in self._cohort.table:
            table["taxon"] = creatures["taxon"].first()
        return table.join(creatures[self._cohort.traits].mean().add_suffix("_mean"))

    @property
    def islands(self) -> pd.DataFrame:
        """Each island's `richness` in resident biospecies, and how many are its `endemics`."""
        return residence.by_island(self.populations)

    def isolation(self) -> pd.DataFrame:
        """For each `biospecies` and later `other`: one less their crosses over those within them.

        `premating` is of the chance of mating, `postmating` of what would come of a mating, and
        `total` of both.
        """
        cohort, teams = self._cohort, groups.delegates(self._labels, _COMPARED)
        crosses: dict[str, Cross] = {
            "premating": lambda some, others: cohort.mating(some, cohort, others),
            "postmating": lambda some, others: cohort.young(some, cohort, others),
            "total": cohort.cross_with(cohort),
        }
        one, other = np.triu_indices(self.count, 1)
        table = pd.DataFrame({"biospecies": self._numbers[one], "other": self._numbers[other]})
        for name, cross in crosses.items():
            table[name] = _isolation(groups.between_teams(cross, teams))[one, other]
        return table

    def fst(self) -> pd.DataFrame:
        """Hudson's `fst` of the markers, for each two that are resident on one `island`."""
        cohort, markers = self._cohort, self._cohort.markers.shape[1]
        if markers == 0:
            raise NotRecordedError(
                f"Fst needs markers, and none of {self.species} are recorded; snapshots have them "
                "for a species with mate choice, chromosomes or loci"
            )
        homes = self.populations.reset_index(names="cell")[self.populations["resident"]]
        pairs = homes.merge(homes, on="island", suffixes=("", "_other"))
        pairs = pairs[pairs["biospecies"] < pairs["biospecies_other"]]
        pairs = pairs.sort_values(["island", "biospecies", "biospecies_other"], ignore_index=True)
        kept = self._labels != NONE
        by = [self._labels[kept], cohort.islands[kept]]
        alleles = pd.DataFrame(cohort.markers[kept]).groupby(by).sum().to_numpy(np.int64)
        sides = pairs[["cell", "cell_other"]].to_numpy()
        values = genetics.fst_of_pairs(
            alleles[sides], self.populations["creatures"].to_numpy()[sides]
        )
        table = pairs.rename(columns={"biospecies_other": "other"}).assign(fst=values)
        return table[["island", "biospecies", "other", "fst"]]

    def by_threshold(self, thresholds: Iterable[float] = _THRESHOLDS) -> pd.Series[int]:
        """How many `find_biospecies` would find at each threshold."""
        levels = [checked_threshold(level) for level in thresholds]
        counts = [_numbered(self._cohort, level, self.smallest).max(initial=0) for level in levels]
        return pd.Series(counts, pd.Index(levels, name="threshold"), int, "biospecies")

    def __repr__(self) -> str:
        strays = _display.counted(int((self._labels == NONE).sum()), "stray")
        title = f"{self.count} biospecies of {self.species} at tick {self.tick:,}, and {strays}"
        return f"{title}\n{self.table[['creatures', 'islands', 'endemic_to']]}"


def find_biospecies(
    run: One,
    species: str | None = None,
    tick: int | None = None,
    threshold: float = THRESHOLD,
    smallest: int = SMALLEST,
) -> Biospecies:
    """The groups that would not exchange genes if they met, numbered from the largest.

    It reads a snapshot, by default the newest, or a simulation as it is. Groups are apart if their
    isolation is at least `threshold`. Those of fewer than `smallest` creatures are strays.
    """
    threshold, smallest = checked_threshold(threshold), whole(smallest, "smallest")
    cohort = read_cohort(run, sexual_species(only_one(run), species), tick)
    return Biospecies(run, cohort, _numbered(cohort, threshold, smallest), threshold, smallest)


def checked_threshold(threshold: float) -> float:
    if not isinstance(threshold, Real) or not 0 < threshold < 1:
        raise SkerryError(f"a threshold is an isolation above 0 and below 1, not {threshold!r}")
    return float(threshold)


def sexual_species(run: One, species: str | None) -> str:
    """It need not be named if it is the only sexual one."""
    configured = run.config["species"]
    sexual = [name for name, one in configured.items() if one["reproduction"] == "sexual"]
    names = list(configured) if species is not None or not sexual else sexual
    if species is None and len(sexual) > 1:
        raise SkerryError(f"choose one with species=; there are: {', '.join(sexual)}")
    name = str(names[find(0 if species is None else species, names, "species")])
    if name not in sexual:
        raise SkerryError(
            f"{name} is clonal, so none of its creatures exchange genes and it has no biospecies; "
            "plot.branching shows how its traits cluster"
        )
    return name


def _numbered(cohort: Cohort, threshold: float, smallest: int) -> Rows:
    labels = cohort.forest.groups(threshold)
    counts = residence.established(cohort, labels, smallest)
    sizes = np.bincount(labels[labels != NONE]) * counts
    numbers = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.append(np.where(counts, numbers, STRAY), STRAY)[labels]


def _isolation(success: Numbers) -> Numbers:
    within = np.add.outer(success.diagonal(), success.diagonal()) / 2
    # Rounded, so that no barrier at all shows as 0.
    return np.asarray(1 - np.round(success / np.where(within > 0, within, np.nan), 9))
