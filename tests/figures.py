"""The manual's figures, each stored with a fingerprint of the code that drew it.

Tests leave new ones in build-figures, from where they are copied to docs/images.
"""

import hashlib
import re

from harness import ROOT
from PIL import Image, PngImagePlugin

STORED = ROOT / "docs" / "images"
DRAWN = ROOT / "build-figures"


def without_comments(config):
    return re.sub(r"\s+", "", re.sub(r"(?m)(^|\s)//.*", "", config))


def fingerprint(code):
    """Of the code, the example configs that it names, and the version of the model."""
    named = re.findall(r'(?:init", "|init )(\w+)', code) + re.findall(r"(\w+)\.json", code)
    examples = [path for path in sorted(ROOT.glob("configs/*.json")) if path.stem in named]
    headers = "".join(path.read_text() for path in ROOT.glob("src/*/*.h"))
    (version,) = re.findall(r"SK_MODEL_VERSION[ =]+(\d+)", headers)
    parts = [version, code, *(without_comments(path.read_text()) for path in examples)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def save(image, name, code):
    """With a small palette, which makes it several times smaller."""
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Fingerprint", fingerprint(code))
    small = image.convert("RGB").quantize(64, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.putpalette([255 if level > 251 else level for level in small.getpalette()])  # keeps white
    (DRAWN / name).parent.mkdir(parents=True, exist_ok=True)
    small.save(DRAWN / name, optimize=True, pnginfo=notes)


def stacked(images):
    """One above another, at their own sizes."""
    gap = 20
    height = sum(image.height + gap for image in images) - gap
    sheet = Image.new("RGB", (max(image.width for image in images), height), "white")
    top = 0
    for image in images:
        sheet.paste(image, (0, top))
        top += image.height + gap
    return sheet


def check_is_current(name, code):
    with Image.open(STORED / name) as image:
        current = image.info.get("Fingerprint") == fingerprint(code)
    assert current, f'draw docs/images/{name} again: see "Figures" in docs/contributing.md'
