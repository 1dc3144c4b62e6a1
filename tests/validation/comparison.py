"""The one rule by which a measurement passes or fails against theory or a rival."""

from dataclasses import dataclass

import numpy as np

# With 20 replicates, chance alone passes this in 1 of 4,000 comparisons.
STANDARD_ERRORS = 4.5


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float = 0

    @classmethod
    def mean(cls, replicates):
        replicates = np.ravel(replicates)
        assert len(replicates) >= 20
        return cls(replicates.mean(), replicates.std(ddof=1) / np.sqrt(len(replicates)))

    @classmethod
    def fst(cls, within, between):
        """A ratio of sums over replicates, with its error by the delta method."""
        within, between = np.asarray(within), np.asarray(between)
        ratio = within.mean() / between.mean()
        return cls(1 - ratio, cls.mean((within - ratio * between) / between.mean()).error)

    def __str__(self):
        return f"{self.value:.4f}" + (f" ± {self.error:.4f}" if self.error else "")


@dataclass(frozen=True)
class Comparison:
    """`widest` caps the limit, as a share of what is expected, so that noise cannot buy a pass."""

    name: str
    measured: Estimate
    expected: Estimate
    textbook: float | None = None
    widest: float = 0.1

    @property
    def limit(self):
        return STANDARD_ERRORS * np.hypot(self.measured.error, self.expected.error)

    @property
    def gap(self):
        return abs(self.measured.value - self.expected.value)

    @property
    def passes(self):
        return self.gap <= self.limit <= self.widest * self.expected.value

    @property
    def is_caught(self):
        return self.gap > self.limit

    def __str__(self):
        verdict = "pass" if self.passes else "differs" if self.is_caught else "too noisy"
        textbook = "" if self.textbook is None else f"{self.textbook:.4f}"
        cells = self.name, textbook, self.expected, self.measured, f"{self.limit:.4f}", verdict
        return "| " + " | ".join(map(str, cells)) + " |"


def assert_pass(*comparisons):
    print("", *comparisons, sep="\n")
    assert all(one.passes for one in comparisons), "\n".join(map(str, comparisons))


def assert_caught(*comparisons):
    print("", *comparisons, sep="\n")
    assert all(one.is_caught for one in comparisons), "\n".join(map(str, comparisons))
