"""`skerry help KEY` explains any key, however it is written."""

import json
import re

import pytest
from harness import skerry


def explain(key):
    """The title, and the rows under it."""
    title, _, rest = skerry("help", key).stdout.partition("\n")
    return title, dict(re.findall(r"(?m)^  (default|range|unit|live|kinds) +(.*)$", rest))


def leaves(value, path=()):
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from leaves(member, (*path, key))
    else:
        yield ".".join(path), value


def resolved(config, place):
    (place / "config.json").write_text(json.dumps(config))
    return dict(leaves(json.loads(skerry("check", place / "config.json").stdout)))


@pytest.mark.sanitize
def test_a_key_has_its_meaning_default_range_and_unit():
    assert "Chance that a creature leaves" in skerry("help", "migration.probability").stdout
    assert explain("migration.probability")[1] == {
        "default": "0.02",
        "range": "a number from 0 to 1",
        "unit": "per departure",
        "live": "yes: an event can change it during a run",
    }
    assert explain("world.edges")[1] == {"default": '"wrap"', "range": "wrap, sea", "live": "no"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("probability", "migration.probability"),
        ("migration.probability=0.5", "migration.probability"),
        ("species.finch.blocks.width", "species.NAME.blocks.width"),
        ("species.blocks.blocks.width", "species.NAME.blocks.width"),
        ("blocks.width", "species.NAME.blocks.width"),
        ("species.NAME.mutation", "species.NAME.mutation"),
        ("species.mutation", "species.NAME.mutation"),
        ("events.0.kill", "events.N.kill"),
        ("events[12].kill", "events.N.kill"),
        ("events.flood.kill", "events.N.kill"),
        ("events.kill", "events.N.kill"),
        ("events.0.introduce.count", "events.N.introduce.count"),
        ("events.0.set.migration.mortality", "migration.mortality"),
        ("species.a.founders.1.count", "species.NAME.founders.N.count"),
        ("islands.habitats.0", "islands.habitats"),
        ("islands.table.Isabela.lat", "islands.table.N.lat"),
        ("habitats.north.plants.berry.energy", "habitats.NAME.plants.NAME.energy"),
        ("replicates", "replicates, in a sweep file"),
    ],
)
def test_a_key_is_found_as_users_write_it(written, meant):
    assert explain(written)[0] == meant


def test_what_differs_among_kinds_is_said():
    rows = explain("species.a.traits.speed.initial")[1]
    assert "0.4 for process" in rows["default"]
    assert "blocks" in rows["kinds"]
    assert "program" not in rows["kinds"]


def test_a_name_in_several_places_gives_them_all():
    paths = re.findall(r"[\w.]+\.width", skerry("help", "width").stdout)
    assert {"world.width", "species.NAME.blocks.width"} <= set(paths)
    listed = re.findall(r"(?m)^  (\S+) ", skerry("help", "mutation").stdout)
    assert {"species.NAME.mutation", "species.NAME.markers.mutation"} <= set(listed)
    assert [explain(path)[0] for path in listed] == listed


def test_a_group_lists_its_keys():
    keys = json.loads(skerry("schema").stdout)["properties"]["migration"]["properties"]
    listing = skerry("help", "migration").stdout.partition("keys of migration:\n")[2]
    assert re.findall(r"(?m)^  (\w+) +[A-Z]", listing) == list(keys)
    assert "\n  kill " in skerry("help", "events").stdout


def test_every_key_of_a_resolved_config_has_help(tmp_path):
    kinds = json.loads(skerry("schema").stdout)["$defs"]["species"]["properties"]["kind"]["enum"]
    paths = set()
    for kind in kinds:
        own = {kind: {"loci": {"x": {}}}} if kind == "wright_fisher" else {}
        paths |= set(resolved({"species": {"a": {"kind": kind, **own}}}, tmp_path))
    assert len(paths) > 200
    for path in paths:
        assert explain(path)[0].endswith(path.rpartition(".")[2]), path


def test_each_default_that_version_2_changes_is_given(tmp_path):
    config = {"species": {"a": {"kind": "blocks"}}}
    old, new = resolved(config, tmp_path), resolved({**config, "version": 2}, tmp_path)
    changed = [path for path in new if path != "version" and new[path] != old.get(path)]
    assert "output.last_tick" in changed
    for path in changed:
        first, _, later = explain(path)[1]["default"].partition(", but ")
        assert path not in old or first.startswith(json.dumps(old[path])), path
        assert later.startswith(json.dumps(new[path])), path
        assert later.endswith('with "version": 2')


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("migration.probabilty", 'did you mean "probability"?'),
        ("probabilty", 'did you mean "probability"?'),
        ("migraton.interval", 'did you mean "migration"?'),
        ("species.a.traits.sped", 'did you mean "speed"?'),
        ("species.a.blocks.widht", 'did you mean "width"?'),
        ("events.0.set.migration.mortalty", 'did you mean "mortality"?'),
        ("resme", 'did you mean "resume"?'),
        ("ticks.every", 'ticks has no key "every"'),
        ("...", "expected a command, or a key"),
    ],
)
def test_a_misspelling_gets_a_suggestion(written, message):
    assert message in skerry("help", written, status=2).stderr
