"""Lists all that skerry/kind.h and skerry/plugin.h promise, as clang reads it.

python tests/tools/kind_api.py > tests/tools/kind_api.txt
"""

import itertools
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).resolve().parent
PRIVATE = re.compile(r"\w+(?=[;,]? +/\* private)|\b(glossary|parse_genome)\b")
# Their rows are written by position.
ORDERED = ("sk_field", "sk_preset", "sk_trait_type")


def write_promised_headers(folder: Path) -> None:
    """Copies the public headers with their handles opaque, and their private names changed."""
    shutil.copytree(TOOLS.parents[1] / "include", folder, dirs_exist_ok=True)
    (folder / "world").mkdir()
    shutil.copy(TOOLS / "kind_api.h", folder / "world" / "kind_inline.h")
    types = folder / "skerry" / "kind" / "types.h"
    numbers = itertools.count()
    text = PRIVATE.sub(lambda _: f"private_{next(numbers)}", types.read_text(encoding="utf-8"))
    types.write_text(text, encoding="utf-8")


def clang(headers: Path, header: str, *options: str) -> str:
    command = ["clang", "-std=c11", "-w", f"-I{headers}", *options, "-xc", "-"]
    return subprocess.check_output(command, input=f"#include <skerry/{header}>\n", text=True)


def parts_of(node: dict[str, Any], sort: str) -> list[dict[str, Any]]:
    return [part for part in node.get("inner", []) if part["kind"] == sort]


def members_of(record: dict[str, Any], name: str) -> Iterator[str]:
    for place, member in enumerate(parts_of(record, "FieldDecl")):
        if not member["name"].startswith("private_"):
            where = f", in place {place}" if name in ORDERED else ""
            yield f"member {name}.{member['name']}: {member['type']['qualType']}{where}"


def declarations_in(unit: dict[str, Any]) -> Iterator[str]:
    sorts = {"FunctionDecl": "function", "VarDecl": "variable"}
    nodes: list[dict[str, Any]] = [*unit["inner"], {}]
    for node, following in itertools.pairwise(nodes):
        name = node.get("name", "")
        if node["kind"] in sorts:
            yield f"{sorts[node['kind']]} {name}: {node['type']['qualType']}"
        elif node["kind"] == "TypedefDecl":
            yield f"type {name}"
        elif node["kind"] == "EnumDecl":
            yield from (f"constant {part['name']}" for part in parts_of(node, "EnumConstantDecl"))
        elif node["kind"] == "RecordDecl":  # one with no tag is named by the typedef after it
            yield from members_of(node, name or following.get("name", ""))


def promises(headers: Path, header: str = "plugin.h") -> list[str]:
    """Gives a line for each name that one header brings, of those from `write_promised_headers`."""
    unit = json.loads(clang(headers, header, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    definitions = clang(headers, header, "-E", "-dM")
    macros = re.findall(r"(?m)^#define (\w+)(?!\w)(?:\(| \S)", definitions)
    lines = [*declarations_in(unit), *(f"macro {name}" for name in macros)]
    return sorted({line for line in lines if re.match(r"\w+ (sk|SK)_", line)})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_promised_headers(Path(scratch))
        print("\n".join(promises(Path(scratch))))
