"""The manual's commands, configs and Python work as written, but for being made small."""

import json
import os
import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

import figures
import pytest
from harness import PROGRAM, ROOT, call, skerry
from manual import PAGES, WHOLE_STUDY, anchors_on, code_on, examples_on, figures_of, name_of
from manual_claims import CLAIMS
from PIL import Image

# Whatever matches none of these is run.
NOT_RUN = {
    r"^(\w+=\S+ +)*(\S*python3? +)?(tests/|pytest )": "it is the tests, or a benchmark",
    r"\b(micromamba|apt-get|pip|cpack|git) |install\.sh run": "it installs; see test_install.py",
    r"(?<!-)\bcmake (?!\S+ mine\b)": "likewise, unless it builds a plugin",
    r"(?<![\w/.=$\"])(CONFIG|SWEEP|DIR|RUN|FILE)\b": "it shows a form; its flags are checked below",
    r'^"concerns"': "it is output",
    r"skerry watch (?!.*--clip)": "it serves until it is stopped; see test_watch_server.py",
}

RECIPES = [page for page in PAGES if page.parent.name == "recipes"]
GUIDES = [page for page in PAGES if page not in [*RECIPES, WHOLE_STUDY] and any(examples_on(page))]
ILLUSTRATED = [page for page in PAGES if page in RECIPES or figures_of(page)]

TICKS = 200
SEA_LEVELS = "age_calkaBP\tSeaLev_longPC1\n0\t0\n20\t-120\n250\t-10\n"

# What parts of configs are set in, with every name that they use.
HABITATS = ["north", "south", "sooty", "clean"]
WORLD = {
    "islands": {
        "table": [{"name": name} for name in ("mainland", "island", "third", "fourth")],
        "habitats": HABITATS,
    },
    "world": {"width": 24, "height": 24},
    "habitats": {name: {} for name in HABITATS},
    "species": {"grazer": {"kind": "blocks"}},
}


def shrink_file(text):
    text = re.sub(r'("ticks": *)\d+', rf"\g<1>{TICKS}", text)
    return re.sub(r'("replicates": *)\d+', r"\g<1>2", text)


def shrink_command(command):
    """A resume or a branch must end later than the run that it goes on from."""
    end = TICKS + 10 * bool(re.search(r" resume | --from ", command))
    command = re.sub(r"(--ntasks=|mpirun -n )\d+", r"\g<1>2", command)
    if "--ticks" in command:
        return re.sub(r"--ticks \d+", f"--ticks {end}", command)
    return re.sub(r"(skerry run|local\.sh|run\.sbatch)", rf"\1 --ticks {end}", command)


class Reader:
    """Follows one page, in a folder that looks like a checkout that has been built."""

    def __init__(self, page, place, request, small=True):
        self.page, self.place, self.request, self.small = page, place, request, small
        self.python = ""
        # Such a config may need a kind or a fitness that the page defines, which `check` lacks.
        self.read_by_python = re.findall(r'Simulation\("(\S+\.json)"', code_on(page))
        self.env = {
            "PATH": f"{place / 'build'}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "SKERRY": str(PROGRAM),
            "MPLBACKEND": "agg",
        }
        (place / "build").mkdir()
        (place / "build" / "skerry").symlink_to(PROGRAM)
        (place / ".venv").symlink_to(sys.prefix)
        shutil.copytree(ROOT / "configs", place / "configs")
        shutil.copytree(ROOT / "examples", place / "examples")
        for config in [*place.glob("configs/**/*.json"), *place.glob("examples/*/*.json")]:
            self.save(config, config.read_text())
        # The checkout's own scripts would make .venv if it were not there. Copies act as installed.
        if Path(sys.prefix) == ROOT / ".venv":
            (place / "jobs").symlink_to(ROOT / "jobs")
        else:
            shutil.copytree(ROOT / "jobs", place / "jobs")
            (place / "analysis").symlink_to(ROOT / "analysis")

    def save(self, name, text):
        (self.place / name).write_text(shrink_file(text) if self.small else text)

    def follow(self, afterwards=""):
        for example in examples_on(self.page):
            if example.language == "python":
                self.python += example.text
            elif any(re.search(pattern, example.text) for pattern in NOT_RUN):
                continue
            elif example.language == "sh":
                self.run(shrink_command(example.text) if self.small else example.text)
            elif example.language in ("json", "jsonc"):
                self.check(example.text)
        if self.python:
            call(sys.executable, "-c", self.python + afterwards, cwd=self.place, env=self.env)

    def provide(self, text):
        """Makes what an example takes the reader to have from elsewhere."""
        wanted = {
            "config.json": lambda: self.save("config.json", json.dumps(WORLD)),
            "sea_level.txt": lambda: self.save("sea_level.txt", SEA_LEVELS),
            "runs/first": lambda: self.run_world("runs/first"),
            "saved.jsonl": lambda: self.run("skerry creatures runs/first > saved.jsonl"),
        }
        for name, make in wanted.items():
            if re.search(rf"(?<!--out )(?<!> )\b{name}", text) and not (self.place / name).exists():
                make()

    def run_world(self, out):
        self.run(f"skerry run config.json --ticks {TICKS} --out {out}")

    def run(self, command):
        self.provide(command)
        if command.startswith("sbatch "):
            cluster = self.request.getfixturevalue("cluster")
            job = cluster.submit(*shlex.split(command)[1:], cwd=self.place)
            logs = self.place.glob("slurm-*.out")
            assert set(cluster.wait(job)) == {"COMPLETED"}, [log.read_text() for log in logs]
        else:
            call("bash", "-c", command, cwd=self.place, env=self.env)

    def check(self, text):
        """An example that opens with a file's name, as a comment, is saved under it."""
        self.provide(text)
        if named := re.match(r"// (\S+\.json)\n", text):
            self.save(named[1], text)
            if named[1] in self.read_by_python:
                return
        for part in text.split("\n\n"):
            bare = re.sub(r"(?m)(^|\s)//.*", "", part).strip()
            value = json.loads(bare if bare.startswith("{") else "{" + bare + "}")
            if "base" in value:
                self.save("example.json", part)
                skerry("sweep", "example.json", "--count", cwd=self.place)
            else:
                self.save("example.json", json.dumps(self.config_around(value)))
                skerry("check", "example.json", cwd=self.place)

    def config_around(self, part):
        """A whole config, for a part of one. On a kind's page, a part is of that kind."""
        if "species" in part and "at" not in part:
            return part
        if self.page.parent.name != "kinds" and "at" in part:
            rabbit = {"rabbit": {"kind": "process"}}
            return WORLD | {"species": WORLD["species"] | rabbit, "events": [part]}
        if self.page.parent.name != "kinds":
            return WORLD | ({"world": part} if "plants" in part else part)
        kind = self.page.stem
        if "at" in part:
            (name,) = set(re.findall(r"species\.(\w+)", json.dumps(part)))
            return WORLD | {"species": {name: {"kind": kind}}, "events": [part]}
        if kind not in part and "founders" not in part:
            part = {"founders": {"genome": part}}
        loci = {kind: {"loci": {"melanism": {}}}} if kind == "wright_fisher" else {}
        return WORLD | {"species": {"example": {"kind": kind, **loci, **part}}}


def with_group(page):
    submits = any(example.text.startswith("sbatch ") for example in examples_on(page))
    marks = [pytest.mark.xdist_group("slurm")] if submits else []
    return pytest.param(page, marks=marks, id=name_of(page))


@pytest.mark.ci
@pytest.mark.parametrize("page", [with_group(page) for page in GUIDES])
def test_the_examples_work(page, tmp_path, request):
    Reader(page, tmp_path, request).follow()


def test_the_examples_are_found():
    """The others would pass on pages from which nothing was read."""
    found = [example.language for example in examples_on(ROOT / "docs" / "first-experiment.md")]
    assert found == ["jsonc", "sh", "sh", "sh", "jsonc", "sh", "python"]
    everything = [example.text for page in PAGES for example in examples_on(page)]
    for pattern in NOT_RUN:
        assert any(re.search(pattern, text) for text in everything), pattern


@pytest.mark.long
@pytest.mark.parametrize("page", [with_group(page) for page in ILLUSTRATED if page != WHOLE_STUDY])
def test_at_full_size_a_page_draws_its_figure_and_bears_out_its_text(page, tmp_path, request):
    Reader(page, tmp_path, request, small=False).follow(afterwards=CLAIMS[page.stem])
    for name in figures_of(page):
        with Image.open(tmp_path / name) as image:
            figures.save(image, name, code_on(page))


@pytest.mark.parametrize("page", ILLUSTRATED, ids=name_of)
def test_a_page_shows_the_figure_that_its_code_draws(page):
    (name,) = figures_of(page)
    assert f"images/{name})" in page.read_text()
    figures.check_is_current(name, code_on(page))


@pytest.mark.parametrize("page", RECIPES, ids=name_of)
def test_a_recipe_has_a_whole_config_and_shows_an_example_as_it_is(page, tmp_path, request):
    reader = Reader(page, tmp_path, request)
    configs = [example.text for example in examples_on(page) if example.language == "jsonc"]
    assert '"species"' in configs[0]
    for name in re.findall(r"skerry init (\w+)", code_on(page)):
        reader.run(f"skerry init {name}")
        copied = (ROOT / "configs" / f"{name}.json").read_text()
        assert figures.without_comments(copied) == figures.without_comments(configs[0])
    for config in configs:
        reader.check(config)


@cache
def help_of(command):
    return skerry(command, "--help").stdout


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_what_a_page_names_exists(page):
    text = page.read_text()
    commands = [example.text for example in examples_on(page) if example.language == "sh"]
    for code in commands + re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text)):
        for command, rest in re.findall(r"(?<!-m )(?<!-n )\bskerry ([a-z]+)\b([^|&;]*)", code):
            for flag in ["usage", *re.findall(r"--[a-z-]+", rest)]:
                assert re.search(rf"{flag}\b", help_of(command)), code
        for path in re.findall(r"(?<![\w/])(?:configs|jobs|tests|src|docs)/[\w./-]*", code):
            assert re.search("[A-Z]{4}", path) or (ROOT / path).exists(), path
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_on(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(
        re.findall(r"\]\((docs/(?:recipes/)?[\w-]+\.md)", (ROOT / "README.md").read_text())
    )
    assert listed == {name_of(page) for page in [*ROOT.glob("docs/*.md"), *RECIPES]}
