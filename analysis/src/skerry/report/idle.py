"""Traits that a config gives no effect, which can only drift or hitch-hike."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

_OF_LEARNING = ("learning_rate", "relaxation")


def idle_traits(configs: Iterable[dict[str, Any]], species: str) -> set[str]:
    """Those that are idle in every one of the configs, by their names in the statistics."""
    each = [set(_idle(config, species)) for config in configs if species in config["species"]]
    return set.intersection(*each) if each else set()


def _idle(config: dict[str, Any], name: str) -> Iterator[str]:
    species = config["species"][name]
    own = species.get("own_traits", {})
    # An event may give a trait an effect later, so any mention of it there counts.
    events = json.dumps(config.get("events", []))
    uses = json.dumps(list(_texts(species)))
    idle = {trait: trait for trait in own}
    if config["migration"]["choose"] != "evolved" and '"evolved"' not in events:
        idle["dispersal"] = "dispersal"
    if not species.get("learning", {}).get("enabled") and "learning" not in events:
        idle |= {trait: f"{species['kind']}_{trait}" for trait in _OF_LEARNING}
    for trait, statistic in idle.items():
        settings = (species["traits"] | own).get(trait, {})
        if not (settings.get("cost") or json.dumps(trait) in uses or trait in events):
            yield statistic


def _texts(value: object) -> Iterator[str]:
    """Keys such as `mating.trait` name the trait that they use in their value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
