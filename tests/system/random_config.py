"""Small random configs, drawn from the schema so that a new key joins by itself.

Numbers, flags and choices come from the schema alone. Keys that name other things (species, plants,
islands, files) are wired up here. What the schema cannot say, such as a minimum above its maximum,
the program refuses, and the key that it blames is then dropped.
"""

import copy
import functools
import json
import math
import random
import re

from harness import SCENARIOS, skerry

# Ceilings that keep a run short, by key and by unit.
MOST = {"width": 14, "height": 14, "count": 200, "max_length": 200, "creatures": 40, "islands": 4}
MOST |= {"loci": 70}
MOST_ISLANDS = 7


def kinds(schema):
    return schema["$defs"]["species"]["properties"]["kind"]["enum"]


def topologies(schema):
    return schema["properties"]["migration"]["properties"]["topology"]["enum"]


def deeds(schema):
    return [case["required"][0] for case in schema["$defs"]["event"]["oneOf"]]


def growths(schema):
    return schema["$defs"]["plant"]["properties"]["growth"]["enum"]


@functools.cache
def thriving_species():
    """The scenarios' species, which breed within a short run as the defaults may not."""
    configs = (json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text())) for path in SCENARIOS)
    return [species for config in configs for species in config["species"].values()]


def merged(base, changes):
    if not isinstance(base, dict) or not isinstance(changes, dict):
        return copy.deepcopy(changes)
    return copy.deepcopy(base) | {key: merged(base.get(key), changes[key]) for key in changes}


def live_keys(node, path):
    for key, member in node.get("properties", {}).items():
        yield from live_keys(member, f"{path}.{key}")
    if node.get("x-live"):
        yield path, node


class Draft:
    """One draw. It has the kind, topology, deed and growth that are `wanted`, among others."""

    def __init__(self, schema, chance, folder, wanted):
        self.schema, self.parts, self.chance, self.folder = schema, schema["$defs"], chance, folder
        # Many extreme values at once kill everything, and few of them seldom meet.
        self.boldness = chance.choice([0.03, 0.1, 0.3])
        self.ticks = chance.randint(20, 400)
        self.islands = list(range(chance.randint(1 if self.sometimes(0.2) else 3, MOST_ISLANDS)))
        self.plants = [f"plant{i}" for i in range(chance.randint(1, 3))]
        self.habitats = [f"habitat{i}" for i in range(chance.randint(1, 3))]
        others = chance.choices(kinds(schema), k=chance.randint(0, 2))
        self.species = {f"species{i}": kind for i, kind in enumerate([wanted["kind"], *others])}
        self.sized = [name for name in self.species if self.sometimes(0.3)]
        self.config = self.draw(wanted)
        if self.sometimes(0.5):
            self.add_sea(self.config)

    def sometimes(self, share):
        return self.chance.random() < share

    def some(self, items, fewest=1):
        return self.chance.sample(list(items), self.chance.randint(fewest, len(items)))

    def number(self, key, node):
        low = node["minimum"]
        high = min(node["maximum"], MOST.get(key, math.inf), MOST.get(node.get("x-unit"), math.inf))
        usual = node.get("default") or 1
        value = self.chance.choice(
            [
                low,
                high,
                self.chance.uniform(low, high),
                low + (high - low) * 10 ** self.chance.uniform(-9, 0),
                self.chance.uniform(0, 10),
                usual * self.chance.uniform(0.2, 1),
                usual * self.chance.uniform(1, 3),
            ]
        )
        value = min(max(value, low), high)
        return round(value) if node["type"] == "integer" else value

    def value(self, key, node):
        """None for a form that the schema does not give in full."""
        if "enum" in node:
            return self.chance.choice(node["enum"])
        if node.get("type") == "boolean":
            return self.sometimes(0.5)
        if "maximum" in node:
            return self.number(key, node)
        if "maximum" in node.get("items", {}):
            return [self.number(key, node["items"]) for _ in range(self.chance.randint(0, 3))]
        if "properties" in node:
            return self.members(node)
        if "properties" in (entry := node.get("additionalProperties") or {}):
            return {f"entry{i}": self.members(entry) for i in range(self.chance.randint(1, 3))}
        if "type" not in node and isinstance(node.get("default"), list):
            return self.chance.sample(node["default"], len(node["default"]))
        return None

    def members(self, node, only_live=False):
        drawn = {
            key: self.value(key, member)
            for key, member in node["properties"].items()
            if (member.get("type") == "object" or self.sometimes(self.boldness))
            and (not only_live or any(live_keys(member, key)))
        }
        return {key: value for key, value in drawn.items() if value not in (None, {})}

    def write(self, name, lines):
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return name

    def map(self, name):
        width, height = self.chance.randint(1, MOST["width"]), self.chance.randint(1, 14)
        rows = (self.chance.choices(".~#", [8, 1, 1], k=width) for _ in range(height))
        return self.write(f"{name}.map", ["." * width, *map("".join, rows)])

    def grid(self, name):
        width, height = self.chance.randint(1, MOST["width"]), self.chance.randint(1, 14)
        rows = (self.chance.choices([-9999, *range(-3, 12)], k=width) for _ in range(height))
        lines = ["9 " * width, *(" ".join(map(str, row)) for row in rows)]
        return self.write(f"{name}.asc", [f"ncols {width}", f"nrows {height + 1}", *lines])

    def add_sea(self, config):
        """Relief up to 11 m, a sea that moves every tick, and an island that sinks for a while."""
        for owner in [config["world"], *config["islands"].get("table", [])]:
            if "map" not in owner and self.sometimes(0.5):
                owner["elevation"] = self.grid(owner.get("name", "world"))
        world = config["world"]
        world["terrain"] = world.get("terrain", {}) | {"peak": 11}
        world |= {"sea_level": 0, "uplift": 0}
        world["plants"]["plant0"][self.chance.choice(["lowest", "highest"])] = 4
        sinks, rises = sorted(self.chance.choices(range(self.ticks), k=2))
        level, sinking = self.chance.uniform(-5, 8), self.some(self.islands)[:2]
        config["events"] += [
            {"at": 0, "until": self.ticks, "ramp": {"world.sea_level": level}},
            {"at": sinks, "islands": sinking, "set": {"world.uplift": -20}},
            {"at": rises, "islands": sinking, "set": {"world.uplift": 1}},
        ]
        if "file" in config["migration"]:
            config["migration"] |= {"bridge_rate": self.chance.random() / 2, "hazard": 0.05}

    def plant(self):
        rich = {"energy": self.chance.randint(-100, 600), "rate": self.chance.uniform(0, 0.2)}
        if self.sometimes(0.4):
            rich["niche"] = {"peaks": self.some([-1, 0, 0.5]), "spread": self.chance.random()}
        return rich | self.members(self.parts["plant"])

    def world(self, growth):
        world = self.members(self.schema["properties"]["world"])
        if self.sometimes(0.2):
            world["map"] = self.map("world")
        for side in ("width", "height"):
            world.setdefault(side, self.chance.randint(6, MOST[side]))
        if self.sometimes(0.5):
            world["tile"] = self.chance.randint(1, 3)
        if self.sometimes(0.2) and not world.keys() & {"map", "elevation"}:
            world["width"] *= 6  # room for tiles of one colour to act at once
        world["plants"] = {name: self.plant() for name in self.plants}
        world["plants"]["plant0"]["growth"] = growth
        return world

    def habitat(self):
        """An island can change only between habitats that differ in live keys alone."""
        only_live = self.sometimes(0.7)
        names = self.some(self.plants, 0)
        plants = {name: self.members(self.parts["plant"], only_live) for name in names}
        return self.members(self.parts["habitat"], only_live) | {"plants": plants}

    def island_settings(self, topology):
        if topology != "distance" and self.sometimes(0.7):
            return {"count": len(self.islands), "habitats": self.habitats}
        axes = self.chance.choice([("x", "y"), ("lon", "lat")])
        table = [
            {"name": f"isle{i}"}
            | {axis: self.number(axis, self.parts["island"]["properties"][axis]) for axis in axes}
            | {"mainland_distance": self.chance.uniform(0, 100)}
            | ({"map": self.map(f"isle{i}")} if self.sometimes(0.2) else {})
            for i in self.islands
        ]
        return {"table": table, "habitats": self.habitats}

    def creature(self):
        """Part of one, which some species and islands will refuse."""
        parts = [
            {"age": self.chance.choice([0, 30, 10**8])},
            {"energy": self.chance.choice([1, 50, 400])},
            {"sex": self.chance.choice(["female", "male"])},
            {"x": self.chance.randrange(6), "y": self.chance.randrange(6)},
            {"traits": {"dispersal": self.chance.random()}},
            {"body": {"heading": self.chance.randrange(8), "carried": self.chance.randrange(2)}},
            {"ancestry": [1]},
        ]
        return functools.reduce(merged, self.chance.sample(parts, self.chance.randint(1, 3)))

    def group(self):
        group = {"count": self.chance.randint(2, 16)}
        if self.sometimes(self.boldness):
            group = {"density": self.chance.random()}
        elif self.sometimes(0.2):
            group = {"creatures": [self.creature(), *[{}] * group["count"]]}
        if self.sometimes(0.2):
            group["islands"] = self.some(self.islands)
        if self.sometimes(0.3):
            group["label"] = self.chance.choice(["east", "west"])
        return group

    def mainland(self):
        drawn = self.members(self.parts["mainland"])
        return drawn | {
            "taxa": self.chance.choice([1, 5, 100_000]),
            "immigrants": self.chance.choice([0, 0.1, 3]),
            "trait_spread": {"dispersal": self.chance.choice([0, 0.3])},
        }

    def locus(self, node, chromosomes):
        locus = self.members(node)
        locus.pop("chromosome", None)
        locus.pop("at", None)
        if chromosomes:
            on = self.chance.randrange(len(chromosomes))
            share = self.chance.choice([0, 1, self.chance.random()])
            locus |= {"chromosome": on, "at": share * chromosomes[on]["morgans"]}
        selection = self.chance.choice([-1, -0.1, 0.05, 3])
        by_habitat = dict.fromkeys(self.some(self.habitats), selection)
        return locus | {"selection": self.chance.choice([selection, by_habitat])}

    def add_genes(self, species, node):
        """A map, selected loci that lie on it, and loci for some traits."""
        keys = node["properties"]
        if not species.get("chromosomes") and self.sometimes(0.5):
            species["chromosomes"] = [
                self.members(keys["chromosomes"]["items"])
                | {"morgans": self.chance.choice([0, 0.01, 1, 20])}
                for _ in range(self.chance.randint(1, 4))
            ]
        species["loci"] = {
            f"locus{i}": self.locus(
                keys["loci"]["additionalProperties"], species.get("chromosomes")
            )
            for i in range(self.chance.choice([0, 0, 1, 3]))
        }
        groups = {
            "traits": keys["traits"]["properties"],
            "own_traits": species.get("own_traits", {}),
        }
        for group, names in groups.items():
            for name in names:
                trait = species.setdefault(group, {}).setdefault(name, {})
                if trait.get("noise") or self.sometimes(0.2):
                    trait["loci"] = self.chance.choice([1, 3, 16, 65])

    def add_selection(self, species):
        """The keys of wright_fisher that name a trait or a habitat."""
        trait = self.chance.choice(["dispersal", *species.get("own_traits", {})])
        settings = species.setdefault("wright_fisher", {})
        offsets = {name: self.chance.uniform(-2, 2) for name in self.some(self.habitats, 0)}
        for key, more in {"optimum": {"offsets": offsets}, "competition": {}}.items():
            if key in settings or self.sometimes(0.3):
                settings[key] = settings.get(key, {}) | {"trait": trait} | more
        if species.get("reproduction") != "clonal" and self.sometimes(0.3):
            species["mating"] = {"trait": trait, "choosiness": self.chance.choice([3, 1e9, trait])}

    def add_barriers(self, species):
        """A clone has none, and pairs can name only the loci that it now has."""
        species.pop("incompatibilities", None)
        if species.get("reproduction") == "clonal" or species["kind"] == "program":
            species.pop("mating", None)
            return
        if self.sometimes(0.3):
            species["reproduction"] = "sexual"
            species.setdefault("own_traits", {})["song"] = {"variation": 1, "mutation": 0.1}
            choosiness = self.chance.choice([0, 1, 1e9, "song", "dispersal"])
            species["mating"] = species.get("mating", {}) | {
                "trait": "song",
                "choosiness": choosiness,
            }
        if self.sometimes(0.3):
            names = list(species["loci"])
            species["reproduction"] = "sexual"
            species["incompatibilities"] = self.members(self.parts["incompatibilities"]) | {
                "pairs": [{"loci": self.chance.sample(names, 2)} for _ in names[1:]],
                "loci": self.chance.choice([2, 64, 130]),
                "mutation": self.chance.choice([0.001, 0.05]),
                "lowers": self.chance.choice(["viability", "fertility"]),
            }

    def one_species(self, name, kind):
        node = self.parts[f"kind_{kind}"]
        start = self.chance.choice([one for one in thriving_species() if one["kind"] == kind])
        species = merged(start, self.members(node) | {"kind": kind})
        self.add_genes(species, node)
        if kind == "wright_fisher":
            self.add_selection(species)
        self.add_barriers(species)
        species.pop("eats", None)
        species.pop("mainland", None)
        if self.sometimes(0.25):
            species["mainland"] = self.mainland()
        species["founders"] = [self.group() for _ in range(self.chance.randint(1, 2))]
        if "eats" in node["properties"] and self.sometimes(0.6):
            species["eats"] = self.some(self.plants) + self.some(self.species, 0)
        species.pop("size", None)
        if name in self.sized and "size" in node["properties"]:
            mass = {"initial": 2, "min": 0.5, "variation": 0.5, "mutation": 0.1}
            species.setdefault("own_traits", {})["mass"] = mass
            species["size"] = self.members(node["properties"]["size"]) | {"trait": "mass"}
        if "feeding" in node["properties"] and self.sometimes(0.4):
            species.setdefault("own_traits", {})["beak"] = {"variation": 0.3, "mutation": 0.05}
            species["feeding"] = self.members(node["properties"]["feeding"])
            species["feeding"] |= {"trait": "beak", "width": self.chance.uniform(0.2, 2)}
        for key, member in node["properties"][kind]["properties"].items():
            if member.get("x-unit") == "creatures":
                species.setdefault(kind, {}).setdefault(key, self.number(key, member))
        return species

    def route_file(self, values):
        """A matrix or a list. No island's rates add up to more than 1."""
        numbers = [0, 0.001, 0.05, 0.15] if values == "rates" else [0, 0.1, 1, 7]
        rows = [[str(self.chance.choice(numbers)) for _ in self.islands] for _ in self.islands]
        if self.sometimes(0.4):
            return self.write("routes.csv", map(",".join, rows))
        listed = [
            f"{a},{b},{rows[a][b]},{a + b},{self.chance.choice(['', -2, 1, 4])}"
            for a in self.islands
            for b in self.islands
        ]
        return self.write("routes.csv", ["from,to,weight,distance,saddle", *self.some(listed, 0)])

    def migration(self, topology):
        migration = self.members(self.schema["properties"]["migration"]) | {"topology": topology}
        migration.setdefault("interval", self.chance.randint(1, 15))
        migration.setdefault("probability", self.chance.uniform(0.05, 0.5))
        migration.setdefault("travel_time", self.chance.choice([0, 1, 4, 20]))
        if topology == "file":
            choices = self.schema["properties"]["migration"]["properties"]["values"]["enum"]
            migration["values"] = self.chance.choice(choices)
            migration["file"] = self.route_file(migration["values"])
        return migration

    def live_keys(self):
        world, plant = self.schema["properties"]["world"], self.parts["plant"]
        places = [
            ("migration", self.schema["properties"]["migration"]),
            *((f"species.{name}", self.parts[f"kind_{k}"]) for name, k in self.species.items()),
        ]
        for owner in ("world", f"habitats.{self.chance.choice(self.habitats)}"):
            places += [(owner, world), (f"{owner}.plants.{self.chance.choice(self.plants)}", plant)]
        unused = tuple(f"species.{name}.size." for name in self.species if name not in self.sized)
        keys = (key for path, node in places for key in live_keys(node, path))
        return [key for key in keys if not key[0].startswith(unused)]

    def changes(self, numbers_only):
        keys = self.live_keys()
        return {
            path: self.value(path.rsplit(".", 1)[1], node)
            for path, node in self.chance.sample(keys, self.chance.randint(1, 6))
            if "maximum" in node or not numbers_only
        }

    def series(self):
        """One key follows a curve, forward or back, among values that it can take."""
        path, node = self.chance.choice(self.live_keys())
        times = sorted(self.some(range(40)))
        values = [self.value(path.rsplit(".", 1)[1], node) for _ in times]
        rows = [f"{time}\t{value}" for time, value in zip(times, values, strict=True)]
        heading = self.chance.choice(["year", "age"]) + "\tvalue"
        file = self.write(f"series{self.chance.getrandbits(32)}.txt", [heading, *rows])
        return {"file": file, "set": path, "ticks_per_unit": self.chance.uniform(0.3, 10)}

    def deed(self, deed):
        match deed:
            case "series":
                return self.series()
            case "set" | "ramp":
                return self.changes(numbers_only=deed == "ramp")
            case "cycle":
                return self.some(self.habitats)
            case "routes":
                start = self.chance.choice(self.islands[:2])
                return [{"from": start, "to": 1 - start, "weight": self.chance.choice([0, 0.5, 9])}]
            case "label":
                return self.chance.choice(["east", "north"])
            case "alter":
                return self.creature()
            case "introduce":
                return self.group() | {"species": self.chance.choice(list(self.species))}
        return self.value(deed, self.parts["event"]["properties"][deed])

    def trigger(self):
        statistic = self.chance.choice(["population", "population", "plants", "natives"])
        bound = {self.chance.choice(["below", "above"]): self.chance.randint(1, 30)}
        limit = {"times": self.chance.randint(1, 3)} if self.sometimes(0.3) else {}
        return {"when": {statistic: bound}, "every": self.chance.randint(1, 10)} | limit

    def event(self, deed):
        event = {"at": self.chance.randint(0, self.ticks), deed: self.deed(deed)}
        if self.sometimes(0.4):
            event["every"] = self.chance.randint(1, 30)
        if deed == "ramp" or ("every" in event and self.sometimes(0.5)):
            event["until"] = event["at"] + self.chance.randint(1, self.ticks)
        if deed != "ramp" and self.sometimes(0.3):
            event |= self.trigger()
        if deed != "routes" and self.sometimes(0.3):
            event["islands"] = self.some(self.islands)
        if deed in ("kill", "label", "alter"):
            if self.sometimes(0.3):
                event["species"] = self.some(self.species)
            if self.sometimes(0.4):
                event["ids"] = self.some(range(300))
        return event

    def draw(self, wanted):
        events = self.chance.choices(deeds(self.schema), k=self.chance.randint(0, 4))
        config = {
            "seed": str(self.chance.getrandbits(64)),
            "ticks": self.ticks,
            "islands": self.island_settings(wanted["topology"]),
            "world": self.world(wanted["growth"]),
            "habitats": {name: self.habitat() for name in self.habitats},
            "species": {name: self.one_species(name, kind) for name, kind in self.species.items()},
            "migration": self.migration(wanted["topology"]),
            "events": [self.event(deed) for deed in [wanted["deed"], *events]],
            "output": {
                "every": self.chance.randint(1, 10),
                "snapshots": self.chance.choice([0, 0, 150]),
                "lineage": self.sometimes(0.3),
                "thin": {"every": self.ticks % 3 * 17, "after": self.ticks % 2 * 40},
            },
        }
        if any(species.get("chromosomes") for species in config["species"].values()):
            config["output"]["trees"] = self.ticks % 4 > 0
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
            config = Draft(schema, chance, folder, wanted).config
        path.write_text(json.dumps(config, indent=1))
        result = skerry("check", path, status=None)
        if result.returncode == 0:
            return path
        refusal = result.stderr
        assert result.returncode == 2, refusal
        drop_blamed(config, refusal, chance)
    raise AssertionError(f"no valid config has {wanted}: {refusal}")
