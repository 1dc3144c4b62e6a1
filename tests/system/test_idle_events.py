"""An event that can have no effect is pointed out before the run."""

import json

import pytest
from harness import skerry

CONFIG = {
    "islands": {"count": 2, "habitats": ["plain", "sour"]},
    "habitats": {"plain": {}, "sour": {"plants": {"berry": {"energy": -5}}}},
    "species": {"grazer": {"kind": "blocks"}},
}
SWEETEN = {"set": {"world.plants.berry.energy": 90}}


@pytest.mark.parametrize(
    ("events", "note"),
    [
        ([{"islands": [], "kill": 1}], "does nothing"),
        ([{"species": [], "kill": 1}], "does nothing"),
        ([{"islands": [0], "introduce": {"islands": [1]}}], "does nothing"),
        ([{"islands": [1], "introduce": {"islands": [1]}}], None),
        ([{"islands": [1], **SWEETEN}], 'changes "energy" in world, but habitats override it'),
        ([{"islands": [1], **SWEETEN}, {"cycle": ["plain"]}], None),
        ([SWEETEN], None),
    ],
)
def test_only_an_idle_event_gets_a_note(events, note, tmp_path):
    path = tmp_path / "config.json"
    path.write_text(json.dumps({**CONFIG, "events": [{"at": 1, **event} for event in events]}))
    notes = skerry("check", path).stderr
    assert f"events[0] {note}" in notes if note else "events[" not in notes
