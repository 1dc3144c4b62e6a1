"""The page's files, for a notebook or a report, which has no server to ask for them."""

from __future__ import annotations

import json
import re
from importlib import resources

_IMPORT = re.compile(r' from "\./(\w+\.js)";')


def text(name: str) -> str:
    return (resources.files("skerry.watch") / "page" / name).read_text(encoding="utf-8")


def module(entry: str) -> str:
    """One module that holds `entry` and all it imports, and whose `main` is entry's default."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = text(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = source

    add(entry)
    # "<" could end a script element; its escape means the same to JavaScript.
    listed = json.dumps(sources).replace("<", "\\u003c")
    return f"{text('link.js')}\nconst main = (await link({listed})).default;\n"
