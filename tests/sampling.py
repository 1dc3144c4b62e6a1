"""A costly test runs on a few of its cases every day, and on the rest in `tests/run.sh --long`."""

import pytest
from harness import SCENARIOS

# Between them these have every kind, tiles, chromosomes, a moving sea, a mainland, cues and events.
EVERYDAY_SCENARIOS = (
    "chromosomes",
    "mainland",
    "minds_cues",
    "mixed",
    "optimiser",
    "sea",
    "wright_fisher",
)


def sample(cases, everyday, name=str):
    """Cases to parametrize by, of which only those in `everyday` are not `long`."""
    cases, everyday = list(cases), list(everyday)
    assert all(case in cases for case in everyday)
    return [
        pytest.param(case, id=name(case), marks=[] if case in everyday else [pytest.mark.long])
        for case in cases
    ]


def seeds(everyday, in_all):
    return pytest.mark.parametrize("seed", sample(range(in_all), range(everyday)))


def scenarios(*also):
    """Gives a test each scenario. Those named join the everyday ones."""
    paths = {path.stem: path for path in SCENARIOS}
    everyday = [paths[name] for name in (*EVERYDAY_SCENARIOS, *also)]
    return pytest.mark.parametrize("scenario", sample(SCENARIOS, everyday, lambda path: path.stem))
