"""The layer check passes what the architecture allows, and nothing else."""

from pathlib import Path

import pytest

import check_layers

HEADERS = (
    "include/skerry/error.h",
    "include/skerry/kind.h",
    "src/base/text.h",
    "src/world/kind_inline.h",
    "src/kinds/process/think.h",
    "src/world/island.h",
    "src/kinds/registry.h",
    "src/kinds/blocks/brain.h",
    "src/kinds/program/machine.h",
    "tests/unit/unit.h",
)


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, header):
        for file in map(Path, (*HEADERS, source)):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        Path(source).write_text(f"#include {header}\n")
        return check_layers.main([source])

    return run


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("src/base/a.c", "<skerry/error.h>"),
        ("src/base/a.c", "<stdio.h>"),
        ("src/world/a.c", '"base/text.h"'),
        ("src/kinds/blocks/a.c", '"brain.h"'),
        ("src/kinds/registry.c", '"kinds/blocks/brain.h"'),
        ("src/kinds/process/a.c", '"skerry/kind.h"'),
        ("src/kinds/process/a.c", '"kinds/process/think.h"'),
        ("include/skerry/kind.h", '"world/kind_inline.h"'),
        ("src/parallel/a.c", "<mpi.h>"),
        ("src/store/a.c", "<hdf5.h>"),
        ("tests/unit/a.c", '"world/island.h"'),
    ],
)
def test_an_include_of_a_lower_layer_passes(check, source, header):
    assert check(source, header) == 0


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("include/skerry/a.h", '"base/text.h"'),
        ("src/base/a.c", '"world/island.h"'),
        ("src/base/a.c", '"../world/island.h"'),
        ("src/base/a.c", '"../../tests/unit/unit.h"'),
        ("src/kinds/blocks/a.c", '"kinds/program/machine.h"'),
        ("src/kinds/process/a.c", '"world/island.h"'),
        ("src/kinds/wright_fisher/a.c", '"base/text.h"'),
        ("src/kinds/wright_fisher/a.c", '"kinds/registry.h"'),
        ("include/skerry/kind.h", '"world/island.h"'),
        ("include/skerry/a.h", '"world/kind_inline.h"'),
        ("src/config/a.c", "<mpi.h>"),
        ("src/parallel/a.c", "<hdf5_hl.h>"),
        ("src/misc/a.c", "<stdio.h>"),
    ],
)
def test_any_other_include_is_named_and_fails(check, capsys, source, header):
    assert check(source, header) == 1
    assert capsys.readouterr().out.startswith(f"{source}:")
