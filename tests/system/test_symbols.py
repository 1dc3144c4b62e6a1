"""The libraries can live in another program's process, and in several of its threads at once."""

import re
import subprocess

from harness import PROGRAM

MODEL = PROGRAM.with_name("libskerry_model.a")
LIBRARY = PROGRAM.with_name("libskerry.a")


def symbols(*libraries):
    """Gives (object file, name, section). What a file takes from outside is in `*UND*`."""
    listing = subprocess.check_output(["nm", "--format=sysv", "-A", *libraries], text=True)
    rows = re.findall(r"([\w.]+)\.o:(\S+?) *\|.*\|(\S+)$", listing, re.MULTILINE)
    assert ("memory.c", "calloc", "*UND*") in rows
    return rows


def test_the_model_keeps_no_variables_of_its_own():
    writable = re.compile(r"\.t?data(?!\.rel\.ro)|\.t?bss|\*COM\*")
    holders = {file for file, _, section in symbols(MODEL) if writable.match(section)}
    assert holders == {"error.c", "registry.c"}  # what sk_fatal does, and the plugins so far


def test_cjson_makes_no_values_and_its_globals_are_left_alone():
    """formats/json.h has what to use instead."""
    harmless = re.compile(
        r"cJSON_(Is|Get(?!ErrorPtr)|Delete|Detach|Compare|AddItemToArray|InsertItemInArray"
        r"|ReplaceItemViaPointer|malloc|free)"
    )
    calls = {(file, name) for file, name, _ in symbols(MODEL, LIBRARY) if name.startswith("cJSON")}
    assert {(file, name) for file, name in calls if not harmless.match(name)} == set()


def test_the_model_reaches_what_depends_on_the_locale_through_one_file():
    """base/c_locale.h has what to use instead."""
    by_locale = re.compile(
        r"(__)?(strn?casecmp|strcasestr|strcoll|fnmatch|strto[df]|atof|\w*scanf|vsnprintf|strerror"
        r"|ctype_to\w+|to(low|upp)er|setlocale)(_chk)?"
    )
    callers = {file for file, name, _ in symbols(MODEL) if by_locale.fullmatch(name)}
    # The other two handle only whole numbers, or digits with no point.
    assert callers - {"error.c"} == {"c_locale.c", "text_shortest.c", "text_units.c"}
