"""What incompatible alleles do to their carriers, and that Python sees it as the engine does."""

import json

import numpy as np
import pytest
from harness import ROOT, assert_ledgers_balance, simulate, skerry

import skerry as package
from skerry._barriers import Carriers

SCENARIO = ROOT / "tests" / "scenarios" / "incompatibilities.json"


def cross(kind, mother, father, ticks, islands=1, **harm):
    """Ten of each sex, with these alleles at the loci a and b."""
    creatures = [
        {"sex": sex, "loci": dict(zip("ab", alleles, strict=True))}
        for sex, alleles in (("female", mother), ("male", father))
    ]
    finch = {
        "kind": kind,
        "reproduction": "sexual",
        "sexes": True,
        "founders": {"creatures": creatures * 10},
        "loci": {"a": {}, "b": {}},
        "incompatibilities": {"pairs": [{"loci": ["a", "b"]}]} | harm,
    }
    return {
        "version": 2,
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 11, "height": 11, "plants": {"berry": {"energy": 200, "rate": 0.05}}},
        "species": {"finch": finch},
        "migration": {"probability": 0},
        "output": {"snapshots": ticks, "lineage": True},
    }


NONE, BOTH = [0, 0], [1, 1]
TICKS = {"blocks": 200, "planner": 200, "process": 400, "biochem": 1800}


def assert_share(count, of, chance):
    assert of > 500
    assert abs(count - of * chance) <= 4.5 * np.sqrt(of * chance * (1 - chance))


@pytest.mark.parametrize(
    ("mother", "father", "lost"),
    [
        ((BOTH, NONE), (BOTH, NONE), 0),
        ((BOTH, NONE), (NONE, BOTH), 0.8 * 0.5 * 0.5),
        ((BOTH, BOTH), (NONE, BOTH), 0.8 * 0.5),
        ((BOTH, BOTH), (BOTH, BOTH), 0.8),
    ],
)
@pytest.mark.parametrize("lowers", ["viability", "fertility"])
def test_the_young_suffer_by_effect_and_dominance(mother, father, lost, lowers, tmp_path):
    settings = cross("planner", mother, father, 3, effect=0.8, dominance=0.5, lowers=lowers)
    settings["species"]["finch"] |= {
        "energy": {"initial": 600},
        "breeding": {"maturity": 0, "gestation": 2, "litter_min": 4, "litter_max": 4},
    }
    settings["islands"]["count"] = 600 if (lowers, lost) == ("fertility", 0.8) else 100
    run = simulate(settings, tmp_path / "run")
    stats = {name: values[-1].sum() for name, values in run.stats.items() if values.ndim == 3}
    assert_ledgers_balance(run.stats)
    if lowers == "viability":
        assert_share(stats["deaths_inviability"], stats["births"], lost)
        assert stats["sterile"] == 0
    else:
        assert stats["deaths"] == 0
        assert_share(stats["sterile"] - run.stats["sterile"][0].sum(), stats["births"], lost)


@pytest.mark.parametrize("kind", TICKS)
def test_lethal_hybrids_die_at_birth(kind, tmp_path):
    settings = cross(kind, (BOTH, NONE), (NONE, BOTH), TICKS[kind], effect=1)
    stats = simulate(settings, tmp_path / "run").stats
    assert stats["deaths_inviability"].sum() == stats["births"].sum() > 0
    assert_ledgers_balance(stats)


@pytest.mark.parametrize("kind", TICKS)
def test_the_sterile_are_neither_mothers_nor_fathers(kind, tmp_path):
    settings = cross(kind, (BOTH, BOTH), (BOTH, BOTH), TICKS[kind], effect=1, lowers="fertility")
    sound = [{"sex": sex, "loci": {"a": NONE, "b": NONE}} for sex in ("female", "male")]
    settings["species"]["finch"]["founders"]["creatures"][10:] = sound * 5
    run = package.open(simulate(settings, tmp_path / "run").folder)
    founders = run.genotypes(tick=0).sel(locus="a").sum("side").to_series()
    parents = np.unique(run.lineage()[["mother", "father"]])
    assert run.stats["sterile"][0].item() == 10
    assert set(founders[founders.index.isin(parents)]) == {0}


def test_sterility_lasts_a_life(tmp_path):
    """Were it drawn at each mating, nearly every mother would breed in the end."""
    settings = cross("planner", (BOTH, BOTH), (NONE, NONE), 100, 60, lowers="fertility")
    settings["species"]["finch"] |= {
        "energy": {"initial": 600},
        "breeding": {"maturity": 0, "gestation": 95},
    }
    run = package.open(simulate(settings, tmp_path / "run").folder)
    mothers = run.lineage().query("origin == 'born'")["mother"].nunique()
    assert_share(mothers, 600, 0.5)
    assert mothers <= 600 - run.stats["sterile"][0].sum()


@pytest.mark.parametrize("species", ["finch", "moth", "rabbit"])
def test_python_finds_the_engine_s_load(species):
    sim = package.Simulation(SCENARIO)
    sim.step(300)
    genotypes = sim.genotypes(species)
    carriers = Carriers(sim.config["species"][species], genotypes)
    loads = genotypes["id"].copy(data=1 - carriers.own("viability") * carriers.own("fertility"))
    means = loads.groupby("island").mean()
    recorded = sim.stats["incompatibility_load"].sel(species=species, tick=300)
    assert means.max() > 0.005
    np.testing.assert_allclose(means, recorded.sel(island=means["island"]), atol=1e-12)


@pytest.mark.parametrize("apart", [0.02, 0.3, 5])
def test_python_expects_the_young_that_the_engine_makes(apart):
    """Parents have a and b on different haplotypes, so their young depend on the map."""
    parent = {"loci": {"a": [1, 0], "b": [0, 1]}}
    moth = {
        "kind": "wright_fisher",
        "chromosomes": [{"morgans": 5}],
        "loci": {"a": {"at": 0}, "b": {"at": apart}},
        "incompatibilities": {"pairs": [{"loci": ["b", "a"]}], "effect": 1, "dominance": 0.1},
        "founders": {"creatures": [parent] * 1000},
        "wright_fisher": {"size": 100_000},
    }
    sim = package.Simulation(
        {"islands": {"count": 1}, "species": {"moth": moth}, "output": {"every": 1}}
    )
    parents, rows = Carriers(sim.config["species"]["moth"], sim.genotypes()), np.arange(1000)
    expected = 1 - parents.young(rows, parents, rows).mean()
    sim.step()
    assert sim.stats["incompatibility_load"][-1].item() == pytest.approx(expected, rel=0.1)


def test_the_pairs_follow_their_own_seed_and_chance():
    def pairs(run_seed=1, **own):
        moth = {"kind": "wright_fisher", "incompatibilities": {"loci": 400, "chance": 0.1} | own}
        sim = package.Simulation(
            {"seed": run_seed, "islands": {"count": 1}, "species": {"moth": moth}}
        )
        return set(package.incompatibilities(sim)[["first", "second"]].itertuples(index=False))

    usual = pairs()
    assert_share(len(usual), 400 * 399 // 2, 0.1)
    assert pairs(run_seed=2) == usual
    assert not pairs(chance=0)
    assert_share(len(usual & pairs(seed=1)), len(usual), 0.1)


def test_branches_saved_creatures_and_assays_keep_the_alleles(tmp_path):
    parent = simulate(SCENARIO, tmp_path / "parent")
    changes = {"seed": 7, "ticks": 301}
    branch = simulate(SCENARIO, tmp_path / "branch", "--from", parent.folder, changes=changes)
    load = parent.stats["incompatibility_load"][-1]
    np.testing.assert_array_equal(branch.stats["incompatibility_load"][0], load)

    saved = skerry("creatures", parent.folder, "--species", "finch").stdout
    (tmp_path / "saved.jsonl").write_text(saved)
    changes = {"species.finch.founders.file": str(tmp_path / "saved.jsonl"), "ticks": 0}
    founded = simulate(SCENARIO, tmp_path / "founded", changes=changes)
    alleles = [
        {str(one["incompatibilities"]) for one in run.creatures("--species", "finch")}
        for run in (parent, founded)
    ]
    assert len(alleles[1]) > 10
    assert alleles[1] <= alleles[0]
    skerry("assay", parent.folder, "--species", "finch", "--duration", 5)

    options = ("--from", parent.folder, "--out", tmp_path / "other")
    fewer = ("--set", "species.finch.incompatibilities.loci=99")
    message = skerry("run", SCENARIO, *options, *fewer, status=2).stderr
    assert "species.finch.incompatibilities: a branch must have the loci of its parent" in message


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("incompatibilities={}", 'needs "pairs", or at least 2 "loci"'),
        ("incompatibilities=[]", "incompatibilities: expected an object"),
        ('incompatibilities.pairs={"a": "b"}', "pairs: expected a list"),
        ('incompatibilities.pairs=[["a", "b"]]', "pairs[0]: expected an object"),
        ("incompatibilities.pairs=[{}]", "pairs[0].loci: expected a list of two names"),
        ('incompatibilities.pairs=[{"loci": ["a"]}]', "expected a list of two names"),
        ('incompatibilities.pairs=[{"loci": ["a", 1]}]', "expected a name"),
        ('incompatibilities.pairs=[{"loci": ["a", "c"]}]', 'unknown name "c"'),
        ('incompatibilities.pairs=[{"loci": ["a", "a"]}]', "incompatible with itself"),
        ("loci={}", 'a new locus goes under the species\' "loci"'),
        ("incompatibilities.effect=2", "effect: expected a number from 0 to 1"),
        ("reproduction=clonal", "a clonal species has no hybrids"),
    ],
)
def test_bad_settings_are_refused(setting, message, tmp_path):
    settings = cross("blocks", (NONE, NONE), (NONE, NONE), 1)
    del settings["species"]["finch"]["founders"], settings["species"]["finch"]["sexes"]
    path = tmp_path / "config.json"
    path.write_text(json.dumps(settings))
    assert message in skerry("check", path, "--set", f"species.finch.{setting}", status=2).stderr


def test_the_table_of_pairs_needs_one_species_that_has_some():
    sim = package.Simulation(SCENARIO)
    given = package.incompatibilities(sim, "finch").iloc[0]
    assert given.tolist() == ["a", "b", 0.8, 0.7, "fertility"]
    with pytest.raises(package.SkerryError, match="choose one with species="):
        package.incompatibilities(sim)
    with pytest.raises(package.SkerryError, match='moth has no "incompatibilities"'):
        package.incompatibilities(package.Simulation({"species": {"moth": {"kind": "blocks"}}}))
