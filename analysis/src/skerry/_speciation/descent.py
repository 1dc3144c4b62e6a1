"""How many of each group descend from each species of the snapshot before.

It is an assignment test. The sources are each species on each island. A creature is likelier to
come from one that is large, that is on its own island, whose markers are like its own, and with
which it could breed. Its taxon and its generation rule some out, and its id may settle the matter.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
import scipy

from skerry._speciation.cohort import Cohort
from skerry._speciation.groups import NONE, Numbers, Rows, mean_crosses, members_of

_SAMPLE, _FEWEST_EACH = 800, 10
_FROM_ELSEWHERE = 0.05  # the odds against a source on the creature's own island
_MOST_INDEPENDENT = 40  # markers; more are linked, or share one pedigree


def descendants(before: Cohort, species: Rows, now: Cohort, groups: Rows) -> Numbers:
    """A row for each group, and a column for each species. Newcomers are in none."""
    flows = np.zeros((groups.max(initial=NONE) + 1, species.max(initial=NONE) + 1))
    if flows.size == 0:
        return flows
    rows, weights = _sample(now, groups)
    parents, _ = _sample(before, species)
    cells = _cells(before, species)
    teams = [parents[team] for team in members_of(cells[parents])]
    firsts = np.array([team[0] for team in teams])
    sources = _sources(cells, cells[firsts])

    odds = np.log(sources.sum(axis=1).A1) + _by_markers(before, sources, now, rows)
    odds += _by_breeding(before, teams, now, rows)
    odds += np.log(_FROM_ELSEWHERE) * (now.islands[rows, None] != before.islands[firsts])
    possible = now.taxa[rows, None] == before.taxa[firsts]
    eldest = pd.Series(before.generations).groupby(species).min()
    possible &= now.generations[rows, None] >= eldest.loc[species[firsts]].to_numpy()
    chances = np.exp(odds - odds.max(axis=1, keepdims=True)) * possible

    shares = np.zeros((len(rows), flows.shape[1]))
    np.add.at(shares.T, species[firsts], chances.T)
    was = np.append(species, NONE)[before.ids.get_indexer(now.ids[rows])]
    shares[was != NONE] = was[was != NONE, None] == np.arange(flows.shape[1])
    totals = shares.sum(axis=1)
    np.add.at(flows, groups[rows], shares * (weights / np.where(totals > 0, totals, 1))[:, None])
    return flows


def _cells(cohort: Cohort, groups: Rows) -> Rows:
    """A number for each group on each island."""
    return np.where(groups == NONE, NONE, groups * len(cohort.island_names) + cohort.islands)


def _sample(cohort: Cohort, groups: Rows) -> tuple[Rows, Numbers]:
    """Some of each group, spread evenly over its islands, and how many each stands for."""
    cells = _cells(cohort, groups)
    places = pd.Series(cells).groupby(cells).cumcount().to_numpy()
    members = members_of(groups)
    each = max(_FEWEST_EACH, _SAMPLE // len(members))
    rows = np.concatenate([own[np.argsort(places[own], kind="stable")[:each]] for own in members])
    weights = _frequency(cells)[rows] / _frequency(cells[rows])
    # A group may have more islands than the sample has creatures.
    covered = np.bincount(groups[rows], weights)[groups[rows]]
    return rows, weights * _frequency(groups)[rows] / covered


def _frequency(labels: Rows) -> Rows:
    _, places, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return counts[places]


def _sources(cells: Rows, chosen: Rows) -> scipy.sparse.csr_matrix:
    """A row for each chosen cell, which marks its creatures."""
    source = pd.Index(chosen).get_indexer(pd.Index(cells))
    rows = np.flatnonzero(source != NONE)
    marks = np.ones(len(rows), np.float32)
    return scipy.sparse.csr_matrix((marks, (source[rows], rows)), (len(chosen), len(cells)))


def _by_markers(
    before: Cohort, sources: scipy.sparse.csr_matrix, now: Cohort, rows: Rows
) -> Numbers:
    """The log likelihood under drift of unknown strength, which says less the longer it ran."""
    means = (sources @ before.markers) / sources.sum(axis=1).A
    own = now.markers[rows].astype(np.float64)
    varied = int(np.count_nonzero(np.ptp(np.vstack([means, own]), axis=0)))
    squares = (own**2).sum(axis=1)[:, None] - 2 * own @ means.T + (means**2).sum(axis=1)
    # One more differing copy, so that a perfect match is not infinitely good.
    return np.asarray(-min(varied, _MOST_INDEPENDENT) / 2 * np.log1p(squares))


def _by_breeding(before: Cohort, teams: list[Rows], now: Cohort, rows: Rows) -> Numbers:
    """Like the log of their success, but bounded, since a line can change fast."""
    success = np.vstack(list(mean_crosses(now.cross_with(before), rows, teams)))
    return np.asarray(-3 * np.log1p(-np.log(np.clip(success, 1e-30, 1)) / 1.5))
