"""Adding, removing and altering chosen creatures, by events."""

import json

import pytest
from harness import SCENARIOS, assert_ledgers_balance, assert_same_run, simulate, skerry
from random_config.schema import deeds

import skerry as package  # isort: skip

FIXED = ("species", "island", "id", "mother", "father", "birth_island", "generation", "parent_age")
KINDS = ("biochem", "blocks", "optimiser", "planner", "process", "program", "wright_fisher")
EACH_KIND = [path for path in SCENARIOS if path.stem in (*KINDS, "selection")]


def config(*events, ticks=0, kind="blocks", islands=2, **species):
    return {
        "ticks": ticks,
        "islands": {"count": islands},
        "world": {"width": 12, "height": 10},
        "species": {"grazer": {"kind": kind, "founders": {"count": 10}, **species}},
        "migration": {"interval": 5, "probability": 0.2, "travel_time": 2},
        "events": [{"at": 0, **event} for event in events],
        "output": {"every": 1},
    }


def by_id(run):
    return {creature["id"]: creature for creature in run.creatures()}


def without(creature, *keys):
    return {key: value for key, value in creature.items() if key not in keys}


@pytest.fixture(scope="module", params=EACH_KIND, ids=lambda path: path.stem)
def veteran(request, tmp_path_factory):
    """A scenario, and the creature of one of its runs that has lived longest."""
    run = simulate(request.param, tmp_path_factory.mktemp("veteran") / "run", "--ticks", 33)
    return request.param, max(run.creatures("--island", 0), key=lambda creature: creature["age"])


def assert_goes_on(scenario, changes, run, folder):
    """The creatures in memory and those read from the checkpoint have one future."""
    whole = simulate(scenario, folder / "whole", "--ticks", 30, changes=changes)
    assert_ledgers_balance(whole.stats)
    assert whole.digest == run.resume("--ticks", 30).digest


@pytest.mark.sanitize
def test_a_creature_of_any_kind_can_be_made_into_a_printed_one(veteran, tmp_path):
    scenario, model = veteran
    fields = without(model, *FIXED, "embryos")
    fields["body"] = without(fields["body"], "due")
    where = {"at": 0, "islands": [0], "species": model["species"]}
    events = [
        {**where, "kill": 1},
        {**where, "introduce": {"count": 1}},
        {**where, "alter": fields},
    ]
    changes = {"events": events}
    run = simulate(scenario, tmp_path / "run", "--ticks", 0, changes=changes)
    (made,) = run.creatures("--island", 0, "--species", model["species"])
    made["body"] = without(made["body"], "due")
    assert without(made, *FIXED, "embryos") == fields
    assert_goes_on(scenario, changes, run, tmp_path)


@pytest.mark.sanitize
def test_a_printed_creature_of_any_kind_is_introduced_under_a_new_id(veteran, tmp_path):
    scenario, model = veteran
    where = {"at": 0, "islands": [0], "species": model["species"]}
    changes = {"events": [{**where, "kill": 1}, {**where, "introduce": {"creatures": [model]}}]}
    run = simulate(scenario, tmp_path / "run", "--ticks", 0, changes=changes)
    (made,) = run.creatures("--island", 0, "--species", model["species"])
    passing = (*FIXED, "embryos", "state", "body")
    assert without(made, *passing) == without(model, *passing)
    assert made["body"]["lifespan"] == model["body"]["lifespan"]
    assert (made["mother"], made["generation"], made["embryos"]) == (None, 0, [])
    assert_goes_on(scenario, changes, run, tmp_path)


@pytest.mark.sanitize
def test_any_kind_lives_on_with_a_new_genome_or_sex_in_mid_life(veteran, tmp_path):
    scenario, model = veteran
    where = {"at": 12, "species": model["species"]}
    events = [
        {**where, "islands": [0], "alter": {"genome": model["genome"]}},
        {**where, "islands": [1], "alter": {"sex": model["sex"]}},
    ]
    run = simulate(scenario, tmp_path / "run", "--ticks", 12, changes={"events": events})
    assert_goes_on(scenario, {"events": events}, run, tmp_path)


def test_an_alteration_changes_only_what_it_names_and_whom(tmp_path):
    expected = by_id(simulate(config(), tmp_path / "before"))
    fields = {"energy": 77, "traits": {"dispersal": 0.5}, "body": {"colour": 9}}
    run = simulate(config({"ids": [3, 4, 3, 999], "alter": fields}), tmp_path / "after")
    for chosen in (expected[3], expected[4]):
        chosen["energy"], chosen["traits"]["dispersal"], chosen["body"]["colour"] = 77, 0.5, 9
    assert by_id(run) == expected


def test_some_genes_are_merged_into_each_one_s_own_and_it_forgets(tmp_path):
    varied = {"kind": "process", "process": {"taste": 0.5}}
    events = [
        {"ids": [0], "alter": {"genome": {"priorities": {"flee": 3}}}},
        {"ids": [0, 2], "alter": {"learned": {"tastes": {"berry": -1}}}},
        {"ids": [0], "alter": {"genome": {"tastes": {"nightshade": 0.25}}}},
    ]
    expected = by_id(simulate(config(**varied), tmp_path / "before"))
    after = by_id(simulate(config(*events, **varied), tmp_path / "after"))
    expected[0]["genome"]["priorities"]["flee"] = 3
    expected[0]["genome"]["tastes"]["nightshade"] = 0.25
    assert after[0]["genome"] == after[0]["learned"] == expected[0]["genome"]
    expected[2]["learned"]["tastes"]["berry"] = -1
    assert after[2] == expected[2]


def test_a_mind_that_the_change_does_not_fit_stays_as_it_was(tmp_path):
    events = [
        {"ids": [0], "alter": {"genome": "ENE"}},
        {"alter": {"learned": {"position": 2, "reg": 1}, "age": 5}},
    ]
    after = by_id(simulate(config(*events, kind="program"), tmp_path / "run"))
    assert after[0]["genome"] == {"code": "ENE"}
    assert (after[0]["learned"]["position"], after[0]["learned"]["reg"]) == (0, 0)
    assert (after[1]["learned"]["position"], after[1]["learned"]["reg"]) == (2, 1)
    assert after[0]["age"] == after[1]["age"] == 5


def test_ids_choose_who_dies_and_who_is_labelled(tmp_path):
    events = [
        {"ids": [1, 2, 500], "kill": 1},
        {"ids": [2, 3, 5], "islands": [1], "label": "kept"},
        {"ids": [2, 4, 6, 8, 10], "kill": 0.5},
    ]
    run = simulate(config(*events), tmp_path / "run")
    after = by_id(run)
    dead = set(range(20)) - after.keys()
    assert len(dead) == 4
    assert {1, 2} < dead < {1, 2, 4, 6, 8, 10}
    assert [i for i in sorted(after) if after[i]["ancestry"] == [0, 1]] == [3, 5]
    assert run.stats["deaths_event"].sum() == 4


def test_ids_that_belong_to_nobody_change_nothing(tmp_path):
    def run(name, extra):
        event = {"at": 6, "ids": [0, 3, 4, 7, 8, 11, 12, *extra], "kill": 0.5}
        return simulate(config(event, ticks=20), tmp_path / name)

    assert_same_run(run("few", []), run("many", range(10**6, 10**6 + 100_000)))


def test_empty_creatures_are_usual_founders(tmp_path):
    def run(name, group):
        event = {"at": 3, "introduce": group}
        return simulate(config(event, ticks=10, founders=group), tmp_path / name)

    assert_same_run(run("listed", {"creatures": [{}] * 7}), run("counted", {"count": 7}))


def test_a_founder_has_its_place_whoever_comes_first(tmp_path):
    listed = [{}, {"x": 3, "y": 4, "energy": 500, "age": 9, "traits": {"lifespan": 77}}]
    run = simulate(config(founders=[{"count": 118}, {"creatures": listed}]), tmp_path / "run")
    last = max(run.creatures("--island", 0), key=lambda creature: creature["id"])
    assert [last[key] for key in ("x", "y", "energy", "age")] == [3, 4, 500, 9]
    assert last["body"]["lifespan"] == 77


def test_a_taken_cell_leaves_a_mover_where_it_is_and_sends_a_newcomer_elsewhere(tmp_path):
    events = [
        {"ids": [0], "alter": {"x": 5, "y": 5}},
        {"ids": [1], "alter": {"x": 5, "y": 5, "energy": 9}},
        {"introduce": {"creatures": [{"x": 5, "y": 5}, {"x": 0, "y": 0}]}},
    ]
    founders = {"creatures": [{"x": 0, "y": 0}, {"x": 1, "y": 0}]}
    after = by_id(simulate(config(*events, islands=1, founders=founders), tmp_path / "run"))
    places = [(after[i]["x"], after[i]["y"]) for i in range(4)]
    assert [places[i] for i in (0, 1, 3)] == [(5, 5), (1, 0), (0, 0)]
    assert len(set(places)) == 4
    assert after[1]["energy"] == 9


def test_a_group_s_genome_and_label_apply_to_its_list(tmp_path):
    listed = [{"ancestry": [0.5, 0.5]}, {"genome": "TO0 ENE"}]
    events = [{"introduce": {"genome": "ENE", "label": "late", "creatures": listed}}]
    founders = {"creatures": listed[:1]}
    run = simulate(config(*events, kind="program", islands=1, founders=founders), tmp_path / "run")
    after = run.creatures()
    assert [c["ancestry"] for c in after] == [[0.5, 0.5], [0, 1], [0, 1]]
    assert [c["genome"]["code"] for c in after[1:]] == ["ENE", "TO0 ENE"]


def test_without_heredity_children_are_drawn_from_the_listed_founders(tmp_path):
    founders = {"creatures": [{"traits": {"dispersal": value}} for value in (0.25, 0.75)]}
    given = config(ticks=3, kind="wright_fisher", founders=founders, heredity=False)
    after = simulate(given, tmp_path / "run").creatures()
    assert {creature["traits"]["dispersal"] for creature in after} == {0.25, 0.75}


def test_a_place_is_refused_exactly_where_generated_terrain_is_not_land(tmp_path):
    given = config(islands=1, founders={"density": 1})
    given["world"] = {"width": 4, "height": 3, "terrain": {"water": 0.3, "rock": 0.2}}
    land = {(c["x"], c["y"]) for c in simulate(given, tmp_path / "run").creatures()}
    assert 0 < len(land) < 12
    for x, y in ((x, y) for x in range(4) for y in range(3)):
        events = json.dumps([{"at": 0, "alter": {"x": x, "y": y}}])
        result = skerry("check", tmp_path / "run.json", "--set", f"events={events}", status=None)
        assert (result.returncode == 0) == ((x, y) in land)
        assert (x, y) in land or " on island_0" in result.stderr


def test_a_branch_finds_its_parent_s_creatures_and_land(tmp_path):
    given = config(islands=1, ticks=1, founders={"creatures": [{"energy": 900}] * 40})
    given["world"]["terrain"] = {"water": 0.6}
    parent = simulate(given, tmp_path / "parent")
    places = [{"x": c["x"], "y": c["y"]} for c in parent.creatures()]
    events = [
        {"at": 2, "ids": list(by_id(parent)), "kill": 1},
        {"at": 2, "introduce": {"creatures": places}},
    ]
    changes = {"seed": 5, "ticks": 2, "events": events, "species.grazer.energy.capacity": 500}
    changes["species.grazer.founders"] = {"count": 1}
    branch = simulate(given, tmp_path / "branch", "--from", parent.folder, changes=changes)
    assert branch.stats["deaths_event"].sum() == len(places)
    assert len(branch.creatures()) == len(places)
    assert_ledgers_balance(branch.resume("--ticks", 5).stats)


LATER = [
    {"set": {"migration.probability": 1, "species.grazer.heredity": False}},
    {"set": {"species.grazer.energy.upkeep": 3, "world.plants.berry.energy": 5}},
    {"ramp": {"habitats.south.climate.temperature": 0}, "until": 30},
    {"set": {"habitats.south.plants.berry.energy": 5}},
    {"series": {"file": "curve.csv", "set": "world.climate.temperature"}},
    {"when": {"population": {"above": 0}}, "kill": 0.5},
    {"cycle": ["south"]},
    {"routes": [{"from": 0, "to": 1, "weight": 0}, {"from": 1, "to": 2, "weight": 7}]},
    {"label": "new"},
    {"kill": 0.5, "ids": [1, 2, 3]},
    {"introduce": {"species": "grazer", "count": 3, "label": "added"}},
    {"introduce": {"species": "moth", "creatures": [{}]}},
    {"species": "grazer", "alter": {"energy": 5, "x": 1, "y": 1}},
]


@pytest.mark.parametrize("topology", ["ring", "complete"])
def test_an_appended_event_leaves_all_earlier_ticks_as_they_were(topology, tmp_path):
    given = config({"at": 4, "kill": 0.1}, ticks=20, islands=4)
    given["species"]["moth"] = {"kind": "wright_fisher", "wright_fisher": {"size": 10}}
    given["habitats"] = {"north": {}, "south": {"plants": {"berry": {"energy": 90}}}}
    given["islands"]["habitats"] = ["north", "south"]
    given["migration"]["topology"] = topology
    (tmp_path / "curve.csv").write_text("time,degrees\n0,-5\n10,30\n")
    plain = simulate(given, tmp_path / "plain")
    assert plain.stats["at_sea"][-1].any()
    schema = json.loads(skerry("schema").stdout)
    assert {key for event in LATER for key in event} >= set(deeds(schema))
    for number, event in enumerate(LATER):
        events = [*given["events"], {"at": 21, **event}]
        edited = simulate(given | {"events": events}, tmp_path / str(number))
        assert edited.digest == plain.digest, event
        for name, values in plain.stats.items():
            shared = edited.stats[name][tuple(map(slice, values.shape))]
            assert shared.tobytes() == values.tobytes(), (event, name)


def test_a_whole_genome_starts_a_root_of_the_phylogeny_and_some_genes_do_not(tmp_path):
    events = [
        {"at": 1, "ids": [0], "alter": {"genome": {"priorities": {"flee": 3}}}},
        {"at": 1, "ids": [2], "alter": {"energy": 99}},
    ]
    whole = by_id(simulate(config(kind="process"), tmp_path / "model"))[0]["genome"]
    events.append({"at": 1, "ids": [1], "alter": {"genome": whole}})
    given = config(*events, ticks=2, kind="process", islands=1)
    simulate(given, tmp_path / "run", changes={"output.lineage": True})
    nodes = package.Run(tmp_path / "run").phylogeny().nodes
    living = nodes[nodes["alive_on"].notna()].set_index("id")
    assert living["origin"][[0, 1, 2]].tolist() == ["rewritten", "rewritten", "introduced"]
    assert nodes.loc[living["parent"][0], ["id", "origin"]].tolist() == [0, "introduced"]
    assert living["parent"][1] == -1
