"""What must hold for any valid config, tried on seeded random ones. A failed test leaves its config
in its temporary folder."""

import json
import random

import pytest
import sanitized
from harness import assert_ledgers_balance, assert_same_run, simulate, skerry
from random_config import valid_config
from random_config.schema import deeds, growths, kinds, topologies

EVERYDAY, SANITIZED, LONG = 18, 7, 600


def marks(seed):
    if seed >= EVERYDAY:
        return [pytest.mark.long]
    return [pytest.mark.sanitize] if seed < SANITIZED else []


def tree_sequences(made):
    """The tables of each species that has any."""
    if not made.config["output"]["trees"]:
        return {}
    found = {}
    for name in {one["species"] for one in made.creatures()}:
        if made.config["species"][name].get("chromosomes"):
            found[name] = sanitized.tree_sequence(made.folder, name).dump_tables()
            found[name].provenances.clear()
    return found


@pytest.fixture(scope="module")
def schema():
    return json.loads(skerry("schema").stdout)


def test_the_seeds_are_enough_to_deal_every_choice(schema):
    assert len(kinds(schema)) <= SANITIZED
    assert max(len(listing(schema)) for listing in (topologies, deeds, growths)) <= EVERYDAY


@pytest.mark.parametrize("seed", [pytest.param(seed, marks=marks(seed)) for seed in range(LONG)])
def test_a_valid_config_runs_balances_and_ignores_ranks_threads_stops_kernels(
    schema, seed, tmp_path
):
    config = valid_config(schema, seed, tmp_path)
    whole = simulate(config, tmp_path / "whole")
    ticks = whole.config["ticks"]
    assert whole.stats["tick"][-1] == ticks - ticks % whole.config["output"]["every"]
    assert_ledgers_balance(whole.stats)
    assert whole.stats["flow"].sum() == whole.stats["immigrants"].sum()

    chance = random.Random(seed)
    stop, ranks = chance.randrange(ticks), chance.randint(2, 4)
    scalar = {"SKERRY_SIMD": "scalar"}
    parted = simulate(config, tmp_path / "parted", "--ticks", stop, ranks=ranks, env=scalar)
    assert_same_run(parted.resume("--ticks", ticks, "--threads", 3), whole)
    assert tree_sequences(parted) == tree_sequences(whole)
