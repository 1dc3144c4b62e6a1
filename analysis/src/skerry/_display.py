"""How runs, simulations and sweeps show themselves at a prompt and in a notebook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import xarray as xr

_MOST_POINTS = 240


def some(names: Sequence[object], most: int = 10) -> str:
    listed = ", ".join(map(str, names[:most]))
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def setting(config: Mapping[str, Any], islands: Sequence[str]) -> dict[str, str]:
    kinds = (f"{name} ({one['kind']})" for name, one in config["species"].items())
    return {
        "islands": some(islands),
        "species": ", ".join(kinds),
        "topology": config["migration"]["topology"],
    }


def as_text(title: str, facts: Mapping[str, str]) -> str:
    width = max(map(len, facts))
    return "\n".join([title, *(f"  {key:<{width}}  {value}" for key, value in facts.items())])


def _row(*cells: object) -> str:
    return "<tr>{}</tr>".format(
        "".join(f'<td style="text-align:left">{escape(str(cell))}</td>' for cell in cells)
    )


def as_html(title: str, facts: Mapping[str, str], stats: xr.Dataset, figure: str = "") -> str:
    variables = "".join(
        _row(name, ", ".join(map(str, data.dims)), data.attrs["long_name"], data.attrs["units"])
        for name, data in stats.data_vars.items()
    )
    return (
        f"<strong>{escape(title)}</strong>"
        f"<table>{''.join(_row(*fact) for fact in facts.items())}</table>{figure}"
        f"<details><summary>{len(stats)} variables in <code>.stats</code></summary>"
        f"<table>{variables}</table></details>"
    )


def population_lines(stats: xr.Dataset) -> str:
    """A small line for each species, from zero up, of its population on all islands."""
    count = stats.sizes["tick"]
    rows = np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int)
    totals = stats["population"].isel(tick=rows).sum("island", skipna=False).dropna("tick")
    ticks = totals["tick"].values
    if len(ticks) < 2:
        return ""
    across = 240 * (ticks - ticks[0]) / (ticks[-1] - ticks[0])
    lines = []
    for name, sizes in zip(totals["species"].values, totals.values.T, strict=True):
        down = 31 - 30 * sizes / max(sizes.max(), 1)
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))
        lines.append(
            '<div><svg width="240" height="32" role="img" aria-label="population through time" '
            'style="vertical-align:middle;margin:2px 8px 2px 0">'
            f'<polygon points="0,32 {points} 240,32" fill="#3f90da" opacity="0.2"/>'
            f'<polyline points="{points}" fill="none" stroke="#3f90da" stroke-width="1.5"/></svg>'
            f"{escape(name)}: {sizes[0]:,.0f} at tick {ticks[0]:,}, "
            f"{sizes[-1]:,.0f} at tick {ticks[-1]:,}</div>"
        )
    return "".join(lines)
