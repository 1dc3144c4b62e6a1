"""Temporary run folders, for what can be done only with files."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from pathlib import Path

from skerry.errors import SkerryError


class Scratch:
    """The name of a run folder, which is removed when the last reference to this goes."""

    def __init__(self) -> None:
        try:
            top = tempfile.mkdtemp(prefix="skerry-")
        except OSError as error:
            raise SkerryError(f"cannot make a temporary folder: {error}") from error
        self.folder = Path(top, "simulation")
        self.owner = os.getpid()
        weakref.finalize(self, _remove, top, self.owner)

    def pack(self) -> dict[str, bytes]:
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in files}

    def unpack(self, files: dict[str, bytes]) -> None:
        for name, contents in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(contents)


def _remove(top: str, owner: int) -> None:
    # A child of a fork must leave its parent's folder alone.
    if os.getpid() == owner:
        shutil.rmtree(top, ignore_errors=True)
