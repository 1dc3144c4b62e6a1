"""MkDocs hooks for the pages that are not in docs/: the README, the notebooks and the APIs."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import manual_headers
import nbformat
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"
NOTEBOOKS = ROOT / "analysis" / "notebooks"

PYTHON_PAGE = """# Python API

This page is made from the docstrings. [Analysis](analysis.md) is the guide, and
[Compatibility](compatibility.md) says which names later releases keep.

::: skerry

::: skerry.plot

::: skerry.export

::: skerry.report.write

::: skerry.program.call

::: skerry.watch.clip
"""

log = logging.getLogger("mkdocs.hooks.manual_site")


def notebooks() -> dict[str, Path]:
    paths = sorted(NOTEBOOKS.glob("*.ipynb"), key=lambda path: int(path.stem.split("_")[0]))
    return {f"notebooks/{path.stem}.md": path for path in paths}


def notebook_page(path: Path) -> str:
    cells = nbformat.read(path, as_version=4).cells  # type: ignore[no-untyped-call]
    parts = [f"```python\n{c.source}\n```" if c.cell_type == "code" else c.source for c in cells]
    parts.insert(1, f"This is the notebook `{path.relative_to(ROOT)}`.")
    ranked_low = "---\nsearch: {boost: 0.3}\n---\n"
    return ranked_low + "\n\n".join(parts).replace("](../../docs/", "](../")


def generated() -> Iterator[tuple[str, str]]:
    yield "index.md", (ROOT / "README.md").read_text().replace("](docs/", "](")
    yield "python.md", PYTHON_PAGE
    yield "c/index.md", manual_headers.index()
    for uri, path in manual_headers.headers().items():
        yield f"c/{uri}", manual_headers.page(path)
    for uri, path in notebooks().items():
        yield uri, notebook_page(path)


def on_config(config: MkDocsConfig) -> None:
    folders = {
        "notebooks/": [{"Index": "notebooks.md"}, *notebooks()],
        "c/": [{"Index": "c/index.md"}, *(f"c/{uri}" for uri in manual_headers.headers())],
    }

    def expand(entry: Any) -> Any:
        if isinstance(entry, list):
            return [expand(item) for item in entry]
        if isinstance(entry, dict):
            return {title: expand(item) for title, item in entry.items()}
        return folders.get(entry, entry)

    config.nav = expand(config.nav)


def on_files(files: Files, config: MkDocsConfig) -> None:
    for uri, content in generated():
        files.append(File.generated(config, uri, content=content))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Links to the rest of the checkout are checked. But for notebooks, they become text."""

    def unlink(link: re.Match[str]) -> str:
        target = (DOCS / page.file.src_uri).parent.joinpath(link["path"]).resolve()
        if target.is_relative_to(DOCS):
            return link[0]
        if pages := [uri for uri, path in notebooks().items() if path == target]:
            return f"[{link['text']}]({'../' * page.file.src_uri.count('/')}{pages[0]})"
        if not target.exists():
            log.warning("%s links to %s, which does not exist", page.file.src_uri, link["path"])
        return link["text"]

    return re.sub(r"\[(?P<text>[^]]*)\]\((?P<path>\.\./[^)#]*)[^)]*\)", unlink, markdown)
