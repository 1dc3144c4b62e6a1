"""The program kind through the command line: genomes in and out, errors, and what evolves."""

import json
from collections import Counter

import numpy as np
import pytest
from harness import ROOT, assert_ledgers_balance, simulate, skerry

PLANT = "TO0 ENE REP"


def config_of(ticks, side=64, islands=1, **species):
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": side, "height": side, "plants": {}},
        "species": {name: {"kind": "program", **keys} for name, keys in species.items()},
        "migration": {"probability": 0},
    }


def founded_by(genome, ticks=1, **keys):
    return config_of(ticks, side=16, cell={"founders": {"genome": genome}, **keys})


def codes(run):
    return Counter(creature["genome"]["code"] for creature in run.creatures())


def refusal(config, folder):
    (folder / "config.json").write_text(json.dumps(config))
    result = skerry("run", folder / "config.json", "--out", folder / "run", status=2)
    assert not (folder / "run").exists()
    return result.stderr


@pytest.mark.parametrize(
    ("islands", "ticks"), [(4, 4000), pytest.param(48, 4000, marks=pytest.mark.long)]
)
def test_the_default_lasts_on_lone_islands(islands, ticks, tmp_path):
    changes = {"islands.count": islands, "migration.probability": 0, "ticks": ticks}
    run = simulate({"species": {"x": {"kind": "program"}}}, tmp_path / "run", changes=changes)
    print("the smallest population was", run.stats["population"][1:].min())
    assert run.stats["population"][-1].all()
    assert (run.stats["program_genotypes"].max(axis=0) > 10).all()


@pytest.mark.sanitize
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_genome_file_reads_as_people_save_it(encoding, tmp_path):
    text = "# Grüne Pflanze, no ATK\r\nto0, Ene  // sun\r\n\r\nrep\r\n"
    (tmp_path / "plant.txt").write_bytes(text.encode(encoding))
    assert set(codes(simulate(founded_by("plant.txt"), tmp_path / "run"))) == {PLANT}


def test_a_printed_genome_founds_a_species_as_an_object_or_as_text(tmp_path):
    evolved = simulate(founded_by(PLANT, ticks=300, mutation=5), tmp_path / "evolved")
    genome = max((c["genome"] for c in evolved.creatures()), key=lambda g: len(g["code"]))
    assert genome["code"] != PLANT
    for name, form in {"object": genome, "text": genome["code"]}.items():
        assert set(codes(simulate(founded_by(form), tmp_path / name))) == {genome["code"]}


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "TO0\n# two\nENE RPP",
            'bad.txt:3: unknown mnemonic "RPP" (command 3); did you mean "REP"?',
        ),
        ("", "bad.txt: the genome is empty"),
        ("NOP\n" * 70000, "too long: it has 70000 commands, and program.max_length is 64"),
    ],
    ids=["unknown", "empty", "overlong"],
)
def test_a_bad_genome_file_is_refused_by_name(text, message, tmp_path):
    (tmp_path / "bad.txt").write_text(text)
    said = refusal(founded_by("bad.txt"), tmp_path)
    assert "species.cell.founders.genome" in said
    assert message in said


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"eats": ["cel"]}, '"cel"'), ({"reproduction": "sexual"}, "program kind cannot be sexual")],
)
def test_a_setting_that_it_cannot_honour_is_refused(keys, message, tmp_path):
    assert message in refusal(founded_by(PLANT, **keys), tmp_path)


def test_statistics_agree_with_the_creatures_and_each_other(tmp_path):
    run = simulate(founded_by(PLANT, ticks=300, mutation=5), tmp_path / "run")
    stats, carriers = run.stats, codes(run)
    shares = np.array(list(carriers.values())) / carriers.total()
    lengths = np.array([len(code.split()) for code in carriers])
    assert stats["program_genotypes"][-1].item() == len(carriers) > 10
    assert stats["program_diversity"][-1].item() == pytest.approx(1 - shares @ shares)
    assert stats["program_genome_length"][-1].item() == pytest.approx(shares @ lengths)
    assert stats["program_longest_genome"][-1].item() == lengths.max()
    uses = [values for name, values in stats.items() if name.startswith("program_use_")]
    assert len(uses) == 62
    np.testing.assert_array_equal(sum(uses), stats["program_instructions"])
    np.testing.assert_allclose((stats["program_sun_share"] + stats["program_attack_share"])[1:], 1)


def test_a_virus_sweeps_through_plants_but_less_through_those_that_run_imm(tmp_path):
    def infected_share(host):
        groups = [{"count": 200, "genome": host}, {"count": 10, "genome": "RND VIR"}]
        config = config_of(60, side=16, cell={"mutation": 0, "founders": groups})
        carriers = codes(simulate(config, tmp_path / host.replace(" ", "_")))
        return (carriers["RND VIR"] - 10) / 200

    assert infected_share("EOT") > 0.1
    assert infected_share("IMM") < 0.02


def multiplies_without_sun(code, folder):
    """Whether a few copies, which can gather nothing, grow in number in a field of plants."""
    config = config_of(
        100,
        side=32,
        hunter={
            "mutation": 0,
            "founders": {"count": 20, "genome": code},
            "program": {"sun_energy": 0, "infection_chance": 0},
        },
        plant={"mutation": 0, "founders": {"density": 0.8, "genome": PLANT}},
    )
    stats = simulate(config, folder, changes={"output.every": 10}).stats
    return stats["population"][:, 0, 0].max() >= 40


def hunters_evolve(seed, folder):
    """Whether attack comes to give a quarter of the energy of an island of 200 or more, and the
    commonest attacker of that time can live by attack alone."""
    config = {**config_of(4000, cell={"founders": {"genome": PLANT}}), "seed": seed}
    stats = simulate(config, folder / f"whole{seed}").stats
    shares = np.where(stats["population"] >= 200, stats["program_attack_share"], 0).ravel()
    peak = np.nanargmax(shares)
    print(f"seed {seed}: attack gave {shares[peak]:.2f} at tick {stats['tick'][peak]}")
    if shares[peak] < 0.25:
        return False
    run = simulate(config, folder / f"peak{seed}", "--ticks", stats["tick"][peak])
    code = next(code for code, _ in codes(run).most_common() if "ATK" in code)
    print(f"  {code}; {stats['population'][-1].item()} creatures at the end")
    return multiplies_without_sun(code, folder / f"trial{seed}")


@pytest.mark.long
def test_lineages_that_live_by_attack_evolve_from_a_plant_in_most_seeds(tmp_path):
    seeds = 10
    assert not multiplies_without_sun(PLANT, tmp_path / "control")
    evolved = sum(hunters_evolve(seed, tmp_path) for seed in range(1, seeds + 1))
    print(f"hunters evolved in {evolved} of {seeds} seeds")
    assert evolved > seeds / 2


def test_the_example_config_breeds_hunters_and_lasts(tmp_path):
    stats = simulate(ROOT / "configs" / "programs.json", tmp_path / "run", "--ticks", 3000).stats
    assert_ledgers_balance(stats)
    assert np.nanmax(stats["program_attack_share"]) > 0.25
    assert stats["population"][-1].sum() > 0
