"""Who would mate with whom, and what would come of it, by the engine's rules.

`settings` is one species' part of a resolved config.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Rows = NDArray[np.intp]

HARM = ("effect", "dominance", "lowers")
LOG_OF_ZERO = -200.0  # finite, so that it can be multiplied by 0


def mate_chance(choosiness: Numbers, hers: Numbers, his: Numbers) -> Numbers:
    """What each father (a column) counts for with each mother (a row), from their traits."""
    widths = np.maximum(choosiness, 0)[:, None] * (hers[:, None] - his)
    return np.asarray(np.exp(-(widths**2) / 2))


def _mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's output for each number."""
    bits = numbers * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ bits >> np.uint64(31))


@lru_cache(maxsize=4)
def _drawn(loci: int, chance: float, seed: int) -> NDArray[np.intp]:
    """The pairs that src/world/incompatibility.c draws, a row each."""
    found = [np.empty((0, 2), np.intp)]
    for first in range(loci):
        later = np.arange(first + 1, loci)
        numbers = later.astype(np.uint64) | np.uint64(seed << 32 | first << 16)
        seconds = later[(_mixed(numbers) >> np.uint64(11)) * 2.0**-53 < chance]
        found.append(np.column_stack([np.full(len(seconds), first), seconds]))
    return np.concatenate(found)


def pairs(settings: Mapping[str, Any]) -> pd.DataFrame:
    """The names of each pair's loci, as genotypes have them, and what the pair does."""
    columns = ["first", "second", *HARM]
    own = settings["incompatibilities"]
    given = [[*pair["loci"], *(pair.get(key, own[key]) for key in HARM)] for pair in own["pairs"]]
    names = np.array([f"incompatibilities.{i}" for i in range(own["loci"])], object)
    drawn = pd.DataFrame(
        names[_drawn(own["loci"], own["chance"], own["seed"])], columns=columns[:2]
    )
    parts = [pd.DataFrame(given, columns=columns), drawn.assign(**{key: own[key] for key in HARM})]
    table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    return table.astype({"effect": float, "dominance": float})


class Carriers:
    """Creatures of a species with incompatibilities, in the order of their `genotypes`."""

    def __init__(self, settings: Mapping[str, Any], genotypes: xr.DataArray) -> None:
        table = pairs(settings)
        names = pd.Index(pd.concat([table["first"], table["second"]]).unique())
        genotypes = genotypes.sel(locus=names.to_list()).sortby(["chromosome", "morgans"])
        names = genotypes.get_index("locus")
        self._alleles = genotypes.to_numpy().astype(np.uint8)
        self._chromosomes = genotypes["chromosome"].to_numpy()
        self._morgans = genotypes["morgans"].to_numpy()
        self._pairs = np.array(
            [names.get_indexer(pd.Index(table[end])) for end in ("first", "second")]
        ).T
        self._lowers = table["lowers"].to_numpy()
        # What is left to a creature, by pair and by its copies of the two alleles.
        shown = table["dominance"].to_numpy()[:, None] * [0, 1, 0] + [0, 0, 1]
        effects = table["effect"].to_numpy()[:, None, None]
        self._left = 1 - effects * shown[:, :, None] * shown[:, None, :]

    def _among(self, *alleles: NDArray[np.uint8]) -> Rows:
        """The pairs of which both alleles are there."""
        carried = np.any([some.any(axis=(0, 1)) for some in alleles], axis=0)
        return np.flatnonzero(carried[self._pairs].all(axis=1))

    def own(self, of: str) -> Numbers:
        """The share of its "viability" or "fertility" that each keeps."""
        copies = self._alleles.sum(axis=1, dtype=np.uint8)
        shares = np.ones(len(copies))
        for pair in self._among(self._alleles):
            if self._lowers[pair] == of:
                first, second = self._pairs[pair]
                shares *= self._left[pair, copies[:, first], copies[:, second]]
        return shares

    def _gametes(self, rows: Rows, pairs: Rows, random: np.random.Generator) -> NDArray[np.float32]:
        """For one gamete of each: which of four combinations of alleles it has at each pair."""
        loci = np.unique(pairs)
        chromosomes = self._chromosomes[loci]
        linked = (np.diff(chromosomes, prepend=-1) == 0) & (chromosomes >= 0)
        distances = np.where(linked, np.diff(self._morgans[loci], prepend=0), np.inf)
        switches = random.random((len(rows), len(loci))) < -np.expm1(-2 * distances) / 2
        sides = np.logical_xor.accumulate(switches, axis=1).astype(np.intp)
        alleles = self._alleles[rows[:, None], sides, loci][:, np.searchsorted(loci, pairs)]
        return np.asarray(np.eye(4, dtype=np.float32)[2 * alleles[..., 0] + alleles[..., 1]])

    def young(self, rows: Rows, other: Carriers, others: Rows, draws: int = 16) -> Numbers:
        """The expected viability times fertility of a child of each couple.

        It is a mean over `draws` children, drawn with a fixed seed. That is exact where both
        parents are homozygous.
        """
        present = self._among(self._alleles[rows], other._alleles[others])
        first, second = np.divmod(np.arange(4), 2)
        left = self._left[present][:, first[:, None] + first, second[:, None] + second]
        logs = np.log(left, out=np.full(left.shape, LOG_OF_ZERO), where=left > 0).astype(np.float32)
        total = np.zeros((len(rows), len(others)))
        if len(present) == 0:
            return total + 1
        random = np.random.default_rng(0)
        for _ in range(draws):
            eggs = self._gametes(rows, self._pairs[present], random)
            sperm = other._gametes(others, self._pairs[present], random)
            weights = (eggs.swapaxes(0, 1) @ logs).swapaxes(0, 1)
            width = 4 * len(present)
            total += np.exp(weights.reshape(-1, width) @ sperm.reshape(-1, width).T)
        return total / draws
