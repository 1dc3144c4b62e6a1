"""Traits that the user names."""

import json

import h5py
import numpy as np
import pytest
from harness import simulate, skerry

import skerry as package


def config(ticks=0, **beak):
    """Creatures that cannot feed or breed."""
    return {
        "ticks": ticks,
        "islands": {"count": 1},
        "world": {"width": 20, "height": 20, "plants": {}},
        "species": {
            "finch": {
                "kind": "process",
                "founders": {"count": 200},
                "energy": {"initial": 500},
                "breeding": {"maturity": 10**6},
                "own_traits": {"beak": beak},
            }
        },
        "output": {"every": 1, "snapshots": 1},
    }


def refusal(folder, settings, *options):
    (folder / "config.json").write_text(json.dumps(settings))
    return skerry("check", folder / "config.json", *options, status=2).stderr


def test_an_own_trait_has_its_plain_name_everywhere(tmp_path):
    run = package.open(simulate(config(initial=-2, variation=0.5), tmp_path / "run").folder)
    beaks = run.snapshot()["beak"]
    assert beaks.mean() == pytest.approx(-2, abs=0.15)
    assert beaks.std() == pytest.approx(0.5, abs=0.1)
    np.testing.assert_allclose(run.creatures()["beak"][beaks.index], beaks, rtol=1e-6)
    assert package.trait_mean(run, "beak").item() == pytest.approx(beaks.mean(), rel=1e-5)
    edges = run.stats["beak_hist"].attrs["bin_edges"]
    assert (edges[0], edges[-1]) == (-8, 8)
    np.testing.assert_array_equal(run.stats["beak_hist"].squeeze(), np.histogram(beaks, edges)[0])


@pytest.mark.parametrize("initial", [-1.5, 1.5])
def test_a_cost_grows_either_side_of_zero_and_an_event_can_change_it(tmp_path, initial):
    free = simulate(config(10, initial=initial), tmp_path / "free")
    later = {"events": [{"at": 5, "set": {"species.finch.own_traits.beak.cost": 0}}]}
    dear = simulate(config(10, initial=initial, cost=2) | later, tmp_path / "dear")
    paid = (free.stats["energy_total"] - dear.stats["energy_total"]).ravel() / 200
    assert paid[4] == 4 * 3
    assert paid[10] == paid[6]


def test_founders_from_a_file_and_copies_keep_their_own_traits(tmp_path):
    first = simulate(config(variation=1), tmp_path / "first")
    (tmp_path / "saved.jsonl").write_text(skerry("creatures", first.folder).stdout)
    founders = {"species.finch.founders": {"count": 200, "file": str(tmp_path / "saved.jsonl")}}
    second = simulate(config(), tmp_path / "second", changes=founders)
    beaks = [{one["traits"]["beak"] for one in run.creatures()} for run in (first, second)]
    assert len(beaks[1]) > 100
    assert beaks[1] <= beaks[0]

    chosen = package.open(first.folder).creatures().nsmallest(1, "beak")
    sim = package.Simulation(config(10))
    sim.add(chosen)
    sim.alter(sim.creatures().index[0], traits={"beak": 3.5})
    sim.step()
    assert sorted(sim.creatures()["beak"].unique()) == pytest.approx([*chosen["beak"], 0, 3.5])


def test_a_sweep_sets_an_own_trait(tmp_path):
    (tmp_path / "base.json").write_text(json.dumps(config()))
    sweep = {"base": "base.json", "grid": {"species.finch.own_traits.beak.initial": [-3, 2]}}
    (tmp_path / "sweep.json").write_text(json.dumps(sweep))
    skerry("sweep", tmp_path / "sweep.json", "--out", tmp_path / "out")
    means = package.trait_mean(package.open_sweep(tmp_path / "out"), "beak")
    assert means.values.ravel().tolist() == [-3, 2]


def test_no_column_of_the_output_can_be_an_own_trait_s_name(tmp_path):
    settings = config()
    settings["species"]["finch"] |= {
        "mainland": {"taxa": 2},
        "chromosomes": [{"morgans": 1}],
        "loci": {"colour": {"at": 0.5}},
        "incompatibilities": {"loci": 2},
        "traits": {"dispersal": {"loci": 2}},
        "feeding": {"trait": "speed", "width": 1},
        "mating": {"trait": "speed", "choosiness": 1},
    }
    settings["world"] |= {"terrain": {"peak": 5}, "sea_level": 0}
    run = package.open(simulate(settings, tmp_path / "run").folder)
    summaries = {name.removesuffix("_hist") for name in run.stats if name.endswith("_hist")}
    with h5py.File(run.snapshots[0]) as file:
        stored = set(file)
    for name in {*run.snapshot(), *run.creatures(), *stored, *summaries} - {"beak"}:
        settings["species"]["finch"]["own_traits"] = {name: {}}
        assert f"species.finch.own_traits.{name}: " in refusal(tmp_path, settings)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('own_traits={"efficiency": {}}', 'built-in trait; set it under "traits"'),
        ('own_traits={"beak/depth": {}}', "only such letters, digits and _"),
        ('own_traits=["beak"]', "expected an object of named entries"),
        ('own_traits={"beak": 1}', "own_traits.beak: expected an object"),
        ("own_traits.beak.min=1", "own_traits.beak.min: expected a number from"),
        ("own_traits.beek.initial=1", 'no "beek" to change'),
        ("traits.beak.initial=1", 'a new trait goes under "own_traits"'),
        (f"own_traits={json.dumps({f'a{i}': {} for i in range(13)})}", "at most 12"),
    ],
)
def test_a_bad_own_trait_is_refused(tmp_path, setting, message):
    assert message in refusal(tmp_path, config(), "--set", f"species.finch.{setting}")


def fishers(beak, events=(), **optimum):
    species = {"kind": "wright_fisher", "own_traits": {"beak": beak}}
    species["wright_fisher"] = {"optimum": {"trait": "beak"} | optimum}
    habitats = {"islands": {"count": 1, "habitats": ["dry"]}, "habitats": {"dry": {}}}
    return habitats | {"ticks": 100, "species": {"a": species}, "events": list(events)}


def eaters(beak, events=(), **niche):
    species = {"kind": "blocks", "own_traits": {"beak": beak}}
    species["feeding"] = {"trait": "beak", "width": 1}
    world = {"plants": {"seed": {"niche": niche}}}
    return {"ticks": 100, "world": world, "species": {"a": species}, "events": list(events)}


def ramp(key, value):
    return [{"at": 1, "until": 10, "ramp": {key: value}}]


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        (fishers({}, value=4), None),
        (fishers({}, value=5), "beak cannot reach its optimum, 5, since its max is 4"),
        (fishers({"max": 4.5}, value=5), None),
        (fishers({}, value=-3, offsets={"dry": -3}), "its optimum, -6, since its min is -4"),
        (fishers({}, ramp("species.a.wright_fisher.optimum.value", 9)), "its optimum, 9,"),
        (eaters({}, peaks=[-4, 4]), None),
        (eaters({}, peaks=[0, 10]), "beak cannot reach a peak of its plants, 10,"),
        (eaters({}, ramp("world.plants.seed.niche.shift", -7), peaks=[1]), "its plants, -6,"),
        (fishers({"locus_mutation": 0.01}), 'no effect, since the trait has no "loci"'),
        (fishers({"locus_mutation": 0.01, "loci": 4}), "the size of a change, is 0"),
        (fishers({"locus_mutation": 0.01, "loci": 4, "mutation": 0.1}), None),
        (
            fishers(
                {"locus_mutation": 0.01, "loci": 4}, ramp("species.a.own_traits.beak.mutation", 1)
            ),
            None,
        ),
    ],
)
def test_a_trait_that_cannot_evolve_as_intended_gets_a_warning(tmp_path, settings, warning):
    (tmp_path / "config.json").write_text(json.dumps(settings))
    said = skerry("check", tmp_path / "config.json").stderr
    assert warning in said if warning else "warning" not in said


def test_a_trait_cannot_take_the_name_of_a_locus_s_statistic(tmp_path):
    settings = fishers({})
    settings["species"]["a"] |= {"loci": {"mean": {}}, "own_traits": {"allele_count": {}}}
    assert "the output uses this name" in refusal(tmp_path, settings)


def test_a_branch_keeps_its_parent_s_own_traits(tmp_path):
    parent = simulate(config(2), tmp_path / "parent")
    other = config(4)
    other["species"]["finch"]["own_traits"] = {"song": {}}
    (tmp_path / "other.json").write_text(json.dumps(other))
    options = ("--from", parent.folder, "--out", tmp_path / "branch")
    message = skerry("run", tmp_path / "other.json", *options, status=2).stderr
    assert "own_traits: a branch must have those of its parent run: beak" in message
