"""Tree sequences against those that msprime draws for the same island model."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import msprime
import numpy as np
import pytest
from comparison import Comparison, Estimate, assert_caught, assert_pass
from laboratory import tiers, wright_fisher

import skerry

ISLANDS, SAMPLED, BASES = 4, 5, 10**7
SPECTRUM = {"1": (1, 2), "2 or 3": (2, 4), "4 to 9": (4, 10), "10 or more": (10, 40)}
MUTATION = 1e-7


@dataclass(frozen=True)
class Model:
    size: int
    ticks: int
    replicates: int
    migrants: float = 1
    morgans: float = 0.25  # of each of two chromosomes

    @property
    def demography(self):
        demography = msprime.Demography()
        for island in range(ISLANDS):
            demography.add_population(name=f"island_{island}", initial_size=self.size)
        rate = self.migrants / self.size / (ISLANDS - 1)
        demography.set_symmetric_migration_rate(range(ISLANDS), rate)
        return demography


# In 16 generations for each creature, nearly every line finds its ancestor within the run itself.
QUICK = Model(size=25, ticks=1600, replicates=80)
FULL = Model(size=50, ticks=3200, replicates=100)
# Here most are left for msprime.
BRIEF = replace(FULL, ticks=100)


def measures(sequence, seed):
    """Of a sequence whose samples are in order of island. Diversities are per million bases."""
    mutated = msprime.sim_mutations(sequence, MUTATION, random_seed=seed, discrete_genome=False)
    groups = mutated.samples().reshape(ISLANDS, -1)
    spectrum = mutated.allele_frequency_spectrum(polarised=True, span_normalise=False)
    return {
        "diversity": 1e6 * mutated.diversity(groups).mean(),
        "divergence": 1e6 * mutated.divergence(groups, [*combinations(range(ISLANDS), 2)]).mean(),
        **{f"sites in {name}": spectrum[a:b].sum() for name, (a, b) in SPECTRUM.items()},
        "trees": sequence.num_trees,
    }


def estimates(replicates):
    return {name: Estimate.mean([one[name] for one in replicates]) for name in replicates[0]}


@cache
def from_msprime(model):
    """Two chromosomes are as msprime's manual has them, and not from our own map."""
    rate = model.morgans / BASES
    genealogies = msprime.sim_ancestry(
        dict.fromkeys(range(ISLANDS), SAMPLED),
        demography=model.demography,
        model="dtwf",
        recombination_rate=msprime.RateMap(
            position=[0, BASES, BASES + 1, 2 * BASES], rate=[rate, np.log(2), rate]
        ),
        num_replicates=model.replicates,
        random_seed=1,
    )
    return estimates([measures(one, seed) for seed, one in enumerate(genealogies, 1)])


def one_of_ours(model, seed):
    config = wright_fisher(
        model.size,
        ISLANDS,
        model.ticks,
        every=0,
        topology="complete",
        probability=model.migrants / model.size,
    )
    config["species"]["moth"]["chromosomes"] = [{"morgans": model.morgans, "length": BASES}] * 2
    with skerry.Simulation(config, {"seed": seed, "output.trees": True}) as sim:
        sim.step(model.ticks, progress=False)
        sequence = skerry.export.tree_sequence(sim)
    # These have the lowest ids, which says nothing of their parents.
    nodes = np.concatenate([sequence.samples(island)[: 2 * SAMPLED] for island in range(ISLANDS)])
    whole = msprime.sim_ancestry(
        initial_state=sequence.simplify(nodes, keep_input_roots=True, filter_populations=False),
        demography=model.demography,
        model="dtwf",
        recombination_rate=msprime.RateMap(**sequence.metadata["recombination_map"]),
        random_seed=1000 + seed,
    )
    return measures(whole.simplify(), 1000 + seed)


def compare(ours, model):
    measured = estimates([one_of_ours(ours, seed) for seed in range(1, ours.replicates + 1)])
    return {
        name: Comparison(f"{name}, N {model.size}, {ours.ticks} ticks", measured[name], expected)
        for name, expected in from_msprime(replace(model, ticks=0)).items()
    }


@pytest.mark.long
@pytest.mark.parametrize("model", [QUICK, FULL, BRIEF])
def test_genealogies_agree_with_msprime(model):
    assert_pass(*compare(model, model).values())


FAULTS = {
    "size": (2, ["diversity", "divergence", *(f"sites in {name}" for name in SPECTRUM)]),
    "migrants": (0.25, ["divergence", "sites in 4 to 9"]),
    "morgans": (2, ["trees"]),
}


@pytest.mark.parametrize(
    ("model", "fault"), tiers([(QUICK, "migrants")], [(FULL, fault) for fault in FAULTS])
)
def test_msprime_catches_a_wrong_simulation(model, fault):
    factor, shows_in = FAULTS[fault]
    wrong = replace(model, replicates=20, **{fault: getattr(model, fault) * factor})
    comparisons = compare(wrong, model)
    assert_caught(*(comparisons[name] for name in shows_in))
