"""The command line: python -m skerry report DIR."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import skerry


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m skerry", description="Analyse Skerry's results."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    report = commands.add_parser("report", help="draw one self-contained HTML page")
    report.add_argument("folder", metavar="DIR", type=Path, help="a run or a sweep")
    report.add_argument("--out", metavar="FILE", type=Path, help="default: DIR/report.html")
    options = parser.parse_args(arguments)
    try:
        print(f"Report: {skerry.report.write(options.folder, options.out)}")
    except skerry.SkerryError as error:
        print(f"skerry: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"skerry: cannot write {error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
