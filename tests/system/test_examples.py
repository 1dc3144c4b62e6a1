"""Every shipped example asks for the newest defaults."""

import json
import re

import pytest
from harness import ROOT, skerry

FILES = sorted(ROOT.glob("configs/**/*.json"))


def load(path):
    return json.loads(re.sub(r"(?m)(^|\s)//.*", "", path.read_text()))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_config_is_of_version_2_and_so_is_a_sweeps_base(path):
    example = load(path)
    if "base" in example:
        assert example.get("version", 1) == 1
        assert load(path.parent / example["base"]).get("version") == 2
    else:
        assert example.get("version") == 2
        assert json.loads(skerry("check", path).stdout)["version"] == 2
