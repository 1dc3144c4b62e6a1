"""Whether a run is at work in a folder."""

from __future__ import annotations

import struct
import sys
import time
from pathlib import Path

_CLAIM_LAPSE = 60  # seconds, as SK_CLAIM_LAPSE
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def is_live(folder: Path) -> bool:
    return _is_locked(folder) or any(map(_is_held_elsewhere, folder.glob(".claim-*")))


def _is_held_elsewhere(claim: Path) -> bool:
    """A lock may not show on other nodes. A claim starts with its node's id, and is kept fresh."""
    try:
        holder = claim.read_bytes()
        fresh = time.time() - claim.stat().st_mtime < _CLAIM_LAPSE
        return fresh and bool(holder) and not holder.startswith(_BOOT_ID.read_bytes().strip())
    except OSError:
        return False


def _is_locked(folder: Path) -> bool:
    """Asks about the ranks' lock without taking it, which would turn a starting run away."""
    if sys.platform != "linux":
        return False
    import fcntl

    flock = struct.Struct("hhqqi4x")
    try:
        with (folder / ".lock").open("rb") as file:
            holder = fcntl.fcntl(file, fcntl.F_GETLK, flock.pack(fcntl.F_WRLCK, 0, 0, 0, 0))
    except OSError:
        return False
    return bool(flock.unpack(holder)[0] != fcntl.F_UNLCK)
