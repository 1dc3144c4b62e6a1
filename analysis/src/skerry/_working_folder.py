"""Importing this keeps `python -m skerry` from taking modules from the working folder, which may be
someone else's run. It may itself import only what Python has already loaded."""

import os
import sys

# Python's own words end with the module's name, and sys.argv[0] is "-m" while that is being found.
if (
    sys.argv[:1] == ["-m"]
    and sys.orig_argv[-len(sys.argv)] in ("skerry", "-mskerry")
    and not getattr(sys.flags, "safe_path", False)
    and os.path.isdir(sys.path[0])
    and os.path.samefile(sys.path[0], os.curdir)
):
    del sys.path[0]
