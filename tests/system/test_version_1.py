"""A config of version 1 gives the statistics that the first release gave, value for value.

tests/stored/version-1 holds that release's scenarios and examples. With SKERRY naming that release,
`PYTHONPATH=tests python tests/system/test_version_1.py` records their statistics.
"""

import json
import tempfile
from pathlib import Path

import pytest
from harness import ROOT, simulate
from pinned import assert_same_hashes, hash_statistics

STORE = ROOT / "tests" / "stored" / "version-1"
NAMES = sorted(path.stem for path in STORE.glob("configs/*.json"))

# Only the long tests take these to their ends. Each is cut after its last event.
CUT = {
    "biochem": 10400,
    "galapagos": 1000,
    "goblins": 2000,
    "programs": 1500,
    "rabbits_and_foxes": 2000,
}


def hashes_of(name, length, folder):
    options = ("--ticks", CUT[name]) if length == "cut" else ()
    return hash_statistics(simulate(STORE / "configs" / f"{name}.json", folder, *options))


def record_of(name, length):
    return STORE / "statistics" / f"{name}.{length}.json"


@pytest.mark.parametrize(
    ("name", "length"),
    [(name, "cut" if name in CUT else "whole") for name in NAMES]
    + [pytest.param(name, "whole", marks=pytest.mark.long) for name in CUT],
)
def test_every_variable_is_as_the_first_release_gave_it(name, length, tmp_path):
    recorded = json.loads(record_of(name, length).read_text())
    assert "population" in recorded
    assert_same_hashes(hashes_of(name, length, tmp_path / "run"), recorded, "statistics")


def test_the_hashes_allow_a_new_variable_and_name_one_that_differs(tmp_path):
    recorded = json.loads(record_of("scenario_wright_fisher", "whole").read_text())
    run = simulate(STORE / "configs" / "scenario_wright_fisher.json", tmp_path / "run")
    births = run.stats["births"]
    run.stats["newcomer"] = births
    assert_same_hashes(hash_statistics(run), recorded, "statistics")
    for changed in (births + 1, births.view("uint64"), births.ravel()):
        run.stats["births"] = changed
        with pytest.raises(AssertionError, match=r"statistics changed: births$"):
            assert_same_hashes(hash_statistics(run), recorded, "statistics")
    del run.stats["births"]
    with pytest.raises(AssertionError, match=r"statistics lost: births$"):
        assert_same_hashes(hash_statistics(run), recorded, "statistics")


def record(name, length):
    with tempfile.TemporaryDirectory() as scratch:
        hashes = hashes_of(name, length, Path(scratch) / "run")
    record_of(name, length).write_text(json.dumps(hashes, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    for config in NAMES:
        record(config, "whole")
    for config in CUT:
        record(config, "cut")
