"""`skerry report` and its kin reach the Python package, or say how to get it."""

import re
import shlex
import shutil
import sys
import venv
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, call, simulate, skerry
from sweeps import BASE

ON_THE_PATH = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin", "SKERRY_PYTHON": ""}


@pytest.fixture
def bare_python(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    return tmp_path / "bare" / "bin" / "python3"


def test_the_program_offers_every_command_of_the_package():
    usage = call(sys.executable, "-m", "skerry", "--help")
    for command in re.search(r"\{([\w,]+)\}", usage)[1].split(","):
        assert f"`python -m skerry {command}`" in skerry("help", command).stdout


def test_words_reach_python_as_they_are_and_nothing_is_imported_from_the_folder(tmp_path):
    run = simulate(BASE, tmp_path / "a run")
    for name in ("skerry", "runpy", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    words = ("export", "tidy_csv", run.folder.name, "--out", "it's $HOME.csv")
    skerry(*words, cwd=tmp_path, env=ON_THE_PATH)
    assert "population" in (tmp_path / "it's $HOME.csv").read_text()


def test_python_s_message_and_status_come_back(tmp_path):
    refusal = skerry("report", tmp_path / "absent", env=ON_THE_PATH, status=2).stderr
    assert refusal.startswith("skerry: ")
    assert "absent" in refusal


@pytest.mark.sanitize
def test_without_the_package_it_says_what_to_install(bare_python):
    settings = {"SKERRY_PYTHON": str(bare_python), "PYTHONPATH": ""}
    (line,) = skerry("report", "run", env=settings, status=2).stderr.splitlines()
    assert shlex.split(line.partition("run: ")[2]) == ["pip", "install", str(ROOT / "analysis")]


def test_it_says_so_too_with_no_python_and_no_other_files(tmp_path):
    lone = shutil.copy(PROGRAM, tmp_path)
    refusal = skerry("export", program=lone, env={**ON_THE_PATH, "PATH": "/none"}, status=2).stderr
    assert "needs Skerry's Python package" in refusal
