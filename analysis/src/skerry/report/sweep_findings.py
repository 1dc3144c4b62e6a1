"""What happened in a sweep, in sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from skerry import _ending
from skerry._comparison import Comparison
from skerry._display import counted
from skerry.replicates import interval
from skerry.sweep import Sweep


def findings(sweep: Sweep | Comparison, ends: dict[str, xr.DataArray]) -> Iterator[str]:
    """`ends` has each measure's value at the end of each run."""
    counts = sweep.runs["status"].value_counts()
    rest = ", ".join(f"{n:,} {status}" for status, n in counts.items() if status != "finished")
    finished = f"{counts.get('finished', 0):,} of {counted(len(sweep.runs), 'run')} finished"
    advice = "; skerry sweep does what is left" if isinstance(sweep, Sweep) else ""
    yield f"{finished} ({rest}){advice}." if rest else f"{finished}."
    if missing := _ending.describe(sweep.stats):
        yield f"Warning: {missing}."
    for name, end in ends.items():
        if name.endswith("population") and (extinct := int((end == 0).sum())):
            yield (
                f"{capital(name)} fell to nothing in {counted(extinct, 'run')}. "
                "Other measures cover only the runs in which they are defined."
            )
    yield from _comparisons({name: end for name, end in ends.items() if end.count()})


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def number(value: float, digits: int = 3) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def with_interval(row: pd.Series[float]) -> str:
    if row["count"] < 2:
        return number(row["mean"]) if row["count"] else "–"
    return f"{number(row['mean'])} ± {number(row['high'] - row['mean'], 2)}"


def factors(values: xr.DataArray) -> list[str]:
    """The dimensions along which settings differ."""
    swept = (dim for dim in map(str, values.dims) if dim not in ("replicate", "tick"))
    return [dim for dim in swept if values.sizes[dim] > 1]


def _comparisons(ends: dict[str, xr.DataArray]) -> Iterator[str]:
    unclear: list[str] = []
    mixed: list[str] = []
    for name, end in ends.items():
        settings = _summary(end)
        if len(settings) == 1:
            yield f"At the end, {name} was {with_interval(settings.iloc[0])}."
        elif effects := [effect for factor in factors(end) if (effect := _effect(end, factor))]:
            yield f"At the end, {name} {', and '.join(effects)}."
        else:
            (mixed if _differ(settings) else unclear).append(name)
    if mixed:
        yield f"Some settings differ, though no factor does on its own, in: {'; '.join(mixed)}."
    if unclear:
        yield f"The settings' 95% intervals overlap in: {'; '.join(unclear)}."
    if compared := [end for end in ends.values() if factors(end)]:
        if compared[0].sizes["replicate"] == 1:
            yield "One replicate cannot show whether that is chance."
        if len(factors(compared[0])) > 1:
            yield "Each factor's figures are means over the others; the plots show each setting."


def _summary(end: xr.DataArray) -> pd.DataFrame:
    table = interval(end if end.ndim > 1 else end.expand_dims("setting")).to_dataframe()
    return table.dropna(subset="mean")


def _differ(summary: pd.DataFrame) -> bool:
    """Whether two intervals lie apart. A single value stands for its own interval."""
    low, high = (summary[edge].fillna(summary["mean"]) for edge in ("low", "high"))
    return bool(low.max() > high.min())


def _effect(end: xr.DataArray, factor: str) -> str | None:
    """Only a replicate that has all the other settings counts, or levels would not compare."""
    others = [dim for dim in end.dims if dim not in (factor, "replicate")]
    summary = _summary(end.mean(others, skipna=False))
    if end.sizes["replicate"] > 1:
        summary = summary[summary["count"] > 1]
    if len(summary) < 2 or not _differ(summary):
        return None
    means: pd.Series[Any] = summary["mean"].sort_index()
    if end[factor].dtype.kind in "if":
        steps = np.sign(np.diff(means))
        if abs(steps.sum()) == len(steps):
            first, last = map(number, means.iloc[[0, -1]])
            return f"{'rose' if steps[0] > 0 else 'fell'} with {factor} from {first} to {last}"
    most, least = number(means.max()), number(means.min())
    return (
        f"was highest with {factor} {means.idxmax()} ({most}) "
        f"and lowest with {means.idxmin()} ({least})"
    )
