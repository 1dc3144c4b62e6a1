"""The groups among which genes do not flow, from nothing but how well each pair would breed.

Creatures that breed freely with each other are gathered into *pools*. Two pools are linked by how
well they breed, times the size of the smaller: the creatures' worth of genes that could cross.
Pools are then joined, strongest link first, and a join's isolation is one less its link over the
largest pool of its lesser side. So two tight groups are as isolated as their crosses are poor,
whatever their sizes; a few hybrids are only a thin link; and a continuum, however long, has none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Numbers = NDArray[np.floating[Any]]
# For each of some creatures with each of some others, the success of their cross, from 0 to 1.
Cross = Callable[[Rows, Rows], Numbers]

NONE = -1

_SAMPLE, _MOST_ROUNDS = 500, 20
# Shares of a sound creature's success with its best mate: within a pool, to be recruited to one,
# and to be counted with one when nothing suits better.
_FREELY, _NEARLY, _AT_ALL = 0.75, 0.6, 0.1
# How many creatures stand for their pools: in recruiting, and in measuring links.
_RECRUITERS, _DELEGATES, _FEWEST_EACH = 100, 1200, 6
_CROSSES_AT_ONCE = 1_000_000
_NO_LINK = 1e-6


@dataclass(frozen=True)
class Forest:
    """Each creature's pool, or NONE, and the joins of pools, from the least isolated."""

    pools: Rows
    joins: Rows  # two pools each
    isolations: Numbers

    def groups(self, threshold: float) -> Rows:
        """Each creature's group, or NONE, when the joins that are this isolated are cut."""
        return relabelled(self.pools, self.parts(threshold))

    def parts(self, threshold: float) -> Rows:
        """Each pool's group."""
        count = self.pools.max(initial=NONE) + 1
        kept = self.joins[self.isolations < threshold]
        graph = scipy.sparse.coo_matrix((np.ones(len(kept)), tuple(kept.T)), (count, count))
        return np.asarray(
            scipy.sparse.csgraph.connected_components(graph, directed=False)[1], np.intp
        )


def grow_forest(taxa: Rows, cross: Cross) -> Forest:
    """The creatures must be in a random order, since the first are taken as a sample."""
    pools = np.full(len(taxa), NONE)
    found: list[tuple[float, int, int]] = []
    count = 0
    for rows in members_of(taxa):
        relative = _relative(cross, rows[:_SAMPLE])
        own = _pools(rows, relative)
        pools[rows] = np.where(own == NONE, NONE, own + count)
        found += [(gap, a + count, b + count) for gap, a, b in _joins(rows, own, relative)]
        count += own.max() + 1
    table = np.array(sorted(found)).reshape(-1, 3)
    return Forest(pools, table[:, 1:].astype(np.intp), table[:, 0])


def relabelled(labels: Rows, new: Rows) -> Rows:
    return np.append(new, NONE)[labels]


def members_of(labels: Rows) -> list[Rows]:
    """The places of each label that occurs, but for NONE, in order."""
    places = np.flatnonzero(labels != NONE)
    places = places[np.argsort(labels[places], kind="stable")]
    return np.split(places, np.flatnonzero(np.diff(labels[places])) + 1) if len(places) else []


def delegates(labels: Rows, total: int) -> list[Rows]:
    """The first few places of each label: about `total` in all."""
    members = members_of(labels)
    each = max(_FEWEST_EACH, total // max(1, len(members)))
    return [places[:each] for places in members]


def mean_crosses(cross: Cross, rows: Rows, teams: list[Rows]) -> Iterator[Numbers]:
    """Each row's mean success with each team, a strip of rows at a time."""
    sizes = np.array([len(team) for team in teams])
    others, starts = np.concatenate(teams), np.cumsum(sizes) - sizes
    step = max(1, _CROSSES_AT_ONCE // len(others))
    for first in range(0, len(rows), step):
        yield np.add.reduceat(cross(rows[first : first + step], others), starts, axis=1) / sizes


def between_teams(cross: Cross, teams: list[Rows]) -> Numbers:
    """The mean success of each team with each."""
    means = np.zeros((len(teams), len(teams)))
    if teams:
        sizes = np.array([len(team) for team in teams])
        owners = np.repeat(np.arange(len(teams)), sizes)
        for strip in mean_crosses(cross, np.concatenate(teams), teams):
            own, owners = np.split(owners, [len(strip)])
            np.add.at(means, own, strip / sizes[own, None])
    return means


def _relative(cross: Cross, sample: Rows) -> Cross:
    """A load that all bear alike isolates nobody. Most may be hybrids, so it goes by the best."""
    usual = float(np.quantile(cross(sample, sample).max(axis=1), 0.95)) or 1.0
    return lambda some, others: np.minimum(cross(some, others) / usual, 1)


def _pools(rows: Rows, cross: Cross) -> Rows:
    """A sample's pools recruit from the rest. Those left are sampled again, so the rare are met."""
    pools = np.full(len(rows), NONE)
    left = np.arange(len(rows))
    for _ in range(_MOST_ROUNDS):
        sample, first = left[:_SAMPLE], pools.max() + 1
        found = _cluster(cross(rows[sample], rows[sample]))
        if len(sample) == len(left):
            pools[sample] = first + found
            return pools
        shared = np.bincount(found) > 1
        if not shared.any():
            break
        found = np.where(shared, np.cumsum(shared) - 1, NONE)[found]
        pools[sample] = np.where(found == NONE, NONE, first + found)
        teams = [rows[sample[team]] for team in delegates(found, _RECRUITERS)]
        # Those that were alone in the sample go to the back.
        left = np.append(left[_SAMPLE:], sample[found == NONE])
        best = _best_team(cross, rows[left], teams, _NEARLY)
        pools[left] = np.where(best == NONE, NONE, first + best)
        if len(left := left[best == NONE]) == 0:
            return pools
    if teams := [rows[team] for team in delegates(pools, _RECRUITERS)]:
        pools[left] = _best_team(cross, rows[left], teams, _AT_ALL)
    return pools


def _cluster(success: Numbers) -> Rows:
    if len(success) == 1:
        return np.zeros(1, np.intp)
    tree = scipy.cluster.hierarchy.linkage(
        scipy.spatial.distance.squareform(1 - success, checks=False), "average"
    )
    return np.asarray(scipy.cluster.hierarchy.fcluster(tree, 1 - _FREELY, "distance") - 1, np.intp)


def _best_team(cross: Cross, rows: Rows, teams: list[Rows], least: float) -> Rows:
    return np.concatenate(
        [
            np.where(strip.max(axis=1) >= least, strip.argmax(axis=1), NONE)
            for strip in mean_crosses(cross, rows, teams)
        ]
    )


def _joins(rows: Rows, pools: Rows, cross: Cross) -> Iterator[tuple[float, int, int]]:
    """The isolation and the two pools of each join."""
    peaks = np.bincount(pools[pools != NONE])
    if len(peaks) < 2:
        return
    links = between_teams(cross, [rows[team] for team in delegates(pools, _DELEGATES)])
    links[links < _NO_LINK] = 0
    links *= np.minimum.outer(peaks, peaks)
    tree = scipy.sparse.csgraph.minimum_spanning_tree(
        scipy.sparse.csr_matrix(-np.triu(links, 1))
    ).tocoo()
    joined = scipy.cluster.hierarchy.DisjointSet(range(len(peaks)))
    for edge in np.argsort(tree.data, kind="stable"):
        one, other = int(tree.row[edge]), int(tree.col[edge])
        lesser, greater = sorted((peaks[joined[one]], peaks[joined[other]]))
        yield 1 + tree.data[edge] / lesser, one, other
        joined.merge(one, other)
        peaks[joined[one]] = greater
