"""The exact expectations and the pass rule are themselves checked, where the answer is known."""

from itertools import product

import exact
import numpy as np
import pytest
from comparison import Comparison, Estimate


def test_isolated_islands_lose_one_part_in_2n():
    differing = exact.IslandModel(10, np.eye(2), 0).mean_over([7])
    assert differing[0] == pytest.approx([0.5 * 0.95**7, 0.5])


def test_the_integrals_match_a_count_of_every_way_to_migrate():
    size, moves = 3, np.array([[0.7, 0.3], [0.1, 0.9]])
    born = np.repeat([0, 1], size)
    same, apart = np.zeros((2, 2, 2))
    for ends in map(np.array, product([0, 1], repeat=2 * size)):
        here, there = (np.bincount(born[ends == island], minlength=2) for island in (0, 1))
        chance = moves[born, ends].prod()
        same += chance * (np.outer(here, here) - np.diag(here) / 2) / max(here.sum(), 1) ** 2
        apart += chance * np.outer(here, there) / max(here.sum() * there.sum(), 1)
    weights = exact.IslandModel(size, moves, 0).to_young
    assert weights[0] == pytest.approx(same.ravel(), rel=1e-4)
    assert weights[1] == pytest.approx(apart.ravel(), rel=1e-4)


def test_a_neutral_copy_fixes_in_the_end_with_a_chance_of_one_in_2n():
    assert exact.fixation(10, 0, 1000) == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("value", "error", "passes", "caught"),
    [(1.04, 0.01, True, False), (0.95, 0.01, False, True), (1, 0.03, False, False)],
)
def test_only_a_close_and_precise_measurement_passes(value, error, passes, caught):
    comparison = Comparison("", Estimate(value, error), Estimate(1))
    assert (comparison.passes, comparison.is_caught) == (passes, caught)
