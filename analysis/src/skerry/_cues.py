"""The names of a config's cues."""

from collections.abc import Mapping
from typing import Any


def cue_names(config: Mapping[str, Any]) -> list[str]:
    """In the order in which the engine numbers them."""
    owners = [config["world"], *config.get("habitats", {}).values()]
    plants = [plant for owner in owners for plant in owner.get("plants", {}).values()]
    return sorted({cue for plant in plants for cue in plant.get("cues") or ()})
