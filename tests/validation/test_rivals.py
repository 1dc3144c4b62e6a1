"""Heterozygosity and Fst against other simulators, whose output the package never touches."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import msprime
import numpy as np
import pytest
from comparison import Comparison, Estimate, assert_caught, assert_pass
from island_study import IslandStudy
from laboratory import tiers

# Mutation is fast, so that the forward simulators soon forget how they began.
QUICK = IslandStudy(islands=4, mutation=1e-3, markers=64, rows=range(1000, 1501, 50))
FULL = IslandStudy(islands=4, mutation=1e-3, markers=64, rows=range(1500, 3501, 50))


@cache
def from_msprime(study, migrants, trees):
    """Each genealogy's diversity within islands and between them, over 32 sites."""
    rate = migrants / study.size / (study.islands - 1)
    genealogies = msprime.sim_ancestry(
        dict.fromkeys(range(study.islands), 10),
        demography=msprime.Demography.island_model([study.size] * study.islands, rate),
        model="dtwf",
        sequence_length=32,
        num_replicates=trees,
        random_seed=1,
    )
    groups = np.arange(20 * study.islands).reshape(study.islands, -1)
    pairs = np.transpose(np.triu_indices(study.islands, 1))
    flips, values = msprime.BinaryMutationModel(), []
    for seed, genealogy in enumerate(genealogies, 1):
        sample = msprime.sim_mutations(genealogy, study.mutation, model=flips, random_seed=seed)
        values.append((sample.diversity(groups).mean(), sample.divergence(groups, pairs).mean()))
    return np.transpose(values)


def slim_counts(study, migrants, markers, seed):
    constants = {
        "ISLANDS": study.islands,
        "SIZE": study.size,
        "MIGRATION": migrants / study.size,
        "MARKERS": markers,
        "MUTATION": study.mutation,
        "FIRST": study.rows[0],
        "LAST": study.rows[-1],
        "EVERY": study.rows.step,
    }
    options = [word for name, value in constants.items() for word in ("-d", f"{name}={value}")]
    command = ["slim", "-s", str(seed), *options, Path(__file__).with_name("islands.slim")]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    counts = [line.split()[1:] for line in lines if line.startswith("counts ")]
    return np.array(counts, float).reshape(len(study.rows), study.islands, markers)


@cache
def from_slim(study, migrants):
    """Each run's diversity within islands and between them, over 8 sites."""
    copies, values = 2 * study.size, []
    for seed in range(1, study.replicates + 1):
        p = slim_counts(study, migrants, 8, seed) / copies
        a, b = (p[:, side] for side in np.triu_indices(study.islands, 1))
        within = 2 * p * (1 - p) * copies / (copies - 1)
        values.append((within.mean(), (a * (1 - b) + b * (1 - a)).mean()))
    return np.transpose(values)


def compare(name, ours, theirs):
    return (
        Comparison(f"H, {name}", Estimate.mean(ours[0]), Estimate.mean(theirs[0])),
        Comparison(f"Fst, {name}", Estimate.fst(*ours), Estimate.fst(*theirs), widest=0.3),
    )


@pytest.mark.parametrize(
    ("study", "migrants", "trees"),
    tiers([(QUICK, 1, 600)], [(FULL, m, 2000) for m in (0.25, 1, 4)]),
)
def test_msprime_agrees(laboratory, study, migrants, trees):
    ours = study.diversities(laboratory, migrants)
    assert_pass(*compare(f"msprime, Nm {migrants}", ours, from_msprime(study, migrants, trees)))


@pytest.mark.parametrize(("study", "trees"), tiers([(QUICK, 600)], [(FULL, 2000)]))
def test_msprime_catches_doubled_migration(laboratory, study, trees):
    ours = study.diversities(laboratory, 2)
    assert_caught(compare("msprime, Nm 1", ours, from_msprime(study, 1, trees))[1])


needs_slim = pytest.mark.skipif(not shutil.which("slim"), reason="needs SLiM 5 on PATH")


@pytest.mark.long
@needs_slim
def test_slim_agrees(laboratory):
    assert_pass(*compare("SLiM, Nm 1", FULL.diversities(laboratory, 1), from_slim(FULL, 1)))


@pytest.mark.long
@needs_slim
def test_slim_catches_doubled_migration(laboratory):
    assert_caught(compare("SLiM, Nm 1", FULL.diversities(laboratory, 2), from_slim(FULL, 1))[1])
