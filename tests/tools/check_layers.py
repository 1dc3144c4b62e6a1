"""Checks that each C folder includes only the layers under it, and no kind another kind.

Usage, from the project's root: check_layers.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Lowest first.
LAYERS = (
    "include/skerry",
    "src/base",
    "src/formats",
    "src/world",
    "src/kinds",
    "src/archipelago",
    "src/config",
    "src/python",
    "src/sim",
    "src/parallel",
    "src/store",
    "src/run",
    "src/study",
    "src/cli",
)
# A library's headers, and the lowest layer that may use them.
LIBRARIES = (
    (re.compile(r"(.*/)?mpi(-ext)?\.h"), "src/parallel"),
    (re.compile(r"(.*/)?(hdf5\w*|H5\w+)\.h"), "src/store"),
)
# The one private header that a public one includes, so that a kind's hot calls are inlined.
INLINE = (Path("include/skerry/kind.h"), Path("src/world/kind_inline.h"))
# Kinds that include nothing of Skerry's but its public headers, as a plugin does.
PUBLIC_KINDS = ("process", "wright_fisher")
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^">]+)[">]')


def layer_of(file: Path) -> str:
    return "/".join(file.parts[:2])


def kind_of(file: Path) -> str | None:
    """Gives None for the registry too, which lies directly in src/kinds."""
    return file.parts[2] if layer_of(file) == "src/kinds" and len(file.parts) > 3 else None


def locate(header: str, source: Path) -> Path | None:
    """Finds one of the project's own headers, as the compiler would."""
    for folder in (source.parent, Path("src"), Path("include")):
        if (folder / header).is_file():
            return Path(os.path.relpath(folder / header))
    return None


def objection(source: Path, header: str) -> str | None:
    """Says why the source may not include the header, if it may not."""
    layer = layer_of(source)
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    target = locate(header, source)
    if target is None:
        for pattern, lowest in LIBRARIES:
            if pattern.fullmatch(header) and lowest not in allowed:
                return f"{layer} must build without {header}, which starts at {lowest}"
        return None
    if (source, target) == INLINE:
        return None
    if layer_of(target) not in allowed:
        return f"{layer} may not include {target}, which is not in a layer under it"
    if kind_of(source) and kind_of(target) not in (None, kind_of(source)):
        return f"the kind {kind_of(source)} may not include the kind {kind_of(target)}"
    if kind_of(source) in PUBLIC_KINDS and target.parts[0] == "src" and not kind_of(target):
        return (
            f"the kind {kind_of(source)} is written on skerry/kind.h, and may not include {target}"
        )
    return None


def problems(source: Path) -> Iterator[str]:
    if source.parts[0] not in ("src", "include"):
        return
    if layer_of(source) not in LAYERS:
        yield f"{source}: is in no layer; the layers are {', '.join(LAYERS)}"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
        include = INCLUDE.match(line)
        if include and (reason := objection(source, include[1])):
            yield f"{source}:{number}: {reason}"


def main(files: list[str]) -> int:
    if not files:
        print(__doc__, file=sys.stderr)
        return 2
    found = [problem for file in files for problem in problems(Path(os.path.relpath(file)))]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
