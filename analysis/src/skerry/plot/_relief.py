"""Shading that makes heights look like hills."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def light(heights: NDArray[Any], sea_level: float) -> NDArray[np.float64]:
    """From 0 to 1, and 0.5 on the flat, with the sun in the north-west.

    A cell has no size, so slopes count against the steepest of the land.
    """
    ground = np.pad(np.fmax(heights.astype(float), sea_level), 1, "edge")
    facing = ground[2:, 1:-1] + ground[1:-1, 2:] - ground[:-2, 1:-1] - ground[1:-1, :-2]
    slopes = abs(facing[heights > sea_level])
    steep = np.quantile(slopes, 0.9) if slopes.size else 0
    return np.asarray(0.5 + 0.5 * np.tanh(facing / (steep or 1)))
