"""A mind and a fitness, as written for the second release.

They use only raw random bits and arithmetic that is the same on any processor and in any NumPy.
"""

import numpy as np
from numpy.typing import NDArray

import skerry

Floats = NDArray[np.float32]


def noise(random: np.random.Generator, count: int) -> Floats:
    """From -1 to 1."""
    return (random.bit_generator.random_raw(count) % 257).astype(np.float32) / 128 - 1


class Taster(skerry.Mind, name="taster", version=3):
    """Learns a taste for each channel, and remembers what it sensed, so that all of it is held."""

    rate = skerry.Parameter(0.015625, "How far one unit of energy moves a taste.", 0, 1)
    bite_energy = 5

    def setup(self) -> None:
        self.genome_size = len(self.channels)
        self.learned_size = 3 * len(self.channels) + 5

    def found(self, random: np.random.Generator) -> Floats:
        return 1 + noise(random, self.genome_size)

    def mutate(self, genome: Floats, random: np.random.Generator) -> Floats:
        return genome + self.mutation * self.gene_step * noise(random, len(genome))

    def acquired(self, genome: Floats, learned: Floats) -> Floats:
        return learned[: len(genome)]

    def act(
        self,
        seen: skerry.Observations,
        genome: Floats,
        learned: Floats,
        random: np.random.Generator,
    ) -> Floats:
        count, channels = genome.shape
        change, underfoot, left, felt = np.hsplit(learned, channels * np.arange(1, 4))
        change += self.rate * seen.meal[:, None] * underfoot
        underfoot[:] = seen.cells[:, self.view, self.view]
        left += seen.cells[:, 0, 0]
        felt += np.stack([seen.energy, seen.age, seen.wound, seen.light, seen.temperature], axis=1)
        eat = ((genome + change) * underfoot).max(axis=1)
        bite = seen.cells[:, 0, self.view, self.channels.index("stranger")]
        return np.stack([eat, noise(random, count), bite, np.ones(count, np.float32)], axis=1)


@skerry.fitness(genes="integer", length=4, low=0, high=9, version=2)
def total(genomes: NDArray[np.int64], random: np.random.Generator, blur: float = 0.5) -> Floats:
    return np.asarray(genomes.sum(axis=1) + blur * noise(random, len(genomes)))
