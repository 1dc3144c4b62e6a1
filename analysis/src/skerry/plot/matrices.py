"""Plots of one thing against another, as coloured tables."""

from __future__ import annotations

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from skerry._select import Results, one_species, spanning
from skerry.assays import of_trials, per_creature
from skerry.errors import NotRecordedError, SkerryError
from skerry.genetics import pairwise_fst
from skerry.plot import _style

_MOST_NAMES, _MOST_NUMBERS = 30, 12
_MOST_ISLANDS = 500  # about a pixel each


def fst_matrix(
    results: Results, species: str | None = None, tick: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Fst between every two islands at one tick, by default the last. Empty islands are grey.

    Of more than 500 islands it shows evenly spaced ones.
    """
    stats = spanning(one_species(_style.one_run(results), species), "island")
    step = -(-stats.sizes["island"] // _MOST_ISLANDS)
    values = pairwise_fst(stats.isel(island=slice(None, None, step)), tick)
    ax = _style.axes(ax, (6.5, 5.2))
    names = values["island"].values.tolist()
    draw_table(ax, values.values, names, names, "Fst", ".2f", vmin=0)
    if len(names) > _MOST_NAMES:
        label = f"island ({f'one in {step:,}, ' if step > 1 else ''}in the order given)"
        ax.set(xlabel=label, ylabel=label)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(lambda place, _: f"{place * step:,.0f}")
    return ax


def transplant(
    assay: pd.DataFrame,
    measure: str = "energy_gained",
    by: str = "source_habitat",
    *,
    ax: Axes | None = None,
) -> Axes:
    """An assay's measure per creature, for each source in each test habitat, pooled over all rows.

    `by` may also be "source_island". Creatures that were tried at home are framed.
    """
    if of_trials(assay)["species"].nunique() > 1:
        raise SkerryError("the assay has several species; choose the rows of one")
    if assay.empty:
        raise NotRecordedError("the assay has no rows")
    table = per_creature(assay, [by, "test_habitat"], measure).unstack()
    habitats = assay["test_habitat"].unique().tolist()
    sources = [name for name in habitats if name in table.index and by == "source_habitat"]
    sources = list(dict.fromkeys([*sources, *assay[by].unique()]))
    ax = _style.axes(ax, (6, 4.5))
    values = table.reindex(index=sources, columns=habitats).to_numpy(float)
    style = ".0f" if (abs(values) >= 20).any() else ".2f"
    draw_table(ax, values, sources, habitats, f"{_style.words(measure)} per creature", style)
    homes = assay.loc[assay["source_habitat"] == assay["test_habitat"]]
    if len(sources) <= _MOST_NAMES:
        for source, habitat in set(zip(homes[by], homes["test_habitat"], strict=True)):
            corner = (habitats.index(habitat) - 0.5, sources.index(source) - 0.5)
            ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=_style.RED, lw=2, clip_on=False))
    ax.set(xlabel="test habitat (home is framed)", ylabel=_style.words(by))
    return ax


def draw_table(
    ax: Axes,
    values: NDArray[np.float64],
    rows: list[str],
    columns: list[str],
    label: str,
    style: str,
    **scale: Any,
) -> None:
    colours = mpl.colormaps[scale.pop("cmap", "viridis")].with_extremes(bad=_style.FAINT)
    if not (values > 0).any() and "vmin" in scale:
        scale.setdefault("vmax", 1)
    image = ax.imshow(values, colours, aspect="auto", interpolation="nearest", **scale)
    _style.colour_bar(ax, image, label)
    ax.spines[:].set_visible(False)
    if len(rows) <= _MOST_NAMES:
        ax.set_yticks(range(len(rows)), map(_style.plain, rows), fontsize="small")
    if len(columns) <= _MOST_NAMES:
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        slant = slant if len(columns) > 3 else {}
        ax.set_xticks(range(len(columns)), map(_style.plain, columns), fontsize="small", **slant)
    if max(values.shape) <= _MOST_NUMBERS:
        size = "x-small" if max(values.shape) > 4 else "medium"
        for row, column in np.argwhere(np.isfinite(values)):
            value = values[row, column]
            light = np.dot(colours(image.norm(value))[:3], [0.3, 0.59, 0.11]) > 0.5
            text: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": size}
            ax.text(column, row, format(value, style), color="black" if light else "white", **text)
