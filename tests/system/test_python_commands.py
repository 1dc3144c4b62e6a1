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


@pytest.fixture
def their_run(tmp_path):
    """A run with files named as modules are, each of which leaves a mark if it is imported."""
    folder = simulate(BASE, tmp_path / "theirs").folder
    for name in ("__future__", "argparse", "linecache", "numpy", "typing"):
        (folder / f"{name}.py").write_text(f"open('{name}.imported', 'w').close()")
    return folder


@pytest.mark.skipif(sys.version_info < (3, 11), reason="it has no safe path")
def test_nor_is_a_module_that_python_imports_before_our_code(their_run, tmp_path):
    """As Python does with linecache since 3.13."""
    python = tmp_path / "python"
    python.write_text(
        f'#!/bin/bash\nexec {shlex.quote(sys.executable)} -c "import linecache; $2" "${{@:3}}"\n'
    )
    python.chmod(0o755)
    plugin = tmp_path / "mine.py"
    plugin.write_text("import os; print('safe path:', os.getenv('PYTHONSAFEPATH'), flush=True)")
    how = {"cwd": their_run, "env": {"SKERRY_PYTHON": str(python), "PYTHONSAFEPATH": ""}}
    said = skerry("check", "config.json", "--plugin", plugin, **how).stdout
    assert not list(their_run.glob("*.imported"))
    assert "safe path: None" in said


def test_python_m_skerry_takes_no_other_module_from_the_folder(their_run):
    words = ("export", "tidy_csv", ".", "--out", "out.csv")
    skerry("-m", "skerry", *words, program=sys.executable, cwd=their_run)
    assert not list(their_run.glob("*.imported"))
    assert "population" in (their_run / "out.csv").read_text()


def test_another_package_that_imports_ours_keeps_its_working_folder(tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "__init__.py").write_text("import skerry")
    (tmp_path / "study" / "__main__.py").write_text("import beside")
    (tmp_path / "beside.py").write_text("print('found')")
    assert call(sys.executable, "-m", "study", "skerry", cwd=tmp_path) == "found\n"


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
