"""Selection against theory. A `fault` changes the simulation behind theory's back."""

import exact
import numpy as np
import pytest
from comparison import Comparison, Estimate, assert_caught, assert_pass
from laboratory import tiers, wright_fisher

ISLANDS_A_RUN = 1000


def frequencies(stats):
    return stats["wright_fisher_allele_count_a"] / (2 * stats["population"])


def kimura(size, selection):
    if selection == 0:
        return 1 / (2 * size)
    return np.expm1(-selection) / np.expm1(-2 * size * selection)


def fixation(laboratory, size, selection, trials, fault=0):
    """Each island is a trial. The error is the binomial's, so the limit is known beforehand."""
    ticks = 10 * size
    loci = {"a": {"selection": selection + fault, "frequency": 0}}
    config = wright_fisher(size, ISLANDS_A_RUN, ticks, every=ticks, loci=loci)
    config["species"]["moth"]["founders"] = [
        {"count": 1, "genome": {"a": [1, 0]}},
        {"count": size - 1},
    ]
    stats = laboratory.replicates(config, trials // ISLANDS_A_RUN)
    fixed = (frequencies(stats.sel(tick=ticks)) == 1).mean().item()
    chance = exact.fixation(size, selection, ticks)
    return Comparison(
        f"Fixation, N {size}, s {selection}",
        Estimate(fixed, np.sqrt(chance * (1 - chance) / trials)),
        Estimate(chance),
        kimura(size, selection),
        widest=0.25,
    )


@pytest.mark.parametrize(
    ("size", "selection", "trials"),
    tiers(
        [(5, 0, 8000), (5, 0.3, 4000)],
        [(10, 0, 30000), (10, -0.1, 30000), (10, 0.2, 15000), (40, 0.1, 5000)],
    ),
)
def test_a_new_copy_fixes_with_kimuras_chance(laboratory, size, selection, trials):
    assert_pass(fixation(laboratory, size, selection, trials))


@pytest.mark.parametrize(
    ("size", "selection", "trials", "fault"),
    tiers([(5, 0, 4000, 0.3)], [(10, 0, 15000, 0.2), (10, 0.2, 30000, -0.2)]),
)
def test_fixation_catches_other_selection(laboratory, size, selection, trials, fault):
    assert_caught(fixation(laboratory, size, selection, trials, fault))


def balance(laboratory, probability, pairs, fault=None):
    """Each even island is a mainland, fixed for an allele that is harmful on the next island."""
    size, selection, rows = 50, -0.4, range(50, 201, 10)
    mainlands = list(range(0, 2 * pairs, 2))
    islands = [mainland + 1 for mainland in mainlands]
    ends = (islands, mainlands) if fault == "reversed" else (mainlands, islands)
    routes = "from,to\n" + "".join(f"{a},{b}\n" for a, b in zip(*ends, strict=True))
    config = wright_fisher(
        size,
        2 * pairs,
        rows[-1],
        every=rows.step,
        loci={"a": {"selection": selection, "frequency": 0}},
        file=laboratory.write(routes, ".csv").name,
        probability=probability * (2 if fault == "doubled" else 1),
    )
    config["species"]["moth"]["founders"] = [
        {"islands": mainlands, "genome": {"a": [1, 1]}},
        {"islands": islands},
    ]
    stats = laboratory.replicates(config, 1).sel(tick=list(rows))
    return Comparison(
        f"Island's frequency, m {probability}",
        Estimate.mean(frequencies(stats).isel(island=islands).mean("tick").values),
        Estimate(exact.island_frequency(size, selection, probability, rows)),
        probability / (-selection / 2),
    )


@pytest.mark.parametrize(
    ("probability", "pairs"), tiers([(0.02, 150)], [(0.005, 800), (0.02, 400), (0.05, 400)])
)
def test_selection_balances_migration_from_a_mainland(laboratory, probability, pairs):
    assert_pass(balance(laboratory, probability, pairs))


@pytest.mark.parametrize("fault", ["doubled", "reversed"])
@pytest.mark.parametrize("pairs", tiers([(40,)], [(200,)]))
def test_the_balance_catches_wrong_migration(laboratory, pairs, fault):
    assert_caught(balance(laboratory, 0.02, pairs, fault))
