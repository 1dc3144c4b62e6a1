"""What is past a limit, or cannot fit in memory or on disk, is refused at once with the figure."""

import json
import os
import shutil
import sys

import pytest
from harness import (
    PROGRAM,
    ROOT,
    checkpoints,
    simulate,
    skerry,
    small_disk,
    stated,
)

GRAZER = {"grazer": {"kind": "blocks"}}
SMALL = {"ticks": 1, "islands": {"count": 1}, "world": {"width": 8, "height": 8}, "species": GRAZER}
# 4 islands of about 45 MB.
CROWDED = {
    "ticks": 1,
    "islands": {"count": 4},
    "world": {"width": 128, "height": 128},
    "species": {"grazer": {"kind": "blocks", "founders": {"count": 7000}}},
}
NEEDS_MEMORY = "needs at least {} of memory on one node, but Slurm's --mem allows {}"
# A child starts with its parent's peak, so the parent must be small.
PRINT_PEAK = (
    "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def write(folder, config, name="config.json"):
    (folder / name).write_text(config if isinstance(config, str) else json.dumps(config))
    return folder / name


def capped(*arguments, memory=1_500_000_000, **how):
    """Runs a command with this much address space, and ten seconds of CPU time."""
    limits = (f"--as={int(memory)}", "--cpu=10", PROGRAM)
    return skerry(*limits, *arguments, program="prlimit", **{"status": 2, **how})


def within(mebibytes):
    return {"SLURM_MEM_PER_NODE": str(mebibytes)}


def with_genome(kind, genome, **more):
    return {**SMALL, "species": {"a": {"kind": kind, "founders": {"genome": genome}, **more}}}


# A config, the text of the file "input", the message, and what docs/input.md must state.
PAST_A_LIMIT = {
    "nesting": ("[" * 10**6, "", "nested more than 64 deep", "64"),
    "islands": ({**SMALL, "islands": {"count": 10**6 + 1}}, "", "1 to 1000000, not", "1,000,000"),
    "table": (
        {**SMALL, "islands": {"table": "input"}},
        "name\n" + "x\n" * (10**6 + 1),
        "input: expected 1 to 1000000 islands below the header, not 1000001",
        "1,000,000",
    ),
    "width": ({**SMALL, "world": {"width": 8193}}, "", "from 1 to 8192, not", "8,192"),
    "wide_map": (
        {**SMALL, "world": {"map": "input"}},
        "." * 9000,
        "8192 cells a side, not 9000",
        "",
    ),
    "tall_map": ({**SMALL, "world": {"map": "input"}}, ".\n" * 9000, "input:8193: a map can", ""),
    "program": (
        with_genome("program", "./input", program={"max_length": 4096}),
        "ENE " * 10**5,
        "it has 100000 commands, and program.max_length is 4096",
        "4,096",
    ),
    "genes": (with_genome("biochem", {"genes": [{}] * 513}), "", "512", "512"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_and_the_limit_is_in_the_manual(case, tmp_path):
    config, text, message, limit = PAST_A_LIMIT[case]
    write(tmp_path, text, "input")
    assert message in capped("check", write(tmp_path, config)).stderr
    assert limit in (ROOT / "docs" / "input.md").read_text()


def test_a_file_past_the_limit_is_not_read(tmp_path):
    os.truncate(write(tmp_path, SMALL), 5 * 10**9)
    result = capped("check", tmp_path / "config.json", memory=500e6)
    assert "larger than the limit of 1.0 GB, at 5.0 GB" in result.stderr


def test_the_largest_world_is_weighed_without_making_any_of_it(tmp_path):
    world = {"width": 8192, "height": 8192, "terrain": {"water": 0.3}}
    config = write(tmp_path, {**SMALL, "islands": {"count": 10**6}, "world": world})
    result = capped("run", config, cwd=tmp_path)
    (need,) = stated(result.stderr, "at least {} of address space for each rank, but ulimit -v")
    assert need > 1e15
    assert list(tmp_path.iterdir()) == [config]


def test_more_than_the_machine_has_is_refused(tmp_path):
    world = {"width": 8192, "height": 8192}
    config = write(tmp_path, {**SMALL, "islands": {"count": 10**4}, "world": world})
    result = capped("run", config, cwd=tmp_path, memory=2**62)
    assert stated(result.stderr, "needs at least {} of memory on one node")[0] > 1e14


def test_the_address_space_that_is_asked_for_is_about_enough(tmp_path):
    run = ("run", write(tmp_path, CROWDED), "--out", tmp_path / "run")
    (need,) = stated(capped(*run, memory=500e6).stderr, "needs at least {} of address space")
    capped(*run, memory=1.15 * need, status=0)


@pytest.mark.parametrize(
    "species",
    [
        {"kind": "blocks", "founders": {"count": 8000}},
        {"kind": "biochem", "founders": {"count": 1500}},
        {"kind": "program", "founders": {"count": 200000}},
        {"kind": "wright_fisher", "wright_fisher": {"size": 200000}},
    ],
    ids=lambda species: species["kind"],
)
def test_the_figures_are_close_to_what_a_run_takes_and_not_above(species, tmp_path):
    config = write(
        tmp_path, {**SMALL, "world": {"width": 500, "height": 500}, "species": {"a": species}}
    )
    run = ("run", config, "--out", tmp_path / "run", "--quiet")
    memory, _ = stated(skerry(*run, env=within(2), status=2).stderr, NEEDS_MEMORY)
    (checkpoint,) = stated(skerry("check", config).stderr, "{} for a checkpoint")
    kibibytes = skerry("-c", PRINT_PEAK, PROGRAM, *run, program=sys.executable).stdout
    assert 0.5 < memory / (1024 * int(kibibytes)) <= 1
    (stored,) = (tmp_path / "run" / "checkpoints").iterdir()
    assert 0.85 < checkpoint / stored.stat().st_size < 1.05


def test_ranks_on_one_node_share_its_memory_but_not_their_address_space(tmp_path):
    run = ("run", write(tmp_path, CROWDED), "--out", tmp_path / "run")
    result = skerry(*run, ranks=4, env=within(150), status=2)
    need, limit = stated(result.stderr, NEEDS_MEMORY)
    assert need > 170e6 > limit > 150e6
    assert result.stderr.count("error") == 1
    assert not (tmp_path / "run").exists()
    (alone,) = stated(capped(*run, memory=500e6).stderr, "needs at least {} of address space")
    capped(*run, ranks=2, memory=0.95 * alone, status=0)


def test_a_resume_and_a_branch_go_by_the_checkpoint_and_touch_nothing(tmp_path):
    crowd = {"at": 1, "introduce": {"species": "grazer", "count": 7000}}
    config = {**CROWDED, "islands": {"count": 2}, "species": GRAZER, "events": [crowd]}
    run = simulate(config, tmp_path / "run", env=within(80))
    before = checkpoints(run.folder), run.config
    branch = ("run", tmp_path / "run.json", "--from", run.folder, "--out", tmp_path / "branch")
    for command in (("resume", run.folder), branch):
        result = skerry(*command, "--ticks", 2, env=within(80), status=2)
        assert stated(result.stderr, NEEDS_MEMORY)[0] > 90e6
    assert (checkpoints(run.folder), run.config) == before
    assert not (tmp_path / "branch").exists()


def test_a_sweep_counts_the_tasks_that_run_at_once(tmp_path):
    write(tmp_path, {**CROWDED, "islands": {"count": 1}})
    sweep = write(tmp_path, {"base": "config.json", "replicates": 3}, "sweep.json")
    command = ("sweep", sweep, "--out", tmp_path / "out")
    assert "3 tasks of 4" in skerry(*command, ranks=3, env=within(100), status=2).stderr
    assert not (tmp_path / "out").exists()
    skerry(*command, "--task", 0, env=within(100))


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "disk").mkdir()
    with small_disk(tmp_path / "disk") as mounted:
        yield mounted


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"output": {"every": 1}}, "{} of statistics"),
        ({"output": {"every": 0, "snapshots": 10}}, "{} of snapshots"),
        ({"output": {"every": 0}, "checkpoint": {"archive": 10}}, "10001 checkpoints of {}"),
    ],
)
def test_a_run_that_the_disk_cannot_hold_is_refused(changes, cause, disk, tmp_path):
    config = write(tmp_path, {**SMALL, "ticks": 10**5, **changes})
    result = capped("run", config, "--out", disk / "new" / "run", ranks=2)
    need, room = stated(result.stderr, "needs about {} of disk, but .* has room for {}")
    assert need > 100e6
    assert room == pytest.approx(shutil.disk_usage(disk).free, rel=0.01)
    assert stated(result.stderr, cause)
    assert list(disk.iterdir()) == []


def test_room_on_disk_allows_for_what_is_there(disk, tmp_path):
    config = write(tmp_path, {**SMALL, "ticks": 3000, "output": {"every": 1}})
    run = simulate(config, disk / "run")
    size = (run.folder / "stats.h5").stat().st_size
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - size // 2))
    assert "of statistics" in skerry("resume", run.folder, "--ticks", 3001, status=2).stderr
    assert "of statistics" in skerry("run", config, "--out", disk / "other", status=2).stderr
    skerry("run", config, "--out", run.folder, "--force", "--ticks", 10**6, status=2)
    assert run.inspect()["status"] == "finished"
    simulate(config, run.folder, "--force")


def test_checkpoints_that_may_outgrow_the_disk_get_a_warning(disk, tmp_path):
    config = write(tmp_path, {**SMALL, "checkpoint": {"keep": 10000}})
    assert "10001 checkpoints of" in skerry("run", config, "--out", disk / "run").stderr


def test_a_sweep_adds_up_its_tasks_disk(disk, tmp_path):
    write(tmp_path, SMALL)
    sweep = write(tmp_path, {"base": "config.json", "replicates": 500}, "sweep.json")
    result = capped("sweep", sweep, "--out", disk / "out")
    assert 40e6 < stated(result.stderr, "the tasks need about {} of disk")[0] < 80e6
    assert list(disk.iterdir()) == []
