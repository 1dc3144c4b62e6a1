"""What the page says of a species that has a mainland."""

from __future__ import annotations

from contextlib import suppress

import xarray as xr

from skerry import biogeography, plot
from skerry._select import thinned, variable
from skerry.errors import SkerryError
from skerry.report.page import Page
from skerry.run import Run


def add_taxa(run: Run, page: Page, stats: xr.Dataset) -> None:
    name = str(stats["species"].item())
    if not run.config["species"][name].get("mainland"):
        return
    richness = variable(thinned(stats), "richness")
    page.figure(lambda ax: plot.by_island(richness, ax=ax), "The number of taxa on each island.")
    page.figure(
        lambda ax: plot.turnover(stats, ax=ax),
        "Colonisations and extinctions of taxa, on all islands. They meet at equilibrium.",
    )
    # A fit needs several inhabited islands that differ.
    with suppress(SkerryError):
        by_area = biogeography.species_area(run, name)
        page.figure(
            lambda ax: plot.species_area(by_area, ax=ax),
            "Richness against area. Each is an island's mean over the second half of the run.",
        )
    with suppress(SkerryError):
        by_distance = biogeography.species_isolation(run, name)
        page.figure(
            lambda ax: plot.species_isolation(by_distance, ax=ax),
            "Richness against the distance from the mainland, over the second half of the run.",
        )
