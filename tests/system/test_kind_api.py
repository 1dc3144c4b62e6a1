"""skerry/kind.h offers exactly what is on record, and that is enough for whole kinds."""

import re
import shutil
import subprocess

import pytest
from harness import PROGRAM, ROOT, call, need
from tools import kind_api
from tools.check_layers import PUBLIC_KINDS

RECORDED = (ROOT / "tests" / "tools" / "kind_api.txt").read_text().splitlines()
# The headers as they are installed, which the build lays out.
INSTALLED = PROGRAM.parent / "include"
STRICT = ["-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{INSTALLED}"]
C_ONLY = ("kind.h", "plugin.h")
OUTSIDERS = [f"src/kinds/{kind}" for kind in PUBLIC_KINDS] + sorted(
    {str(source.parent.relative_to(ROOT)) for source in ROOT.glob("examples/*/*.c")}
)


def complaints(compiler, *options):
    need(shutil.which(compiler), compiler)
    result = subprocess.run(
        [compiler, "-fsyntax-only", *options], capture_output=True, text=True, check=False
    )
    assert bool(result.returncode) == ("error" in result.stderr), result.stderr
    return result.stderr if result.returncode else ""


@pytest.fixture(scope="module")
def promised(tmp_path_factory):
    need(shutil.which("clang"), "clang")
    folder = tmp_path_factory.mktemp("promised")
    kind_api.write_promised_headers(folder)
    return folder


def breaches(promised, *sources):
    search = [f"-I{promised}", f"-I{ROOT / 'src'}"]
    return complaints("clang", "-std=c11", "-Werror=implicit", *search, *sources)


def test_the_promises_are_those_on_record(promised):
    offered = set(kind_api.promises(promised))
    assert set(RECORDED) - offered == set(), "what was released cannot change or go"
    assert offered - set(RECORDED) == set(), "record these: see tests/tools/kind_api.py"


@pytest.mark.parametrize("folder", OUTSIDERS)
def test_nothing_but_what_is_promised_is_used(promised, folder):
    assert breaches(promised, *sorted((ROOT / folder).glob("*.c"))) == ""


@pytest.mark.parametrize(
    ("use", "complaint"),
    [
        ("population->living.count", "incomplete definition"),
        ("sk_body_at(population, 0)->debt", "no member named 'debt'"),
        ("sk_cost(1)", "'sk_cost'"),
        ("SK_SEXUAL", "undeclared identifier 'SK_SEXUAL'"),
    ],
)
def test_a_use_of_what_is_private_would_be_found(promised, tmp_path, use, complaint):
    source = tmp_path / "kind.c"
    source.write_text(
        f"#include <skerry/kind.h>\nlong peek(sk_population *population) {{ return {use}; }}\n"
    )
    assert complaint in breaches(promised, source)
    assert complaints("clang", f"-I{INSTALLED}", source) == ""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_parameter_in_a_member_of_the_wrong_type_does_not_compile(compiler, tmp_path):
    right = {"double": "REAL", "int32_t": "INT", "bool": "FLAG", "const char *": "TEXT"}
    wrong = {"float": "REAL", "double": "INT", "int": "FLAG", "uint8_t": "CHOICE", "long": "INT"}
    rows = {f"good{i}": row for i, row in enumerate(right.items())}
    rows |= {f"bad{i}": row for i, row in enumerate(wrong.items())}
    members = "".join(f"{form} {name};" for name, (form, _) in rows.items())
    table = "".join(f"{{SK_FIELD(own, {name}, SK_{sort})}},\n" for name, (_, sort) in rows.items())
    (source := tmp_path / "keys.c").write_text(
        f"#include <skerry/kind.h>\ntypedef struct {{{members}}} own;\n"
        f"const sk_field FIELDS[] = {{{table}{{0}}}};\n"
    )
    said = complaints(compiler, "-std=c11", *STRICT, source)
    assert set(re.findall(r"(\w+) must be int32_t", said)) == {f"bad{i}" for i in range(5)}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_every_promise_is_kept_by_the_installed_headers_and_the_engine(compiler, tmp_path):
    need(shutil.which(compiler), compiler)
    forms = {
        "function": "void (*const use_{0})(void) = (void (*)(void)){0};",
        "variable": "const void *const use_{0} = &{0};",
        "constant": "const long use_{0} = {0};",
        "type": "{0} *use_{0};",
        "macro": "#ifndef {0}\n#error {0}\n#endif",
    }
    names = [re.split("[ :]", line)[:2] for line in RECORDED]
    uses = [forms[sort].format(name) for sort, name in names if sort != "member"]
    source = tmp_path / "uses.c"
    source.write_text("\n".join(["#include <skerry/plugin.h>", *uses, ""]))
    linking = ["-shared", "-fPIC", "-Wl,--no-undefined", PROGRAM.with_name("libskerry_engine.so")]
    call(compiler, "-std=c11", *STRICT, source, *linking, "-lm", "-o", tmp_path / "uses.so")


@pytest.mark.parametrize("header", sorted(path.name for path in ROOT.glob("include/skerry/*.h")))
def test_an_installed_header_compiles_alone(header, tmp_path):
    source = tmp_path / "alone.c"
    source.write_text(f"#include <skerry/{header}>\nextern int not_empty;\n")
    standard = "-std=c11" if header in C_ONLY else "-std=c99"
    assert complaints("gcc", standard, *STRICT, source) == ""
    said = complaints("g++", "-std=c++11", *STRICT, "-xc++", source)
    if header in C_ONLY:
        assert "needs C11" in said.partition("error:")[2].splitlines()[0]
    else:
        assert said == ""
