"""Ordinary slips on the command line and in keys are understood, or answered with the way out."""

import json
import os

import pytest
from harness import skerry

CONFIG = {"species": {"a": {"kind": "blocks"}}, "events": [{"at": 1, "kill": 0.5}]}

SLIPS = {
    "config.json": "did you mean `skerry run config.json`?",
    "check sweep.json": "sweep.json:1: this is a sweep, not a config",
    "check .": ". is a folder, not a config",
    "run config.json \u2014ticks 5": "its dash is typographic",
    "run config.json --set seed=1 ticks=5": "each setting needs a --set of its own",
    "resume out --seed 2": "branch with `skerry run CONFIG --from DIR`",
    "check config.json --set probability=0.1": "it may belong at migration.probability",
    "check config.json --set species.a.passes=3": "it may belong at species.NAME.blocks.passes",
    "check config.json --set world.ticks=3": "it may belong at ticks",
    'check config.json --set habitats.x={"seed":3}': "it may belong at seed",
    "check config.json --set species.a.founders.ticks=3": "it may belong at ticks",
    "check config.json --set islands=8": "not the number 8; its keys are count, table, habitats",
    "check config.json --set species.a.traits.speed=2": "its keys are initial, ",
    "check config.json --set world.map=maps\\isle.map": "put / between folders",
    "check config.json --set world.map=~/isle.map": "only a shell knows ~",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    (tmp_path / "sweep.json").write_text('{"base": "config.json"}')
    return tmp_path


@pytest.mark.parametrize("command", SLIPS)
def test_a_slip_is_answered_with_the_way_out(command, folder):
    assert SLIPS[command] in skerry(*command.split(), status=2, cwd=folder).stderr


def test_a_setting_takes_numbers_as_typed_and_paths_as_messages_write_them(folder):
    options = ("--set", "events[0].kill=.25", "--set", "world.climate.temperature=+5")
    resolved = json.loads(skerry("check", "config.json", *options, cwd=folder).stdout)
    assert resolved["events"][0]["kill"] == 0.25
    assert resolved["world"]["climate"]["temperature"] == 5


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_file_whose_name_is_not_utf8_is_refused_for_that(command, folder):
    name = os.fsdecode(b"c\xf4te.map")
    (folder / name).write_text("...\n")
    result = skerry(command, "config.json", "--set", f"world.map={name}", status=2, cwd=folder)
    assert "world.map: " in result.stderr
    assert "name is not UTF-8" in result.stderr
