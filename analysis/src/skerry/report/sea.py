"""What the page says of a sea that moves, or of land that rises and sinks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import xarray as xr
from matplotlib.axes import Axes

from skerry import _coasts, ecology, plot
from skerry._display import counted, some
from skerry._select import thinned
from skerry.errors import NotRecordedError
from skerry.plot._style import PALETTE
from skerry.report.page import Page
from skerry.run import Run


def _moving(run: Run) -> xr.Dataset | None:
    """The rows to show, if the sea moved against any island."""
    if run.tick is None or "sea_level" not in run.stats:
        return None
    stats = thinned(run.stats)
    shore = (stats["sea_level"] - stats.get("uplift", 0)).values
    return stats if (shore != shore[0]).any() else None


def sea_findings(run: Run) -> Iterator[str]:
    if (stats := _moving(run)) is None:
        return
    low, high = (f"{float(level):,.4g}" for level in stats["sea_level"].quantile([0, 1]))
    cause = "Islands rose or sank" if low == high else f"The sea stood between {low} and {high} m"
    if "land" not in stats:
        yield f"{cause}."
        return
    land = stats["land"].values
    totals = land.sum(axis=1)
    yield f"{cause}, and there were from {totals.min():,.0f} to {totals.max():,.0f} cells of land."
    if sunk := stats["island"].values[((land[1:] == 0) & (land[:-1] > 0)).any(axis=0)].tolist():
        yield f"{counted(len(sunk), 'island')} went under: {some(sunk)}."
    with suppress(NotRecordedError):
        if joined := int(_coasts.are_dry(stats, _coasts.saddles(stats)).any(axis=0).sum()):
            yield f"Land bridges joined {counted(joined, 'pair')} of islands."
    with suppress(NotRecordedError):
        if drowned := int(ecology.total(run, "deaths_drowning", ("tick", "island", "species"))):
            yield f"{counted(drowned, 'creature')} drowned."


def add_sea(page: Page, run: Run) -> None:
    if (stats := _moving(run)) is None:
        return
    page.figure(lambda ax: plot.sea_level(stats, ax=ax), "The level of the sea.")
    if "land" in stats:
        land, caption = stats["land"], "The area of each island."
        if land.sizes["island"] > len(PALETTE):
            land = land.sum("island", keep_attrs=True).expand_dims(island=["all islands"])
            caption = "The area of land."
        page.figure(lambda ax: plot.by_island(land, ax=ax), caption)
    page.figure(
        lambda ax: plot.bridges(stats, ax=ax),
        "Land bridges. A pair of islands is joined while the sea is below the saddle between them.",
        (9, 3.5),
    )
    if any(grid is not None for grid in _coasts.Reliefs.of(run).grids):
        shore = (stats["sea_level"] - stats.get("uplift", 0)).mean("island")
        for word, tick in {"highest": shore.idxmax(), "lowest": shore.idxmin()}.items():
            page.figure(partial(_coast, run, int(tick)), f"The coasts at the {word} sea.", (6.4, 6))


def _coast(run: Run, tick: int, ax: Axes) -> None:
    plot.archipelago(run, tick=tick, flows=False, ax=ax)
