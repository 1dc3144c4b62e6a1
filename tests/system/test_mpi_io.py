"""Run folders and leftovers that MPI-IO by itself cannot cope with."""

import json
import os
import sys

import pytest
from harness import PROGRAM, Run, assert_same_run, call, simulate, skerry, with_empty_folder

CONFIG = {
    "ticks": 20,
    "islands": {"count": 2},
    "world": {"width": 12, "height": 12},
    "species": {"grazer": {"kind": "blocks"}},
    "output": {"every": 10, "snapshots": 10, "lineage": True},
}
LONGEST = (
    os.pathconf("/", "PC_PATH_MAX") - 1 - len("/lineage/ticks-0123456789-0123456789.h5.partial")
)

# Without shared memory for its file pointer, ompio works as it does across nodes.
LAYERS = {
    "ompio": {"OMPI_MCA_io": "ompio"},
    "ompio_across_nodes": {"OMPI_MCA_io": "ompio", "OMPI_MCA_sharedfp": "^sm"},
    "romio": {"OMPI_MCA_io": "^ompio"},
}

pytestmark = pytest.mark.xdist_group("mpi_io")


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(CONFIG, tmp_path_factory.mktemp("mpi_io") / "run")


def path_of_length(place, length):
    folders, rest = divmod(length - len(str(place)) - 2, 200)
    return place.joinpath(*["d" * 199] * folders, "e" * (rest + 1))


def names_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("name", ["12:30", 206, LONGEST])
def test_an_awkward_path_gives_the_same_run(reference, layer, name, tmp_path):
    if layer == "romio" and "io: romio" not in call("ompi_info"):
        pytest.skip("this Open MPI has no ROMIO")
    out = tmp_path / name if isinstance(name, str) else path_of_length(tmp_path, name)
    skerry("run", reference.folder / "config.json", "--out", out, ranks=2, env=LAYERS[layer])
    assert_same_run(Run(out), reference)
    assert names_in(out) == names_in(reference.folder)


def test_a_path_with_no_room_for_its_files_is_refused_at_once(reference, tmp_path):
    out = path_of_length(tmp_path, LONGEST + 1)
    said = skerry("run", reference.folder / "config.json", "--out", out, status=2).stderr
    assert f"may have {LONGEST} bytes" in said
    assert not any(tmp_path.iterdir())


def test_semaphores_that_a_kill_left_held_do_not_hang_a_run(reference, tmp_path):
    """In a /dev/shm of its own, where they cannot hang anyone else."""
    names = ["stats.h5", "tick-0000000020.h5.partial"]
    hold = f"""if True:
        import ctypes, os, sys
        for name in {json.dumps(names)}:
            assert ctypes.CDLL(None).sem_open(b"/OMPIO_" + name.encode(), os.O_CREAT, 0o644, 0)
        os.execv(sys.argv[1], sys.argv[1:])"""
    command = (PROGRAM, "run", reference.folder / "config.json", "--out", tmp_path)
    call(*with_empty_folder("/dev/shm", "64m"), sys.executable, "-c", hold, *command, timeout=120)
    assert_same_run(Run(tmp_path), reference)
