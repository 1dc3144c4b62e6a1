"""`skerry sweep`: its tasks, its folder, and doing each task once."""

import json
import signal

import pytest
from harness import (
    ROOT,
    Run,
    assert_same_run,
    simulate,
    skerry,
    wait_until,
)
from sweeps import BASE, DESIGN, ENDLESS, LAMARCK, Study, assert_same_sweep


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "a study")


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("sweep")).write(DESIGN)
    study.sweep()
    return study


def test_each_task_gets_its_settings_and_a_seed_of_its_own(reference):
    rows = reference.rows()
    assert list(rows[0]) == [
        "task",
        "folder",
        "migration.probability",
        "treatment",
        "replicate",
        "seed",
    ]
    assert [(r["replicate"], r["treatment"], r["migration.probability"]) for r in rows] == [
        (r, t, p) for r in "01" for t in ("darwin", "lamarck") for p in ("0", "0.1")
    ]
    assert len({row["seed"] for row in rows}) == 8
    for row, run in zip(rows, reference.runs(), strict=True):
        assert run.config["seed"] == int(row["seed"])
        assert run.config["migration"]["probability"] == float(row["migration.probability"])
        inherited = run.config["species"]["grazer"]["learning"]["inherit_acquired"]
        assert inherited == (row["treatment"] == "lamarck")
    resolved = json.loads((reference.out / "sweep.json").read_text())
    assert resolved.items() >= {**DESIGN, "seed": 1}.items()


def test_folders_and_seeds_never_change_between_releases(reference):
    last = reference.rows()[-1]
    assert last["folder"] == "lamarck_probability=0.1-707e4f9256ab/replicate-1"
    assert last["seed"] == "181891780544995"


@pytest.mark.sanitize
def test_a_task_is_the_run_of_its_settings(reference, tmp_path):
    changes = {**LAMARCK, "migration.probability": 0.1, "seed": int(reference.rows()[7]["seed"])}
    assert_same_run(reference.runs()[7], simulate(BASE, tmp_path / "run", changes=changes))


def test_count_needs_no_folder_and_prints_once(reference):
    assert skerry("sweep", reference.place / "sweep.json", "--count", ranks=2).stdout == "8\n"


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/sweeps/*.json")), ids=lambda p: p.stem)
def test_the_examples_are_valid(path):
    assert int(skerry("sweep", path, "--count").stdout) > 1


@pytest.mark.sanitize
def test_ranks_share_the_tasks_and_change_nothing(reference, study):
    output = study.write(DESIGN).sweep(ranks=3).stdout
    assert output.count(" finished in ") == 8
    assert_same_sweep(study, reference)


def test_spare_ranks_work_together_on_one_task(reference, study):
    assert "2 islands on 2 ranks" in study.write(DESIGN).sweep("--task", 5, ranks=2).stdout
    assert study.started() == [study.runs()[5].folder]
    assert_same_run(study.runs()[5], reference.runs()[5])


def test_processes_that_start_together_run_each_task_once(reference, study):
    study.write(DESIGN)
    processes = [study.start("--task", 7), study.start(), study.start("--task", 6), study.start()]
    outputs = [process.communicate()[0] for process in processes]
    for process, output in zip(processes, outputs, strict=True):
        assert process.returncode == 0 or "in use by" in output, output
    assert "".join(outputs).count(" finished in ") == 8
    assert_same_sweep(study, reference)


def test_running_again_touches_nothing(reference):
    before = reference.stamps()
    assert "0 of 8 tasks to run" in reference.sweep().stdout
    assert reference.stamps() == before


def test_added_levels_treatments_and_replicates_keep_what_is_done(reference, study):
    study.write({"grid": {"migration.probability": [0.1]}, "treatments": {"lamarck": LAMARCK}})
    study.sweep()
    stats = study.runs()[0].folder / "stats.h5"
    before = study.stamps()[stats]
    assert "7 of 8 tasks to run" in study.write(DESIGN).sweep().stdout
    assert study.stamps()[stats] == before
    assert_same_sweep(study, reference)


def test_the_order_of_keys_changes_no_folder_or_seed(study):
    grid = {"migration": [{"interval": 5, "mortality": 0.5}], "migration.probability": [1]}
    study.write({"grid": grid}).sweep()
    assert study.runs()[0].config["migration"]["probability"] == 1
    grid = {"migration.probability": [1.0], "migration": [{"mortality": 0.5, "interval": 5}]}
    assert "0 of 1 task to run" in study.write({"grid": grid}).sweep().stdout


def test_a_later_end_extends_every_task_and_a_damaged_end_is_redone(reference, study):
    study.write(DESIGN, {**BASE, "ticks": 30}).sweep()
    study.write(DESIGN).sweep()
    (study.runs()[3].folder / "checkpoints" / "tick-0000000060.h5").write_text("lost")
    assert "1 of 8 tasks to run" in study.sweep().stdout
    assert_same_sweep(study, reference)


@pytest.mark.parametrize(
    ("design", "base", "message"),
    [
        ({}, {"world": {"width": 11, "height": 10}}, "world.width was 10 and is now 11"),
        ({}, {"ticks": 50}, "ticks was 60 and is now 50"),
        ({"seed": 2}, {}, "seed was"),
    ],
)
def test_a_changed_base_is_refused_even_for_a_task_that_is_new(study, design, base, message):
    study.write({"replicates": 2}).sweep("--task", 0)
    before = study.stamps()
    study.write({"replicates": 2, **design}, {**BASE, **base})
    assert message in study.sweep("--task", 1, status=2).stderr
    assert study.stamps() == before


def test_files_are_found_beside_the_sweep_and_may_not_change(study, tmp_path):
    study.write({"grid": {"world.map": ["isle.map"]}}, {**BASE, "world": {}})
    (study.place / "isle.map").write_text("....\n....\n")
    study.sweep(cwd=tmp_path)
    (study.place / "isle.map").write_text("....\n...~\n")
    assert "isle.map has changed" in study.sweep(status=2).stderr


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"replicate": 3}, 'did you mean "replicates"'),
        ({"grid": {"migration.probability": [0, 2]}}, "task 1 (probability=2-"),
        ({"treatments": {"a": {}, "b": {"migration.probabilty": 0}}}, 'mean "probability"'),
        ({"grid": {"ticks": []}}, "one or more levels"),
        ({"grid": {"ticks": 5}}, "one or more levels"),
        ({"grid": {"ticks": [5, 6, 5.0]}}, "the level 5 is there twice"),
        ({"grid": {"seed": [1, 2]}}, "a seed of its own"),
        ({"grid": {"ticks": [1]}, "treatments": {"a": {"ticks": 2}}}, "set by the grid too"),
        ({"treatments": {"a": {"islands": {}}}}, 'must give "count" or "table"'),
        ({"replicates": 10**6, "grid": {"ticks": [1, 2]}}, "2000000 tasks"),
        ({"version": 2}, 'version goes in the "base"'),
        ({"base": "absent.json"}, "absent.json"),
        ({"from": "absent"}, "from: cannot read"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_made(study, design, message):
    assert message in study.write(design).sweep(status=2).stderr
    assert not study.out.exists()


def test_a_task_that_is_not_there_is_refused_once(study):
    errors = study.write(DESIGN).sweep("--task", 8, status=2, ranks=2).stderr
    assert errors.count("has tasks 0 to 7") == 1


def test_the_users_own_sweep_file_is_not_replaced(study):
    path = study.write(DESIGN).place / "sweep.json"
    text = path.read_text()
    assert "in the way" in skerry("sweep", path, "--out", study.place, status=2).stderr
    assert path.read_text() == text


def test_one_failing_task_does_not_stop_the_others(study):
    study.write({"replicates": 3}).sweep("--task", 0)
    study.runs()[1].folder.write_text("in the way")
    assert "1 of 3 tasks failed, such as task 1" in study.sweep(status=2).stderr
    assert study.runs()[2].inspect()["status"] == "finished"


def test_a_signal_stops_the_sweep_and_a_second_process_keeps_out(study):
    with study.write({"replicates": 3}, ENDLESS).start() as process:
        wait_until(study.started, "the first task")
        refusal = study.sweep("--task", 0, status=None)
        process.send_signal(signal.SIGTERM)
        assert "3 of 3 tasks unfinished" in process.communicate()[0]
    assert (process.returncode, refusal.returncode) == (75, 2)
    assert "task 0 is in use" in refusal.stderr
    assert [Run(folder).inspect()["status"] for folder in study.started()] == ["stopped"]


def test_a_stop_file_stops_every_rank_and_holds_until_it_is_removed(study):
    with study.write({"replicates": 3}, ENDLESS).start(ranks=2) as process:
        wait_until(lambda: len(study.started()) == 2, "two tasks")
        (study.out / "STOP").touch()
        assert "remove the STOP file" in process.communicate()[0]
    assert process.returncode == 75
    before = study.stamps()
    study.sweep(status=75)
    assert study.stamps() == before


def test_a_sweep_that_runs_out_of_time_goes_on_to_the_same_results(reference, study):
    assert "8 of 8" in study.write(DESIGN).sweep("--max-wall", "0.1s", status=75).stderr
    assert study.runs()[0].inspect()["status"] == "stopped"
    study.sweep()
    assert_same_sweep(study, reference)


def test_each_replicate_branches_from_its_own_burn_in(study, tmp_path):
    burn_in = Study(tmp_path / "burn in").write({"replicates": 2}, {**BASE, "ticks": 25})
    design = {"replicates": 2, "grid": {"migration.probability": [0, 1]}, "from": "../burn in/out"}
    burn_in.sweep("--max-wall", "0.1s", status=75)
    assert "has not finished" in study.write(design).sweep(status=2).stderr
    burn_in.sweep()
    study.sweep(ranks=2)
    digests = [run.digest for run in burn_in.runs()]
    assert [run.config["parent"]["digest"] for run in study.runs()] == [
        digests[replicate] for replicate in (0, 0, 1, 1)
    ]
    into_burn_in = skerry("sweep", study.place / "sweep.json", "--out", burn_in.out, status=2)
    assert "what the sweep branches from" in into_burn_in.stderr
    too_many = study.write({**design, "replicates": 3}).sweep(status=2)
    assert "burn-ins for 2 replicates, not 3" in too_many.stderr


def test_replicates_of_one_burn_in_go_their_own_ways(study, tmp_path):
    parent = simulate(BASE, tmp_path / "parent", "--ticks", 25)
    study.write({"replicates": 2, "from": "../parent"}).sweep()
    assert {run.config["parent"]["digest"] for run in study.runs()} == {parent.digest}
    assert len({run.digest for run in study.runs()}) == 2


def test_a_setting_with_no_effect_is_pointed_out_once(study, tmp_path):
    simulate(BASE, tmp_path / "parent", "--ticks", 25)
    design = {"from": "../parent", "grid": {"events.cull.kill": [0.5, 1]}}
    study.write(design, {**BASE, "events": [{"name": "cull", "at": 25, "kill": 0}]})
    assert study.sweep().stdout.count("events.cull is not applied") == 1


def test_an_assay_of_the_sweep_folder_is_shown_the_runs(reference):
    assert "out/*/replicate-*" in skerry("assay", reference.out, status=2).stderr


def test_a_base_that_is_edited_mid_sweep_does_not_mix_two_experiments(tmp_path):
    design = {"treatments": {"first": {"ticks": 50_000, "output.every": 0}, "second": {}}}
    study = Study(tmp_path / "study").write(design)
    with study.start() as job:
        wait_until(lambda: any(study.out.glob("*/*/stats.h5")), "the first task", pause=0.002)
        job.send_signal(signal.SIGSTOP)
        study.write(design, {**BASE, "world": {"width": 5, "height": 5}})
        job.send_signal(signal.SIGCONT)
        output = "".join(filter(None, job.communicate(timeout=120)))
    assert job.returncode == 2
    assert "changed while the sweep ran" in output
    assert len(list(study.out.glob("*/*/config.json"))) == 1
