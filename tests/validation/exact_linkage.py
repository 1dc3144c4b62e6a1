"""Linkage disequilibrium at equilibrium in Skerry's own Wright-Fisher model, with no sampling.

With alleles of +1 and -1, every moment is the mean of a product of alleles. A state says which of
the two loci, A and B, are taken from each of some different haplotypes. A generation back, each
haplotype has any of N parents, and each allele either of that parent's sides. Two alleles with one
ancestor multiply to 1, and a mutation changes the product's sign.
"""

import math
from collections import Counter
from itertools import product

import numpy as np

STATES = [("AB", "AB"), ("A", "AB", "B"), ("A", "A", "B", "B"), ("A", "A"), ("B", "B"), ()]


def draws(count, among):
    """The patterns in which `count` draws with replacement can coincide, and their chances."""
    for pattern in product(range(count), repeat=count):
        if all(value <= max(pattern[:i], default=-1) + 1 for i, value in enumerate(pattern)):
            yield pattern, math.perm(among, len(set(pattern))) / among**count


def state_of(alleles):
    """From a (haplotype, locus) for each allele."""
    odd = [allele for allele, count in Counter(alleles).items() if count % 2]
    haplotypes = {haplotype for haplotype, _ in odd}
    loci = ("".join(sorted(locus for on, locus in odd if on == one)) for one in haplotypes)
    return STATES.index(tuple(sorted(loci)))


def sides(loci, recombination):
    if len(loci) == 1:
        return [((side,), 0.5) for side in (0, 1)]
    pairs = product((0, 1), repeat=2)
    return [((a, b), (recombination if a != b else 1 - recombination) / 2) for a, b in pairs]


def one_generation(size, recombination, mutation):
    step = np.zeros((len(STATES), len(STATES)))
    for row, state in enumerate(STATES):
        for parents, chance in draws(len(state), size):
            for meioses in product(*(sides(loci, recombination) for loci in state)):
                alleles = [
                    ((parent, side), locus)
                    for parent, loci, (chosen, _) in zip(parents, state, meioses, strict=True)
                    for side, locus in zip(chosen, loci, strict=True)
                ]
                kept = (1 - 2 * mutation) ** len(alleles)
                step[row, state_of(alleles)] += chance * kept * math.prod(p for _, p in meioses)
    return step


def sigma_d_squared(size, recombination, mutation):
    """E[D^2] / E[p(1 - p)q(1 - q)], with D, p and q taken over all 2N haplotypes."""
    step = one_generation(size, recombination, mutation)
    moments = [*np.linalg.solve(np.eye(len(STATES) - 1) - step[:-1, :-1], step[:-1, -1]), 1]

    def mean(*state):
        return sum(
            chance * moments[state_of((h, x) for h, xs in zip(on, state, strict=True) for x in xs)]
            for on, chance in draws(len(state), 2 * size)
        )

    apart = mean("A", "A", "B", "B")
    squared = mean("AB", "AB") - 2 * mean("AB", "A", "B") + apart
    return squared / (1 - 2 * mean("A", "A") + apart)
