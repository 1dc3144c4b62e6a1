import pytest
from harness import PROGRAM, call
from slurm import running_cluster


@pytest.fixture(scope="session")
def cluster():
    """Tests that use it belong in the xdist group "slurm", so that only one is started."""
    with running_cluster() as started:
        yield started


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install of the build under test, which has since been moved.

    An install writes in the build folder, so tests that use it belong in the xdist group "install".
    """
    place = tmp_path_factory.mktemp("install")
    call("cmake", "--install", PROGRAM.parent, "--prefix", place / "first")
    return (place / "first").rename(place / "my programs")
