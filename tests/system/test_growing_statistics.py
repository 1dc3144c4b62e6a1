"""The closing row, and statistics that a stored run gains when it is resumed."""

import json
import re
import shutil

import h5py
import numpy as np
import pytest
from harness import ROOT, Run, assert_ledgers_balance, assert_same_run, simulate, skerry

import skerry as package  # isort: skip

CONFIG = {
    "version": 2,
    "ticks": 150,
    "islands": {"count": 5},
    "world": {"width": 10, "height": 10},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 20, "probability": 0.1, "travel_time": 15},
}
STOPPED = ROOT / "tests" / "stored" / "format-1" / "stopped"


def test_the_closing_row_is_the_row_that_sampling_more_often_gives(tmp_path):
    stats = simulate(CONFIG, tmp_path / "run", ranks=3).stats
    often = simulate(CONFIG, tmp_path / "often", changes={"output.every": 50}).stats
    assert stats["tick"].tolist() == [0, 100, 150]
    for name in ("population", "births", "flow", "age_hist", "blocks_brain_updates"):
        np.testing.assert_array_equal(stats[name][-1], often[name][-1])
    assert_ledgers_balance(stats)


def test_a_resume_drops_the_closing_row_or_adds_one_where_it_stands(tmp_path):
    run = simulate(CONFIG, tmp_path / "run", "--ticks", 30)
    for tick, ranks in ((70, 2), (100, None), (150, 3)):
        run = run.resume("--ticks", tick, ranks=ranks)
        assert_same_run(run, simulate(CONFIG, tmp_path / str(tick), "--ticks", tick))
    (run.folder / "STOP").touch()
    skerry("resume", run.folder, "--ticks", 10**6, status=75)
    end = ("--ticks", run.inspect()["tick"])
    assert_same_run(run.resume(*end), simulate(CONFIG, tmp_path / "whole", *end))


def test_a_branch_that_passes_no_multiple_has_only_its_closing_row(tmp_path):
    parent = simulate(CONFIG, tmp_path / "parent")
    branch = simulate(CONFIG, tmp_path / "branch", "--from", parent.folder, "--ticks", 170)
    assert branch.stats["tick"].tolist() == [170]
    assert_ledgers_balance(branch.stats)
    assert branch.resume("--ticks", 210).stats["tick"].tolist() == [200, 210]


def test_version_1_leaves_the_end_out_and_says_so_even_when_quiet(tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({**CONFIG, "version": 1}))
    run = Run(tmp_path / "run")
    warning = "warning: the statistics will miss the end of the run, since tick"
    assert f"{warning} 150" in skerry("run", config, "--out", run.folder, "--quiet").stderr
    assert run.stats["tick"].tolist() == [0, 100]
    assert f"{warning} 230" in skerry("resume", run.folder, "--ticks", 230, "--quiet").stderr
    assert '"version": 2' in skerry("check", config).stderr
    for setting in ("ticks=200", "output.last_tick=false", "output.every=0", "version=2"):
        assert "warning" not in skerry("check", config, "--set", setting).stderr


def flattened(value, path=""):
    if not isinstance(value, dict):
        return {path[1:]: json.dumps(value)}
    return {k: v for key in value for k, v in flattened(value[key], f"{path}.{key}").items()}


def test_version_2_changes_just_the_defaults_that_the_manual_lists():
    config = ROOT / "tests" / "stored" / "config.json"
    old, new = (
        flattened(json.loads(skerry("check", config, "--set", f"version={version}").stdout))
        for version in (1, 2)
    )
    manual = (ROOT / "docs" / "compatibility.md").read_text().split("## Config versions")[1]
    listed = set(re.findall(r"^\| `(\S+)` \| `(\S+)` \| `(\S+)` \|[^|]+\|$", manual, re.MULTILINE))
    changed = {(key, old.get(key), new[key]) for key in new if old.get(key) != new[key]}
    changed = {change for change in changed if not change[0].startswith("species.")}
    assert changed == listed | {("version", "1", "2")}


@pytest.mark.parametrize(
    "kind", ["biochem", "blocks", "optimiser", "planner", "process", "program", "wright_fisher"]
)
def test_version_2_changes_just_the_listed_defaults_of_a_kind(kind, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"species": {"a": {"kind": kind}}}))
    printed = (skerry("check", config, "--set", f"version={v}").stdout for v in (1, 2))
    old, new = (flattened(json.loads(text)["species"]["a"]) for text in printed)
    manual = (ROOT / "docs" / "compatibility.md").read_text().split("## Config versions")[1]
    rows = re.findall(r"^\| ([^|]+) \| `(\S+)` \| ([^|]+) \| `([^|]+)` \|", manual, re.MULTILINE)
    listed = {(key, a.strip("`"), b) for kinds, key, a, b in rows if f"`{kind}`" in kinds}
    changed = {(key, old.get(key, "none"), new[key]) for key in new if old.get(key) != new[key]}
    assert changed == listed


def test_land_counts_the_cells_that_are_neither_water_nor_rock(tmp_path):
    (tmp_path / "isle.map").write_text("~~~~\n~..#\n~...\n")
    changes = {"habitats": {"isle": {"map": str(tmp_path / "isle.map")}, "plain": {}}}
    changes["islands"] = {"count": 2, "habitats": ["isle", "plain"]}
    assert (
        simulate(CONFIG, tmp_path / "run", changes=changes).stats["land"].tolist() == [[5, 100]] * 3
    )


@pytest.mark.sanitize
def test_a_stored_run_gains_land_with_its_earlier_rows_missing(tmp_path):
    run = Run(shutil.copytree(STOPPED, tmp_path / "run"))
    rows, tick = len(run.stats["tick"]), run.inspect()["tick"]
    assert "land" not in run.stats
    assert "gain land" in skerry("resume", run.folder, "--ticks", tick + 30, ranks=2).stdout
    run = run.resume("--ticks", tick + 60)
    land = simulate(run.folder / "config.json", tmp_path / "whole").stats["land"]
    assert (run.stats["land"][:rows] == -1).all()
    assert run.stats["land"][rows:].tolist() == land[rows:].tolist() != []
    shown = package.open(run.folder).stats.land
    assert shown.isnull().any("island").values.tolist() == [i < rows for i in range(len(land))]


def test_a_count_that_is_gained_between_rows_lacks_the_next_row_too(tmp_path):
    run = Run(shutil.copytree(STOPPED, tmp_path / "run"))
    rows, tick = len(run.stats["tick"]), run.inspect()["tick"]
    with h5py.File(run.folder / "stats.h5", "r+") as file:
        del file["creature_steps"], file["ancestry"]
    stats = run.resume("--ticks", tick + 1).resume("--ticks", tick + 60, ranks=3).stats
    whole = simulate(run.folder / "config.json", tmp_path / "whole").stats
    assert (stats["creature_steps"][: rows + 1] == -1).all()
    assert (
        stats["creature_steps"][rows + 1 :].tolist() == whole["creature_steps"][rows + 1 :].tolist()
    )
    assert np.isnan(stats["ancestry"][:rows]).all()
    np.testing.assert_array_equal(stats["ancestry"][rows:], whole["ancestry"][rows:])
    assert "nothing to do" in skerry("resume", run.folder).stdout
