"""The names in one draw, and values for any key of the schema."""

import math

from random_config.schema import kinds, live_keys

# Ceilings that keep a run short, by key and by unit.
MOST = {"width": 14, "height": 14, "count": 200, "max_length": 200, "creatures": 40, "islands": 4}
MOST |= {"genes": 70, "elites": 3, "loci": 70}
MOST_ISLANDS = 7


class Draft:
    """One draw, whose first species is of this kind."""

    def __init__(self, schema, chance, folder, kind):
        self.schema, self.parts, self.chance, self.folder = schema, schema["$defs"], chance, folder
        # Many extreme values at once kill everything, and few of them seldom meet.
        self.boldness = chance.choice([0.03, 0.1, 0.3])
        self.ticks = chance.randint(20, 400)
        self.islands = list(range(chance.randint(1 if self.sometimes(0.2) else 3, MOST_ISLANDS)))
        self.plants = [f"plant{i}" for i in range(chance.randint(1, 3))]
        self.habitats = [f"habitat{i}" for i in range(chance.randint(1, 3))]
        others = chance.choices(kinds(schema), k=chance.randint(0, 2))
        self.species = {f"species{i}": one for i, one in enumerate([kind, *others])}
        self.sized = [name for name in self.species if self.sometimes(0.3)]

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
