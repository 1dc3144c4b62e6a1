"""Statistics and lineage that are lost, foreign, old or damaged are noticed."""

import json
import os
import re
import shutil

import h5py
import pytest
from harness import (
    PROGRAM,
    ROOT,
    Run,
    assert_same_run,
    assert_same_stats,
    call,
    checkpoints,
    contents,
    simulate,
    skerry,
)
from sweeps import BASE, Study, assert_same_sweep

CONFIG = {
    "version": 2,
    "ticks": 205,
    "islands": {"count": 5},
    "world": {"width": 10, "height": 10},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 20, "probability": 0.1},
    "output": {"every": 10, "lineage": True, "snapshots": 100},
    "checkpoint": {"every": 50},
}


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("records") / "reference")


@pytest.fixture
def copy(reference, tmp_path):
    return Run(shutil.copytree(reference.folder, tmp_path / "Darwin's $HOME run"))


def overwrite(folder, name, row=1, data=bytes(200)):
    with h5py.File(folder / "stats.h5") as file:
        dataset = file[name]
        row_size = dataset.id.get_storage_size() // len(dataset)
        offset = dataset.id.get_offset() + row * row_size
        data = data[: (len(dataset) - row) * row_size]
    with (folder / "stats.h5").open("r+b") as file:
        file.seek(offset)
        file.write(data)


def replace_statistics(folder, *options):
    other = simulate(folder / "config.json", folder.with_name("other"), *options)
    shutil.copy(other.folder / "stats.h5", folder)


def segments(folder):
    return sorted(folder.glob("lineage/*.h5"))


LOSSES = {
    "removed": (lambda f: (f / "stats.h5").unlink(), "stats.h5: No such file"),
    "cut short": (lambda f: os.truncate(f / "stats.h5", 50_000), "stats.h5: truncated"),
    "zeroed": (lambda f: overwrite(f, "population"), "`population` is not what was written"),
    "foreign": (
        lambda f: replace_statistics(f, "--seed", 2),
        "another run, which differs in `seed`",
    ),
    "older": (lambda f: replace_statistics(f, "--ticks", 30), "is older than the checkpoint"),
    "no lineage": (lambda f: shutil.rmtree(f / "lineage"), "lacks the lineage of ticks 0 to "),
    "a gap": (lambda f: segments(f)[1].unlink(), "lacks the lineage of ticks 51 to 100"),
    "lineage cut short": (lambda f: os.truncate(segments(f)[0], 3000), "0050.h5: truncated"),
}


def refusal(run, *options, **how):
    before = contents(run.folder)
    said = skerry("resume", run.folder, *options, status=2, **how).stderr
    assert contents(run.folder) == before
    assert said.count("\n") == 1, said
    return said


def paste(command, place):
    """Runs a suggested command in a shell, and returns the run that it names NEW."""
    place.mkdir()
    path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    call("sh", "-c", command, cwd=place, env=path)
    return Run(place / "NEW")


def suggestions(message):
    return re.findall(r"`(skerry [^`]*)`", message)


@pytest.mark.sanitize
@pytest.mark.parametrize("loss", LOSSES)
def test_a_resume_is_refused_and_both_ways_on_work(loss, copy, reference, tmp_path):
    harm, cause = LOSSES[loss]
    harm(copy.folder)
    assert cause in refusal(copy, "--ticks", 300, ranks=3)
    repeat, branch = suggestions(refusal(copy))
    assert_same_run(paste(repeat, tmp_path / "repeat"), reference)
    assert paste(branch, tmp_path / "branch").config["parent"]["digest"] == reference.digest


@pytest.mark.parametrize(
    "name", ["flow", "age_hist", "ancestry", "land", "blocks_bites", "tick", "route_to", "island"]
)
def test_one_wrong_byte_in_any_dataset_is_named(name, copy):
    overwrite(copy.folder, name, data=b"\x55")
    assert f"`{name}` is not" in refusal(copy, ranks=2)


def test_two_rows_that_have_changed_places_are_noticed(copy):
    with h5py.File(copy.folder / "stats.h5", "r+") as file:
        file["population"][1:3] = file["population"][1:3][::-1]
    assert "`population`" in refusal(copy)


def test_statistics_from_another_map_of_the_same_name_are_noticed(tmp_path):
    runs = []
    for name, row in (("a", "." * 8), ("b", "~" + "." * 7)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "isle.map").write_text("\n".join([row] * 8))
        runs.append(simulate({**CONFIG, "world": {"map": "isle.map"}}, tmp_path / name / "run"))
    assert runs[0].config == runs[1].config
    shutil.copy(runs[1].folder / "stats.h5", runs[0].folder)
    assert "from another run" in refusal(runs[0])


def test_a_run_with_no_checkpoint_does_not_overwrite_foreign_statistics(copy):
    replace_statistics(copy.folder, "--seed", 2)
    shutil.rmtree(copy.folder / "checkpoints")
    assert "from another run" in refusal(copy)


@pytest.mark.parametrize("start", ["archived", "branch"])
def test_old_statistics_do_not_send_a_run_back_to_its_very_start(start, reference, tmp_path):
    if start == "branch":
        first = ("--from", reference.folder)
        run = simulate(CONFIG, tmp_path / "run", *first, "--ticks", 400, "--seed", 2)
    else:
        first = ()
        run = simulate(CONFIG, tmp_path / "run", changes={"checkpoint.archive": 1000})
    whole = run.stats
    replace_statistics(run.folder, *first, "--ticks", whole["tick"][2])
    repeat, _ = suggestions(refusal(run))
    assert_same_stats(paste(repeat, tmp_path / "repeat").stats, whole)


@pytest.mark.parametrize("loss", ["row", "segment"])
def test_what_was_lost_after_an_older_checkpoint_is_made_again(loss, tmp_path):
    changes = {"checkpoint.keep": 3}
    whole, run = (simulate(CONFIG, tmp_path / name, changes=changes) for name in "ab")
    if loss == "row":
        overwrite(run.folder, "population", row=18)
    else:
        segments(run.folder)[-2].unlink()
    assert "going back to the checkpoint before" in skerry("resume", run.folder, ranks=2).stderr
    assert_same_run(run, whole)
    assert [p.read_bytes() for p in segments(run.folder)] == [
        p.read_bytes() for p in segments(whole.folder)
    ]


def test_a_damaged_closing_row_is_written_again(copy, reference):
    overwrite(copy.folder, "population", row=21)
    assert "the last row" in skerry("resume", copy.folder, ranks=2).stderr
    assert_same_run(copy, reference)
    assert "nothing to do" in skerry("resume", copy.folder).stdout


def test_missing_snapshots_get_a_warning(copy):
    min(copy.folder.glob("snapshots/*.h5")).unlink()
    assert "lacks 1 of its snapshots" in skerry("resume", copy.folder, "--quiet").stderr


@pytest.mark.parametrize("loss", ["zeroed", "foreign"])
def test_a_run_of_format_1_has_no_checksums_but_its_config_and_ledger_tell(loss, tmp_path):
    run = Run(shutil.copytree(ROOT / "tests/stored/format-1/stopped", tmp_path / "run"))
    LOSSES[loss][0](run.folder)
    assert {"zeroed": "`population` in row 1", "foreign": "`seed`"}[loss] in refusal(run)


def test_the_commands_for_an_edited_config_a_full_folder_and_a_stop_work(copy, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps(CONFIG))
    (resume,) = suggestions(skerry("run", config, "--out", copy.folder, status=2).stderr)
    paste(resume, tmp_path / "resume")
    (copy.folder / "STOP").touch()
    said = skerry("resume", copy.folder, "--ticks", 400, status=75).stderr
    paste(said.split("to go on: ")[1], tmp_path / "stopped")
    assert checkpoints(copy.folder)[-1].name == "tick-0000000400.h5"
    (copy.folder / "config.json").write_text(json.dumps({**copy.config, "seed": 5}))
    (branch,) = suggestions(refusal(copy))
    assert paste(branch, tmp_path / "branch").config["seed"] == 5


@pytest.mark.parametrize(
    "loss", ["removed", "cut short", "zeroed", "foreign", "older", "no lineage"]
)
def test_a_sweep_runs_a_task_again_if_its_records_are_lost(loss, tmp_path):
    base = {**BASE, "output": {"every": 10, "lineage": True}}
    whole, study = (Study(tmp_path / name).write({"replicates": 3}, base) for name in "ab")
    whole.sweep()
    shutil.copytree(whole.out, study.out)
    harmed, *others = study.runs()
    LOSSES[loss][0](harmed.folder)
    left = [path.relative_to(harmed.folder) for path in contents(harmed.folder)]
    untouched = [contents(run.folder) for run in others]
    result = study.sweep(ranks=2)
    assert "1 of 3 tasks to run" in result.stdout
    assert LOSSES[loss][1] in result.stderr
    assert_same_sweep(study, whole)
    assert [contents(run.folder) for run in others] == untouched
    assert all((harmed.folder.with_name("replicate-0.set-aside") / path).exists() for path in left)
    assert "0 of 3 tasks to run" in study.sweep().stdout


def test_a_sweep_runs_a_task_again_if_its_config_is_gone(tmp_path):
    study = Study(tmp_path).write({"replicates": 2})
    study.sweep()
    lost = study.runs()[1].folder
    (lost / "config.json").unlink()
    assert "has lost its config.json; it runs again" in study.sweep(ranks=2).stderr
    assert_same_run(Run(lost), Run(lost.with_name(f"{lost.name}.set-aside")))


def test_inspect_warns_of_lost_statistics(copy):
    assert skerry("inspect", copy.folder).stderr == ""
    replace_statistics(copy.folder, "--seed", 2)
    assert "stats.h5 is from another run" in skerry("inspect", copy.folder).stderr
    (copy.folder / "stats.h5").unlink()
    result = skerry("inspect", copy.folder, "--json")
    assert "stats.h5: No such file" in result.stderr
    assert json.loads(result.stdout)["status"] == "finished"
