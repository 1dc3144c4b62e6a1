"""Draws luzon.png, beside this file, from the first run of ../whole-study.md:

.venv/bin/python docs/images/luzon.py runs/birds
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import skerry
from skerry import plot

run = skerry.open(sys.argv[1])
figure, (high, low, sea) = plt.subplots(
    1, 3, figsize=(11, 4.2), width_ratios=[1, 1, 1.3], layout="constrained"
)
for ax, tick in ((high, 0), (low, 3000)):
    plot.archipelago(run, tick=tick, ax=ax)
plot.sea_level(run, ax=sea).set_xticks(range(0, 3600, 1000))

path = Path(__file__).with_suffix(".png")
figure.savefig(path, dpi=100)
with Image.open(path) as image:
    small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
small.save(path, optimize=True)
