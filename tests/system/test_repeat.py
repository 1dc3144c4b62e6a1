"""`skerry run --resume`, which goes on with a run only if it is the same experiment."""

import json
import shlex

import pytest
from harness import Run, assert_same_run, simulate, skerry

CONFIG = {
    "ticks": 20,
    "world": {"map": "isle.map"},
    "species": {"grazer": {"kind": "blocks"}},
    "output": {"every": 10},
}
MAP = ("." * 12 + "\n") * 12


@pytest.fixture
def place(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    (tmp_path / "isle.map").write_text(MAP)
    return tmp_path


def repeat(place, *options, config="config.json", **how):
    return skerry("run", config, "--out", "a run", "--resume", *options, cwd=place, **how)


def refusal(place, *options, **how):
    def contents():
        paths = [place / "a run", *(place / "a run").rglob("*")]
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths}

    before = contents()
    said = repeat(place, *options, status=2, **how).stderr
    assert contents() == before
    return said


def test_it_starts_and_goes_on_to_later_ticks_on_other_ranks(place):
    repeat(place, ranks=2)
    assert "nothing to do" in repeat(place).stdout
    assert "2 islands on 1 rank" in repeat(place, "--ticks", 30).stdout
    (place / "config.json").write_text(json.dumps({**CONFIG, "ticks": 40}))
    assert "ticks 30 to 40" in repeat(place, ranks=3).stdout
    reference = simulate(place / "config.json", place / "reference", "--set", "islands.count=2")
    assert_same_run(Run(place / "a run"), reference)


def test_any_change_is_named_and_changes_nothing(place):
    repeat(place, "--ticks", 30)
    assert "ticks was 30 and is now 20" in refusal(place)
    assert "seed was 1 and is now 2" in refusal(place, "--seed", 2, ranks=2)
    assert "output.every was 10 and is now 5" in refusal(place, "--set", "output.every=5")
    assert "not both" in refusal(place, "--force")
    (place / "isle.map").write_text(MAP + "." * 12 + "\n")
    said = refusal(place, "--ticks", 30)
    assert "isle.map has changed" in said
    skerry(*shlex.split(said.split(": skerry ")[1]), cwd=place)
    assert "ticks 30 to 35" in repeat(place, "--ticks", 35, config="a run/config.json").stdout


def test_checkpoint_settings_get_a_warning(place):
    repeat(place)
    assert "the run keeps" in repeat(place, "--set", "checkpoint.keep=7", "--quiet").stderr


def test_a_branch_goes_on_only_from_its_own_parent(place):
    for seed in (1, 2):
        simulate(place / "config.json", place / f"parent{seed}", "--seed", seed, "--ticks", 10)
    repeat(place, "--from", "parent1")
    assert "parent.digest was" in refusal(place, "--from", "parent2")
    assert "parent was" in refusal(place)
    assert "ticks 20 to 30" in repeat(place, "--from", "parent1", "--ticks", 30).stdout
    assert "ticks 30 to 40" in repeat(place, "--ticks", 40, config="a run/config.json").stdout


def test_a_config_that_cannot_be_read_leaves_a_way_on(place):
    repeat(place)
    (place / "isle.map").unlink()
    skerry(*shlex.split(refusal(place).split(": skerry ")[1]), cwd=place)


def test_a_table_may_gain_positions_but_not_change(place):
    """The first release stored no positions for these headings, as if they were not there."""
    table, option = place / "isles.csv", ("--set", "islands.table=isles.csv")
    table.write_text("name\nAsh\nBay\n")
    repeat(place, *option)
    table.write_text("name,Latitude,Longitude\nAsh,1,2\nBay,3,4\n")
    repeat(place, *option, "--ticks", 30)
    placed = simulate(place / "config.json", place / "placed", *option, "--ticks", 30, cwd=place)
    assert placed.config["islands"]["table"][1] == {"name": "Bay", "lon": 4, "lat": 3}
    assert_same_run(Run(place / "a run"), placed)
    table.write_text("name,Latitude,Longitude\nAsh,1,2\nCove,3,4\n")
    assert 'table[1].name was "Bay" and is now "Cove"' in refusal(place, *option, "--ticks", 30)
    table.write_text("name,Latitude,Longitude\nAsh,1,2\nBay,3,4\nCove,5,6\n")
    assert "table[2] was not set" in refusal(place, *option, "--ticks", 30)
