"""Every name, parameter, flag, key and default that a release offered is still offered."""

import json

import pytest
from harness import ROOT
from surface import LISTS, find, parameters_of

STORE = ROOT / "tests" / "stored"


def each(pattern):
    paths = sorted(STORE.glob(pattern))
    return pytest.mark.parametrize("record", paths, ids=lambda p: f"{p.parent.name}-{p.stem}")


@each("api-*/*.txt")
def test_nothing_on_record_has_changed_or_gone(record):
    recorded = set(record.read_text().splitlines())
    assert recorded
    lost = recorded - set(LISTS[record.stem]())
    assert not lost, "what was released cannot change or go:\n" + "\n".join(sorted(lost))


@each("api*/signatures.json")
def test_parameters_keep_their_names_order_and_defaults(record):
    """More may follow, if they have defaults."""
    for name, (by_place, by_name) in json.loads(record.read_text()).items():
        placed, named = parameters_of(find(name))
        assert placed[: len(by_place)] == by_place, name
        assert set(by_name) <= {*placed, *named}, name
        added = {*placed, *named} - {*by_place, *by_name}
        assert all("=" in words or "*" in words for words in added), name
