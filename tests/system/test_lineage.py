"""The lineage log is whole, bounded, and the same however the run was carried out."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import sampling
from harness import (
    Run,
    assert_same_stats,
    command_line,
    environment,
    simulate,
    wait_until,
)
from records import RECORDED, damage, read_lineage, read_snapshots, segments

BORN, INTRODUCED = 0, 1


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(RECORDED, tmp_path_factory.mktemp("lineage") / "run")


def assert_log_matches_statistics(run):
    log, stats = read_lineage(run), run.stats
    for origin, name in ((BORN, "births"), (INTRODUCED, "introduced")):
        rows = (log["origin"] == origin) & (log["tick"] <= stats["tick"][-1])
        counts = np.zeros_like(stats[name])
        row = np.searchsorted(stats["tick"], log["tick"][rows])
        np.add.at(counts, (row, log["island"][rows], log["species"][rows]), 1)
        np.testing.assert_array_equal(counts, stats[name])


def test_the_log_has_every_birth_that_the_statistics_count(reference):
    assert segments(reference) == [(0, 110), (111, 220), (221, 300)]
    assert_log_matches_statistics(reference)


@sampling.scenarios("trees")
def test_every_kind_is_recorded_without_being_disturbed(scenario, tmp_path):
    """Some kinds make their young in ways of their own, each of which must feed the log."""
    output = {"every": 50, "omit": ["*_hist", "*_m??", "*_var"]}
    plain = simulate(scenario, tmp_path / "plain", changes={"output": output})
    snapshots = plain.config["ticks"] // 2 + 1
    changes = {"output": {**output, "lineage": True, "snapshots": snapshots}}
    recorded = simulate(scenario, tmp_path / "recorded", changes=changes)
    assert recorded.digest == plain.digest
    assert_log_matches_statistics(recorded)


def test_every_living_creature_traces_back_to_a_founder(reference):
    log = read_lineage(reference)
    row_of = {id_: row for row, id_ in enumerate(log["id"].tolist())}
    assert len(row_of) == log["id"].size
    for creature in reference.creatures():
        row, generations = row_of[creature["id"]], 0
        while log["origin"][row] == BORN:
            assert log["father"][row] == -1 or log["father"][row] in row_of
            row, generations = row_of[log["mother"][row]], generations + 1
        assert (generations, log["tick"][row]) == (creature["generation"], 0)


@pytest.mark.sanitize
def test_ranks_and_resumes_change_nothing(reference, tmp_path):
    run = simulate(RECORDED, tmp_path / "run", "--ticks", 0, ranks=2)
    run = run.resume("--ticks", 47).resume("--ticks", 300, ranks=3)
    assert segments(run)[:2] == [(0, 0), (1, 47)]
    assert_same_stats(read_lineage(run), read_lineage(reference))


@pytest.mark.parametrize("lost", [[300], [220, 300]], ids=["to a checkpoint", "to the start"])
def test_a_resume_rewinds_the_log(reference, lost, tmp_path):
    run = Run(shutil.copytree(reference.folder, tmp_path / "run"))
    for tick in lost:
        damage(run.folder / "checkpoints" / f"tick-{tick:010}.h5")
    assert segments(run.resume("--ticks", 250))[-1] == (221, 250)
    assert_same_stats(read_lineage(run.resume("--ticks", 300)), read_lineage(reference))


def test_a_branch_carries_on_its_parents_log(reference, tmp_path):
    branch = simulate(RECORDED, tmp_path / "run", "--from", reference.folder, "--ticks", 400)
    assert segments(branch) == [(301, 330), (331, 400)]
    before, after = read_lineage(reference), read_lineage(branch)
    assert not np.isin(after["id"], before["id"]).any()
    assert np.isin(after["mother"], np.concatenate([before["id"], after["id"]])).all()
    for tick in (330, 400):
        damage(branch.folder / "checkpoints" / f"tick-{tick:010}.h5")
    assert_same_stats(read_lineage(branch.resume()), after)


def test_a_killed_run_leaves_whole_files_and_resumes_to_the_same_records(tmp_path):
    config = json.loads(RECORDED.read_text().split("\n", 1)[1])
    config.update(ticks=10**6, output={"every": 0, "snapshots": 30, "lineage": True})
    (tmp_path / "long.json").write_text(json.dumps(config))
    run = Run(tmp_path / "run")
    command = command_line(["run", tmp_path / "long.json", "--out", run.folder, "--quiet"])
    with subprocess.Popen(command, env=environment()) as process:
        wait_until(lambda: len(segments(run)) >= 2, "two segments")
        process.kill()
    reached = run.inspect()["tick"]
    assert read_lineage(run)["tick"].max() >= reached
    assert max(read_snapshots(run)) > reached - 30

    run.resume("--ticks", reached + 150)
    unbroken = simulate(config, tmp_path / "unbroken", "--ticks", reached + 150)
    assert_same_stats(read_lineage(run), read_lineage(unbroken))
    ours, theirs = read_snapshots(run), read_snapshots(unbroken)
    assert list(ours) == list(theirs)
    for tick, columns in ours.items():
        assert_same_stats(columns, theirs[tick])


def test_a_fast_log_is_cut_into_bounded_segments_without_checkpoints(tmp_path):
    """Four million births would take 128 MB. A cut comes within a few syncs of 8 MB."""
    config = {
        "ticks": 2000,
        "islands": {"count": 2},
        "species": {"drifter": {"kind": "wright_fisher", "wright_fisher": {"size": 1000}}},
        "output": {"every": 0, "lineage": True},
        "checkpoint": {"every": 0},
    }
    run = simulate(config, tmp_path / "run")
    spans = segments(run)
    assert (spans[0][0], spans[-1][1]) == (0, 2000)
    assert max(last - first for first, last in spans) * 2000 * 32 < 16e6
    shutil.rmtree(run.folder)
