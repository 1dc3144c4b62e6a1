"""Putting a page together. All text passes through here, and is escaped here."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Iterable, Mapping
from html import escape
from importlib import resources

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skerry.errors import NotRecordedError
from skerry.plot._style import plain

MOST_TABLE_ROWS = 200
_LONGEST_LISTING = 200_000


def asset(name: str) -> str:
    return resources.files("skerry.report").joinpath(name).read_text(encoding="utf-8")


class Page:
    def __init__(self, title: str, subtitle: str) -> None:
        self.title = title
        self.parts = [f"<header><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>"]
        self._heading = ""

    def add(self, html: str) -> None:
        self.parts += [self._heading, html]
        self._heading = ""

    def section(self, heading: str) -> None:
        """Starts a section, which appears only if something is put in it."""
        self._heading = f"<h2>{escape(heading)}</h2>"

    def text(self, text: str) -> None:
        self.add(f'<p class="wide">{escape(text)}</p>')

    def findings(self, sentences: Iterable[str]) -> None:
        items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
        self.add(f'<ul class="wide" id="findings">{items}</ul>')

    def figure(
        self,
        draw: Callable[[Axes], object],
        caption: str,
        size: tuple[float, float] = (6.4, 3.7),
    ) -> None:
        """Adds a figure, unless the run did not record what it shows."""
        figure = Figure(size, layout="constrained")
        try:
            draw(figure.add_subplot())
        except NotRecordedError:
            return
        self._add_figure(figure, caption)

    def panels(self, draws: Mapping[str, Callable[[Axes], object]], caption: str) -> None:
        """Adds plots side by side under their titles, with one scale and the last one's key."""
        figure = Figure((11, 3.2), layout="constrained")
        row = figure.subplots(1, len(draws), squeeze=False)[0]
        for ax, (title, draw) in zip(row, draws.items(), strict=True):
            draw(ax)
            ax.set_title(plain(title), size="medium")
            ax.locator_params("x", nbins=4)
        lows, highs = zip(*(ax.get_ylim() for ax in row), strict=True)
        for ax in row:
            ax.set_ylim(min(lows), max(highs))
            ax.label_outer()
            if ax is not row[-1] and (key := ax.get_legend()):
                key.remove()
        self._add_figure(figure, caption)

    def _add_figure(self, figure: Figure, caption: str) -> None:
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=150)
        data = base64.b64encode(image.getvalue()).decode()
        self.add(
            f'<figure class="{"wide" if figure.get_figwidth() > 8 else ""}">'
            f'<img alt="{escape(caption.split(". ")[0])}" src="data:image/png;base64,{data}">'
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def table(self, table: pd.DataFrame, rows: int | None = None, folded: str = "") -> None:
        """Adds a table's first rows. `rows` says how many there are, if it was cut already. It
        stays hidden under the heading `folded` until that is clicked."""
        rows = rows or len(table)
        shown = table.head(MOST_TABLE_ROWS).astype(object).map(_cell)
        html = f'<div class="wide table">{shown.to_html(index=False, border=0)}</div>'
        if rows > len(shown):
            html += f'<p class="wide">The first {len(shown)} rows of {rows:,}.</p>'
        self.add(_folded(folded, html) if folded else html)

    def listing(self, summary: str, text: str) -> None:
        if len(text) > _LONGEST_LISTING:
            # The bulk is a list of islands or events, with settings on both sides of it.
            half = _LONGEST_LISTING // 20
            start, end = text[:half].rpartition("\n")[0], text[-half:].partition("\n")[2]
            text = f"{start}\n… the folder has the rest …\n{end}"
        self.add(_folded(summary, f"<pre>{escape(text)}</pre>"))

    def html(self) -> str:
        body = "\n".join(filter(None, self.parts))
        return (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<link rel="icon" href="data:,"><title>{escape(self.title)} · Skerry</title>'
            f"<style>{asset('page.css')}</style></head>\n<body><main>{body}</main></body></html>\n"
        )


def _folded(summary: str, html: str) -> str:
    return f'<details class="wide"><summary>{escape(summary)}</summary>{html}</details>'


def _cell(value: object) -> str:
    if value is None or value != value:
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)
