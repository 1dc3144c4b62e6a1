"""Incompatibilities that arise by mutation, against theory.

Populations are small and mutations rare, and any pair is lethal. So a line of descent takes up each
new allele in turn unless it has one that clashes. A `fault` changes the simulation behind theory's
back.
"""

from itertools import pairwise

import harness
import numpy as np
import pytest
from comparison import STANDARD_ERRORS, Comparison, Estimate, assert_caught, assert_pass
from laboratory import tiers, wright_fisher

import skerry

LOCI = 1024


def config(size, couples, ticks, **incompatibilities):
    """Islands 0 and 1 are a couple, and so on."""
    settings = wright_fisher(size, 2 * couples, ticks, every=ticks)
    lethal = {"loci": LOCI, "effect": 1, "dominance": 1}
    settings["species"]["moth"]["incompatibilities"] = lethal | incompatibilities
    return settings | {"version": 2}


def clashes(run):
    """Which loci clash, as a symmetric matrix."""
    table = skerry.incompatibilities(run)
    first, second = (table[end].str.split(".").str[1].astype(int) for end in ("first", "second"))
    matrix = np.zeros((LOCI, LOCI), bool)
    matrix[first, second] = matrix[second, first] = True
    return matrix


def snowball(partners, arisen):
    """Expected clashes between two lines, in each of which that share of the loci has mutated.

    With c partners a locus, a line has taken up a share X = ln(1 + c × arisen) / c. In a large
    random network, a locus's chance of being in one line by x and in the other by y obeys
    G_xy = exp(cG), so G = -(2/c) ln(1 - cxy/2). A pair is split between the lines if each takes a
    different locus of it first, which has the chance ∫∫ (1 - G_x)(1 - G_y) dx dy up to X.
    """
    share = np.log1p(partners * arisen) / partners
    x = (np.arange(200) + 0.5) / 200 * share
    slopes = x / (1 - partners * np.outer(x, x) / 2)
    return partners * LOCI * share**2 * np.mean((1 - slopes) * (1 - slopes.T))


def growth(folder, couples, times, **fault):
    mutation = 5e-5
    settings = config(8, couples, max(times), mutation=mutation, chance=0.004, **fault)
    settings["output"]["snapshots"] = min(times)
    run = skerry.open(harness.simulate(settings, folder).folder)
    matrix = clashes(run).astype(np.float32)
    partners = matrix.sum() / LOCI
    for tick in times:
        genotypes = run.genotypes(tick=tick).isel(side=0)
        _, firsts = np.unique(genotypes["island"], return_index=True)
        lines = genotypes.to_numpy()[firsts]
        counts = (lines[::2] @ matrix * lines[1::2]).sum(axis=1)
        arisen = 1 - (1 - mutation) ** tick
        yield Comparison(
            f"Incompatibilities after {tick}",
            Estimate.mean(counts),
            Estimate(snowball(partners, arisen)),
            partners * LOCI * (mutation * tick) ** 2,
        )


@pytest.mark.parametrize(("couples", "times"), tiers([(100, [3000])], [(700, [1000, 2000, 3000])]))
def test_incompatibilities_snowball(couples, times, tmp_path):
    assert_pass(*growth(tmp_path / "run", couples, times))


def test_the_snowball_catches_pairs_that_do_no_harm(tmp_path):
    assert_caught(*growth(tmp_path / "run", 20, [3000], effect=0))


def chance_of_a_clash(matrix, arisen, couples=20000):
    """Between two lines, by drawing the order of their mutations in the run's own network."""
    random = np.random.default_rng(1)
    lines = np.arange(2 * couples)
    has, barred = np.zeros((2, len(lines), LOCI), bool)
    counts = random.poisson(-np.log1p(-arisen) * LOCI, len(lines))
    for turn in range(counts.max()):
        some = lines[counts > turn]
        loci = random.integers(LOCI, size=len(some))
        free = ~barred[some, loci]
        has[some[free], loci[free]] = True
        barred[some[free]] |= matrix[loci[free]]
    return Estimate.mean((has[::2] & barred[1::2]).any(axis=1))


def meeting(folder, couples, apart, **fault):
    """Mutation stops in time for the last alleles to be fixed or lost. The islands then grow, and
    swap 5% a generation. A couple is distinct if their ancestries end over a half apart."""
    mutation, contact = 2e-5, apart + 60
    settings = config(4, couples, contact + 40, mutation=mutation, chance=0.01, **fault)
    routes = folder.with_suffix(".csv")
    routes.write_text("from,to\n" + "".join(f"{i},{i ^ 1}\n" for i in range(2 * couples)))
    settings["migration"] |= {"topology": "file", "file": str(routes)}
    settings["events"] = [
        {"at": apart + 1, "set": {"species.moth.mutation": 0}},
        {"at": contact - 1, "set": {"species.moth.wright_fisher.size": 30}},
        {"at": contact, "islands": list(range(0, 2 * couples, 2)), "label": "west"},
        {"at": contact, "set": {"migration.probability": 0.05}},
    ]
    run = skerry.open(harness.simulate(settings, folder).folder)
    west = run.stats["ancestry"].sel(label="west").isel(tick=-1, species=0).to_numpy()
    return Comparison(
        f"Distinct after {apart} apart",
        Estimate.mean(west[::2] - west[1::2] > 0.5),
        chance_of_a_clash(clashes(run), 1 - (1 - mutation) ** apart),
    )


@pytest.mark.long
@pytest.mark.parametrize(
    ("times", "samples"), [([900], [400]), ([400, 600, 900], [3600, 1300, 400])]
)
def test_populations_stay_distinct_more_often_the_longer_they_were_apart(times, samples, tmp_path):
    found = [
        meeting(tmp_path / f"run{apart}", couples, apart)
        for apart, couples in zip(times, samples, strict=True)
    ]
    assert_pass(*found)
    for shorter, longer in pairwise(found):
        error = np.hypot(shorter.measured.error, longer.measured.error)
        assert longer.measured.value - shorter.measured.value > STANDARD_ERRORS * error


def test_meeting_catches_hybrids_that_are_sound(tmp_path):
    assert_caught(meeting(tmp_path / "run", 50, 900, effect=0))
