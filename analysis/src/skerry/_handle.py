"""One simulation in the engine: its lifetime, its lock, and calls that give only Python's objects.

Whatever the engine hands out is copied and freed at once, so nothing can point into its memory.
"""

from __future__ import annotations

import ctypes
import json
import logging
import os
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skerry import _callbacks, _library, _plugin_files
from skerry._wording import for_python
from skerry.errors import SkerryError, SkerryWarning, warn


class Array(NamedTuple):
    dims: list[str]
    values: NDArray[Any]
    attrs: dict[str, Any]


class Table(NamedTuple):
    attrs: dict[str, Any]
    arrays: dict[str, Array]


class _Simulation(ctypes.c_void_p):
    """Frees itself when the last reference goes. A call that is under way holds one."""

    free: Callable[[ctypes.c_void_p], None]

    def __del__(self) -> None:
        if self.value:
            self.free(self)
            self.value = None


class Handle:
    """Starts empty, and is filled by `start` or by another's `copy_to`.

    No thread may hold two handles' locks, or a fork could deadlock. So one that is used within
    another's lock is made `beside` it, and shares that.
    """

    def __init__(self, beside: Handle | None = None) -> None:
        self.engine = _library.engine()
        _plugin_files.load()
        self._lock: threading.RLock = beside._lock if beside else threading.RLock()
        self._is_stepping = False
        self._error = _library.Error()
        self._simulation: _Simulation | None = _Simulation()
        self._simulation.free = self.engine.sk_simulation_free
        with _registry:
            _handles.add(self)

    @property
    def lock(self) -> threading.RLock:
        # On one of the engine's threads, a callback would wait for ever for the step that it is in.
        if self._is_stepping and _callbacks.is_within_one(sys._getframe()):
            raise SkerryError("a simulation cannot be used by code that it calls within a step")
        return self._lock

    @property
    def closed(self) -> bool:
        return self._simulation is None

    def close(self) -> None:
        with self.lock:
            self._simulation = None

    def _open(self) -> _Simulation:
        # Callers keep this in no variable, where a traceback would keep it alive after a close.
        simulation = self._simulation
        if simulation is None:
            raise SkerryError("the simulation is closed")
        return simulation

    def _check(self, status: int) -> None:
        if status == _library.OK:
            return
        cause = _callbacks.cause_of(self._error.message)
        if isinstance(cause, KeyboardInterrupt | SystemExit):
            raise cause
        raise SkerryError(_shown(self._error.message)) from cause

    def start(self, function: Any, *arguments: object, notes: list[str] | None = None) -> None:
        with _listening(notes) as listener, self.lock:
            self._check(function(*arguments, listener, self._open(), self._error))

    def copy_to(self, other: Handle) -> None:
        self.call(self.engine.sk_simulation_copy, other._open())

    def replay_to(self, other: Handle, options: _library.ReplayOptions) -> None:
        with self.lock:
            options.simulation = self._open().value
            self._check(self.engine.sk_replay_open(options, None, other._open(), self._error))

    def call(self, function: Any, *arguments: object) -> None:
        with self.lock:
            self._check(function(self._open(), *arguments, self._error))

    def number(self, function: Any) -> int:
        with self.lock:
            return int(function(self._open()))

    def step(self, ticks: int, seconds: float) -> int:
        """Steps for about that long at most, and gives the number of ticks that are left."""
        engine = self.engine
        with _holding_interrupts() if _callbacks.any_made() else nullcontext(), self.lock:
            end = engine.sk_simulation_tick(self._open()) + ticks
            try:
                self._is_stepping = True
                status = engine.sk_simulation_step(self._open(), ticks, seconds, self._error)
            finally:
                self._is_stepping = False
            if status == _library.STOPPED:
                return int(end - engine.sk_simulation_tick(self._open()))
            self._check(status)
        return 0

    def apply(self, event: bytes, notes: list[str] | None = None) -> None:
        with _listening(notes) as listener:
            self.call(self.engine.sk_simulation_apply, event, listener)

    def set_threads(self, count: int) -> None:
        with _listening() as listener:
            self.call(self.engine.sk_simulation_set_threads, count, listener)

    def save(self, folder: bytes, force: bool) -> None:
        self.call(self.engine.sk_simulation_save, folder, force)

    def save_briefly(self, folder: bytes, end: int) -> None:
        """Takes no disk for the rows up to `end`, the config's. The run ends a tick from now."""
        with _holding_interrupts(), self.lock:
            soon = min(end, self.number(self.engine.sk_simulation_tick) + 1)
            self.call(self.engine.sk_simulation_set_end, soon)
            try:
                self.save(folder, False)
            finally:
                self.call(self.engine.sk_simulation_set_end, end)

    def digest(self) -> str:
        digits = ctypes.create_string_buffer(17)
        self.call(self.engine.sk_simulation_digest, digits)
        return digits.value.decode()

    def json(self, function: Any, *arguments: object) -> dict[str, Any]:
        text = ctypes.c_void_p()
        try:
            self.call(function, *arguments, text)
            return _object(ctypes.string_at(text))
        finally:
            self.engine.sk_text_free(text)

    def table(self, function: Any, *arguments: object) -> Table:
        address = ctypes.c_void_p()
        try:
            self.call(function, *arguments, address)
            return _copy_table(address.value or 0)
        finally:
            self.engine.sk_table_free(address)

    def tree_sequence(self, options: _library.TreeOptions) -> Table:
        """It needs no simulation, only the lock, which makes a fork wait."""
        address = ctypes.c_void_p()
        try:
            with _holding_interrupts() as held, self.lock:
                options.should_stop = _library.Question(lambda _: bool(held))
                status = self.engine.sk_tree_sequence(options, address, self._error)
            self._check(status)
            return _copy_table(address.value or 0)
        finally:
            self.engine.sk_table_free(address)


def _shown(message: bytes) -> str:
    return for_python(message.decode(errors="replace"))


def _object(text: bytes | None) -> dict[str, Any]:
    # A config holds the names of files, which need not be UTF-8.
    return dict(json.loads(text.decode(errors="surrogateescape"))) if text else {}


def _copy_table(address: int) -> Table:
    table = _library.Table.from_address(address)
    arrays = {
        array.name.decode(errors="surrogateescape"): _copy_array(array)
        for array in table.arrays[: table.count]
    }
    return Table(_object(table.attributes), arrays)


def _copy_array(array: _library.Array) -> Array:
    values = np.empty(array.shape[: array.rank], array.type.decode())
    if values.size:
        ctypes.memmove(values.ctypes.data, array.values, values.nbytes)
    dims = [name.decode() for name in array.dimensions[: array.rank] if name]
    return Array(dims, values, _object(array.attributes))


@contextmanager
def _listening(notes: list[str] | None = None) -> Iterator[_library.Listener]:
    """Passes on the engine's messages once its call is over, when a warning may safely raise.

    If there are `notes`, warnings are added to them instead.
    """
    heard: list[tuple[int, bytes]] = []
    with _holding_interrupts():
        yield _library.Listener(_library.Message(lambda _, *message: heard.append(message)))
    for level, text in heard:
        if level == _library.WARNING and notes is not None:
            notes.append(_shown(text))
        elif level == _library.WARNING:
            warn(_shown(text), SkerryWarning)
        else:
            logging.getLogger("skerry").info("%s", _shown(text))


@contextmanager
def _holding_interrupts() -> Iterator[list[int]]:
    """Puts off a Ctrl-C, which in a callback would be swallowed, or break off a tick.

    A second one does interrupt the user's own code, which may be in an endless loop.
    """
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield []
        return
    held: list[int] = []

    def hold(number: int, frame: FrameType | None) -> None:
        held.append(number)
        if len(held) > 1 and _callbacks.is_within_one(frame):
            held.clear()
            handler(number, frame)

    signal.signal(signal.SIGINT, hold)
    try:
        yield held
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(signal.SIGINT, None)


# A fork waits for calls in other threads, so that the child gets each simulation whole and free.
_registry = threading.RLock()
_handles: weakref.WeakSet[Handle] = weakref.WeakSet()
_held_for_fork: list[Handle] = []


def _before_fork() -> None:
    _registry.acquire()
    for handle in list(_handles):
        handle._lock.acquire()
        _held_for_fork.append(handle)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop()._lock.release()
    _registry.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
