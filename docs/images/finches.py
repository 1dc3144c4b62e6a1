"""Draws finches.png, beside this file:

build/skerry run configs/finches.json --out runs/finches
.venv/bin/python docs/images/finches.py runs/finches
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import skerry
from skerry import plot

history = skerry.follow_biospecies(skerry.open(sys.argv[1]))
figure, axes = plt.subplot_mosaic(
    [["beaks", "map"], ["tree", "map"]],
    figsize=(12, 5.4),
    width_ratios=[1.2, 1],
    height_ratios=[2.2, 1],
    layout="constrained",
)
plot.branching(history, ax=axes["beaks"])
plot.biospecies_tree(history, ax=axes["tree"])
plot.biospecies_map(history, ax=axes["map"])
axes["tree"].sharex(axes["beaks"])
axes["beaks"].label_outer()
axes["beaks"].set_title(
    "One flock lands, and its beaks branch to fit four sizes of seed", loc="left"
)

path = Path(__file__).with_suffix(".png")
figure.savefig(path, dpi=110)
with Image.open(path) as image:
    image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        path, optimize=True
    )
