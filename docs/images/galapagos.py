"""Draws galapagos.png, beside this file, from a run with a lineage log:

jobs/local.sh --out runs/galapagos --set output.lineage=true
.venv/bin/python docs/images/galapagos.py runs/galapagos
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
from PIL import Image

import skerry
from skerry import plot

run = skerry.open(sys.argv[1])
figure, axes = plt.subplot_mosaic(
    [["map", "time", "age"], ["map", "tree", "tree"]],
    figsize=(13.5, 6.3),
    width_ratios=[2.5, 1, 1],
    height_ratios=[1, 1.15],
    layout="constrained",
)
plot.archipelago(run, ax=axes["map"])
plot.poison(run.stats.sel(tick=slice(0, 4000)), ax=axes["time"]).get_legend().remove()
plot.poison_by_age(run, ax=axes["age"]).set(ylabel="", ylim=(0, 0.68))
plot.phylogeny(run.phylogeny(), sample=150, ax=axes["tree"])
titles = {
    "map": "Grazers migrate between habitats that disagree on which plant is poison",
    "time": "They evolve to avoid it",
    "age": "They learn, then are born knowing",
    "tree": "The survivors' tree, by island",
}
for name, title in titles.items():
    axes[name].set_title(title, loc="left", fontsize=11)

path = Path(__file__).with_suffix(".png")
figure.savefig(path, dpi=130)
with Image.open(path) as image:
    image.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)
