"""Python functions that the engine calls, and the way out for what they raise."""

from __future__ import annotations

import ctypes
import itertools
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from skerry import _library
from skerry.errors import SkerryError

_FAILED = 1
_LONGEST_CAUSE = 1200

# The engine never forgets a plugin, so these last as long as the process.
_alive: list[Any] = []
# By message, since the thread that raises need not be the one that called the engine.
_raised: dict[str, BaseException] = {}
_shown: set[str] | None = None


def callback(who: str, function: Callable[..., object], *parameters: Any) -> Any:
    """Wraps a function as C's `sk_status (*)(PARAMETERS..., sk_error *)`, for any thread.

    If it raises, the error gets the cause, after `who`.
    """

    def guarded(*arguments: Any) -> int:
        try:
            function(*arguments[:-1])
        except BaseException as exception:
            error = _library.Error.from_address(arguments[-1])
            error.status, error.line = _FAILED, 0
            error.message = _note(who, exception).encode()
            return _FAILED
        return _library.OK

    _alive.append(ctypes.CFUNCTYPE(ctypes.c_int, *parameters, ctypes.c_void_p)(guarded))
    return _alive[-1]


def _note(who: str, exception: BaseException) -> str:
    # What this package's own checks raise needs no traceback.
    package, trace = Path(__file__).parent, exception.__traceback__
    while trace and package in Path(trace.tb_frame.f_code.co_filename).parents:
        trace = trace.tb_next
    if isinstance(exception, SkerryError) and not trace:
        return _fitted(f"{who}: {exception}")
    exception.__traceback__ = trace or exception.__traceback__
    lines = traceback.format_exception_only(exception)
    cause = "".join(itertools.dropwhile(lambda line: line.startswith(" "), lines)).strip()
    message = _fitted(f"{who} raised {cause}")
    if _shown is None:
        _raised[message] = exception
    elif message not in _shown:
        _shown.add(message)
        sys.stdout.flush()
        # In one piece, since other ranks may be writing too.
        sys.stderr.write("".join(traceback.format_exception(exception)))
    return message


def _fitted(message: str) -> str:
    encoded = message.replace("\0", " ").encode(errors="backslashreplace")
    return encoded[:_LONGEST_CAUSE].decode(errors="ignore")


def print_tracebacks(wanted: bool) -> None:
    """For a run on disk, where a failure ends the process and so nothing can be raised again."""
    global _shown
    _shown = set() if wanted else None


def cause_of(message: bytes) -> BaseException | None:
    """The exception behind one of the engine's errors, if any. It is given once."""
    text = message.decode(errors="replace")
    known = [cause for cause in list(_raised) if cause in text]
    return _raised.pop(max(known, key=len), None) if known else None


def any_made() -> bool:
    return bool(_alive)


def is_within_one(frame: FrameType | None) -> bool:
    """Whether what is raised in this frame would be caught, and passed to the engine."""
    callers = [caller for caller, _ in traceback.walk_stack(frame)][1:] if frame else []
    return any(
        caller.f_globals is globals()
        and caller.f_code.co_name == "guarded"
        and "exception" not in caller.f_locals
        for caller in callers
    )
