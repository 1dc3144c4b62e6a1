"""The manual's C reference, as Markdown that is made from the public headers."""

import html
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"

COMMENT = re.compile(r"/\*(.*?)\*/", re.DOTALL)
BOILERPLATE = re.compile(
    r"^#ifdef __cplusplus\n.*?^#endif\n"
    r"|^/\*[^\n]*\*/\n(?=#include )"
    r"|^(#include |#ifndef SKERRY_|#define SKERRY_|#endif|/\* (NOLINT|clang-format))[^\n]*\n",
    re.DOTALL | re.MULTILINE,
)
NAME = r"(?:sk|SK)_\w+"

INDEX = """# C reference

These pages are made from the public headers. [The C API](../c-api.md), [Plugins](../plugins.md) and
[Writing a kind in C](../kind-api.md) are the guides.

| Header | For |
|---|---|
"""


def headers() -> dict[str, Path]:
    """By the address of each one's page, within the reference."""
    paths = sorted(INCLUDE.rglob("*.h"), key=str)
    return {str(path.relative_to(INCLUDE).with_suffix(".md")): path for path in paths}


def paragraphs(path: Path) -> Iterator[tuple[str, str]]:
    """Each opening comment, and the declarations that follow it up to an empty line."""
    held = ""
    for part in re.split(r"\n\n+", BOILERPLATE.sub("\n", path.read_text(encoding="utf-8"))):
        held = f"{held}\n\n{part}".strip()
        bare = COMMENT.sub("", held)
        if held and bare.count("{") == bare.count("}"):
            if comment := COMMENT.match(held):
                yield re.sub(r"(?m)^ \* ?", "", comment[1]).strip(), held[comment.end() :].strip()
            else:
                yield "", held
            held = ""


def names_in(code: str) -> list[str]:
    """The macros, types and functions that it declares, or else its constants."""
    bare = COMMENT.sub("", code).replace("\\\n", "")
    outside = re.sub(rf"(?m)^#define ({NAME}).*", r"\1;", bare)
    outside = re.sub(r"(?s)\{.*?\}", "", outside)
    found = (
        re.search(rf"({NAME})(?:\)?\(|(?:\[\w*\])?\s*$)", statement)
        for statement in outside.split(";")
    )
    declared = [name[1] for name in found if name]
    return list(dict.fromkeys(declared or re.findall(r"[{,]\s*(SK_\w+)", bare)))


def prose(comment: str) -> str:
    """Lines that a comment indents by four spaces are code."""
    parts = []
    for number, part in enumerate(re.split(r"(?m)((?:^    .*\n?)+)", comment)):
        if number % 2:
            parts.append(f"\n```c\n{textwrap.dedent(part).strip()}\n```\n\n")
        else:
            pieces = part.split("`")
            pieces[::2] = (
                re.sub(rf"\b{NAME}", r"`\g<0>`", html.escape(piece, quote=False))
                for piece in pieces[::2]
            )
            parts.append("`".join(pieces))
    return "".join(parts)


def is_private(comment: str) -> bool:
    return comment.startswith("Private")


def page(path: Path) -> str:
    parts = [f"# {path.relative_to(INCLUDE)}"]
    level = "##"
    for comment, code in paragraphs(path):
        if is_private(comment):
            continue
        if section := re.match(r"---- (.*) ----", comment):
            parts.append(f"## {section[1]}")
            level = "###"
        if names := names_in(code):
            parts.append(f"{level} {', '.join(names)} {{#{names[0]}}}")
        if code:
            parts.append(f"```c\n{code}\n```")
        parts.append(prose(comment[section.end() :] if section else comment))
    return "\n\n".join(parts)


def index() -> str:
    rows = []
    links: dict[str, str] = {}
    for uri, path in headers().items():
        (opening, _), *rest = paragraphs(path)
        purpose = re.split(r"\.\s", " ".join(opening.split()))[0].rstrip(".")
        rows.append(f"| [{path.relative_to(INCLUDE)}]({uri}) | {prose(purpose)} |\n")
        for names in (names_in(code) for comment, code in rest if not is_private(comment)):
            links |= {name: f"[`{name}`]({uri}#{names[0]})" for name in names}
    listed = " · ".join(links[name] for name in sorted(links, key=str.lower))
    return f"{INDEX}{''.join(rows)}\n## Names\n\n{listed}\n"
