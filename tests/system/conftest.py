import pytest
from slurm import running_cluster


@pytest.fixture(scope="session")
def cluster():
    """Tests that use it belong in the xdist group "slurm", so that only one is started."""
    with running_cluster() as started:
        yield started
