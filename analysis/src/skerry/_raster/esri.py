"""Checks the text of an ESRI ASCII grid, in which GDAL would read any slip as some number."""

from __future__ import annotations

import re
from pathlib import Path

from skerry.errors import SkerryError

_HEADER = re.compile(r"(?i)\s*(n(cols|rows|odata)|[xy]llc|cellsize|d[xy]\b)")
_DIGITS = str.maketrans("", "", "0123456789+-.,eE \t\n\x1a")
_NO_NUMBER = re.compile(r"(?i)(?<!\S)(?!([-+]?(nan|\d*[.,]?\d+[.,]?(e[-+]?\d+)?)|\x1a)(?!\S))\S+")
# Not as in 1,200, which could be twelve hundred.
_DECIMAL_COMMA = re.compile(r",(?!\d{3}\b)|(\b0|\d{4}),")


def check_grid(path: Path, columns: int, rows: int) -> None:
    count, first_comma, has_point, has_decimal_comma = 0, 0, False, False
    with path.open(encoding="utf-8", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if count == 0 and _HEADER.match(line):
                continue
            # Looking at each word is slow, and few lines need it.
            if line.translate(_DIGITS) and (word := _NO_NUMBER.search(line)):
                raise SkerryError(f"line {number}: expected a plain number, not {word[0][:40]!r}")
            count += len(line.replace("\x1a", "").split())
            has_point |= "." in line
            if "," in line:
                first_comma = first_comma or number
                has_decimal_comma = has_decimal_comma or bool(_DECIMAL_COMMA.search(line))
    if count != columns * rows:
        raise SkerryError(
            f"its header says {columns:,} x {rows:,} cells, "
            f"but it has {count:,} heights with spaces between them"
        )
    if first_comma and (has_point or not has_decimal_comma):
        raise SkerryError(
            f"line {first_comma}: a comma could mark decimals or thousands; "
            "write plain numbers, such as 1200.5"
        )
