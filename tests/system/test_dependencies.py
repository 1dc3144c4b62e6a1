"""What a build needs is written alike everywhere, and its absence is told in one line."""

import re

import pytest
from harness import ROOT, call, skerry

import skerry as package

HIDDEN = [
    "-DCMAKE_FIND_ROOT_PATH=/absent",
    *(f"-DCMAKE_FIND_ROOT_PATH_MODE_{what}=ONLY" for what in ("INCLUDE", "LIBRARY")),
]


def test_both_python_projects_and_the_program_agree():
    def shared(path):
        keys = "name|version|requires-python|geography|trees"
        pattern = rf"(?ms)^(?:{keys}) = .*?$|^dependencies = \[.*?^\]"
        return re.findall(pattern, path.read_text())

    whole = shared(ROOT / "pyproject.toml")
    assert len(whole) == 6
    assert whole == shared(ROOT / "analysis" / "pyproject.toml")
    assert f'version = "{package.__version__}"' in whole
    assert skerry("--version").stdout == f"skerry {package.__version__}\n"


@pytest.mark.parametrize(
    ("options", "settings", "packages"),
    [
        ([], {"CC": "/absent"}, "gcc libc6-dev libcjson-dev libxxhash-dev libhdf5-dev"),
        (["-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON"], {}, "libhdf5-dev"),
        (["-DSKERRY_MODEL_ONLY=ON", *HIDDEN], {}, "libcjson-dev libxxhash-dev"),
    ],
    ids=["compiler", "hdf5", "two libraries"],
)
def test_what_is_missing_gets_one_line(options, settings, packages, tmp_path):
    words = ("-S", ROOT, "-B", tmp_path, "-DSKERRY_MPI=OFF", *options)
    said = call("cmake", *words, env=settings, status=1)
    assert said.count("CMake Error") == 1
    assert re.findall(r"(?m)^ +Skerry needs .* apt-get install (.*)$", said) == [packages]


@pytest.mark.parametrize("hidden", [True, False])
def test_gnu_libiconv_is_linked_only_if_its_header_hides_the_system_s(hidden, tmp_path):
    """As under conda, whose one folder of headers the build takes for xxHash's sake."""
    headers, library = tmp_path / "include", tmp_path / "lib" / "libiconv.a"
    headers.mkdir()
    library.parent.mkdir()
    library.touch()
    (headers / "iconv.h").write_text("#define _LIBICONV_VERSION 0x0112\n" * hidden)
    options = ("-G", "Unix Makefiles", "-DSKERRY_MODEL_ONLY=ON", "-DSKERRY_TESTS=ON")
    places = (f"-DXXHASH_INCLUDE_DIR={headers}", f"-DCMAKE_PREFIX_PATH={tmp_path}")
    call("cmake", "-S", ROOT, "-B", tmp_path / "build", *options, *places)
    link = tmp_path / "build" / "tests" / "CMakeFiles" / "probe.dir" / "link.txt"
    assert ("libiconv.a" in link.read_text()) == hidden
