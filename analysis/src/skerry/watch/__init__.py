"""Watching creatures live: in a browser, in a notebook, or as a clip."""

from skerry.watch.clips import clip
from skerry.watch.session import Session

__all__ = ["Session", "clip"]
