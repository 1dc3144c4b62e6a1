"""A program written for the first release's C API builds against an install, and works."""

import shutil

import pytest
from harness import ROOT, call, skerry

pytestmark = pytest.mark.xdist_group("install")

SOURCE = ROOT / "tests" / "stored" / "api"


@pytest.fixture(scope="module")
def program(prefix, tmp_path_factory):
    build = tmp_path_factory.mktemp("released")
    flags = "-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"
    call("cmake", "-S", SOURCE, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", flags)
    call("cmake", "--build", build)
    return build / "released"


@pytest.mark.parametrize("ranks", [None, 3])
def test_every_call_gives_what_it_gave(program, ranks, tmp_path):
    folder = shutil.copytree(SOURCE, tmp_path / "api")
    (folder / "broken.json").write_text('{\n  "seed": 1,\n  "ticks": ?\n}\n')
    said = skerry(program=program, ranks=ranks, cwd=folder).stdout.splitlines()
    version = skerry("--version").stdout.strip()
    assert sorted(said) == [f"rank {rank} of {version}" for rank in range(ranks or 1)]
