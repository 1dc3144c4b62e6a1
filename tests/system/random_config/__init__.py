"""Small random configs, drawn from the schema so that a new key joins by itself.

Numbers, flags and choices come from the schema alone. Keys that name other things (species, plants,
islands, files) are wired up in the modules here. What the schema cannot say, such as a minimum
above its maximum, the program refuses, and the key that it blames is then dropped.
"""

import json
import random
import re

from harness import skerry

from random_config.draft import Draft
from random_config.events import draw_event
from random_config.geography import (
    add_puzzles,
    add_sea,
    draw_habitat,
    draw_islands,
    draw_migration,
    draw_world,
)
from random_config.schema import deeds, growths, kinds, topologies
from random_config.species import draw_species


def draw_config(draft, wanted):
    """It has the topology, deed and growth that are `wanted`, among others."""
    events = draft.chance.choices(deeds(draft.schema), k=draft.chance.randint(0, 4))
    config = {
        "seed": str(draft.chance.getrandbits(64)),
        "ticks": draft.ticks,
        "islands": draw_islands(draft, wanted["topology"]),
        "world": draw_world(draft, wanted["growth"]),
        "habitats": {name: draw_habitat(draft) for name in draft.habitats},
        "species": {name: draw_species(draft, name, kind) for name, kind in draft.species.items()},
        "migration": draw_migration(draft, wanted["topology"]),
        "events": [draw_event(draft, deed) for deed in [wanted["deed"], *events]],
        "output": {
            "every": draft.chance.randint(1, 10),
            "snapshots": draft.chance.choice([0, 0, 150]),
            "lineage": draft.sometimes(0.3),
            "thin": {"every": draft.ticks % 3 * 17, "after": draft.ticks % 2 * 40},
        },
    }
    if any(species.get("chromosomes") for species in config["species"].values()):
        config["output"]["trees"] = draft.ticks % 4 > 0
    if draft.sometimes(0.5):
        add_sea(draft, config)
    if draft.sometimes(0.4):
        add_puzzles(draft, config)
    return config


def drop_blamed(config, message, chance):
    """Drops the key or list item that a refusal names; if that is a default, one beside it."""
    path = re.search(r"\.json(?::\d+)?: ([^: ]*)", message)[1]
    owner, key, node = None, None, config
    for word in re.findall(r"\w+", path):
        if isinstance(node, list) and word.isdigit():
            del node[int(word)]
            return
        if not isinstance(node, dict) or word not in node:
            break
        owner, key, node = node, word, node[word]
    if node and isinstance(node, (dict, list)):
        keys = range(len(node)) if isinstance(node, list) else list(node)
        named = [key for key in keys if isinstance(key, str) and key in message]
        owner, key = node, chance.choice(named or keys)
    del owner[key]


def has(config, wanted):
    """Whether it is all there still, with what keeps the run small."""
    try:
        return (
            config["species"]["species0"]["kind"] == wanted["kind"]
            and config["species"]["species0"]["founders"]
            and config["migration"]["topology"] == wanted["topology"]
            and config["world"]["plants"]["plant0"]["growth"] == wanted["growth"]
            and {"width", "height"} <= config["world"].keys()
            and config["islands"].keys() & {"count", "table"}
            and any(event.get(wanted["deed"]) for event in config["events"])
        )
    except KeyError:
        return False


def valid_config(schema, seed, folder):
    """Writes a config that the program accepts, and returns its path.

    Kinds, topologies, deeds and ways of growing are dealt in turn, so a few seeds meet them all.
    """
    dealt = {"kind": kinds, "topology": topologies, "deed": deeds, "growth": growths}
    chance = random.Random(seed)
    wanted = {}
    for name, listing in dealt.items():
        choices = listing(schema)
        turn, place = divmod(seed, len(choices))
        wanted[name] = random.Random(f"{name} {turn}").sample(choices, len(choices))[place]
    path = folder / "config.json"
    config, refusal = {}, ""
    for _ in range(300):
        while not has(config, wanted):
            config = draw_config(Draft(schema, chance, folder, wanted["kind"]), wanted)
        path.write_text(json.dumps(config, indent=1))
        result = skerry("check", path, status=None)
        if result.returncode == 0:
            return path
        refusal = result.stderr
        assert result.returncode == 2, refusal
        drop_blamed(config, refusal, chance)
    raise AssertionError(f"no valid config has {wanted}: {refusal}")
