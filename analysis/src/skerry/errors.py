"""What the package raises and warns of."""

import inspect
import warnings
from pathlib import Path


class SkerryError(Exception):
    """Bad input, results that cannot be read, or a question that they cannot answer."""


class NotRecordedError(SkerryError):
    """The run did not record what was asked for."""


class SkerryWarning(UserWarning):
    """The engine or the program warns of something, such as an event that has no effect."""


class LinkedMarkersWarning(UserWarning):
    """A measure treats markers as independent, but a clonal species inherits them as one."""


class UnrecordedEndWarning(UserWarning):
    """A run went on past its last row of statistics, so a measure does not reach its end."""


def warn(message: str, category: type[Warning]) -> None:
    """Blames the user's line, however deep in the package we are, so that repeats show as one."""
    package, frame, level = Path(__file__).parent, inspect.currentframe(), 1
    while frame and (
        package in Path(frame.f_code.co_filename).parents
        or frame.f_globals.get("__name__") == "contextlib"
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
