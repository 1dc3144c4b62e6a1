"""The biochem kind as a whole: its founder, learning, epidemics, migrants and .gen files."""

import json

import numpy as np
import pytest
from harness import ROOT, simulate, skerry

STAGES = ["baby", "child", "adolescent", "youth", "adult", "old", "senile"]


def config(ticks, side=20, islands=1, every=None, **species):
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": side, "height": side},
        "species": {"norn": {"kind": "biochem", **species}},
        "output": {"every": every or ticks},
    }


@pytest.fixture(scope="module")
def founder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("founder") / "run"
    return simulate(config(1, founders={"count": 1}), folder).creatures()[0]["genome"]


def without(genome, **match):
    genes = [gene for gene in genome["genes"] if not match.items() <= gene.items()]
    assert len(genes) < len(genome["genes"])
    return {"genes": genes}


def generations(seed, folder):
    stats = simulate(config(80000, every=1000), folder, "--seed", seed).stats
    assert all(stats[f"biochem_stage_{stage}"].max() > 0 for stage in STAGES)
    assert stats["deaths_age"].sum() > 0
    return np.nanmax(stats["generation_mean"])


def test_the_founder_lives_every_stage_and_lasts_30_generations(tmp_path):
    assert generations(1, tmp_path / "run") >= 30


@pytest.mark.long
def test_the_founder_lasts_30_generations_in_nine_seeds_of_ten(tmp_path):
    reached = [generations(seed, tmp_path / str(seed)) for seed in range(1, 11)]
    print("generations", np.round(reached, 1))
    assert sum(count >= 30 for count in reached) >= 9


def test_the_printed_founder_is_readable_and_founds_the_same_run(founder, tmp_path):
    digestion = {"reactants": [["starch", 1]], "products": [["glucose", 2]]}
    assert any(digestion.items() <= gene.items() for gene in founder["genes"])
    (tmp_path / "founder.json").write_text(json.dumps(founder))
    given = simulate(config(300, founders={"genome": "founder.json"}), tmp_path / "given")
    assert given.digest == simulate(config(300), tmp_path / "built_in").digest


def cohort(folder, genome, poison="nightshade", **species):
    """The statistics of 200 founders up to age 256, on an island where one plant is poison."""
    setup = config(256, side=64, founders={"count": 200, "genome": genome}, **species)
    energies = {name: -60 if name == poison else 60 for name in ("berry", "nightshade")}
    setup["world"]["plants"] = {name: {"energy": energy} for name, energy in energies.items()}
    return simulate(setup, folder).stats


def poison_shares(stats):
    """Below age 16, and from age 128."""
    poison, meals = (stats[name][-1, 0, 0] for name in ("poison_meals_by_age", "meals_by_age"))
    shares = poison[0] / meals[0], poison[4] / meals[4]
    print("poison shares", np.round(shares, 3), "meals", meals[[0, 4]])
    return shares


@pytest.fixture(scope="module")
def unfocused(founder):
    """The founder, but with no attention drawn by a meal, so that only dendrites can learn."""
    return {
        "genes": [
            {**gene, "significance": 0} if gene.get("stimulus") == "ate" else gene
            for gene in founder["genes"]
        ]
    }


@pytest.mark.parametrize("poison", ["nightshade", "berry"])
def test_it_learns_which_plant_is_poison_only_with_punishment(unfocused, poison, tmp_path):
    young, old = poison_shares(cohort(tmp_path / "whole", unfocused, poison))
    assert old < young / 2
    numb = without(unfocused, locus="decision.chemical_1")  # reward stays: instincts need it
    young, old = poison_shares(cohort(tmp_path / "numb", numb, poison))
    assert old > 0.7 * young


def test_with_learning_off_it_keeps_eating_poison(unfocused, tmp_path):
    young, old = poison_shares(cohort(tmp_path / "run", unfocused, learning={"enabled": False}))
    assert old > 0.7 * young


def test_the_whole_founder_all_but_stops_eating_poison(founder, tmp_path):
    young, old = poison_shares(cohort(tmp_path / "run", founder))
    assert old < young / 10


def test_reward_alone_teaches_an_action_and_not_once_it_is_knocked_out(founder, tmp_path):
    """With no instincts, and no punishment for idling, only a meal's reward favours eating."""
    blank = without(without(founder, gene="instinct"), locus="decision.chemical_1")
    restless = {"importance": 0, "encouragement": 0}
    gains = []
    for name, genome in [("whole", blank), ("numb", without(blank, locus="decision.chemical_0"))]:
        setup = config(
            1000,
            side=48,
            every=100,
            founders={"count": 100, "genome": genome},
            energy={"upkeep": 0},
            biochem=restless,
        )
        setup["world"]["plants"] = {"berry": {}}
        stats = simulate(setup, tmp_path / name).stats
        rates = stats["meals"][1:, 0, 0, 0] / stats["creature_steps"][1:, 0, 0]
        print(name, "meals per 1,000 ticks", np.round(1000 * rates))
        gains.append(rates[-3:].mean() / rates[:3].mean())
    assert gains[0] > 1.5
    assert gains[1] < 1.25


def test_nothing_forages_for_a_creature_without_a_brain(founder, tmp_path):
    brainless = without(founder, lobe="decision")
    stats = simulate(config(600, founders={"genome": brainless}), tmp_path / "run").stats
    assert stats["meals"].sum() == 0
    assert stats["population"][-1].sum() == 0


def epidemic(folder, probability):
    """An outbreak on island 0 of 2, from the ground, for one slow update."""
    setup = config(5000, side=24, islands=2, every=100, biochem={"bacteria": {"infection": 0}})
    path = "species.norn.biochem.bacteria.infection"
    setup["events"] = [
        {"at": 3000, "islands": [0], "set": {path: 0.5}},
        {"at": 3128, "islands": [0], "set": {path: 0}},
    ]
    setup["migration"] = {"interval": 100, "probability": probability}
    return simulate(setup, folder).stats


def test_an_epidemic_crosses_only_with_migrants_and_antibodies_end_infections(tmp_path):
    closed, opened = epidemic(tmp_path / "closed", 0), epidemic(tmp_path / "open", 0.1)
    for stats in (closed, opened):
        print({k: stats[f"biochem_{k}"].sum(axis=(0, 2)) for k in ("infections", "recoveries")})
    assert closed["biochem_infections"][33:, 0].sum() > 0  # from creature to creature
    assert closed["biochem_recoveries"][:, 0].sum() > 0
    assert closed["population"][-1, 1, 0] > 0
    assert closed["biochem_infected"][:, 1].sum() == 0
    assert opened["biochem_infections"][:, 1].sum() > 0


def test_a_migrant_keeps_its_weights_chemistry_pregnancy_and_infection(tmp_path):
    setup = config(1400, side=14, islands=2, biochem={"bacteria": {"infection": 0.1}})
    runs = []
    for probability, ranks in [(0, None), (1, 2)]:
        setup["migration"] = {"interval": 1400, "probability": probability}
        run = simulate(setup, tmp_path / str(probability), ranks=ranks)
        runs.append({creature["id"]: creature for creature in run.creatures()})
    stayed, moved = runs
    assert moved.keys() == stayed.keys()
    assert any(creature["embryos"] for creature in moved.values())
    assert any(creature["state"]["antigen"] != "none" for creature in moved.values())
    for after in moved.values():
        before = stayed[after["id"]]
        assert after["island"] != before["island"]
        assert any(after["learned"]["short_term"])
        assert (after["learned"], after["embryos"]) == (before["learned"], before["embryos"])
        for part in ("chemicals", "loci", "antigen", "toxins", "stage", "susceptibility"):
            assert after["state"][part] == before["state"][part], part


def test_chosen_chemicals_become_statistics(tmp_path):
    stats = simulate(config(8, biochem={"chemicals": ["ageing", 200]}), tmp_path / "run").stats
    assert stats["biochem_chemical_ageing"][0, 0, 0] == 255
    assert stats["biochem_chemical_200"][0, 0, 0] == 0
    assert stats["biochem_drive_hunger"][1, 0, 0] > 0
    assert (stats["biochem_genes"][0, 0, 0], stats["biochem_neurons"][0, 0, 0]) == (144, 952)


def gen_file():
    def gene(kind, subtype, *payload):
        return b"gene" + bytes([kind, subtype, 0, 0, 0, 7, *payload])

    return gene(1, 4, 56, 99) + gene(2, 2, 0, 0) + b"gend"


def test_a_gen_file_founds_a_species_and_its_genes_are_reported(tmp_path):
    (tmp_path / "tiny.gen").write_bytes(gen_file())
    run = simulate(config(1, founders={"count": 1, "genome": "tiny.gen"}), tmp_path / "run")
    genes = run.resume("--ticks", 2).creatures()[0]["genome"]["genes"]
    assert genes == [{"gene": "amount", "chemical": "ageing", "amount": 99}]
    said = skerry("check", tmp_path / "run.json").stderr
    assert "used 1 gene (1 amount); skipped 1 gene (1 for looks)" in said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gen_file()[:23], "byte 12: the file is cut off 11 bytes into a gene of 12"),
        (b"dna3" + gen_file(), 'byte 0: expected "gene" or "gend"'),
        (b"", "byte 0: the file is cut off"),
    ],
)
def test_a_bad_gen_file_is_refused_before_anything_is_made(content, message, tmp_path):
    (tmp_path / "bad.gen").write_bytes(content)
    (tmp_path / "config.json").write_text(json.dumps(config(1, founders={"genome": "bad.gen"})))
    said = skerry("run", tmp_path / "config.json", "--out", tmp_path / "run", status=2).stderr
    assert f"bad.gen: {message}" in said
    assert not (tmp_path / "run").exists()


def test_the_example_config_is_valid():
    assert '"biochem"' in skerry("check", ROOT / "configs" / "biochem.json").stdout
