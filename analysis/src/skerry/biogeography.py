"""How an island's richness goes with its area, and with its distance from the mainland."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import xarray as xr

from skerry._one import One, only_one
from skerry._select import Results, measured, one_species, stats_of, variable, with_rows
from skerry.errors import NotRecordedError, SkerryError


@dataclass(frozen=True)
class RichnessFit:
    """A least-squares line for ln(richness), against ln(area) or against distance.

    `islands` has each island's `richness`, `area` and any `distance`. Those that never had a taxon
    or any area are in it, but not in the fit. `error` is the slope's standard error.
    """

    islands: pd.DataFrame = field(repr=False)
    against: str
    units: str
    slope: float
    error: float
    intercept: float
    r_squared: float


def species_area(
    run: One,
    species: str | None = None,
    since: int | None = None,
    area: str = "land",
    adjusted: bool = False,
) -> RichnessFit:
    """The power law S = c A^z, whose z is the `slope`.

    S and A are means over the rows from the tick `since`, by default the second half of the run.
    `area` is `land` or `population`. `adjusted` holds the distance from the mainland constant.
    """
    islands = _islands(run, species, since, area)
    units = "cells" if area == "land" else "creatures"
    return _fit(islands, ["area", "distance"] if adjusted else ["area"], units)


def species_isolation(
    run: One,
    species: str | None = None,
    since: int | None = None,
    area: str = "land",
    adjusted: bool = False,
) -> RichnessFit:
    """The curve S = c exp(slope × distance). As `species_area`, but `adjusted` holds the area."""
    islands = _islands(run, species, since, area)
    return _fit(islands, ["distance", "area"] if adjusted else ["distance"], "km")


def with_taxa(results: Results, species: str | None) -> xr.Dataset:
    """The statistics of one species, which need not be named if no other has had any taxa."""
    stats = stats_of(results)
    if "richness" not in stats:
        raise NotRecordedError("the statistics have no richness; does a species have a mainland?")
    if species is None and "species" in stats.dims:
        peaks = with_rows(stats)["richness"].max(
            [d for d in stats["richness"].dims if d != "species"]
        )
        if len(found := np.flatnonzero(peaks.values > 0)) == 1:
            return stats.isel(species=found[0])
    return one_species(stats, species)


def _islands(run: One, species: str | None, since: int | None, area: str) -> pd.DataFrame:
    if area not in ("land", "population"):
        raise SkerryError(f"area is 'land' or 'population', not {area!r}")
    stats = measured(with_rows(with_taxa(only_one(run), species)))
    ticks = stats["tick"].values
    first = (ticks[0] + ticks[-1]) / 2 if since is None else since
    if first > ticks[-1]:
        raise NotRecordedError(f"there is no row from tick {since}; the last is at {ticks[-1]}")
    stats = stats.isel(tick=slice(int(np.searchsorted(ticks, first)), None))
    means = {
        column: variable(stats, name).mean("tick").values
        for column, name in (("richness", "richness"), ("area", area))
    }
    islands = pd.DataFrame(means, index=run.islands.index)
    if "mainland_distance" in run.islands:
        islands["distance"] = run.islands["mainland_distance"]
    return islands


def _fit(islands: pd.DataFrame, causes: list[str], units: str) -> RichnessFit:
    """The intercept is for the mean of any second cause."""
    if "distance" in causes and "distance" not in islands:
        raise NotRecordedError("the table of islands has no mainland_distance")
    used = islands[(islands["richness"] > 0) & (islands["area"] > 0)]
    if len(used) < len(causes) + 2:
        raise SkerryError(f"this fit needs {len(causes) + 2} inhabited islands, not {len(used)}")
    y = np.log(used["richness"].to_numpy())
    x = used.assign(area=np.log(used["area"].to_numpy()))[causes].to_numpy()
    design = np.column_stack([np.ones(len(x)), x])
    if np.linalg.matrix_rank(design) <= len(causes):
        raise SkerryError(
            f"the inhabited islands must differ in {' and, apart from that, in '.join(causes)}"
            + ("; area='population' measures them by their creatures" if "area" in causes else "")
        )
    centred = x - x.mean(axis=0)
    inverse = np.linalg.inv(centred.T @ centred)
    slopes = inverse @ centred.T @ y
    residual = float(np.sum((y - y.mean() - centred @ slopes) ** 2))
    total = float(np.sum((y - y.mean()) ** 2))
    return RichnessFit(
        islands,
        causes[0],
        units,
        slope=float(slopes[0]),
        error=float(np.sqrt(inverse[0, 0] * residual / (len(y) - len(causes) - 1))),
        intercept=float(y.mean() - slopes[0] * x[:, 0].mean()),
        r_squared=1 - residual / total if total > 0 else np.nan,
    )
