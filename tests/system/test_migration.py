"""What a learner takes with it to another rank.

The runs are the same until their one departure, at the last tick, when nobody or everybody leaves.
Each of the three ranks has one island, so every migrant crosses between ranks.
"""

import numpy as np
import pytest
from harness import simulate

CONFIG = {
    "ticks": 150,
    "islands": {"count": 3},
    "world": {"width": 20, "height": 20},
    "species": {"grazer": {"kind": "blocks"}},
    "migration": {"interval": 150, "probability": 1},
}

pytestmark = [pytest.mark.sanitize, pytest.mark.xdist_group("migration")]


def creatures_after(folder, changes):
    run = simulate(CONFIG, folder / "run", changes=changes, ranks=3)
    return {creature["id"]: creature for creature in run.creatures()}


def weights(creature, section):
    return np.array(creature[section]["weights"], dtype=np.float32).tobytes()


@pytest.fixture(scope="module")
def at_home(tmp_path_factory):
    creatures = creatures_after(tmp_path_factory.mktemp("home"), {"migration.probability": 0})
    learners = [c for c in creatures.values() if weights(c, "learned") != weights(c, "genome")]
    assert len(learners) > len(creatures) / 2 > 20
    return creatures


def test_migrants_arrive_with_their_genome_and_learned_weights_bit_for_bit(at_home, tmp_path):
    abroad = creatures_after(tmp_path, {})
    assert abroad.keys() == at_home.keys()
    for identity, migrant in abroad.items():
        before = at_home[identity]
        assert migrant["island"] != before["island"]
        assert weights(migrant, "genome") == weights(before, "genome")
        assert weights(migrant, "learned") == weights(before, "learned")
        assert {key for key in before if migrant[key] != before[key]} <= {"island", "x", "y"}


def test_migrants_who_forget_arrive_naive(at_home, tmp_path):
    abroad = creatures_after(tmp_path, {"migration.learned": "forget"})
    assert abroad.keys() == at_home.keys()
    for identity, migrant in abroad.items():
        before = at_home[identity]
        assert migrant["island"] != before["island"]
        assert weights(migrant, "learned") == weights(before, "genome")
        for part in ("genome", "traits", "markers", "age", "energy"):
            assert migrant[part] == before[part], part
