"""A progress bar that appears only once the work has proved to be long."""

from __future__ import annotations

import time
import warnings
from typing import Any

QUIET_SECONDS = 1.0


class Progress:
    def __init__(self, wanted: bool) -> None:
        self._wanted, self._start = wanted, time.monotonic()
        self._bar: Any = None

    def show(self, done: int, total: int, population: int) -> None:
        if self._bar is None:
            if not self._wanted or time.monotonic() - self._start < QUIET_SECONDS:
                return
            self._bar = _bar(done, total)
        self._bar.set_postfix_str(f"{population:,} creatures", refresh=False)
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


def _bar(done: int, total: int) -> Any:
    with warnings.catch_warnings():
        # In a notebook without ipywidgets it warns, and then draws in text, which is fine.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    return tqdm(initial=done, total=total, unit=" ticks", dynamic_ncols=True, miniters=1)
