"""What the page says of a species with mate choice or incompatibilities."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import xarray as xr

from skerry import plot
from skerry._display import counted
from skerry._speciation.cohort import mating_trait
from skerry.biospecies import Biospecies
from skerry.errors import NotRecordedError
from skerry.report.page import Page
from skerry.run import Run
from skerry.speciation import Speciation, follow_biospecies

_MOST_COMPARED = 20
_WIDE = (9, 4.2)


def _has_barriers(config: dict[str, Any]) -> bool:
    barriers = mating_trait(config) or config.get("incompatibilities")
    return config["reproduction"] == "sexual" and bool(barriers)


def follow_all(run: Run) -> dict[str, Speciation]:
    """The history of each species that could have more than one biospecies."""
    if run.tick is None or not run.snapshots:
        return {}
    names = [name for name, config in run.config["species"].items() if _has_barriers(config)]
    return {name: follow_biospecies(run, name) for name in names}


def speciation_findings(run: Run, histories: dict[str, Speciation]) -> Iterator[str]:
    for name, history in histories.items():
        counts = history.stats["count"].values
        if counts.max() > 1:
            prefix = f"{name}: " if len(run.config["species"]) > 1 else ""
            peak = f", and was {counts.max()} at its highest" * bool(
                counts.max() > max(counts[0], counts[-1])
            )
            yield (
                f"{prefix}The number of biospecies, groups that would not exchange genes, went "
                f"from {counts[0]} to {counts[-1]} by tick {history.ticks[-1]:,}{peak}."
            )


def add_speciation(run: Run, history: Speciation | None, page: Page, stats: xr.Dataset) -> None:
    config = run.config["species"][str(stats["species"].item())]
    if not _has_barriers(config):
        return
    trait = mating_trait(config)
    if history is None:
        page.text("To find groups that do not exchange genes, set output.snapshots.")
        if trait:
            caption = f"The distribution of {trait}, by which mates are chosen."
            page.figure(lambda ax: plot.branching(stats, trait, ax=ax), caption)
        return
    page.text(_summary(history))
    if trait:
        page.figure(
            lambda ax: plot.branching(history, ax=ax),
            f"The distribution of {trait}, by which mates are chosen. Each colour is a biospecies, "
            "and strays are grey.",
            _WIDE,
        )
    if len(history.table) > 1:
        _figures(page, history)
        _tables(page, history)
    page.figure(
        lambda ax: plot.biospecies_threshold(history, ax=ax),
        "The number of biospecies that other thresholds would give, from the last snapshot alone.",
    )


def _summary(history: Speciation) -> str:
    now, table = history.at(), history.table
    fates = table["fate"].value_counts()
    words = (
        "Biospecies are groups that would not exchange genes if they met. "
        f"At tick {now.tick:,} the count is {now.count}"
    )
    if now.count > 1 and len(now.islands) > 1:
        words += (
            f", with at most {now.islands['richness'].max()} on one island and "
            f"{counted(int(now.islands['endemics'].sum()), 'endemic')}"
        )
    low, same, high = now.by_threshold([0.9, history.threshold, 0.99])
    return (
        f"{words}. Since tick {history.ticks[0]:,}, {table['parent'].count()} arose by splitting, "
        f"{fates.get('extinct', 0)} died out and {fates.get('fused', 0)} fused with another. "
        f"A new one needs an isolation of {history.threshold:g}, and then lasts on less. The last "
        f"snapshot alone has {same} at that threshold, {low} at 0.9 and {high} at 0.99."
    )


def _figures(page: Page, history: Speciation) -> None:
    page.figure(
        lambda ax: plot.biospecies_tree(history, ax=ax),
        "The tree of biospecies. Each is as wide as it is numerous.",
        _WIDE,
    )
    if history.stats.sizes["island"] > 1:
        page.figure(
            lambda ax: plot.biospecies_map(history, ax=ax), "Where each biospecies lives.", (9, 7)
        )
        page.figure(
            lambda ax: plot.by_island(history.stats["richness"], ax=ax),
            "The number of biospecies on each island.",
        )


def _tables(page: Page, history: Speciation) -> None:
    now = history.at()
    table = history.table.join(now.table[["creatures", "islands"]].astype("Int64"))
    table = table.rename(columns={"island": "first island", "last": "last seen"})
    page.table(table.astype(object).where(table.notna(), None).reset_index())
    if 1 < now.count <= _MOST_COMPARED:
        page.table(_pairs(now))
        page.text(
            "These are means over direct crosses. The threshold also counts genes that pass "
            "through intermediates, so a pair can be above it here and still count as one."
        )


def _pairs(now: Biospecies) -> pd.DataFrame:
    names = {
        "premating": "isolation before mating",
        "postmating": "after mating",
        "total": "in all",
    }
    pairs = now.isolation().set_index(["biospecies", "other"]).round(3).rename(columns=names)
    with suppress(NotRecordedError):
        shared = now.fst().groupby(["biospecies", "other"])["fst"]
        pairs["islands shared"] = shared.size().reindex(pairs.index, fill_value=0)
        pairs["mean Fst there"] = shared.mean().round(3)
    return pairs.reset_index()
