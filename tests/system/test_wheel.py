"""One pip install gives all of Skerry, without MPI, and with the MPI build's results.

The wheel is built once, from a git URL. test_bare_debian.py tries it where nothing else is.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
import sampling
from harness import (
    PROGRAM,
    ROOT,
    Run,
    assert_same_run,
    call,
    checkpoints,
    simulate,
    skerry,
    start,
    wait_until,
    with_empty_folder,
)
from installs import SYSTEM_PATH, files_in, install_in_a_new_environment
from plugins import build
from sweeps import BASE, DESIGN, ENDLESS, Study, assert_same_sweep

pytestmark = [pytest.mark.ci, pytest.mark.xdist_group("wheel")]

GALAPAGOS = ROOT / "configs" / "galapagos.json"
OF_LIBC = re.compile(r"(linux-vdso|ld-linux[\w-]*|libc|libm|libdl|libpthread|librt)\.so")


@dataclass
class Install:
    folder: Path
    env: dict

    @property
    def how(self):
        return {"program": self.folder / "bin" / "skerry", "env": self.env}

    @property
    def packages(self):
        return next(self.folder.glob("lib/python*/site-packages"))

    @property
    def jobs(self):
        return Path(skerry("about", "--jobs", **self.how).stdout.strip())

    def python(self, *words, **settings):
        return skerry(
            *words, program=self.folder / "bin" / "python", env=self.env | settings
        ).stdout


@pytest.fixture(scope="module")
def pip(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "my venv"
    return Install(folder, install_in_a_new_environment(wheel, folder))


def test_one_wheel_serves_every_python_and_carries_its_licences(wheel):
    assert re.search(r"-py3-none-manylinux_\d", wheel.name)
    assert wheel.stat().st_size < 12e6  # the engine, the program, and the program as a library
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        licences = "".join(archive.read(name).decode() for name in names if "/licenses/" in name)
    assert "GCC RUNTIME LIBRARY EXCEPTION" in licences
    for holder in ("The HDF Group", "Dave Gamble", "Yann Collet", "Mark Adler", "Rosenhauer"):
        assert holder in licences
    copied = re.findall(r"skerry\.libs/(lib[a-z0-9]+)", " ".join(names))
    assert sorted(copied) == ["libcjson", "libgomp"], (
        "another library needs its licence in bundle.cmake"
    )


def test_nothing_but_the_c_library_comes_from_the_system(pip):
    engine = pip.packages / "skerry" / "_engine"
    for binary in (engine / "bin" / "skerry", engine / "libskerry_engine.so"):
        lines = call("ldd", binary).splitlines()
        others = [line for line in lines if not OF_LIBC.search(line)]
        assert len(others) < len(lines)
        assert all(f"=> {pip.packages}/" in line for line in others), others


def test_its_engine_steps_on_its_own_openmp(pip):
    script = (
        "import os, skerry\n"
        "sim = skerry.Simulation({'islands': {'count': 2}, 'species': {'a': {'kind': 'blocks'}}})\n"
        "before = len(os.listdir('/proc/self/task'))\n"
        "sim.step(50)\n"
        "print(len(os.listdir('/proc/self/task')) - before, sim.digest)"
    )
    one, two = (pip.python("-c", script, SKERRY_THREADS=count).split() for count in "12")
    assert (one[0], two[0]) == ("0", "1")
    assert one[1] == two[1]


def test_it_runs_the_galapagos_and_draws_the_report(pip, tmp_path):
    """With no checkout, and with its environment not even active."""
    hidden = with_empty_folder(ROOT / "configs")
    how = {"cwd": tmp_path, "env": pip.env | {"PATH": SYSTEM_PATH}}
    program = pip.how["program"]
    call(*hidden, program, "init", "galapagos", **how)
    call(program, "run", "galapagos.json", "--ticks", 3, "--out", "run", **how)
    call(program, "report", "run", **how)
    report = (tmp_path / "run" / "report.html").read_text()
    assert "Isabela" in report
    assert 'id="clip"' in report
    page = Path("skerry", "watch", "page")
    assert set(os.listdir(pip.packages / page)) == set(os.listdir(ROOT / "analysis" / "src" / page))
    assert_same_run(Run(tmp_path / "run"), simulate(GALAPAGOS, tmp_path / "mpi", "--ticks", 3))
    assert files_in(pip.jobs.parent / "configs") == files_in(ROOT / "configs")


@sampling.scenarios("recorded")
def test_each_build_resumes_the_other_s_run_to_the_same_bits(scenario, pip, tmp_path):
    """Between them the two runs give every tick to each build."""
    whole = simulate(scenario, tmp_path / "whole")
    end = whole.config["ticks"]
    for name, first, second in (("ours", pip.how, {}), ("theirs", {}, pip.how)):
        run = simulate(scenario, tmp_path / name, "--ticks", end // 2, **first)
        assert_same_run(run.resume("--ticks", end, **second), whole)


def test_it_goes_on_with_what_several_ranks_wrote_and_they_with_its(pip, tmp_path):
    run = simulate(BASE, tmp_path / "run", "--ticks", 20, ranks=2)
    run = run.resume("--ticks", 40, **pip.how).resume("--ticks", 60, ranks=2)
    assert_same_run(run, simulate(BASE, tmp_path / "whole", **pip.how))


def test_a_plugin_built_against_it_serves_its_program_its_python_and_an_mpi_build(pip, tmp_path):
    plugin = build("network", tmp_path / "mine", **pip.how)
    config, words = tmp_path / "mine" / "config.json", ("--plugin", plugin, "--ticks", 100)
    ours = simulate(config, tmp_path / "pip", *words, **pip.how)
    assert_same_run(ours, simulate(config, tmp_path / "mpi", *words, ranks=2))
    script = (
        "import sys, skerry; sim = skerry.Simulation(sys.argv[1], plugins=sys.argv[2]); "
        "sim.step(100); print(sim.digest)"
    )
    assert pip.python("-c", script, config, plugin).strip() == ours.digest


def test_sweeps_and_assays_give_the_same_results(pip, tmp_path):
    ours, theirs = (Study(tmp_path / name).write(DESIGN) for name in ("ours", "theirs"))
    ours.sweep(**pip.how)
    theirs.sweep(ranks=2)
    assert_same_sweep(ours, theirs)
    assay = ("assay", ours.runs()[0].folder, "--duration", 20)
    table = skerry(*assay, **pip.how).stdout
    assert table == skerry(*assay, ranks=2).stdout
    assert len(table.splitlines()) > 2


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGINT, 75), (signal.SIGTERM, 75), (signal.SIGUSR1, 75), (signal.SIGKILL, -9)],
)
def test_signals_reach_the_program_and_its_status_comes_back(number, status, pip, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({**ENDLESS, "checkpoint": {"every": 50}}))
    with start("run", config, "--out", tmp_path / "run", **pip.how) as process:
        wait_until(lambda: checkpoints(tmp_path / "run"), "a checkpoint")
        process.send_signal(number)
        said = process.communicate()[0]
    assert process.returncode == status, said
    assert Run(tmp_path / "run").inspect()["status"] == ("stopped" if status > 0 else "interrupted")


def test_a_closed_pipe_ends_it_as_it_does_any_program(pip):
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([pip.how["program"], "schema"], stdout=writer, check=False)
    os.close(writer)
    assert ended.returncode == -signal.SIGPIPE


def test_several_ranks_are_refused_once(pip, tmp_path):
    said = skerry("run", "--out", tmp_path / "run", ranks=2, status=2, **pip.how).stderr
    assert said.count("2 tasks were started, but this Skerry was built without MPI") == 1
    assert not (tmp_path / "run").exists()


def test_python_takes_the_wheel_s_program_unless_skerry_names_another(pip):
    code = "import skerry; print(skerry.program.call('about'))"
    assert re.search("mpi +no", pip.python("-c", code, PATH=str(PROGRAM.parent)))
    assert re.search("mpi +yes", pip.python("-c", code, SKERRY=str(PROGRAM)))


def test_the_local_job_runs_alone_unless_skerry_names_an_mpi_build(pip, tmp_path):
    def job(out, status=0, **settings):
        words = (GALAPAGOS, "--ticks", 1, "--out", tmp_path / out)
        how = {"env": pip.env | {"PATH": SYSTEM_PATH} | settings, "status": status}
        return call(pip.jobs / "local.sh", *words, **how)

    assert "on 1 rank" in job("alone")
    assert "set SKERRY to a build with it" in job("refused", status=2, SKERRY_RANKS="2")
    assert "on 2 ranks" in job("together", SKERRY_RANKS="2", SKERRY=str(PROGRAM))
    assert_same_run(Run(tmp_path / "alone"), Run(tmp_path / "together"))


@pytest.mark.parametrize("order", ["skerry h5py netCDF4", "netCDF4 h5py skerry"])
def test_the_engine_works_beside_h5py_and_netcdf4(order, pip, tmp_path):
    script = shutil.copy(Path(__file__).with_name("beside_others.py"), tmp_path)
    digest = pip.python(script, GALAPAGOS, tmp_path / "saved", *order.split()).strip()
    assert digest == simulate(GALAPAGOS, tmp_path / "run", "--ticks", 4).digest


def test_a_mind_in_python_runs_on_it_alone_and_on_the_ranks_of_an_mpi_build(pip, tmp_path):
    shutil.copytree(ROOT / "examples" / "learner", tmp_path, dirs_exist_ok=True)
    (tmp_path / "script.py").write_text(
        "import sys, skerry, learner\nskerry.simulate('config.json', sys.argv[1], {'ticks': 100})\n"
    )
    python = {"program": pip.folder / "bin" / "python", "cwd": tmp_path}
    skerry("script.py", "alone", env=pip.env, **python)
    said = skerry("script.py", "refused", env=pip.env, ranks=2, status=1, **python).stderr
    assert "built without MPI" in said
    mpi = pip.env | {"SKERRY": str(PROGRAM)}
    assert "on 2 ranks" in skerry("script.py", "together", env=mpi, ranks=2, **python).stdout
    words = ("config.json", "--plugin", "learner.py", "--ticks", 100, "--out", "command")
    skerry("run", *words, cwd=tmp_path, **pip.how)
    for name in ("together", "command"):
        assert_same_run(Run(tmp_path / name), Run(tmp_path / "alone"))


def submit(pip, cluster, place, out, tasks, **settings):
    """A copy of the script, which must find the others through the program."""
    script = shutil.copy(pip.jobs / "run.sbatch", place)
    words = (f"--ntasks={tasks}", f"--output={out}.log", script, GALAPAGOS, "--ticks", 1)
    job = cluster.submit(*words, "--out", out, cwd=place, env=pip.env | settings)
    return cluster.wait(job), (place / f"{out}.log").read_text()


def test_slurm_gives_it_one_task_and_more_to_an_mpi_build(pip, cluster, tmp_path):
    state, log = submit(pip, cluster, tmp_path, "alone", 1)
    assert state == ["COMPLETED"], log
    state, log = submit(pip, cluster, tmp_path, "refused", 2)
    assert state == ["FAILED"]
    assert "of an --array), or set SKERRY to a build with MPI" in log
    state, log = submit(pip, cluster, tmp_path, "together", 2, SKERRY=str(PROGRAM))
    assert "on 2 ranks" in log
    assert_same_run(Run(tmp_path / "alone"), Run(tmp_path / "together"))
    words = ("srun", "--ntasks=2", pip.how["program"], "run", "--out", tmp_path / "split")
    refusal = cluster.call(*words, check=False)
    assert (refusal.returncode, refusal.stderr.count("built without MPI")) == (2, 1)
    assert not (tmp_path / "split").exists()
