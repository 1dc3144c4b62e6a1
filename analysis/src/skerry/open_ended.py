"""Whether evolution goes on: the four MODES measures of Dolson and others (2019)."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skerry import _arguments
from skerry._components import Component, Creature, Reducer, reducer
from skerry._history import History, Parents, Rerun
from skerry._one import One
from skerry._replay import Replay
from skerry._select import one_species
from skerry.errors import SkerryError

MEASURES = ("change", "novelty", "complexity", "ecology")

_USUAL_SAMPLES, _USUAL_FILTERS = 50, 10
_GENOMES_AT_ONCE = 500


class _Sample(NamedTuple):
    tick: int
    persistent: NDArray[np.int64]
    later_generation: float  # the mean of their descendants'


def modes(
    run: One,
    species: str | None = None,
    every: int | None = None,
    persistence: int | None = None,
    *,
    knockouts: bool | Mapping[str, int] = False,
    grain: float | None = None,
    parts: Callable[[Creature], Iterable[object]] | None = None,
    parents: Parents = (),
    progress: bool = True,
) -> pd.DataFrame:
    """Change, novelty, complexity and ecology, in a row for each `every` ticks.

    They count only creatures that have descendants `persistence` ticks later. Two are alike if
    their genomes have the same parts; or with `knockouts`, the same parts that matter; or with
    `grain`, the same values when rounded to it; or if the function `parts` lists the same for both.
    The run is lived twice more.
    """
    history = History(run, None, parents)
    name = str(one_species(history.run, species)["species"].item())
    reduce = reducer(name, knockouts, grain, parts)
    span = history.end - history.start
    every = _ticks(every, span // _USUAL_SAMPLES, "every")
    persistence = _ticks(persistence, span // _USUAL_FILTERS, "persistence")
    if persistence > span:
        raise SkerryError(
            f"persistence is {persistence:,} ticks, but only {span:,} can be lived again, from "
            f"tick {history.start:,} to {history.end:,}"
        )
    ticks = range(history.start, history.end - persistence + 1, every)
    history.look_at_end()
    history.warn_if_partial()
    with history.replays(progress) as (first, second):
        reduce.check(first.replay)
        samples = list(_filter(first, name, ticks, persistence))
        first.go_to(history.end)  # which checks it
        first.close()
        tally = Tally()
        rows = [_measure(second.go_to(it.tick), it, reduce, tally) for it in samples]
    reduce.warn_if_blind()
    table = pd.DataFrame(rows, index=pd.Index(ticks, name="tick"))
    table.attrs.update(species=name, persistence=persistence, parts=reduce.unit)
    return table


def _ticks(given: int | None, usual: int, what: str) -> int:
    if given is None:
        return max(1, usual)
    if (ticks := _arguments.whole(given, what)) == 0:
        raise SkerryError(f"{what} must be at least 1 tick")
    return ticks


def _filter(rerun: Rerun, species: str, ticks: range, persistence: int) -> Iterator[_Sample]:
    rerun.replay.keep_pedigree(species)
    for tick in ticks:
        attrs, arrays = rerun.go_to(tick + persistence).ancestors(tick)
        generation = attrs["generations"] / (attrs["survivors"] or math.nan)
        yield _Sample(tick, arrays["id"].values, generation)


def _measure(replay: Replay, sample: _Sample, reduce: Reducer, tally: Tally) -> dict[str, Any]:
    components, generations = [], 0
    for first in range(0, len(sample.persistent), _GENOMES_AT_ONCE):
        ids = sample.persistent[first : first + _GENOMES_AT_ONCE].tolist()
        for found in replay.genomes(ids)["living"]:
            component = reduce(replay, found)
            components.append((_digest(component), component.complexity))
            generations += found["creature"]["generation"]
    spanned = sample.later_generation - generations / (len(components) or math.nan)
    return tally.add(components) | {"generations": spanned}


def _digest(component: Component) -> bytes:
    """Novelty remembers every component, so each is kept small."""
    return hashlib.blake2b(component.key.encode(), digest_size=16).digest()


class Tally:
    """The measures of one sample after another."""

    def __init__(self) -> None:
        self._previous: set[bytes] = set()
        self._ever: set[bytes] = set()

    def add(self, persistent: Sequence[tuple[bytes, int]]) -> dict[str, float]:
        """Takes each persistent creature's component and its complexity."""
        counts = Counter(component for component, _ in persistent)
        total = len(persistent)
        entropy = math.fsum(count / total * math.log2(total / count) for count in counts.values())
        row = {
            "change": len(counts.keys() - self._previous),
            "novelty": len(counts.keys() - self._ever),
            "complexity": max((float(size) for _, size in persistent), default=math.nan),
            "ecology": entropy if total else math.nan,
            "persistent": total,
            "components": len(counts),
        }
        self._previous = set(counts)
        self._ever |= self._previous
        return row
