"""Random terrain, plants, islands and routes."""

from random_config.draft import MOST


def draw_map(draft, name):
    width, height = draft.chance.randint(1, MOST["width"]), draft.chance.randint(1, 14)
    rows = (draft.chance.choices(".~#", [8, 1, 1], k=width) for _ in range(height))
    return draft.write(f"{name}.map", ["." * width, *map("".join, rows)])


def draw_grid(draft, name):
    width, height = draft.chance.randint(1, MOST["width"]), draft.chance.randint(1, 14)
    rows = (draft.chance.choices([-9999, *range(-3, 12)], k=width) for _ in range(height))
    lines = ["9 " * width, *(" ".join(map(str, row)) for row in rows)]
    return draft.write(f"{name}.asc", [f"ncols {width}", f"nrows {height + 1}", *lines])


def add_sea(draft, config):
    """Relief up to 11 m, a sea that moves every tick, and an island that sinks for a while."""
    for owner in [config["world"], *config["islands"].get("table", [])]:
        if "map" not in owner and draft.sometimes(0.5):
            owner["elevation"] = draw_grid(draft, owner.get("name", "world"))
    world = config["world"]
    world["terrain"] = world.get("terrain", {}) | {"peak": 11}
    world |= {"sea_level": 0, "uplift": 0}
    world["plants"]["plant0"][draft.chance.choice(["lowest", "highest"])] = 4
    sinks, rises = sorted(draft.chance.choices(range(draft.ticks), k=2))
    level, sinking = draft.chance.uniform(-5, 8), draft.some(draft.islands)[:2]
    config["events"] += [
        {"at": 0, "until": draft.ticks, "ramp": {"world.sea_level": level}},
        {"at": sinks, "islands": sinking, "set": {"world.uplift": -20}},
        {"at": rises, "islands": sinking, "set": {"world.uplift": 1}},
    ]
    if "file" in config["migration"]:
        config["migration"] |= {"bridge_rate": draft.chance.random() / 2, "hazard": 0.05}


def draw_plant(draft):
    rich = {"energy": draft.chance.randint(-100, 600), "rate": draft.chance.uniform(0, 0.2)}
    if draft.sometimes(0.4):
        rich["niche"] = {"peaks": draft.some([-1, 0, 0.5]), "spread": draft.chance.random()}
    return rich | draft.members(draft.parts["plant"])


def draw_rule(draft, plant, depth=2):
    if depth == 0 or draft.sometimes(0.3):
        cue = draft.chance.choice(sorted({c for cues in draft.cues.values() for c in cues}))
        return cue if cue in draft.cues[plant] else f"last({cue})"
    word = draft.chance.choice(["and", "or", "xor", "or not"])
    return f"({draw_rule(draft, plant, depth - 1)} {word} {draw_rule(draft, plant, depth - 1)})"


def add_puzzles(draft, config):
    """Rules that differ by habitat and change, and blocks that mutate to sense their cues."""
    draft.cues = {name: draft.some("abcde", name == "plant0") for name in draft.plants}
    for name, cues in draft.cues.items():
        config["world"]["plants"][name] |= {"cues": cues, "rule": draw_rule(draft, name)}
    for habitat in config["habitats"].values():
        for name, plant in habitat["plants"].items():
            plant["rule"] = draw_rule(draft, name)
    change = {"world.plants.plant0.rule": draw_rule(draft, "plant0")}
    config["events"].append({"at": draft.chance.randrange(draft.ticks), "set": change})
    for species in config["species"].values():
        if species["kind"] == "blocks":
            types = {"cue": 3, "neuron": 1, "eat": 1}
            species["blocks"] = species.get("blocks", {}) | {"new_types": types}


def draw_world(draft, growth):
    world = draft.members(draft.schema["properties"]["world"])
    if draft.sometimes(0.2):
        world["map"] = draw_map(draft, "world")
    for side in ("width", "height"):
        world.setdefault(side, draft.chance.randint(6, MOST[side]))
    if draft.sometimes(0.5):
        world["tile"] = draft.chance.randint(1, 3)
    if draft.sometimes(0.2) and not world.keys() & {"map", "elevation"}:
        world["width"] *= 6  # room for tiles of one colour to act at once
    world["plants"] = {name: draw_plant(draft) for name in draft.plants}
    world["plants"]["plant0"]["growth"] = growth
    return world


def draw_habitat(draft):
    """An island can change only between habitats that differ in live keys alone."""
    only_live = draft.sometimes(0.7)
    names = draft.some(draft.plants, 0)
    plants = {name: draft.members(draft.parts["plant"], only_live) for name in names}
    return draft.members(draft.parts["habitat"], only_live) | {"plants": plants}


def draw_islands(draft, topology):
    if topology != "distance" and draft.sometimes(0.7):
        return {"count": len(draft.islands), "habitats": draft.habitats}
    axes = draft.chance.choice([("x", "y"), ("lon", "lat")])
    table = [
        {"name": f"isle{i}"}
        | {axis: draft.number(axis, draft.parts["island"]["properties"][axis]) for axis in axes}
        | {"mainland_distance": draft.chance.uniform(0, 100)}
        | ({"map": draw_map(draft, f"isle{i}")} if draft.sometimes(0.2) else {})
        for i in draft.islands
    ]
    return {"table": table, "habitats": draft.habitats}


def draw_route_file(draft, values):
    """A matrix or a list. No island's rates add up to more than 1."""
    numbers = [0, 0.001, 0.05, 0.15] if values == "rates" else [0, 0.1, 1, 7]
    rows = [[str(draft.chance.choice(numbers)) for _ in draft.islands] for _ in draft.islands]
    if draft.sometimes(0.4):
        return draft.write("routes.csv", map(",".join, rows))
    listed = [
        f"{a},{b},{rows[a][b]},{a + b},{draft.chance.choice(['', -2, 1, 4])}"
        for a in draft.islands
        for b in draft.islands
    ]
    return draft.write("routes.csv", ["from,to,weight,distance,saddle", *draft.some(listed, 0)])


def draw_migration(draft, topology):
    migration = draft.members(draft.schema["properties"]["migration"]) | {"topology": topology}
    migration.setdefault("interval", draft.chance.randint(1, 15))
    migration.setdefault("probability", draft.chance.uniform(0.05, 0.5))
    migration.setdefault("travel_time", draft.chance.choice([0, 1, 4, 20]))
    if topology == "file":
        choices = draft.schema["properties"]["migration"]["properties"]["values"]["enum"]
        migration["values"] = draft.chance.choice(choices)
        migration["file"] = draw_route_file(draft, migration["values"])
    return migration
