"""Random species, with their genes and founders."""

import copy
import functools
import json
import re

from harness import SCENARIOS


@functools.cache
def thriving_species():
    """The scenarios' species, which breed within a short run as the defaults may not."""
    configs = (json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text())) for path in SCENARIOS)
    return [species for config in configs for species in config["species"].values()]


def merged(base, changes):
    if not isinstance(base, dict) or not isinstance(changes, dict):
        return copy.deepcopy(changes)
    return copy.deepcopy(base) | {key: merged(base.get(key), changes[key]) for key in changes}


def draw_creature(draft):
    """Part of one, which some species and islands will refuse."""
    parts = [
        {"age": draft.chance.choice([0, 30, 10**8])},
        {"energy": draft.chance.choice([1, 50, 400])},
        {"sex": draft.chance.choice(["female", "male"])},
        {"x": draft.chance.randrange(6), "y": draft.chance.randrange(6)},
        {"traits": {"dispersal": draft.chance.random()}},
        {"body": {"heading": draft.chance.randrange(8), "carried": draft.chance.randrange(2)}},
        {"ancestry": [1]},
    ]
    return functools.reduce(merged, draft.chance.sample(parts, draft.chance.randint(1, 3)))


def draw_group(draft):
    group = {"count": draft.chance.randint(2, 16)}
    if draft.sometimes(draft.boldness):
        group = {"density": draft.chance.random()}
    elif draft.sometimes(0.2):
        group = {"creatures": [draw_creature(draft), *[{}] * group["count"]]}
    if draft.sometimes(0.2):
        group["islands"] = draft.some(draft.islands)
    if draft.sometimes(0.3):
        group["label"] = draft.chance.choice(["east", "west"])
    return group


def draw_mainland(draft):
    drawn = draft.members(draft.parts["mainland"])
    return drawn | {
        "taxa": draft.chance.choice([1, 5, 100_000]),
        "immigrants": draft.chance.choice([0, 0.1, 3]),
        "trait_spread": {"dispersal": draft.chance.choice([0, 0.3])},
    }


def draw_locus(draft, node, chromosomes):
    locus = draft.members(node)
    locus.pop("chromosome", None)
    locus.pop("at", None)
    if chromosomes:
        on = draft.chance.randrange(len(chromosomes))
        share = draft.chance.choice([0, 1, draft.chance.random()])
        locus |= {"chromosome": on, "at": share * chromosomes[on]["morgans"]}
    selection = draft.chance.choice([-1, -0.1, 0.05, 3])
    by_habitat = dict.fromkeys(draft.some(draft.habitats), selection)
    return locus | {"selection": draft.chance.choice([selection, by_habitat])}


def add_genes(draft, species, node):
    """A map, selected loci that lie on it, and loci for some traits."""
    keys = node["properties"]
    if not species.get("chromosomes") and draft.sometimes(0.5):
        species["chromosomes"] = [
            draft.members(keys["chromosomes"]["items"])
            | {"morgans": draft.chance.choice([0, 0.01, 1, 20])}
            for _ in range(draft.chance.randint(1, 4))
        ]
    species["loci"] = {
        f"locus{i}": draw_locus(
            draft, keys["loci"]["additionalProperties"], species.get("chromosomes")
        )
        for i in range(draft.chance.choice([0, 0, 1, 3]))
    }
    groups = {
        "traits": keys["traits"]["properties"],
        "own_traits": species.get("own_traits", {}),
    }
    for group, names in groups.items():
        for name in names:
            trait = species.setdefault(group, {}).setdefault(name, {})
            if trait.get("noise") or draft.sometimes(0.2):
                trait["loci"] = draft.chance.choice([1, 3, 16, 65])


def add_selection(draft, species):
    """The keys of wright_fisher that name a trait or a habitat."""
    trait = draft.chance.choice(["dispersal", *species.get("own_traits", {})])
    settings = species.setdefault("wright_fisher", {})
    offsets = {name: draft.chance.uniform(-2, 2) for name in draft.some(draft.habitats, 0)}
    for key, more in {"optimum": {"offsets": offsets}, "competition": {}}.items():
        if key in settings or draft.sometimes(0.3):
            settings[key] = settings.get(key, {}) | {"trait": trait} | more
    if species.get("reproduction") != "clonal" and draft.sometimes(0.3):
        species["mating"] = {"trait": trait, "choosiness": draft.chance.choice([3, 1e9, trait])}


def add_barriers(draft, species):
    """A clone has none, and pairs can name only the loci that it now has."""
    species.pop("incompatibilities", None)
    if species.get("reproduction") == "clonal" or species["kind"] == "program":
        species.pop("mating", None)
        return
    if draft.sometimes(0.3):
        species["reproduction"] = "sexual"
        species.setdefault("own_traits", {})["song"] = {"variation": 1, "mutation": 0.1}
        choosiness = draft.chance.choice([0, 1, 1e9, "song", "dispersal"])
        species["mating"] = species.get("mating", {}) | {
            "trait": "song",
            "choosiness": choosiness,
        }
    if draft.sometimes(0.3):
        names = list(species["loci"])
        species["reproduction"] = "sexual"
        species["incompatibilities"] = draft.members(draft.parts["incompatibilities"]) | {
            "pairs": [{"loci": draft.chance.sample(names, 2)} for _ in names[1:]],
            "loci": draft.chance.choice([2, 64, 130]),
            "mutation": draft.chance.choice([0.001, 0.05]),
            "lowers": draft.chance.choice(["viability", "fertility"]),
        }


def draw_species(draft, name, kind):
    node = draft.parts[f"kind_{kind}"]
    start = draft.chance.choice([one for one in thriving_species() if one["kind"] == kind])
    species = merged(start, draft.members(node) | {"kind": kind})
    add_genes(draft, species, node)
    if kind == "wright_fisher":
        add_selection(draft, species)
    add_barriers(draft, species)
    species.pop("eats", None)
    species.pop("mainland", None)
    if draft.sometimes(0.25):
        species["mainland"] = draw_mainland(draft)
    if kind == "optimiser":
        for key in ("loci", "incompatibilities", "mating", "mainland"):
            species.pop(key, None)
        species[kind]["selection"] = "tournament"  # the other fails on a sum below 0
    species["founders"] = [draw_group(draft) for _ in range(draft.chance.randint(1, 2))]
    if "eats" in node["properties"] and draft.sometimes(0.6):
        species["eats"] = draft.some(draft.plants) + draft.some(draft.species, 0)
    species.pop("size", None)
    if name in draft.sized and "size" in node["properties"]:
        mass = {"initial": 2, "min": 0.5, "variation": 0.5, "mutation": 0.1}
        species.setdefault("own_traits", {})["mass"] = mass
        species["size"] = draft.members(node["properties"]["size"]) | {"trait": "mass"}
    if "feeding" in node["properties"] and draft.sometimes(0.4):
        species.setdefault("own_traits", {})["beak"] = {"variation": 0.3, "mutation": 0.05}
        species["feeding"] = draft.members(node["properties"]["feeding"])
        species["feeding"] |= {"trait": "beak", "width": draft.chance.uniform(0.2, 2)}
    for key, member in node["properties"][kind]["properties"].items():
        if member.get("x-unit") == "creatures":
            species.setdefault(kind, {}).setdefault(key, draft.number(key, member))
    return species
