"""Chromosomes, selected loci and traits with loci, from the config to what is read back."""

import json

import numpy as np
import pytest
import xarray as xr
from harness import ROOT, assert_ledgers_balance, assert_same_run, settings, simulate
from harness import skerry as program

import skerry

SCENARIO = ROOT / "tests" / "scenarios" / "chromosomes.json"
MAP = [{"morgans": 1}, {"morgans": 0.5, "length": 1000}]


def moths(**more):
    moth = {
        "kind": "wright_fisher",
        "wright_fisher": {"size": 200},
        "chromosomes": MAP,
        "markers": {"count": 10, "mutation": 0},
        "loci": {"late": {"chromosome": 1, "at": 0.5}, "soon": {"at": 0.25}},
        "own_traits": {"beak": {"initial": 1, "variation": 0.5, "loci": 5}},
    }
    return {"version": 2, "ticks": 4, "islands": {"count": 1}, "species": {"moth": moth | more}}


def sums(genes, trait):
    return genes.isel(locus=genes["trait"] == trait).sum(["side", "locus"]).values


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    changes = {"ticks": 100, "output.snapshots": 50}
    return simulate(SCENARIO, tmp_path_factory.mktemp("genes") / "run", changes=changes, ranks=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"loci": {"a": {"at": 1.01}}}, "loci.a.at: 1.01 is off chromosome 0, which runs from 0"),
        ({"loci": {"a": {"chromosome": 1, "at": 0.6}}}, "0.6 is off chromosome 1"),
        ({"loci": {"a": {"at": -0.1}}}, "loci.a.at: expected a number from 0"),
        ({"loci": {"a": {"chromosome": 2, "at": 0}}}, "no chromosome 2; the species has 2"),
        ({"loci": {"a": {"chromosome": 1}}}, 'loci.a: needs "at"'),
        ({"chromosomes": []}, 'loci.late.chromosome: the species has no "chromosomes"'),
        ({"loci": {"a": {"at": 0, "selection": {"bog": 1}}}}, 'unknown name "bog"'),
        ({"loci": {"a b": {"at": 0}}}, "letters, digits and _"),
        ({"loci": [{}]}, "loci: expected an object"),
        ({"chromosomes": 3}, "chromosomes: expected a list"),
        ({"chromosomes": [1.5]}, "chromosomes[0]: expected an object"),
        ({"chromosomes": [{"morgans": 150}]}, "chromosomes[0].morgans: expected a number from 0"),
        ({"chromosomes": [{"morgans": 20}] * 11}, "add up to 220 morgans"),
        ({"chromosomes": [{}] * 129}, "at most 128"),
        ({"own_traits": {"beak": {"noise": 1}}}, 'own_traits.beak.noise: the trait needs "loci"'),
        ({"wright_fisher": {"loci": {"a": {"at": 0}}}}, "wright_fisher.loci.a.at: unknown key"),
    ],
)
def test_a_bad_genome_is_refused(change, message):
    with pytest.raises(skerry.SkerryError) as refusal:
        skerry.Simulation(moths(**change))
    assert "species.moth." in str(refusal.value)
    assert message in str(refusal.value)


def test_a_slip_in_a_locus_s_name_does_not_make_a_new_one(tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(moths(chromosomes=[], loci={"soon": {}})))
    slip = ("--set", "species.moth.loci.son.selection=0.1")
    message = program("check", tmp_path / "c.json", *slip, status=2).stderr
    assert 'there is no "son" to change' in message
    program("check", tmp_path / "c.json", "--set", 'species.moth.loci.son={"selection": 0.1}')


def test_the_table_of_loci_gives_their_places():
    loci = skerry.Simulation(moths(chromosomes=[MAP[0] | {"length": 4000}, MAP[1]])).genotypes()
    loci = loci["locus"].to_dataframe()
    markers = loci[loci["sort"] == "marker"]
    assert markers["chromosome"].tolist() == [0] * 8 + [1] * 2
    assert markers["base"].tolist() == [*range(250, 4000, 500), 250, 750]
    assert markers["morgans"].iloc[[0, -1]].tolist() == [0.0625, 0.375]
    assert loci.loc[["soon", "late"], "base"].tolist() == [1000, 999]
    assert loci.index[loci["trait"] == "beak"].tolist() == [f"trait.beak.{i}" for i in range(5)]
    assert not loci.duplicated(["chromosome", "base"]).any()


@pytest.mark.parametrize("species", ["finch", "fly", "moss"])
def test_snapshots_checkpoints_and_the_live_simulation_hold_the_same_alleles(run, species):
    opened = skerry.open(run.folder)
    genes = opened.genotypes(species)
    live = skerry.Simulation.load(run.folder)
    xr.testing.assert_identical(genes, live.genotypes(species))
    xr.testing.assert_identical(genes[genes["island"] == "island_1"], live.genotypes(species, 1))
    printed = run.creatures("--species", species)
    assert [one["id"] for one in printed] == genes["id"].values.tolist()
    for one, alleles in zip(printed, genes.values, strict=True):
        for side in (0, 1):
            bits = [*one["markers"][side], *(pair[side] for pair in one.get("loci", {}).values())]
            effects = [value for pair in one["trait_loci"].values() for value in pair[side]]
            np.testing.assert_array_equal(alleles[side], np.array(bits + effects, np.float32))


def test_an_edited_simulation_saves_the_genes_of_its_earlier_snapshots(run, tmp_path):
    live = skerry.Simulation.load(run.folder)
    live.apply({"label": "new"})
    live.step()
    xr.testing.assert_identical(
        live.save(tmp_path / "saved").genotypes("finch", 50),
        skerry.open(run.folder).genotypes("finch", 50),
    )


def test_unlinked_markers_stay_out_of_snapshots_and_are_read_all_the_same(tmp_path):
    config = moths(chromosomes=[], loci={}, own_traits={}) | {
        "output": {"snapshots": 2, "every": 2}
    }
    run = simulate(config, tmp_path / "run")
    assert b"allele_bits" not in skerry.open(run.folder).snapshots[2].read_bytes()
    counts = skerry.open(run.folder).genotypes(tick=2).sum(["id", "side"])
    np.testing.assert_array_equal(counts, run.stats["allele_count"][1, 0, 0])


def test_the_statistics_are_those_of_the_genes(run):
    opened = skerry.open(run.folder)
    row = opened.stats.sel(tick=100, species="finch", island="island_2")
    genes = opened.genotypes("finch")
    genes = genes[genes["island"] == "island_2"]
    for locus in ("coat", "lethal"):
        assert row[f"allele_count_{locus}"] == genes.sel(locus=locus).sum() > 0
    for trait in ("beak", "lifespan"):
        variance = row[f"{trait}_genetic_variance"].item()
        assert variance == pytest.approx(sums(genes, trait).var(), 1e-4)
    assert row["lifespan_genetic_variance"] != row["lifespan_var"]
    beaks = opened.snapshot()["beak"][genes["id"].values]
    np.testing.assert_allclose(beaks, sums(genes, "beak"), atol=1e-6)


KINDS = {
    "blocks": {},
    "planner": {},
    "process": {"breeding": {"maturity": 20}},
    "biochem": {},
    "program": {"founders": {"genome": "TO0 ENE REP", "count": 40}},
}


@pytest.mark.parametrize("kind", KINDS)
def test_no_young_of_any_kind_outlive_a_lethal_genotype(kind, tmp_path):
    lethal = {"selection": -1, "dominance": 0, "frequency": 0.4, "mutation": 0.1}
    species = {"kind": kind, "founders": {"count": 40}, "loci": {"lethal": lethal}} | KINDS[kind]
    config = {
        "version": 2,
        "ticks": 1500 if kind == "biochem" else 200,
        "islands": {"count": 2},
        "world": {"width": 20, "height": 20, "plants": {"berry": {"energy": 200, "rate": 0.02}}},
        "species": {"example": species},
    }
    run = simulate(config, tmp_path / "run")
    assert_ledgers_balance(run.stats)
    assert run.stats["deaths_inviability"].sum() > 0
    young = [one for one in run.creatures() if one["generation"] > 0]
    assert {sum(one["loci"]["lethal"]) for one in young} == {0, 1}


def test_selection_goes_by_habitat_and_weighs_an_unplaced_kind_s_parents():
    config = moths(loci={"coat": {"at": 0, "selection": {"sooty": 1, "clean": -0.5}}}) | {
        "islands": {"count": 2, "habitats": ["sooty", "clean"]},
        "habitats": {"sooty": {}, "clean": {}},
        "migration": {"probability": 0},
    }
    sim = skerry.Simulation(config)
    sim.step(50)
    assert sim.genotypes().sel(locus="coat").groupby("island").sum(...).values.tolist() == [400, 0]


def test_an_altered_trait_is_inherited_and_altered_alleles_show():
    sim = skerry.Simulation(moths())
    sim.apply({"alter": {"traits": {"beak": 3}, "loci": {"soon": [1, 1]}}})
    sim.step()
    assert sim.creatures()["beak"].mean() == pytest.approx(3, abs=0.1)
    assert sim.creatures()["beak"].std() > 0.2
    assert sim.genotypes().sel(locus="soon").min() == 1
    assert 0.3 < sim.genotypes().sel(locus="late").mean() < 0.7

    finch = {"kind": "blocks", "traits": {"sight": {"loci": 2}}}
    sim = skerry.Simulation({"species": {"finch": finch}, "islands": {"count": 1}})
    sim.alter(0, trait_loci={"sight": [[1, 2], [0.5, 3]]})
    sim.step()
    assert sim.creature(0)["traits"]["sight"] == 6.5


def test_a_branch_with_another_initial_value_leaves_the_young_as_they_were(tmp_path):
    config = moths() | {"events": [{"at": 99, "introduce": {"species": "moth", "count": 1}}]}
    parent = simulate(config, tmp_path / "parent")
    options = ("--from", parent.folder, "--ticks", 8)
    changes = {"species.moth.own_traits.beak.initial": -1, "species.moth.loci.soon.frequency": 0}
    branch = simulate(config, tmp_path / "branch", *options, changes=changes)
    assert branch.digest == simulate(config, tmp_path / "plain", *options).digest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"chromosomes": [{}, {}]}, "chromosomes: a branch cannot change this"),
        ({"loci.soon.at": 0.3}, "loci: a branch must have the loci of its parent run, in their"),
        ({"loci": {}}, "loci: a branch must have those of its parent run"),
        ({"own_traits.beak.loci": 6}, "own_traits.beak.loci: a branch cannot change this"),
        ({"traits.dispersal.loci": 1}, "moth.traits.dispersal.loci: a branch cannot change this"),
    ],
)
def test_a_branch_cannot_change_the_map(change, message, tmp_path):
    skerry.Simulation(moths()).save(tmp_path / "parent")
    (tmp_path / "config.json").write_text(json.dumps(moths()))
    changes = settings({f"species.moth.{key}": value for key, value in change.items()})
    options = ("--from", tmp_path / "parent", "--out", tmp_path / "branch", *changes)
    assert message in program("run", tmp_path / "config.json", *options, status=2).stderr


def genes_of(creature):
    return json.dumps([creature[key] for key in ("markers", "loci", "trait_loci", "traits")])


def test_saved_creatures_keep_their_genes_as_founders_and_as_copies(tmp_path):
    beak = {"variation": 0.5, "loci": 5, "noise": 0.3}
    source = simulate(moths(own_traits={"beak": beak}), tmp_path / "source")
    saved = source.creatures()
    (tmp_path / "saved.jsonl").write_text("\n".join(map(json.dumps, saved)))
    rows = skerry.open(source.folder).creatures()
    for founders in ({"file": "saved.jsonl"}, {"creatures": saved}):
        config = moths(own_traits={"beak": beak}, founders=founders) | {"ticks": 0}
        founded = simulate(config, tmp_path / next(iter(founders))).creatures()
        assert sorted(map(genes_of, founded)) == sorted(map(genes_of, saved))
    sim = skerry.Simulation.load(source.folder)
    sim.remove(sim.creatures())
    sim.add(rows.iloc[:1])
    sim.step()
    pairs = np.array(saved[0]["trait_loci"]["beak"], np.float32)
    young = sim.genotypes().sel(locus="trait.beak.3")
    assert set(young.values.ravel()) == set(pairs[:, 3])


@pytest.mark.parametrize("heredity", [True, False])
def test_what_a_file_leaves_out_is_drawn(heredity, tmp_path):
    line = {"genome": {}, "traits": {"beak": 3}, "loci": {"soon": [0, 1]}}
    (tmp_path / "saved.jsonl").write_text(json.dumps(line))
    sim = skerry.Simulation(
        moths(founders={"file": str(tmp_path / "saved.jsonl")}, heredity=heredity)
    )
    sim.step(0 if heredity else 2)
    genes = sim.genotypes()
    assert (genes.sel(locus="soon") == [0, 1]).all()
    assert (abs(genes.sel(locus=["late", "marker.3"]).mean(["id", "side"]) - 0.5) < 0.2).all()
    np.testing.assert_allclose(sums(genes, "beak"), 3, atol=1e-5)


def test_without_heredity_only_the_markers_are_inherited():
    founder = {"markers": ["1" * 10] * 2}
    sim = skerry.Simulation(moths(heredity=False))
    sim.apply({"alter": founder | {"loci": {"soon": [1, 1]}, "traits": {"beak": 4}}})
    sim.step()
    genes = sim.genotypes()
    assert genes.isel(locus=genes["sort"] == "marker").min() == 1
    assert genes.sel(locus="soon").mean().item() == pytest.approx(0.5, abs=0.12)
    assert sums(genes, "beak").mean() == pytest.approx(1, abs=0.16)


def test_a_taxon_s_alleles_add_up_to_its_own_mean():
    mainland = {"taxa": 4, "immigrants": 5, "trait_spread": {"beak": 1}}
    sim = skerry.Simulation(moths(own_traits={"beak": {"loci": 5}}, mainland=mainland))
    sim.step(3)
    beaks = sim.creatures().assign(sum=sums(sim.genotypes(), "beak")).groupby("taxon")["sum"]
    assert (beaks.max() - beaks.min()).max() < 1e-5
    assert beaks.mean().std() > 0.1


def test_the_order_of_loci_in_the_config_changes_nothing(tmp_path):
    loci = {"b": {"at": 0.5, "selection": 0.3}, "a": {"at": 0.5}, "c": {"at": 0.1, "mutation": 0.1}}
    assert_same_run(
        simulate(moths(loci=loci), tmp_path / "one"),
        simulate(moths(loci=dict(reversed(loci.items()))), tmp_path / "other"),
    )


def test_an_assay_tries_creatures_with_genes(run):
    table = skerry.open(run.folder).assay(species="finch", duration=20, repeats=1)
    assert (table["survivors"] > 0).all()
