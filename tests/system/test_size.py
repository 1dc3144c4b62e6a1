"""Body size: its upkeep, its reserves, and who can eat whom."""

import json

import numpy as np
import pytest
from harness import simulate, skerry

import skerry as package

HUNTERS = {
    "biochem": {},
    "blocks": {},
    "planner": {},
    "process": {},
    "program": {
        "founders": {"count": 30, "genome": "TO0 ENE RND ATK"},
        "program": {"eats_programs": False},
    },
}


def sized(kind, initial, variation=0, **size):
    mass = {"initial": initial, "variation": variation, "min": initial / 10}
    return {"kind": kind, "own_traits": {"mass": mass}, "size": {"trait": "mass"} | size}


def config(species, plants=None, ticks=300):
    world = {"width": 24, "height": 24, "plants": plants or {}}
    return {"version": 2, "ticks": ticks, "world": world, "species": species}


def biting_genome():
    """The founder's, which bites where it would have stepped."""
    sim = package.Simulation(config({"a": {"kind": "blocks"}}, {"seed": {}}))
    genome = sim.creature(sim.creatures().index[0])["genome"]
    return json.loads(json.dumps(genome).replace('"move"', '"bite"'))


@pytest.mark.parametrize("exponent", [None, 0, 1.5])
def test_upkeep_is_a_power_of_size(exponent):
    spent = []
    for upkeep in (0, 2):
        vole = sized("blocks", 8, 3, **({} if exponent is None else {"upkeep_exponent": exponent}))
        vole["energy"] = {"upkeep": upkeep, "initial": 5000, "capacity": 100_000}
        vole["breeding"] = {"maturity": 1000}
        vole["blocks"] = {"action_cost": 0, "step_cost": 0, "bite_cost": 0, "bite_energy": 0}
        sim = package.Simulation(config({"vole": vole}))
        sim.step(100)
        spent.append(5000 - sim.creatures()["energy"])
    relative = sim.creatures()["mass"] / 8
    expected = 200 * relative ** (0.75 if exponent is None else exponent)
    assert relative.max() > 3 * relative.min()
    np.testing.assert_allclose(spent[1] - spent[0], expected, atol=1.01)


def test_efficiency_divides_the_upkeep_of_a_body_of_that_size():
    spent = []
    for upkeep in (0, 2):
        vole = sized("process", 8, 3) | {"traits": {"efficiency": {"initial": 4}}}
        vole["energy"] = {"upkeep": upkeep, "initial": 5000, "capacity": 100_000}
        vole["breeding"] = {"maturity": 1000}
        sim = package.Simulation(config({"vole": vole}))
        sim.step(40)
        spent.append(5000 - sim.creatures()["energy"])
    expected = 80 * (sim.creatures()["mass"] / 8) ** 0.75 / 4
    assert len(expected) > 3
    np.testing.assert_allclose(spent[1] - spent[0], expected, atol=1.01)


def test_one_from_a_file_that_is_below_the_least_size_counts_as_that(tmp_path):
    def energies(mass):
        (tmp_path / "voles.jsonl").write_text(json.dumps(line | {"traits": {"mass": mass}}))
        founders = {"count": 5, "file": str(tmp_path / "voles.jsonl")}
        sim = package.Simulation(config({"vole": vole | {"founders": founders}}))
        sim.step(20)
        return list(sim.creatures()["energy"])

    vole = sized("process", 10)
    sim = package.Simulation(config({"vole": vole}))
    line = {"genome": sim.creature(sim.creatures().index[0])["genome"]}
    assert len(energies(1)) == 5
    assert energies(-3) == energies(0) == energies(1)


def test_a_branch_that_gains_size_counts_a_negative_one_as_the_least(tmp_path):
    def energies(mass):
        vole = {"kind": "process", "own_traits": {"mass": {"initial": mass}}}
        vole["energy"] = {"upkeep": 20}
        parent = simulate(config({"vole": vole}, ticks=1), tmp_path / f"parent{mass}")
        changed = config({"vole": vole | sized("process", 10)}, ticks=10)
        branch = simulate(changed, tmp_path / f"branch{mass}", "--from", parent.folder)
        return list(package.open(branch.folder).creatures()["energy"])

    least = energies(0.999)
    assert least
    assert energies(-3) == least


def test_the_sun_fills_a_small_program_no_further_than_it_can_hold():
    cell = sized("program", 10) | {"energy": {"capacity": 200}}
    cell["founders"] = [{"creatures": [{"genome": "TO0 ENE REP", "traits": {"mass": 2}}]}]
    sim = package.Simulation(config({"cell": cell}) | {"islands": {"count": 1}})
    sim.step(15)
    assert list(sim.creatures()["energy"]) == [40]


def test_an_assay_counts_what_a_small_body_gains_beyond_its_reserves(tmp_path):
    def gained(mass):
        cell = sized("program", 10) | {"energy": {"capacity": 200}}
        cell["founders"] = [{"creatures": [{"genome": "TO0 ENE", "traits": {"mass": mass}}]}]
        run = simulate(config({"cell": cell}, ticks=1), tmp_path / str(mass))
        return set(package.open(run.folder).assay(duration=30, repeats=1)["energy_gained"])

    usual = gained(10)
    assert min(usual) > 0
    assert gained(2) == gained(20) == usual


def test_reserves_are_in_proportion_to_size_for_founders_eaters_and_the_newborn():
    vole = sized("blocks", 8, 3) | {"energy": {"initial": 300, "capacity": 300, "upkeep": 0}}
    vole["own_traits"]["mass"]["mutation"] = 4
    vole["breeding"] = {"energy": 250, "maturity": 30, "share": 0.9}
    sim = package.Simulation(config({"vole": vole}, {"seed": {"energy": 5000, "rate": 0.5}}))
    full = {"small": 0, "large": 0, "newborn": 0}
    for _ in range(60):
        voles = sim.creatures()
        room = (300 * voles["mass"].astype(float) / 8).round() - voles["energy"]
        assert room.min() >= 0
        full["small"] += ((room < 3) & (voles["mass"] < 6)).sum()
        full["large"] += ((room < 3) & (voles["mass"] > 10)).sum()
        full["newborn"] += ((room == 0) & (voles["age"] == 0) & (voles["generation"] > 0)).sum()
        sim.step(1)
    assert min(full.values()) > 0, full


@pytest.mark.parametrize("kind", HUNTERS)
def test_a_hunter_eats_prey_up_to_a_multiple_of_its_own_size(tmp_path, kind):
    def eaten(name, prey):
        hunter = sized(kind, 4, largest_prey=0.5) | {"founders": {"count": 30}, "eats": ["prey"]}
        prey |= {"founders": {"count": 200}, "eats": [], "breeding": {"maturity": 10_000}}
        prey |= {"energy": {"initial": 30, "upkeep": 0}, "traits": {"lifespan": {"initial": 9000}}}
        prey["traits"] |= {trait: {"cost": 0} for trait in ("speed", "sight")}
        prey["blocks"] = dict.fromkeys(
            ("block_cost", "action_cost", "step_cost", "bite_cost", "bite_energy"), 0
        )
        if kind == "blocks":
            hunter["founders"]["genome"] = biting_genome()
        run = simulate(
            config({"a": hunter | HUNTERS[kind], "prey": prey}, {"seed": {}}), tmp_path / name
        )
        return run.stats["deaths_attack"][..., 1].sum()

    assert eaten("as large as can be", sized("blocks", 2)) > 0
    assert eaten("with no size", {"kind": "blocks"}) > 0
    assert eaten("too large", sized("blocks", 2.01)) == 0


def after_a_hunt(hunter, prey_size):
    """The survivors among the hunters and among their prey, which cannot bite."""
    hunter = hunter | {"eats": ["prey"], "breeding": {"maturity": 10_000}}
    prey = sized("blocks", prey_size) | {"founders": {"count": 200}, "eats": []}
    prey |= {"breeding": {"maturity": 10_000}, "energy": {"initial": 900}}
    sim = package.Simulation(config({"a": hunter, "prey": prey}) | {"islands": {"count": 1}})
    sim.step(100)
    everyone = [sim.creature(id_) for id_ in sim.creatures().index]
    return ([one for one in everyone if one["species"] == name] for name in ("a", "prey"))


def test_a_bite_breaks_no_block_of_prey_that_is_too_large():
    def broken(prey_size):
        hunter = sized("blocks", 4) | {"founders": {"count": 30, "genome": biting_genome()}}
        _, prey = after_a_hunt(hunter, prey_size)
        return sum(sum(one["state"]["broken"]) for one in prey)

    assert broken(4) > 0
    assert broken(5) == 0


@pytest.mark.parametrize(
    ("species", "message"),
    [
        ({"size": {"trait": "mass"}}, 'size.trait: unknown trait "mass"'),
        ({"size": {"trait": "mass"}, "own_traits": {"mass": {"initial": 1}}}, "may fall to -4"),
        ({"size": {"largest_prey": 2}}, "size.trait: needs the name of a trait"),
        (sized("wright_fisher", 1), "size"),
    ],
)
def test_a_size_that_cannot_work_is_refused(tmp_path, species, message):
    (tmp_path / "c.json").write_text(json.dumps(config({"vole": {"kind": "blocks"} | species})))
    result = skerry("check", tmp_path / "c.json", status=2)
    assert message in result.stderr
