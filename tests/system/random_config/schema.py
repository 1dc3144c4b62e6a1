"""What the schema of a config offers."""


def kinds(schema):
    return schema["$defs"]["species"]["properties"]["kind"]["enum"]


def topologies(schema):
    return schema["properties"]["migration"]["properties"]["topology"]["enum"]


def deeds(schema):
    return [case["required"][0] for case in schema["$defs"]["event"]["oneOf"]]


def growths(schema):
    return schema["$defs"]["plant"]["properties"]["growth"]["enum"]


def live_keys(node, path):
    for key, member in node.get("properties", {}).items():
        yield from live_keys(member, f"{path}.{key}")
    if node.get("x-live"):
        yield path, node
