import os
from pathlib import Path

import pytest
from laboratory import Laboratory


@pytest.fixture(scope="session")
def laboratory(tmp_path_factory):
    """Runs are kept in SKERRY_VALIDATION_RUNS if that is set, and finished ones are reused."""
    kept = os.environ.get("SKERRY_VALIDATION_RUNS")
    folder = Path(kept).resolve() if kept else tmp_path_factory.mktemp("validation")
    folder.mkdir(parents=True, exist_ok=True)
    return Laboratory(folder)
