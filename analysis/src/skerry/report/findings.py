"""What happened in a run, in sentences."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import xarray as xr

from skerry import _ending, ecology, genetics
from skerry._display import counted, some
from skerry._select import recorded, trait_names, variable
from skerry.errors import NotRecordedError
from skerry.report.idle import idle_traits
from skerry.report.sea import sea_findings
from skerry.run import Run

Change = tuple[str, float, float]

_STATUS = {
    "live": "The simulation can go on",
    "running": "The run is still going",
    "stopped": "The run was stopped, and skerry resume will continue it",
    "interrupted": "The run was interrupted, and skerry resume will continue it",
}
_FATES = {
    "immigrants": "landed",
    "lost_at_sea": "died on the way",
    "turned_away": "found no free land and died",
    "at_sea": "still under way",
}


def findings(run: Run) -> list[str]:
    sentences = []
    if run.status != "finished":
        reached = "" if run.tick is None else f": it is at tick {run.tick:,}"
        sentences.append(f"{_STATUS[run.status]}{reached} of {run.config['ticks']:,} ticks.")
    if run.tick is None:
        return [*sentences, "No row of statistics is complete, so there is little to show."]
    if missing := _ending.describe(run.stats):
        sentences.append(f"Warning: {missing}.")
    sentences += sea_findings(run)
    for name in run.stats["species"].values.tolist():
        stats = run.stats.sel(species=name)
        for tell in (_numbers, _poison, _traits, _voyages):
            with suppress(NotRecordedError):
                prefix = f"{name}: " if run.stats.sizes["species"] > 1 else ""
                sentences += [prefix + sentence for sentence in tell(stats)]
    return sentences


def _numbers(stats: xr.Dataset) -> Iterator[str]:
    first, last = (variable(stats, "population")[row].values for row in (0, -1))
    if "last_alive" not in stats or "at_sea" not in stats:
        yield f"The population went from {first.sum():,} to {last.sum():,}."
        return
    lived = stats["last_alive"][-1].values
    if lived.max() < 0:
        yield "None has lived yet."
        return
    if np.isfinite(gone := float(ecology.extinction_time(stats))):
        yield f"The species died out: the last lived at tick {gone:,.0f}."
        return
    yield f"The population went from {first.sum():,} to {last.sum():,}{_generations(stats)}."
    if emptied := stats["island"].values[(last == 0) & (lived >= 0)].tolist():
        yield f"It has died out on {counted(len(emptied), 'island')}: {some(emptied)}."


def _generations(stats: xr.Dataset) -> str:
    with suppress(NotRecordedError):
        ends = recorded(stats, "generation_mean").isel(tick=[0, -1])
        first, last = ecology.trait_mean(ends, "generation").values
        if last - first >= 1.5:
            return f" in about {last - first:,.0f} generations"
    return ""


def _poison(stats: xr.Dataset) -> Iterator[str]:
    stats = recorded(stats, "meals_by_age")
    shares = ecology.poison_share(stats).dropna("tick")
    if len(shares) < 2 or not shares.any():
        return
    ticks = shares["tick"].values
    # A closing row may cover too few ticks to stand for the end alone.
    is_short = bool(ticks[-1] % stats["tick"].attrs["every"])
    tail = ticks[-max(1, len(ticks) // 10) - is_short :]
    late = float(ecology.poison_share(stats.sel(tick=tail), ("tick", "island", "age_class")))
    since = stats["tick"].values[max(0, int((stats["tick"] < tail[0]).sum()) - 1)]
    yield (
        f"Poison was {float(shares[0]):.1%} of meals up to tick {ticks[0]:,}, "
        f"and {late:.1%} over ticks {since:,} to {ticks[-1]:,}."
    )
    # Pooling the whole run would mistake evolution for learning.
    early = stats.sel(tick=ticks[: -(-len(ticks) // 10)])
    by_age = ecology.poison_share(early, ("tick", "island"))
    meals = ecology.total(early, "meals_by_age", ("tick", "island"))
    by_age = by_age.sel(age_class=meals["age_class"][meals >= 0.02 * meals.sum()])
    if len(by_age) > 1:
        age = int(by_age["age_class"][-1])
        older = early.sel(age_class=slice(age, None))
        share = float(ecology.poison_share(older, ("tick", "island", "age_class")))
        yield (
            f"Up to tick {int(early['tick'][-1]):,}, the youngest ate {float(by_age[0]):.1%} "
            f"poison, and those past {age} ticks of age ate {share:.1%}."
        )


def changed_traits(stats: xr.Dataset) -> list[Change]:
    """Each trait that varies, with its first and last mean. Those that have an effect come first,
    and among them the greatest relative change."""
    changes, idle = [], idle_in(stats)
    for name in trait_names(stats):
        with suppress(NotRecordedError):
            means = ecology.trait_mean(stats, name).dropna("tick").values
            if len(means) and not np.allclose(means, means[0], rtol=1e-6, atol=0):
                changes.append((name, float(means[0]), float(means[-1])))
    return sorted(
        changes, key=lambda c: (c[0] in idle, -abs(c[2] - c[1]) / (abs(c[1]) + abs(c[2]) or 1))
    )


def idle_in(stats: xr.Dataset) -> set[str]:
    return idle_traits([json.loads(stats.attrs["config"])], str(stats["species"].item()))


def _traits(stats: xr.Dataset) -> Iterator[str]:
    idle = idle_in(stats)
    changes = [
        f"{name.replace('_', ' ')} from {first:.3g} to {last:.3g}"
        for name, first, last in changed_traits(stats)[:3]
        if name not in idle
    ]
    if changes:
        yield f"The trait means that moved most, by selection or by drift: {'; '.join(changes)}."


def _fates(stats: xr.Dataset, left: int) -> Iterator[str]:
    """What became of those who left. The numbers add up, also if some were not recorded."""
    for name, fate in _FATES.items():
        with suppress(NotRecordedError):
            rows = stats.isel(tick=[-1]) if name == "at_sea" else stats
            count = int(ecology.total(rows, name, ("tick", "island")))
            left -= count
            if count or name == "immigrants":
                yield f"{count:,} {fate}"
    if left:
        yield f"{left:,} not recorded"


def _voyages(stats: xr.Dataset) -> Iterator[str]:
    if stats.sizes["island"] == 1:
        return
    left = int(ecology.total(stats, "emigrants", ("tick", "island")))
    if left:
        went = "left by sea or over land" if "saddles" in stats.attrs else "put to sea"
        yield f"{counted(left, 'creature')} {went}: {', '.join(_fates(stats, left))}."
    else:
        yield "No creature left its island."
    first, last = genetics.fst(recorded(stats, "allele_count").isel(tick=[0, -1])).values
    if np.isfinite(first + last):
        yield f"Fst among the islands went from {first:.2f} to {last:.2f}.".replace("-0.00", "0.00")
