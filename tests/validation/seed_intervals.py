"""The mean of a figure over seeds, with its 95% interval."""

from typing import NamedTuple

import numpy as np
from scipy import stats


class Interval(NamedTuple):
    low: float
    mean: float
    high: float


def show(name, values):
    mean = np.mean(values)
    reach = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    print(f"{name}: {mean:.4g} ± {reach:.2g} (n {len(values)})")
    return Interval(mean - reach, mean, mean + reach)
