"""The `skerry` command of a pip install.

It lies outside the package, since importing that takes longer than most commands do.
"""

import os
import signal
import sys


def main() -> None:
    """Becomes the real program, which thus gets every signal and gives the exit status."""
    here = os.path.dirname(os.path.abspath(__file__))
    program = f"{here}/skerry/_engine/bin/skerry"
    if not os.environ.get("SKERRY_PYTHON"):
        os.environ["SKERRY_PYTHON"] = sys.executable
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, sys.argv)
    except OSError as error:
        sys.exit(f"skerry: error: cannot run {program}: {error.strerror}")
