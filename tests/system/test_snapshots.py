"""Snapshots agree with the state, and come out the same however the run was carried out."""

import json
import shutil

import numpy as np
import pytest
from harness import Run, assert_same_stats, simulate, skerry
from records import RECORDED, damage, read_file, read_snapshots


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(RECORDED, tmp_path_factory.mktemp("snapshots") / "run", "--ticks", 280)


def assert_same_snapshots(ours, theirs):
    ours, theirs = read_snapshots(ours), read_snapshots(theirs)
    assert list(ours) == list(theirs)
    for tick, columns in ours.items():
        assert_same_stats(columns, theirs[tick])


def test_a_snapshot_lists_the_creatures_of_the_checkpoint(reference):
    columns, attributes = read_file(reference.folder / "snapshots" / "tick-0000000280.h5")
    creatures = reference.creatures()
    for name in ("id", "age", "energy", "generation"):
        assert columns[name].tolist() == [creature[name] for creature in creatures], name
    species = json.loads(attributes["species_names"])
    assert [species[s] for s in columns["species"]] == [c["species"] for c in creatures]
    speeds = [creature["traits"].get("speed", np.nan) for creature in creatures]
    np.testing.assert_array_equal(columns["speed"], np.float32(speeds))
    assert np.isnan(columns["speed"]).any()
    assert (columns["ancestry"] == 1).all()


def test_every_snapshot_agrees_with_the_statistics(reference):
    snapshots, stats = read_snapshots(reference), reference.stats
    assert list(snapshots) == [0, 70, 140, 210, 280]
    _, attributes = read_file(reference.folder / "snapshots" / "tick-0000000000.h5")
    traits = json.loads(attributes["trait_names"])
    assert any(name.startswith("blocks_") for name in traits)
    for tick, columns in snapshots.items():
        row = tick // 35
        cells = np.split(columns["plant"], np.cumsum(columns["width"] * columns["height"]))
        for island in range(4):
            plants = [(cells[island] == plant).sum() for plant in (0, 1)]
            assert plants == stats["plants"][row, island].tolist()
            here = (columns["island"] == island) & (columns["species"] == 1)
            assert here.sum() == stats["population"][row, island, 1]
            natives = (columns["birth_island"][here] == island).sum()
            assert natives == stats["natives"][row, island, 1]
            for name in traits if here.any() else ():
                assert columns[name][here].max() == stats[f"{name}_max"][row, island, 1]


def test_positions_and_terrain_follow_the_map(tmp_path):
    (tmp_path / "isle.map").write_text("~~..#\n~#...\n~~~~.\n")
    config = {
        "ticks": 0,
        "islands": {"count": 1},
        "world": {"map": "isle.map"},
        "species": {
            "drifter": {"kind": "wright_fisher", "wright_fisher": {"size": 3}},
            "grazer": {"kind": "blocks", "founders": {"count": 6}},
        },
        "output": {"snapshots": 1},
    }
    (columns,) = read_snapshots(simulate(config, tmp_path / "run")).values()
    assert (columns["width"].tolist(), columns["height"].tolist()) == ([5], [3])
    assert columns["terrain"].tolist() == [1, 1, 0, 0, 2, 1, 2, 0, 0, 0, 1, 1, 1, 1, 0]
    places = sorted(zip(columns["x"].tolist(), columns["y"].tolist(), strict=True))
    assert places == [(-1, -1)] * 3 + [(2, 0), (2, 1), (3, 0), (3, 1), (4, 1), (4, 2)]


def test_an_empty_archipelago_still_has_snapshots(tmp_path):
    config = {
        "ticks": 4,
        "islands": {"count": 2},
        "world": {"width": 4, "height": 4},
        "species": {"grazer": {"kind": "blocks", "energy": {"upkeep": 1000}}},
        "output": {"snapshots": 4, "lineage": True},
    }
    last = read_snapshots(simulate(config, tmp_path / "run", ranks=2))[4]
    assert (last["id"].size, last["terrain"].size) == (0, 32)


def test_recording_does_not_change_the_run(reference, tmp_path):
    changes = {"ticks": 280, "output.snapshots": 0, "output.lineage": False}
    plain = simulate(RECORDED, tmp_path / "run", changes=changes)
    assert plain.digest == reference.digest
    assert_same_stats(plain.stats, reference.stats)
    assert not (plain.folder / "snapshots").exists()
    assert not (plain.folder / "lineage").exists()


def test_ranks_and_resumes_change_nothing(reference, tmp_path):
    run = simulate(RECORDED, tmp_path / "run", "--ticks", 140, ranks=3)
    assert_same_snapshots(run.resume("--ticks", 280, ranks=5), reference)


def test_a_resume_from_an_older_checkpoint_drops_later_snapshots(reference, tmp_path):
    run = Run(shutil.copytree(reference.folder, tmp_path / "run"))
    damage(run.folder / "checkpoints" / "tick-0000000280.h5")
    (run.folder / "snapshots" / "tick-0000000350.h5.partial").write_text("cut short")
    run.resume("--ticks", 230)
    names = sorted(path.name for path in (run.folder / "snapshots").iterdir())
    assert names == [f"tick-{tick:010}.h5" for tick in (0, 70, 140, 210)]
    assert_same_snapshots(run.resume("--ticks", 280), reference)


def test_a_branch_starts_with_its_parents_last_snapshot(reference, tmp_path):
    branch = simulate(RECORDED, tmp_path / "run", "--from", reference.folder, "--ticks", 350)
    snapshots = read_snapshots(branch)
    assert list(snapshots) == [280, 350]
    assert_same_stats(snapshots[280], read_snapshots(reference)[280])


def test_force_clears_the_records_and_keeps_other_files(reference, tmp_path):
    folder = shutil.copytree(reference.folder, tmp_path / "run")
    (folder / "snapshots" / "notes.txt").write_text("mine")
    changes = {"ticks": 10, "output.snapshots": 0, "output.lineage": False}
    simulate(RECORDED, folder, "--force", changes=changes)
    assert [path.name for path in (folder / "snapshots").iterdir()] == ["notes.txt"]
    assert not (folder / "lineage").exists()


def test_check_gives_the_disk_that_records_need():
    notes = skerry("check", RECORDED).stderr
    assert "in 5 snapshots" in notes
    assert "34 bytes of lineage" in notes
