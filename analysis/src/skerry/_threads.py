"""What only Python knows about threads: whether this is one worker among others."""

from __future__ import annotations

import multiprocessing
import os
import threading

from skerry._arguments import whole
from skerry.errors import SkerryError

MOST = 1024
DEFAULT = 0

_FIRST_PROCESS = os.getpid()


def count(threads: object) -> int:
    """A `threads` argument as the engine takes it."""
    if threads is None:
        return DEFAULT
    if not 1 <= (number := whole(threads, "threads")) <= MOST:
        raise SkerryError(f"threads must be from 1 to {MOST}, or None, not {number}")
    return number


def yields_to_processes() -> bool:
    """Whether this may be a worker in a pool of processes, which have the other cores."""
    is_child = multiprocessing.parent_process() is not None or os.getpid() != _FIRST_PROCESS
    return is_child and not os.environ.get("SKERRY_THREADS")


def for_program() -> dict[str, str]:
    """Variables that keep a program to one thread if a pool of processes or threads starts it."""
    in_thread = threading.current_thread() is not threading.main_thread()
    if yields_to_processes() or (in_thread and not os.environ.get("SKERRY_THREADS")):
        return {"SKERRY_THREADS": "1"}
    return {}
