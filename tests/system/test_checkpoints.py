"""Rotation, archives, damage, full disks and branches."""

import json
import os
import random
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from harness import (
    PROGRAM,
    Run,
    assert_ledgers_balance,
    assert_rows_are_right,
    assert_same_run,
    checkpoints,
    contents,
    simulate,
    skerry,
    small_disk,
    stated,
)

CONFIG = {
    "ticks": 300,
    "islands": {"count": 5},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 20, "probability": 0.1, "travel_time": 25},
    "output": {"every": 15},
    "checkpoint": {"every": 50},
}


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("checkpoints") / "reference")


@pytest.fixture
def copy(reference, tmp_path):
    return Run(shutil.copytree(reference.folder, tmp_path / "copy"))


def ticks_of(run):
    return [int(path.stem.removeprefix("tick-")) for path in checkpoints(run.folder)]


def test_the_newest_and_the_archived_are_kept(reference, tmp_path):
    assert ticks_of(reference) == [250, 300]
    run = simulate(
        CONFIG, tmp_path / "run", changes={"checkpoint.archive": 110, "checkpoint.keep": 1}
    )
    assert ticks_of(run) == [0, 110, 220, 300]
    assert_same_run(run, reference)


def bytes_but_costs(run):
    newest = checkpoints(run.folder)[-1]
    with h5py.File(newest) as file:
        start, size = file["costs"].id.get_offset(), file["costs"].id.get_storage_size()
    whole = newest.read_bytes()
    return whole[:start] + whole[start + size :]


def test_a_checkpoint_has_no_trace_of_ranks(reference, tmp_path):
    run = simulate(CONFIG, tmp_path / "run", ranks=3)
    assert bytes_but_costs(run) == bytes_but_costs(reference)


def test_resuming_a_finished_run_does_nothing_and_says_so(copy):
    before = contents(copy.folder)
    assert "nothing to do" in skerry("resume", copy.folder, ranks=2).stdout
    assert "at tick 300 already" in skerry("resume", copy.folder, "--ticks", 9, status=2).stderr
    assert contents(copy.folder) == before


@pytest.mark.parametrize("lost", [["checkpoints"], ["checkpoints", "stats.h5"]])
def test_a_run_with_no_checkpoint_resumes_from_the_start(copy, reference, lost):
    subprocess.run(["rm", "-r", *lost], cwd=copy.folder, check=True)
    assert copy.inspect()["status"] == "interrupted"
    assert_same_run(copy.resume(ranks=2), reference)


@pytest.mark.sanitize
@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.999])
def test_a_truncated_checkpoint_is_set_aside_with_a_warning(copy, reference, kept):
    newest = checkpoints(copy.folder)[-1]
    os.truncate(newest, int(kept * newest.stat().st_size))
    warnings = skerry("resume", copy.folder, ranks=2).stderr
    assert warnings.count("warning") == 1
    assert str(newest) in warnings
    assert newest.with_name(newest.name + ".set-aside").exists()
    assert_same_run(copy, reference)


def flip(path, offset, bit):
    with path.open("r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 1 << bit]))


@pytest.mark.parametrize("dataset", ["islands", "index", "config", "statistics", "checksum"])
def test_a_flipped_bit_in_any_dataset_is_caught(copy, reference, dataset):
    newest = checkpoints(copy.folder)[-1]
    with h5py.File(newest) as file:
        middle = file[dataset].id.get_offset() + file[dataset].id.get_storage_size() // 2
    flip(newest, middle, 3)
    assert copy.inspect()["tick"] == 250
    assert f"{newest} is damaged" in skerry("resume", copy.folder, ranks=3).stderr
    assert_same_run(copy, reference)


def test_a_flipped_bit_in_the_metadata_is_caught_or_harmless(copy, reference):
    newest = checkpoints(copy.folder)[-1]
    chance = random.Random(1)
    caught = 0
    digest = reference.digest
    for _ in range(60):
        offset, bit = chance.randrange(4096), chance.randrange(8)
        flip(newest, offset, bit)
        result = skerry("inspect", newest, "--json", status=None)
        assert result.returncode == 1 or json.loads(result.stdout)["digest"] == digest
        assert result.returncode == 0 or result.stderr.count("\n") == 1, result.stderr
        caught += result.returncode
        flip(newest, offset, bit)
    assert caught > 20


def test_with_every_checkpoint_damaged_the_run_starts_again(copy, reference):
    for path in checkpoints(copy.folder):
        os.truncate(path, 100)
    assert "going back to the start" in skerry("resume", copy.folder).stderr
    assert_same_run(copy, reference)


def test_a_newer_format_is_refused_and_left_alone(copy):
    with h5py.File(checkpoints(copy.folder)[-1], "r+") as file:
        file.attrs["format_version"] = 99
    before = contents(copy.folder)
    assert "from a newer Skerry" in skerry("resume", copy.folder, "--ticks", 400, status=2).stderr
    assert contents(copy.folder) == before


@pytest.mark.parametrize("spare", [50_000, 400_000])
def test_a_full_disk_ends_every_rank_and_the_run_resumes_with_room(spare, tmp_path):
    """Creatures that are introduced later take room that no check at the start foresees."""
    crowd = {"at": 120, "introduce": {"species": "grazer", "count": 100}}
    reference = simulate(CONFIG, tmp_path / "reference", changes={"events": [crowd]})
    config = reference.folder / "config.json"
    needed = stated(skerry("check", config).stderr, "disk: {} of statistics; {} for a checkpoint")
    room = int(needed[0] + 3 * needed[1]) + spare
    (tmp_path / "disk").mkdir()
    with small_disk(tmp_path / "disk") as disk:
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
        result = skerry("run", config, "--out", disk / "run", ranks=3, status=1, timeout=120)
        assert "No space left on device" in result.stderr
        assert str(disk / "run") in result.stderr
        assert_rows_are_right(disk / "run", reference)
        (disk / "ballast").unlink()
        assert_same_run(Run(disk / "run").resume(ranks=2), reference)


def resume_without_privilege(run):
    """Root reads and writes anywhere, unless it gives up the right to."""
    rights = "-dac_override,-dac_read_search"
    humble = [f"--bounding-set={rights}", f"--inh-caps={rights}"] if os.geteuid() == 0 else []
    arguments = (*humble, PROGRAM, "resume", run.folder, "--ticks", 300)
    return skerry(*arguments, program="setpriv", ranks=3, status=1, timeout=120)


@pytest.mark.parametrize("closed", ["checkpoints", "checkpoints/tick-0000000300.h5"])
def test_a_checkpoint_that_cannot_be_read_is_not_taken_for_a_damaged_one(copy, closed):
    before = contents(copy.folder)
    (copy.folder / closed).chmod(0)
    assert "Permission denied" in resume_without_privilege(copy).stderr
    (copy.folder / closed).chmod(0o755)
    assert contents(copy.folder) == before


def test_resume_leaves_a_folder_that_is_no_run_alone(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    before = contents(tmp_path)
    assert "holds no run" in skerry("resume", tmp_path, status=2).stderr
    assert contents(tmp_path) == before


def test_an_edited_config_is_neither_obeyed_nor_reverted(copy):
    (copy.folder / "config.json").write_text(json.dumps({**copy.config, "seed": 5}))
    assert "has been edited" in skerry("resume", copy.folder, "--ticks", 400, status=2).stderr
    assert copy.config["seed"] == 5


@pytest.mark.parametrize("closed", [".", "checkpoints"])
def test_an_unwritable_folder_ends_every_rank_and_the_run_resumes_later(
    closed, reference, tmp_path
):
    run = simulate(CONFIG, tmp_path / "run", "--ticks", 100)
    (run.folder / closed).chmod(0o555)
    result = resume_without_privilege(run)
    assert "Permission denied" in result.stderr
    (run.folder / closed).chmod(0o755)
    assert_same_run(run.resume("--ticks", 300), reference)


def branch(reference, folder, *options, **how):
    return simulate(CONFIG, folder, "--from", reference.folder, "--ticks", 500, *options, **how)


@pytest.mark.sanitize
def test_a_branch_starts_from_all_of_its_parents_state(reference, tmp_path):
    before = contents(reference.folder)
    run = branch(reference, tmp_path / "branch", changes={"migration.topology": "line"})
    assert run.config["parent"] == {"tick": 300, "digest": reference.digest}
    assert run.stats["tick"][0] == 300
    for name in ("population", "at_sea", "plants", "energy_total", "allele_count"):
        np.testing.assert_array_equal(run.stats[name][0], reference.stats[name][-1])
    assert run.stats["at_sea"][0].sum() > 0
    assert_ledgers_balance(run.stats)
    assert Run(checkpoints(run.folder)[0]).creatures() == reference.creatures()
    assert contents(reference.folder) == before


def test_branches_differ_by_seed_and_not_by_ranks_or_restarts(reference, tmp_path):
    run = branch(reference, tmp_path / "a")
    assert branch(reference, tmp_path / "b", "--seed", 2).digest != run.digest
    again = branch(reference, tmp_path / "c", ranks=3)
    assert_same_run(again, run)
    for path in checkpoints(again.folder)[1:]:
        path.unlink()
    assert_same_run(again.resume(ranks=2), run)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("islands.count=4", "the parent run has 5"),
        ("species.grazer.blocks.width=6", "blocks.width: a branch cannot change this"),
        ("species.other.kind=blocks", "those of its parent run: grazer"),
        ("ticks=300", "must be later than 300"),
    ],
)
def test_a_branch_that_does_not_fit_is_refused(reference, setting, message, tmp_path):
    config = reference.folder / "config.json"
    options = ("--from", reference.folder, "--out", tmp_path / "run", "--ticks", 500)
    assert message in skerry("run", config, *options, "--set", setting, status=2).stderr
    assert not (tmp_path / "run").exists()


def test_a_branch_needs_a_config(reference, tmp_path):
    result = skerry("run", "--from", reference.folder, "--out", tmp_path / "run", status=2)
    assert "needs a CONFIG" in result.stderr


def test_an_archived_branch_from_tick_0_resumes_from_its_start(tmp_path):
    parent = simulate(CONFIG, tmp_path / "parent", "--ticks", 0)
    run, again = (
        branch(parent, tmp_path / name, changes={"checkpoint.archive": 100}) for name in "ab"
    )
    for path in checkpoints(again.folder)[1:]:
        path.unlink()
    assert_same_run(again.resume(), run)
