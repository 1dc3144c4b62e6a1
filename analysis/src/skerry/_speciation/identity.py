"""Which of a snapshot's groups are the species of the one before, and which are new."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from skerry._speciation.cohort import Cohort
from skerry._speciation.descent import descendants
from skerry._speciation.groups import NONE, Forest, Numbers, Rows, relabelled
from skerry._speciation.residence import established

# A species is kept on easier terms than it is founded on, or one near the line would flicker: it
# may leak about this many times as much, and be this many times smaller.
_SLACK = 3
# A group carries a species on if so much of it comes from that species, or if it holds so much of
# what that species would have left.
_OF_THE_GROUP, _OF_THE_SPECIES = 0.5, 0.25
# When two fuse, the elder goes on unless the younger gives this many times as much.
_SENIORITY = 3


@dataclass(frozen=True)
class Succession:
    """Species are numbered from 0 within each snapshot, and any of these may be NONE."""

    members: Rows  # each creature's species
    was: Rows  # for each species, the earlier one that it is
    parents: Rows  # for each species, the earlier one that most of it comes from
    into: Rows  # for each earlier species, the one that holds most of its descendants


def keeping_threshold(threshold: float) -> float:
    return threshold**_SLACK


def first_species(now: Cohort, threshold: float, smallest: int) -> Succession:
    groups = now.forest.groups(threshold)
    counts = established(now, groups, smallest)
    members = relabelled(groups, np.where(counts, np.cumsum(counts) - 1, NONE))
    nobody = np.full(counts.sum(), NONE)
    return Succession(members, nobody, nobody, nobody[:0])


def succeed(
    before: Cohort, species: Rows, ranks: Rows, now: Cohort, threshold: float, smallest: int
) -> Succession:
    """`species` is that of each creature before, and `ranks` is lower for an elder species."""
    loose = keeping_threshold(threshold)
    parts = now.forest.groups(loose)
    flows = descendants(before, species, now, parts)
    expected = _sizes(species) * min(1, len(now.ids) / max(1, len(before.ids)))
    sizes = _sizes(parts)
    may_last = (_SLACK * sizes >= smallest) | established(now, parts, smallest)
    heirs = _heirs(flows * (_carries_on(flows, sizes, expected) & may_last[:, None]), ranks)

    wholes = _rejoined(now.forest, loose, threshold, heirs != NONE)
    was = np.full(wholes.max(initial=NONE) + 1, NONE)
    was[wholes[heirs != NONE]] = heirs[heirs != NONE]
    counts = established(now, relabelled(parts, wholes), smallest) | (was != NONE)
    of_parts = np.where(counts, np.cumsum(counts) - 1, NONE)[wholes]
    members = relabelled(parts, of_parts)

    summed = np.zeros((counts.sum(), flows.shape[1]))
    np.add.at(summed, of_parts[of_parts != NONE], flows[of_parts != NONE])
    carried = summed * _carries_on(summed, _sizes(members), expected)
    return Succession(members, was[counts], _main_sources(summed, members), _greatest(carried.T))


def sources(before: Cohort, species: Rows, now: Cohort, groups: Rows) -> Rows:
    """For each group, the earlier species that most of it comes from, or NONE."""
    return _main_sources(descendants(before, species, now, groups), groups)


def _main_sources(flows: Numbers, groups: Rows) -> Rows:
    is_native = flows.sum(axis=1) >= _OF_THE_GROUP * _sizes(groups)
    return _greatest(flows * is_native[:, None])


def _sizes(labels: Rows) -> Rows:
    return np.bincount(labels[labels != NONE])


def _carries_on(flows: Numbers, sizes: Rows, expected: Numbers) -> NDArray[np.bool_]:
    return (flows >= _OF_THE_GROUP * sizes[:, None]) | (flows >= _OF_THE_SPECIES * expected)


def _greatest(table: NDArray[Any]) -> Rows:
    """Each row's greatest column, or NONE if it has nothing."""
    return np.asarray(np.column_stack([np.zeros(len(table)), table]).argmax(axis=1) - 1)


def _heirs(flows: Numbers, ranks: Rows) -> Rows:
    """The species that each group is. By logarithms, two that go on outweigh one large one."""
    among = np.where(flows > 0, ranks, np.inf)
    is_eldest = among == among.min(axis=1, keepdims=True, initial=np.inf)
    claims = np.log1p(flows * np.where(is_eldest, _SENIORITY, 1))
    groups, species = scipy.optimize.linear_sum_assignment(claims, maximize=True)
    heirs = np.full(len(flows), NONE)
    heirs[groups] = np.where(flows[groups, species] > 0, species, NONE)
    return heirs


def _rejoined(forest: Forest, loose: float, threshold: float, is_heir: NDArray[np.bool_]) -> Rows:
    """Each part's group, once the joins under the threshold are made, but not of two heirs."""
    parts, is_heir = forest.parts(loose), is_heir.copy()
    joined = scipy.cluster.hierarchy.DisjointSet(range(len(is_heir)))
    doubtful = (forest.isolations >= loose) & (forest.isolations < threshold)
    for one, other in parts[forest.joins[doubtful]].tolist():
        heirs = is_heir[[joined[one], joined[other]]]
        if not heirs.all():
            joined.merge(one, other)
            is_heir[joined[one]] = heirs.any()
    roots = np.array([joined[part] for part in range(len(is_heir))], np.intp)
    return np.unique(roots, return_inverse=True)[1]
