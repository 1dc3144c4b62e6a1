"""Plots of what silencing parts, and adding other species, does in an assay."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from skerry.assays import of_trials, per_creature
from skerry.errors import NotRecordedError, SkerryError
from skerry.plot import _style

_MOST_PARTS = 30
_SUBJECT = ["run", "tick", "species", "learned", "creature"]


def knockouts(table: pd.DataFrame, creature: int | None = None, *, ax: Axes | None = None) -> Axes:
    """What silencing each sort and each part does to one creature, by default the table's first.

    Of more than 30 parts it shows those with the greatest effect.
    """
    rows = _subject(table, creature)
    intact = rows.iloc[0]
    parts = rows[rows["silenced"] == "part"]
    largest = parts.assign(size=parts["effect"].abs()).sort_values(["matters", "size"])
    sorts = rows[rows["silenced"] == "sort"].sort_values("effect")
    shown = pd.concat([sorts, largest.tail(_MOST_PARTS).sort_values(["effect", "place"])])
    places = np.arange(len(shown)) + 0.7 * (shown["silenced"] == "part").to_numpy()
    ax = _style.axes(ax, (7, 1.4 + 0.2 * len(shown)))
    colours = [_style.RED if matters else _style.GREY for matters in shown["matters"]]
    ax.barh(places, shown["effect"], xerr=shown["error"], color=colours, ecolor=_style.INK)
    ax.axvline(0, color=_style.INK, lw=0.8)
    ax.set_yticks(places, [_name(row) for _, row in shown.iterrows()], fontsize="small")
    ax.set_ylim(max(places, default=0) + 0.7, -0.7)
    ax.set_xlabel(
        f"change in energy gained, from {intact['energy_gained']:,.0f} (± standard error)"
    )
    counts = f"{intact['parts_that_matter']} of {intact['parts']} parts matter"
    ax.set_title(f"{_style.plain(intact['species'])} {intact['creature']}: {counts}")
    keys = [Patch(color=_style.RED), Patch(color=_style.GREY)]
    _style.legend(ax, keys, ["matters", "no loss shown"])
    return ax


def _subject(table: pd.DataFrame, creature: int | None) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or "silenced" not in table:
        raise SkerryError("this is not a table of knockouts; make one with assay(knockouts=True)")
    rows = table if creature is None else table[table["creature"] == creature]
    intact = rows[rows["silenced"] == "none"]
    if intact.empty:
        which = "any creature" if creature is None else f"creature {creature}"
        raise NotRecordedError(f"the table has no intact row for {which}")
    keys = [*_SUBJECT, *(["with"] if "with" in table else [])]
    same = rows[keys].fillna("") == intact[keys].fillna("").iloc[0]
    return rows[same.all(axis=1)].sort_values("silenced", kind="stable")


def _name(row: pd.Series[str]) -> str:
    if row["silenced"] == "sort":
        return f"every {_style.words(row['sort'])} ({row['parts']})"
    name = "" if row["name"] == row["sort"] else f": {_style.plain(row['name'])}"
    return f"{_style.words(row['sort'])} {row['place']}{name}"


def company(
    assay: pd.DataFrame,
    measure: str = "energy_gained",
    by: str = "source_island",
    *,
    ax: Axes | None = None,
) -> Axes:
    """A measure per creature in each company, with a dot for each trial.

    Join assays with `pandas.concat` to compare them: one made without `with_` counts as alone.
    """
    if "with" not in of_trials(assay):
        raise SkerryError('no species was added to this assay; make one with assay(with_="NAME")')
    if assay["species"].nunique() > 1:
        raise SkerryError("the assay has several species; choose the rows of one")
    if by not in assay or by == "with":
        raise SkerryError(f'by must be a column of the assay other than "with", not {by!r}')
    rows = assay.fillna({"with": ""})
    means = per_creature(rows, [by, "with"], measure).dropna()
    groups, companies = list(rows[by].unique()), sorted(means.index.unique("with"))
    if not companies:
        raise NotRecordedError("the assay has no rows")
    ax = _style.axes(ax)
    width, colours = 0.8 / len(companies), _style.colours(len(companies))
    for i, (name, colour) in enumerate(zip(companies, colours, strict=True)):
        places = pd.Series(np.arange(len(groups)) - 0.4 + (i + 0.5) * width, groups)
        ax.bar(places, means.xs(name, level="with").reindex(groups), width, color=colour)
        trials = rows[(rows["with"] == name) & (rows["creatures"] > 0)]
        each = trials[measure] / trials["creatures"]
        ax.plot(trials[by].map(places), each, ".", color=_style.INK, ms=3)
    ax.axhline(0, color=_style.INK, lw=0.8)
    step = -(-len(groups) // 12)
    ax.set_xticks(range(0, len(groups), step), [_style.plain(name) for name in groups[::step]])
    ax.tick_params("x", labelrotation=45 if len(groups) > 6 else 0)
    ax.set(xlabel=_style.words(by), ylabel=f"{_style.words(measure)} per creature")
    names = [f"with {name}" if name else "alone" for name in companies]
    _style.legend(ax, [Patch(color=colour) for colour in colours], names)
    return ax
