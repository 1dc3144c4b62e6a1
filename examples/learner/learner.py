"""A grazer that inherits tastes, and learns from its meals. Run it alone, or under mpirun."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import skerry

Floats = NDArray[np.float32]


class Learner(skerry.Mind, name="learner"):
    """Eats what it likes, and turns toward what it likes best."""

    rate = skerry.Parameter(0.02, "How far one unit of energy moves a taste.", 0, 1)
    whim = skerry.Parameter(0.5, "The noise in its choice of a way.", 0, 100)

    def setup(self) -> None:
        # An inborn taste for each channel, and a gene for how readily it learns.
        self.genome_size = len(self.channels) + 1
        # A change to each taste, and what was underfoot a tick ago.
        self.learned_size = 2 * len(self.channels)

    def act(
        self,
        seen: skerry.Observations,
        genome: Floats,
        learned: Floats,
        random: np.random.Generator,
    ) -> Floats:
        count, channels = len(genome), len(self.channels)
        change, underfoot = learned[:, :channels], learned[:, channels:]
        fed = np.flatnonzero(seen.meal)
        lesson = self.rate * np.abs(genome[fed, -1]) * seen.meal[fed]
        change[fed] += lesson[:, None] * underfoot[fed]
        underfoot[:] = seen.cells[:, self.view, self.view]

        tastes = genome[:, :-1] + change
        ways = seen.cells[:, self.view - 1, self.view - 1 : self.view + 2]  # left, ahead, right
        appeal = np.einsum("nwc,nc->nw", ways, tastes)
        appeal += self.whim * random.random((count, 3), np.float32)

        actions = np.zeros((count, 4), np.float32)  # eat, turn, bite, move
        actions[:, 0] = np.einsum("nc,nc->n", underfoot, tastes)
        actions[:, 1] = appeal.argmax(axis=1) - 1
        actions[:, 3] = 1
        return actions


if __name__ == "__main__":
    config = Path(__file__).with_name("config.json")
    for name, heredity in (("evolved", True), ("control", False)):
        settings = {"species.grazer.heredity": heredity}
        run = skerry.simulate(config, f"runs/{name}", settings, resume=True)
        poison = skerry.poison_share(run.stats.tail(tick=10), ("tick", "island", "age_class"))
        if skerry.rank() == 0:
            print(f"{name}: {poison.item():.1%} of the last meals are poison")
