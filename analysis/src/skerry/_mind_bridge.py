"""Between a Mind and the engine's half of it, which src/python/mind.h describes."""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_double, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skerry import _arguments, _callbacks
from skerry._bridge import Generators, Key, Value, key_of, register, store, summary, value_of
from skerry.errors import SkerryError
from skerry.minds import Floats, Mind, Observations, Parameter

_MOST_PARAMETERS = 64
_LARGEST_SIZE = 2**24
# A series of events may give a parameter a new value in every tick.
_MOST_INSTANCES = 256
_FIXED_CHANNELS = ("blocked", "kin", "stranger", "prey", "threat")
_FEELINGS = len(Observations._fields) - 1
_ACTIONS = len(Mind.actions)
_ON_ACTIONS = f"; give each creature a row of {', '.join(Mind.actions)}"


class Definition(NamedTuple):
    mind: type[Mind]
    name: str
    version: str
    parameters: dict[str, Parameter[Any]]


class _Setup(ctypes.Structure):
    _fields_ = (
        ("values", Value * _MOST_PARAMETERS),
        ("mutation", c_double),
        ("learns", c_bool),
        ("plant_count", c_uint32),
        ("cue_count", c_uint32),
        ("plant_names", POINTER(c_char_p)),
        ("cue_names", POINTER(c_char_p)),
        ("genome_size", c_uint32),
        ("learned_size", c_uint32),
    )


class _Class(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("version", c_char_p),
        ("help", c_char_p),
        ("keys", POINTER(Key)),
        ("key_count", c_uint32),
        *((hook, c_void_p) for hook in ("size", "act", "found", "mutate", "acquire")),
    )


def install(library: ctypes.CDLL, definition: Definition) -> None:
    mind, name, version, parameters = definition
    if len(parameters) > _MOST_PARAMETERS:
        raise SkerryError(
            f"{name} has {len(parameters)} parameters; the most is {_MOST_PARAMETERS}"
        )
    if not isinstance(name, str):
        raise SkerryError(f"the name of {mind.__name__} must be text, not {name!r}")
    bridge = _Bridge(library, definition)

    def hook(method: str, function: Callable[..., None], *more: Any) -> c_void_p | None:
        if method in ("found", "mutate", "acquired") and _is_inherited(mind, method):
            return None
        who = f"{mind.__name__}.{method}"
        return ctypes.cast(_callbacks.callback(who, function, c_uint64, c_void_p, *more), c_void_p)

    bridge.description = _Class(
        _arguments.text(name, "a mind's name"),
        _arguments.text(version, "a mind's version"),
        _arguments.text(summary(mind.__doc__) or "A mind in Python.", "a mind's docstring"),
        (Key * len(parameters))(*(key_of(*item) for item in parameters.items())),
        len(parameters),
        hook("setup", bridge.size),
        hook("act", bridge.act, c_uint64, c_void_p, c_uint32, c_void_p, c_void_p, c_void_p),
        hook("found", bridge.found, c_uint64, c_void_p),
        hook("mutate", bridge.mutate, c_uint64, c_void_p),
        hook("acquired", bridge.acquire, c_void_p, c_double, c_void_p),
    )
    register(library.sk_python_register, bridge.description)


def _is_inherited(mind: type[Mind], method: str) -> bool:
    return getattr(mind, method) is getattr(Mind, method)


class _Memory:
    """Floats of the engine's. Arrays over them keep this alive, and it keeps `loan` alive."""

    __slots__ = ("__array_interface__", "loan")

    def __init__(self, address: int, shape: tuple[int, ...], loan: object) -> None:
        self.loan = loan
        self.__array_interface__ = {"data": (address, False), "shape": shape, "typestr": "<f4"}


class _Loan:
    """Outlives a call only if some array of that call does."""


def _floats(address: int, shape: tuple[int, ...], loan: object = None) -> Floats:
    return np.asarray(_Memory(address, shape, loan))


class _Instance(NamedTuple):
    mind: Mind
    genome_size: int
    learned_size: int
    cells: tuple[int, int, int]
    learns: bool


class _Bridge:
    """The callbacks of one class, for one library. Each starts with a setup's key and address."""

    description: _Class

    def __init__(self, library: ctypes.CDLL, definition: Definition) -> None:
        self._library, self._definition = library, definition
        self._instances: dict[int, _Instance] = {}
        self._generators = Generators()

    def _instance(self, key: int, setup: int) -> _Instance:
        if (instance := self._instances.get(key)) is None:
            if len(self._instances) >= _MOST_INSTANCES:
                self._instances = {}
            instance = self._instances[key] = self._make(_Setup.from_address(setup))
        return instance

    def _make(self, setup: _Setup) -> _Instance:
        mind = self._set_up(setup)
        arrays = _arrays_of(mind)
        twins = _arrays_of(self._set_up(setup)) if arrays else {}
        for name, array in arrays.items():
            if not np.array_equal(array, twins.get(name, ()), equal_nan=True):
                raise SkerryError(
                    f"self.{name} differs each time that it is made, so ranks and resumes would "
                    "too; draw it with a fixed seed, as from np.random.default_rng(1)"
                )
            # A view, since the array may be someone else's too.
            vars(mind)[name] = view = array.view()
            view.flags.writeable = False
        vars(mind)["_is_set_up"] = True
        sizes = [_size(mind, name) for name in ("genome_size", "learned_size")]
        cells = (2 * mind.view + 1, 2 * mind.view + 1, len(mind.channels))
        return _Instance(mind, sizes[0], sizes[1], cells, setup.learns)

    def _set_up(self, setup: _Setup) -> Mind:
        mind = self._definition.mind()
        for (name, parameter), stored in zip(
            self._definition.parameters.items(), setup.values, strict=False
        ):
            setattr(mind, name, value_of(parameter, stored))
        mind.mutation = setup.mutation
        mind.channels = (
            *(f"plant:{name.decode()}" for name in setup.plant_names[: setup.plant_count]),
            *(f"cue:{name.decode()}" for name in setup.cue_names[: setup.cue_count]),
            *_FIXED_CHANNELS,
        )
        given = {name: getattr(mind, name) for name in (*self._definition.parameters, "channels")}
        mind.setup()
        for name, value in given.items():
            if not np.array_equal(getattr(mind, name), value):
                raise SkerryError(
                    f"it changed self.{name}, which is the config's to set"
                    + f"; for a new default, write {name} = ... in the class" * (name != "channels")
                )
        return mind

    def size(self, key: int, setup: int) -> None:
        instance, answer = self._instance(key, setup), _Setup.from_address(setup)
        answer.genome_size, answer.learned_size = instance.genome_size, instance.learned_size

    def act(self, key: int, setup: int, seed: int, batch: int, count: int, *addresses: int) -> None:
        loans = [_Loan()]
        lent = weakref.ref(loans[0])
        try:
            self._act(self._instance(key, setup), seed, count, loans.pop(), *addresses)
        finally:
            if (loan := lent()) is not None:
                self._take_over(batch, loan)

    def _act(
        self,
        instance: _Instance,
        seed: int,
        count: int,
        loan: _Loan,
        minds_at: int,
        senses_at: int,
        actions_at: int,
    ) -> None:
        mind, genes, memories, cells, learns = instance
        minds = _floats(minds_at, (count, max(1, genes + memories)), loan)
        genome, learned = minds[:, :genes], minds[:, genes : genes + memories]
        genome.flags.writeable = False
        rows = cells[0] * cells[1] * cells[2]
        senses = _floats(senses_at, (rows + _FEELINGS, count), loan)
        seen = Observations(senses[:rows].reshape(count, *cells), *senses[rows:])
        random = self._generators.take(seed)
        actions = mind.act(seen, genome, learned if learns else learned.copy(), random)
        self._generators.give_back(random)
        store(actions, _floats(actions_at, (count, _ACTIONS)), _ON_ACTIONS)

    def _take_over(self, batch: int, loan: _Loan) -> None:
        """The mind, or a traceback, has kept an array. So the engine moves to a copy, and the
        memory that it lent lasts as long as the array does."""
        blocks = (c_void_p * 2)()
        self._library.sk_python_give_up(c_void_p(batch), blocks)
        for block in blocks:
            weakref.finalize(loan, self._library.sk_text_free, c_void_p(block)).atexit = False

    def found(self, key: int, setup: int, seed: int, child: int) -> None:
        instance, random = self._instance(key, setup), self._generators.take(seed)
        _store_genes(instance.mind.found(random), _floats(child, (instance.genome_size,)))
        self._generators.give_back(random)

    def mutate(self, key: int, setup: int, seed: int, child: int) -> None:
        instance, random = self._instance(key, setup), self._generators.take(seed)
        genome = _floats(child, (instance.genome_size,))
        _store_genes(instance.mind.mutate(genome.copy(), random), genome)
        self._generators.give_back(random)

    def acquire(self, key: int, setup: int, parent: int, share: float, child: int) -> None:
        mind, genes, memories, *_ = self._instance(key, setup)
        hers, change = _floats(parent, (genes + memories,)).copy(), np.empty(genes, np.float32)
        store(mind.acquired(hers[:genes], hers[genes:]), change)
        genome = _floats(child, (genes,))
        _store_genes(genome + np.float32(share) * change, genome)


def _arrays_of(mind: Mind) -> dict[str, NDArray[Any]]:
    return {
        name: value
        for name, value in vars(mind).items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufc"
    }


def _size(mind: Mind, name: str) -> int:
    if (size := _arguments.whole(getattr(mind, name), name)) > _LARGEST_SIZE:
        raise SkerryError(f"{name} is {size:,}, but the most is {_LARGEST_SIZE:,}")
    return size


def _store_genes(result: Any, genome: Floats) -> None:
    store(result, genome)
    if not (finite := np.isfinite(genome)).all():
        raise SkerryError(f"gene {finite.argmin()} is {genome[finite.argmin()]}")
