"""How two creatures' JSON differs. It knows nothing of kinds."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

Path = tuple[str | int, ...]

_BITS = re.compile(r"[01]{2,}")


class Difference(NamedTuple):
    path: Path  # in the later value; for a deletion, where the gap is
    change: str
    before: Any
    after: Any


def items_of(text: str) -> Sequence[Any]:
    """Text is a row of bits, or of words."""
    return [int(bit) for bit in text] if _BITS.fullmatch(text) else text.split()


def differences(before: Any, after: Any, path: Path = ()) -> Iterator[Difference]:
    if before == after:
        return
    if isinstance(before, str) and isinstance(after, str):
        rows = items_of(before), items_of(after)
        if max(map(len, rows)) > 1:
            before, after = rows
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from differences(before.get(key), after.get(key), (*path, key))
    elif isinstance(before, list) and isinstance(after, list):
        for old, new in _pairs(before, after):
            if old.size and new.size:
                yield from differences(before[old.at], after[new.at], (*path, new.at))
            elif new.size:
                yield Difference((*path, new.at), "inserted", None, after[new.at])
            else:
                yield Difference((*path, new.at), "deleted", before[old.at], None)
    else:
        yield Difference(path, "changed", before, after)


class _Place(NamedTuple):
    at: int
    size: int = 1  # 0 for a gap


def _pairs(before: list[Any], after: list[Any]) -> list[tuple[_Place, _Place]]:
    """The items that differ: place by place, unless shifting some explains them better."""
    if len(before) != len(after):
        return _aligned(before, after)
    unlike = [at for at, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
    in_place = [(_Place(at), _Place(at)) for at in unlike]
    # A shift takes an insertion and a deletion, and rows of numbers are tables, which do not shift.
    if len(in_place) <= 2 or not isinstance(before[0], str | dict):
        return in_place
    return min(in_place, _aligned(before, after), key=len)


def _aligned(before: list[Any], after: list[Any]) -> list[tuple[_Place, _Place]]:
    # The ends go first, or a copy could be matched with its distant original.
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    old, new = ([json.dumps(it) for it in row[head : len(row) - tail]] for row in (before, after))
    pairs = []
    for tag, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        i, i_end, j, j_end = (head + end for end in ends)
        for k in range(0 if tag == "equal" else max(i_end - i, j_end - j)):
            pairs.append((_place(i + k, i_end), _place(j + k, j_end)))
    return pairs


def _place(at: int, end: int) -> _Place:
    return _Place(at) if at < end else _Place(end, 0)


def _shared(one: list[Any], other: list[Any]) -> int:
    unlike = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def as_text(path: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)[1:]
