"""`skerry check` says when version 2 would spare a config a known trap."""

import json

import pytest
from harness import settings, skerry

OWN_GENOME = {"species.x.founders.genome": {"genes": []}}
FOXES = {"species.fox": {"kind": "process", "eats": ["x"]}}
NO_POISON = {"species.x.eats": ["berry"]}


def notes(folder, kind, changes):
    (folder / "config.json").write_text(json.dumps({"species": {"x": {"kind": kind}}}))
    said = skerry("check", folder / "config.json", *settings(changes)).stderr
    return [line.split()[-1] for line in said.splitlines() if '"version": 2 spares' in line]


@pytest.mark.parametrize(
    ("kind", "key", "old", "open_to_it", "safe"),
    [
        ("biochem", "biochem.founder_version", 1, {}, OWN_GENOME),
        ("biochem", "biochem.focus", False, {}, NO_POISON),
        ("biochem", "biochem.goal_schedule", "slow", {}, {"species.x.learning.enabled": False}),
        ("biochem", "biochem.circulating_share", 1, OWN_GENOME, {}),
        ("blocks", "world.eat_when_pushed", True, {}, NO_POISON),
        ("planner", "planner.inquiry", "study", {}, NO_POISON),
        ("process", "process.flight_distance", 0, FOXES, {}),
        ("program", "program.id_length", 0, {}, {"species.x.mutation": 0}),
    ],
)
def test_a_trap_is_named_only_where_the_version_would_help(
    tmp_path, kind, key, old, open_to_it, safe
):
    chosen = {key if key.startswith("world.") else f"species.x.{key}": old}
    assert key in notes(tmp_path, kind, open_to_it)
    assert key not in notes(tmp_path, kind, safe)
    assert key not in notes(tmp_path, kind, open_to_it | chosen)
    assert notes(tmp_path, kind, open_to_it | {"version": 2}) == []
