"""What `cmake --install`, CPack and pip give works on its own."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import (
    PROGRAM,
    ROOT,
    Run,
    assert_same_run,
    call,
    need,
    simulate,
    skerry,
    with_empty_folder,
)
from installs import SYSTEM_PATH, UNAIDED, files_in, git_url_of, install_in_a_new_environment
from manual import examples_on

pytestmark = [pytest.mark.ci, pytest.mark.xdist_group("install")]

EXAMPLE = Path("configs") / "galapagos.json"  # it names a table, which names maps


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return simulate(ROOT / EXAMPLE, tmp_path_factory.mktemp("reference") / "run", "--ticks", 3)


@pytest.fixture(scope="module")
def options():
    """Each command's options, but for those that only Python knows."""
    commands = re.findall(r"(?m)^  (\w+) ", skerry("--help").stdout)
    assert len(commands) >= 13
    helps = {command: skerry("help", command).stdout for command in commands}
    return {
        command: set(re.findall(r"--[a-z-]+", " ".join(line[:22] for line in lines)))
        for command, text in helps.items()
        for lines in [text.partition("\noptions:\n")[2].splitlines()]
    }


def assert_runs_with_the_checkout_gone(prefix, reference, place):
    call(*with_empty_folder(ROOT), prefix / "bin" / "skerry", "init", "galapagos", cwd=place)
    assert (place / "galapagos" / "isabela.map").exists()
    job = prefix / "share" / "skerry" / "jobs" / "local.sh"
    command = [*with_empty_folder(ROOT), job, "--ticks", 3, "--out", "run"]
    said = call(*command, cwd=place, env={**UNAIDED, "PATH": SYSTEM_PATH})
    assert_same_run(Run(place / "run"), reference)
    assert "pip install" in said or (place / "run" / "report.html").exists()


def test_an_install_runs_with_the_checkout_gone(prefix, reference, tmp_path):
    assert_runs_with_the_checkout_gone(prefix, reference, tmp_path)
    data = prefix / "share" / "skerry"
    assert files_in(data / "configs") == files_in(ROOT / "configs")
    assert list(prefix.glob("lib*/**/libskerry_engine.so"))
    assert (data / "schema.json").read_text() == skerry("schema").stdout


def pack(generator, folder):
    call("cpack", "--config", PROGRAM.parent / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (package,) = folder.glob("skerry*")
    return package


def test_the_archive_holds_an_install(prefix, reference, tmp_path):
    (tmp_path / "unpacked").mkdir()
    call("tar", "-xf", pack("TGZ", tmp_path), "-C", tmp_path / "unpacked")
    (unpacked,) = (tmp_path / "unpacked").iterdir()
    assert files_in(unpacked) == files_in(prefix)
    assert_runs_with_the_checkout_gone(unpacked, reference, tmp_path)


def test_the_debian_package_holds_an_install_and_names_what_it_needs(reference, tmp_path):
    configured = (PROGRAM.parent / "CPackConfig.cmake").read_text()
    need('CPACK_GENERATOR "TGZ;DEB"' in configured, "a build on Debian's own libraries")
    need(shutil.which("dpkg-shlibdeps"), "dpkg-dev")
    package = pack("DEB", tmp_path)
    depends = call("dpkg-deb", "--field", package, "Depends")
    for name in ("libcjson", "libhdf5-openmpi", "libopenmpi", "openmpi-bin"):
        assert name in depends
    call("dpkg-deb", "--extract", package, tmp_path / "unpacked")
    assert_runs_with_the_checkout_gone(tmp_path / "unpacked" / "usr", reference, tmp_path)


def test_the_man_page_has_every_command_with_its_options(prefix, options):
    need(shutil.which("mandoc"), "mandoc")
    page = prefix / "share" / "man" / "man1" / "skerry.1"
    call("mandoc", "-T", "lint", "-W", "warning", page)
    text = re.sub(".\b", "", call("mandoc", "-T", "ascii", "-O", "width=200", page))
    parts = re.split(r"(?m)^   skerry (\w+) .*$", text)
    found = {
        command: set(re.findall(r"(?m)^       (?:-h, )?(--[a-z-]+)", part))
        for command, part in zip(parts[1::2], parts[2::2], strict=True)
    }
    assert found == options


def test_the_shell_completes_commands_and_their_options(prefix, options):
    def complete(*words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            $(complete -p skerry | sed 's/.*-F //; s/ .*//') "$1" "${@: -1}" "${@: -2:1}"
            echo "${COMPREPLY[*]}" """
        file = prefix / "share" / "bash-completion" / "completions" / "skerry"
        program = prefix / "bin" / "skerry"
        settings = {"SKERRY_PYTHON": sys.executable}
        return set(call("bash", "-c", script, file, program, *words, env=settings).split())

    assert complete("") == {*options, "--help", "--version"}
    assert complete("r") == {"run", "resume", "report"}
    own = {command: flags for command, flags in options.items() if len(flags) > 1}
    assert {command: complete(command, "--") for command in own} == own
    assert complete("report", "--") == {"--help", "--out", "--plugin"}
    assert complete("init", "ga") == {"galapagos"}
    assert complete("init", "plu") == {"plugin"}
    assert complete("help", "--plugin", "") == set()
    assert complete("help", "s") == {"sweep", "schema", "seed", "species"}
    assert complete("help", "migration.pr") == {"migration.probability"}
    assert complete("run", "") == set()
    refusal = skerry("assay", "run", "--learned", "?", status=2).stderr
    values = complete("assay", "run", "--learned", "")
    assert len(values) == 3
    assert all(value in refusal for value in values)


def test_the_manuals_c_programs_build_against_an_install(prefix, tmp_path):
    runner, live, cmake = examples_on(ROOT / "docs" / "c-api.md")
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"islands": {"count": 2}, "species": {"a": {"kind": "blocks"}}}))
    (tmp_path / "CMakeLists.txt").write_text(cmake.text)

    def build(example, place):
        (tmp_path / "main.c").write_text(example.text)
        flags = "-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"
        call("cmake", "-S", tmp_path, "-B", place, f"-DCMAKE_PREFIX_PATH={prefix}", flags)
        call("cmake", "--build", place)
        return place / "experiment"

    said = skerry(config, tmp_path / "run", program=build(runner, tmp_path / "a"), ranks=2).stdout
    expected = simulate(config, tmp_path / "expected", "--ticks", 100).inspect()
    assert said == f"{expected['population']} creatures, digest {expected['digest']}\n"

    said = skerry(config, tmp_path / "saved", program=build(live, tmp_path / "b")).stdout
    changes = {"events": [{"at": 51, "kill": 0.5}], "ticks": 100}
    expected = simulate(config, tmp_path / "halved", changes=changes).inspect()
    assert said == f"{expected['population']} creatures\n"
    assert expected["digest"] in skerry("inspect", tmp_path / "saved").stdout


def test_a_c_program_loads_the_plugins_in_its_options(prefix, starter, tmp_path):
    runner, _, cmake = examples_on(ROOT / "docs" / "c-api.md")
    named = ".plugins = (const char *[]){argv[3]}, .plugin_count = 1, .config = "
    source = runner.text.replace("argc != 3", "argc != 4").replace(".config = ", named)
    (tmp_path / "main.c").write_text(source)
    (tmp_path / "CMakeLists.txt").write_text(cmake.text)
    call("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path / "build")
    config = starter.parents[1] / "config.json"
    words = (config, tmp_path / "run", starter)
    said = skerry(*words, program=tmp_path / "build" / "experiment", ranks=2).stdout
    assert simulate(config, tmp_path / "a", "--ticks", 100, "--plugin", starter).digest in said


def test_a_wheel_draws_the_installed_jobs_report(prefix, tmp_path):
    data = prefix / "share" / "skerry"
    before = files_in(data)
    wheel = ("wheel", "--no-index", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path)
    call(sys.executable, "-m", "pip", *wheel, data / "analysis")
    assert files_in(data) == before, "an install may be read-only"
    (file,) = tmp_path.glob("*.whl")
    assert skerry("--version").stdout.split() == file.name.split("-")[:2]
    settings = install_in_a_new_environment(file, tmp_path / "venv")
    command = (data / "jobs" / "local.sh", data / "configs" / "rabbits.json", "--ticks", 20)
    call(*command, "--out", "run", cwd=tmp_path, env=settings)
    assert "<img" in (tmp_path / "run" / "report.html").read_text()


def test_a_git_url_installs_a_package_that_reports(reference, tmp_path):
    url = git_url_of(["analysis"], tmp_path / "repository") + "#subdirectory=analysis"
    settings = install_in_a_new_environment(url, tmp_path / "venv")
    page = tmp_path / "report.html"
    call("python3", "-m", "skerry", "report", reference.folder, "--out", page, env=settings)
    assert "Isabela" in page.read_text()
