"""Exact expectations for the wright_fisher kind, derived without sampling and without Skerry.

A generation draws N young on each island from those present, moves whole creatures, and is then
sampled. The number present is therefore random, which the textbook formulae leave out.
"""

from functools import cache

import numpy as np
from scipy import special, stats


def complete(islands, probability):
    """Row a gives the chance that a creature born on a ends on each island."""
    others = (1 - np.eye(islands)) / (islands - 1)
    return (1 - probability) * np.eye(islands) + probability * others


def ring(islands, probability):
    sides = (
        np.eye(islands)[np.arange(islands) - 1] + np.eye(islands)[:, np.arange(islands) - 1]
    ) / 2
    return (1 - probability) * np.eye(islands) + probability * sides


class IslandModel:
    """The chance that two different copies of a marker differ, for each pair of islands.

    It follows a linear recursion, whose weights are moments of the shares K/n, where K of the n
    creatures on an island were born on a given one. Since 1/n is the integral of x^(n-1) from 0 to
    1, each is an integral of a derivative of the multinomial's generating function.
    """

    def __init__(self, size, moves, mutation):
        self.size, self.moves, self.islands = size, moves, len(moves)
        self.one_mutates = 2 * mutation * (1 - mutation)
        nodes, weights = np.polynomial.legendre.leggauss(size + 20)
        self.x, self.y = (axis.ravel() for axis in np.meshgrid(*2 * [(nodes + 1) / 2]))
        self.weights = np.outer(weights, weights).ravel() / 4
        self.to_young, self.to_sample = self._recursions()

    def _sources(self, i, j, x, y, factor):
        """Weights of the birthplaces of two creatures, one on i and one on j; and of one on i."""
        each = 1 + np.outer(x - 1, self.moves[:, i]) + np.outer(y - 1, self.moves[:, j])
        mass = self.weights * each.prod(axis=1) ** self.size
        first, second = (self.size * self.moves[:, island] / each for island in (i, j))
        pairs = (first.T * mass * factor) @ second
        return pairs - np.diag(pairs.diagonal()) / self.size, mass @ first

    def _recursions(self):
        to_young, to_sample = np.zeros((2, *4 * [self.islands]))
        ones = np.ones_like(self.x)
        for i, j in np.argwhere(~np.eye(self.islands, dtype=bool)):
            to_young[i, j] = to_sample[i, j] = self._sources(i, j, self.x, self.y, 1)[0]
        for i in range(self.islands):
            # Parents are drawn with replacement, which gives each ordered pair the weight 1/n².
            two, one = self._sources(i, i, self.x * self.y, ones, self.x * self.y)
            to_young[i, i] = two + np.diag(one) / 2
            # A sample compares different copies, which gives it the weight 1/n(2n - 1).
            two, one = self._sources(i, i, self.x * self.y**2, ones, self.x * self.y**2)
            to_sample[i, i] = 2 * two + np.diag(one)
        return (table.reshape(2 * [self.islands**2]) for table in (to_young, to_sample))

    def _sampled(self, young):
        return (self.to_sample @ young).reshape(self.islands, self.islands)

    def mean_over(self, ticks):
        """From founders whose copies are fair coins."""
        young, total, wanted = np.full(self.islands**2, 0.5), 0, set(ticks)
        for tick in range(1, max(ticks) + 1):
            young = self.one_mutates + (1 - 2 * self.one_mutates) * (self.to_young @ young)
            total = total + young * (tick in wanted)
        return self._sampled(total / len(ticks))

    def equilibrium(self):
        system = np.eye(self.islands**2) - (1 - 2 * self.one_mutates) * self.to_young
        return self._sampled(np.linalg.solve(system, np.full(self.islands**2, self.one_mutates)))


def fst(differing):
    """Hudson's, from such a table."""
    return 1 - differing.diagonal().mean() / differing[~np.eye(len(differing), dtype=bool)].mean()


def genotype_counts(size):
    """Every way that `size` creatures can hold 0, 1 and 2 copies of an allele."""
    return np.array([(size - a - b, a, b) for a in range(size + 1) for b in range(size + 1 - a)])


def next_generation(parents, selection, young):
    """The chance of each row of `young` from each row of `parents`, with no dominance."""
    weighed = parents * [1, 1 + selection / 2, 1 + selection]
    p = weighed @ [0, 0.5, 1] / weighed.sum(axis=1)
    shares = np.maximum(np.stack([(1 - p) ** 2, 2 * p * (1 - p), p**2], axis=1), 1e-300)
    ways = special.gammaln(young.sum(axis=1) + 1) - special.gammaln(young + 1).sum(axis=1)
    return np.exp(np.log(shares) @ young.T + ways)


@cache
def fixation(size, selection, ticks):
    """The chance that one new copy has fixed after `ticks` generations."""
    states = genotype_counts(size)
    step = next_generation(states, selection, states)
    chances = (states == [size - 1, 1, 0]).all(axis=1).astype(float)
    for _ in range(ticks):
        chances = chances @ step
    return chances[states[:, 2] == size].item()


@cache
def island_frequency(size, selection, probability, ticks):
    """The mean over `ticks` of an allele that comes from a mainland of the same size."""
    states = genotype_counts(size)
    arrivals = stats.binom.pmf(np.arange(size + 1), size, probability)
    step = frequency = 0
    for count in np.flatnonzero(arrivals > 1e-12):
        present = states + np.array([0, 0, count])
        step = step + arrivals[count] * next_generation(present, selection, states)
        frequency = frequency + arrivals[count] * (present @ [0, 0.5, 1]) / (size + count)
    chances, total = (states[:, 0] == size).astype(float), 0
    for tick in range(1, max(ticks) + 1):
        total += chances @ frequency * (tick in ticks)
        chances = chances @ step
    return total / len(ticks)


def mainland_equilibrium(size, immigrants, abundances):
    """An island's mean richness, and its colonisations and extinctions a generation.

    A Poisson number of immigrants join the N residents, and N young are drawn from them all. So the
    number of one taxon is a Markov chain of its own, and the expectations add up over the taxa.
    """
    counts = np.arange(size + 1)
    landings = np.arange(int(stats.poisson.isf(1e-12, immigrants)) + 1)
    young = [
        stats.binom.pmf(counts, size, np.arange(size + m + 1)[:, None] / (size + m))
        for m in landings
    ]
    totals = np.zeros(3)
    for share, taxa in zip(
        *np.unique(abundances / np.sum(abundances), return_counts=True), strict=True
    ):
        step = np.zeros((size + 1, size + 1))
        for m, chance in zip(landings, stats.poisson.pmf(landings, immigrants), strict=True):
            for own, weight in enumerate(stats.binom.pmf(np.arange(m + 1), m, share)):
                step += chance * weight * young[m][own : own + size + 1]
        steady = np.linalg.solve((np.eye(size + 1) - step + 1).T, np.ones(size + 1))
        gained, lost = steady[0] * (1 - step[0, 0]), steady[1:] @ step[1:, 0]
        totals += taxa * np.array([1 - steady[0], gained, lost])
    return dict(zip(("richness", "colonisations", "extinctions"), totals, strict=True))
