"""Another compiler, and another CPU's kernels, give the same bits in every scenario.

The extra builds are optimised as users' are, and kept under build/ for the next run.
"""

import json
import platform
import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import sampling
from harness import ROOT, SCENARIOS, assert_same_run, need, simulate

pytestmark = pytest.mark.ci

BUILDS = ROOT / "build"
ON_ARM = platform.machine() == "aarch64"
EMULATOR = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", "/usr/aarch64-linux-gnu"]


def call(*command, cwd=None):
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(name, *targets, **variables):
    folder = BUILDS / name
    definitions = [f"-D{key}={value}" for key, value in variables.items()]
    call("cmake", "-S", ROOT, "-B", folder, "-DSKERRY_WERROR=ON", *definitions)
    call("cmake", "--build", folder, "--target", *targets, "--parallel", 2)
    return folder


def test_the_source_uses_only_builtins_that_gcc_8_has():
    """Many clusters have no newer one. Try a builtin with it before adding the name here."""
    tried = "clz cpu_supports ctz ctzll expect mul_overflow popcount popcountll prefetch shuffle"
    known = {*tried.split(), "unreachable", "shufflevector"}  # the last is used for clang alone
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]"))
    assert set(re.findall(r"__builtin_(\w+)", source)) <= known


def compiler_of(run):
    with h5py.File(run.folder / "stats.h5", "r", locking=False) as file:
        return np.asarray(file.attrs["compiler"]).astype(str).item()


@pytest.fixture(scope="session")
def other_program(tmp_path_factory):
    """Skerry built by clang; or by gcc, if the program under test is clang's."""
    ours = simulate(SCENARIOS[0], tmp_path_factory.mktemp("compiler") / "run", "--ticks", 0)
    compiler = "gcc" if "Clang" in compiler_of(ours) else "clang"
    need(shutil.which(compiler), compiler)
    return build(compiler, "skerry", CMAKE_C_COMPILER=compiler) / "skerry"


@pytest.mark.xdist_group("other_compiler")
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_compiler_changes_nothing(scenario, other_program, tmp_path):
    ours = simulate(scenario, tmp_path / "ours")
    theirs = simulate(scenario, tmp_path / "theirs", program=other_program)
    assert compiler_of(ours) != compiler_of(theirs)
    assert_same_run(ours, theirs)


def fetch_arm_libraries(folder, state):
    """Unpacks the distribution's packages, with apt's state in a folder of our own."""
    (state / "lists" / "partial").mkdir(parents=True)
    (state / "status").touch()
    options = {
        "Dir::State::Lists": state / "lists",
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Acquire::Languages": "none",
    }
    apt = ["apt-get", "-q", *(f"-o{key}={value}" for key, value in options.items())]
    # A source that lacks arm64 fails the update, which matters only if the download fails too.
    for words in (["update"], ["download", "libcjson1", "libcunit1"]):
        result = subprocess.run(apt + words, cwd=state, capture_output=True, text=True, check=False)
    need(result.returncode == 0, f"cJSON and CUnit for arm64 from apt: {result.stderr}")
    for package in sorted(state.glob("*.deb")):
        call("dpkg-deb", "--extract", package, folder)


@pytest.fixture(scope="session")
def arm_programs(tmp_path_factory):
    """The folder of tests/tools/probe.c and the unit test of circuits, built for Arm."""
    for tool in ("qemu-aarch64", "aarch64-linux-gnu-gcc", "apt-get"):
        need(shutil.which(tool), tool)
    libraries = BUILDS / "arm64-libraries" / "usr" / "lib" / "aarch64-linux-gnu"
    if not (libraries / "libcunit.so.1").exists():
        BUILDS.mkdir(exist_ok=True)
        fetch_arm_libraries(BUILDS / "arm64-libraries", tmp_path_factory.mktemp("apt"))
    folder = build(
        "arm64",
        "probe",
        "test_kinds_blocks_circuit",
        CMAKE_SYSTEM_NAME="Linux",
        CMAKE_SYSTEM_PROCESSOR="aarch64",
        CMAKE_C_COMPILER="aarch64-linux-gnu-gcc",
        SKERRY_MODEL_ONLY="ON",
        SKERRY_TESTS="ON",
        CJSON_LIBRARY=libraries / "libcjson.so.1",
        CUNIT_LIBRARY=libraries / "libcunit.so.1",
    )
    return folder / "tests"


def variables_of(layout, rows_file):
    """The probe's rows as stats.h5 has them, but with all axes after the tick made one."""
    values, widths = np.fromfile(rows_file), layout["row_widths"]
    rows = len(values) // sum(widths)
    islands = [part.reshape(rows, -1) for part in np.split(values, rows * np.cumsum(widths)[:-1])]
    spans = {**layout["variables"], "flow": (layout["census_width"], None)}
    return {
        name: np.hstack([island[:, first:end] for island in islands])
        for name, (first, end) in spans.items()
    }


def assert_neon_matches_under_emulation(probe, scenario, native, rows_file):
    layout = json.loads(call(*EMULATOR, probe, scenario, rows_file))
    assert layout["kernel"] == "neon"
    emulated = variables_of(layout, rows_file)
    stored = {name: values for name, values in native.stats.items() if np.ndim(values) > 1}
    assert "population" in stored
    for name, values in stored.items():
        assert values.astype(np.float64).tobytes() == emulated[name].tobytes(), name
    assert layout["digest"] == native.digest


@pytest.mark.xdist_group("neon")
@sampling.scenarios("biochem", "blocks", "blocks_sexual", "planner", "process", "program")
def test_neon_changes_nothing(scenario, request, tmp_path):
    scalar = simulate(scenario, tmp_path / "scalar", env={"SKERRY_SIMD": "scalar"})
    if ON_ARM:
        assert_same_run(simulate(scenario, tmp_path / "neon", env={"SKERRY_SIMD": "neon"}), scalar)
    else:
        probe = request.getfixturevalue("arm_programs") / "probe"
        assert_neon_matches_under_emulation(probe, scenario, scalar, tmp_path / "rows")


if not ON_ARM:  # where CTest runs this program natively

    @pytest.mark.xdist_group("neon")
    def test_neon_follows_the_model_on_brains_of_many_sizes(arm_programs):
        report = call(*EMULATOR, arm_programs / "test_kinds_blocks_circuit")
        assert "many_sizes ...passed" in report
