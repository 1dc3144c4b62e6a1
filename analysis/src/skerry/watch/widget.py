"""The page in a notebook."""

from __future__ import annotations

from typing import Any

import anywidget
from IPython.core.getipython import get_ipython

from skerry.watch import assets
from skerry.watch.session import Session
from skerry.watch.sources import Watchable


class Widget(anywidget.AnyWidget):
    """`close` frees the copy that it plays."""

    _esm = assets.module("widget.js") + "export default main;\n"
    _css = assets.text("page.css")

    def __init__(self, source: Watchable) -> None:
        self._session = Session(source)
        self._shell = get_ipython()
        super().__init__()
        self.on_msg(self._answer)
        if self._shell:
            self._shell.events.register("post_run_cell", self._cell_was_run)

    def _answer(self, _: object, message: dict[str, Any], _buffers: object) -> None:
        self.send({"id": message["id"]}, [self._session.reply(message["request"])])

    def _cell_was_run(self, _: object) -> None:
        """It may have stepped or edited the simulation, so the page looks again."""
        self.send({})

    def close(self) -> None:
        if self._shell:
            self._shell.events.unregister("post_run_cell", self._cell_was_run)
            self._shell = None
        self._session.close()
        super().close()
