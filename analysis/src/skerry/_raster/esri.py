"""Checks the text of ESRI grids and world files, in which GDAL would read any slip as a number."""

from __future__ import annotations

import re
from pathlib import Path

from skerry.errors import SkerryError

_HEADER = re.compile(r"(?i)\s*(n(cols|rows|odata)|[xy]ll|cellsize|d[xy]\b)")
_CORNERS = ({"xllcorner", "yllcorner"}, {"xllcenter", "yllcenter"})
_KEYS = {"ncols", "nrows", "nodata_value", "cellsize", "dx", "dy"}.union(*_CORNERS)
_NUMBER = r"(?:[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|nan)(?![^ \t\n])"
_SETTING = re.compile(rf"(?ai)[ \t]*(\w+)[ \t]+{_NUMBER}[ \t\n]*")
_NUMBERS = re.compile(rf"(?ai)(?:[ \t]*{_NUMBER})*")
# Not as in 1,200, which could be twelve hundred.
_DECIMAL_COMMA = re.compile(r",(?!\d{3}\b)|(\b0|\d{4}),")


def check_grid(path: Path, columns: int, rows: int) -> None:
    keys: set[str] = set()
    count, lines, first_odd = 0, 0, None
    first_comma, has_decimal_comma, marks = 0, False, set[str]()
    with path.open(encoding="utf-8", errors="replace") as file:
        for number, stored in enumerate(file, 1):
            line = stored.removesuffix("\x1a")
            if count == 0 and _HEADER.match(line):
                keys.add(_key(line, number, keys))
            elif length := _count_numbers(line, number):
                count, lines = count + length, lines + 1
                first_odd = first_odd or ((number, length) if length != columns else None)
                marks.update(mark for mark in ".," if mark in line)
            if "," in line:
                first_comma = first_comma or number
                has_decimal_comma = has_decimal_comma or bool(_DECIMAL_COMMA.search(line))
    _check_corner(keys)
    if count != columns * rows:
        raise SkerryError(
            f"its header says {columns:,} x {rows:,} cells, "
            f"but it has {count:,} heights with spaces between them"
        )
    # Lines may break anywhere, unless they are plainly the rows, or the header's sides are swapped.
    if first_odd and (lines == rows or (lines, first_odd[1]) == (columns, rows)):
        raise SkerryError(
            f"line {first_odd[0]}: this row has {first_odd[1]:,} heights, but ncols is {columns:,}"
        )
    if len(marks) > 1 or (first_comma and not has_decimal_comma):
        raise SkerryError(
            f"line {first_comma}: a comma could mark decimals or thousands; "
            "write plain numbers, such as 1200.5"
        )


def check_world_file(path: Path) -> None:
    lines = path.read_text(encoding="utf-8", errors="replace").removesuffix("\x1a").split("\n")
    try:
        lengths = [_count_numbers(line, number) for number, line in enumerate(lines, 1)]
        if list(filter(None, lengths)) != [1] * 6:
            raise SkerryError("expected six lines, each with one number")
    except SkerryError as error:
        raise SkerryError(f"its {path.suffix} file: {error}") from None


def _key(line: str, number: int, earlier: set[str]) -> str:
    setting = _SETTING.fullmatch(line)
    if not setting or (key := setting[1].lower()) not in _KEYS:
        raise SkerryError(
            f"line {number}: expected a key such as cellsize or NODATA_value, a space and one "
            f"plain number, not {line.strip()[:60]!r}"
        )
    if key in earlier:
        raise SkerryError(f"line {number}: {key} is given twice")
    return key


def _count_numbers(line: str, number: int) -> int:
    if rest := _NUMBERS.sub("", line, count=1).strip(" \t\n"):
        word = rest.replace("\t", " ").partition(" ")[0]
        raise SkerryError(f"line {number}: expected a plain number, not {word[:40]!r}")
    return len(line.split())


def _check_corner(keys: set[str]) -> None:
    given = {key for key in keys if key[1:3] == "ll"}
    if given and given not in _CORNERS:
        raise SkerryError(
            f"its header has {' and '.join(sorted(given))}; "
            "give xllcorner and yllcorner, or xllcenter and yllcenter"
        )
