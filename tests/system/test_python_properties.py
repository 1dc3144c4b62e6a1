"""Random configs, as in test_properties.py, in which most species have a mind in Python."""

import json
import random
from subprocess import CompletedProcess

import numpy as np
import pytest
import random_config
import sampling
from harness import Run, assert_ledgers_balance, assert_same_stats
from random_config import species
from random_config.schema import kinds

import skerry
from skerry import _plugins

KIND = "sensitive"

pytestmark = pytest.mark.filterwarnings("ignore::skerry.SkerryWarning")


@pytest.fixture(scope="module")
def schema():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_plugins, "_defined", {})

        class Sensitive(skerry.Mind, name=KIND):
            """All that it senses and draws stays in what it has learned, and so in the digest."""

            genome_size = learned_size = 4

            def act(self, seen, genome, learned, random):
                assert np.isin(seen.cells, (0, 1)).all()
                cells = seen.cells.reshape(len(genome), -1)
                felt = cells @ np.arange(cells.shape[1]) + sum(seen[1:])
                learned[:] = (learned + felt[:, None] + random.random(learned.shape)) % 1
                return genome + learned * [2, 4, 1, 2] - [0, 2, 1, 0]

            def acquired(self, genome, learned):
                return learned

        schema = json.loads(skerry.program.call("schema"))
        kinds(schema)[:] = [KIND] * 4 + ["blocks"]
        thriving = [*species.thriving_species(), {"kind": KIND, "breeding": {"energy": 150}}]
        patch.setattr(species, "thriving_species", lambda: thriving)
        patch.setattr(random_config, "skerry", check)
        yield schema


def check(command, path, status):
    """In place of the program, which would start Python for each draft."""
    try:
        skerry.Simulation(path)
    except skerry.SkerryError as error:
        return CompletedProcess(command, 2, stderr=str(error))
    return CompletedProcess(command, 0)


@sampling.seeds(everyday=4, in_all=60)
def test_a_valid_config_runs_balances_and_ignores_threads_and_stops(schema, seed, tmp_path):
    config = random_config.valid_config(schema, seed, tmp_path)
    whole, first = skerry.Simulation(config, threads=1), skerry.Simulation(config, threads=1)
    ticks = whole.config["ticks"]
    whole.step(ticks)
    whole.save(tmp_path / "whole")
    assert_ledgers_balance(Run(tmp_path / "whole").stats)

    first.step(random.Random(seed).randrange(ticks))
    first.save(tmp_path / "first")
    parted = skerry.Simulation.load(tmp_path / "first", threads=2)
    parted.step(ticks - parted.tick)
    parted.save(tmp_path / "parted")
    assert parted.digest == whole.digest
    assert_same_stats(Run(tmp_path / "parted").stats, Run(tmp_path / "whole").stats)
