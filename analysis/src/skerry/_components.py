"""Reducing a creature to what MODES calls a component: those with the same one count as alike."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

from skerry import _arguments
from skerry._differences import Path, items_of
from skerry._replay import Replay
from skerry.errors import SkerryError, SkerryWarning, warn

Creature = dict[str, Any]
Found = dict[str, Any]  # one of the living, as Replay.genomes gives it

_KNOCKOUT_OPTIONS = ("sample", "duration", "repeats", "seed")
_LARGEST_OPTION = 2**31 - 1


class Component(NamedTuple):
    key: str
    complexity: int


class Reducer:
    unit: str  # what its complexity counts

    def check(self, replay: Replay) -> None:
        """Refuses, before the long work, what it could not reduce."""

    def __call__(self, replay: Replay, found: Found) -> Component:
        raise NotImplementedError

    def warn_if_blind(self) -> None:
        """Says so, after the last creature, if it hid all the differences that there were."""


def reducer(
    species: str,
    knockouts: bool | Mapping[str, int],
    grain: float | None,
    parts: Callable[[Creature], Iterable[object]] | None,
) -> Reducer:
    tries = isinstance(knockouts, Mapping) or _arguments.flag(knockouts, "knockouts")
    if tries + (grain is not None) + (parts is not None) > 1:
        raise SkerryError("give only one of knockouts, grain and parts")
    if tries:
        return _ByKnockouts(species, knockouts if isinstance(knockouts, Mapping) else {})
    if parts is not None:
        return _ByFunction(parts)
    return _ByParts() if grain is None else _ByValues(grain)


class _ByValues(Reducer):
    unit = "values"

    def __init__(self, grain: float) -> None:
        if not isinstance(grain, Real) or not 0 <= grain < math.inf:
            raise SkerryError(f"grain must be a number from 0 up, not {grain!r}")
        self._grain: float = grain

    def __call__(self, _: Replay, found: Found) -> Component:
        creature = found["creature"]
        genes = {key: creature[key] for key in ("genome", "loci") if creature.get(key)}
        if not genes:
            raise SkerryError(
                f"{creature['species']} has traits, but no genome or loci; say what makes two "
                'alike, as in parts=lambda it: [round(it["traits"]["dispersal"], 1)]'
            )
        values = list(self._values(genes, ()))
        return Component(repr(values), len(values))

    def _values(self, value: Any, path: Path) -> Iterator[tuple[Path, object]]:
        """Those that are not 0."""
        if isinstance(value, str) and len(items := items_of(value)) > 1:
            value = list(items)
        if isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if item:
                    yield from self._values(item, (*path, key))
        elif isinstance(value, str):
            yield path, value
        elif rounded := self._rounded(value):
            yield path, rounded

    def _rounded(self, number: float) -> float:
        """A whole number may be a code, so it is never rounded."""
        if isinstance(number, int) or self._grain == 0:
            return float(number)
        return float(number - math.remainder(number, self._grain))


class _ByParts(_ByValues):
    """By values only for a kind that names no parts."""

    unit = "parts"

    def __init__(self) -> None:
        super().__init__(0)
        self._first: Found = {}
        self._parts_differ = self._genomes_differ = False

    def __call__(self, replay: Replay, found: Found) -> Component:
        if "parts" not in found:
            return super().__call__(replay, found)
        first = self._first = self._first or found
        self._parts_differ |= found["parts"] != first["parts"]
        self._genomes_differ |= found["creature"]["genome"] != first["creature"]["genome"]
        return Component(repr(found["parts"]), len(found["parts"]))

    def warn_if_blind(self) -> None:
        if self._genomes_differ and not self._parts_differ:
            warn(
                f"the genomes of {self._first['creature']['species']} differ only in their values, "
                "so by their parts all are alike; to tell them apart, give grain=",
                SkerryWarning,
            )


class _ByFunction(Reducer):
    unit = "parts"

    def __init__(self, parts: Callable[[Creature], Iterable[object]]) -> None:
        if not callable(parts):
            raise SkerryError("parts must be a function, which is given a creature")
        self._parts = parts
        self._numbers: dict[tuple[object, ...], int] = {}

    def __call__(self, _: Replay, found: Found) -> Component:
        """By equality and not by their text, since 0.0 and -0.0 are one value."""
        listed = self._parts(found["creature"])
        try:
            parts = tuple(listed)
            number = self._numbers.setdefault(parts, len(self._numbers))
        except TypeError as error:
            raise SkerryError(
                f"parts must give a list of numbers, text or tuples: {error}"
            ) from None
        return Component(str(number), len(parts))


class _ByKnockouts(Reducer):
    unit = "parts that matter"

    def __init__(self, species: str, options: Mapping[str, int]) -> None:
        for name, value in options.items():
            if name not in _KNOCKOUT_OPTIONS:
                known = ", ".join(_KNOCKOUT_OPTIONS)
                raise SkerryError(f"knockouts has no option {name!r}; it has: {known}")
            if _arguments.whole(value, f"the knockouts' {name}") > _LARGEST_OPTION:
                raise SkerryError(f"the knockouts' {name} is too large")
        self._species = species
        self._options = {name: int(value) for name, value in options.items()}
        self._tick = -1
        self._tried: dict[str, Component] = {}

    def check(self, replay: Replay) -> None:
        replay.knockouts(self._species, -1, self._options)

    def __call__(self, replay: Replay, found: Found) -> Component:
        """An island's first bearer of a genome stands for the others."""
        creature = found["creature"]
        if replay.tick != self._tick:
            self._tick, self._tried = replay.tick, {}
        key = repr((found["island"], creature["species"], creature["genome"]))
        if key not in self._tried:
            self._tried[key] = self._try(replay, creature)
        return self._tried[key]

    def _try(self, replay: Replay, creature: Creature) -> Component:
        parts = replay.knockouts(creature["species"], creature["id"], self._options)["parts"]
        kept = [(part["sort"], part["name"]) for part in parts if part["matters"]]
        return Component(repr(kept), len(kept))
