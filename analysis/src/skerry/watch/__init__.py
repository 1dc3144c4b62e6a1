"""Watching creatures live: in a browser, in a notebook, or as a clip."""

from skerry.watch.clips import clip

__all__ = ["clip"]
