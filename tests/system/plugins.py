"""Building plugins as their authors do, away from the checkout."""

import shlex
from pathlib import Path

from harness import PROGRAM, ROOT, call, skerry


def build(example, place, program=PROGRAM, env=None):
    """Copies an example with `skerry init`, builds it as that says to, and gives the plugin."""
    said = skerry("init", example, "--out", place, program=program, env=env).stdout
    *building, run = said.partition("To run it:\n")[2].splitlines()
    name = f'skerry() {{ {shlex.quote(str(program))} "$@"; }}'
    call("bash", "-ec", "\n".join([name, *building]), env=env)
    words = shlex.split(run)
    return Path(words[words.index("--plugin") + 1])


def compile_one(name, out, *flags):
    """Builds a file of tests/plugins, or one with a full path, quickly."""
    source = ROOT / "tests" / "plugins" / f"{name}.c"
    engine = ("-L", PROGRAM.parent, "-lskerry_engine")
    call(
        "cc",
        "-shared",
        "-fPIC",
        "-I",
        PROGRAM.parent / "include",
        *flags,
        source,
        *engine,
        "-o",
        out,
    )
    return out
