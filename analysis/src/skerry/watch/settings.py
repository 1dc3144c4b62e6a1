"""The keys that a poke can set."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from skerry import _plugin_files, program


def live_settings(config: dict[str, Any]) -> dict[str, Any]:
    """Each with its value in a resolved config."""
    return dict(_walk(config, [_schema()], ()))


def _schema() -> dict[str, Any]:
    return _schema_with(*_plugin_files.for_program().values())


@cache
def _schema_with(*_plugins: str) -> dict[str, Any]:
    return dict(json.loads(program.call("schema")))


def _forms(node: Any) -> Iterator[dict[str, Any]]:
    """A part of the schema, and all that it may stand for."""
    if not isinstance(node, dict):
        return
    yield node
    if "$ref" in node:
        target: Any = _schema()
        for step in node["$ref"].split("/")[1:]:
            target = target[step]
        yield from _forms(target)
    for other in [*node.get("allOf", []), *node.get("anyOf", []), node.get("then")]:
        yield from _forms(other)


def _walk(value: Any, nodes: list[Any], path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    forms = [form for node in nodes for form in _forms(node)]
    if isinstance(value, dict):
        for key, member in value.items():
            inner = [f.get("properties", {}).get(key, f.get("additionalProperties")) for f in forms]
            yield from _walk(member, inner, (*path, key))
    elif not isinstance(value, list) and any(form.get("x-live") for form in forms):
        yield ".".join(path), value
