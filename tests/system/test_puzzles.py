"""Plants that feed or harm by a rule over cues, and the measure of who solves them."""

import json

import numpy as np
import pytest
from harness import simulate, skerry
from matplotlib.figure import Figure

import skerry as package
from skerry import plot

PLANTS = {
    "berry": {"cues": ["red"], "rule": "red", "harm": 0},
    "fig": {"cues": ["hard", "large"], "rule": "hard and large", "harm": 0},
    "root": {"rule": "last(red)", "harm": 0},
}
DRY = {"dry": {"plants": {"fig": {}}}}
HARD, LARGE, RED = range(3)
WEST, SELF, EAST = 3, 4, 5


def walker(*row):
    """A genome of one row: something that walks, and then (type, cue, {source: weight}) blocks."""
    legs = [("bias", 0, {}), ("move", 0, {WEST: 1}), ("noise", 0, {}), ("turn", 0, {WEST: 0.5})]
    types, cues, inputs = zip(*legs, *row, strict=True)
    weights = [[block.get(plane, 0) for block in inputs] for plane in range(9)]
    return {"types": types, "plants": cues, "weights": weights}


BLIND = walker(("bias", 0, {}), ("eat", 0, {WEST: 0.6}))
LOOKS = walker(("cue", RED, {}), ("eat", 0, {WEST: 1}))
HALF_RIGHT = walker(("cue", HARD, {}), ("eat", 0, {WEST: 1}))
REMEMBERS = walker(("cue", RED, {}), ("neuron", 0, {WEST: 1, SELF: 1}), ("eat", 0, {WEST: 1}))


def config(genome, plants=PLANTS, **more):
    return {
        "version": 2,
        "ticks": 400,
        "islands": {"count": 1},
        "world": {"width": 60, "height": 60, "plants": plants},
        "species": {
            "grazer": {
                "kind": "blocks",
                "founders": {"count": 100, "genome": genome},
                "blocks": {"width": len(genome["types"]), "height": 1, "passes": 4, "step_cost": 0},
                "energy": {"upkeep": 0},
                "breeding": {"maturity": 10**6},
                "learning": {"enabled": False},
            }
        },
        "output": {"every": 100},
    } | more


def lived(settings):
    sim = package.Simulation(settings)
    sim.step(settings["ticks"])
    return sim


def late_skills(sim, over=("tick", "island")):
    return package.skills(sim.stats.sel(tick=slice(200, None), species="grazer"), over)


@pytest.mark.parametrize(
    ("genome", "expected"),
    [(BLIND, [0, 0, 0]), (LOOKS, [1, 0, 0]), (HALF_RIGHT, [0, 0.7, 0]), (REMEMBERS, [1, 0, 1])],
    ids=["blind", "looks", "half_right", "remembers"],
)
def test_skill_is_found_only_where_a_mind_has_it(genome, expected):
    assert late_skills(lived(config(genome)))["skill"].values == pytest.approx(expected, abs=0.08)


def test_a_guess_has_as_many_false_alarms_as_hits_and_feeds_by_chance():
    skills = late_skills(lived(config(BLIND))).sel(plant="fig")
    assert float(skills["hits"]) == pytest.approx(0.6, abs=0.05)
    assert float(skills["false_alarms"]) == pytest.approx(0.6, abs=0.05)
    assert float(skills["fed"]) == pytest.approx(0.25, abs=0.04)


def test_a_rule_differs_by_habitat_and_changes_by_event():
    sim = lived(
        config(
            LOOKS,
            islands={"count": 3, "habitats": ["north", "south", "north"]},
            habitats={"north": {}, "south": {"plants": {"berry": {"rule": "not red"}}}},
            events=[{"at": 50, "islands": [2], "set": {"world.plants.berry.rule": "not red"}}],
        )
    )
    skill = late_skills(sim, "tick")["skill"].sel(plant="berry")
    assert skill.values == pytest.approx([1, -1, -1], abs=0.02)


def test_a_plant_keeps_its_cues_when_it_is_saved(tmp_path):
    sim = lived(config(LOOKS))
    sim.save(tmp_path / "run")
    cells = sim.cells(0)
    assert package.Simulation.load(tmp_path / "run").cells(0).equals(cells)
    shown = [set(cells["cues"].values[cells["plant"] == plant]) for plant in range(-1, 3)]
    assert shown == [{0}, {0, 1 << RED}, {0, 1, 2, 3}, {0}]


def test_what_a_newcomer_last_met_is_random_unless_it_is_given():
    sim = package.Simulation(config(LOOKS, {"berry": {"cues": ["red"], "rate": 0}}))
    adult = {"species": "grazer", "age": 5}

    def met(creature):
        sim.remove(sim.creatures())
        sim.add([creature] * 20, island=0)
        sim.step(1)
        return {sim.creature(id)["body"]["cues_met"] for id in sim.creatures().index}

    assert met(adult) == {0, 1}
    assert met(adult | {"body": {"cues_met": 1}}) == {1}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('root={"cues": ["red"]}', "root.cues: a branch must have those of its parent run: none"),
        ('fig={"cues": ["hard"]}', "fig.cues: a branch must have those of its parent run: hard, l"),
        ("fig.rule=hard or large", None),
    ],
)
def test_a_branch_may_change_a_plant_s_rule_but_not_its_cues(tmp_path, setting, message):
    parent = simulate(config(LOOKS, ticks=1), tmp_path / "parent").folder
    options = ("--from", parent, "--out", tmp_path / "branch", "--set", f"world.plants.{setting}")
    status = 2 if message else 0
    result = skerry("run", parent / "config.json", *options, "--ticks", 2, status=status)
    assert message is None or message in result.stderr


@pytest.mark.parametrize(
    ("key", "value", "warns"),
    [("rule", "red", False), ("rule", "not red", True), ("niche.peaks", [], False)],
)
def test_an_assay_tells_islands_apart_by_what_their_settings_say(tmp_path, key, value, warns):
    event = {"at": 1, "islands": [1], "set": {f"world.plants.berry.{key}": value}}
    run = simulate(config(LOOKS, ticks=1, islands={"count": 2}, events=[event]), tmp_path / "run")
    errors = skerry("assay", run.folder, "--duration", 1, "--repeats", 1).stderr
    assert ("made island_1 unlike island_0" in errors) == warns


def test_cues_that_nobody_senses_and_no_rule_uses_change_no_life(tmp_path):
    plain = simulate(config(BLIND, {"berry": {}}), tmp_path / "plain")
    cued = simulate(config(BLIND, {"berry": {"cues": ["red"]}}), tmp_path / "cued")
    for name in ("meals", "energy_total", "plants"):
        np.testing.assert_array_equal(plain.stats[name], cued.stats[name])
    with pytest.raises(package.NotRecordedError, match="need a plant with cues"):
        package.skills(package.open(tmp_path / "plain"))


def test_skills_and_cue_blocks_are_drawn_under_their_names(tmp_path):
    sim = lived(config(REMEMBERS, PLANTS | {"grass": {}}))
    key = plot.skills(sim, ax=Figure().add_subplot()).get_legend()
    assert [text.get_text() for text in key.texts] == ["berry", "fig", "root"]
    drawn = plot.mind(sim, sim.creatures().iloc[0], ax=Figure().add_subplot())
    assert "red\ncue" in [text.get_text() for text in drawn.texts]
    sim.save(tmp_path / "run")
    assert package.skills(package.open(tmp_path / "run")).identical(package.skills(sim))
    assert "Skill at each plant" in package.report.write(tmp_path / "run").read_text()


def test_knockouts_find_the_cue_and_the_neuron_that_remember():
    plants = PLANTS | {"root": {"rule": "last(red)"}}
    sim = lived(config(REMEMBERS, plants, ticks=1))
    table = sim.assay(knockouts=True, subjects=1, sample=32, duration=60)
    parts = table[table["silenced"] == "part"]
    assert {"cue red", "neuron"} <= set(parts.loc[parts["matters"], "name"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("world.plants.fig.rule=hard and", "fig.rule: expected a cue at the end"),
        ("world.plants.fig.rule=hard & large", 'expected "and", "or" or "xor" at "& large"'),
        ("world.plants.fig.rule=larg", 'no plant has "larg" among its "cues"'),
        ("world.plants.fig.rule=red", "write last(red)"),
        ("world.plants.fig.rule=hard and not hard", "never true"),
        ('world.plants.fig.cues="hard"', "fig.cues: expected a list"),
        ('world.plants.root.cues=["not"]', "a rule's own words"),
        ('world.plants.root.cues=["a", "b", "c"]', "at most 5 cues"),
        ('habitats.dry.plants.fig.cues=["hard"]', "the same ones in every habitat"),
        ("habitats.dry.plants.fig.rule=blue", 'habitats.dry.plants.fig.rule: no plant has "blue"'),
        ('events=[{"at": 9, "set": {"world.plants.fig.rule": "blue"}}]', 'no plant has "blue"'),
        ('species.grazer.blocks.new_types={"nueron": 1}', "neuron"),
        ('species.grazer.blocks.new_types={"neuron": 0}', "some above 0"),
    ],
)
def test_a_bad_puzzle_is_refused(tmp_path, setting, message):
    (tmp_path / "config.json").write_text(json.dumps(config(LOOKS, habitats=DRY)))
    result = skerry("check", tmp_path / "config.json", "--set", setting, status=2)
    assert message in result.stderr


@pytest.mark.parametrize("owner", ["world", "habitats.dry"])
def test_misses_are_counted_when_only_an_event_or_an_edit_calls_for_a_team(owner, tmp_path):
    settings = config(BLIND, habitats=DRY, islands={"count": 1, "habitats": ["dry"]})
    change = {"set": {f"{owner}.plants.fig.eaters": 2}}
    planned = lived(settings | {"events": [{"at": 201} | change]})
    misses = planned.stats["misses"].sum(["island", "species"])
    assert (misses.sel(plant="fig") > 0).values.tolist() == [False] * 3 + [True] * 2
    assert not misses.drop_sel(plant="fig").any()

    edited = package.Simulation(settings)
    edited.step(200)
    assert "misses" not in edited.stats
    edited.apply(change)
    edited.step(200)
    edited.save(tmp_path / "run")
    assert edited.stats.equals(planned.stats)
    assert package.Simulation.load(tmp_path / "run").stats.equals(planned.stats)
