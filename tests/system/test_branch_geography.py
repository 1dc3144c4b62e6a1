"""A branch lives on its parent's land, among its parent's routes, and its config says so."""

import json

import pytest
from harness import assert_same_run, simulate, skerry

CONFIG = {
    "ticks": 2,
    "islands": {"count": 12},
    "world": {"width": 4, "height": 4},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"topology": "small_world", "rewiring": 0.5, "interval": 1, "probability": 0.5},
    "output": {"every": 1, "omit": ["*_hist", "*_m??", "*_var"]},
}


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("geography") / "parent")


def routes(run):
    return run.stats["route_from"].tolist(), run.stats["route_to"].tolist()


def branch(parent, folder, **changes):
    return simulate(CONFIG, folder, "--from", parent.folder, changes={"ticks": 4, **changes})


def test_a_small_world_outlasts_new_seeds_and_resumes(parent, tmp_path):
    assert routes(simulate(CONFIG, tmp_path / "fresh", "--seed", 2)) != routes(parent)
    child = branch(parent, tmp_path / "child", seed=2)
    grandchild = branch(child, tmp_path / "grandchild", seed=3, ticks=6)
    assert routes(child) == routes(grandchild) == routes(parent)
    assert "is not used" not in (child.folder / "run.log").read_text()
    parts = branch(parent, tmp_path / "parts", seed=2, ticks=3).resume("--ticks", 4)
    assert_same_run(parts, child)


def log_of(run):
    return (run.folder / "run.log").read_text()


def inputs_of(run):
    return {path.name: path.read_text() for path in run.folder.glob("inputs/*")}


@pytest.fixture(scope="module")
def plain_branch(parent):
    return branch(parent, parent.folder.with_name("plain"))


def test_settings_that_a_branch_cannot_use_are_named_and_not_recorded(
    parent, plain_branch, tmp_path
):
    (tmp_path / "isle.map").write_text("....\n...~\n")
    changes = {
        "world.width": 9,
        "world.height": 3,
        "world.edges": "sea",
        "world.map": str(tmp_path / "isle.map"),
        "world.terrain.water": 0.5,
        "world.plants.berry.density": 0.5,
        "species.grazer.founders": {"count": 1},
        "species.grazer.traits.speed.variation": 0.7,
        "species.grazer.traits.dispersal.initial": 0.5,
        "species.grazer.blocks.variation": 1,
    }
    run = branch(parent, tmp_path / "run", **changes)
    for key in changes:
        assert f"warning: {key} is not used as given" in log_of(run)
    assert run.config == json.loads((run.folder / "config.json").read_text()) == plain_branch.config
    assert inputs_of(run) == {}
    assert_same_run(run, plain_branch)


@pytest.mark.parametrize(
    "use",
    [
        {"events": [{"at": 3, "introduce": {}}]},
        {"species.grazer.heredity": False},
        {"events": [{"at": 3, "set": {"species.grazer.heredity": False}}]},
    ],
)
def test_settings_that_make_new_creatures_stay(parent, use, tmp_path):
    changes = {"species.grazer.blocks.variation": 1, "species.grazer.founders.count": 1}
    grazer = branch(parent, tmp_path / "run", **use, **changes).config["species"]["grazer"]
    assert grazer["blocks"]["variation"] == 1
    assert grazer["founders"] == ({} if "introduce" in str(use) else {"count": 1})


def test_an_initial_value_stays_if_the_parents_is_out_of_its_range(parent, tmp_path):
    run = branch(parent, tmp_path / "run", **{"species.grazer.traits.speed.initial": 0.1})
    assert run.config["species"]["grazer"]["traits"]["speed"]["max"] == 0.4
    assert "speed.initial is not used" in log_of(run)


def test_a_branch_keeps_its_parents_files_when_they_have_been_edited(tmp_path):
    files = {"genome.txt": "TO0 ENE REP", "isle.map": "....\n...~\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    species = {"a": {"kind": "program", "founders": {"genome": "genome.txt"}}}
    config = {**CONFIG, "world": {"map": "isle.map"}, "species": species}
    parent = simulate(config, tmp_path / "parent")
    same = simulate(config, tmp_path / "same", "--from", parent.folder, "--ticks", 3)
    assert "warning" not in log_of(same)
    (tmp_path / "genome.txt").write_text("TO0 REP ENE")
    (tmp_path / "isle.map").write_text("..\n..\n")
    config["events"] = [{"at": 4, "introduce": {"genome": "genome.txt"}}]
    child = simulate(config, tmp_path / "child", "--from", parent.folder, "--ticks", 3)
    grandchild = simulate(config, tmp_path / "grandchild", "--from", child.folder, "--ticks", 4)
    for run in (child.resume("--ticks", 4), grandchild):
        assert "species.a.founders is not used as given" in log_of(run)
        kept = run.config["species"]["a"]["founders"]["genome"], run.config["world"]["map"]
        assert [(run.folder / name).read_text() for name in kept] == list(files.values())
        assert (run.folder / run.config["events"][0]["introduce"]["genome"]).read_text() == (
            "TO0 REP ENE"
        )
        assert len(inputs_of(run)) == 3


def with_habitats(dealt, habitats, **more):
    return {**CONFIG, "islands": {"count": 2, "habitats": dealt}, "habitats": habitats, **more}


def test_habitats_take_the_terrain_of_the_islands_that_they_are_given(tmp_path):
    habitats = {"small": {"climate": {"temperature": 5}}, "wide": {"width": 8}}
    parent = simulate(with_habitats(["small", "wide"], habitats), tmp_path / "parent")
    options = ("--from", parent.folder, "--ticks", 3)
    swapped = simulate(with_habitats(["wide", "small"], habitats), tmp_path / "swapped", *options)
    assert swapped.config["habitats"] == {
        "small": {"width": 8, "climate": {"temperature": 5}},
        "wide": {},
    }


@pytest.mark.parametrize("events", [[], [{"at": 3, "cycle": ["second"]}]])
@pytest.mark.parametrize("unlike", [{"width": 8}, {"edges": "sea"}, {"terrain": {"water": 0.5}}])
def test_unlike_islands_that_come_to_share_a_habitat_keep_their_terrain(unlike, events, tmp_path):
    own = with_habitats(["first", "second"], {"first": {}, "second": unlike})
    options = ("--from", simulate(own, tmp_path / "parent").folder)
    dealt = ["first", "second"] if events else ["first"]
    config = with_habitats(dealt, {name: {} for name in dealt}, events=events)
    run = simulate(config, tmp_path / "run", *options, "--ticks", 4).resume("--ticks", 6)
    assert f'island_1 differs from island_0 in "{next(iter(unlike))}"' in log_of(run)
    apart = simulate(own, tmp_path / "apart", *options, "--ticks", 6)
    for name in ("land", "population", "plants", "flow"):
        assert run.stats[name].tolist() == apart.stats[name].tolist()


@pytest.mark.parametrize("events", [[], [{"at": 3, "cycle": ["second"]}]])
def test_islands_that_come_to_share_a_habitat_keep_their_maps(events, tmp_path):
    maps = {"a.map": "...\n", "b.map": "..~\n...\n"}
    for name, text in maps.items():
        (tmp_path / name).write_text(text)
    habitats = {"first": {"map": "a.map"}, "second": {"map": "b.map"}}
    parent = simulate(with_habitats(list(habitats), habitats), tmp_path / "parent")
    dealt = ["first", "second"] if events else ["first"]
    config = with_habitats(dealt, {name: {} for name in dealt}, events=events)
    run = simulate(config, tmp_path / "run", "--from", parent.folder, "--ticks", 3)
    assert [row["map"] for row in run.config["islands"]["table"]] == [f"inputs/{m}" for m in maps]
    assert inputs_of(run) == maps


def test_a_sweep_knows_its_branches_however_they_were_recorded(parent, tmp_path):
    (tmp_path / "base.json").write_text(json.dumps({**CONFIG, "ticks": 4}))
    sweep = {"base": "base.json", "from": str(parent.folder), "grid": {"world.width": [9]}}
    (tmp_path / "sweep.json").write_text(json.dumps(sweep))
    command = ("sweep", tmp_path / "sweep.json", "--out", tmp_path / "study")
    skerry(*command)
    (path,) = (tmp_path / "study").glob("*/**/config.json")
    stored = json.loads(path.read_text())
    assert stored["world"]["width"] == 4
    for width, status in ((4, 0), (9, 0), (7, 2)):  # the first release stored the 9
        path.write_text(json.dumps(stored | {"world": stored["world"] | {"width": width}}))
        skerry(*command, status=status)


def test_a_branch_may_change_its_loci_but_not_their_names(tmp_path):
    def config(**loci):
        return {"species": {"a": {"kind": "wright_fisher", "wright_fisher": {"loci": loci}}}}

    parent = simulate(config(coat={}, size={}), tmp_path / "parent", "--ticks", 1)
    options = ("--from", parent.folder, "--ticks", 2)
    simulate(config(size={"selection": 0.5}, coat={}), tmp_path / "selected", *options)
    renamed = ("--set", 'species.a.wright_fisher.loci={"size": {}, "tail": {}}')
    result = skerry("run", tmp_path / "parent.json", *options, *renamed, status=2, cwd=tmp_path)
    assert "loci: a branch must have those of its parent run: coat, size" in result.stderr
