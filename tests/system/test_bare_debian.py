"""pip installs Skerry for an ordinary user of a Debian that has nothing but Python."""

import os
import platform
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import ROOT, Run, assert_same_run, call, need, simulate
from installs import SOURCES, git_url_of

pytestmark = [pytest.mark.long, pytest.mark.xdist_group("wheel")]

GALAPAGOS = ROOT / "configs" / "galapagos.json"
PIP = "pip install --no-index --find-links ~/wheels"
USER = 1000


@dataclass
class Debian:
    root: Path

    @property
    def home(self):
        return self.root / "home" / "user"

    def shell(self, script, status=0):
        """As the user, and with no network."""
        apart = ["unshare", "--net", "--pid", "--fork", f"--mount-proc={self.root}/proc"]
        enter = ["chroot", f"--userspec={USER}:{USER}", self.root]
        clean = ["env", "-i", "HOME=/home/user", "PATH=/usr/bin:/bin", "LANG=C.UTF-8"]
        call("chown", "-R", f"{USER}:{USER}", self.home)
        words = (*apart, *enter, *clean, "bash", "-ec", f"cd; {script}")
        return call(*words, status=status, timeout=1800)

    def apt_install(self, *packages):
        for words in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
            call("chroot", self.root, "apt-get", *words, env={"TMPDIR": "/tmp"}, timeout=1800)


@pytest.fixture(scope="module")
def debian(wheel, tmp_path_factory):
    """The release that we run, since the wheel needs a C library as new."""
    system = platform.freedesktop_os_release()
    need(os.geteuid() == 0 and system["ID"] == "debian", "root, on Debian")
    need(shutil.which("debootstrap"), "debootstrap")
    made = Debian(tmp_path_factory.mktemp("debian") / "root")
    choice = ("--variant=minbase", "--include=python3,python3-venv")
    call("debootstrap", *choice, system["VERSION_CODENAME"], made.root, timeout=1800)
    call("chroot", made.root, "useradd", "--uid", USER, "--create-home", "user")
    version = made.shell("python3 --version").split()[1]
    others = ("netCDF4", "scikit-build-core", "cmake", "ninja")
    target = ("--python-version", version, "--only-binary=:all:", "--dest", made.home / "wheels")
    call(sys.executable, "-m", "pip", "download", *target, wheel, *others)
    shutil.copy(Path(__file__).with_name("beside_others.py"), made.home)
    yield made
    shutil.rmtree(made.root)


def assert_works(debian, name, tmp_path):
    start = f". {name}/bin/activate; cd {name}"
    debian.shell(f"""{start}; skerry init galapagos
        skerry run galapagos.json --ticks 200 --out run; skerry report run; {PIP} netCDF4""")
    run = Run(debian.home / name / "run")
    assert "Isabela" in (run.folder / "report.html").read_text()
    assert_same_run(run, simulate(GALAPAGOS, tmp_path / "long", "--ticks", 200, ranks=2))
    digest = simulate(GALAPAGOS, tmp_path / "short", "--ticks", 4).digest
    for out, order in enumerate(["skerry h5py netCDF4", "netCDF4 h5py skerry"]):
        said = debian.shell(f"{start}; python ~/beside_others.py galapagos.json {out} {order}")
        assert digest in said.splitlines()


def test_the_wheel_needs_nothing_else(debian, wheel, tmp_path):
    installed = debian.shell("dpkg-query --show --showformat '${Package} '").split()
    assert not [name for name in installed if re.search("hdf5|mpi|cjson|^gcc$|^cmake", name)]
    debian.shell(f"python3 -m venv built; built/bin/{PIP} ~/wheels/{shlex.quote(wheel.name)}")
    assert_works(debian, "built", tmp_path)


def test_a_git_url_needs_only_what_it_asks_for(debian, tmp_path):
    git_url_of(SOURCES, debian.home / "repository")
    debian.apt_install("git")
    install = f"python3 -m venv cloned; cloned/bin/{PIP} git+file:///home/user/repository"
    (packages,) = re.findall(r"Skerry needs .* apt-get install (.*)", debian.shell(install, 1))
    debian.apt_install(*packages.split())
    debian.shell(install)
    assert_works(debian, "cloned", tmp_path)
