"""Using the engine from Python when it may have been built with AddressSanitizer."""

import os
import re
import sys
import tempfile
from pathlib import Path

import tskit
from harness import call

import skerry
from skerry import _library


def sanitizer_settings():
    """Python was built without AddressSanitizer, so an engine that has it needs it preloaded."""
    runtime = re.search(r"libasan\S* => (\S+)", call("ldd", _library.locate()))
    if not runtime:
        return {}
    # Without symbols, each frame of a report names its library.
    options = "detect_leaks=1:leak_check_at_exit=0:symbolize=0:allocator_may_return_null=1"
    return {
        "LD_PRELOAD": runtime[1],
        "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:{options}",
        "PYTHONMALLOC": "malloc",
    }


def tree_sequence(folder, species):
    """From another process, if this one cannot load the engine."""
    if not (settings := sanitizer_settings()):
        return skerry.export.tree_sequence(skerry.open(folder), species)
    with tempfile.TemporaryDirectory() as place:
        file = Path(place) / "out.trees"
        words = ["export", "trees", folder, "--species", species, "--out", file]
        call(sys.executable, "-m", "skerry", *words, env=settings)
        return tskit.load(file)
