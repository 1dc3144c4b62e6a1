"""Hinton and Nowlan's (1987) model of how learning guides evolution. Run it to plot the alleles:

python hinton_nowlan.py hinton_nowlan.png
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import skerry

CONFIG = Path(__file__).with_name("config.json")

# A gene of 2 or 3 is left to learning, so half of the founders' genes are.
WRONG, RIGHT = 0, 1


@skerry.fitness(genes="integer", length=20, low=0, high=3, reevaluate=True)
def needle(
    genomes: NDArray[np.int64], random: np.random.Generator, trials: int = 1000
) -> NDArray[np.float64]:
    """One setting of all the genes is good. Each trial of a life guesses the plastic ones anew."""
    can_be_right = (genomes != WRONG).all(axis=1)
    plastic = (genomes > RIGHT).sum(axis=1)
    failures = random.geometric(0.5**plastic) - 1
    spared = np.maximum(0, trials - failures) / trials if trials > 0 else plastic == 0
    return np.asarray(1 + 19.0 * can_be_right * spared)


def shares(simulation: skerry.Simulation) -> pd.DataFrame:
    """The share of each sort of allele, on each island."""
    table = skerry.genomes(simulation)
    genes = np.stack(table["genes"].tolist())
    sorts = {"wrong": genes == WRONG, "right": genes == RIGHT, "plastic": genes > RIGHT}
    each = pd.DataFrame({name: is_it.mean(axis=1) for name, is_it in sorts.items()}, table.index)
    return each.groupby(table["island"], observed=True).mean()


def main(picture: str) -> None:
    simulation = skerry.Simulation(CONFIG)
    history = {0: shares(simulation).mean()}
    while simulation.tick < simulation.config["ticks"]:
        simulation.step(5)
        history[simulation.tick] = shares(simulation).mean()
    table = pd.DataFrame(history).T
    print(table.round(3))
    table.plot(xlabel="generation", ylabel="share of alleles", ylim=(0, 1)).figure.savefig(picture)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "hinton_nowlan.png")
