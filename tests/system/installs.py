"""Installing with pip, away from the checkout."""

import shutil
import site
import venv
from pathlib import Path

from harness import ROOT, call, need

UNAIDED = {"SKERRY": "", "PYTHONPATH": ""}
SYSTEM_PATH = f"{Path(shutil.which('mpirun')).parent}:/usr/bin:/bin"

# All that pip's build of the whole reads.
SOURCES = ["analysis", "configs", "docs", "examples", "include", "jobs", "packaging", "src"]
SOURCES += ["CMakeLists.txt", "README.md", "pyproject.toml"]


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def git_url_of(names, repository):
    """Commits these parts of the checkout, as they are, to a new repository."""
    need(shutil.which("git"), "git")
    repository.mkdir()
    for name in (*names, ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
    who = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    for words in (["init"], ["add", "."], [*who, "commit", "--message", "Everything"]):
        call("git", *words, cwd=repository)
    return f"git+{repository.as_uri()}"


def install_in_a_new_environment(source, folder):
    """The environment borrows our libraries, to save fetching them. Returns its settings."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = folder / "bin" / "python"
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    call(python, "-m", "pip", "install", *offline, source, env=UNAIDED)
    where = call(python, "-c", "import skerry; print(skerry.__file__)", env=UNAIDED)
    assert Path(where.strip()) == packages / "skerry" / "__init__.py"
    ours = {name for name in files_in(ROOT / "analysis/src/skerry") if "__pycache__" not in name}
    assert ours <= files_in(packages / "skerry")
    return {**UNAIDED, "PATH": f"{folder / 'bin'}:{SYSTEM_PATH}"}
