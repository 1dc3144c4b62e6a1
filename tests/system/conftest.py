import os
import sys
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, call, need
from installs import SOURCES, git_url_of
from plugins import build
from slurm import running_cluster


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failed Slurm test shows its jobs' logs whole, since a rank's backtrace is only there."""
    report = yield
    given = getattr(item, "funcargs", {})
    if report.failed and {"cluster", "tmp_path"} <= given.keys():
        for log in sorted(given["tmp_path"].rglob("job*.log")):
            report.sections.append((log.name, log.read_text(errors="replace")[-8000:]))
    return report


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


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Tests that use it belong in the xdist group "wheel", so that only one is built."""
    need(any(Path("/usr/lib").glob("*/libhdf5_serial.a")), "Debian's libhdf5-dev")
    place = tmp_path_factory.mktemp("wheel")
    url = git_url_of(SOURCES, place / "repository")
    settings = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = ROOT / "packaging" / "wheel" / "build.sh"
    call(
        script, place / "out", url, "--no-index", "--no-build-isolation", env=settings, timeout=1800
    )
    (file,) = (place / "out").iterdir()
    return file


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """What `skerry init plugin` gives, built. Its config is in the folder above its own."""
    return build("plugin", tmp_path_factory.mktemp("starter") / "my plugin")
