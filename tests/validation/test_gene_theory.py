"""Genes on a map against theory. A `fault` changes the simulation behind theory's back."""

import numpy as np
import pytest
from comparison import Comparison, Estimate, assert_caught, assert_pass
from exact_linkage import sigma_d_squared
from laboratory import tiers

import skerry

FOUNDERS = 50


def islands_of(species, islands, every=1000):
    return skerry.Simulation(
        {
            "version": 2,
            "islands": {"count": islands},
            "world": {"width": 16, "height": 16, "plants": {}},
            "species": {"moth": {"reproduction": "sexual"} | species},
            "migration": {"probability": 0},
            "output": {"every": every},
        }
    )


def crossed(kind, founder, islands, **more):
    """The simulation just after founders that are all alike have bred."""
    species = {"kind": kind, "founders": {"creatures": [founder] * FOUNDERS}} | more
    if kind == "wright_fisher":
        species[kind] = {"size": FOUNDERS}
    else:
        species |= {"energy": {"initial": 600}, "breeding": {"maturity": 0, "gestation": 3}}
    ticks = 1 if kind == "wright_fisher" else 6
    sim = islands_of(species, islands, every=ticks)
    sim.step(ticks, progress=False)
    return sim


def haldane(morgans):
    return (1 - np.exp(-2 * morgans)) / 2


def ratio_of_sums(above, below):
    """Over replicates, with its error by the delta method."""
    ratio = above.sum() / below.sum()
    return Estimate(ratio, Estimate.mean((above - ratio * below) / below.mean()).error)


def recombinants(kind, stretch=1):
    """Sixty markers, 0.05 morgans apart, of which the first forty are on one chromosome."""
    sim = crossed(
        kind,
        {"markers": ["0" * 60, "1" * 60]},
        islands=500,
        chromosomes=[{"morgans": 2 * stretch}, {"morgans": stretch}],
        markers={"count": 60, "mutation": 0},
    )
    young = sim.genotypes().values[sim.creatures()["generation"] == 1].reshape(-1, 60)
    pairs = {f"{0.05 * (b - a):g} morgans": (a, b) for a, b in [(0, 1), (40, 44), (9, 19), (0, 39)]}
    return [
        Comparison(
            f"{kind}, {name}",
            Estimate.mean(young[:, a] != young[:, b]),
            Estimate(haldane(0.05 * (b - a)) if (a < 40) == (b < 40) else 0.5),
        )
        for name, (a, b) in (pairs | {"two chromosomes": (39, 40)}).items()
    ]


@pytest.mark.parametrize("kind", tiers([("wright_fisher",)], [("blocks",)]))
def test_recombination_follows_haldane(kind):
    assert_pass(*recombinants(kind))


def test_haldane_catches_a_longer_map():
    assert_caught(*recombinants("wright_fisher", stretch=1.25)[:3])


def ohta_kimura(rho):
    return (10 + rho) / (22 + 13 * rho + rho**2)


@pytest.mark.parametrize("rho", [0, 1, 4, 20])
def test_the_exact_disequilibrium_tends_to_ohta_and_kimura_s(rho):
    size = 10_000
    assert sigma_d_squared(size, rho / (4 * size), 1e-7) == pytest.approx(ohta_kimura(rho), 0.01)


def disequilibria(islands, stretch=1):
    """Sampled every 2N generations, from when the start has less than 0.1% left to say."""
    size, markers, spacing, mutation, lags = 25, 400, 0.005, 0.001, (2, 8, 40)
    species = {
        "kind": "wright_fisher",
        "wright_fisher": {"size": size},
        "chromosomes": [{"morgans": markers * spacing * stretch}],
        "markers": {"count": markers, "mutation": mutation},
    }
    sim = islands_of(species, islands)
    sim.step(400, progress=False)
    squares, spreads = np.zeros((2, len(lags), islands))
    for _ in range(12):
        sim.step(2 * size, progress=False)
        haplotypes = sim.genotypes().values.reshape(islands, 2 * size, markers)
        p = haplotypes.mean(axis=1)
        for i, lag in enumerate(lags):
            both = (haplotypes[..., lag:] * haplotypes[..., :-lag]).mean(axis=1)
            squares[i] += ((both - p[:, lag:] * p[:, :-lag]) ** 2).sum(axis=1)
            spreads[i] += ((p * (1 - p))[:, lag:] * (p * (1 - p))[:, :-lag]).sum(axis=1)
    shares = haldane(spacing * np.array(lags))
    return [
        Comparison(
            f"rho {4 * size * share:.1f}",
            ratio_of_sums(squares[i], spreads[i]),
            Estimate(sigma_d_squared(size, share, mutation)),
            ohta_kimura(4 * size * share),
        )
        for i, share in enumerate(shares)
    ]


def test_linkage_under_drift():
    assert_pass(*disequilibria(200))


def test_linkage_catches_a_longer_map():
    assert_caught(*disequilibria(60, stretch=2))


def realised_heritability(heritability, islands, noise_scale=1):
    """The greatest 30% of the founders breed. Their values are normal, so R = h2 S is exact."""
    noise = noise_scale * np.sqrt(1 / heritability - 1)
    beak = {"variation": 1, "loci": 20, "noise": noise, "min": -30, "max": 30}
    sim = islands_of(
        {
            "kind": "wright_fisher",
            "wright_fisher": {"size": 500},
            "chromosomes": [{}],
            "own_traits": {"beak": beak},
        },
        islands,
    )

    def means(table):
        return table.groupby("island", observed=True)["beak"].mean().to_numpy()

    founders = sim.creatures()
    chosen = founders.groupby("island", observed=True)["beak"].rank(pct=True) > 0.7
    sim.remove(founders[~chosen])
    sim.step()
    before = means(founders)
    measured = ratio_of_sums(means(sim.creatures()) - before, means(founders[chosen]) - before)
    return Comparison(f"h2 {heritability}", measured, Estimate(heritability))


@pytest.mark.parametrize(("heritability", "islands"), tiers([(0.8, 40), (0.5, 60)], [(0.2, 300)]))
def test_the_breeder_s_equation(heritability, islands):
    assert_pass(realised_heritability(heritability, islands))


def test_the_breeder_s_equation_catches_other_noise():
    assert_caught(realised_heritability(0.5, 60, noise_scale=1.25))


def deaths_at_birth(selection, dominance, fault=None):
    """Of the young of heterozygotes."""
    locus = {"selection": selection, "dominance": dominance if fault is None else fault}
    sim = crossed("blocks", {"loci": {"coat": [0, 1]}}, 300, loci={"coat": locus})
    row = sim.stats.isel(tick=-1, species=0)
    fitness = np.array([1, 1 + dominance * selection, 1 + selection])
    return Comparison(
        f"s {selection}, h {dominance}",
        ratio_of_sums(row["deaths_inviability"].values, row["births"].values),
        Estimate(1 - fitness @ [0.25, 0.5, 0.25] / fitness.max()),
    )


@pytest.mark.parametrize(("selection", "dominance"), tiers([(0.5, 4)], [(-1, 0), (1, 0.5)]))
def test_the_young_of_a_placed_kind_die_by_their_fitness(selection, dominance):
    assert_pass(deaths_at_birth(selection, dominance))


def test_deaths_at_birth_catch_another_dominance():
    assert_caught(deaths_at_birth(-1, 0, fault=0.1))
