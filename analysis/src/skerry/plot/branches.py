"""A trait's distribution through time, drawn so that its branches show."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import NDArray

from skerry import ecology, snapshots
from skerry._one import only_run
from skerry._select import Results, find, one_species, recorded, trait_variable, with_islands
from skerry._speciation.cohort import mating_trait
from skerry.errors import NotRecordedError, SkerryError
from skerry.plot import _style
from skerry.plot.biospecies import colours_of
from skerry.run import Run
from skerry.simulation import Simulation
from skerry.speciation import Speciation

_BINS = 240
_FEWEST_SNAPSHOTS = 10  # with fewer, the histograms' many rows show more
_MOST_NAMED = 20
_PLAIN = "#1a5a96"

Numbers = NDArray[np.floating[Any]]
# At one tick: some creatures' values of the trait, and their biospecies.
Column = tuple[NDArray[np.float32], NDArray[Any]]


@dataclass(frozen=True)
class _Picture:
    ticks: NDArray[np.int64]
    edges: Numbers
    counts: Numbers  # by tick and bin
    colours: Numbers  # the same, with red, green and blue


def branching(
    results: Results | Speciation,
    trait: str | None = None,
    species: str | None = None,
    island: str | int | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A trait's distribution through time, on all islands or one; darker is commoner.

    `trait` is by default the one by which mates are chosen. What `follow_biospecies` gave is drawn
    in a colour for each. A run is drawn from its snapshots if it has ten, and else its histograms.
    """
    history = results if isinstance(results, Speciation) else None
    source: Results = results._run if isinstance(results, Speciation) else results
    stats = one_species(_style.one_run(source), history.species if history else species)
    name = str(stats["species"].item())
    trait = trait or _mating_trait(source, name)
    names = with_islands(stats["population"])["island"].values.tolist()
    place = None if island is None else find(island, names, "island")
    if history:
        columns = dict(_followed(history, trait, place))
        picture = _of_creatures(columns, colours_of(history))
    elif run := _with_snapshots(source):
        picture = _of_creatures(dict(_unfollowed(run, name, trait, place)), {0: _PLAIN})
    else:
        picture = _of_histograms(stats, trait, place)
    ax = _style.axes(ax, (8, 4.2))
    _style.time_axis(ax)
    ax.set_ylabel(
        _style.words(trait) + ("" if place is None else f" on {_style.plain(names[place])}")
    )
    if not picture.counts.any():
        return _style.note(ax, "no creature has this trait")
    _draw(ax, picture)
    if history:
        _name_branches(ax, columns[history.ticks[-1]], colours_of(history))
    return ax


def _mating_trait(results: Results, species: str) -> str:
    config = results.config["species"][species] if isinstance(results, Run | Simulation) else {}
    if not (trait := mating_trait(config)):
        raise SkerryError("name the trait to draw; only a run with mate choice has a default")
    return trait


def _with_snapshots(results: Results) -> Run | None:
    if not isinstance(results, Run | Simulation) or not results.config["output"].get("snapshots"):
        return None
    run = only_run(results)
    return run if len(run.snapshots) >= _FEWEST_SNAPSHOTS else None


def _column(creatures: Any, trait: str, place: int | None, numbers: NDArray[Any]) -> Column:
    values = creatures[trait].to_numpy()
    kept = np.isfinite(values) & (place is None or creatures["island"].cat.codes.values == place)
    return values[kept], numbers[kept]


def _check_trait(run: Run, trait: str) -> None:
    if trait not in (known := snapshots.trait_names(run._snapshot(None))):
        raise NotRecordedError(f"there is no trait {trait!r}; there are: {', '.join(known)}")


def _followed(history: Speciation, trait: str, place: int | None) -> Iterator[tuple[int, Column]]:
    _check_trait(history._run, trait)
    for tick in history.ticks:
        yield tick, _column(history.at(tick)._cohort.table, trait, place, history._numbers[tick])


def _unfollowed(
    run: Run, species: str, trait: str, place: int | None
) -> Iterator[tuple[int, Column]]:
    _check_trait(run, trait)
    for tick in run.snapshots:
        creatures = run.snapshot(tick)
        creatures = creatures[creatures["species"] == species]
        yield tick, _column(creatures, trait, place, np.zeros(len(creatures), np.uint8))


def _of_creatures(columns: dict[int, Column], colours: dict[int, str]) -> _Picture:
    # The odd outlier would squeeze the rest.
    ends = [np.quantile(values, [0.001, 0.999]) for values, _ in columns.values() if len(values)]
    low, high = (np.min(ends), np.max(ends)) if ends else (0, 0)
    margin = 0.08 * (high - low) or 0.5
    span = (float(low - margin), float(high + margin))
    shades = to_rgba_array(
        [colours.get(n, _style.GREY) for n in range(max(colours, default=0) + 1)]
    )
    shades[:, 3] = 1
    # Summed over a bin's creatures, the last of the four is their number.
    sums = np.array(
        [
            [np.histogram(values, _BINS, span, weights=part)[0] for part in shades[numbers].T]
            for values, numbers in columns.values()
        ]
    )
    sums = scipy.ndimage.gaussian_filter1d(sums, 1.2, axis=2).transpose(0, 2, 1)
    counts = sums[..., 3]
    mixed = sums[..., :3] / np.where(counts > 0, counts, 1)[..., None]
    return _Picture(np.array(list(columns)), np.linspace(*span, _BINS + 1), counts, mixed)


def _of_histograms(stats: Any, trait: str, place: int | None) -> _Picture:
    stats = stats if "island" in stats.dims else stats.expand_dims("island")
    stats = stats if place is None else stats.isel(island=[place])
    edges = trait_variable(stats, trait, "hist").attrs["bin_edges"].copy()
    edges[-1] = min(edges[-1], 2 * edges[-2] - edges[-3]) if np.isinf(edges[-1]) else edges[-1]
    totals = ecology.total(recorded(stats, f"{trait}_hist"), f"{trait}_hist", ["island"])
    counts = np.nan_to_num(totals.transpose("tick", "bin").values.astype(np.float64))
    used = np.flatnonzero(counts.any(axis=0))
    first, end = (max(used[0] - 1, 0), used[-1] + 2) if len(used) else (0, 1)
    counts = counts[:, first:end]
    colours = np.broadcast_to(to_rgba_array(_PLAIN)[0, :3], (*counts.shape, 3))
    return _Picture(totals["tick"].values, edges[first : end + 1], counts, colours)


def _draw(ax: Axes, picture: _Picture) -> None:
    totals = picture.counts.sum(axis=1, keepdims=True)
    # Or a lone vagrant would be as dark as a whole population.
    shares = picture.counts / np.maximum(totals, 0.2 * np.median(totals[totals > 0]))
    # Against a usual tick's peak, since founders that are all alike would outshine the rest.
    peak = np.median(shares.max(axis=1)[totals[:, 0] > 0])
    strength = np.minimum(shares / (0.7 * peak), 1)[..., None] ** 0.6
    image = np.clip(1 - strength * (1 - picture.colours), 0, 1).transpose(1, 0, 2)
    ax.pcolormesh(_style.cell_edges(picture.ticks), picture.edges, image, rasterized=True)


def _name_branches(ax: Axes, last: Column, colours: dict[int, str]) -> None:
    """Numbers at the right edge, which step aside where they would overlap."""
    values, numbers = last
    living = np.unique(numbers[numbers > 0])
    if len(living) > _MOST_NAMED:
        return
    reach = 0.04 * np.ptp(ax.get_ylim())
    placed: list[float] = []
    for number in living.tolist():
        height = float(np.median(values[numbers == number]))
        aside = sum(abs(height - other) < reach for other in placed)
        placed.append(height)
        ax.annotate(
            str(number),
            (1, height),
            (5 + 14 * aside, 0),
            xycoords=("axes fraction", "data"),
            textcoords="offset points",
            va="center",
            weight="bold",
            color=colours[number],
        )
