"""Python's values as the engine and the program take them. C would wrap or cut a bad one."""

from __future__ import annotations

import ctypes
import json
import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from skerry import _library
from skerry._files import PathLike
from skerry.errors import SkerryError

Config = Mapping[str, Any] | PathLike
Settings = Mapping[str, Any]

_LARGEST = 2**63 - 1


def whole(value: Any, what: str) -> int:
    """A whole number from 0 up. A float may stand for one, as in 1e6."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise SkerryError(f"{what} must be a whole number, not {_brief(value)}")
    if not 0 <= (number := operator.index(value)) <= _LARGEST:
        raise SkerryError(f"{what} {'cannot be negative' if number < 0 else 'is too large'}")
    return number


def flag(value: object, what: str) -> bool:
    """Strictly, since force="no" would otherwise replace a run."""
    if not isinstance(value, int | np.bool_):
        raise SkerryError(f"{what} must be True or False, not {_brief(value)}")
    return bool(value)


def _brief(value: object) -> str:
    return repr(value) if isinstance(value, bool | float) else f"a {type(value).__name__}"


def path(value: Any, what: str) -> bytes:
    try:
        return _terminable(os.fsencode(value), what)
    except (TypeError, ValueError) as error:
        raise SkerryError(f"{what} must be a path: {error}") from None


def text(value: str, what: str) -> bytes:
    try:
        return _terminable(value.encode(errors="surrogateescape"), what)
    except ValueError as error:
        raise SkerryError(f"{what} is not valid text: {error}") from None


def _terminable(encoded: bytes, what: str) -> bytes:
    if not encoded or b"\0" in encoded:
        raise SkerryError(f"{what} {'holds a zero byte' if encoded else 'is empty'}")
    return encoded


def as_json(value: object, what: str) -> bytes:
    try:
        return text(json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain), what)
    except (TypeError, ValueError, RecursionError) as error:
        raise SkerryError(f"{what} cannot be written as JSON: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, np.floating):
        # By its digits, or a float32 of 0.1 would become 0.10000000149.
        return float(str(value))
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return value[()]
    if isinstance(value, np.ndarray | pd.Index | pd.Series | range):
        return list(np.asarray(value))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fsencode(value).decode(errors="surrogateescape")
    raise TypeError(f"it holds a {type(value).__name__}")


def config_file(config: object) -> bytes:
    if not isinstance(config, str | os.PathLike):
        raise SkerryError(f"a config is a dict or the path of a file, not {_brief(config)}")
    name = path(config, "the config's path")
    # It would be taken for an option, or for standard input.
    return b"./" + name if name.startswith(b"-") else name


def options(config: Config, settings: Settings | None) -> _library.Options:
    changes = assignments(settings)
    made = _library.Options(
        settings=(ctypes.c_char_p * len(changes))(*changes), setting_count=len(changes)
    )
    if isinstance(config, Mapping):
        made.text = as_json(config, "the config")
    else:
        made.config = config_file(config)
    return made


def assignments(settings: Settings | None) -> list[bytes]:
    """Each as PATH=VALUE, for --set."""
    if settings is None:
        return []
    if not isinstance(settings, Mapping) or not all(isinstance(key, str) for key in settings):
        raise SkerryError('settings are a dict of paths and values, such as {"islands.count": 4}')
    return [
        text(key, "a setting's path") + b"=" + as_json(value, f"the setting {key}")
        for key, value in settings.items()
    ]
