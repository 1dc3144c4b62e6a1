"""Random events."""

from random_config.schema import live_keys
from random_config.species import draw_creature, draw_group


def changeable_keys(draft):
    world, plant = draft.schema["properties"]["world"], draft.parts["plant"]
    places = [
        ("migration", draft.schema["properties"]["migration"]),
        *((f"species.{name}", draft.parts[f"kind_{k}"]) for name, k in draft.species.items()),
    ]
    for owner in ("world", f"habitats.{draft.chance.choice(draft.habitats)}"):
        places += [(owner, world), (f"{owner}.plants.{draft.chance.choice(draft.plants)}", plant)]
    unused = tuple(f"species.{name}.size." for name in draft.species if name not in draft.sized)
    unused += tuple(f"species.{name}.optimiser.selection" for name in draft.species)
    keys = (key for path, node in places for key in live_keys(node, path))
    return [key for key in keys if not key[0].startswith(unused)]


def draw_changes(draft, numbers_only):
    keys = changeable_keys(draft)
    return {
        path: draft.value(path.rsplit(".", 1)[1], node)
        for path, node in draft.chance.sample(keys, draft.chance.randint(1, 6))
        if "maximum" in node or not numbers_only
    }


def draw_series(draft):
    """One key follows a curve, forward or back, among values that it can take."""
    path, node = draft.chance.choice(changeable_keys(draft))
    times = sorted(draft.some(range(40)))
    values = [draft.value(path.rsplit(".", 1)[1], node) for _ in times]
    rows = [f"{time}\t{value}" for time, value in zip(times, values, strict=True)]
    heading = draft.chance.choice(["year", "age"]) + "\tvalue"
    file = draft.write(f"series{draft.chance.getrandbits(32)}.txt", [heading, *rows])
    return {"file": file, "set": path, "ticks_per_unit": draft.chance.uniform(0.3, 10)}


def draw_deed(draft, deed):
    match deed:
        case "series":
            return draw_series(draft)
        case "set" | "ramp":
            return draw_changes(draft, numbers_only=deed == "ramp")
        case "cycle":
            return draft.some(draft.habitats)
        case "routes":
            start = draft.chance.choice(draft.islands[:2])
            return [{"from": start, "to": 1 - start, "weight": draft.chance.choice([0, 0.5, 9])}]
        case "label":
            return draft.chance.choice(["east", "north"])
        case "alter":
            return draw_creature(draft)
        case "introduce":
            return draw_group(draft) | {"species": draft.chance.choice(list(draft.species))}
    return draft.value(deed, draft.parts["event"]["properties"][deed])


def draw_trigger(draft):
    statistic = draft.chance.choice(["population", "population", "plants", "natives"])
    bound = {draft.chance.choice(["below", "above"]): draft.chance.randint(1, 30)}
    limit = {"times": draft.chance.randint(1, 3)} if draft.sometimes(0.3) else {}
    return {"when": {statistic: bound}, "every": draft.chance.randint(1, 10)} | limit


def draw_event(draft, deed):
    event = {"at": draft.chance.randint(0, draft.ticks), deed: draw_deed(draft, deed)}
    if draft.sometimes(0.4):
        event["every"] = draft.chance.randint(1, 30)
    if deed == "ramp" or ("every" in event and draft.sometimes(0.5)):
        event["until"] = event["at"] + draft.chance.randint(1, draft.ticks)
    if deed != "ramp" and draft.sometimes(0.3):
        event |= draw_trigger(draft)
    if deed != "routes" and draft.sometimes(0.3):
        event["islands"] = draft.some(draft.islands)
    if deed in ("kill", "label", "alter"):
        if draft.sometimes(0.3):
            event["species"] = draft.some(draft.species)
        if draft.sometimes(0.4):
            event["ids"] = draft.some(range(300))
    return event
