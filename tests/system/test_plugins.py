"""A plugin's kind, event and statistic work wherever built-in ones do, and its absence is safe."""

import json
import re
import shutil
import sys

import jsonschema
import numpy as np
import pytest
from harness import (
    PROGRAM,
    ROOT,
    Run,
    assert_ledgers_balance,
    assert_same_run,
    call,
    contents,
    settings,
    simulate,
    skerry,
)
from plugins import compile_one

pytestmark = pytest.mark.xdist_group("plugins")

CONFIG = ROOT / "examples" / "plugin" / "config.json"
SMALL = {"ticks": 200, "world.width": 16, "world.height": 16, "output.every": 50}
COUNTED = {
    "ticks": 20,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
    "output": {"every": 10, "statistics": {"head_count": {}}},
}


@pytest.fixture(scope="module")
def run(starter, tmp_path_factory):
    return simulate(
        CONFIG, tmp_path_factory.mktemp("run") / "a", "--plugin", starter, changes=SMALL
    )


@pytest.fixture(scope="module")
def marker(tmp_path_factory):
    return compile_one("marker", tmp_path_factory.mktemp("marker") / "marker.so")


@pytest.fixture(scope="module")
def later_marker(marker):
    return compile_one("marker", marker.with_name("later.so"), '-DVERSION="2"')


@pytest.fixture(scope="module")
def counted(marker, tmp_path_factory):
    return simulate(COUNTED, tmp_path_factory.mktemp("counted") / "a", "--plugin", marker)


def python(script, *words, **how):
    return call(sys.executable, "-c", f"import sys, skerry\n{script}", *words, **how)


def test_the_starter_passes_its_own_check(starter, tmp_path):
    words = ("verify", CONFIG, "--plugin", starter)
    result = skerry(*words, cwd=tmp_path, ranks=2)
    assert result.stdout.count("the same") == 6
    assert result.stderr == ""


@pytest.mark.sanitize
def test_its_event_kills_whom_it_says_and_its_statistic_counts_them(starter, tmp_path):
    frost = {"at": 1, "islands": [0], "frost": {"below": 201, "mortality": 1}}
    mild = {"at": 1, "islands": [1], "frost": {"below": 200, "mortality": 1}}
    changes = SMALL | {"events": [frost, mild], "output.statistics.lean.below": 250, "ticks": 50}
    run = simulate(CONFIG, tmp_path / "a", "--plugin", starter, changes=changes)
    founders = run.stats["population"][0, :, 0]
    assert run.stats["deaths_event"][1, :, 0].tolist() == [founders[0], 0, 0, 0]
    assert_ledgers_balance(run.stats)
    energies = [one["energy"] for one in run.creatures("--plugin", starter, "--island", 1)]
    assert 0 < run.stats["lean"][1, 1, 0] == np.mean(np.array(energies) < 250) < 1
    assert np.isnan(run.stats["lean"][1, 0, 0])


def test_its_keys_join_the_schema_the_help_and_the_check(starter):
    named = ("--plugin", starter)
    schema = jsonschema.Draft202012Validator(json.loads(skerry("schema", *named).stdout))
    resolved = json.loads(
        skerry("check", CONFIG, *named, "--set=events.winter.frost.below=7").stdout
    )
    assert resolved["events"][0]["frost"] == {"below": 7, "mortality": 0.3}
    assert resolved["plugins"] == {"starter": "1"}
    schema.validate(resolved)
    resolved["output"]["statistics"]["lean"]["below"] = -1
    with pytest.raises(jsonschema.ValidationError):
        schema.validate(resolved)
    for key, words in {
        "forager.rest": "rests after a meal",
        "frost.mortality": "each of them dies",
        "lean.below": "count as lean",
    }.items():
        assert words in skerry("help", key, *named).stdout


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"species.vole.forager.rset": 1}, 'did you mean "rest"'),
        ({"events.winter.frost.mortality": 2}, "events.winter.frost.mortality: expected a number"),
        ({"events": [{"at": 1, "frots": {}}]}, 'did you mean "frost"'),
        ({"events.winter.kill": 0.5}, 'give "frost" and "kill" one each'),
        ({"events.winter.ids": [1]}, 'does not go with "frost"'),
        ({"output.statistics": {"laen": {}}}, 'did you mean "lean"'),
        ({"output.statistics.lean": 3}, "output.statistics.lean: expected an object"),
        ({"plugins": {"starter": 1}}, "plugins.starter: expected its version as text"),
        (
            {"species.moth": {"kind": "wright_fisher"}, "events.winter.species": "moth"},
            '"frost" cannot happen to moth',
        ),
    ],
)
def test_a_slip_in_its_keys_is_named(changes, said, starter):
    assert said in skerry("check", CONFIG, "--plugin", starter, *settings(changes), status=2).stderr


def test_it_can_be_swept_assayed_and_branched_from(starter, run, tmp_path):
    env = {"SKERRY_PLUGINS": str(starter)}
    base = tmp_path / "base.json"
    base.write_text(json.dumps(run.config))
    sweep = {"base": "base.json", "grid": {"events.winter.frost.mortality": [0, 1]}}
    (tmp_path / "sweep.json").write_text(json.dumps(sweep))
    skerry("sweep", tmp_path / "sweep.json", "--out", tmp_path / "out", env=env, ranks=2)
    tasks = map(Run, sorted((tmp_path / "out").glob("*/replicate-*")))
    assert [task.stats["deaths_event"].sum() > 0 for task in tasks] == [False, True]
    unaided = skerry("inspect", tmp_path / "out", "--json")
    assert unaided.stdout == skerry("inspect", tmp_path / "out", "--json", env=env).stdout
    assert unaided.stderr == ""

    table = skerry("assay", run.folder, "--duration", 5, "--repeats", 1, env=env).stdout
    assert table.count("vole") >= 4
    branch = simulate(base, tmp_path / "branch", "--from", run.folder, "--ticks", 250, env=env)
    assert branch.stats["population"][-1].sum() > 0


def test_the_same_file_gives_python_the_same_bits(starter, run, tmp_path):
    script = """
plugin, config, folder, out, digest = sys.argv[1:]
with skerry.Simulation(config, plugins=plugin) as sim:
    sim.step(200)
    assert sim.digest == digest
    assert sim.digest == skerry.Simulation.load(folder, 200).digest
    sim.apply({"frost": {"below": 10000, "mortality": 1}})
    sim.step()
    assert sim.population == 0
again = skerry.simulate(config, out)
assert again.stats["lean"].equals(skerry.open(folder).stats["lean"])
assert len(again.creatures()) > 0
"""
    python(script, starter, run.folder / "config.json", run.folder, tmp_path / "again", run.digest)
    clip = ("--clip", tmp_path / "a.gif", "--ticks", 2)
    env = {"SKERRY_PYTHON": sys.executable}
    skerry("watch", run.folder, "--plugin", starter, *clip, env=env)
    assert (tmp_path / "a.gif").stat().st_size > 0


def test_python_says_that_a_file_has_changed_under_it(marker, later_marker, tmp_path):
    shutil.copy(marker, tmp_path / "mine.so")
    script = """
import os, shutil
skerry.load_plugin("mine.so")
skerry.load_plugin("mine.so")
os.remove("mine.so")
shutil.copy(sys.argv[1], "mine.so")
try:
    skerry.load_plugin("mine.so")
except skerry.SkerryError as error:
    print(error)
"""
    assert "has changed since this process loaded it" in python(script, later_marker, cwd=tmp_path)


def test_a_plugin_that_is_not_used_changes_nothing(starter, marker, counted, tmp_path):
    other = simulate(COUNTED, tmp_path / "a", "--plugin", starter, "--plugin", marker)
    assert_same_run(other, counted)
    assert other.config == counted.config
    assert other.config["plugins"] == {"marker": "1"}
    np.testing.assert_array_equal(other.stats["head_count"], other.stats["population"])


@pytest.mark.sanitize
def test_a_resume_names_what_it_needs_and_changes_nothing(counted, marker, later_marker, tmp_path):
    folder = shutil.copytree(counted.folder, tmp_path / "a")
    before = contents(folder)
    words = ("resume", folder, "--ticks", 30)
    needs = 'needs the plugin "marker", version "1"'
    assert f"{needs}, which is not loaded" in skerry(*words, status=2, ranks=2).stderr
    said = skerry(*words, "--plugin", later_marker, status=2).stderr
    assert f'{needs}, but {later_marker} is version "2"' in said
    assert needs in skerry("creatures", folder, status=2).stderr
    assert contents(folder) == before
    skerry(*words, "--plugin", marker)
    assert Run(folder).inspect()["tick"] == 30


@pytest.mark.parametrize("command", ["run", "sweep"])
@pytest.mark.parametrize("second", ["none", "later", "absent"])
def test_one_odd_rank_ends_the_job_with_the_cause(command, second, marker, later_marker, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(COUNTED))
    (tmp_path / "sweep.json").write_text(json.dumps({"base": "run.json", "replicates": 2}))
    theirs, said = {
        "none": ((), 'rank 0 has marker version "1", and rank 1 has none'),
        "later": (("--plugin", later_marker), 'rank 1 has marker version "2"'),
        "absent": (("--plugin", "absent.so"), "on rank 1: a plugin: cannot read absent.so"),
    }[second]
    words = (command, f"{command}.json", "--out", "out")
    both = (*words, "--plugin", marker, ":", "-n", 1, PROGRAM, *words, *theirs)
    assert skerry(*both, ranks=1, status=2, cwd=tmp_path, timeout=60).stderr.count(said) == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.sanitize
def test_a_file_that_will_not_do_is_refused_with_the_cause(marker, later_marker, tmp_path):
    (tmp_path / "cut.so").write_bytes(marker.read_bytes()[:5000])
    (tmp_path / "empty.so").write_bytes(b"")
    compile_one("marker", tmp_path / "rival.so", '-DNAME="rival"')
    compile_one("marker", tmp_path / "stale.so", "-DLAYOUT=1")
    compile_one("marker", tmp_path / "future.so", "-DINTERFACE=99")
    for file, said in {
        "absent.so": "cannot read absent.so",
        "cut.so": "cut.so is cut short",
        "empty.so": "must be a shared library",
        CONFIG: "must be a shared library",
        ".": "a plugin: ",
        "rival.so": 'its statistic "head_count" has the name of one in the plugin marker',
        later_marker: f"a plugin called marker is already loaded, from {marker}",
        "future.so": "built for version 99 of skerry/kind.h",
        "stale.so": "built against another release",
    }.items():
        words = ("schema", "--plugin", marker, "--plugin", file)
        assert said in skerry(*words, status=2, cwd=tmp_path).stderr
    said = skerry("schema", status=2, env={"SKERRY_PLUGINS": f"{marker}::absent.so"}).stderr
    assert "SKERRY_PLUGINS: a plugin: cannot read absent.so" in said


def test_a_statistic_cannot_take_the_name_of_a_variable(tmp_path):
    plugin = compile_one("marker", tmp_path / "a.so", '-DSTATISTIC="births"')
    words = ("--plugin", plugin, "--set", 'output.statistics={"births": {}}')
    said = skerry("check", ROOT / "configs" / "galapagos.json", *words, status=2).stderr
    assert "already have something of this name" in said


def plant_code(folder, marker, mark):
    """Fills a folder with code that leaves a mark, under names that something might look for."""
    needed = re.findall(r"NEEDED.*\[(.*)\]", call("readelf", "--dynamic", PROGRAM))
    for place in (folder, folder / "inputs", folder / "plugins", folder / "build"):
        place.mkdir(exist_ok=True)
        for name in ("marker", "marker.so", "libmarker.so", "libskerry_engine.so", *needed):
            shutil.copy(marker, place / name)
        for name in ("marker", "skerry", "numpy", "csv", "sitecustomize"):
            (place / f"{name}.py").write_text(f"open({str(mark)!r}, 'w').close()")
    # Matplotlib evaluates parts of this file, and complains of this line if it reads it.
    (folder / "matplotlibrc").write_text("axes.prop_cycle: marker()\n")
    return {"cwd": folder, "env": {"MARKER": str(mark), "SKERRY_PYTHON": sys.executable}}


def test_opening_a_run_works_without_its_plugin_and_executes_nothing(counted, marker, tmp_path):
    folder = shutil.copytree(counted.folder, tmp_path / "theirs")
    mark = tmp_path / "mark"
    how = plant_code(folder, marker, mark)
    assert json.loads(skerry("inspect", ".", "--json", **how).stdout)["status"] == "finished"
    assert "matplotlibrc" not in skerry("report", ".", **how).stderr
    assert "needs the plugin" in (folder / "report.html").read_text()
    skerry("export", "tidy_csv", ".", "--out", tmp_path / "a.csv", **how)
    assert "head_count" in (tmp_path / "a.csv").read_text()
    for words in (
        ("resume", "."),
        ("creatures", "."),
        ("assay", "."),
        ("check", "config.json"),
        ("check", "config.json", "--set", 'plugins={"plugins/marker": "1"}'),
        ("run", "config.json", "--from", ".", "--out", tmp_path / "branch"),
        ("watch", ".", "--clip", tmp_path / "a.gif"),
    ):
        assert "needs the plugin" in skerry(*words, status=2, **how).stderr
    assert not mark.exists()
    skerry("creatures", ".", "--plugin", "marker.so", **how)
    assert mark.exists()


def test_nor_does_opening_a_sweep(marker, tmp_path):
    (tmp_path / "base.json").write_text(json.dumps(COUNTED))
    (tmp_path / "design.json").write_text(json.dumps({"base": "base.json", "replicates": 2}))
    folder, mark = tmp_path / "theirs", tmp_path / "mark"
    skerry("sweep", tmp_path / "design.json", "--out", folder, "--plugin", marker, "--task", 0)
    (task,) = folder.glob("*/replicate-*")
    plant_code(task, marker, mark)
    how = plant_code(folder, marker, mark)
    assert skerry("inspect", ".", **how).stderr == ""
    assert "matplotlibrc" not in skerry("report", ".", **how).stderr
    assert (folder / "report.html").exists()
    assert "plugin" in skerry("sweep", "sweep.json", "--out", ".", status=2, **how).stderr
    assert not mark.exists()


def test_the_local_job_passes_it_on(starter, run, tmp_path):
    (tmp_path / "jobs").mkdir()
    for name in ("local.sh", "common.sh", "program.sh"):
        shutil.copy(ROOT / "jobs" / name, tmp_path / "jobs")
    words = ("--plugin", starter, CONFIG, *settings(SMALL), "--out", tmp_path / "a")
    env = {"SKERRY": str(PROGRAM), "SKERRY_PYTHON": sys.executable}
    call(tmp_path / "jobs" / "local.sh", *words, env=env)
    assert_same_run(Run(tmp_path / "a"), run)
    assert 'id="clip"' in (tmp_path / "a" / "report.html").read_text()
