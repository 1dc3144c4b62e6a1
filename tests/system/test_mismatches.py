"""`skerry check` warns of kinds that do not mix, and is silent once its advice is taken."""

import json
from itertools import combinations

import numpy as np
import pytest
from harness import ROOT, settings, simulate, skerry

KINDS = ("biochem", "blocks", "planner", "process", "program")
PLANTS = {"berry": {"energy": 60}, "nightshade": {"energy": -60}, "turnip": {"energy": 60}}


def mixture(*kinds):
    species = {kind: {"kind": kind} for kind in kinds}
    return {"islands": {"count": 1}, "world": {"plants": PLANTS}, "species": species}


def warnings(config, tmp_path, changes=None):
    if isinstance(config, dict):
        (tmp_path / "config.json").write_text(json.dumps(config))
        config = tmp_path / "config.json"
    said = skerry("check", config, *settings(changes)).stderr
    return "\n".join(line for line in said.splitlines() if "warning" in line)


@pytest.mark.parametrize(
    ("kinds", "warning", "remedy"),
    [
        ("blocks program", "program needs no food", {"program.energy.upkeep": 4}),
        ("blocks program", "program needs no food", {"blocks.eats": ["program"]}),
        ("blocks program", "program attacks blocks", {"program.program.attack_energy": 10}),
        ("blocks program", "blocks cannot tell that program", {"blocks.wary": True}),
        ("blocks program", "blocks cannot tell that program", {"blocks.eats": ["program"]}),
        ("blocks planner", "blocks and planner eat no plant", {"blocks.eats": ["berry"]}),
        ("blocks process", "a meal of 60 carries process 12 cells", {"process.energy.upkeep": 1}),
        ("biochem planner", "time is on unlike", {"planner.traits.lifespan.initial": 2000}),
        ("biochem planner", "time is on unlike", {"planner.planner.eating_reach": 0}),
        ("blocks process", "blocks must stand on a plant", {"process.eats": ["nightshade"]}),
        ("blocks planner", "planner can tell poison", {"planner.eats": ["berry", "turnip"]}),
        ("blocks planner", "together start on 25% of the land", {"blocks.founders.count": 9}),
    ],
)
def test_each_mismatch_is_named_until_it_is_mended(tmp_path, kinds, warning, remedy):
    config = mixture(*kinds.split())
    assert warning in warnings(config, tmp_path)
    changes = {f"species.{path}": value for path, value in remedy.items()}
    assert warning not in warnings(config, tmp_path, changes)


@pytest.mark.parametrize(
    ("name", "change"), [("goblin", {"wary": True}), ("rabbit", {"process.flight_distance": 0})]
)
def test_those_who_are_said_to_starve_in_fleeing_do(tmp_path, name, change):
    """test_five_kinds.py has the control."""
    example = ROOT / "configs" / "five_kinds.json"
    changes = {f"species.{name}.{key}": value for key, value in change.items()}
    assert warnings(example, tmp_path) == ""
    assert f"{name} flees whenever slime is in sight" in warnings(example, tmp_path, changes)
    stats = simulate(example, tmp_path / "run", changes=changes | {"ticks": 1500}).stats
    alive = stats["population"][-1].sum(0) > 0
    assert alive.tolist() == [it != name for it in ("goblin", "grazer", "norn", "rabbit", "slime")]


@pytest.mark.long
@pytest.mark.parametrize("kinds", list(combinations(KINDS, 2)), ids="-".join)
def test_any_two_kinds_on_their_defaults_are_warned_of_and_seldom_both_thrive(tmp_path, kinds):
    config = mixture(*kinds) | {"version": 2, "ticks": 4000, "world": {"width": 32, "height": 32}}
    said = warnings(config, tmp_path)
    assert ("needs no food" if "program" in kinds else "better forager starves the rest") in said
    runs = (simulate(config | {"seed": seed}, tmp_path / str(seed)) for seed in range(101, 111))
    ends = np.array([run.stats["population"][-1, 0] for run in runs])
    thrive = ends >= 0.1 * ends.sum(axis=1, keepdims=True)
    print(kinds, "have a tenth of the creatures in", thrive.sum(axis=0), "of 10 runs")
    assert thrive.all(axis=1).sum() <= 2


@pytest.mark.parametrize("kind", KINDS)
def test_species_of_one_kind_are_no_mixture(tmp_path, kind):
    config = mixture("wright_fisher")
    config["species"] |= {"first": {"kind": kind}, "second": {"kind": kind}}
    assert warnings(config, tmp_path) == ""


def test_a_run_is_not_warned(tmp_path):
    (tmp_path / "five.json").write_text(json.dumps(mixture(*KINDS) | {"ticks": 0}))
    assert "attacks" in warnings(tmp_path / "five.json", tmp_path)
    assert skerry("run", tmp_path / "five.json", "--out", tmp_path / "run", "--quiet").stderr == ""


@pytest.mark.parametrize("version", [1, 2])
def test_biochem_first_breeds_about_when_the_warning_says(tmp_path, version):
    said = warnings(
        mixture("biochem", "planner") | {"version": version},
        tmp_path,
        {"species.planner.planner.eating_reach": 1},
    )
    age = int(said.partition("an age of about ")[2].split()[0])
    changes = {"version": version, "ticks": 1200, "output.every": 20}
    changes |= {"world.width": 16, "world.height": 16}
    stats = simulate(mixture("biochem"), tmp_path / "run", changes=changes).stats
    assert stats["tick"][stats["births"].ravel() > 0][0] == pytest.approx(age, rel=0.2)
