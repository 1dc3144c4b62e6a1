"""Which groups are more than strays, and on which islands each is more than a visitor."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry._speciation.cohort import Cohort
from skerry._speciation.groups import NONE, Rows

_LEAST_SHARE = 0.02


def census(cohort: Cohort, groups: Rows, smallest: int) -> pd.DataFrame:
    """A row for each `group` and `island` with any `creatures`, and whether they are `resident`.

    Shares are of the taxon, since only its own can be a taxon's hybrids and outliers. They leave
    out those that could breed with nobody, as sterile hybrids cannot.
    """
    table = pd.DataFrame({"group": groups, "island": cohort.islands, "taxon": cohort.taxa})
    cells = table.groupby(list(table)).size().rename("creatures").reset_index()
    cells = cells[cells["group"] != NONE].copy()
    count = cells["creatures"]
    rivals = count.where(cells.groupby("group")["creatures"].transform("sum") > 1, 0)
    rivals = rivals.groupby([cells["island"], cells["taxon"]]).transform("sum")
    share = count / np.maximum(rivals, count)
    cells["resident"] = (share >= _LEAST_SHARE) & ((2 * count >= smallest) | (share > 0.5))
    return cells


def established(cohort: Cohort, groups: Rows, smallest: int) -> NDArray[np.bool_]:
    """For each group, whether it counts. The largest of a taxon always does."""
    totals = census(cohort, groups, smallest).groupby("group")
    table = totals.agg({"creatures": "sum", "resident": "any", "taxon": "first"})
    counts = np.zeros(groups.max(initial=NONE) + 1, bool)
    counts[table.index] = (table["creatures"] >= smallest) & table["resident"]
    counts[table.groupby("taxon")["creatures"].idxmax().to_numpy(np.intp)] = True
    return counts


def named(cells: pd.DataFrame, island_names: list[str]) -> pd.DataFrame:
    """A census as users get it."""
    islands = pd.Categorical.from_codes(cells["island"], pd.Index(island_names))
    cells = cells.assign(island=islands).rename(columns={"group": "biospecies"})
    return cells.drop(columns="taxon", errors="ignore").reset_index(drop=True)


def by_island(populations: pd.DataFrame) -> pd.DataFrame:
    """Each island's `richness` and `endemics`, from a named census of one tick."""
    names = populations["island"].cat.categories
    homes = populations[populations["resident"]]
    endemics = homes.drop_duplicates("biospecies", keep=False)
    counts = {
        name: np.bincount(cells["island"].cat.codes, minlength=len(names))
        for name, cells in (("richness", homes), ("endemics", endemics))
    }
    return pd.DataFrame(counts, pd.Index(names, name="island"))
