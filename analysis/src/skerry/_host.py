"""The skerry program inside Python, where it can call what is defined in Python.

The program becomes `main` when a plugin is a Python file. Each task of a launched script calls
`perform`, and so is a rank itself.
"""

from __future__ import annotations

import atexit
import ctypes
import faulthandler
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

from skerry import _callbacks, _library, _plugins
from skerry._wording import for_python
from skerry.errors import SkerryError

_CAUGHT = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXFSZ)

# The latest error that every rank had.
_shared: list[SkerryError] = []


def _vector(words: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))


def main() -> NoReturn:
    """Takes the program's whole command line as its arguments."""
    words = sys.argv[1:]
    del sys.argv[1:]
    _library.is_host = True
    _callbacks.print_tracebacks(True)
    # Ctrl-C waits for a checkpoint, so Ctrl-\ is the way out of a mind that never returns.
    faulthandler.register(signal.SIGQUIT, chain=True)
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    try:
        library = _library.as_program()
    except SkerryError as error:
        print(f"skerry: error: {error}", file=sys.stderr)
        sys.exit(2)
    sys.exit(library.sk_program_main(len(words), _vector(words), _loader()))


@cache
def _loader() -> object:
    return _callbacks.callback(
        "it", lambda file: _plugins.load_script(os.fsdecode(file)), ctypes.c_char_p
    )


def is_one_of_many() -> bool:
    """Whether a run needs the other tasks that a launcher started with this one."""
    return _plugins.any_defined() and _library.is_launched()


def rank() -> int:
    """This process's number among those that mpirun or srun started, or 0."""
    return int(_library.as_program().sk_rank()) if _library.is_launched() else 0


def perform(words: Sequence[str], config: bytes = b"") -> None:
    """Runs a command with the other ranks, which all have the same outcome."""
    _plugins.refuse_while_loading()
    if threading.current_thread() is not threading.main_thread():
        raise SkerryError("under mpirun or srun, only the main thread can start a run")
    library, error = _library.as_program(), _library.Error()
    _prepare_exit()
    sys.stdout.flush()
    with _as_the_program(config):
        status = library.sk_program_perform(
            len(words), _vector(words), config, _loader(), ctypes.byref(error)
        )
    message = error.message.decode(errors="replace")
    if status == _library.STOPPED:
        # The job is about to end, so the script must not go on to its next run.
        if rank() == 0:
            print(f"skerry: {message}", file=sys.stderr)
        raise SystemExit(status)
    if status != _library.OK:
        _shared[:] = [SkerryError(for_python(message))]
        raise _shared[0]


@contextmanager
def _as_the_program(standard_input: bytes) -> Iterator[None]:
    """Lends it our standard input and signals."""
    handlers = {number: signal.getsignal(number) for number in _CAUGHT}
    ours = os.dup(0)
    try:
        with tempfile.TemporaryFile() as file:
            file.write(standard_input)
            file.seek(0)
            os.dup2(file.fileno(), 0)
        _callbacks.print_tracebacks(True)
        yield
    finally:
        _callbacks.print_tracebacks(False)
        os.dup2(ours, 0)
        os.close(ours)
        for number, handler in handlers.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


@cache
def _prepare_exit() -> None:
    library, owner = _library.engine(), os.getpid()

    def finish() -> None:
        # Ending MPI waits for all ranks. One that died of an exception must end the job instead.
        if os.getpid() == owner and not hasattr(sys, "last_value"):
            library.sk_finish()

    def show(kind: type[BaseException], error: BaseException, trace: Any) -> None:
        # A launcher ends the job at the first rank that fails, which should be the one to speak.
        if error in _shared and rank() > 0:
            time.sleep(3)
        usual(kind, error, trace)

    atexit.register(finish)
    usual, sys.excepthook = sys.excepthook, show
