"""Lists the public surface, a line for each promise, so that a later build can be held to it.

As a script, this records today's in a folder: surface.py FOLDER
"""

import contextlib
import inspect
import io
import json
import re
import shutil
import sys
import tempfile
from functools import cache, reduce
from pathlib import Path

import h5py
from harness import ROOT, need, simulate
from harness import skerry as command
from tools import kind_api

import skerry  # isort: skip
import skerry.__main__  # isort: skip

EVERYTHING = ROOT / "tests" / "stored" / "sources-2" / "tides.json"
HEADERS = ("skerry.h", "descent.h", "plugin.h")  # these include the others
MODULES = ("", "export.", "plot.", "program.", "report.", "watch.")
CONSTRUCTED = ("Observations", "Parameter", "Simulation")  # other classes come from functions
PYTHON_COMMANDS = ("watch", "report", "export", "geography")


def c_declarations():
    need(shutil.which("clang"), "clang")
    with tempfile.TemporaryDirectory() as scratch:
        kind_api.write_promised_headers(Path(scratch))
        for header in HEADERS:
            yield from kind_api.promises(Path(scratch), header)


def find(name):
    return reduce(getattr, name.split("."), skerry)


def exported():
    for prefix in MODULES:
        module = find(prefix[:-1]) if prefix else skerry
        yield from ((prefix + name, getattr(module, name)) for name in module.__all__)


@cache
def names_in_the_manual():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/**/*.md"))
    return set(re.findall(r"[`.]([a-z]\w*)", manual))


@cache
def members_of(owner):
    """The names that a class or its instances have, if the manual gives them."""
    assigned = re.findall(r"self\.(\w+)(?=[\w., ]*(?::[^=\n]*)? = )", inspect.getsource(owner))
    names = {*vars(owner), *inspect.get_annotations(owner), *assigned}
    return sorted(names & names_in_the_manual())


def python_names():
    yield f"__version__: {type(skerry.__version__).__name__}"
    for name, value in exported():
        yield name
        if inspect.isclass(value):
            yield from (f"{name}.{member}" for member in members_of(value))
            if issubclass(value, Exception):
                yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-2])
        elif inspect.isfunction(value):
            result = value.__annotations__.get("return")
            result = inspect.unwrap(value).__globals__.get(result, result)
            if inspect.isclass(result) and result.__module__.startswith("skerry."):
                yield from (f"{name}().{member}" for member in members_of(result))
    yield from (f"Mind.actions[{i}] = {name}" for i, name in enumerate(skerry.Mind.actions))
    for name, value in vars(skerry.Mind).items():
        if isinstance(value, skerry.Parameter):
            yield f"Mind.{name} = {value.default}"


def parameters_of(function):
    """Those that have a place, and those that have only a name, each with its default."""
    parameters = inspect.signature(function).parameters.values()
    text = {str(p.replace(annotation=p.empty)): p for p in parameters if p.name != "self"}
    placed = [words for words, p in text.items() if p.kind <= p.VAR_POSITIONAL]
    return placed, [words for words in text if words not in placed]


def python_signatures():
    names = ["Mind.__init_subclass__", *CONSTRUCTED]
    for name, value in exported():
        if inspect.isclass(value):
            methods = (m for m in members_of(value) if inspect.isroutine(getattr(value, m, None)))
            names += [f"{name}.{method}" for method in methods]
        elif inspect.isfunction(value):
            names.append(name)
    named = ((name, find(name)) for name in sorted(names))
    # A cached property counts as a routine, but cannot be called.
    return {name: parameters_of(function) for name, function in named if callable(function)}


def help_of(name):
    if name not in PYTHON_COMMANDS:
        return command(name, "--help").stdout
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        skerry.__main__.main([name, "--help"])  # which spares starting Python again
    return text.getvalue()


def flags():
    for name in re.findall(r"(?m)^  (\w+)  ", command("--help").stdout):
        text = help_of(name)
        for flag, value in re.findall(r"(?m)^  (?:-h, )?(--[a-z-]+)( \S)?", text):
            yield f"{name} {flag}" + " VALUE" * bool(value)
        for flag, choices in re.findall(r"(?m)^  (--\S+ )?\{([\w,]+)\}", text):
            yield from (f"{name} {flag}{choice}" for choice in choices.split(","))


def keys_in(schema, path):
    yield path
    yield from settings_in(schema.get("default", {}), path)
    if "x-live" in schema:
        yield f"{path} is live"
    yield from (f"{path} may be {choice}" for choice in schema.get("enum", []))
    parts = {"NAME": schema.get("additionalProperties"), "N": schema.get("items")}
    for key, part in (parts | schema.get("properties", {})).items():
        if isinstance(part, dict):
            yield from keys_in(part, f"{path}.{key}")
    for form in schema.get("anyOf", []):
        yield from keys_in(form, path)


def config_keys():
    """With the defaults of version 1, which hold in any version that gives no other."""
    schema = json.loads(command("schema").stdout)
    for name, part in {"config": schema, **schema["$defs"]}.items():
        yield from keys_in(part, name)


def settings_in(value, path=""):
    """Each value of a resolved config. Files go by their names alone."""
    if isinstance(value, list) and any(isinstance(part, dict) for part in value):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, part in value.items():
            yield from settings_in(part, f"{path}.{key}" if path else key)
    else:
        yield f"{path} = {json.dumps(Path(value).name if isinstance(value, str) else value)}"


def resolved(config):
    return set(settings_in(json.loads(command("check", config).stdout)))


def version_2_defaults():
    """The least config of each kind, resolved."""
    kinds = json.loads(command("schema").stdout)["$defs"]["species"]["properties"]["kind"]["enum"]
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch) / "config.json"
        for kind in kinds:
            least = {"version": 2, "islands": {"count": 2}, "species": {"s": {"kind": kind}}}
            config.write_text(json.dumps(least))
            yield from (f"{kind}: {line}" for line in resolved(config))


def names_in(path, place):
    with h5py.File(path, "r", locking=False) as file:
        yield from (f"{place} attribute {name}" for name in file.attrs if name[0] != "_")
        datasets = dict(file)
        names = {data.id: name for name, data in datasets.items()}  # asking each is slow
        for name, data in datasets.items():
            scales = ", ".join(names[axis[0].id] for axis in data.dims if len(axis) > 0)
            yield f"{place} {name}: {data.dtype.name} {scales}".rstrip()


def output_names():
    with tempfile.TemporaryDirectory() as scratch:
        changes = {"ticks": 0, "output.omit": []}
        folder = simulate(EVERYTHING, Path(scratch) / "run", changes=changes).folder
        for path in folder.rglob("[!.]*.*"):
            name = path.relative_to(folder)
            yield f"file {name}"
            if path.suffix == ".h5":
                yield from names_in(path, name.parts[0])
        trial = ("--species", "rabbit", "--with", "alga=1", "--sample", 1, "--duration", 1)
        for table, options in {"assay": (), "knockouts": ("--knockouts", "--subjects", 1)}.items():
            heading = command("assay", folder, *trial, *options).stdout.partition("\n")[0]
            yield from (f"{table} {column}" for column in heading.split(","))
        for line in command("creatures", folder).stdout.splitlines():
            yield from (f"creatures {key}" for key in json.loads(line))


LISTS = {
    lister.__name__: lister
    for lister in (
        c_declarations,
        python_names,
        flags,
        config_keys,
        version_2_defaults,
        output_names,
    )
}


def record(folder):
    for name, lister in LISTS.items():
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in sorted(set(lister()))))
    rows = (f'  "{name}": {json.dumps(both)}' for name, both in python_signatures().items())
    (folder / "signatures.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
