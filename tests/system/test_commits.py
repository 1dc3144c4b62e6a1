"""How statistics reach the disk."""

import pytest
from harness import (
    PROGRAM,
    assert_same_run,
    assert_same_stats,
    read_stats,
    simulate,
    skerry,
    start,
    wait_until,
)

# 36 islands get three writers, and only the star's hub has many routes into it.
CONFIG = {
    "ticks": 60,
    "islands": {"count": 36},
    "world": {"width": 3, "height": 3},
    "species": {"a": {"kind": "blocks", "blocks": {"width": 4, "height": 4}}},
    "migration": {"topology": "star", "interval": 5, "probability": 0.3},
    "output": {"every": 1},
}


@pytest.mark.parametrize("ranks", [2, 4])
def test_a_commit_is_about_one_write_for_each_variable(ranks, tmp_path):
    reference = simulate(CONFIG, tmp_path / "reference")
    writes = []
    for rank in range(ranks):
        out = tmp_path / f"run{rank}"
        how = {"program": PROGRAM.with_name("skerry_faulty"), "ranks": ranks}
        how["env"] = {"SKERRY_FAULT": f"trace 1 {rank} {out}"}
        said = skerry("run", reference.folder / "config.json", "--out", out, **how).stderr
        writes.append(said.count("stats.h5\n"))
    # A slow machine may commit a few times. A write for each row would be 60 times as many.
    assert len(reference.stats) / 2 < sum(writes) < 6 * len(reference.stats)
    assert sum(count > 10 for count in writes) == min(ranks, 3)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    "changes",
    [
        {"output.omit": ["*"]},
        {"output.every": 100},
        {"output.thin": {"after": 0, "every": 25}, "species.a.markers.count": 3},
    ],
    ids=["one_variable", "one_row", "thinned"],
)
def test_writers_with_many_rows_or_none_write_the_same_file(changes, tmp_path):
    run = simulate(CONFIG, tmp_path / "run", changes=changes, ranks=4)
    assert "nothing to do" in skerry("resume", run.folder).stdout
    assert_same_run(run, simulate(CONFIG, tmp_path / "reference", changes=changes))


def test_rows_too_large_for_one_write_are_shared_among_writers(tmp_path):
    changes = {"ticks": 2, "islands.count": 1100, "species.a.markers.count": 1024}
    changes["species.a.founders.count"] = 2
    reference = simulate(CONFIG, tmp_path / "reference", changes=changes)
    assert reference.stats["allele_count"][0].nbytes > 4 << 20
    assert reference.stats["allele_count"][0].any(axis=(1, 2)).all()
    run = simulate(CONFIG, tmp_path / "run", changes=changes, ranks=3)
    assert "nothing to do" in skerry("resume", run.folder).stdout
    assert_same_run(run, reference)


def test_rows_reach_the_disk_between_checkpoints_while_ranks_go_on(tmp_path):
    changes = {"output": {"every": 10, "omit": ["*_*"]}}
    first = simulate(CONFIG, tmp_path / "first", "--ticks", 0, changes=changes)
    folder = tmp_path / "run"
    config = first.folder / "config.json"
    with start("run", config, "--ticks", 10**5, "--out", folder, ranks=3) as process:
        try:
            wait_until(
                lambda: (folder / "stats.h5").exists() and read_stats(folder)["rows_done"] > 0,
                "a commit",
                pause=0.2,
            )
            assert not list(folder.glob("checkpoints/*"))
            seen = read_stats(folder)
        finally:
            (folder / "STOP").touch()
            process.communicate()
    reference = simulate(config, tmp_path / "reference", "--ticks", seen["tick"][-1])
    assert_same_stats(seen, reference.stats)
