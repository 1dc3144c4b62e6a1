"""How runs and sweeps show themselves at a prompt and in a notebook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

import xarray as xr


def some(names: Sequence[object], most: int = 10) -> str:
    listed = ", ".join(map(str, names[:most]))
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_text(title: str, facts: Mapping[str, str]) -> str:
    width = max(map(len, facts))
    return "\n".join([title, *(f"  {key:<{width}}  {value}" for key, value in facts.items())])


def _row(*cells: object) -> str:
    return "<tr>{}</tr>".format(
        "".join(f'<td style="text-align:left">{escape(str(cell))}</td>' for cell in cells)
    )


def as_html(title: str, facts: Mapping[str, str], stats: xr.Dataset) -> str:
    variables = "".join(
        _row(name, ", ".join(map(str, data.dims)), data.attrs["long_name"], data.attrs["units"])
        for name, data in stats.data_vars.items()
    )
    return (
        f"<strong>{escape(title)}</strong>"
        f"<table>{''.join(_row(*fact) for fact in facts.items())}</table>"
        f"<details><summary>{len(stats)} variables in <code>.stats</code></summary>"
        f"<table>{variables}</table></details>"
    )
