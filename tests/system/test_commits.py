"""How statistics reach the disk."""

import pytest
from harness import PROGRAM, assert_same_run, simulate, skerry

# 36 islands get three writers, and only the star's hub has many routes into it.
CONFIG = {
    "ticks": 60,
    "islands": {"count": 36},
    "world": {"width": 3, "height": 3},
    "species": {"a": {"kind": "blocks", "blocks": {"width": 4, "height": 4}}},
    "migration": {"topology": "star", "interval": 5, "probability": 0.3},
    "output": {"every": 1},
}


@pytest.mark.parametrize("ranks", [2, 3])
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


@pytest.mark.sanitize
@pytest.mark.parametrize("omit", [[], ["*"]], ids=["all", "population"])
@pytest.mark.parametrize("every", [1, 100])
def test_writers_with_many_rows_or_none_write_the_same_file(omit, every, tmp_path):
    changes = {"output": {"every": every, "omit": omit}}
    run = simulate(CONFIG, tmp_path / "run", changes=changes, ranks=4)
    assert_same_run(run.resume(), simulate(CONFIG, tmp_path / "reference", changes=changes))
