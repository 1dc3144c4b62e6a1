"""The schema agrees with the program, and the reference page with the schema."""

import json
import re

import pytest
from harness import ROOT, SCENARIOS, skerry
from jsonschema import Draft202012Validator
from tools.config_reference import render


def load(path):
    strings_and_comments = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
    return json.loads(strings_and_comments.sub(lambda found: found[1] or "", path.read_text()))


# Sweeps, which have no species, may lie among the configs.
CONFIGS = [path for path in sorted(ROOT.glob("configs/**/*.json")) if "species" in load(path)]


@pytest.fixture(scope="module")
def schema():
    return json.loads(skerry("schema").stdout)


def test_the_schema_is_valid(schema):
    Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize("path", CONFIGS + SCENARIOS, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_config_fits_as_written_and_as_resolved(schema, path):
    Draft202012Validator(schema).validate(load(path))
    Draft202012Validator(schema).validate(json.loads(skerry("check", path).stdout))


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_a_resolved_config_resolves_to_the_same_text(path, tmp_path):
    resolved = tmp_path / "resolved.json"
    resolved.write_text(skerry("check", path).stdout)
    assert skerry("check", resolved).stdout == resolved.read_text()


def defaults(schema, value, path=""):
    for key, member in schema.get("properties", {}).items():
        if "properties" in member:
            yield from defaults(member, value[key], f"{path}{key}.")
        elif member.get("default", {}) != {}:
            yield path + key, member["default"], value[key]


def test_each_kinds_defaults_are_those_that_it_gets(schema, tmp_path):
    config = tmp_path / "config.json"
    for kind in schema["$defs"]["species"]["properties"]["kind"]["enum"]:
        config.write_text(json.dumps({"species": {"a": {"kind": kind}}}))
        resolved = json.loads(skerry("check", config).stdout)
        found = list(defaults(schema["$defs"][f"kind_{kind}"], resolved["species"]["a"]))
        assert len(found) > 5
        assert [row for row in found if row[1] != row[2]] == [], kind


@pytest.mark.parametrize(
    "mistake",
    [
        {"tick": 5},
        {"ticks": 1.5},
        {"seed": "one"},
        {"world": {"plants": {"berry": {"enrgy": 1}}}},
        {"habitats": {"north": {"width": 0}}},
        {"islands": {"table": [{"x": 1, "y": 1}]}},
        {"migration": {"topology": "rng"}},
        {"species": {"a": {}}},
        {"species": {"a": {"kind": "block"}}},
        {"species": {"a": {"kind": "blocks", "wright_fisher": {}}}},
        {"species": {"a": {"kind": "blocks", "founders": [{"cuont": 1}]}}},
        {"species": {"a": {"kind": "blocks", "traits": {"speed": {"initial": 99}}}}},
        {"species": {"a": {"kind": "wright_fisher", "learning": {}}}},
        {"species": {"a": {"kind": "wright_fisher", "wright_fisher": {"loci": {"x": {"s": 1}}}}}},
        {"events": [{"kill": 1}]},
        {"events": [{"at": 1, "kill": 1, "label": "a"}]},
        {"events": [{"at": 1, "routes": [{"from": 0, "to": 1, "weight": -1}]}]},
    ],
    ids=json.dumps,
)
def test_the_schema_and_the_program_refuse_the_same_mistake(schema, mistake, tmp_path):
    sound = {"islands": {"count": 2}, "species": {"a": {"kind": "blocks"}}}
    assert Draft202012Validator(schema).is_valid(sound)
    assert not Draft202012Validator(schema).is_valid(sound | mistake)
    (tmp_path / "config.json").write_text(json.dumps(sound | mistake))
    skerry("check", tmp_path / "config.json", status=2)


def test_the_reference_page_is_current(schema):
    hint = "build/skerry schema | python tests/tools/config_reference.py > docs/config.md"
    assert (ROOT / "docs" / "config.md").read_text() == render(schema), hint
