"""What all the plots share. Nothing here touches matplotlib's global settings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, to_hex
from matplotlib.ticker import FuncFormatter

from skerry._select import Results, with_rows
from skerry.errors import SkerryError

# Petroff's ten colours (arXiv:2107.02270), which stay apart under colour blindness.
PALETTE = (
    "#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6",
    "#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd",
)  # fmt: skip
BLUE, AMBER, RED, GREY = PALETTE[:4]
INK, FAINT, SEA, SAND = "#22303c", "#d9dee3", "#e9f2f8", "#ddd5bd"


def axes(ax: Axes | None, size: tuple[float, float] = (7, 4)) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def colours(count: int) -> list[str]:
    """Distinct colours for a few things; for many, a ramp in their order."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return ramp(count)


def ramp(count: int, name: str = "viridis", low: float = 0, high: float = 0.95) -> list[str]:
    """Colours whose order can be seen."""
    scale = mpl.colormaps[name]
    shades = [to_hex(colour) for colour in scale(np.arange(scale.N))]
    return [shades[int(place * scale.N)] for place in np.linspace(low, high, count)]


def plain(name: object) -> str:
    """A user's name for something, safe from being read as mathematics."""
    return str(name).replace("$", r"\$")


def words(name: object) -> str:
    return plain(name).replace("_", " ")


def axis_label(name: str, units: str) -> str:
    return plain(name if units == "1" else f"{name} ({units})")


def label_of(values: xr.DataArray) -> str:
    attrs = values.attrs
    return axis_label(attrs.get("long_name", str(values.name or "")), attrs.get("units", "1"))


def legend(ax: Axes, handles: Sequence[Artist], names: Sequence[object], **options: Any) -> None:
    beside: dict[str, Any] = (
        {} if "loc" in options else {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    )
    options = {"frameon": False, "fontsize": "small", **beside, **options}
    # Older matplotlib hides a name that starts with an underscore.
    labels = [f" {name}" if name.startswith("_") else name for name in map(plain, names)]
    ax.legend(handles, labels, **options)


def colour_bar(ax: Axes, scale: ScalarMappable, label: str, shrink: float = 1) -> None:
    bar = ax.figure.colorbar(scale, ax=ax, label=label, pad=0.02, shrink=shrink)
    bar.ax.spines[:].set_visible(False)


def number_bar(ax: Axes, count: int, label: str) -> None:
    """The key to `colours` of more things than a legend could name."""
    ramp = ListedColormap(colours(min(count, 256)))
    colour_bar(ax, ScalarMappable(Normalize(0, count - 1), ramp), label)


def time_axis(ax: Axes) -> None:
    ax.set_xlabel("time (ticks)")
    ax.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:,.10g}"))
    ax.margins(x=0)


def cell_edges(ticks: np.typing.NDArray[np.int64]) -> np.typing.NDArray[np.float64]:
    ends = [ticks[0], max(ticks[-1], ticks[0] + 1)]
    return np.concatenate([ends[:1], (ticks[1:] + ticks[:-1]) / 2, ends[1:]])


def note(ax: Axes, text: str) -> Axes:
    """Says why there is nothing to see."""
    if not ax.has_data():
        ax.set(xticks=[], yticks=[])
    ax.text(0.5, 0.5, text, ha="center", va="center", color=INK, transform=ax.transAxes)
    return ax


def one_run(results: Results) -> xr.Dataset:
    stats = with_rows(results)
    if "replicate" in stats.dims:
        raise SkerryError(
            "this plot shows one run; choose one with sweep.run(...), or from the dict"
        )
    if "replicate" in stats.coords and "tick" in stats.dims and "population" in stats:
        # Cut out of a sweep, a run has empty rows at the ticks that only the others recorded.
        stats = with_rows(stats.dropna("tick", how="all", subset=["population"]))
    return stats
