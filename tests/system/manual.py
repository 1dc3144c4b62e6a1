"""Reading the manual: its pages, and the examples on each."""

import re
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
WHOLE_STUDY = ROOT / "docs" / "whole-study.md"  # test_whole_study.py follows it

FENCED = r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?:^    .*\n)+)"

# An indented block is otherwise a formula, a diagram or some output.
COMMAND = re.compile(
    r"(\w+=\S+ +)*([\w.]+/\S+|skerry|mpirun|srun|sbatch|python3?|pytest|pip|cmake|cpack|ctest"
    r"|micromamba|sudo|source|export|cd|for)(\s|$)"
)


@dataclass
class Example:
    language: str  # "sh" for one command
    text: str


def name_of(page):
    return str(page.relative_to(ROOT))


def commands_in(block):
    """A line that is indented further, or follows a backslash, goes on from the one before."""
    lines = re.sub(r"\\\n +|\n {5,}", " ", block).splitlines()
    return [re.sub(r"\s+# .*", "", line).strip() for line in lines]


def examples_on(page):
    for found in re.finditer(f"{FENCED}|{INDENTED}", page.read_text(), re.MULTILINE):
        block = found["fenced"] or found["indented"]
        if found["language"] in ("sh", "bash") or (
            not found["language"] and COMMAND.match(block.strip())
        ):
            yield from (Example("sh", command) for command in commands_in(block) if command)
        elif found["language"]:
            yield Example(found["language"], block)


def code_on(page):
    return "\n".join(example.text for example in examples_on(page))


def figures_of(page):
    """The names of the files that the page's own code draws."""
    return re.findall(r'savefig\("([\w-]+\.png)"', code_on(page))


def anchors_on(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
